/** Key files against Node's OpenSSL, and against those that the Rust library keeps as fixtures. @module */

import { createHash, createPrivateKey, generateKeyPairSync, sign, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { InvalidKeyError } from 'evenkeel';
import * as ed25519 from 'evenkeel/ed25519';
import { parse, toDer, toJwk, toPem } from 'evenkeel/keys';
import * as mlDsa from 'evenkeel/ml-dsa';
import * as mlKem from 'evenkeel/ml-kem';
import * as p256 from 'evenkeel/p256';
import * as xWing from 'evenkeel/x-wing';
import * as x25519 from 'evenkeel/x25519';
import { equal, equalBytes, ok, range, test, throws } from '#kit';

const FIXTURES = new URL(
  '../../../../crates/evenkeel/tests/public_key/key_files/fixtures/',
  import.meta.url,
);
const fixture = (name) => readFileSync(new URL(name, FIXTURES), 'utf8');
const ec = (namedCurve, more) => generateKeyPairSync('ec', { namedCurve, ...more });

test('we write what OpenSSL writes, and read it', () => {
  for (const [{ PrivateKey, PublicKey }, { privateKey, publicKey }] of [
    [ed25519, generateKeyPairSync('ed25519')],
    [x25519, generateKeyPairSync('x25519')],
    [p256, ec('P-256')],
  ]) {
    for (const [Class, theirs, type] of [
      [PrivateKey, privateKey, 'pkcs8'],
      [PublicKey, publicKey, 'spki'],
    ]) {
      const [pem, der, jwk] = ['pem', 'der', 'jwk'].map((format) =>
        theirs.export({ type, format }),
      );
      equal(toPem(parse(Class, der)), pem);
      equalBytes(toDer(parse(Class, jwk)), der);
      equal(toJwk(parse(Class, pem)), { ...jwk });
    }
  }
});

test("SEC 1 is read after OpenSSL's block of parameters, and signatures cross in DER", () => {
  const { privateKey, publicKey } = ec('P-256');
  const parameters =
    '-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n';
  const key = parse(
    p256.PrivateKey,
    parameters + privateKey.export({ type: 'sec1', format: 'pem' }),
  );
  ok(createPrivateKey(toPem(key)).equals(privateKey));
  const message = Buffer.from('a');
  ok(verify('sha256', message, publicKey, p256.signatureToDer(key.sign(message))));
  key.publicKey.verify(message, p256.signatureFromDer(sign('sha256', message, privateKey)));
});

test("OpenSSL's other keys are refused by name", () => {
  const locked = { cipher: 'aes-256-cbc', passphrase: 'a' };
  for (const [{ privateKey }, options, cause] of [
    [ec('P-256'), locked, 'encrypted'],
    [ec('P-256'), { ...locked, type: 'sec1' }, 'encrypted'],
    [ec('P-256', { paramEncoding: 'explicit' }), {}, 'spells out its curve'],
    [ec('P-384'), {}, 'is P-384'],
    [ec('secp256k1'), { type: 'sec1' }, 'is secp256k1'],
    [ec('brainpoolP256r1'), {}, 'an unknown curve'],
    [generateKeyPairSync('ed448'), {}, 'is Ed448'],
    [generateKeyPairSync('x448'), {}, 'is X448'],
    [{ privateKey: createPrivateKey(fixture('p521.pem')) }, {}, 'is P-521'],
    [generateKeyPairSync('rsa', { modulusLength: 512 }), {}, 'is RSA'],
    [generateKeyPairSync('rsa', { modulusLength: 512 }), { type: 'pkcs1' }, 'is RSA'],
  ]) {
    const file = privateKey.export({ type: 'pkcs8', format: 'pem', ...options });
    throws(() => parse(p256.PrivateKey, file), InvalidKeyError, cause);
  }
});

test("the Rust library's files are read, and written again the same", () => {
  const paths = { ed25519, x25519, p256, 'x-wing': xWing, 'ml-kem-512': mlKem, 'ml-dsa-44': mlDsa };
  for (const [algorithm, { PrivateKey, PublicKey }] of Object.entries(paths)) {
    const file = fixture(`${algorithm}.pem`);
    const key = parse(PrivateKey, file);
    equal(key.algorithm, algorithm);
    ok(parse(PublicKey, file).equals(key.publicKey));
    ok(file.includes(toPem(key)) && file.includes(toPem(key.publicKey)), algorithm);
  }
  equal(toJwk(parse(p256.PrivateKey, fixture('p256.pem'))), JSON.parse(fixture('p256.jwk')));
});

test("the larger lattices' keys are written as the Rust library stored them, and as JWKs", () => {
  const lines = fixture('../stored.txt').match(/^ml-.*/gm);
  equal(lines.length, 4);
  for (const [algorithm, , digest] of lines.map((line) => line.split(' '))) {
    const { PrivateKey } = algorithm.startsWith('ml-kem') ? mlKem : mlDsa;
    const key = parse(PrivateKey, fixture(`${algorithm}.pem`));
    const written = toPem(key) + toPem(key.publicKey);
    ok(createHash('sha256').update(written).digest('hex').startsWith(digest), algorithm);

    // Each seed counts up from 0.
    const seed = range(0, algorithm.startsWith('ml-kem') ? 64 : 32);
    const [priv, pub] = [seed, key.publicKey.toBytes()].map((bytes) =>
      Buffer.from(bytes).toString('base64url'),
    );
    const jwk = { kty: 'AKP', alg: algorithm.toUpperCase(), pub, priv };
    equal(toJwk(key), jwk);
    equal(toPem(parse(PrivateKey, jwk)), toPem(key));
  }
});

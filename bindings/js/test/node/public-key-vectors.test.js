/** The published answers for the curves, the lattices and HPKE. Some files are compressed. @module */

import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { backend, InvalidKeyError, SignatureError } from 'evenkeel';
import * as ed25519 from 'evenkeel/ed25519';
import { fromBase64 } from 'evenkeel/encoding';
import * as hpke from 'evenkeel/hpke';
import { parse, toPem } from 'evenkeel/keys';
import * as mlDsa from 'evenkeel/ml-dsa';
import * as mlKem from 'evenkeel/ml-kem';
import * as p256 from 'evenkeel/p256';
import * as xWing from 'evenkeel/x-wing';
import * as x25519 from 'evenkeel/x25519';
import {
  concat,
  equal,
  equalBytes,
  hex,
  ok,
  sample,
  test,
  testBackends,
  thin,
  throws,
  utf8,
  vectors,
  vectorText,
  withProperty,
} from '#kit';

const files = new Map();

async function json(file) {
  if (!files.has(file)) {
    const bytes = Buffer.from(await vectorText(file), 'latin1');
    files.set(file, JSON.parse(file.endsWith('.gz') ? gunzipSync(bytes) : bytes));
  }
  return files.get(file);
}

/** NIST's cases, each with the fields of its group. */
async function acvp(file, isWanted, count) {
  const cases = (await json(file)).testGroups
    .flatMap((group) => group.tests.map((each) => ({ ...group, ...each })))
    .filter(isWanted)
    .map((each) => ({ ...each, algorithm: each.parameterSet?.toLowerCase() }));
  equal(cases.length, count, `the cases in ${file}`);
  return cases;
}

/** Runs `work` while the host's random bytes are these. */
function drawing(bytes, work) {
  let rest = bytes;
  const draw = (output) => {
    output.set(rest.subarray(0, output.length));
    rest = rest.subarray(output.length);
    return output;
  };
  return withProperty(crypto, 'getRandomValues', draw, work);
}

function verifies(work) {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof SignatureError) return false;
    throw error;
  }
}

testBackends('X25519 gives the answers of RFC 7748', async () => {
  const agree = (scalar, u) =>
    x25519.PrivateKey.fromBytes(scalar).agree(x25519.PublicKey.fromBytes(u));
  for (const record of await vectors('x25519/rfc7748.txt', 3)) {
    equalBytes(
      agree(record.bytes('INPUT_SCALAR'), record.bytes('INPUT_U')),
      record.text('OUTPUT_U'),
    );
  }
});

testBackends("Ed25519 gives its authors' answers", async () => {
  const lines = (await vectorText('ed25519/sign.input')).trim().split('\n');
  equal(lines.length, 1024);
  for (const line of sample(lines, 30)) {
    const [pair, publicKey, message, signed] = line.split(':').map(hex);
    const key = ed25519.PrivateKey.fromBytes(pair);
    equalBytes(key.sign(message), signed.subarray(0, 64));
    ed25519.PublicKey.fromBytes(publicKey).verify(message, signed.subarray(0, 64));
  }
});

const number = (record, name) => hex(record.text(name).padStart(64, '0'));
const point = (record, x, y) => concat([4], number(record, x), number(record, y));

async function ofSection(file, section, count, field) {
  const records = (await vectors(file)).filter(
    (record) => record.has(section) && record.has(field),
  );
  equal(records.length, count, `the cases in ${file}`);
  return records;
}

testBackends("P-256 gives NIST's answers", async () => {
  for (const record of await ofSection('ecdh/KAS_ECC_CDH_PrimitiveTest.txt', 'P-256', 25, 'ZIUT')) {
    const key = p256.PrivateKey.fromBytes(record.bytes('dIUT'));
    equalBytes(key.publicKey.toBytes(), point(record, 'QIUTx', 'QIUTy'));
    const peer = p256.PublicKey.fromBytes(point(record, 'QCAVSx', 'QCAVSy'));
    equalBytes(key.agree(peer), record.text('ZIUT'));
  }
  for (const record of await ofSection('ecdsa/SigVer.rsp', 'P-256,SHA-256', 15, 'Msg')) {
    const key = p256.PublicKey.fromBytes(point(record, 'Qx', 'Qy'));
    const signature = concat(number(record, 'R'), number(record, 'S'));
    const isValid = verifies(() => key.verify(record.bytes('Msg'), signature));
    equal(isValid, record.text('Result').startsWith('P'));
  }
});

testBackends('P-256 gives the signatures of RFC 6979', async () => {
  const text = await vectorText('ecdsa/evppkey_ecdsa_rfc6979.txt');
  const key = parse(p256.PrivateKey, text.slice(text.search(/PrivateKey ?= ?P-256_PRIV/)));
  const cases = text
    .split(/\n\s*\n/)
    .filter((part) => /DigestSign = SHA256\s+Key = P-256_PRIV/.test(part) && !/Result/.test(part));
  ok(cases.length >= 2);
  for (const part of cases) {
    const [, message, der] = /Input = "(.*)"[\s\S]*Output = (\w+)/.exec(part);
    equalBytes(p256.signatureToDer(key.signDeterministic(message)), der);
  }
});

testBackends("ML-KEM gives NIST's answers", async () => {
  for (const { algorithm, d, z, ek, dk } of await acvp('ml-kem/key-gen.json', Boolean, 75)) {
    const key = mlKem.PrivateKey.fromSeed(algorithm, hex(d + z));
    equalBytes(key.publicKey.toBytes(), ek);
    equalBytes(key.toExpanded(), dk);
  }
  for (const { ek, dk, m, c, k } of await acvp('ml-kem/encap-decap.json', Boolean, 105)) {
    equalBytes(mlKem.PrivateKey.fromExpanded(hex(dk)).decapsulate(hex(c)), k);
    if (!m) continue;
    const sent = await drawing(hex(m), () => mlKem.PublicKey.fromBytes(hex(ek)).encapsulate());
    equalBytes(concat(sent.ciphertext, sent.secret), c + k);
  }
  const isCheck = (each) => each.function.endsWith('KeyCheck');
  for (const each of await acvp('ml-kem/encap-decap-key-check.json.gz', isCheck, 60)) {
    const read = each.function.startsWith('encaps')
      ? () => mlKem.PublicKey.fromBytes(hex(each.ek))
      : () => mlKem.PrivateKey.fromExpanded(hex(each.dk));
    const isWhole =
      !each.function.startsWith('encaps') || [1600, 2368, 3136].includes(each.ek.length);
    if (each.testPassed) read();
    else throws(read, isWhole ? InvalidKeyError : RangeError);
  }
});

testBackends("ML-DSA gives NIST's answers", async () => {
  for (const { algorithm, seed, pk, sk } of sample(
    await acvp('ml-dsa/key-gen.json.gz', Boolean, 75),
    9,
  )) {
    const key = mlDsa.PrivateKey.fromSeed(algorithm, hex(seed));
    equalBytes(key.publicKey.toBytes(), pk);
    equalBytes(key.toExpanded(), sk);
  }
  const isPure = (each) => each.signatureInterface === 'external' && each.preHash === 'pure';
  const answers = await acvp('ml-dsa/sig-gen-expected.json.gz', Boolean, 360);
  for (const each of sample(await acvp('ml-dsa/sig-gen-prompt.json.gz', isPure, 90), 12)) {
    const key = mlDsa.PrivateKey.fromExpanded(hex(each.sk));
    const inputs = [hex(each.message), { context: hex(each.context) }];
    const signature = each.deterministic
      ? key.signDeterministic(...inputs)
      : await drawing(hex(each.rnd), () => key.sign(...inputs));
    equalBytes(signature, answers.find(({ tcId }) => tcId === each.tcId).signature);
  }
  for (const each of await acvp('ml-dsa/sig-ver.json.gz', isPure, 45)) {
    const key = mlDsa.PublicKey.fromBytes(hex(each.pk));
    const check = () =>
      key.verify(hex(each.message), hex(each.signature), { context: hex(each.context) });
    equal(verifies(check), each.testPassed);
  }
});

testBackends("X-Wing gives its draft's answers", async () => {
  const cases = await json('x-wing/test-vectors.json');
  equal(cases.length, 3);
  for (const { seed, pk, eseed, ct, ss } of cases) {
    const key = xWing.PrivateKey.fromSeed(hex(seed));
    equalBytes(key.publicKey.toBytes(), pk);
    const sent = await drawing(hex(eseed), () => xWing.PublicKey.fromBytes(hex(pk)).encapsulate());
    equalBytes(concat(sent.ciphertext, sent.secret), ct + ss);
    equalBytes(key.decapsulate(hex(ct)), ss);
  }
});

test("the IETF's example key files are read and written", async () => {
  const text = async (file) => `${(await vectorText(file)).trim()}\n`;
  const key = parse(xWing.PrivateKey, await text('x-wing/xwing.priv'));
  equal(
    [toPem(key), toPem(key.publicKey)],
    [await text('x-wing/xwing.priv'), await text('x-wing/xwing.pub')],
  );
  for (const [{ PrivateKey, PublicKey }, name, sets, bad] of [
    [mlKem, 'ML-KEM', [512, 768, 1024], 4],
    [mlDsa, 'ML-DSA', [44, 65, 87], 3],
  ]) {
    const folder = `${name.toLowerCase()}-x509`;
    for (const set of sets) {
      const file = (ending) => text(`${folder}/${name}-${set}${ending}`);
      for (const [form, written] of [
        ['seed', 'seed'],
        ['expanded', 'expanded'],
        ['both', 'seed'],
      ]) {
        const read = parse(PrivateKey, await file(`-${form}.priv`));
        equal(
          [toPem(read), toPem(read.publicKey)],
          [await file(`-${written}.priv`), await file('.pub')],
        );
      }
      equal(toPem(parse(PublicKey, await file('.crt'))), await file('.pub'));
    }
    for (let index = 1; index <= bad; index++) {
      const file = await text(`${folder}/bad-${name}-${sets[0]}-${index}.priv`);
      throws(() => parse(PrivateKey, file), InvalidKeyError, 'belong');
    }
  }
});

/** By `kem_id`: the import path, and the algorithm. */
const KEMS = {
  16: [p256, 'p256'],
  32: [x25519, 'x25519'],
  64: [mlKem, 'ml-kem-512'],
  65: [mlKem, 'ml-kem-768'],
  66: [mlKem, 'ml-kem-1024'],
  25722: [xWing, 'x-wing'],
};
const KDFS = [hpke.HkdfSha256, hpke.HkdfSha384, hpke.HkdfSha512, hpke.Shake128, hpke.Shake256];
const AEADS = [hpke.Aes128Gcm, hpke.Aes256Gcm, hpke.ChaCha20Poly1305, hpke.ExportOnly];

testBackends('HPKE gives the answers of RFC 9180 and of the post-quantum draft', async () => {
  const isBuilt = (each) => KEMS[each.kem_id] && KDFS.some(({ id }) => id === each.kdf_id);
  const classic = (await json('hpke/vectors_rfc9180_5f503c5.json.gz')).filter(isBuilt);
  const postQuantum = (await json('hpke/hpke-pq.json')).filter(isBuilt);
  equal([classic.length, postQuantum.length], [64, 6]);
  for (const each of [...thin(classic, backend() === 'wasm-simd' ? 64 : 12), ...postQuantum]) {
    const [{ PrivateKey }, algorithm] = KEMS[each.kem_id];
    const derive = (ikm) => hpke.deriveKey(PrivateKey, hex(ikm), algorithm);
    const [key, sender] = [derive(each.ikmR), each.mode & 2 ? derive(each.ikmS) : undefined];
    equalBytes(key.publicKey.toBytes(), each.pkRm);
    const setup = {
      kdf: KDFS.find(({ id }) => id === each.kdf_id),
      aead: AEADS.find(({ id }) => id === each.aead_id),
      info: hex(each.info),
      psk: each.mode & 1 ? { key: hex(each.psk), id: hex(each.psk_id) } : undefined,
    };
    const drawn = key.agree ? derive(each.ikmE).toBytes() : hex(each.ikmE);
    const sealer = await drawing(drawn, () => new hpke.Sender(key.publicKey, { ...setup, sender }));
    equalBytes(sealer.enc, each.enc);
    const opener = new hpke.Receiver(key, sealer.enc, { ...setup, sender: sender?.publicKey });
    for (const { aad, pt, ct } of each.encryptions) {
      equalBytes(sealer.seal(hex(pt), { aad: hex(aad) }), ct);
      equalBytes(opener.open(hex(ct), { aad: hex(aad) }), pt);
    }
    ok(each.exports.length);
    for (const { exporter_context: context, L, exported_value: value } of each.exports) {
      for (const end of [sealer, opener]) equalBytes(end.export(hex(context), L), value);
    }
  }
});

testBackends("the keys and the messages that Rust's tests have stored go together", () => {
  const [keys, messages] = ['stored_keys.txt', 'stored.txt'].map((name) => {
    const path = `../../../../crates/evenkeel/tests/public_key/hpke/${name}`;
    const lines = readFileSync(new URL(path, import.meta.url), 'utf8').split('\n');
    return new Map(lines.map((line) => line.split(' ')));
  });
  const ikm = utf8("the key of evenkeel's stored HPKE messages");
  for (const [{ PrivateKey }, algorithm] of Object.values(KEMS)) {
    const [raw, boxed] = [keys, messages].map((each) => fromBase64(each.get(algorithm)));
    const key = algorithm.startsWith('ml-kem')
      ? PrivateKey.fromSeed(algorithm, raw)
      : (PrivateKey.fromSeed?.(raw) ?? PrivateKey.fromBytes(raw));
    for (const each of [key, hpke.deriveKey(PrivateKey, ikm, algorithm)]) {
      equalBytes(
        hpke.decrypt(each, boxed, { info: 'order 17' }),
        utf8('attack at dawn'),
        algorithm,
      );
    }
  }
});

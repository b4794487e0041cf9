/** secretbox, box and sealed boxes. `node/libsodium.test.js` has libsodium itself. */

import { hsalsa, xsalsa20poly1305 } from '@noble/ciphers/salsa.js';
import { x25519 } from '@noble/curves/ed25519.js';
import { blake2b } from '@noble/hashes/blake2.js';
import { AuthenticationError, DestroyedError, InvalidKeyError } from 'evenkeel';
import { boxKey, boxSeal, boxSealOpen, SecretBox } from 'evenkeel/compat/libsodium';
import { PrivateKey, PublicKey } from 'evenkeel/x25519';
import {
  concat,
  equal,
  equalBytes,
  hex,
  ok,
  Rng,
  range,
  test,
  testBackends,
  throws,
  utf8,
} from '#kit';

const rng = new Rng(1);
const [KEY, OTHER, NONCE] = [32, 32, 24].map((length) => rng.bytes(length));
const DATA = rng.bytes(2 * 65536 + 33);
const HELLO = utf8('hello');

function nobleBox(own, peer, nonce) {
  const words = (bytes) => new Uint32Array(bytes.slice().buffer);
  const [key, shared] = [new Uint32Array(8), x25519.getSharedSecret(own, peer)];
  hsalsa(words(utf8('expand 32-byte k')), words(shared), new Uint32Array(4), key);
  return xsalsa20poly1305(new Uint8Array(key.buffer), nonce);
}

testBackends('secretbox agrees with noble around every boundary', (backend) => {
  const key = new SecretBox(KEY);
  equal(key.backend, backend);
  for (const length of [...range(0, 100), 287, 288, 289, 65536, 65537, DATA.length]) {
    const plaintext = DATA.subarray(0, length);
    const sealed = xsalsa20poly1305(KEY, NONCE).encrypt(plaintext);
    equalBytes(key.seal(NONCE, plaintext), sealed, length);
    equalBytes(key.open(NONCE, sealed), plaintext, length);
  }
});

testBackends("box and sealed boxes agree with noble's parts", () => {
  const to = x25519.getPublicKey(KEY);
  const peer = PublicKey.fromBytes(to);
  equalBytes(boxKey(OTHER, peer).seal(NONCE, 'hello'), nobleBox(OTHER, to, NONCE).encrypt(HELLO));
  const boxed = boxSeal(peer, 'hello');
  const share = boxed.subarray(0, 32);
  const nonce = blake2b(concat(share, to), { dkLen: 24 });
  equalBytes(nobleBox(KEY, share, nonce).decrypt(boxed.subarray(32)), HELLO);
  equalBytes(boxSealOpen(KEY, boxed), HELLO);
});

testBackends("the secretbox, box and sealed box of the Rust library's tests open", () => {
  const key = utf8('thirty-two bytes that are a key.');
  const peer = PrivateKey.fromBytes(new Uint8Array(32).fill(1)).publicKey;
  const [secretbox, box, sealed] = [
    'b2b22a490e77b775a479fd40664d92562c0f0ef1d992d480daef66939f7426b9eab065b26c7d4671e4bf1c6a09',
    '020ff16f11fce388ad2c793e29ebafd4c4b9db48e7b21c4acb31d6e0d15b0d762f3df17bef2e044f37a4ccd5d0',
    '311e42ac6b41540f155f7467d7399a6544176ba00abda47a60e1a7d14fe0eb77d4c426b654e17587d02aebc1217efc9f7e872d7cef',
  ].map(hex);
  equalBytes(new SecretBox(key).decrypt(secretbox), HELLO);
  equalBytes(boxKey(key, peer).decrypt(box), HELLO);
  equalBytes(boxSealOpen(key, sealed), HELLO);
});

test('secretbox and sealed boxes refuse any change or cut', () => {
  const [key, own] = [new SecretBox(KEY), PrivateKey.fromBytes(KEY)];
  for (const [make, open] of [
    [() => key.encrypt('hello'), (bytes) => key.decrypt(bytes)],
    [() => boxSeal(own.publicKey, 'hello'), (bytes) => boxSealOpen(own, bytes)],
  ]) {
    const boxed = make();
    ok(String(boxed) !== String(make()));
    equalBytes(open(boxed), HELLO);
    for (const at of boxed.keys()) {
      const changed = boxed.slice();
      changed[at] ^= 1 << (at % 8);
      throws(() => open(changed), AuthenticationError, 'altered');
      const cause = at < boxed.length - 5 ? 'cut short' : 'altered';
      throws(() => open(boxed.subarray(0, at)), AuthenticationError, cause);
    }
  }
  throws(() => boxSealOpen(own, new Uint8Array(48)), AuthenticationError, 'altered');
});

test("boxes refuse arguments in libsodium's order, also when each has 32 bytes", () => {
  const { publicKey } = PrivateKey.fromBytes(KEY);
  for (const to of [publicKey, publicKey.toBytes()]) {
    throws(() => boxSeal(OTHER, to), TypeError, 'must be a PublicKey');
    throws(() => boxKey(to, OTHER), TypeError, 'key must be');
  }
});

test('secretbox and boxes refuse bad keys, and what they would ignore', () => {
  const [key, zero] = [new Proxy(new SecretBox(KEY), {}), PublicKey.fromBytes(new Uint8Array(32))];
  const boxed = key.encrypt('hello');
  equalBytes(key.open(boxed.subarray(0, 24), boxed.subarray(24)), HELLO);
  throws(() => new SecretBox(KEY.subarray(16)), RangeError, 'must be 32, not 16');
  throws(() => new SecretBox('a password'), TypeError, 'must be bytes');
  throws(() => key.seal(HELLO, NONCE), RangeError, 'the nonce must be 24, not 5');
  throws(() => key.encrypt('hello', { aad: 'row 7' }), TypeError, 'too many arguments');
  throws(() => boxSealOpen(boxed, KEY, OTHER), TypeError, 'too many arguments');
  throws(() => boxSealOpen(concat(KEY, KEY), boxed), RangeError, 'the private key must be 32');
  throws(() => boxSeal(PrivateKey.fromBytes(KEY), ''), TypeError, 'the public key');
  throws(() => boxKey(KEY, zero), InvalidKeyError);
  throws(() => boxSeal(zero, ''), InvalidKeyError);
  key.destroy();
  throws(() => key.decrypt(boxed), DestroyedError);
});

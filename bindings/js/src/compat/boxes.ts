/** `secretbox` under a key that X25519 gives. @module */

import { Blake2b } from '../blake2b.js';
import { InvalidKeyError } from '../errors.js';
import { type Bytes, type Data, refuseSurplus, toData, toSized } from '../runtime/arguments.js';
import { concat } from '../runtime/bytes.js';
import { consume } from '../runtime/consume.js';
import { AnyPrivateKey, AnyPublicKey, wrongKey } from '../runtime/keys.js';
import { PrivateKey, PublicKey } from '../x25519.js';
import { SecretBox, SHARED } from './secretbox.js';
import { NONCE_LEN, newKey, open, seal, toSealed, wrongTag } from './steps.js';

type Output = Uint8Array<ArrayBuffer>;

const KEY_LEN = 32;

/**
 * libsodium takes the public key second. If bytes would do, a private key or a message of 32 bytes
 * would pass for it, and nobody could open the result.
 */
function toPublic(key: PublicKey): PublicKey {
  if (key instanceof PublicKey) return key;
  throw wrongKey(key, 'the public key', 'a PublicKey of x25519');
}

function withPrivate<T>(key: PrivateKey | Bytes, work: (key: PrivateKey) => T): T {
  if (key instanceof PrivateKey) return work(key);
  if (key instanceof AnyPublicKey || key instanceof AnyPrivateKey) {
    throw wrongKey(key, 'the private key', 'a private key of x25519, or its bytes');
  }
  return consume(PrivateKey.fromBytes(toSized(key, 'the private key', KEY_LEN)), work);
}

function nonceFor(share: Uint8Array, to: PublicKey): Uint8Array {
  return Blake2b.digest(concat(share, to.toBytes()), { length: NONCE_LEN });
}

/**
 * `crypto_box_beforenm`: the key that `own` shares with the owner of `peer`. Its `seal` and `open` are
 * `crypto_box_easy` and `crypto_box_open_easy`. Both parties get the same key, so they must not use
 * each other's nonces. The keys are those of `evenkeel/x25519`, and `own` may be its 32 bytes.
 * @example
 * const plaintext = boxKey(ownPrivateKey, senderPublicKey).open(nonce, stored);
 * @throws {InvalidKeyError} if `peer` has a small order.
 */
export function boxKey(own: PrivateKey | Bytes, peer: PublicKey): SecretBox {
  const shared = withPrivate(own, (key) => key.agree(toPublic(peer)));
  return consume(shared, () => new SecretBox(shared, SHARED));
}

/**
 * `crypto_box_seal`, with the key first: a message that only the owner of `to` can open, and that is
 * 48 bytes longer. It does not tell who wrote it.
 * @example
 * boxSealOpen(key, boxSeal(key.publicKey, 'hello'));
 * @throws {InvalidKeyError} if `to` has a small order.
 * @throws {RandomnessError} if the host has no source of random bytes.
 */
export function boxSeal(to: PublicKey, plaintext: Data, ...none: []): Output {
  refuseSurplus(none);
  const [peer, input] = [toPublic(to), toData(plaintext, 'the plaintext')];
  return consume(PrivateKey.generate(), (ephemeral) => {
    const share = ephemeral.publicKey.toBytes();
    const key = consume(ephemeral.agree(peer), (shared) => newKey(shared, true));
    return consume(key, () => seal(key, nonceFor(share, peer), share, input));
  });
}

/**
 * `crypto_box_seal_open`, with the private key first. It needs no public key.
 * @throws {AuthenticationError} if the data was altered, or is for another key.
 */
export function boxSealOpen(own: PrivateKey | Bytes, boxed: Bytes, ...none: []): Output {
  refuseSurplus(none);
  return withPrivate(own, (privateKey) => {
    const bytes = toSealed(boxed, KEY_LEN);
    const share = bytes.slice(0, KEY_LEN);
    try {
      const shared = privateKey.agree(PublicKey.fromBytes(share));
      const key = consume(shared, () => newKey(shared, true));
      return consume(key, () => open(key, nonceFor(share, privateKey.publicKey), KEY_LEN, bytes));
    } catch (error) {
      // The sender chose the share, so a bad one is a fault of the message and not of a key.
      throw error instanceof InvalidKeyError ? wrongTag() : error;
    }
  });
}

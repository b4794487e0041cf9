/** secretbox and boxes. @module */

import {
  allowing,
  destroy,
  instrumented,
  known,
  publish,
  refusing,
  secret,
  VERDICT,
} from '../probe.js';

const { boxKey, SecretBox } = await instrumented('evenkeel/compat/libsodium');
const { PublicKey } = await instrumented('evenkeel/x25519');

const NONCE = known(24);

export const EACH_BACKEND = {
  secretbox() {
    const key = new SecretBox(secret(32));
    // Half a block, a second block, and a batch with a part of another.
    for (const length of [21, 90, 333]) {
      const sealed = publish(key.seal(NONCE, secret(length)));
      publish(allowing(VERDICT, () => key.open(NONCE, sealed)));
      refusing(VERDICT, 'AuthenticationError', () => key.open(NONCE, sealed.subarray(1)));
    }
    destroy(key);
  },
};

export const SIMD_ONLY = {
  // The verdict is whether the shared secret is zero.
  'the key of a box'() {
    const key = allowing(VERDICT, () => boxKey(secret(32), PublicKey.fromBytes(known(32))));
    publish(key.seal(NONCE, known(40)));
  },
};

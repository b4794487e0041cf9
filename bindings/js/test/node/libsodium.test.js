import { boxKey, boxSeal, boxSealOpen, SecretBox } from 'evenkeel/compat/libsodium';
import { PublicKey } from 'evenkeel/x25519';
import sodium from 'libsodium-wrappers';
import { concat, equalBytes, Rng, testBackends } from '#kit';

await sodium.ready;

testBackends('secretbox, box and sealed boxes pass to and from libsodium', () => {
  const rng = new Rng(1);
  for (const length of [0, 1, 32, 33, 97, rng.below(5000), 65536 + rng.below(5000)]) {
    const [key, nonce, plaintext] = [32, 24, length].map((count) => rng.bytes(count));
    const [ada, bob] = [1, 2].map(() => sodium.crypto_box_seed_keypair(rng.bytes(32)));
    for (const [ours, sealed] of [
      [new SecretBox(key), sodium.crypto_secretbox_easy(plaintext, nonce, key)],
      [
        boxKey(bob.privateKey, PublicKey.fromBytes(ada.publicKey)),
        sodium.crypto_box_easy(plaintext, nonce, bob.publicKey, ada.privateKey),
      ],
    ]) {
      equalBytes(ours.seal(nonce, plaintext), sealed);
      equalBytes(ours.decrypt(concat(nonce, sealed)), plaintext);
    }
    const { publicKey, privateKey } = bob;
    equalBytes(boxSealOpen(privateKey, sodium.crypto_box_seal(plaintext, publicKey)), plaintext);
    const boxed = boxSeal(PublicKey.fromBytes(publicKey), plaintext);
    equalBytes(sodium.crypto_box_seal_open(boxed, publicKey, privateKey), plaintext);
  }
});

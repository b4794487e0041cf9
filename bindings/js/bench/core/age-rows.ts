/** age, and what libsodium stored. @module */

import * as theirs from 'age-encryption';
import * as age from 'evenkeel/age';
import { boxSeal, boxSealOpen, SecretBox } from 'evenkeel/compat/libsodium';
import { PrivateKey } from 'evenkeel/x25519';
import sodium from 'libsodium-wrappers';
import { named } from './figures.js';
import { type Buffer, bytes, KEY, KIB } from './inputs.js';
import type { Contender, Row } from './row.js';

type Step = (input: Buffer) => unknown;

/** Sealing is random, so each contender's is checked by `check`, which is the other's opening. */
function contender(name: string, [seal, open]: Step[], inputs: Buffer[], check: Step): Contender {
  const toBytes = (sealed: unknown) => check(sealed as Buffer) as Promise<Buffer>;
  return {
    name,
    calls: { seal: { run: () => seal(inputs[0]), toBytes }, open: { run: () => open(inputs[1]) } },
  };
}

async function pair(length: number, ours: Step[], peer: string, its: Step[]): Promise<Contender[]> {
  const inputs = [bytes(length), (await its[0](bytes(length))) as Buffer];
  return [contender('evenkeel', ours, inputs, its[1]), contender(peer, its, inputs, ours[1])];
}

/** Each side has parsed its identity once. */
function ageRow(id: string, algorithm: string, length: number, classic: boolean): Row {
  return {
    ...named(id, algorithm, length),
    warmUp: 2,
    contenders() {
      const identity = age.Identity.generate({ classic });
      const [recipients, identities] = [[identity.recipient], [identity]];
      const [encrypter, decrypter] = [new theirs.Encrypter(), new theirs.Decrypter()];
      encrypter.addRecipient(identity.recipient);
      decrypter.addIdentity(identity.toSecretText());
      return pair(
        length,
        [(data) => age.encrypt(data, { recipients }), (file) => age.decrypt(file, { identities })],
        'age-encryption',
        [(data) => encrypter.encrypt(data), (file) => decrypter.decrypt(file)],
      );
    },
  };
}

const passphraseRow: Row = {
  id: 'age-passphrase',
  algorithm: 'age, a passphrase at a work factor of 14',
  warmUp: 3,
  contenders() {
    const [passphrase, workFactor] = ['correct horse', 14];
    const [encrypter, decrypter] = [new theirs.Encrypter(), new theirs.Decrypter()];
    encrypter.setPassphrase(passphrase);
    encrypter.setScryptWorkFactor(workFactor);
    decrypter.addPassphrase(passphrase);
    return pair(
      KIB,
      [
        (data) => age.encrypt(data, { passphrase, workFactor }),
        (file) => age.decrypt(file, { passphrase }),
      ],
      'age-encryption',
      [(data) => encrypter.encrypt(data), (file) => decrypter.decrypt(file)],
    );
  },
};

function secretBoxRow(length: number): Row {
  return {
    ...named('secretbox', 'secretbox', length),
    async contenders() {
      await sodium.ready;
      const [key, nonce] = [new SecretBox(KEY), bytes(24)];
      return pair(
        length,
        [(data) => key.seal(nonce, data), (sealed) => key.open(nonce, sealed)],
        'libsodium.js',
        [
          (data) => sodium.crypto_secretbox_easy(data, nonce, KEY),
          (sealed) => sodium.crypto_secretbox_open_easy(sealed, nonce, KEY),
        ],
      );
    },
  };
}

const sealedBoxRow: Row = {
  ...named('sealed-box', 'Sealed box', 64),
  async contenders() {
    await sodium.ready;
    const own = PrivateKey.fromBytes(KEY);
    const to = own.publicKey.toBytes();
    return pair(
      64,
      [(data) => boxSeal(own.publicKey, data), (boxed) => boxSealOpen(own, boxed)],
      'libsodium.js',
      [
        (data) => sodium.crypto_box_seal(data, to),
        (boxed) => sodium.crypto_box_seal_open(boxed, to, KEY),
      ],
    );
  },
};

export const AGE_ROWS: Row[] = [
  ageRow('age-x25519', 'age, X25519', 64, true),
  ageRow('age-x25519', 'age, X25519', KIB * KIB, true),
  ageRow('age-pq', 'age, post-quantum', 64, false),
  passphraseRow,
  secretBoxRow(64),
  secretBoxRow(16 * KIB),
  sealedBoxRow,
];

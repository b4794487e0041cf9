/** age's files, to and from the `evenkeel` command and Go's `age`. */

import { execFileSync, spawnSync } from 'node:child_process';
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { after } from 'node:test';
import { x25519 } from '@noble/curves/ed25519.js';
import { AuthenticationError } from 'evenkeel';
import * as age from 'evenkeel/age';
import { toNodeStream } from 'evenkeel/node-stream';
import { equal, equalBytes, ok, Rng, rejects, skip, test, testBackends, utf8 } from '#kit';
import {
  armored,
  CHUNK,
  classicStanza,
  craft,
  IDENTITY,
  latin1,
  mutated,
  POST_QUANTUM,
  RECIPIENT,
} from '../kit/age.js';

const folder = mkdtempSync(join(tmpdir(), 'evenkeel-age-'));
after(() => rmSync(folder, { recursive: true }));

const PLAINTEXT = new Rng(1).bytes(2 * CHUNK + 7);
const env = { ...process.env, WORDS: 'correct horse ü' };

function saved(name, contents) {
  writeFileSync(join(folder, name), contents, { mode: 0o600 });
  return join(folder, name);
}

const run = ([program, ...first], args, input) =>
  execFileSync(program, [...first, ...args], { input, env, stdio: 'pipe', maxBuffer: 1 << 26 });

function ourCommand() {
  const path = process.env.EVENKEEL_TEST_CLI ?? skip('EVENKEEL_TEST_CLI must name the command');
  const keygen = (classic) => run([path], ['keygen', '--age', ...(classic ? ['--classic'] : [])]);
  return { encrypt: [path, 'encrypt'], decrypt: [path, 'decrypt'], keygen };
}

function goCommand() {
  const { stdout } = spawnSync('age', ['--version'], { encoding: 'utf8' });
  if (!/^v?1\.([3-9]|\d\d)/.test(stdout ?? '')) skip('age 1.3 or later is not on PATH');
  const keygen = (classic) => run(['age-keygen'], [`-pq=${!classic}`]);
  return { encrypt: ['age', '-e'], decrypt: ['age', '-d'], keygen };
}

for (const [name, find] of Object.entries({ evenkeel: ourCommand, age: goCommand })) {
  testBackends(`files and keys pass to and from the ${name} command`, async () => {
    const { encrypt, decrypt, keygen } = find();
    for (const classic of [true, false]) {
      const [theirs, ours] = [keygen(classic), age.Identity.generate({ classic })];
      const recipients = [age.Identity.parse(theirs).recipient, ours.recipient];
      ok(String(theirs).includes(`# public key: ${recipients[0]}\n`));
      for (const armor of [false, true]) {
        const flags = ['-R', saved('recipients', recipients.join('\n')), ...(armor ? ['-a'] : [])];
        const made = run(encrypt, flags, PLAINTEXT);
        equalBytes(await age.decrypt(made, { identities: [armor ? theirs : ours] }), PLAINTEXT);
        const file = await age.encrypt(PLAINTEXT, { recipients, armor });
        const identity = saved('identity', armor ? theirs : ours.toSecretText());
        equalBytes(run(decrypt, ['-i', identity], file), PLAINTEXT);
      }
    }
  });
}

test('the command opens a file under a passphrase, whose cost is its own by default', async () => {
  const file = await age.encrypt('hello', { passphrase: env.WORDS });
  ok(/^-> scrypt \S+ 18$/m.test(latin1(file)));
  equal(String(run(ourCommand().decrypt, ['--passphrase-env', 'WORDS'], file)), 'hello');
});

test("the Rust crate's stored file of two chunks opens", async () => {
  const path = '../../../../crates/age/tests/age/two-chunks.bin';
  const short = readFileSync(new URL(path, import.meta.url));
  const file = Buffer.concat([short.subarray(0, -45), Buffer.alloc(CHUNK), short.subarray(-45)]);
  const plaintext = await age.decrypt(file, { identities: [IDENTITY] });
  equalBytes(plaintext.subarray(CHUNK), utf8('kept for ever'));
});

test("the command's stored files open", async () => {
  const stored = (name) =>
    readFileSync(new URL(`../../../../crates/cli/tests/fixtures/${name}.age`, import.meta.url));
  const identities = [await age.decrypt(stored('identities'), { passphrase: 'correct horse' })];
  const expected = run(
    ourCommand().decrypt,
    ['-i', saved('identity', identities[0])],
    stored('armored'),
  );
  equal(expected.length, 100);
  for (const name of ['armored', 'two-recipients']) {
    equalBytes(await age.decrypt(stored(name), { identities }), expected);
  }
  equalBytes(
    await age.decrypt(stored('post-quantum'), { identities: [POST_QUANTUM] }),
    utf8('attack at dawn\n'),
  );
  await rejects(age.decrypt(stored('ssh'), { identities }), AuthenticationError, 'an SSH key');
});

test("a chunk's number carries into its second byte as the command's does", async () => {
  const plaintext = new Uint8Array(257 * CHUNK + 1).fill(7);
  const file = await age.encrypt(plaintext, { recipients: [RECIPIENT] });
  ok(run(ourCommand().decrypt, ['-i', saved('identity', IDENTITY)], file).equals(plaintext));
});

test('the package and the command accept the same mutated files', async () => {
  const [[program], rng] = [ourCommand().decrypt, new Rng(2)];
  const file = craft(classicStanza(x25519.getPublicKey(new Uint8Array(32).fill(0x42))));
  const args = ['decrypt', '-i', saved('identity', IDENTITY)];
  const verdicts = new Set();
  for (let turn = 0; turn < 100; turn++) {
    const input = mutated(rng, turn % 4 ? utf8(armored(file)) : file);
    const ours = await age.decrypt(input, { identities: [IDENTITY] }).catch((error) => error);
    const { status, stderr } = spawnSync(program, args, { input, encoding: 'utf8' });
    const note = `${JSON.stringify(latin1(input))}: ${ours}, ${stderr}`;
    equal(status, ours instanceof Error ? 1 : 0, note);
    const broken = /its armor is broken [^;\n]*/.exec(stderr);
    if (broken) ok(ours.message.endsWith(broken[0]), note);
    verdicts.add(broken ? 'armor' : status);
  }
  equal(verdicts.size, 3);
});

test("age's streams go in Node's pipeline, which gets their errors", async () => {
  const through = (path, ...streams) =>
    pipeline(createReadStream(path), ...streams.map((stream) => toNodeStream(stream)), buffer);
  const opening = () => new age.DecryptStream({ identities: [IDENTITY] });
  const sealing = new age.EncryptStream({ recipients: [RECIPIENT] });
  const file = await through(saved('plain', PLAINTEXT), sealing);
  equalBytes(await through(saved('sealed', file), opening()), PLAINTEXT);
  const cut = through(saved('sealed', file.subarray(0, -23)), opening());
  equal((await rejects(cut, AuthenticationError)).code, 'truncated');
});

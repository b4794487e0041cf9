//! Any AEAD. The key, the plaintext and the associated data are secret.

use alloc::vec::Vec;
use alloc::{format, vec};

use evenkeel::aead::Aead;
use evenkeel::hash::ByteArray;

use super::Tag::{self, Right, Wrong};
use super::{SameBytes, Subject, subject, unstepped};
use crate::checks::Check::{self, Step, Timing, Trace};
use crate::probe::{Buffer, Probe, apart, buffer, moved};

// The lengths of the associated data and the message. At every width, they reach the short paths,
// whole batches, pairs of vectors, single blocks, one and two sets of ChaCha20's rows, and vector
// Poly1305. From 8 KiB, AES-GCM replays its first rounds.
#[rustfmt::skip]
const SEALED: [[usize; 2]; 11] = [
    [0, 0], [0, 1], [13, 61], [13, 64], [16, 127], [70, 251], [37, 697], [1111, 1350], [0, 1100], [13, 8200], [0, 17001],
];
#[rustfmt::skip]
const OPENED: [[usize; 2]; 9] = [
    [5, 0], [0, 9], [13, 119], [5, 150], [37, 697], [300, 1350], [0, 1990], [0, 8703], [13, 16500],
];
const REFUSED: [[usize; 2]; 2] = [[13, 33], [0, 700]];

pub(super) fn subjects<A: Aead>() -> Vec<Subject> {
    if const { matches!(A::NAME.as_bytes(), [b'a', b'e', b'g', b'i', b's', ..]) } {
        of_aegis::<A>()
    } else {
        of_any::<A>()
    }
}

/// Its twelve forms have few paths, and share their keys' code and most of their kernels.
fn of_aegis<A: Aead>() -> Vec<Subject> {
    let key_len = A::KEY_LENS[0];
    let refuse = |len: usize| {
        subject(format!("refuse {len}"), move |p| open::<A>(p, [key_len, 0, len], Wrong))
            .verdicts(1)
    };
    if const { A::Tag::LEN == 32 } {
        return vec![refuse(133)];
    }
    // At every degree, each has a run of blocks, a single one, and a part of one.
    let mut all = vec![
        subject("seal 507", move |p| seal::<A>(p, [key_len, 141, 507])),
        subject("open 498", move |p| open::<A>(p, [key_len, 3, 498], Right)).verdicts(1),
    ];
    if const { matches!(A::NAME.as_bytes(), [.., b'x', b'4']) } {
        // Groups of instances take turns on pieces of it.
        all.push(subject("seal 4103", move |p| seal::<A>(p, [key_len, 6, 4103])));
    } else if const { !matches!(A::NAME.as_bytes(), [.., b'x', b'2']) } {
        all.extend([
            refuse(5),
            subject("clone", clone::<A>),
            subject("set up", move |p| set_up::<A>(p, key_len)),
            unstepped("a whole life", |p| life::<A>(p, 16)).verdicts(1),
        ]);
    }
    all
}

fn of_any<A: Aead>() -> Vec<Subject> {
    let mut all = vec![
        subject("clone", clone::<A>),
        unstepped("a whole life", |p| life::<A>(p, 16)).verdicts(1),
        unstepped("a whole life, 1350 bytes", |p| life::<A>(p, 1350)).verdicts(1),
    ];
    for &len in A::KEY_LENS {
        all.push(subject(format!("set up {len} bytes"), move |p| set_up::<A>(p, len)));
    }
    let mut key_lens = A::KEY_LENS.iter().cycle();
    let mut add = |name, cases: &[[usize; 2]], verdicts, run: fn(&mut Probe<'_>, [usize; 3])| {
        for (&[aad_len, len], &key_len) in cases.iter().zip(&mut key_lens) {
            let case = subject(format!("{name} {len}"), move |p| run(p, [key_len, aad_len, len]));
            all.push(case.verdicts(verdicts).except(too_slow::<A>(len)));
        }
    };
    add("seal", &SEALED, 0, seal::<A>);
    add("open", &OPENED, 1, |p, lens| open::<A>(p, lens, Right));
    add("refuse", &REFUSED, 1, |p, lens| open::<A>(p, lens, Wrong));
    all
}

/// The checks in which a message of this length would only repeat a loop.
fn too_slow<A: Aead>(len: usize) -> &'static [Check] {
    let [stepped, traced] = match (A::NAME, A::TABLES[0]) {
        ("aes-gcm", _) => [16 << 10, usize::MAX],
        (_, "aes") => [1 << 10, 8 << 10],
        (name, table) if name == table => [8 << 10, 16 << 10],
        // It derives a key for the kernel of another.
        _ => [16, 8 << 10],
    };
    match len {
        _ if len < stepped => &[],
        _ if len < traced => &[Step],
        _ => &[Step, Trace, Timing],
    }
}

fn set_up<A: Aead>(probe: &mut Probe<'_>, len: usize) {
    let bytes = probe.secret(len);
    probe.watch(|| moved(A::new(&bytes)).unwrap());
}

fn clone<A: Aead>(probe: &mut Probe<'_>) {
    let key = A::new(&probe.secret(A::KEY_LENS[0])).unwrap();
    probe.watch(|| key.clone());
}

/// As the README does it.
fn life<A: Aead>(probe: &mut Probe<'_>, len: usize) {
    let (bytes, data) = (probe.secret(*A::KEY_LENS.last().unwrap()), probe.secret(len));
    let (boxed, _) = probe.watch(|| {
        let key = A::new(&bytes).unwrap();
        let boxed = key.encrypt_with_generator(&data, b"label", &mut SameBytes).unwrap();
        let plaintext = Buffer::new(moved(key).decrypt(&boxed, b"label").unwrap());
        (boxed, plaintext)
    });
    probe.public(&boxed[..]);
}

fn secrets<A: Aead>(probe: &mut Probe<'_>, lens: [usize; 3]) -> (A, Buffer, Buffer) {
    let [key, aad, data] = lens.map(|len| probe.secret(len));
    (A::new(&key).unwrap(), aad, data)
}

fn seal<A: Aead>(probe: &mut Probe<'_>, lens: [usize; 3]) {
    let (key, aad, mut data) = secrets::<A>(probe, lens);
    let tag = probe.watch(|| key.seal_in_place(&A::Nonce::ZERO, &aad, &mut data).unwrap());
    probe.public(&tag);
    probe.public(&data[..]);
}

fn open<A: Aead>(probe: &mut Probe<'_>, lens: [usize; 3], given: Tag) {
    let ((key, aad, mut data), nonce) = (secrets::<A>(probe, lens), &A::Nonce::ZERO);
    let mut ciphertext = buffer(data.len());
    let mut tag = A::Tag::ZERO;
    apart(|| tag = key.seal_into(nonce, &aad, &data, &mut ciphertext).unwrap());
    given.apply(probe, tag.as_mut());
    probe.public(&ciphertext[..]);
    probe.watch(|| given.expect(&key.open_into(nonce, &aad, &ciphertext, &mut data, &tag)));
}

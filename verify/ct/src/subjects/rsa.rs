//! RSA. The private numbers, the padded message and the plaintext are secret.

use alloc::vec::Vec;
use core::hint::black_box;

use evenkeel::hash::Sha256;
use evenkeel::hazmat::Sha1;
use evenkeel::rsa::PrivateKey;
use evenkeel::testing::{self, Implementation};

use super::Tag::{self, Right, Wrong};
use super::rsa_keys::{Pair, SHORT, TINY};
use super::{Secrets, Subject, on, subject, unstepped};
use crate::probe::{Buffer, Probe, buffer, moved};

pub(super) fn subjects() -> Vec<Subject> {
    on(
        &["rsa"],
        [
            // It asks of three numbers whether they start with a zero, and twice whether they fit together.
            unstepped("RSA key set-up", set_up).verdicts(3 + 2),
            // The same and once more of `d`, but the primes come with as many bytes as the modulus.
            unstepped("RSA key set-up without primes", find_primes)
                .verdicts(4 + 2 + SHORT[0][0].len() / 2),
            subject("RSA, bare", bare).verdicts(1),
            unstepped("RSA, PKCS #1 v1.5", sign).verdicts(1),
            unstepped("RSA-OAEP encryption", encrypt),
            // The check for faults, the padding, and each bit of the length.
            unstepped("RSA-OAEP", |p| decrypt(p, Right)).verdicts(2 + LENGTH_BITS),
            unstepped("RSA-OAEP, wrong padding", |p| decrypt(p, Wrong)).verdicts(2),
            // With IFMA, each length of key has its own code.
            #[cfg(target_arch = "x86_64")]
            subject("RSA-3072's powers", |p| powers(p, 3072)),
            #[cfg(target_arch = "x86_64")]
            subject("RSA-4096's powers", |p| powers(p, 4096)),
            #[cfg(target_arch = "x86_64")]
            unstepped("RSA-8192's powers", |p| powers(p, 8192)),
        ],
    )
}

/// Those of the longest plaintext that a short key takes.
const LENGTH_BITS: usize = (SHORT[0][0].len() / 2 - 41).ilog2() as usize + 1;

/// One key of the pair for zeros, and mostly the other for other secrets.
#[inline(never)]
fn numbers(probe: &mut Probe<'_>, pair: &Pair) -> [Buffer; 4] {
    let choice = probe.secret(1)[0];
    // A branch, so that the address does not depend on a secret.
    let key =
        if choice.is_multiple_of(3) && choice != 0xff { black_box(&pair[0]) } else { &pair[1] };
    let mut numbers = key.map(|hex| {
        let mut number = buffer(hex.len() / 2);
        base16ct::lower::decode(hex, &mut number).unwrap();
        number
    });
    numbers[1..].iter_mut().for_each(|number| probe.mark_secret(number));
    probe.public(&numbers[0][..]);
    probe.publicly(|| best().rsa_public(&numbers[0], &[1, 0, 1]).unwrap());
    numbers
}

/// The row that RSA runs on.
pub(super) fn best() -> Implementation {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    if crate::checks::is_under_valgrind() {
        // SAFETY: Valgrind emulates ADX.
        let best = unsafe { Implementation::rsa_with_adx() };
        assert_eq!(best.name, Implementation::of("curves")[0].name, "a tier would go unchecked");
        return best;
    }
    Implementation::of("rsa")[0]
}

fn import(implementation: Implementation, [n, d, p, q]: &[Buffer; 4]) -> PrivateKey {
    implementation.rsa([n, &[1, 0, 1], d, p, q]).unwrap()
}

fn key(probe: &mut Probe<'_>, pair: &Pair) -> PrivateKey {
    import(best(), &numbers(probe, pair))
}

fn set_up(probe: &mut Probe<'_>) {
    let (implementation, numbers) = (best(), numbers(probe, &SHORT));
    probe.watch(|| moved(import(implementation, &numbers)));
}

fn find_primes(probe: &mut Probe<'_>) {
    let [n, d, ..] = &numbers(probe, &SHORT);
    let public = probe.publicly(|| best().rsa_public(n, &[1, 0, 1]).unwrap());
    probe.watch(|| moved(testing::rsa_from_exponent(public, d).unwrap()));
}

fn bare(probe: &mut Probe<'_>) {
    let (key, number) = (key(probe, &TINY), probe.secret(15));
    let signature = probe.watch(|| testing::sign_unpadded(&key, &number).unwrap());
    // Whoever has the signature has the number.
    probe.public(&signature[..]);
    probe.public(&number[..]);
}

/// The code for a key of so many bits, on numbers of one byte, whose powers take few products.
#[cfg(target_arch = "x86_64")]
fn powers(probe: &mut Probe<'_>, bits: usize) {
    let (implementation, mut numbers) = (best(), probe.secret(6));
    for [modulus, base, _] in numbers.as_chunks_mut().0 {
        (*modulus, *base) = (*modulus | 0x81, *base & 0x7f);
    }
    let number = |index: usize| &numbers[index..][..1];
    let [n, p, q] = [(0, 8), (0, 16), (3, 16)]
        .map(|(at, share)| implementation.big_modulus(number(at), bits / share));
    let results = probe.watch(|| {
        let powers = [(&p, number(1), number(2)), (&q, number(4), number(5))];
        (n.public_power(number(1), 3), testing::BigModulus::secret_powers(powers))
    });
    [&results.0, &results.1[0], &results.1[1]]
        .into_iter()
        .for_each(|result| probe.public(&result[..]));
}

fn sign(probe: &mut Probe<'_>) {
    let key = key(probe, &SHORT);
    let signature = probe.watch(|| moved(key).sign_pkcs1::<Sha256>("a message").unwrap());
    probe.public(&signature[..]);
}

fn encrypt(probe: &mut Probe<'_>) {
    let (key, plaintext, seed) = (key(probe, &SHORT), probe.secret(16), probe.secret(20));
    let public = key.public_key();
    let encrypt =
        || public.encrypt_oaep_with_generator::<Sha1>(&plaintext, b"", &mut Secrets(&seed));
    let ciphertext = probe.watch(encrypt).unwrap();
    probe.public(&ciphertext[..]);
}

/// The ciphertext is public. A wrong one decrypts to bytes that differ from key to key.
fn decrypt(probe: &mut Probe<'_>, given: Tag) {
    let key = key(probe, &SHORT);
    let (public, seed) = (key.public_key(), &mut Secrets(&[1; 20]));
    let mut ciphertext = public.encrypt_oaep_with_generator::<Sha1>(&[7; 16], b"", seed).unwrap();
    ciphertext[9] ^= u8::from(given == Wrong);
    probe.public(&ciphertext[..]);
    probe.watch(|| given.expect(&key.decrypt_oaep::<Sha1>(&ciphertext, b"")));
}

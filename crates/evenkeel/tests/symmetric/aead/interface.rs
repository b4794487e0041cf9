//! The stored format, and what a key promises.

use evenkeel::Error;
use evenkeel::aead::{Aad, Aead, AesGcm};
use evenkeel::hash::ByteArray;
use evenkeel_testkit::hex;

use super::{Subject, array};
use crate::{Fixed, each, hidden, shown};

/// Each line has an AEAD's name, and `encrypt(b"kept for ever", b"row 1")` under its longest key of
/// threes. Those of AEGIS are libaegis's. Add lines, and never change one.
const STORED: &str = include_str!("stored.txt");

#[test]
fn what_a_release_stored_still_opens() {
    fn check<A: Aead>() {
        let mut lines = STORED.lines().map(|line| line.split_once(' ').unwrap());
        let (_, stored) = lines.find(|(name, _)| *name == A::NAME).expect("a line in stored.txt");
        for on in Subject::of::<A>().implementations {
            let key = on.aead::<A>(&vec![3; *A::KEY_LENS.last().unwrap()]).unwrap();
            let opened = key.decrypt(&hex(stored), b"row 1");
            assert_eq!(opened.unwrap(), b"kept for ever", "{}", on.name);
        }
    }
    for_each!(aead: Aead, check);
    assert_eq!(STORED.lines().count(), super::subjects().len());
}

#[test]
fn encrypt_gives_a_new_nonce_the_ciphertext_and_the_tag_or_fails() {
    fn check<A: Aead>() {
        let (aead, bytes) = (Subject::of::<A>(), vec![7; A::KEY_LENS[0]]);
        let key = A::new(&bytes).unwrap();
        for plaintext in [&b""[..], b"stored"] {
            let [boxed, other] = [(); 2].map(|()| key.encrypt(plaintext, b"aad").unwrap());
            let (nonce, sealed) = boxed.split_at(A::Nonce::LEN);
            assert!(!other.starts_with(nonce));
            let (ciphertext, tag) = aead.oracle(&bytes, nonce, b"aad", plaintext);
            assert_eq!(sealed, [ciphertext, tag].concat());
            assert_eq!(key.decrypt(&boxed, b"aad").unwrap(), plaintext);
            assert_eq!(key.seal(array(nonce), Aad(b"aad"), plaintext).unwrap(), sealed);
            assert_eq!(key.open(array(nonce), Aad(b"aad"), sealed).unwrap(), plaintext);
            let again = key.encrypt_with_generator(plaintext, b"aad", &mut Fixed(nonce));
            assert_eq!(again.unwrap(), boxed);
        }
        assert_eq!(key.encrypt_with_generator(b"", b"", &mut Fixed(&[])), Err(Error::Randomness));
    }
    for_each!(aead: Aead, check);
}

/// One macro gives each type the trait's calls as its own. PyPI's `cryptography` made the message.
#[test]
fn the_calls_of_a_type_take_their_arguments_as_those_of_the_trait() {
    let stored = hex("6465666768696a6b6c6d6e6f3b6fb1141c8d12af0bbb84045bc28d4d4b9426ad7d32");
    let (nonce, sealed) = stored.split_first_chunk().unwrap();
    let (ciphertext, tag) = sealed.split_last_chunk().unwrap();
    for (name, key) in each("aes-gcm", |on| on.aead::<AesGcm>(&Vec::from_iter(0..32))) {
        assert_eq!(key.decrypt(&stored, b"aad").unwrap(), b"stored", "{name}");
        assert_eq!(key.open(nonce, Aad(b"aad"), sealed).unwrap(), b"stored", "{name}");
        assert_eq!(key.seal(nonce, Aad(b"aad"), b"stored").unwrap(), sealed, "{name}");
        let again = key.encrypt_with_generator(b"stored", b"aad", &mut Fixed(nonce));
        assert_eq!(again.unwrap(), stored, "{name}");
        assert_eq!(
            key.decrypt(&key.encrypt(b"stored", b"aad").unwrap(), b"aad").unwrap(),
            b"stored"
        );

        let mut buffer = [0; 6];
        assert_eq!(key.seal_into(nonce, b"aad", b"stored", &mut buffer), Ok(*tag), "{name}");
        assert_eq!(key.open_in_place(nonce, b"aad", &mut buffer, tag), Ok(()), "{name}");
        assert_eq!(key.seal_in_place(nonce, b"aad", &mut buffer), Ok(*tag), "{name}");
        assert_eq!(key.open_into(nonce, b"aad", ciphertext, &mut buffer, tag), Ok(()), "{name}");
        assert_eq!(&buffer, b"stored", "{name}");
    }
}

#[test]
fn a_key_crosses_threads_and_shows_no_bytes() {
    fn check<A: Aead>() {
        for &len in A::KEY_LENS {
            assert_eq!(shown(A::new(&vec![0xee; len]).unwrap()), hidden::<A>());
        }
    }
    for_each!(aead: Aead, check);
}

//! Private keys, and what `encrypt` returns, are stored, so every release must decrypt these. Each
//! line of the two files has a KEM's name, and a key or a message in base64. Add lines, and never
//! change one.

use base64ct::{Base64, Encoding};

use super::KEMS;
use crate::support::at_most;

/// What each key is derived from.
const IKM: &[u8] = b"the key of evenkeel's stored HPKE messages";

fn find(file: &str, name: &str) -> Vec<u8> {
    let mut lines = file.lines().map(|line| line.split_once(' ').unwrap());
    let (_, digits) = lines.find(|line| line.0 == name).expect(name);
    Base64::decode(digits, &mut vec![0; digits.len()]).unwrap().to_vec()
}

#[test]
fn every_stored_key_is_derived_again_and_decrypts_its_stored_message() {
    for kem in at_most(3, KEMS.to_vec()) {
        let key = find(include_str!("stored_keys.txt"), kem.name);
        let boxed = find(include_str!("stored.txt"), kem.name);
        assert_eq!(kem.ends(IKM).keys()[0], key, "{}", kem.name);
        assert_eq!((kem.read)(&key).decrypt(&boxed, b"order 17").unwrap(), b"attack at dawn");
    }
}

//! The fixtures, as they are.

use evenkeel::hash::Sha256;
use evenkeel::keys::{PrivateKey, PublicKey};
use evenkeel::{ec, ed25519, rsa, x25519};
use evenkeel_testkit::hex;

use super::{
    ED25519, Form, P256, P384, P521, PKCS8, RSA, SPKI, X25519, assert_same, blocks, forms,
};
use crate::support::{assert_refused, at_most};

#[test]
fn every_stored_form_is_read_and_written_back_byte_for_byte() {
    for file in [X25519, ED25519, P256, P384, P521, RSA] {
        let (stored, public) = (blocks(file), PublicKey::from_pem(file).unwrap());
        for Form { pem, der } in &stored {
            if pem.contains("PRIVATE") {
                assert_eq!(forms(&PrivateKey::from_pem(pem).unwrap()), stored);
                assert_eq!(forms(&PrivateKey::from_der(der).unwrap()), stored);
                assert_refused(PublicKey::from_pem(pem), "is private, but must be public");
                assert_refused(PublicKey::from_der(der), "is private, but must be public");
            } else {
                assert_eq!(PublicKey::from_pem(pem).as_ref(), Ok(&public));
                assert_eq!(PublicKey::from_der(der).as_ref(), Ok(&public));
                assert_refused(PrivateKey::from_pem(pem), "is public, but must be private");
                assert_refused(PrivateKey::from_der(der), "is public, but must be private");
            }
        }
        assert_eq!(public.to_der(), stored[SPKI].der);
    }
}

/// These files would be long. So each line of `stored.txt` has a fixture's name, a form, and the
/// start of the SHA-256 of the private and then the public key in that form. Never change a line.
#[test]
fn every_other_form_is_written_as_it_was_stored_and_is_read() {
    for line in at_most(3, include_str!("stored.txt").lines().collect()) {
        let [name, form, digest] = Vec::from_iter(line.split(' ')).try_into().unwrap();
        let file = match name {
            "x25519" => X25519,
            "ed25519" => ED25519,
            "p384" => P384,
            "p521" => P521,
            "rsa" => RSA,
            "ml-kem-768" => include_str!("fixtures/ml-kem-768.pem"),
            "ml-kem-1024" => include_str!("fixtures/ml-kem-1024.pem"),
            "ml-dsa-65" => include_str!("fixtures/ml-dsa-65.pem"),
            "ml-dsa-87" => include_str!("fixtures/ml-dsa-87.pem"),
            _ => panic!("{line}"),
        };
        let key = PrivateKey::parse(file).unwrap();
        let public = key.public_key();
        let (secret, published) = match form {
            "pem" => (key.to_pem(), public.to_pem()),
            "openssh" => (key.to_openssh().unwrap(), public.to_openssh().unwrap()),
            "jwk" => (key.to_jwk().unwrap(), public.to_jwk().unwrap()),
            _ => panic!("{line}"),
        };
        assert_eq!(
            Sha256::digest([secret.as_str(), &published].concat())[..8],
            hex(digest),
            "{line}"
        );
        assert_same(PrivateKey::parse(secret), &key);
        assert_eq!(PublicKey::parse(published), Ok(public), "{line}");
    }
}

#[test]
fn each_type_reads_its_own_keys_and_names_the_others() {
    let files = [
        (X25519, "X25519"),
        (ED25519, "Ed25519"),
        (P256, "P-256"),
        (P384, "P-384"),
        (P521, "P-521"),
        (RSA, "RSA"),
    ];
    macro_rules! check {
        ($($own:literal $module:ident $(<$curve:ty>)?),+) => {$(
            for (file, name) in files {
                let private = <$module::PrivateKey$(<$curve>)?>::from_pem(file);
                let public = <$module::PublicKey$(<$curve>)?>::from_pem(file);
                if name == $own {
                    assert_eq!(*private.unwrap().to_pem(), blocks(file)[PKCS8].pem);
                    assert_eq!(public.unwrap().to_pem(), blocks(file)[SPKI].pem);
                } else {
                    let words = format!("the key is {name}, but must be {}", $own);
                    assert_refused(private, &words);
                    assert_refused(public, &words);
                }
            }
        )+};
    }
    check!("X25519" x25519, "Ed25519" ed25519, "P-256" ec<ec::P256>, "P-384" ec<ec::P384>, "P-521" ec<ec::P521>, "RSA" rsa);
}

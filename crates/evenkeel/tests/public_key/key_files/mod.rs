//! Key files.
//!
//! Each file in `fixtures` has one key in the forms that we write, or for the larger lattices just
//! its seed. OpenSSL 3.0 wrote them, and 4.0 those of the smallest lattices; the other lattices',
//! X-Wing's and those of [`other_forms`] are ours. Every release must read them, so add files and
//! never change one.

#[cfg(not(emulated))]
mod openssl;
#[cfg(not(emulated))]
mod openssl4;
mod other_forms;
#[cfg(not(emulated))]
mod peers;
mod post_quantum;
mod stored;
mod structure;
mod text;

use base64ct::{Base64, Encoding};
use evenkeel::keys::PrivateKey;

const X25519: &str = include_str!("fixtures/x25519.pem");
const ED25519: &str = include_str!("fixtures/ed25519.pem");
const P256: &str = include_str!("fixtures/p256.pem");
const P384: &str = include_str!("fixtures/p384.pem");
const P521: &str = include_str!("fixtures/p521.pem");
pub(crate) const RSA: &str = include_str!("fixtures/rsa.pem");
/// These two end with the expanded key.
const ML_KEM: &str = include_str!("fixtures/ml-kem-512.pem");
const ML_DSA: &str = include_str!("fixtures/ml-dsa-44.pem");
const X_WING: &str = include_str!("fixtures/x-wing.pem");
const CERTIFICATE: &str = include_str!("fixtures/certificate.pem");

/// The places of the blocks in a fixture, and in what [`forms`] gives.
const PKCS8: usize = 0;
const SPKI: usize = 1;
/// SEC 1 or PKCS #1.
const TRADITIONAL: usize = 2;

/// A key in one form.
#[derive(Debug, PartialEq)]
struct Form {
    pem: String,
    der: Vec<u8>,
}

fn blocks(file: &str) -> Vec<Form> {
    let block = |rest: &str| {
        let digits = String::from_iter(rest.lines().filter(|line| !line.contains('-')));
        let der = Base64::decode(&digits, &mut vec![0; digits.len()]).unwrap().to_vec();
        Form { pem: format!("-----BEGIN{rest}"), der }
    };
    file.split("-----BEGIN").skip(1).map(block).collect()
}

#[track_caller]
fn assert_same(read: Result<PrivateKey, evenkeel::Error>, key: &PrivateKey) {
    assert_eq!(read.map(|read| read.to_pem().to_string()), Ok(key.to_pem().to_string()));
}

/// All that the library can write of a key.
fn forms(key: &PrivateKey) -> Vec<Form> {
    let form = |pem: &str, der: &[u8]| Form { pem: pem.into(), der: der.into() };
    let public = key.public_key();
    let mut forms =
        vec![form(&key.to_pem(), &key.to_der()), form(&public.to_pem(), &public.to_der())];
    match key {
        PrivateKey::P256(key) => forms.push(form(&key.to_sec1_pem(), &key.to_sec1_der())),
        PrivateKey::P384(key) => forms.push(form(&key.to_sec1_pem(), &key.to_sec1_der())),
        PrivateKey::P521(key) => forms.push(form(&key.to_sec1_pem(), &key.to_sec1_der())),
        PrivateKey::Rsa(key) => forms.extend([
            form(&key.to_pkcs1_pem(), &key.to_pkcs1_der()),
            form(&key.public_key().to_pkcs1_pem(), &key.public_key().to_pkcs1_der()),
        ]),
        _ => {}
    }
    forms
}

//! Key derivation.

mod hkdf;

pub(crate) use hkdf::hkdf_sha512_expand;

//! Message authentication codes.

mod hmac;

pub(crate) use hmac::hmac_sha512;

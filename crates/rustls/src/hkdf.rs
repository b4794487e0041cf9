//! HKDF, for the key schedule of TLS 1.3.
//!
//! rustls can build it from HMAC, but then frees each extracted key without wiping it.

use std::marker::PhantomData;

use evenkeel::hash::ByteArray;
use evenkeel::hazmat::guard;
use evenkeel::kdf::Hkdf;
use evenkeel::mac::Hmac;
use rustls::crypto::hmac::Tag;
use rustls::crypto::tls13::{self, HkdfExpander, OkmBlock, OutputLengthError};

use crate::hash::SuiteHash;

pub(crate) struct Hkdfs<H>(pub(crate) PhantomData<H>);

impl<H: SuiteHash> tls13::Hkdf for Hkdfs<H> {
    fn extract_from_zero_ikm(&self, salt: Option<&[u8]>) -> Box<dyn HkdfExpander> {
        self.extract_from_secret(salt, H::Digest::ZERO.as_ref())
    }

    fn extract_from_secret(&self, salt: Option<&[u8]>, secret: &[u8]) -> Box<dyn HkdfExpander> {
        // HMAC pads its key with zeros, so an empty salt equals the default one of RFC 5869.
        Box::new(Expander(Hkdf::<H>::extract(salt.unwrap_or_default(), secret)))
    }

    fn expander_for_okm(&self, okm: &OkmBlock) -> Box<dyn HkdfExpander> {
        Box::new(Expander(Hkdf::<H>::from_prk(okm.as_ref())))
    }

    fn hmac_sign(&self, key: &OkmBlock, message: &[u8]) -> Tag {
        Tag::new(Hmac::<H>::mac(key.as_ref(), message).as_ref())
    }
}

struct Expander<H: SuiteHash>(Hkdf<H>);

impl<H: SuiteHash> HkdfExpander for Expander<H> {
    fn expand_slice(&self, info: &[&[u8]], output: &mut [u8]) -> Result<(), OutputLengthError> {
        self.0.clone().expand_parts(info, output).map_err(|_| OutputLengthError)
    }

    fn expand_block(&self, info: &[&[u8]]) -> OkmBlock {
        guard(|| {
            let mut block = H::Digest::ZERO;
            let expanded = self.0.clone().expand_parts(info, block.as_mut());
            expanded.expect("HKDF gives up to 255 blocks, and this is one");
            OkmBlock::new(block.as_ref())
        })
    }

    fn hash_len(&self) -> usize {
        H::Digest::LEN
    }
}

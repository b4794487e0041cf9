//! HMAC, on which rustls builds the pseudorandom function of TLS 1.2.

use std::marker::PhantomData;

use evenkeel::hash::ByteArray;
use evenkeel::hazmat::guard;
use evenkeel::mac::Hmac;
use rustls::crypto::hmac::{self, Tag};

use crate::hash::SuiteHash;

pub(crate) struct Hmacs<H>(pub(crate) PhantomData<H>);

impl<H: SuiteHash> hmac::Hmac for Hmacs<H> {
    fn with_key(&self, key: &[u8]) -> Box<dyn hmac::Key> {
        Box::new(Key(Hmac::<H>::new(key)))
    }

    fn hash_output_len(&self) -> usize {
        H::Digest::LEN
    }
}

struct Key<H: SuiteHash>(Hmac<H>);

impl<H: SuiteHash> hmac::Key for Key<H> {
    fn sign_concat(&self, first: &[u8], middle: &[&[u8]], last: &[u8]) -> Tag {
        // The tags of the pseudorandom function are key material.
        guard(|| {
            let mut mac = self.0.clone();
            mac.update(first);
            for part in middle {
                mac.update(part);
            }
            mac.update(last);
            Tag::new(mac.finish().as_ref())
        })
    }

    fn tag_len(&self) -> usize {
        H::Digest::LEN
    }
}

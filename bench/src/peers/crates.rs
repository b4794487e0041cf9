//! The peers that are crates, from the builds of `rust-peers` that `cargo xtask bench` makes.

use super::{Library, Loaded, Request, c_string};
use crate::cipher::{Cipher, Nonce, Tag};
use anyhow::Result;
use rust_peers::{Api, Message};
use std::ffi::c_void;

pub fn aws_lc_rs(request: &Request) -> Result<Loaded> {
    load(request, "aws_lc_rs_api", &["generic"])
}

pub fn ring(request: &Request) -> Result<Loaded> {
    load(request, "ring_api", &["generic"])
}

pub fn graviola(request: &Request) -> Result<Loaded> {
    load(request, "graviola_api", &["generic", "native"])
}

pub fn rustcrypto(request: &Request) -> Result<Loaded> {
    load(request, "aes_gcm_api", &["generic", "native"])
}

pub fn rustcrypto_soft(request: &Request) -> Result<Loaded> {
    load(request, "aes_gcm_api", &["software"])
}

fn load(request: &Request, entry: &str, builds: &[&str]) -> Result<Loaded> {
    let mut loaded = Loaded::default();
    for build in builds {
        let library = Library::open(request.dir.join(build).join("peer/librust_peers.so"))?;
        let key = request.key;
        // SAFETY: every entry point has this type, and `Api` is for keys of the length given.
        unsafe {
            let api = library.get::<extern "C" fn(usize) -> Api>(entry)?(key.len());
            loaded.0 = c_string(api.version);
            loaded.1.push(Box::new(Key { handle: (api.new)(key.as_ptr(), key.len()), api }));
        }
    }
    Ok(loaded)
}

struct Key {
    api: Api,
    handle: *mut c_void,
}

impl Cipher for Key {
    fn seal(&mut self, nonce: &Nonce, aad: &[u8], data: &mut [u8], tag: &mut Tag) {
        // SAFETY: the handle came from this `Api`.
        unsafe { (self.api.seal)(self.handle, &mut Message::new(nonce, aad, data, tag)) };
    }

    fn open(&mut self, nonce: &Nonce, aad: &[u8], data: &mut [u8], tag: &Tag) -> bool {
        // SAFETY: the handle came from this `Api`.
        unsafe { (self.api.open)(self.handle, &mut Message::new(nonce, aad, data, &mut { *tag })) }
    }

    fn seal_with_new_key(
        &mut self,
        key: &[u8],
        nonce: &Nonce,
        aad: &[u8],
        data: &mut [u8],
        tag: &mut Tag,
    ) {
        let message = &mut Message::new(nonce, aad, data, tag);
        // SAFETY: the pointer and the length are those of `key`.
        unsafe { (self.api.seal_with_new_key)(key.as_ptr(), key.len(), message) };
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        // SAFETY: the handle came from this `Api`, and is not used again.
        unsafe { (self.api.free)(self.handle) }
    }
}

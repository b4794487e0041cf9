//! Authenticated encryption of messages that fit in memory.
//!
//! `encrypt` and `decrypt` choose and carry the nonce, and are the calls to reach for. `seal` and
//! `open` take the caller's nonce, for protocols that define one.

mod aes_gcm;
#[cfg(feature = "alloc")]
mod allocating;

pub use aes_gcm::AesGcm;
pub(crate) use aes_gcm::{apart, check_lengths, verify};

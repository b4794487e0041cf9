//! Calls that are easy to misuse, for data and protocols that need them.
//!
//! They are as constant-time as the rest, but they allow weak parameters, or hand out plaintext
//! that is not verified. For new designs use [`aead`](crate::aead) or [`stream`](crate::stream).

mod aes_cbc;
mod aes_xts;
mod cbc;
mod ccm;
mod chacha20;
mod gcm;
mod ghash;
mod guard;
mod incremental;
#[cfg(feature = "legacy")]
mod legacy_hashes;
mod poly1305;
mod quic;
mod tag;
#[cfg(feature = "legacy")]
mod triple_des;

pub use aes_cbc::AesCbc;
pub use aes_xts::AesXts;
pub use ccm::Ccm;
pub use chacha20::ChaCha20;
pub use gcm::Gcm;
pub use ghash::Ghash;
pub use guard::guard;
#[cfg(feature = "unstable-wasm")]
pub(crate) use incremental::Steps;
pub use incremental::{
    AeadContext, ContextKey, GcmOpener, GcmSealer, Incremental, Lengths, Opener, Sealer,
};
#[cfg(feature = "legacy")]
pub use legacy_hashes::{Md5, Sha1};
pub use poly1305::Poly1305;
pub use quic::QuicHeaderKey;
pub use tag::Tag;
#[cfg(feature = "legacy")]
pub use triple_des::TripleDesCbc;

pub use crate::cipher::{Aes, AesCtr, BlockCipher, CounterWidth};

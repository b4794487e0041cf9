//! TLS and QUIC on [evenkeel]: a cryptography provider for [rustls] 0.23 that needs no C compiler.
//!
//! ```
//! use std::sync::Arc;
//!
//! # let roots = rustls::RootCertStore::empty();
//! let provider = Arc::new(evenkeel_rustls::default_provider());
//! let config = rustls::ClientConfig::builder_with_provider(provider)
//!     .with_safe_default_protocol_versions()?
//!     .with_root_certificates(roots)
//!     .with_no_client_auth();
//! # Ok::<(), rustls::Error>(())
//! ```
//!
//! A library that makes its own configuration takes the default of the process. Set that first
//! thing in `main`, with `evenkeel_rustls::default_provider().install_default()`.
//!
//! Depend on rustls with `default-features = false`, or it builds AWS-LC as well.
//!
//! | | |
//! |---|---|
//! | [Suites](cipher_suite) | AES-GCM and ChaCha20-Poly1305, in TLS 1.3, TLS 1.2 and QUIC |
//! | [Groups](kx_group) | X25519MLKEM768, X25519, P-256, SecP256r1MLKEM768; on request SecP384r1MLKEM1024, P-384 and P-521 |
//! | Signatures | Ed25519; ECDSA on P-256, P-384 and P-521; RSA of 2048 to 8192 bits, with PSS or PKCS #1 v1.5; ML-DSA |
//! | Private keys | PKCS #8, SEC 1 and PKCS #1, not encrypted |
//! | Tickets | [`ticketer`] |
//! | Encrypted Client Hello | [`hpke`] |
//!
//! **The code has had no independent audit.**

#![forbid(unsafe_code)]

mod aead;
pub mod cipher_suite;
mod hash;
mod hkdf;
mod hmac;
pub mod hpke;
mod kx;
pub mod kx_group;
mod quic;
mod random;
mod record;
mod sign;
mod ticket;

use std::sync::Arc;
use std::time::SystemTime;

use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::ProducesTickets;
use rustls::sign::CertifiedKey;

/// Every suite of [`cipher_suite`], and the default groups of [`kx_group`].
///
/// A later release may add to these lists or reorder them. To choose, replace a field:
///
/// ```
/// use evenkeel_rustls::{cipher_suite, default_provider, kx_group};
///
/// let provider = rustls::crypto::CryptoProvider {
///     cipher_suites: vec![cipher_suite::TLS13_AES_256_GCM_SHA384],
///     kx_groups: kx_group::ALL.to_vec(),
///     ..default_provider()
/// };
/// ```
pub fn default_provider() -> CryptoProvider {
    CryptoProvider {
        cipher_suites: cipher_suite::preferred(),
        kx_groups: kx_group::DEFAULT.to_vec(),
        signature_verification_algorithms: sign::salts::usual(),
        secure_random: &random::Os,
        key_provider: &sign::Loader,
    }
}

/// The default signature algorithms, and PSS in certificates with every length of salt.
///
/// The default has the lengths that programs choose: 0, 20, 32, 48 and 64 bytes, and the most that
/// fits a key of 2048, 3072, 4096 or 8192 bits. To rustls each length is an algorithm, and its error
/// for an unknown one lists them all. With these, that message has about 400 kB.
///
/// ```
/// let provider = rustls::crypto::CryptoProvider {
///     signature_verification_algorithms: evenkeel_rustls::algorithms_with_any_pss_salt(),
///     ..evenkeel_rustls::default_provider()
/// };
/// ```
pub fn algorithms_with_any_pss_salt() -> WebPkiSupportedAlgorithms {
    sign::salts::any()
}

/// A chain with its key, for [`rustls::sign::SingleCertAndKey`]. It compares the two as keys, where
/// `with_single_cert` compares bytes, and so refuses a compressed point that the key file has whole.
///
/// # Errors
///
/// [`rustls::InconsistentKeys::KeyMismatch`] unless the first certificate is for this key, and others
/// if either cannot be used.
pub fn certified_key(
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
) -> Result<CertifiedKey, rustls::Error> {
    sign::certified_key(chain, key)
}

/// A maker of session tickets, for [`rustls::ServerConfig::ticketer`].
///
/// Its keys are random and stay in this process. It takes a new one every 6 hours, and accepts a
/// ticket for 6 to 12 hours. An expired key is wiped when the next ticket is made or read.
///
/// # Errors
///
/// [`rustls::Error::FailedToGetRandomBytes`] if the operating system gives none.
pub fn ticketer() -> Result<Arc<dyn ProducesTickets>, rustls::Error> {
    let ticketer = ticket::Ticketer::new(SystemTime::now);
    Ok(Arc::new(ticketer.ok_or(rustls::Error::FailedToGetRandomBytes)?))
}

//! AES in CBC mode.

use super::cbc::{CbcKey, cbc_methods};
use crate::Error;
use crate::cipher::Aes;
use crate::cpu::Cpu;
use crate::kernel::modes::{Decrypt, Encrypt, cbc};
use crate::lanes::block::Block;
use crate::mem::{InOut, guard};

/// An AES-128, AES-192 or AES-256 key for CBC (NIST SP 800-38A), with or without PKCS#7 padding.
///
/// **It does not authenticate.** Whoever can send ciphertext and learn whether its padding was right
/// can decrypt it, however constant-time the check is. So verify a MAC over the IV and the
/// ciphertext first. Each message needs an IV that nobody could have predicted.
///
/// ```
/// # let (key_bytes, iv) = ([7; 32], [1; 16]);
/// let cbc = evenkeel::hazmat::AesCbc::new(&key_bytes)?;
/// let ciphertext = cbc.encrypt_padded(&iv, b"an old record")?;
/// assert_eq!(ciphertext.len(), 16);
/// assert_eq!(cbc.decrypt_padded(&iv, &ciphertext)?, b"an old record");
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AesCbc(Aes);

impl AesCbc {
    /// Expands a key of 16, 24 or 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn new(key: &[u8]) -> Result<Self, Error> {
        Self::on(Cpu::detect(), key)
    }

    pub(crate) fn on(cpu: Cpu, key: &[u8]) -> Result<Self, Error> {
        Aes::on(cpu, key).map(Self)
    }
}

cbc_methods!(AesCbc, 16);

impl CbcKey<16> for AesCbc {
    fn guarded<T>(work: impl FnOnce() -> T) -> T {
        guard::<0, _>(work)
    }

    fn encrypt_whole(&self, iv: &Block, data: InOut<'_>) -> Block {
        self.0.0.encrypting(&mut cbc::Encryption { iv, data })
    }

    fn decrypt_whole(&self, iv: &Block, data: InOut<'_>) -> Block {
        self.0.0.decrypting(&mut cbc::Decryption { iv, data })
    }
}

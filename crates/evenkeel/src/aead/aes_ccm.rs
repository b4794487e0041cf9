//! The AES-CCM key and its limits.

use super::{Aead, Limits, aead_type};
use crate::Error;
use crate::cipher::Aes;
use crate::cpu::Backend;
use crate::kernel::modes::OpenModes;
use crate::kernel::modes::ccm::Message;
use crate::lanes::block::Block;
use crate::mem::{InOut, guard, verify};

/// A message's length must fit the bytes that the nonce leaves of a block. Our counter has 32 bits.
pub(crate) const fn ccm_limits(nonce_len: usize) -> Limits {
    let data = if nonce_len >= 11 { (1 << (8 * (15 - nonce_len))) - 1 } else { (1 << 36) - 16 };
    Limits { aad: u64::MAX, data }
}

/// An AES-128, AES-192 or AES-256 key for CCM (NIST SP 800-38C), with 12-byte nonces and 16-byte
/// tags. [`hazmat::Ccm`](crate::hazmat::Ccm) has every other standard size.
///
/// It is for protocols that call for it. Each block waits for the one before, so it is several
/// times slower than [`AesGcm`](super::AesGcm) where AES is in hardware.
///
/// # Limits
///
/// A message has at most 2<sup>24</sup> − 1 bytes (16 MiB), which is all that this nonce leaves
/// room for. Beyond that a call fails with [`Error::MessageTooLong`].
///
/// **Sealing two messages with one key and nonce reveals their XOR.** With random nonces, stop at
/// 2<sup>32</sup> messages for a key.
///
/// ```
/// # let key_bytes = [7; 32];
/// let key = evenkeel::aead::AesCcm::new(&key_bytes)?;
/// let boxed = key.encrypt(b"attack at dawn", b"order 17")?;
/// assert_eq!(key.decrypt(&boxed, b"order 17")?, b"attack at dawn");
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct AesCcm(pub(crate) Aes);

aead_type!(AesCcm: "aes-ccm" on "aes"; nonce 12, tag 16);

impl Aead for AesCcm {
    type Nonce = [u8; 12];
    type Tag = Block;

    const KEY_LENS: &[usize] = &[16, 24, 32];
    const LIMITS: Limits = ccm_limits(12);

    fn on(Backend(cpu): Backend, key: &[u8]) -> Result<Self, Error> {
        Aes::on(cpu, key).map(Self)
    }

    fn seal_data(&self, nonce: &[u8; 12], aad: &[u8], data: InOut<'_>) -> Block {
        let message = &mut Message { sealing: true, nonce, tag_len: 16, aad, data };
        guard::<0, _>(|| self.0.0.ccm(message))
    }

    fn open_data(
        &self,
        nonce: &[u8; 12],
        aad: &[u8],
        data: InOut<'_>,
        tag: &Block,
    ) -> Result<(), Error> {
        let message = &mut Message { sealing: false, nonce, tag_len: 16, aad, data };
        guard::<0, _>(|| verify(&mut self.0.0.ccm(message), tag))
    }
}

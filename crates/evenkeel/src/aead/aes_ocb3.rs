//! The AES-OCB3 key and its limits.

use super::{Aead, Limits, aead_type};
use crate::Error;
use crate::cipher::Aes;
use crate::cpu::Backend;
use crate::kernel::gcm::{OPEN, SEAL};
use crate::kernel::modes::ocb::{MAX_LEN, Masks};
use crate::lanes::block::Block;
use crate::mem::{InOut, SecretBox, guard, verify};

/// An AES-128, AES-192 or AES-256 key for OCB3 (RFC 7253), with 12-byte nonces and 16-byte tags.
///
/// It needs nothing but AES, once for each block, which makes it faster than AES-GCM on long
/// messages where AES is in hardware.
///
/// # Limits
///
/// A message and its associated data each have at most 2<sup>36</sup> − 1 bytes (64 GiB). Beyond
/// these a call fails with [`Error::MessageTooLong`] or [`Error::AadTooLong`].
///
/// **Sealing two messages with one key and nonce shows which of their blocks are equal, and allows
/// forgery.** With random nonces, stop at 2<sup>32</sup> messages for a key. In any case stop at
/// 2<sup>48</sup> blocks (4 PiB).
///
/// ```
/// # let key_bytes = [7; 32];
/// let key = evenkeel::aead::AesOcb3::new(&key_bytes)?;
/// let boxed = key.encrypt(b"attack at dawn", b"order 17")?;
/// assert_eq!(key.decrypt(&boxed, b"order 17")?, b"attack at dawn");
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct AesOcb3 {
    pub(crate) aes: Aes,
    pub(crate) masks: SecretBox<Masks>,
}

aead_type!(AesOcb3: "aes-ocb3" on "aes"; nonce 12, tag 16);

impl Aead for AesOcb3 {
    type Nonce = [u8; 12];
    type Tag = Block;

    const KEY_LENS: &[usize] = &[16, 24, 32];
    const LIMITS: Limits = Limits { aad: MAX_LEN, data: MAX_LEN };

    fn on(Backend(cpu): Backend, key: &[u8]) -> Result<Self, Error> {
        let mut this = Self { aes: Aes::on(cpu, key)?, masks: SecretBox::try_new(Masks::BLANK)? };
        guard::<640, _>(|| this.masks.expand(&*this.aes.0));
        Ok(this)
    }

    fn seal_data(&self, nonce: &[u8; 12], aad: &[u8], data: InOut<'_>) -> Block {
        guard::<0, _>(|| self.masks.message::<SEAL>(&*self.aes.0, nonce, aad, data))
    }

    fn open_data(
        &self,
        nonce: &[u8; 12],
        aad: &[u8],
        data: InOut<'_>,
        tag: &Block,
    ) -> Result<(), Error> {
        guard::<0, _>(|| {
            verify(&mut self.masks.message::<OPEN>(&*self.aes.0, nonce, aad, data), tag)
        })
    }
}

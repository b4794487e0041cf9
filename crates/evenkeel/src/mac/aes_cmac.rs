//! CMAC (NIST SP 800-38B).

use core::fmt;
use core::mem::MaybeUninit;

use super::Mac;
use crate::Error;
use crate::algorithm::{Algorithm, Sealed};
use crate::backend::AesKey;
use crate::cipher::{Aes, BlockCipher, Keyed};
use crate::cpu::{Backend, Cpu};
use crate::kernel::aes::KeyBytes;
use crate::kernel::modes::OpenModes;
use crate::kernel::modes::cbc_mac::Cmac;
use crate::lanes::block::{BLOCK_LEN, Block};
use crate::mem::{SecretBox, guard, verify};

/// AES-CMAC (NIST SP 800-38B, RFC 4493), with 16-byte tags. One key should tag at most
/// 2<sup>48</sup> blocks (4 PiB) in all.
///
/// After a tag it is ready for the next message, so make it once for a key.
///
/// ```
/// use evenkeel::mac::AesCmac;
///
/// # let key_bytes = [7; 16];
/// let tag = AesCmac::mac(&key_bytes, "open the door")?;
///
/// let mut mac = AesCmac::new(&key_bytes)?;
/// mac.update("open the ");
/// mac.update("door");
/// mac.verify(&tag)?;
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct AesCmac<K = Aes> {
    key: K,
    state: SecretBox<Cmac>,
}

/// For making the subkeys.
const STACK: usize = 384;

impl AesCmac {
    /// Expands a key of 16, 24 or 32 random bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn new(key: &[u8]) -> Result<Self, Error> {
        Mac::new(key)
    }

    /// The tag of one message.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn mac(key: &[u8], message: impl AsRef<[u8]>) -> Result<[u8; 16], Error> {
        let key = KeyBytes::new(key)?;
        Ok(guard::<{ size_of::<AesKey>() + 768 }, _>(|| {
            let slot = &mut MaybeUninit::uninit();
            let key = &*AesKey::expand(Cpu::detect(), key, slot);
            let mut state = Cmac::new(key);
            state.mac.absorb(key, message.as_ref());
            key.finish_cmac(&mut state)
        }))
    }
}

impl<C: BlockCipher> AesCmac<C> {
    /// Over an outside cipher.
    pub fn with_cipher(cipher: C) -> Self {
        let state = SecretBox::in_place_or_abort(|slot| {
            cipher.with_modes::<STACK, _>(|key| slot.write(Cmac::new(key)))
        });
        Self { key: cipher, state }
    }
}

#[allow(private_bounds, reason = "it is `Aes` or any `BlockCipher`")]
impl<K: Keyed> AesCmac<K> {
    /// Adds the next piece of the message.
    pub fn update(&mut self, data: impl AsRef<[u8]>) {
        self.key.with_modes::<0, _>(|key| self.state.mac.absorb(key, data.as_ref()));
    }

    /// Returns the tag, and starts the next message. To check one, use [`verify`](Self::verify):
    /// comparing bytes with `==` is not constant-time.
    #[must_use]
    pub fn finish(&mut self) -> [u8; 16] {
        self.key.with_modes::<0, _>(|key| key.finish_cmac(&mut self.state))
    }

    /// Checks a whole tag in constant time, and starts the next message.
    ///
    /// # Errors
    ///
    /// [`Error::TagLength`] unless `tag` has 16 bytes, and [`Error::Authentication`] if it is wrong.
    pub fn verify(&mut self, tag: &[u8]) -> Result<(), Error> {
        self.verify_truncated::<BLOCK_LEN>(tag)
    }

    /// The same for a protocol that keeps only the first `LEN` bytes of a tag, from 4 to 16. A guess
    /// at a `t`-bit tag is right once in 2<sup>t</sup> tries.
    pub fn verify_truncated<const LEN: usize>(&mut self, tag: &[u8]) -> Result<(), Error> {
        const { assert!(4 <= LEN && LEN <= BLOCK_LEN, "no tag has this length") };
        self.key.with_modes::<192, _>(|key| {
            let right = key.finish_cmac(&mut self.state);
            if tag.len() != LEN {
                return Err(Error::TagLength { found: tag.len(), allowed: &[LEN] });
            }
            verify(right, tag)
        })
    }
}

impl Sealed for AesCmac {}

impl Algorithm for AesCmac {
    const NAME: &str = "aes-cmac";
    const TABLES: &[&str] = &["aes"];
}

impl Mac for AesCmac {
    type Tag = Block;

    const KEY_LENS: Option<&[usize]> = Some(&[16, 24, 32]);

    fn on(backend: Backend, key: &[u8]) -> Result<Self, Error> {
        let key = Aes::on(backend.0, key)?;
        let state = SecretBox::in_place(|slot| {
            key.with_modes::<STACK, _>(|key| slot.write(Cmac::new(key)))
        })?;
        Ok(Self { key, state })
    }

    fn update(&mut self, data: &[u8]) {
        self.update(data);
    }

    fn finish(&mut self) -> Self::Tag {
        self.finish()
    }

    fn verify(&mut self, tag: &[u8]) -> Result<(), Error> {
        self.verify(tag)
    }
}

impl<K> fmt::Debug for AesCmac<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AesCmac").finish_non_exhaustive()
    }
}

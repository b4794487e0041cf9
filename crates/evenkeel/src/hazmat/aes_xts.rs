//! AES in XTS mode.

use core::{fmt, slice};

use crate::Error;
use crate::cipher::Aes;
use crate::cpu::{Cpu, stack};
use crate::kernel::modes::Encrypt;
use crate::kernel::modes::xts::{self, Direction};
use crate::lanes::block::{BLOCK_LEN, Block};
use crate::mem::{InOut, Secret, constant_time_eq, guard};

/// A key for XTS-AES-128 or XTS-AES-256 (IEEE 1619, NIST SP 800-38E), which encrypts the sectors of
/// a disk without making them longer.
///
/// **It does not authenticate,** and whoever sees a sector twice learns which of its 16-byte blocks
/// changed. Where there is room for a nonce and a tag, use an [AEAD](crate::aead).
///
/// Each call takes one *data unit*, such as a sector, of 16 bytes to 16 MiB. One that ends inside a
/// block uses ciphertext stealing.
///
/// ```
/// use evenkeel::hazmat::AesXts;
///
/// # let key_bytes: [u8; 64] = std::array::from_fn(|i| i as u8);
/// let xts = AesXts::new(&key_bytes)?;
/// let mut sector = [0; 4096];
/// xts.encrypt_in_place(&AesXts::sector(17), &mut sector)?;
/// xts.decrypt_in_place(&AesXts::sector(17), &mut sector)?;
/// assert_eq!(sector, [0; 4096]);
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct AesXts {
    for_data: Aes,
    for_tweak: Aes,
    has_equal_halves: bool,
}

impl AesXts {
    /// Expands 32 or 64 random bytes: the AES key for the data, and then that for the tweak.
    ///
    /// If the two are equal, XTS is weak against chosen ciphertext. Such a key decrypts what is
    /// already stored under it, and refuses to encrypt.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn new(key: &[u8]) -> Result<Self, Error> {
        Self::on(Cpu::detect(), key)
    }

    pub(crate) fn on(cpu: Cpu, key: &[u8]) -> Result<Self, Error> {
        let (found, allowed) = (key.len(), &[32, 64]);
        if !allowed.contains(&found) {
            return Err(Error::KeyLength { found, allowed });
        }
        let (first, second) = key.split_at(found / 2);
        let has_equal_halves = constant_time_eq(first, second);
        Ok(Self {
            for_data: Aes::on(cpu, first)?,
            for_tweak: Aes::on(cpu, second)?,
            has_equal_halves,
        })
    }

    /// The tweak of the data unit with this number: little-endian, as in dm-crypt's `plain64`.
    pub const fn sector(number: u64) -> [u8; 16] {
        (number as u128).to_le_bytes()
    }

    /// Encrypts one data unit. Each needs a tweak of its own, such as its [`sector`](Self::sector).
    ///
    /// # Errors
    ///
    /// [`Error::InputTooShort`] under 16 bytes, [`Error::MessageTooLong`] over 2<sup>20</sup>
    /// blocks, and [`Error::EqualKeyHalves`]. Nothing is then changed.
    pub fn encrypt_in_place(&self, tweak: &[u8; 16], buffer: &mut [u8]) -> Result<(), Error> {
        self.run(Direction::Encrypt, tweak, InOut::in_place(buffer))
    }

    /// Undoes [`encrypt_in_place`](Self::encrypt_in_place), with the same limits on the length.
    pub fn decrypt_in_place(&self, tweak: &[u8; 16], buffer: &mut [u8]) -> Result<(), Error> {
        self.run(Direction::Decrypt, tweak, InOut::in_place(buffer))
    }

    /// As [`encrypt_in_place`](Self::encrypt_in_place), into an `output` that is exactly as long as
    /// `plaintext`.
    pub fn encrypt_into(
        &self,
        tweak: &[u8; 16],
        plaintext: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        self.run(Direction::Encrypt, tweak, InOut::apart(plaintext, output)?)
    }

    /// As [`decrypt_in_place`](Self::decrypt_in_place), into an `output` that is exactly as long as
    /// `ciphertext`.
    pub fn decrypt_into(
        &self,
        tweak: &[u8; 16],
        ciphertext: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        self.run(Direction::Decrypt, tweak, InOut::apart(ciphertext, output)?)
    }

    fn run(&self, way: Direction, tweak: &Block, data: InOut<'_>) -> Result<(), Error> {
        if data.len() < BLOCK_LEN {
            return Err(Error::InputTooShort { found: data.len(), least: BLOCK_LEN });
        } else if data.len() > xts::MAX_LEN {
            return Err(Error::MessageTooLong { limit: xts::MAX_LEN as u64 });
        } else if self.has_equal_halves && way == Direction::Encrypt {
            return Err(Error::EqualKeyHalves);
        }
        guard::<{ stack(2048, 0) }, _>(|| {
            let tweak = &mut *Secret::new(*tweak);
            self.for_tweak.0.encrypt_blocks(slice::from_mut(tweak));
            xts::data_unit(&*self.for_data.0, way, tweak, data);
        });
        Ok(())
    }
}

impl fmt::Debug for AesXts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AesXts").finish_non_exhaustive()
    }
}

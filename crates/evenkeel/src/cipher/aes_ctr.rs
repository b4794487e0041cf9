//! AES in counter mode, at any position.

use core::fmt;

use super::{Aes, BlockCipher, Keyed};
use crate::Error;
use crate::cpu::Cpu;
use crate::kernel::aes::{Counter, Ctr};
use crate::lanes::block::{BLOCK_LEN, read_padded, write_truncated};
use crate::mem::{InOut, scrubbed};

/// How much of the end of a counter block counts. It is big-endian, and wraps to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CounterWidth {
    /// The last four bytes, as in GCM and IPsec. The keystream has 2<sup>36</sup> bytes (64 GiB).
    Bits32,
    /// All of it, as in OpenSSL and SSH. The keystream has 2<sup>64</sup> − 1 bytes.
    Bits128,
}

/// AES-CTR (NIST SP 800-38A): a keystream that both encrypts and decrypts.
///
/// **It does not authenticate,** so a flipped bit of ciphertext flips that bit of the plaintext. No
/// counter block may serve twice under one key. The counter is not kept secret.
///
/// ```
/// use evenkeel::hazmat::{AesCtr, CounterWidth};
///
/// # let (key_bytes, iv) = ([7; 32], [1; 16]);
/// let mut ctr = AesCtr::new(&key_bytes, &iv, CounterWidth::Bits128)?;
/// let mut data = *b"skip this, read that";
/// ctr.apply_in_place(&mut data)?;
///
/// ctr.seek(11)?;
/// ctr.apply_in_place(&mut data[11..])?;
/// assert_eq!(&data[11..], b"read that");
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct AesCtr<K = Aes> {
    key: K,
    place: Place,
}

#[derive(Clone, Copy)]
struct Place {
    first: u128,
    position: u64,
    width: CounterWidth,
}

impl Place {
    fn start(iv: &[u8; 16], width: CounterWidth) -> Self {
        Self { first: u128::from_be_bytes(*iv), position: 0, width }
    }

    /// The position that is `len` bytes after `start`, if the keystream reaches it.
    #[inline]
    fn reach(&self, start: u64, len: usize) -> Result<u64, Error> {
        let limit = match self.width {
            CounterWidth::Bits32 => 1 << 36,
            CounterWidth::Bits128 => u64::MAX,
        };
        start
            .checked_add(len as u64)
            .filter(|&end| end <= limit)
            .ok_or(Error::MessageTooLong { limit })
    }

    /// Applies the keystream to `data`, and moves on.
    #[inline]
    fn apply(&mut self, key: &impl Ctr, mut data: InOut<'_>) -> Result<(), Error> {
        self.reach(self.position, data.len())?;
        let counting = match self.width {
            CounterWidth::Bits32 => u32::MAX.into(),
            CounterWidth::Bits128 => u128::MAX,
        };
        while data.len() > 0 {
            let counted = self.first.wrapping_add((self.position / 16).into());
            let block = (self.first & !counting) | (counted & counting);
            let [prefix @ .., _, _, _, _] = block.to_be_bytes();
            let counter = Counter::public(&prefix, block as u32);

            // A kernel starts at a whole block, and its counter does not carry out of 32 bits.
            let used = self.position as usize % BLOCK_LEN;
            let room =
                if used > 0 { 16 - used as u64 } else { 16 * (u64::from(!block as u32) + 1) };
            let mut piece = data.take(room.min(data.len() as u64) as usize);
            self.position += piece.len() as u64;
            if used > 0 {
                scrubbed::<384, _>(|| {
                    let keystream = u128::from_le_bytes(key.keystream_block(counter)) >> (8 * used);
                    write_truncated(read_padded(piece.input()) ^ keystream, piece.output());
                });
            } else {
                key.apply_keystream(counter, piece);
            }
        }
        Ok(())
    }
}

impl AesCtr {
    /// With a key of 16, 24 or 32 bytes. `iv` is the whole first counter block.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn new(key: &[u8], iv: &[u8; 16], width: CounterWidth) -> Result<Self, Error> {
        Self::on(Cpu::detect(), key, iv, width)
    }

    pub(crate) fn on(
        cpu: Cpu,
        key: &[u8],
        iv: &[u8; 16],
        width: CounterWidth,
    ) -> Result<Self, Error> {
        Ok(Self { key: Aes::on(cpu, key)?, place: Place::start(iv, width) })
    }
}

impl<C: BlockCipher> AesCtr<C> {
    /// As [`new`](AesCtr::new), over an outside cipher.
    pub fn with_cipher(cipher: C, iv: &[u8; 16], width: CounterWidth) -> Self {
        Self { key: cipher, place: Place::start(iv, width) }
    }
}

#[allow(private_bounds, reason = "it is `Aes` or any `BlockCipher`")]
impl<K: Keyed> AesCtr<K> {
    /// Starts another keystream under the same key.
    pub fn restart(&mut self, iv: &[u8; 16]) {
        self.place = Place::start(iv, self.place.width);
    }

    /// Moves to a byte of the keystream, counting from 0.
    ///
    /// # Errors
    ///
    /// [`Error::MessageTooLong`] if that is past the keystream's end. The place then stays as it was.
    pub fn seek(&mut self, position: u64) -> Result<(), Error> {
        self.place.position = self.place.reach(position, 0)?;
        Ok(())
    }

    /// The byte of the keystream that comes next.
    pub fn position(&self) -> u64 {
        self.place.position
    }

    /// XORs the next bytes of the keystream onto `buffer`. Pieces may have any length.
    ///
    /// # Errors
    ///
    /// [`Error::MessageTooLong`] if that would pass the keystream's end. Nothing has then changed.
    pub fn apply_in_place(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        self.key.with_modes::<0, _>(|key| self.place.apply(key, InOut::in_place(buffer)))
    }

    /// The same into `output`, or [`Error::OutputLength`] unless that is exactly as long as `input`.
    pub fn apply_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.key.with_modes::<0, _>(|key| self.place.apply(key, InOut::apart(input, output)?))
    }
}

impl<K> fmt::Debug for AesCtr<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AesCtr").field("position", &self.place.position).finish_non_exhaustive()
    }
}

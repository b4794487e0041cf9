//! The ChaCha20 keystream, with a place in it.

use core::fmt;

use crate::Error;
use crate::backend::chacha;
use crate::cpu::{Backend, Cpu};
use crate::kernel::chacha::{CHACHA_BLOCK_LEN, Key, Position, key_of_32, xor_bytes};
use crate::mem::{InOut, SecretBox, guard, scrubbed};

/// The bytes of keystream that a 32-bit counter gives.
const KEYSTREAM_LEN: u64 = 1 << 38;

/// The ChaCha20 stream cipher (RFC 8439), with a 12-byte nonce and a 32-bit block counter.
/// Encryption and decryption are the same call.
///
/// **It does not authenticate**: whoever flips a bit of the ciphertext flips that bit of the
/// plaintext. Using any part of a keystream twice reveals the XOR of the plaintexts.
///
/// A key and nonce give 2<sup>38</sup> bytes (256 GiB) of keystream. The counter never wraps.
/// Dropping the value wipes it.
///
/// ```
/// use evenkeel::hazmat::ChaCha20;
///
/// # let (key, nonce) = ([7; 32], [1; 12]);
/// let mut cipher = ChaCha20::new(&key, &nonce)?;
/// let mut buffer = *b"attack at dawn";
/// cipher.apply_in_place(&mut buffer)?;
///
/// cipher.seek(10)?;
/// cipher.apply_in_place(&mut buffer[10..])?;
/// assert_eq!(&buffer[10..], b"dawn");
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct ChaCha20(SecretBox<Inner>);

#[derive(Clone, Copy)]
struct Inner {
    key: Key,
    nonce: [u8; 12],
    backend: Backend,
    /// At most `KEYSTREAM_LEN`.
    offset: u64,
    /// The last block of keystream that a call began inside of, and its counter or `u64::MAX`.
    block: [u8; CHACHA_BLOCK_LEN],
    kept: u64,
}

impl ChaCha20 {
    /// Starts at the first byte of block 0, with a key of 32 random bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for a key of any other length.
    #[inline]
    pub fn new(key: &[u8], nonce: &[u8; 12]) -> Result<Self, Error> {
        Self::on(Cpu::detect(), key, nonce)
    }

    pub(crate) fn on(cpu: Cpu, key: &[u8], nonce: &[u8; 12]) -> Result<Self, Error> {
        let (key, nonce, backend) = (key_of_32(key)?, *nonce, Backend(cpu));
        let blank = Inner { key: [0; _], nonce, backend, offset: 0, block: [0; _], kept: u64::MAX };
        let mut inner = SecretBox::try_new(blank)?;
        guard::<0, _>(|| inner.key = *key);
        Ok(Self(inner))
    }

    /// Moves to byte `offset` of the keystream. The block with counter `n` starts at `64 * n`.
    ///
    /// # Errors
    ///
    /// [`Error::MessageTooLong`] if `offset` is above 2<sup>38</sup>. The place then stays as it was.
    pub fn seek(&mut self, offset: u64) -> Result<(), Error> {
        self.0.offset = within_keystream(offset)?;
        Ok(())
    }

    /// The byte of the keystream that comes next.
    pub fn position(&self) -> u64 {
        self.0.offset
    }

    /// XORs the next bytes of the keystream into `buffer`.
    ///
    /// # Errors
    ///
    /// [`Error::MessageTooLong`] if the keystream ends first. Nothing is then changed.
    pub fn apply_in_place(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        guard::<0, _>(|| self.0.apply(InOut::in_place(buffer)))
    }

    /// Writes the XOR of `input` and the next bytes of the keystream to `output`.
    ///
    /// # Errors
    ///
    /// [`Error::OutputLength`] unless `output` is exactly as long as `input`, and
    /// [`Error::MessageTooLong`] if the keystream ends first. Nothing is then changed.
    pub fn apply_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        guard::<0, _>(|| self.0.apply(InOut::apart(input, output)?))
    }
}

fn within_keystream(offset: u64) -> Result<u64, Error> {
    if offset > KEYSTREAM_LEN {
        return Err(Error::MessageTooLong { limit: KEYSTREAM_LEN });
    }
    Ok(offset)
}

impl Inner {
    #[inline(always)]
    fn apply(&mut self, mut data: InOut<'_>) -> Result<(), Error> {
        let end = within_keystream(self.offset.saturating_add(data.len() as u64))?;
        let counter = self.offset / CHACHA_BLOCK_LEN as u64;
        let mut start = Position { key: &self.key, nonce: &self.nonce, counter: counter as u32 };
        let used = self.offset as usize % CHACHA_BLOCK_LEN;
        if used > 0 {
            if self.kept != counter {
                (self.kept, self.block) = (counter, [0; _]);
                chacha::apply(self.backend.0, &start, InOut::in_place(&mut self.block));
            }
            let piece = data.take(data.len().min(CHACHA_BLOCK_LEN - used));
            scrubbed::<256, _>(|| xor_bytes(&self.block[used..], piece));
            start.advance(CHACHA_BLOCK_LEN);
        }
        if data.len() > 0 {
            chacha::apply(self.backend.0, &start, data);
        }
        self.offset = end;
        Ok(())
    }
}

impl fmt::Debug for ChaCha20 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("ChaCha20");
        fields.field("tier", &self.0.backend.chacha20()).field("offset", &self.0.offset);
        fields.finish_non_exhaustive()
    }
}

//! AES (FIPS 197) and counter mode, with no table anywhere.

pub(crate) mod bitsliced;
pub(crate) mod fixsliced;
pub(crate) mod four_lanes;
mod planes;
pub(crate) mod replay;
mod round_modes;
pub(crate) mod rounds;
mod sbox;
pub(crate) mod schedule;
pub(crate) mod shuffled;
pub(crate) mod vector_ctr;
mod vector_schedule;

use crate::Error;
use crate::lanes::block::{BLOCK_LEN, Block};
use crate::mem::{InOut, opaque};

/// An AES key whose length has been checked.
#[derive(Clone, Copy)]
pub(crate) enum KeyBytes<'a> {
    Aes128(&'a [u8; 16]),
    Aes192(&'a [u8; 24]),
    Aes256(&'a [u8; 32]),
}

impl<'a> KeyBytes<'a> {
    #[inline]
    pub(crate) fn new(key: &'a [u8]) -> Result<Self, Error> {
        let short = key.as_array().map(Self::Aes128).or(key.as_array().map(Self::Aes192));
        let wrong_length = Error::KeyLength { found: key.len(), allowed: &[16, 24, 32] };
        short.or(key.as_array().map(Self::Aes256)).ok_or(wrong_length)
    }

    fn as_slice(self) -> &'a [u8] {
        match self {
            Self::Aes128(key) => key,
            Self::Aes192(key) => key,
            Self::Aes256(key) => key,
        }
    }

    #[inline]
    pub(crate) fn rounds(self) -> usize {
        self.as_slice().len() / 4 + 6
    }
}

/// A counter block: 12 fixed bytes, then a big-endian word that wraps without carrying into them
/// (inc32 in SP 800-38D).
#[derive(Clone, Copy)]
pub(crate) struct Counter<'a> {
    prefix: &'a [u8; 12],
    value: u32,
    public: bool,
}

impl<'a> Counter<'a> {
    #[inline(always)]
    pub(crate) const fn public(prefix: &'a [u8; 12], value: u32) -> Self {
        Self { prefix, value, public: true }
    }

    /// GCM makes one of these by hashing a nonce, so any bit of it would tell of the hash key.
    #[inline(always)]
    pub(crate) fn secret(prefix: &'a [u8; 12], value: u32) -> Self {
        Self { prefix, value, public: false }
    }

    #[inline(always)]
    pub(crate) fn advanced(self, blocks: usize) -> Self {
        Self { value: self.value.wrapping_add(blocks as u32), ..self }
    }

    /// The lowest byte of a public value, and 0 for a secret one. It is masked, because the
    /// compiler may test the two sides of `public && value == x` in either order.
    #[inline(always)]
    pub(crate) fn public_low_byte(self) -> u8 {
        opaque(self.value as usize & opaque(usize::from(self.public).wrapping_neg())) as u8
    }

    /// The block as a little-endian integer.
    #[inline(always)]
    pub(crate) fn block(self) -> u128 {
        Self { value: self.value.swap_bytes(), ..self }.addable()
    }

    /// The same with the counter's bytes reversed, so that a little-endian addition moves it on.
    #[inline(always)]
    fn addable(self) -> u128 {
        let [low @ .., a, b, c, d] = *self.prefix;
        let high = u64::from(u32::from_le_bytes([a, b, c, d])) | (u64::from(self.value) << 32);
        u128::from(u64::from_le_bytes(low)) | (u128::from(high) << 64)
    }
}

/// An expanded key that can run counter mode.
pub(crate) trait Ctr {
    /// XORs `data` with the encryptions of `counter` and its successors.
    fn apply_keystream(&self, counter: Counter<'_>, data: InOut<'_>);

    /// The same, with more code for a key that has nothing else to do in a long message. The
    /// arguments are lent, because a copy would stall on the stores that have just made them.
    #[inline]
    fn apply_alone(&self, counter: &Counter<'_>, data: &mut InOut<'_>) {
        self.apply_keystream(*counter, data.reborrow());
    }

    /// The encryption of one counter block.
    #[inline]
    fn keystream_block(&self, counter: Counter<'_>) -> Block {
        let mut block = [0; BLOCK_LEN];
        self.apply_keystream(counter, InOut::in_place(&mut block));
        block
    }

    /// [`Self::keystream_block`], and [`Self::apply_keystream`] from the next counter.
    #[inline]
    fn block_then_apply(&self, counter: Counter<'_>, data: InOut<'_>) -> Block {
        self.apply_keystream(counter.advanced(1), data);
        self.keystream_block(counter)
    }
}

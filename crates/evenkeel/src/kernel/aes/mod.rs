//! AES encryption (FIPS 197) and counter mode, with no table anywhere.

pub(crate) mod fixsliced;
pub(crate) mod hardware;
mod sbox;
mod schedule;
pub(crate) mod vector_ctr;

use super::block::{BLOCK_LEN, Block, read_padded};
use crate::arch::InOut;

/// An AES key whose length has been checked.
#[derive(Clone, Copy)]
pub(crate) enum KeyBytes<'a> {
    Aes128(&'a [u8; 16]),
    Aes192(&'a [u8; 24]),
    Aes256(&'a [u8; 32]),
}

impl<'a> KeyBytes<'a> {
    pub(crate) const LENGTHS: &'static [usize] = &[16, 24, 32];

    #[inline]
    pub(crate) fn new(key: &'a [u8]) -> Option<Self> {
        let short = key.as_array().map(Self::Aes128);
        short.or(key.as_array().map(Self::Aes192)).or(key.as_array().map(Self::Aes256))
    }

    fn as_slice(self) -> &'a [u8] {
        match self {
            Self::Aes128(key) => key,
            Self::Aes192(key) => key,
            Self::Aes256(key) => key,
        }
    }

    #[inline]
    fn rounds(self) -> usize {
        self.as_slice().len() / 4 + 6
    }
}

/// A counter block: 12 fixed bytes, then a big-endian word that wraps without carrying into them
/// (inc32 in SP 800-38D). Both parts are secret when GCM derives them by hashing a nonce.
#[derive(Clone, Copy)]
pub(crate) struct Counter<'a> {
    pub(crate) prefix: &'a [u8; 12],
    pub(crate) value: u32,
}

impl Counter<'_> {
    #[inline(always)]
    pub(crate) fn advanced(self, blocks: usize) -> Self {
        Self { value: self.value.wrapping_add(blocks as u32), ..self }
    }

    /// The block as a little-endian integer.
    #[inline(always)]
    pub(crate) fn block(self) -> u128 {
        read_padded(self.prefix) | (u128::from(self.value.swap_bytes()) << 96)
    }
}

/// An expanded key that can run counter mode.
pub(crate) trait Ctr {
    /// XORs `data` with the encryptions of `counter` and its successors.
    fn apply_keystream(&self, counter: Counter<'_>, data: InOut<'_>);

    /// The encryption of one counter block.
    #[inline]
    fn keystream_block(&self, counter: Counter<'_>) -> Block {
        let mut block = [0; BLOCK_LEN];
        self.apply_keystream(counter, InOut::in_place(&mut block));
        block
    }
}

//! GHASH on integer multiplies.
//!
//! Keeping only every fourth bit of two words leaves holes for the carries of their product: each
//! 4-bit digit counts the terms that meet there, and its lowest bit is the carry-less result. A
//! word is four such *classes*, so a carry-less product is 16 integer ones. A digit must not
//! reach 16, so the key's classes have 15 bits each, and its lowest four bits are multiplied apart.
//!
//! Products are summed with XOR, which keeps each digit's lowest bit right. So the masking, the
//! Karatsuba corrections and the reduction are paid once for a run of blocks.
//!
//! This is constant-time where the 64-bit multiply is.

use super::{FOLD, Ghash, reflect_key};
use crate::kernel::block::{BLOCK_LEN, Block, read_padded};

/// The most blocks that share a reduction.
const RUN: usize = 8;

/// Every fourth bit.
const CLASS: u128 = u128::MAX / 15;

/// A word of the key, masked ahead of time.
#[derive(Clone, Copy, Default)]
struct Factor {
    classes: [u64; 4],
    lowest_bits: u64,
}

impl Factor {
    fn new(word: u64) -> Self {
        Self { classes: classes(word & !0xf), lowest_bits: word & 0xf }
    }
}

/// `H^RUN` down to `H`, for each of Karatsuba's three [`operands`].
#[derive(Clone, Copy)]
pub(crate) struct GhashKey {
    powers: [[Factor; RUN]; 3],
}

impl GhashKey {
    pub(crate) fn new(key: Block) -> Self {
        let mut this = Self { powers: Default::default() };
        let mut power = reflect_key(key);
        for index in (0..RUN).rev() {
            for (factors, word) in this.powers.iter_mut().zip(operands(power)) {
                factors[index] = Factor::new(word);
            }
            if index > 0 {
                power = this.absorb_run(power, &[0; BLOCK_LEN]);
            }
        }
        this
    }

    /// Absorbs from 1 to [`RUN`] blocks, of which the last may be short.
    fn absorb_run(&self, state: u128, bytes: &[u8]) -> u128 {
        let mut words = [[0; RUN]; 3];
        let mut newest = state;
        let mut count = 0;
        for (index, block) in (0..RUN).zip(bytes.chunks(BLOCK_LEN)) {
            [words[0][index], words[1][index], words[2][index]] = operands(newest);
            newest = block.as_array().map_or_else(
                || read_padded(block).swap_bytes(),
                |block| u128::from_be_bytes(*block),
            );
            count += 1;
        }
        let [low, high, folded] = core::array::from_fn(|operand| {
            sum_of_products(&words[operand][..count], &self.powers[operand][RUN - count..])
        });
        add_over_y(high, add_over_y(folded ^ low ^ high, low)) ^ newest
    }
}

impl Ghash for GhashKey {
    fn absorb(&self, state: u128, bytes: &[u8]) -> u128 {
        bytes.chunks(RUN * BLOCK_LEN).fold(state, |state, run| self.absorb_run(state, run))
    }
}

/// The low half, the high half and their XOR.
#[inline(always)]
fn operands(value: u128) -> [u64; 3] {
    let (low, high) = (value as u64, (value >> 64) as u64);
    [low, high, low ^ high]
}

#[inline(always)]
fn classes(word: u64) -> [u64; 4] {
    core::array::from_fn(|class| word & ((CLASS as u64) << class))
}

/// The sum of the carry-less products of each word with its factor.
#[inline(always)]
fn sum_of_products(words: &[u64], factors: &[Factor]) -> u128 {
    let mut by_class = [0; 4];
    // Four adjacent bits times one class never meet, so these products have no carries at all.
    let mut exact = 0;
    for (&word, factor) in words.iter().zip(factors) {
        for (i, part) in classes(word).into_iter().enumerate() {
            for (j, &key) in factor.classes.iter().enumerate() {
                by_class[(i + j) % 4] ^= widening(part, key);
            }
            exact ^= widening(part, factor.lowest_bits);
        }
    }
    (0..4).fold(exact, |sum, class| sum ^ (by_class[class] & (CLASS << class)))
}

/// It cannot wrap, but an overflow check would be a branch on the operands.
#[inline(always)]
fn widening(a: u64, b: u64) -> u128 {
    u128::from(a).wrapping_mul(u128::from(b))
}

/// `upper + lower / y`. `FOLD` has three bits, so multiplying by it is three shifts.
#[inline(always)]
fn add_over_y(upper: u128, lower: u128) -> u128 {
    const _: () = assert!(FOLD == (1 << 63) | (1 << 62) | (1 << 57));
    let word = u128::from(lower as u64);
    upper ^ lower.rotate_left(64) ^ (word << 63) ^ (word << 62) ^ (word << 57)
}

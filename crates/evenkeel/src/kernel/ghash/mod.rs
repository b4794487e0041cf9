//! GHASH (SP 800-38D, section 6.4), with no table look-ups.
//!
//! # The field
//!
//! GHASH numbers its bits backwards. Reading a block as a big-endian integer, with bit `i` as the
//! coefficient of `x^i`, reflects every polynomial, and turns the modulus into
//!
//! ```text
//! P = x^128 + x^127 + x^126 + x^121 + 1 = y^2 + FOLD * y + 1,   where y = x^64.
//! ```
//!
//! The reflection of a product is then `a * b / x^127 mod P`. The key is multiplied by `x` once,
//! which makes this `a * b / y^2`: a Montgomery product, written `a . b` (RFC 8452, appendix A).
//! Since `1 / y = y + FOLD`, dividing by `y` moves the lowest 64 bits `w` up as `w * (y + FOLD)`.
//! Two such steps reduce a 256-bit product, and reduction is linear, so many products share one.
//!
//! # The state
//!
//! The state is kept one multiplication behind the standard's: absorbing block `X` makes it
//! `state . H + X`. The newest block thus costs no multiply, and `n` blocks are
//!
//! ```text
//! state . H^n + X[0] . H^(n-1) + ... + X[n-2] . H + X[n-1].
//! ```
//!
//! The hash itself is the state after one more block of zeros.

pub(crate) mod hardware;
pub(crate) mod integer;
pub(crate) mod product;

use super::block::{BLOCK_LEN, Block};
use crate::arch::opaque;

/// The middle term of the modulus.
const FOLD: u64 = 0xc200_0000_0000_0000;

/// The unit of the Montgomery product: `y^2 mod P`.
const ONE: u128 = ((FOLD as u128) << 64) | 1;

/// The hash key, reflected and multiplied by `x`.
#[inline(always)]
fn reflect_key(key: Block) -> u128 {
    let key = u128::from_be_bytes(key);
    let overflow = opaque((key >> 127) as usize) as u128;
    (key << 1) ^ (overflow.wrapping_neg() & ONE)
}

/// A hash key with its powers.
pub(crate) trait Ghash {
    /// Absorbs `bytes`, padded with zeros to whole blocks. A new hash starts from state 0.
    fn absorb(&self, state: u128, bytes: &[u8]) -> u128;

    /// The hash of what `state` holds followed by `last`, a block read big-endian.
    #[inline]
    fn finish(&self, state: u128, last: u128) -> Block {
        let blocks = [last.to_be_bytes(), [0; BLOCK_LEN]];
        self.absorb(state, blocks.as_flattened()).to_be_bytes()
    }
}

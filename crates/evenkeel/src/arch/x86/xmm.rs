//! One lane in a 128-bit register.

use core::arch::{asm, x86_64::*};

use super::cpu::Features;
use super::token::{Token, with_features};
use crate::kernel::block::{BLOCK_LEN, Block, read_padded, write_truncated};
use crate::kernel::lanes::{AesLanes, ClmulLanes, Formula, Lanes};

#[derive(Clone, Copy)]
pub(crate) struct Xmm<T>(pub(super) T);

/// For each length from 8 to 15, the shuffle that turns the first and the last eight bytes of a
/// slice into that slice, padded with zeros.
const FROM_ENDS: [Block; 8] = {
    let mut orders = [[0x80; BLOCK_LEN]; 8];
    let mut index = 0;
    while index < 8 * BLOCK_LEN {
        let (extra, byte) = (index / BLOCK_LEN, index % BLOCK_LEN);
        if byte < 8 + extra {
            orders[extra][byte] = if byte < 8 { byte } else { byte + 8 - extra } as u8;
        }
        index += 1;
    }
    orders
};

impl<T: Token> Lanes for Xmm<T> {
    type Vector = __m128i;

    const LANES: usize = 1;

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.0.enter(kernel)
    }

    #[inline(always)]
    fn zero(self) -> __m128i {
        with_features!(T: "ssse3" => _mm_setzero_si128())
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m128i {
        // Slicing proves that a whole vector is readable.
        let pointer = bytes[..Self::BYTES].as_ptr();
        with_features!(T: "ssse3" => _mm_loadu_si128(pointer.cast()))
    }

    #[inline(always)]
    fn store(self, vector: __m128i, bytes: &mut [u8]) {
        // Slicing proves that a whole vector is writable.
        let pointer = bytes[..Self::BYTES].as_mut_ptr();
        with_features!(T: "ssse3" => _mm_storeu_si128(pointer.cast(), vector));
    }

    #[inline(always)]
    fn xor(self, a: __m128i, b: __m128i) -> __m128i {
        with_features!(T: "ssse3" => _mm_xor_si128(a, b))
    }

    #[inline(always)]
    fn and(self, a: __m128i, b: __m128i) -> __m128i {
        with_features!(T: "ssse3" => _mm_and_si128(a, b))
    }

    #[inline(always)]
    fn add_words(self, a: __m128i, b: __m128i) -> __m128i {
        with_features!(T: "ssse3" => _mm_add_epi32(a, b))
    }

    #[inline(always)]
    fn shuffle(self, vector: __m128i, order: &Block) -> __m128i {
        let order = self.broadcast(order);
        with_features!(T: "ssse3" => _mm_shuffle_epi8(vector, order))
    }

    #[inline(always)]
    fn straddle(self, a: __m128i, b: __m128i) -> __m128i {
        with_features!(T: "ssse3" => _mm_alignr_epi8::<8>(b, a))
    }

    #[inline(always)]
    fn fold_pairs(self, a: __m128i, b: __m128i) -> __m128i {
        with_features!(T: "ssse3" => _mm_xor_si128(_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)))
    }

    #[inline(always)]
    fn load_partial(self, bytes: &[u8]) -> __m128i {
        match bytes.len() {
            len @ 8..BLOCK_LEN => {
                let [head, tail] = [0, len - 8].map(|at| read_padded(&bytes[at..at + 8]));
                self.shuffle(self.splat(head | (tail << 64)), &FROM_ENDS[len - 8])
            }
            ..8 => self.splat(read_padded(bytes)),
            _ => self.load(bytes),
        }
    }

    #[inline(always)]
    fn store_partial(self, vector: __m128i, bytes: &mut [u8]) {
        if bytes.len() >= Self::BYTES {
            self.store(vector, bytes);
        } else {
            write_truncated(u128::from_le_bytes(self.first_lane(vector)), bytes);
        }
    }

    #[inline(always)]
    fn broadcast(self, block: &Block) -> __m128i {
        self.load(block)
    }

    #[inline(always)]
    fn splat(self, value: u128) -> __m128i {
        with_features!(T: "ssse3" => _mm_set_epi64x((value >> 64) as i64, value as i64))
    }

    #[inline(always)]
    fn broadcast_first(self, vector: __m128i) -> __m128i {
        vector
    }

    #[inline(always)]
    fn first_lane(self, vector: __m128i) -> Block {
        let mut bytes = [0; 16];
        self.store(vector, &mut bytes);
        bytes
    }

    #[inline(always)]
    fn xor_lanes(self, vector: __m128i) -> __m128i {
        vector
    }

    #[inline(always)]
    fn pin(self, vector: __m128i) -> __m128i {
        #[inline]
        #[target_feature(enable = "ssse3")]
        fn pin(mut vector: __m128i) -> __m128i {
            // SAFETY: the template is a comment.
            unsafe { asm!("/* {} */", inout(xmm_reg) vector, options(nomem, nostack, preserves_flags)) };
            vector
        }
        with_features!(T: "ssse3" => pin(vector))
    }
}

impl<T: Token> AesLanes for Xmm<T> {
    type Single = Xmm<T>;

    #[inline(always)]
    fn single(self) -> Xmm<T> {
        Xmm(self.0)
    }

    #[inline(always)]
    fn round(self, state: __m128i, key: __m128i) -> __m128i {
        with_features!(T: "aes" => _mm_aesenc_si128(state, key))
    }

    #[inline(always)]
    fn round_in_place(self, state: &mut __m128i, key: __m128i) {
        #[inline]
        #[target_feature(enable = "aes,avx")]
        fn round(state: &mut __m128i, key: __m128i) {
            // SAFETY: the function has the instruction's features, and it touches only its operands.
            unsafe { asm!("vaesenc {0}, {0}, {1}", inout(xmm_reg) *state, in(xmm_reg) key, options(nomem, nostack, preserves_flags)) };
        }
        if const { T::FEATURES.contains(Features::named(&["aes", "avx"])) } {
            // SAFETY: the token proves the features.
            unsafe { round(state, key) };
        } else {
            // Without AVX, every instruction overwrites an operand.
            *state = self.pin(self.round(*state, key));
        }
    }

    #[inline(always)]
    fn last_round(self, state: __m128i, key: __m128i) -> __m128i {
        with_features!(T: "aes" => _mm_aesenclast_si128(state, key))
    }
}

impl<T: Token> ClmulLanes for Xmm<T> {
    // Multiplies are slow on AMD, and on the Intel CPUs from before AVX2.
    const FORMULA: Formula = Formula::Karatsuba;

    #[inline(always)]
    fn mul_low(self, a: __m128i, b: __m128i) -> __m128i {
        with_features!(T: "pclmulqdq" => _mm_clmulepi64_si128::<0x00>(a, b))
    }

    #[inline(always)]
    fn mul_high(self, a: __m128i, b: __m128i) -> __m128i {
        with_features!(T: "pclmulqdq" => _mm_clmulepi64_si128::<0x11>(a, b))
    }

    #[inline(always)]
    fn mul_cross(self, a: __m128i, b: __m128i) -> __m128i {
        with_features!(T: "pclmulqdq" => _mm_clmulepi64_si128::<0x10>(a, b))
    }
}

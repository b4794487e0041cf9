//! AES in 64-bit integer logic, after Alexandre Adomnicai and Thomas Peyrin, "Fixslicing AES-like
//! ciphers" (2020).
//!
//! A *group* is four blocks as eight [`Planes`]. The byte in row `r` and column `c` of block `b`
//! is at bit `16r + 4c + b` of each plane, so rotating a plane moves whole rows.
//!
//! ShiftRows is never run. After `i` rounds, row `r` therefore lies `i * r` columns to the right
//! of its true place; `i mod 4` is the *skew*. MixColumns follows the skew, round keys are stored
//! with it, and it is undone once at the end.
//!
//! Each step is a plain loop over independent groups, which the compiler may run two or more at a
//! time on whatever vector unit the target always has.

use super::sbox::{AFFINE_CONSTANT, Circuit, Planes, substitute};
use super::schedule::{self, MAX_ROUNDS};
use super::{Counter, Ctr, KeyBytes};
use crate::arch::{InOut, Secret};
use crate::kernel::block::{BLOCK_LEN, Block, read_padded, write_truncated};

const GROUP_BLOCKS: usize = 4;
const GROUP_LEN: usize = GROUP_BLOCKS * BLOCK_LEN;
/// Groups that share the cost of unpacking each round key.
const GROUPS: usize = 16;
/// The bytes of keystream that are made at once.
const PIECE_LEN: usize = GROUPS * GROUP_LEN;

/// Word `i` of every group, side by side.
type State = [[u64; GROUPS]; 8];

/// The bits of block 0.
const FIRST_BLOCK: u64 = 0x1111_1111_1111_1111;

/// The bits of column 0.
const FIRST_COLUMN: u64 = 0x000f_000f_000f_000f;

/// Round keys as planes. A key is the same for all four blocks, so it is stored once: plane `i`
/// takes the bits of block `i % 4` in word `i / 4`.
#[derive(Clone, Copy)]
pub(crate) struct AesKey {
    keys: [[u64; 2]; MAX_ROUNDS + 1],
    rounds: usize,
}

impl AesKey {
    pub(crate) const BLANK: Self = Self { keys: [[0; 2]; MAX_ROUNDS + 1], rounds: 0 };

    /// Returns the encryption of a block of zeros.
    pub(crate) fn expand(&mut self, key: KeyBytes<'_>) -> Block {
        let mut plain = Secret::new([[0; BLOCK_LEN]; MAX_ROUNDS + 1]);
        schedule::expand(Circuit, key, &mut plain);
        self.rounds = key.rounds();
        for round in 0..=self.rounds {
            self.keys[round] = pack_round_key(&plain[round], round);
        }
        self.keystream_block(Counter::public(&[0; 12], 0))
    }

    #[inline(always)]
    fn round_key(&self, round: usize) -> Planes {
        core::array::from_fn(|plane| {
            let bits = (self.keys[round][plane / 4] >> (plane % 4)) & FIRST_BLOCK;
            (bits << 4).wrapping_sub(bits)
        })
    }

    /// Leaves `groups` groups of keystream in `state`, laid out as [`transpose`] takes blocks.
    fn keystream(&self, counter: Counter<'_>, state: &mut State, groups: usize) {
        let groups = groups.min(GROUPS);
        let (lows, highs) = state.split_at_mut(GROUP_BLOCKS);
        for (block, (lows, highs)) in lows.iter_mut().zip(highs).enumerate() {
            for group in 0..groups {
                let bytes = counter.advanced(group * GROUP_BLOCKS + block).block();
                (lows[group], highs[group]) = (bytes as u64, (bytes >> 64) as u64);
            }
        }
        let key = self.round_key(0);
        each_group(
            state,
            groups,
            #[inline(always)]
            |words| add(transpose(words), key),
        );
        for round in 1..self.rounds {
            let key = self.round_key(round);
            match round % 4 {
                0 => middle_round::<0>(state, groups, key),
                1 => middle_round::<1>(state, groups, key),
                2 => middle_round::<2>(state, groups, key),
                _ => middle_round::<3>(state, groups, key),
            }
        }
        // The last skew is 0 or 2. Undoing 2 swaps the halves of rows 1 and 3.
        let swapped = if self.rounds % 4 == 2 { 0x00ff_0000_00ff_0000 } else { 0 };
        let key = self.round_key(self.rounds);
        each_group(
            state,
            groups,
            #[inline(always)]
            |planes| {
                let mut planes = add(substitute(planes), key);
                for plane in &mut planes {
                    let difference = (*plane ^ (*plane >> 8)) & swapped;
                    *plane ^= difference ^ (difference << 8);
                }
                untranspose(planes)
            },
        );
    }
}

impl Ctr for AesKey {
    fn apply_keystream(&self, mut counter: Counter<'_>, mut data: InOut<'_>) {
        let mut state = Secret::new([[0; GROUPS]; 8]);
        while data.len() > 0 {
            let piece = data.take(data.len().min(PIECE_LEN));
            self.keystream(counter, &mut state, piece.len().div_ceil(GROUP_LEN));
            xor_blocks(&state, 0, piece);
            counter = counter.advanced(PIECE_LEN / BLOCK_LEN);
        }
    }

    /// A block by itself would cost a whole group.
    fn block_then_apply(&self, counter: Counter<'_>, mut data: InOut<'_>) -> Block {
        let mut state = Secret::new([[0; GROUPS]; 8]);
        let piece = data.take(data.len().min(PIECE_LEN - BLOCK_LEN));
        self.keystream(counter, &mut state, (BLOCK_LEN + piece.len()).div_ceil(GROUP_LEN));
        xor_blocks(&state, 1, piece);
        if data.len() > 0 {
            self.apply_keystream(counter.advanced(PIECE_LEN / BLOCK_LEN), data);
        }
        block_at(&state, 0).to_le_bytes()
    }
}

#[inline(always)]
fn block_at(keystream: &State, index: usize) -> u128 {
    let (group, block) = (index / GROUP_BLOCKS % GROUPS, index % GROUP_BLOCKS);
    let (low, high) = (keystream[block][group], keystream[GROUP_BLOCKS + block][group]);
    u128::from(low) | (u128::from(high) << 64)
}

/// XORs `data` with the blocks of `keystream` from `first` on.
fn xor_blocks(keystream: &State, first: usize, mut data: InOut<'_>) {
    let end = first + data.len() / BLOCK_LEN;
    for index in first..end {
        xor_block(block_at(keystream, index), data.take(BLOCK_LEN));
    }
    xor_block(block_at(keystream, end), data);
}

#[inline(always)]
fn xor_block(keystream: u128, mut block: InOut<'_>) {
    write_truncated(read_padded(block.input()) ^ keystream, block.output());
}

#[inline(always)]
fn each_group(state: &mut State, groups: usize, step: impl Fn(Planes) -> Planes) {
    for group in 0..groups {
        let planes = step(core::array::from_fn(|plane| state[plane][group]));
        for (row, plane) in state.iter_mut().zip(planes) {
            row[group] = plane;
        }
    }
}

#[inline(always)]
fn middle_round<const SKEW: u32>(state: &mut State, groups: usize, key: Planes) {
    each_group(
        state,
        groups,
        #[inline(always)]
        |planes| add(mix_columns::<SKEW>(substitute(planes)), key),
    );
}

#[inline(always)]
fn add(a: Planes, b: Planes) -> Planes {
    core::array::from_fn(|plane| a[plane] ^ b[plane])
}

/// Each byte `a`, with `b`, `c` and `d` below it in its true column, becomes
/// `2a + 3b + c + d = 2(a + b) + b + (c + d)`.
#[inline(always)]
fn mix_columns<const SKEW: u32>(a: Planes) -> Planes {
    let b: Planes = core::array::from_fn(|plane| rows_below(a[plane], 1, SKEW));
    let ab = add(a, b);
    let cd: Planes = core::array::from_fn(|plane| rows_below(ab[plane], 2, SKEW));
    // Doubling moves each plane up, and x^8 = x^4 + x^3 + x + 1.
    let carry = ab[7];
    let doubled = [carry, ab[0] ^ carry, ab[1], ab[2] ^ carry, ab[3] ^ carry, ab[4], ab[5], ab[6]];
    add(add(doubled, b), cd)
}

/// Brings to each place the byte that is `rows` further down its true column.
#[inline(always)]
fn rows_below(plane: u64, rows: u32, skew: u32) -> u64 {
    let columns = rows * skew % 4;
    let unwrapped = 0x0001_0001_0001_0001 * (0xffff >> (4 * columns));
    let (right, left) = (plane >> (4 * columns), plane << (16 - 4 * columns));
    ((right & unwrapped) | (left & !unwrapped)).rotate_right(16 * rows)
}

/// Turns blocks into planes. Word `b` is the low half of block `b`, and word `4 + b` its high half.
#[inline(always)]
fn transpose(words: [u64; 8]) -> Planes {
    let words = exchange::<4, 32>(exchange::<4, 16>(exchange::<4, 8>(words)));
    exchange::<1, 1>(exchange::<2, 2>(exchange::<4, 4>(words)))
}

#[inline(always)]
fn untranspose(planes: Planes) -> [u64; 8] {
    let words = exchange::<4, 4>(exchange::<2, 2>(exchange::<1, 1>(planes)));
    exchange::<4, 8>(exchange::<4, 16>(exchange::<4, 32>(words)))
}

/// Swaps one bit of the word's index with one bit of the position in the word.
#[inline(always)]
fn exchange<const WORD_BIT: usize, const POSITION_BIT: u32>(mut words: [u64; 8]) -> [u64; 8] {
    // Ones at the positions that lack the bit.
    let mask = const { u64::MAX / ((1 << POSITION_BIT) + 1) };
    for index in 0..8 {
        if index & WORD_BIT == 0 {
            let difference = ((words[index] >> POSITION_BIT) ^ words[index | WORD_BIT]) & mask;
            words[index | WORD_BIT] ^= difference;
            words[index] ^= difference << POSITION_BIT;
        }
    }
    words
}

fn pack_round_key(key: &Block, round: usize) -> [u64; 2] {
    // MixColumns maps a column of equal bytes to itself, so the constant that the S-box leaves
    // out can be added with the next round key.
    let constant = if round == 0 { 0 } else { AFFINE_CONSTANT };
    let key = u128::from_le_bytes(*key) ^ (u128::MAX / 255 * u128::from(constant));
    let mut packed = [0; 2];
    for (column, word) in (0..4).map(|column| (column, (key >> (32 * column)) as u32)) {
        // One byte in each row.
        let halves = (u64::from(word) | (u64::from(word) << 16)) & 0x0000_ffff_0000_ffff;
        let rows = (halves | (halves << 8)) & 0x00ff_00ff_00ff_00ff;
        packed[0] |= (rows & FIRST_COLUMN) << (4 * column);
        packed[1] |= ((rows >> 4) & FIRST_COLUMN) << (4 * column);
    }
    packed.map(|word| {
        (0..4).fold(0, |skewed, row| {
            let bits = ((word >> (16 * row)) as u16).rotate_left(4 * (round as u32 * row % 4));
            skewed | (u64::from(bits) << (16 * row))
        })
    })
}

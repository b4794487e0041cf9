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
const GROUPS: usize = 8;

/// Word `i` of every group, side by side.
type State = [[u64; GROUPS]; 8];

/// The bits of block 0.
const FIRST_BLOCK: u64 = 0x1111_1111_1111_1111;

/// Round keys as planes. A key is the same for all four blocks, so it is stored once: plane `i`
/// takes the bits of block `i % 4` in word `i / 4`.
#[derive(Clone, Copy)]
pub(crate) struct AesKey {
    keys: [[u64; 2]; MAX_ROUNDS + 1],
    rounds: usize,
}

impl AesKey {
    pub(crate) fn new(key: KeyBytes<'_>) -> Self {
        let mut plain = Secret::new([[0; BLOCK_LEN]; MAX_ROUNDS + 1]);
        schedule::expand(Circuit, key, &mut plain);
        let mut keys = [[0; 2]; MAX_ROUNDS + 1];
        for round in 0..=key.rounds() {
            keys[round] = pack_round_key(&plain[round], round);
        }
        Self { keys, rounds: key.rounds() }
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
            for group in 0..GROUPS {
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
            let mut piece = data.take(data.len().min(GROUPS * GROUP_LEN));
            self.keystream(counter, &mut state, piece.len().div_ceil(GROUP_LEN));
            counter = counter.advanced(GROUPS * GROUP_BLOCKS);
            let keystream = |index: usize| {
                let (group, block) = (index / GROUP_BLOCKS % GROUPS, index % GROUP_BLOCKS);
                u128::from(state[block][group])
                    | (u128::from(state[GROUP_BLOCKS + block][group]) << 64)
            };
            let whole = piece.len() / BLOCK_LEN;
            for index in 0..whole {
                xor_block(keystream(index), piece.take(BLOCK_LEN));
            }
            xor_block(keystream(whole), piece);
        }
    }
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
    let distance = 16 * rows + 4 * columns;
    (plane.rotate_right(distance) & unwrapped) | (plane.rotate_right(distance - 16) & !unwrapped)
}

/// The exchanges that turn blocks into planes: each swaps one bit of the word's index with one
/// bit of the position in the word. Before them, word `b` is the low half of block `b`, and word
/// `4 + b` its high half.
const EXCHANGES: [(usize, u32); 6] = [(4, 8), (4, 16), (4, 32), (4, 4), (2, 2), (1, 1)];

#[inline(always)]
fn transpose(mut words: [u64; 8]) -> Planes {
    for (word_bit, position_bit) in EXCHANGES {
        exchange(&mut words, word_bit, position_bit);
    }
    words
}

#[inline(always)]
fn untranspose(mut planes: Planes) -> [u64; 8] {
    for (word_bit, position_bit) in EXCHANGES.into_iter().rev() {
        exchange(&mut planes, word_bit, position_bit);
    }
    planes
}

#[inline(always)]
fn exchange(words: &mut [u64; 8], word_bit: usize, position_bit: u32) {
    // Ones at the positions that lack `position_bit`.
    let mask = u64::MAX / ((1 << position_bit) + 1);
    for index in 0..8 {
        if index & word_bit == 0 {
            let difference = ((words[index] >> position_bit) ^ words[index | word_bit]) & mask;
            words[index | word_bit] ^= difference;
            words[index] ^= difference << position_bit;
        }
    }
}

fn pack_round_key(key: &Block, round: usize) -> [u64; 2] {
    // MixColumns maps a column of equal bytes to itself, so the constant that the S-box leaves
    // out can be added with the next round key.
    let constant = if round == 0 { 0 } else { AFFINE_CONSTANT };
    let mut packed = [0; 2];
    for (index, byte) in key.iter().enumerate() {
        let (column, row) = (index / 4, index % 4);
        let position = 16 * row + 4 * ((column + round * row) % 4);
        let byte = u64::from(byte ^ constant);
        packed[0] |= (byte & 0xf) << position;
        packed[1] |= (byte >> 4) << position;
    }
    packed
}

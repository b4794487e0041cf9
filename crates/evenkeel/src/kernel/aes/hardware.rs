//! AES on round instructions: the expanded key, and rounds over several vectors at once.

use super::KeyBytes;
use super::schedule::{self, MAX_ROUNDS, ROUND_CONSTANTS, SubWord};
use crate::arch::InOut;
use crate::kernel::block::{BLOCK_LEN, Block};
use crate::kernel::lanes::{AesLanes, Lanes};

/// Round keys in order, except that the last is always in the last slot, so that every key size
/// reads them at fixed offsets. Each is stored once and broadcast as it is loaded.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct AesKey<L> {
    keys: [Block; MAX_ROUNDS + 1],
    rounds: usize,
    pub(crate) lanes: L,
}

impl<L: AesLanes> AesKey<L> {
    #[inline(always)]
    pub(crate) fn new(lanes: L, key: KeyBytes<'_>) -> Self {
        let mut keys = [[0; BLOCK_LEN]; MAX_ROUNDS + 1];
        match key {
            KeyBytes::Aes128(key) => expand_128(lanes.single(), key, &mut keys),
            KeyBytes::Aes256(key) => expand_256(lanes.single(), key, &mut keys),
            // Its period of six words does not line up with lanes.
            KeyBytes::Aes192(_) => {
                schedule::expand(lanes.single(), key, &mut keys);
                keys[MAX_ROUNDS] = keys[12];
            }
        }
        Self { keys, rounds: key.rounds(), lanes }
    }

    /// The encryption of a block of zeros.
    #[inline(always)]
    pub(crate) fn encrypt_zeros(&self) -> Block {
        let rounds = self.single_rounds();
        let mut states = [rounds.lanes.zero()];
        rounds.through_round_two(&mut states);
        rounds.middle(&mut states);
        rounds.lanes.first_lane(rounds.last_onto(states[0], rounds.lanes.zero()))
    }

    #[inline(always)]
    pub(crate) fn single_rounds(&self) -> Rounds<'_, L::Single> {
        Rounds { lanes: self.lanes.single(), keys: &self.keys, count: self.rounds }
    }

    #[inline(always)]
    pub(crate) fn rounds(&self) -> Rounds<'_, L> {
        Rounds { lanes: self.lanes, keys: &self.keys, count: self.rounds }
    }
}

/// The steps of an encryption, apart, so that a fused kernel can put other work between them.
#[derive(Clone, Copy)]
pub(crate) struct Rounds<'a, L> {
    pub(crate) lanes: L,
    keys: &'a [Block; MAX_ROUNDS + 1],
    count: usize,
}

impl<L: AesLanes> Rounds<'_, L> {
    /// The first AddRoundKey, and rounds 1 and 2.
    #[inline(always)]
    pub(crate) fn through_round_two<const N: usize>(self, states: &mut [L::Vector; N]) {
        let key = self.lanes.broadcast(&self.keys[0]);
        for state in &mut *states {
            *state = self.lanes.xor(*state, key);
        }
        self.round(1, states);
        self.round(2, states);
    }

    #[inline(always)]
    pub(crate) fn round<const N: usize>(self, index: usize, states: &mut [L::Vector; N]) {
        let key = self.lanes.broadcast(&self.keys[index]);
        for state in states {
            *state = self.lanes.pin(self.lanes.round(*state, key));
        }
    }

    /// Rounds 10 to 13, as far as the key has them before its last.
    #[inline(always)]
    pub(crate) fn longer_key_rounds<const N: usize>(self, states: &mut [L::Vector; N]) {
        if self.count > 10 {
            self.round(10, states);
            self.round(11, states);
            if self.count > 12 {
                self.round(12, states);
                self.round(13, states);
            }
        }
    }

    /// The rounds after the second and before the last.
    #[inline(always)]
    pub(crate) fn middle<const N: usize>(self, states: &mut [L::Vector; N]) {
        for index in 3..10 {
            self.round(index, states);
        }
        self.longer_key_rounds(states);
    }

    /// The last round, XORed with `data`. Adding the data to the round key instead of the result
    /// takes that XOR off the chain of rounds.
    #[inline(always)]
    pub(crate) fn last_onto(self, state: L::Vector, data: L::Vector) -> L::Vector {
        let key = self.lanes.broadcast(&self.keys[MAX_ROUNDS]);
        self.lanes.last_round(state, self.lanes.xor(key, data))
    }

    /// The same for the first `N` vectors of `data`.
    #[inline(always)]
    pub(crate) fn last_onto_all<const N: usize>(self, states: [L::Vector; N], mut data: InOut<'_>) {
        let lanes = self.lanes;
        let key = lanes.broadcast(&self.keys[MAX_ROUNDS]);
        for state in states {
            let mut vector = data.take(L::BYTES);
            let output = lanes.last_round(state, lanes.xor(key, lanes.load(vector.input())));
            lanes.store(output, vector.output());
        }
    }
}

// With one word in all four columns ShiftRows changes nothing, so a last round is SubWord.
impl<L: AesLanes> SubWord for L {
    #[inline(always)]
    fn sub_word(self, word: u32) -> u32 {
        let columns = self.last_round(self.splat(in_all_columns(word)), self.zero());
        u128::from_le_bytes(self.first_lane(columns)) as u32
    }
}

#[inline(always)]
const fn in_all_columns(word: u32) -> u128 {
    word as u128 * 0x0000_0001_0000_0001_0000_0001_0000_0001
}

const LAST_WORD: Block = in_all_columns(u32::from_le_bytes([12, 13, 14, 15])).to_le_bytes();
const LAST_WORD_ROTATED: Block = in_all_columns(u32::from_le_bytes([13, 14, 15, 12])).to_le_bytes();

#[inline(always)]
fn expand_128<L: AesLanes>(lanes: L, key: &[u8; 16], keys: &mut [Block; MAX_ROUNDS + 1]) {
    let mut key = lanes.load(key);
    for (slot, constant) in keys.iter_mut().zip(ROUND_CONSTANTS) {
        lanes.store(key, slot);
        key = next_key(lanes, key, lanes.shuffle(key, &LAST_WORD_ROTATED), constant);
    }
    lanes.store(key, &mut keys[MAX_ROUNDS]);
}

#[inline(always)]
fn expand_256<L: AesLanes>(lanes: L, key: &[u8; 32], keys: &mut [Block; MAX_ROUNDS + 1]) {
    let (mut even, mut odd) = (lanes.load(key), lanes.load(&key[BLOCK_LEN..]));
    let (pairs, _) = keys.as_chunks_mut::<2>();
    for ([even_slot, odd_slot], constant) in pairs.iter_mut().zip(ROUND_CONSTANTS) {
        lanes.store(even, even_slot);
        lanes.store(odd, odd_slot);
        even = next_key(lanes, even, lanes.shuffle(odd, &LAST_WORD_ROTATED), constant);
        odd = next_key(lanes, odd, lanes.shuffle(even, &LAST_WORD), 0);
    }
    lanes.store(even, &mut keys[MAX_ROUNDS]);
}

/// Four steps of the schedule at once: each word of the result is SubWord of `word`, the round
/// constant, and the words of `earlier` up to its own.
#[inline(always)]
fn next_key<L: AesLanes>(
    lanes: L,
    earlier: L::Vector,
    word: L::Vector,
    constant: u32,
) -> L::Vector {
    const ONE_WORD_UP: Block = [0x80, 0x80, 0x80, 0x80, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
    let pairs = lanes.xor(earlier, lanes.shuffle(earlier, &ONE_WORD_UP));
    let prefixes = lanes.pin(lanes.xor(pairs, lanes.straddle(lanes.zero(), pairs)));
    lanes.xor(prefixes, lanes.last_round(word, lanes.splat(in_all_columns(constant))))
}

//! Counter mode on round instructions.

use super::hardware::{AesKey, Rounds};
use super::{Counter, Ctr};
use crate::arch::InOut;
use crate::kernel::block::Block;
use crate::kernel::lanes::{AesLanes, MAX_LANES};

/// Vectors in flight. Two rounds a cycle at a latency of four need eight.
pub(crate) const BATCH: usize = 8;

/// Reverses the last word, which turns the big-endian counter into one that can be added to.
const SWAP_COUNTER: Block = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15, 14, 13, 12];

/// A position in the keystream, at a whole vector.
#[derive(Clone, Copy)]
pub(crate) struct Keystream<'a, L: AesLanes> {
    pub(crate) rounds: Rounds<'a, L>,
    /// The next counter block of each lane, with its last word in native order. The vector add
    /// wraps that word alone, so no branch looks at the counter.
    next: L::Vector,
}

impl<'a, L: AesLanes> Keystream<'a, L> {
    #[inline(always)]
    pub(crate) fn new(key: &'a AesKey<L>, counter: Counter<'_>) -> Self {
        const LANE_NUMBERS: [Block; MAX_LANES] = [step(0), step(1), step(2), step(3)];
        let lanes = key.lanes;
        let first = lanes.shuffle(lanes.splat(counter.block()), &SWAP_COUNTER);
        let next = lanes.add_words(first, lanes.load(LANE_NUMBERS.as_flattened()));
        Self { rounds: key.rounds(), next }
    }

    #[inline(always)]
    pub(crate) fn counter_blocks<const N: usize>(&mut self) -> [L::Vector; N] {
        let lanes = self.rounds.lanes;
        let step = lanes.broadcast(&const { step(L::LANES) });
        let mut blocks = [lanes.zero(); N];
        for block in &mut blocks {
            *block = lanes.shuffle(self.next, &SWAP_COUNTER);
            self.next = lanes.pin(lanes.add_words(self.next, step));
        }
        blocks
    }

    /// Runs the last round on `states` and XORs them onto the first `N` vectors of `data`.
    #[inline(always)]
    pub(crate) fn finish<const N: usize>(&self, states: [L::Vector; N], mut data: InOut<'_>) {
        let lanes = self.rounds.lanes;
        for state in states {
            let mut vector = data.take(L::BYTES);
            let output = self.rounds.last_onto(state, lanes.load(vector.input()));
            lanes.store(output, vector.output());
        }
    }

    /// Takes `N` vectors off the front of `data` and applies the keystream to them.
    #[inline(always)]
    pub(crate) fn apply_vectors<const N: usize>(&mut self, data: &mut InOut<'_>) {
        let vectors = data.take(N * L::BYTES);
        let mut states = self.counter_blocks::<N>();
        self.rounds.all_but_last(&mut states);
        self.finish(states, vectors);
    }

    /// Applies the keystream to less than a batch. The pieces are independent, so the CPU
    /// overlaps them.
    #[inline(always)]
    pub(crate) fn apply_tail(mut self, mut data: InOut<'_>) {
        debug_assert!(data.len() < BATCH * L::BYTES);
        if data.len() >= 4 * L::BYTES {
            self.apply_vectors::<4>(&mut data);
        }
        if data.len() >= 2 * L::BYTES {
            self.apply_vectors::<2>(&mut data);
        }
        if data.len() >= L::BYTES {
            self.apply_vectors::<1>(&mut data);
        }
        if (1..L::BYTES).contains(&data.len()) {
            let lanes = self.rounds.lanes;
            let mut states = self.counter_blocks::<1>();
            self.rounds.all_but_last(&mut states);
            let output = self.rounds.last_onto(states[0], lanes.load_partial(data.input()));
            lanes.store_partial(output, data.output());
        }
    }
}

/// What to add to a lane to move it on by `blocks`.
const fn step(blocks: usize) -> Block {
    ((blocks as u128) << 96).to_le_bytes()
}

impl<L: AesLanes> Ctr for AesKey<L> {
    fn apply_keystream(&self, counter: Counter<'_>, mut data: InOut<'_>) {
        self.lanes.enter(
            #[inline(always)]
            move || {
                let mut keystream = Keystream::new(self, counter);
                while data.len() >= BATCH * L::BYTES {
                    keystream.apply_vectors::<BATCH>(&mut data);
                }
                keystream.apply_tail(data);
            },
        );
    }
}

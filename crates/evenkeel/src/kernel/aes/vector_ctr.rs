//! Counter mode on round instructions.

use super::replay::{self, WINDOW_LEN};
use super::rounds::{AesKey, Rounds};
use super::{Counter, Ctr};
use crate::cpu::FEW_REGISTERS;
use crate::lanes::block::{BLOCK_LEN, Block};
use crate::lanes::{AesLanes, MAX_LANES};
use crate::mem::{InOut, Scratch};

/// Vectors in flight. Two rounds a cycle at a latency of four need eight.
pub(crate) const BATCH: usize = if FEW_REGISTERS { 4 } else { 8 };

/// Reverses the last word, which turns the big-endian counter into one that can be added to.
pub(crate) const SWAP_COUNTER: Block = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15, 14, 13, 12];

/// A position in the keystream, at a whole vector.
#[derive(Clone, Copy)]
pub(crate) struct Keystream<'a, L: AesLanes> {
    pub(crate) rounds: Rounds<'a, L>,
    /// The next counter block of each lane, with its last word in native order. The vector add
    /// wraps that word alone, so no branch looks at the counter.
    pub(super) next: L::Vector,
}

impl<'a, L: AesLanes> Keystream<'a, L> {
    /// Starts `SKIP` blocks after `counter`.
    #[inline(always)]
    pub(crate) fn new<const SKIP: usize>(rounds: Rounds<'a, L>, counter: Counter<'_>) -> Self {
        let offsets: &[Block; MAX_LANES] =
            &const { [step(SKIP), step(SKIP + 1), step(SKIP + 2), step(SKIP + 3)] };
        let lanes = rounds.lanes;
        let next =
            lanes.add_words(lanes.splat(counter.addable()), lanes.load(offsets.as_flattened()));
        Self { rounds, next }
    }

    /// The position that is `blocks` further on.
    #[inline(always)]
    pub(crate) fn advanced(self, blocks: usize) -> Self {
        let lanes = self.rounds.lanes;
        Self {
            next: lanes.add_words(self.next, lanes.splat(u128::from_le_bytes(step(blocks)))),
            ..self
        }
    }

    /// The next `N` vectors of counter blocks.
    #[inline(always)]
    pub(super) fn counter_blocks<const N: usize>(&mut self) -> [L::Vector; N] {
        let lanes = self.rounds.lanes;
        let step = lanes.broadcast(&const { step(L::LANES) });
        let mut blocks = [lanes.zero(); N];
        for block in &mut blocks {
            *block = lanes.shuffle(self.next, &SWAP_COUNTER);
            self.next = lanes.add_words(self.next, step);
            if N > 1 {
                self.next = lanes.pin(self.next);
            }
        }
        blocks
    }

    /// The same, encrypted as far as round 2.
    #[inline(always)]
    pub(super) fn through_round_two<const N: usize>(&mut self) -> [L::Vector; N] {
        self.rounds.lanes.part(
            #[inline(always)]
            || {
                let mut states = self.counter_blocks();
                self.rounds.through_round_two(&mut states);
                states
            },
        )
    }

    /// `counter` in all lanes, and then the vectors after it, encrypted but for the last round.
    #[inline(always)]
    pub(crate) fn with_mask<const N: usize>(
        rounds: Rounds<'_, L>,
        counter: Counter<'_>,
    ) -> [L::Vector; N] {
        const OFFSETS: &[Block; MAX_LANES] = &[step(1), step(2), step(3), step(4)];
        let (lanes, first) = (rounds.lanes, rounds.lanes.splat(counter.addable()));
        let mut states = [lanes.shuffle(first, &SWAP_COUNTER); N];
        for (state, offsets) in states[1..].iter_mut().zip(OFFSETS.chunks_exact(L::LANES)) {
            let addable = lanes.add_words(first, lanes.load(offsets.as_flattened()));
            *state = lanes.shuffle(addable, &SWAP_COUNTER);
        }
        rounds.through_round_two(&mut states);
        rounds.middle(&mut states);
        states
    }

    /// The next `N` vectors, encrypted but for the last round.
    #[inline(always)]
    fn before_last_round<const N: usize>(&mut self) -> [L::Vector; N] {
        let mut states = self.through_round_two();
        self.rounds.middle(&mut states);
        states
    }

    /// Takes `N` vectors off the front of `data` and applies the keystream to them.
    #[inline(always)]
    fn apply_vectors<const N: usize>(&mut self, data: &mut InOut<'_>) {
        let vectors = data.take(N * L::BYTES);
        let states = self.before_last_round::<N>();
        self.rounds.last_onto_all(states, vectors);
    }

    /// XORs one vector of keystream onto `vector`.
    #[inline(always)]
    pub(crate) fn apply_to(&mut self, vector: L::Vector) -> L::Vector {
        let [state] = self.before_last_round();
        self.rounds.last_onto(state, vector)
    }

    /// Applies the keystream to less than `BATCHES` batches, which is 1 or 2. The pieces are independent, so the CPU
    /// overlaps them.
    ///
    /// If `data` ends in part of a vector, that part of the output is also returned, padded with
    /// zeros: loading it back would stall.
    #[inline(always)]
    pub(crate) fn apply_tail<const BATCHES: usize>(mut self, mut data: InOut<'_>) -> L::Vector {
        self.rounds.lanes.part(
            #[inline(always)]
            || {
                debug_assert!(data.len() < BATCHES * BATCH * L::BYTES);
                let lanes = self.rounds.lanes;
                if BATCHES > 1 && data.len() >= BATCH * L::BYTES {
                    self.apply_vectors::<BATCH>(&mut data);
                }
                if BATCH > 4 && data.len() >= 4 * L::BYTES {
                    self.apply_vectors::<4>(&mut data);
                }
                if data.len() >= 2 * L::BYTES {
                    self.apply_vectors::<2>(&mut data);
                }
                if data.len() >= L::BYTES {
                    self.apply_vectors::<1>(&mut data);
                }
                if !(1..L::BYTES).contains(&data.len()) {
                    return lanes.zero();
                }
                let output = self.apply_to(lanes.load_partial(data.input()));
                lanes.store_partial(output, data.output());
                lanes.truncate(output, data.len())
            },
        )
    }
}

/// What to add to a lane to move it on by `blocks`.
#[inline(always)]
pub(super) const fn step(blocks: usize) -> Block {
    ((blocks as u128) << 96).to_le_bytes()
}

impl<L: AesLanes> Ctr for AesKey<L> {
    fn apply_keystream(&self, counter: Counter<'_>, mut data: InOut<'_>) {
        self.apply_directly(&counter, &mut data);
    }

    #[inline(always)]
    fn apply_alone(&self, counter: &Counter<'_>, data: &mut InOut<'_>) {
        if counter.public && data.len() >= 2 * WINDOW_LEN {
            self.apply_replaying(*counter, data.reborrow());
        } else {
            self.apply_directly(counter, data);
        }
    }
}

impl<L: AesLanes> AesKey<L> {
    #[inline(always)]
    fn apply_directly(&self, counter: &Counter<'_>, data: &mut InOut<'_>) {
        self.lanes.enter(
            #[inline(always)]
            move || {
                let mut keystream = Keystream::new::<0>(self.rounds(), *counter);
                let mut data = data.reborrow();
                while data.len() >= BATCH * L::BYTES {
                    keystream.apply_vectors::<BATCH>(&mut data);
                }
                keystream.apply_tail::<1>(data);
            },
        );
    }

    /// Its frame is large, so short messages stay out of it.
    #[inline(never)]
    fn apply_replaying(&self, counter: Counter<'_>, mut data: InOut<'_>) {
        let batches = data.take(data.len() - data.len() % (BATCH * L::BYTES));
        let (blocks, scratch) = (batches.len() / BLOCK_LEN, &mut Scratch::new());
        self.lanes.enter(
            #[inline(always)]
            move || replay::from_any_counter(self.rounds(), counter, batches, scratch),
        );
        self.apply_keystream(counter.advanced(blocks), data);
    }
}

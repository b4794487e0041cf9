//! Counter mode that skips the first two rounds of a long message.
//!
//! ShiftRows sends the four bytes of the counter to four different columns. So each byte that
//! enters round 2 depends on one counter byte only, and the state after that round is a sum
//!
//! ```text
//! f(lowest byte of the counter) ^ g(the rest of the block).
//! ```
//!
//! A *window* is the 256 counters that share the rest of the block. The states of one window are
//! recorded as they are made. Those of any later window differ from them by one constant, so each
//! costs one XOR in place of a counter block and two rounds. The idea is known as counter-mode
//! caching (Daniel J. Bernstein and Peter Schwabe, "New AES software speed records", 2008).
//!
//! The record is read in order, never by a secret. Where windows begin depends on the counter, so
//! nothing is recorded unless the counter is public.

use super::Counter;
use super::vector_ctr::{BATCH, Keystream};
use crate::arch::{Reel, Tape};
use crate::kernel::lanes::AesLanes;

const WINDOW_BLOCKS: usize = 256;

pub(crate) struct Replay<'a, L: AesLanes> {
    /// The states of the first batches that start in one window.
    tape: Tape<'a, [L::Vector; BATCH]>,
    /// How many batches to record.
    wanted: usize,
    /// The place of the next batch in the window where it starts.
    slot: usize,
    /// Between the recorded window and this one.
    difference: L::Vector,
}

impl<'a, L: AesLanes> Replay<'a, L> {
    const SLOTS: usize = WINDOW_BLOCKS / (BATCH * L::LANES);

    /// For a keystream of `batches` batches from `counter`.
    #[inline(always)]
    pub(crate) fn new(lanes: L, reel: &'a mut Reel, counter: Counter<'_>, batches: usize) -> Self {
        let (wanted, slot) = match counter.public_value() {
            // Only what will be used again. The last batch of a window may reach into the next.
            Some(value) => (
                batches.saturating_sub(Self::SLOTS).min(Self::SLOTS - 1),
                value as usize % WINDOW_BLOCKS / (BATCH * L::LANES),
            ),
            None => (0, 0),
        };
        Self { tape: Tape::new(reel), wanted, slot, difference: lanes.zero() }
    }

    /// What [`Keystream::through_round_two`] gives for the next batch.
    #[inline(always)]
    pub(crate) fn next_batch(&mut self, keystream: &mut Keystream<'_, L>) -> [L::Vector; BATCH] {
        let lanes = keystream.rounds.lanes;
        let slot = self.slot;
        self.slot = (slot + 1) % Self::SLOTS;
        if let Some(&(mut states)) = self.tape.as_slice().get(slot) {
            if slot == 0 {
                let [first] = { *keystream }.through_round_two();
                self.difference = lanes.xor(first, states[0]);
            }
            keystream.skip_batch();
            for state in &mut states {
                *state = lanes.xor(*state, self.difference);
            }
            states
        } else {
            let states = keystream.through_round_two();
            if slot < self.wanted && slot == self.tape.as_slice().len() {
                self.tape.push(states);
            }
            states
        }
    }
}

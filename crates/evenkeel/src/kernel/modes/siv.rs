//! The counter mode of GCM-SIV (RFC 8452, section 4): the first word counts, little-endian, and
//! wraps. It comes from the tag, so it is treated as secret.

use super::{Batches, Cipher, Mode, Parallel};
use crate::lanes::block::Block;
use crate::lanes::{Lanes, MAX_LANES};
use crate::mem::InOut;

pub(crate) struct Keystream<'a> {
    pub(crate) counter: Block,
    pub(crate) data: InOut<'a>,
}

impl Mode for &mut Keystream<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) {
        let (mut next, mut data) = (Next(self.counter), self.data.reborrow());
        next.run_all::<C, BATCH>(cipher, &mut data);
        if data.len() > 0 {
            let cipher = cipher.single();
            let lanes = cipher.lanes();
            let [keystream] = cipher.whole([lanes.load(&next.0)]);
            let output = lanes.xor(keystream, lanes.load_partial(data.input()));
            lanes.store_partial(output, data.output());
        }
    }
}

/// The next counter block.
struct Next(Block);

impl Parallel for Next {
    #[inline(always)]
    fn run<C: Cipher, const N: usize>(&mut self, cipher: C, mut batches: Batches<'_, '_, C, N>) {
        const LANE_NUMBERS: [Block; MAX_LANES] =
            [[0; _], 1_u128.to_le_bytes(), 2_u128.to_le_bytes(), 3_u128.to_le_bytes()];
        let lanes = cipher.lanes();
        let mut counters =
            lanes.add_words(lanes.broadcast(&self.0), lanes.load(LANE_NUMBERS.as_flattened()));
        while let Some((count, mut data)) = batches.next() {
            let mut states = [cipher.first_key(); N];
            for state in &mut states[..count] {
                *state = lanes.xor(*state, counters);
                counters =
                    lanes.pin(lanes.add_words(counters, lanes.splat(C::Lanes::LANES as u128)));
            }
            cipher.middle(&mut states, count);
            for &state in &states[..count] {
                let mut vector = data.take(C::Lanes::BYTES);
                lanes.store(cipher.last_onto(state, lanes.load(vector.input())), vector.output());
            }
        }
        self.0 = lanes.first_lane(counters);
    }
}

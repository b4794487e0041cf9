//! GHASH of a short input: each block is multiplied by its own power, and all share one reduction.

use super::product::Sum;
use crate::lanes::ClmulLanes;
use crate::lanes::block::Block;
use crate::mem::opaque;

pub(crate) struct Direct<L: ClmulLanes> {
    lanes: L,
    sum: Sum<L>,
}

impl<L: ClmulLanes> Direct<L> {
    #[inline(always)]
    pub(crate) fn new(lanes: L) -> Self {
        Self { lanes, sum: Sum::new(lanes, L::FORMULA) }
    }

    /// Absorbs a number in each lane, with the power at that index. Lanes beyond the end of the input hold zero.
    #[inline(always)]
    pub(crate) fn absorb(&mut self, numbers: L::Vector, powers: &[Block]) {
        self.sum.add(numbers, self.lanes.load(powers[..L::LANES].as_flattened()));
    }

    /// Absorbs the number in the first lane alone.
    #[inline(always)]
    pub(crate) fn absorb_one(&mut self, vector: L::Vector, power: &Block) {
        self.sum.add(self.lanes.only_lane(vector, 0), self.lanes.broadcast(power));
    }

    /// Absorbs two numbers with any powers. They share a vector where they can.
    #[inline(always)]
    pub(crate) fn absorb_two(&mut self, first: &Block, second: u128, powers: [&Block; 2]) {
        let lanes = self.lanes;
        let (second, its_power) = (lanes.splat(second), lanes.broadcast(powers[1]));
        if L::LANES == 1 {
            self.sum.add(second, its_power);
        }
        let both = lanes.shift_lane_in(lanes.only_lane(second, 0), first);
        self.sum.add(both, lanes.shift_lane_in(its_power, powers[0]));
    }

    #[inline(always)]
    pub(crate) fn finish(self) -> Block {
        self.lanes.first_lane(self.lanes.xor_lanes(self.sum.reduce()))
    }

    /// [`Ghash::absorb`](super::Ghash::absorb). The first power's exponent is the number of blocks.
    #[inline(always)]
    pub(super) fn absorb_all(
        lanes: L,
        powers: &[Block],
        big_endian: bool,
        mut state: u128,
        bytes: &[u8],
    ) -> u128 {
        let mut hash = Self::new(lanes);
        if cfg!(target_pointer_width = "64") {
            // The caller has just stored it in halves, which would stall a load of the whole.
            state = opaque(state as usize) as u128 | (opaque((state >> 64) as usize) as u128) << 64;
        }
        hash.absorb_one(lanes.splat(state), &powers[0]);
        for (index, piece) in bytes.chunks(L::BYTES).enumerate() {
            let blocks = lanes.load_partial(piece);
            let numbers = if big_endian { lanes.reverse_bytes(blocks) } else { blocks };
            hash.absorb(numbers, &powers[1 + index * L::LANES..]);
        }
        u128::from_le_bytes(hash.finish())
    }
}

//! GHASH on carry-less multiply instructions.
//!
//! With `n` lanes, each lane hashes every `n`th block by itself, under the key `G = H^n`. All
//! lanes multiply by the same power of `G`, so a power is stored once and broadcast, and the key
//! is as small and as quick to make for four lanes as for one. The lanes meet only at the end,
//! where each takes its own power of `H` in the reduction that the last bytes need anyway.

use super::product::{Sum, multiply};
use super::{Ghash, ONE, reflect_key};
use crate::kernel::block::{BLOCK_LEN, Block};
use crate::kernel::lanes::{ClmulLanes, Formula, MAX_LANES};

/// The most vectors that share a reduction.
pub(crate) const RUN: usize = 16;

/// The index of `H^0` in `near`. The last step spans two vectors and two blocks at most.
const NEAR: usize = 3 * MAX_LANES;

/// Tables are stored highest power first, so that a shorter run starts further in and ends at
/// the same place.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct GhashKey<L> {
    /// `G^RUN` down to `G`.
    strides: [Block; RUN],
    /// The XOR of the halves of each stride, for Karatsuba.
    folds: [[u8; 8]; RUN],
    /// `H^(3n)` down to `H^0`, which is at [`NEAR`]. The zeros after it keep a vector load from
    /// any of them inside the table.
    near: [Block; NEAR + MAX_LANES + 1],
    lanes: L,
}

impl<L: ClmulLanes> GhashKey<L> {
    #[inline(always)]
    pub(crate) fn new(lanes: L, key: Block) -> Self {
        let mut near = [[0; BLOCK_LEN]; NEAR + MAX_LANES + 1];
        let mut strides = [[0; BLOCK_LEN]; RUN];
        let mut folds = [[0; 8]; RUN];

        let (mut powers, g) = lane_powers(lanes, lanes.splat(reflect_key(key)));
        near[NEAR] = ONE.to_le_bytes();
        for vector in 1..=3 {
            lanes.store(powers, near[NEAR - vector * L::LANES..].as_flattened_mut());
            powers = multiply(lanes, powers, g);
        }

        // Each doubling multiplies all the vectors so far by their highest power.
        let (lowest, mut highest) = lane_powers(lanes, g);
        let mut vectors = [lowest; RUN];
        for doubling in 0..(RUN / L::LANES).ilog2() {
            let known = 1 << doubling;
            for index in 0..known {
                vectors[known + index] = multiply(lanes, vectors[index], highest);
            }
            highest = lanes.broadcast_first(vectors[2 * known - 1]);
        }
        for (index, &vector) in vectors[..RUN / L::LANES].iter().enumerate() {
            lanes.store(vector, strides[RUN - (index + 1) * L::LANES..].as_flattened_mut());
        }
        for (slot, stride) in folds.iter_mut().zip(strides) {
            let stride = u128::from_le_bytes(stride);
            *slot = (stride as u64 ^ (stride >> 64) as u64).to_le_bytes();
        }
        Self { strides, folds, near, lanes }
    }

    /// A vector that starts with `H^exponent` and descends.
    #[inline(always)]
    fn near(&self, exponent: usize) -> L::Vector {
        self.lanes.load(self.near[NEAR - exponent..].as_flattened())
    }
}

/// `base^n` down to `base` across the `n` lanes, and `base^n` in all of them.
#[inline(always)]
fn lane_powers<L: ClmulLanes>(lanes: L, base: L::Vector) -> (L::Vector, L::Vector) {
    let (mut powers, mut highest) = (base, base);
    for doubling in 0..L::LANES.ilog2() {
        // The lanes whose index lacks this bit come earlier, and need `highest` once more.
        let mut earlier = [[0; BLOCK_LEN]; MAX_LANES];
        for (lane, mask) in earlier.iter_mut().enumerate() {
            *mask = [if lane >> doubling & 1 == 0 { 0xff } else { 0 }; BLOCK_LEN];
        }
        let raised = multiply(lanes, powers, highest);
        let change = lanes.and(lanes.xor(powers, raised), lanes.load(earlier.as_flattened()));
        powers = lanes.xor(powers, change);
        highest = lanes.broadcast_first(raised);
    }
    (powers, highest)
}

/// A hash in progress.
#[derive(Clone, Copy)]
pub(crate) struct Hasher<'a, L: ClmulLanes> {
    key: &'a GhashKey<L>,
    /// The state of each lane. Within a run: the newest vector, which is not yet multiplied.
    newest: L::Vector,
}

impl<'a, L: ClmulLanes> Hasher<'a, L> {
    /// The state so far counts as the last block of a vector that came before.
    #[inline(always)]
    pub(crate) fn new(key: &'a GhashKey<L>, state: u128) -> Self {
        Self { key, newest: key.lanes.in_lane(L::LANES - 1, state) }
    }

    #[inline(always)]
    fn load(&self, bytes: &[u8]) -> L::Vector {
        self.key.lanes.reverse_bytes(self.key.lanes.load(bytes))
    }

    /// Absorbs the first two vectors of `bytes` as pair number `pair` of a run. A run may start
    /// at any pair, goes on to the last, and is closed by [`Self::end_run`].
    #[inline(always)]
    pub(crate) fn absorb_pair(&mut self, sum: &mut Sum<L>, pair: usize, bytes: &[u8]) {
        let lanes = self.key.lanes;
        let [key_a, key_b] = &self.key.strides.as_chunks().0[pair];
        let folds = &self.key.folds.as_flattened().as_chunks().0[pair];
        let keys = [lanes.broadcast(key_a), lanes.broadcast(key_b)];
        sum.add_pair([self.newest, self.load(bytes)], keys, lanes.broadcast(folds));
        self.newest = self.load(&bytes[L::BYTES..]);
    }

    #[inline(always)]
    pub(crate) fn end_run(&mut self, sum: Sum<L>) {
        self.newest = self.key.lanes.xor(self.newest, sum.reduce());
    }

    /// Absorbs from 1 to [`RUN`] whole vectors with one reduction.
    #[inline(always)]
    pub(crate) fn absorb_run(&mut self, mut bytes: &[u8]) {
        let lanes = self.key.lanes;
        let mut sum = Sum::new(lanes, L::FORMULA);
        let vectors = bytes.len() / L::BYTES;
        if vectors % 2 == 1 {
            sum.add(self.newest, lanes.broadcast(&self.key.strides[RUN - vectors]));
            self.newest = self.load(bytes);
            bytes = &bytes[L::BYTES..];
        }
        for (pair, bytes) in
            ((RUN - vectors).div_ceil(2)..RUN / 2).zip(bytes.chunks_exact(2 * L::BYTES))
        {
            self.absorb_pair(&mut sum, pair, bytes);
        }
        self.end_run(sum);
    }

    /// Absorbs `bytes` and joins the lanes into one state. With a `last` block, absorbs that and
    /// a block of zeros too, which gives the hash.
    #[inline(always)]
    pub(crate) fn finish(mut self, bytes: &[u8], last: Option<u128>) -> u128 {
        let Self { key, .. } = self;
        let lanes = key.lanes;
        // A last vector that is whole also waits for the joining step, to save a reduction.
        let (vectors, rest) = bytes.split_at(bytes.len().saturating_sub(1) / L::BYTES * L::BYTES);
        for run in vectors.chunks(RUN * L::BYTES) {
            self.absorb_run(run);
        }

        let rest = &rest[..rest.len().min(L::BYTES)];
        let following = rest.len().div_ceil(BLOCK_LEN) + if last.is_some() { 2 } else { 0 };
        let mut sum = Sum::new(lanes, Formula::Schoolbook);
        if let Some(last) = last {
            sum.add(lanes.in_lane(0, last), key.near(1));
        }
        if !rest.is_empty() {
            sum.add(lanes.reverse_bytes(lanes.load_partial(rest)), key.near(following - 1));
        }
        sum.add(self.newest, key.near(following + L::LANES - 1));
        lanes.first_lane(lanes.xor_lanes(sum.reduce()))
    }
}

impl<L: ClmulLanes> Ghash for GhashKey<L> {
    fn absorb(&self, state: u128, bytes: &[u8]) -> u128 {
        self.lanes.enter(
            #[inline(always)]
            move || Hasher::new(self, state).finish(bytes, None),
        )
    }
}

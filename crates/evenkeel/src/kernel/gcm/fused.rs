//! GCM with AES rounds and carry-less multiplies interleaved, at any vector width.
//!
//! Whole batches go through [`bulk`], which keeps both kinds of unit busy. What is left, and all
//! of a short message, is straight-line work that the CPU overlaps by itself: the tag's mask, the
//! keystream and the hash start together, and wait for each other only where they must.

use super::{Gcm, length_block};
use crate::arch::InOut;
use crate::kernel::aes::hardware::AesKey;
use crate::kernel::aes::vector_ctr::{BATCH, Keystream};
use crate::kernel::aes::{Counter, Ctr, KeyBytes};
use crate::kernel::block::{BLOCK_LEN, Block, read_padded};
use crate::kernel::ghash::Ghash;
use crate::kernel::ghash::hardware::{GhashKey, Hasher, RUN};
use crate::kernel::ghash::product::Sum;
use crate::kernel::lanes::{AesLanes, ClmulLanes};

#[derive(Clone, Copy)]
pub(crate) struct Fused<L> {
    aes: AesKey<L>,
    ghash: GhashKey<L>,
}

impl<L: AesLanes + ClmulLanes> Fused<L> {
    #[inline]
    pub(crate) fn new(lanes: L, key: KeyBytes<'_>) -> Self {
        lanes.enter(
            #[inline(always)]
            move || {
                let aes = AesKey::new(lanes, key);
                Self { ghash: GhashKey::new(lanes, aes.encrypt_block(0).to_le_bytes()), aes }
            },
        )
    }

    /// [`Gcm::update`], going on to the hash if there is a `last` block.
    #[inline(always)]
    fn process<const SEALING: bool>(
        &self,
        counter: Counter<'_>,
        state: u128,
        mut data: InOut<'_>,
        last: Option<u128>,
    ) -> u128 {
        let mut keystream = Keystream::new(&self.aes, counter);
        let mut hasher = Hasher::new(&self.ghash, state);
        let batches_len = data.len() - data.len() % (BATCH * L::BYTES);
        if batches_len > 0 {
            let batches = data.reborrow().take(batches_len);
            (keystream, hasher) = bulk::<L, SEALING>(keystream, hasher, batches);
        }
        if SEALING {
            keystream.apply_tail(data.reborrow().skip(batches_len));
            hasher.finish(&data.output()[batches_len.saturating_sub(BATCH * L::BYTES)..], last)
        } else {
            let tail = data.skip(batches_len);
            let state = hasher.finish(tail.input(), last);
            keystream.apply_tail(tail);
            state
        }
    }
}

impl<L: AesLanes + ClmulLanes> Gcm for Fused<L> {
    fn aes(&self) -> &impl Ctr {
        &self.aes
    }

    fn ghash(&self) -> &impl Ghash {
        &self.ghash
    }

    fn update<const SEALING: bool>(
        &self,
        counter: Counter<'_>,
        state: u128,
        data: InOut<'_>,
    ) -> u128 {
        self.aes.lanes.enter(
            #[inline(always)]
            move || self.process::<SEALING>(counter, state, data, None),
        )
    }

    #[inline]
    fn message<const SEALING: bool>(&self, j0: Counter<'_>, aad: &[u8], data: InOut<'_>) -> Block {
        self.aes.lanes.enter(
            #[inline(always)]
            move || {
                // The state after one block is that block.
                let state = if aad.len() <= BLOCK_LEN {
                    read_padded(aad).swap_bytes()
                } else {
                    self.ghash.absorb(0, aad)
                };
                let mask = self.aes.encrypt_block(j0.block());
                let lengths = length_block(aad.len() as u64, data.len() as u64);
                let hash = self.process::<SEALING>(j0.advanced(1), state, data, Some(lengths));
                (hash.swap_bytes() ^ mask).to_le_bytes()
            },
        )
    }
}

/// Applies the keystream to one or more whole batches and absorbs their ciphertext.
///
/// Opening hashes each batch while it decrypts it. Sealing has to hash the batch before, and so
/// leaves the last one for the caller to absorb.
#[inline(always)]
fn bulk<'a, L: AesLanes + ClmulLanes, const SEALING: bool>(
    mut keystream: Keystream<'a, L>,
    mut hasher: Hasher<'a, L>,
    mut data: InOut<'_>,
) -> (Keystream<'a, L>, Hasher<'a, L>) {
    const { assert!(RUN == 2 * BATCH) };
    let lanes = keystream.rounds.lanes;
    lanes.enter(
        #[inline(always)]
        move || {
            let batch_len = BATCH * L::BYTES;
            let mut previous = data.take(if SEALING { batch_len } else { 0 });
            if SEALING {
                keystream.apply_vectors::<BATCH>(&mut previous.reborrow());
            }
            // Two batches make a run. With an odd number, the first run is only a second half.
            let mut sum = Sum::new(lanes, L::FORMULA);
            while data.len() >= batch_len {
                let second_half = data.len() / batch_len % 2 == 1;
                let mut batch = data.take(batch_len);
                let ciphertext = if SEALING { previous.output() } else { batch.input() };
                let first_pair = usize::from(second_half) * BATCH / 2;
                let states =
                    interleave(&mut keystream, &mut hasher, &mut sum, first_pair, ciphertext);
                keystream.finish(states, batch.reborrow());
                if second_half {
                    hasher.end_run(sum);
                    sum = Sum::new(lanes, L::FORMULA);
                }
                previous = batch;
            }
            (keystream, hasher)
        },
    )
}

/// Takes a batch of counter blocks up to their last round, and hashes a batch of `ciphertext`
/// between the rounds.
#[inline(always)]
fn interleave<L: AesLanes + ClmulLanes>(
    keystream: &mut Keystream<'_, L>,
    hasher: &mut Hasher<'_, L>,
    sum: &mut Sum<L>,
    first_pair: usize,
    ciphertext: &[u8],
) -> [L::Vector; BATCH] {
    let rounds = keystream.rounds;
    let mut states = keystream.counter_blocks();
    rounds.whiten(&mut states);
    rounds.round(1, &mut states);
    for pair in 0..BATCH / 2 {
        hasher.absorb_pair(sum, first_pair + pair, &ciphertext[2 * pair * L::BYTES..]);
        rounds.round(2 + 2 * pair, &mut states);
        rounds.round(3 + 2 * pair, &mut states);
    }
    rounds.longer_key_rounds(&mut states);
    states
}

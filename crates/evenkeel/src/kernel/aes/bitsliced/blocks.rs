//! Blocks in memory, in both directions.

use super::{AesKey, BATCH, Bits, Cipher, few, slice_keys};
use crate::kernel::modes::{Decrypt, Encrypt, siv};
use crate::lanes::block::Block;
use crate::lanes::{AesLanes, ShuffleLanes};
use crate::mem::Scratch;

/// Up to this many blocks, shuffled rounds in pairs are quicker than a batch.
const FEW: usize = 4;

impl<L: AesLanes + ShuffleLanes> Encrypt for AesKey<L> {
    fn encrypt_blocks(&self, blocks: &mut [Block]) {
        let (lanes, rounds, rest) = (self.0.lanes, self.0.rounds(), blocks.len() % BATCH);
        let (many, rest) = blocks.split_at_mut(blocks.len() - if rest > FEW { 0 } else { rest });
        if !many.is_empty() {
            self.in_batches(
                many,
                #[inline(always)]
                |cipher, blocks| {
                    let mut planes = [Bits { lanes, vector: lanes.zero() }; 8];
                    cipher.start(blocks, &mut planes);
                    cipher.finish(&mut planes, 1)
                },
            );
        }
        lanes.enter(
            #[inline(always)]
            || {
                let (pairs, last) = rest.as_chunks_mut::<2>();
                for [a, b] in pairs {
                    let states = few(rounds, [lanes.load(a), lanes.load(b)]);
                    (*a, *b) = (lanes.first_lane(states[0]), lanes.first_lane(states[1]));
                }
                for block in last {
                    *block = lanes.first_lane(few(rounds, [lanes.load(block)])[0]);
                }
            },
        );
    }

    fn siv_keystream(&self, mode: &mut siv::Keystream<'_>) {
        self.begin_siv(mode);
        self.encrypting(mode);
    }
}

/// No mode decrypts one block after another, so there are no shuffled rounds for that.
impl<L: AesLanes + ShuffleLanes> Decrypt for AesKey<L> {
    fn decrypt_blocks(&self, blocks: &mut [Block]) {
        self.in_batches(
            blocks,
            #[inline(always)]
            |cipher, blocks| cipher.decrypt(blocks),
        );
    }
}

impl<L: AesLanes + ShuffleLanes> AesKey<L> {
    /// Fills up the last batch with zeros.
    #[inline(always)]
    fn in_batches(
        &self,
        blocks: &mut [Block],
        work: impl Fn(Cipher<'_, L>, [L::Vector; BATCH]) -> [L::Vector; BATCH],
    ) {
        let (lanes, rounds) = (self.0.lanes, self.0.rounds());
        let mut scratch = Scratch::new();
        lanes.enter(
            #[inline(always)]
            || {
                let mut keys = slice_keys(rounds, &mut scratch);
                let cipher = Cipher { rounds, keys: keys.as_mut_slice() };
                for batch in blocks.chunks_mut(BATCH) {
                    let mut vectors = [lanes.zero(); BATCH];
                    for (index, vector) in vectors.iter_mut().enumerate() {
                        if let Some(block) = batch.get(index) {
                            *vector = lanes.load(block);
                        }
                    }
                    for (index, vector) in work(cipher, vectors).into_iter().enumerate() {
                        if let Some(block) = batch.get_mut(index) {
                            lanes.store(vector, block);
                        }
                    }
                }
            },
        );
    }
}

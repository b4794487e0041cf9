//! CBC (SP 800-38A, section 6.2) on whole blocks. Each direction gives the last block of
//! ciphertext, which is the IV of whatever follows.

use super::{Batches, Cipher, Mode, Parallel, load_states};
use crate::lanes::Lanes;
use crate::lanes::block::{BLOCK_LEN, Block};
use crate::mem::InOut;

pub(crate) struct Encryption<'a> {
    pub(crate) iv: &'a Block,
    pub(crate) data: InOut<'a>,
}

impl Mode for &mut Encryption<'_> {
    type Output = Block;

    /// The next block goes into the last round key, so the chain has nothing but rounds.
    #[inline(always)]
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) -> Block {
        let (iv, mut data, cipher) = (self.iv, self.data.reborrow(), cipher.single());
        let (lanes, first_key) = (cipher.lanes(), cipher.first_key());
        if data.len() < BLOCK_LEN {
            return *iv;
        }
        let mut state = [lanes.xor3(lanes.load(iv), first_key, lanes.load(data.input()))];
        loop {
            let mut block = data.take(BLOCK_LEN);
            let is_last = data.len() < BLOCK_LEN;
            let next = if is_last { lanes.zero() } else { lanes.load(data.input()) };
            let mask = lanes.xor(next, first_key);
            cipher.middle(&mut state, 1);
            state = [cipher.last_onto(state[0], mask)];
            let ciphertext = lanes.xor(state[0], mask);
            lanes.store(ciphertext, block.output());
            if is_last {
                return lanes.first_lane(ciphertext);
            }
        }
    }
}

pub(crate) struct Decryption<'a> {
    pub(crate) iv: &'a Block,
    pub(crate) data: InOut<'a>,
}

impl Mode for &mut Decryption<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) -> Block {
        let mut previous = Previous(*self.iv);
        previous.run_all::<C, BATCH>(cipher, &mut self.data.reborrow());
        previous.0
    }
}

/// The block of ciphertext before the next.
struct Previous(Block);

impl Parallel for Previous {
    #[inline(always)]
    fn run<C: Cipher, const N: usize>(&mut self, cipher: C, mut batches: Batches<'_, '_, C, N>) {
        let (lanes, bytes) = (cipher.lanes(), C::Lanes::BYTES);
        while let Some((count, mut data)) = batches.next() {
            let mut states = load_states::<C, N>(cipher, count, data.input());
            cipher.middle(&mut states, count);
            let mut mask = lanes.shift_lane_in(lanes.load(data.input()), &self.0);
            self.0 = data.input()[count * bytes - BLOCK_LEN..].as_chunks().0[0];
            for (index, &state) in states[..count].iter().enumerate() {
                let plaintext = cipher.last_onto(state, mask);
                // In place, the store would overwrite the start of the next mask.
                if index + 1 < count {
                    mask = lanes.load(&data.input()[(index + 1) * bytes - BLOCK_LEN..]);
                }
                lanes.store(plaintext, &mut data.output()[index * bytes..]);
            }
        }
    }
}

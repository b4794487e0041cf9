//! AES-CCM. Without round instructions a second block in flight is not free, so the MAC runs by
//! itself, and the keystream is made in batches.

use super::{Lengths, Steps};
use crate::aead::AesCcm;
use crate::kernel::aes::{Counter, Ctr};
use crate::kernel::modes::cbc_mac::CbcMac;
use crate::kernel::modes::{Encrypt, ccm};
use crate::lanes::block::{BLOCK_LEN, Block, xor};
use crate::mem::{InOut, guard};

#[derive(Clone, Copy)]
pub(crate) struct State {
    mac: CbcMac,
    /// Counter block 0. The limits keep a count from carrying out of its field.
    counter: Block,
    blocks_done: usize,
}

impl Steps for AesCcm {
    type State = State;

    #[inline(always)]
    fn guarded<T>(work: impl FnOnce() -> T) -> T {
        guard::<768, _>(work)
    }

    fn start(&self, nonce: &[u8], Lengths { aad, data }: Lengths, tag_len: usize) -> State {
        let blocks = ccm::first_blocks(nonce, tag_len, aad > 0, data);
        let [counter, first] = blocks.map(u128::to_le_bytes);
        let mac = CbcMac { state: first, filled: BLOCK_LEN };
        let mut state = State { mac, counter, blocks_done: 0 };
        if aad > 0 {
            let (prefix, prefix_len) = ccm::length_prefix(aad);
            self.absorb(&mut state, &prefix.to_le_bytes()[..prefix_len]);
        }
        state
    }

    #[inline(never)]
    fn absorb(&self, state: &mut State, aad: &[u8]) {
        state.mac.absorb(&*self.0.0, aad);
    }

    fn apply(&self, state: &mut State, sealing: bool, mut data: InOut<'_>) {
        // This pads the associated data to a whole block.
        state.mac.filled = BLOCK_LEN;
        if sealing {
            self.absorb(state, data.input());
        }
        let [prefix @ .., a, b, c, d] = state.counter;
        let first = Counter::public(&prefix, u32::from_be_bytes([a, b, c, d]));
        self.0.0.apply_keystream(first.advanced(state.blocks_done).advanced(1), data.reborrow());
        state.blocks_done += data.len() / BLOCK_LEN;
        if !sealing {
            self.absorb(state, data.output());
        }
    }

    fn tag(&self, state: &mut State, _: Lengths) -> Block {
        let mut blocks = [state.mac.state, state.counter];
        Encrypt::encrypt_blocks(&*self.0.0, &mut blocks);
        xor(blocks[0], blocks[1])
    }
}

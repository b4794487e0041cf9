//! CBC-MAC, which CCM is built on, and CMAC (SP 800-38B).
//!
//! The state is kept one encryption behind the standard's: absorbing block `X` makes it
//! `E(state) ^ X`. So the last block can still be changed, as CMAC needs, or be encrypted beside
//! another, as CCM likes.

use super::{Cipher, Encrypt, Mode, OpenModes, Vector, pad};
use crate::lanes::Lanes;
use crate::lanes::block::{BLOCK_LEN, Block, double, read_padded};

/// A CBC-MAC over bytes that come in pieces.
#[derive(Clone, Copy)]
pub(crate) struct CbcMac {
    pub(crate) state: Block,
    /// How much of the last block has been given. The rest counts as zeros.
    pub(crate) filled: usize,
}

impl CbcMac {
    const EMPTY: Self = Self { state: [0; _], filled: 0 };

    #[inline(always)]
    pub(crate) fn absorb(&mut self, key: &impl OpenModes, bytes: &[u8]) {
        key.absorb(&mut Absorb { mac: self, bytes });
    }
}

pub(crate) struct Absorb<'a> {
    mac: &'a mut CbcMac,
    bytes: &'a [u8],
}

impl Mode for &mut Absorb<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) {
        let (mac, bytes, cipher) = (&mut *self.mac, self.bytes, cipher.single());
        let (lanes, first_key) = (cipher.lanes(), cipher.first_key());
        let mut state = lanes.xor(lanes.load(&mac.state), first_key);
        let (head, rest) = bytes.split_at(bytes.len().min(BLOCK_LEN - mac.filled));
        if !head.is_empty() {
            state = lanes.xor(state, lanes.splat(read_padded(head) << (8 * mac.filled)));
        }
        mac.state = lanes.first_lane(lanes.xor(absorb_all(cipher, state, rest), first_key));
        mac.filled = match rest.len().checked_sub(1) {
            Some(last) => last % BLOCK_LEN + 1,
            None => mac.filled + head.len(),
        };
    }
}

/// Absorbs `block` into a state that has the first round key added, as the result has.
#[inline(always)]
pub(super) fn absorb<C: Cipher>(cipher: C, state: Vector<C>, block: Vector<C>) -> Vector<C> {
    let mut states = [state];
    cipher.middle(&mut states, 1);
    cipher.last_onto(states[0], cipher.lanes().xor(block, cipher.first_key()))
}

/// The same for `bytes`, padded with zeros to whole blocks.
#[inline(always)]
pub(super) fn absorb_all<C: Cipher>(cipher: C, mut state: Vector<C>, bytes: &[u8]) -> Vector<C> {
    for block in bytes.chunks(BLOCK_LEN) {
        state = absorb(cipher, state, cipher.lanes().load_partial(block));
    }
    state
}

/// As a [`Mode`], it gives the tag and starts the next message.
#[derive(Clone, Copy)]
pub(crate) struct Cmac {
    /// The standard's `K1` and `K2`.
    subkeys: [Block; 2],
    pub(crate) mac: CbcMac,
}

impl Cmac {
    #[inline(always)]
    pub(crate) fn new(key: &impl Encrypt) -> Self {
        let first = double(key.encrypt_block([0; _]));
        Self { subkeys: [first, double(first)], mac: CbcMac::EMPTY }
    }
}

impl Mode for &mut Cmac {
    type Output = Block;

    #[inline(always)]
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) -> Block {
        let (cipher, lanes) = (cipher.single(), cipher.single().lanes());
        let mask = match self.mac.filled {
            BLOCK_LEN => lanes.load(&self.subkeys[0]),
            len => pad(lanes, lanes.load(&self.subkeys[1]), len),
        };
        let [tag] = cipher.whole([lanes.xor(lanes.load(&self.mac.state), mask)]);
        self.mac = CbcMac::EMPTY;
        lanes.first_lane(tag)
    }
}

//! XTS (IEEE 1619, section 5). Block `j` is masked before and after the cipher with its *tweak*,
//! which is the first tweak times `x^j`, read little-endian, modulo `x^128 + x^7 + x^2 + x + 1`.
//!
//! Doubling would make each tweak wait for the last. So eight are kept, and each steps by `x^8`: it
//! moves up a byte, and the byte that leaves comes back times `x^7 + x^2 + x + 1`. That product has
//! 15 bits, and does not reach the tweak's top half within eight steps. So the products for eight
//! steps are made at once, and a step is two shuffles and an XOR.

use super::{Batches, Cipher, Decrypt, Mode, Parallel};
use crate::lanes::block::{BLOCK_LEN, Block};
use crate::lanes::{Lanes, unroll};
use crate::mem::{InOut, opaque, scrubbed};

/// The most bytes in a data unit (SP 800-38E, section 4).
pub(crate) const MAX_LEN: usize = BLOCK_LEN << 20;

/// How many tweaks are kept, and for how many steps their products are.
const KEPT: usize = 8;
const STEPS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Encrypt,
    Decrypt,
}

/// A data unit of at least a block, whose first tweak is `tweak`.
#[inline(always)]
pub(crate) fn data_unit(
    key: &impl Decrypt,
    way: Direction,
    tweak: &mut Block,
    mut data: InOut<'_>,
) {
    let blocks = |tweak: &mut Block, data: InOut<'_>| match way {
        Direction::Encrypt => key.encrypting(&mut Blocks { tweak, data }),
        Direction::Decrypt => key.decrypting(&mut Blocks { tweak, data }),
    };
    let stolen = data.len() % BLOCK_LEN;
    let stealing = if stolen == 0 { 0 } else { BLOCK_LEN + stolen };
    blocks(tweak, data.take(data.len() - stealing));
    if stolen == 0 {
        return;
    }
    scrubbed::<384, _>(|| {
        // Ciphertext stealing (sections 5.3.2 and 5.4.2). Decryption takes the tweaks in reverse.
        let mut tweaks = [*tweak, times_x(u128::from_le_bytes(*tweak), 1).to_le_bytes()];
        if way == Direction::Decrypt {
            tweaks.reverse();
        }
        let mut whole = data.take(BLOCK_LEN);
        blocks(&mut tweaks[0], whole.reborrow());
        for (index, byte) in whole.output()[..stolen].iter_mut().enumerate() {
            data.output()[index] = core::mem::replace(byte, data.input()[index]);
        }
        blocks(&mut tweaks[1], InOut::in_place(whole.output()));
    });
}

/// `tweak` times `x^power`, for a power from 1 to 8.
#[inline(always)]
fn times_x(tweak: u128, power: usize) -> u128 {
    let reduced = if power == 1 {
        opaque((tweak.cast_signed() >> 127) as usize) & 0x87
    } else {
        let top = opaque((tweak >> (128 - power)) as usize);
        top ^ (top << 1) ^ (top << 2) ^ (top << 7)
    };
    (tweak << power) ^ reduced as u128
}

/// Whole blocks. It leaves `tweak` as that of the block after them.
struct Blocks<'a> {
    tweak: &'a mut Block,
    data: InOut<'a>,
}

impl Mode for &mut Blocks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) {
        let mut tweaks = Tweaks { next: [[0; _]; _], products: [[0; _]; _], done: 0 };
        tweaks.start(cipher.lanes(), self.tweak);
        tweaks.run_all::<C, BATCH>(cipher, &mut self.data.reborrow());
        *self.tweak = tweaks.next[tweaks.done % KEPT];
    }
}

#[repr(C, align(64))]
struct Tweaks {
    /// That of block `j` is in slot `j % KEPT`.
    next: [Block; KEPT],
    /// For each slot, what its next steps bring back, in 16-bit words from the first step on.
    products: [Block; KEPT],
    /// Blocks.
    done: usize,
}

/// A byte of an order for [`Lanes::shuffle`] that gives zero.
const Z: u8 = 0x80;
const UP_A_BYTE: Block = [Z, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];
const TOP_BYTES_AS_WORDS: Block = [15, Z, 14, Z, 13, Z, 12, Z, 11, Z, 10, Z, 9, Z, 8, Z];
/// Each takes one word, and puts it first.
const ONE_WORD: [Block; STEPS] = {
    let (mut orders, mut word) = ([[Z; _]; _], 0);
    while word < STEPS {
        (orders[word][0], orders[word][1]) = (2 * word as u8, 2 * word as u8 + 1);
        word += 1;
    }
    orders
};

impl Tweaks {
    /// Each vector is put together in registers, since loading one from narrower stores would stall.
    #[inline(always)]
    fn start<L: Lanes>(&mut self, lanes: L, first: &Block) {
        let mut tweaks = [u128::from_le_bytes(*first); KEPT];
        for slot in 1..KEPT {
            tweaks[slot] = times_x(tweaks[slot - 1], 1);
        }
        for slot in (0..KEPT).step_by(L::LANES) {
            let mut vector = lanes.zero();
            for &tweak in tweaks[slot..][..L::LANES].iter().rev() {
                vector = lanes.shift_lane_in(vector, &lanes.first_lane(lanes.splat(tweak)));
            }
            lanes.store(lanes.pin(vector), self.next[slot..].as_flattened_mut());
        }
    }

    /// No product outgrows its 16 bits, so adding wider words shifts each by itself.
    #[inline(always)]
    fn make_products<L: Lanes>(&mut self, lanes: L) {
        for slot in (0..KEPT).step_by(L::LANES) {
            let tweaks = lanes.load(self.next[slot..].as_flattened());
            let mut shifted = [lanes.shuffle(tweaks, &TOP_BYTES_AS_WORDS); 8];
            for bits in 1..8 {
                shifted[bits] = lanes.add_words(shifted[bits - 1], shifted[bits - 1]);
            }
            let products = lanes.xor(lanes.xor3(shifted[0], shifted[1], shifted[2]), shifted[7]);
            lanes.store(products, self.products[slot..].as_flattened_mut());
        }
    }

    /// Gives the tweaks from `slot` on, and moves them on by `step`, which counts from the products.
    #[inline(always)]
    fn take<L: Lanes>(&mut self, lanes: L, slot: usize, step: usize) -> L::Vector {
        let tweaks = lanes.load(self.next[slot..].as_flattened());
        let products = lanes.load(self.products[slot..].as_flattened());
        let next =
            lanes.xor(lanes.shuffle(tweaks, &UP_A_BYTE), lanes.shuffle(products, &ONE_WORD[step]));
        lanes.store(next, self.next[slot..].as_flattened_mut());
        tweaks
    }

    /// [`Self::take`] in integers, for lanes whose shuffles are loops over bytes.
    #[inline(always)]
    fn take_one(&mut self, slot: usize) -> Block {
        let next = times_x(u128::from_le_bytes(self.next[slot]), KEPT);
        core::mem::replace(&mut self.next[slot], next.to_le_bytes())
    }
}

impl Parallel for Tweaks {
    #[inline(always)]
    fn run<C: Cipher, const N: usize>(
        &mut self,
        mut cipher: C,
        mut batches: Batches<'_, '_, C, N>,
    ) {
        let (lanes, bytes, width) = (cipher.lanes(), C::Lanes::BYTES, C::Lanes::LANES);
        while let Some((count, mut data)) = batches.next() {
            // The mask changes nothing, but shows the compiler which slots a batch has.
            let first = (self.done % (KEPT * STEPS)) & !(N * width - 1);
            if first == 0 && !C::BUFFERED {
                self.make_products(lanes);
            }
            self.done += count * width;

            cipher.hide_key();
            let (mut states, mut last_keys) = ([cipher.first_key(); N], [cipher.last_key(); N]);
            if C::BUFFERED {
                // Its batch is large, so the tweaks wait in the output and not on the stack.
                for (index, state) in states[..count].iter_mut().enumerate() {
                    let tweak = self.take_one((first + index) % KEPT);
                    let input = lanes.load(&data.input()[index * bytes..]);
                    *state = lanes.xor3(*state, lanes.load(&tweak), input);
                    data.output()[index * bytes..][..BLOCK_LEN].copy_from_slice(&tweak);
                }
            } else {
                const { assert!(C::BUFFERED || N <= 8) };
                unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
                    if let Some((state, last_key)) = states.get_mut(index).zip(last_keys.get_mut(index)) {
                        let block = first + index * width;
                        let tweaks = self.take(lanes, block % KEPT, block / KEPT);
                        let input = lanes.load(&data.input()[index * bytes..]);
                        *state = lanes.pin(lanes.xor3(*state, tweaks, input));
                        *last_key = lanes.xor(*last_key, tweaks);
                    }
                });
            }
            cipher.middle(&mut states, count);
            for index in 0..count {
                let output = &mut data.output()[index * bytes..];
                let vector = match C::BUFFERED {
                    true => cipher.last_onto(states[index], lanes.load(output)),
                    false => cipher.last(states[index], last_keys[index]),
                };
                lanes.store(vector, output);
            }
        }
    }
}

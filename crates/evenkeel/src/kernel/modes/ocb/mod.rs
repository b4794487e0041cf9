//! OCB3 (RFC 7253), with its names for values.
//!
//! The offset of block `i` is that of the block before, XORed with `L[ntz(i)]`. In a batch of `n`
//! blocks that follows a multiple of `n`, only the last index has a `ntz` that depends on the
//! batch's place. So each offset is the one before the batch XORed with a constant, and no block
//! waits for another.

pub(crate) mod resumable;

use super::{Batches, Cipher, Decrypt, Encrypt, MAX_BATCH, Mode, Parallel, Vector, pad};
use crate::lanes::block::{BLOCK_LEN, Block, double, read_padded, xor};
use crate::lanes::{Lanes, unroll};
use crate::mem::{InOut, Secret, opaque_ref, scrubbed};

/// An index has this many bits.
const INDEX_BITS: usize = 32;

/// The most bytes of data, and of associated data.
pub(crate) const MAX_LEN: u64 = (1 << INDEX_BITS) * BLOCK_LEN as u64 - 1;

/// What OCB derives from a key alone.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Masks {
    /// From offset 0 to offset 1, 2 and on.
    steps: [Block; MAX_BATCH],
    l: [Block; INDEX_BITS],
    l_star: Block,
    l_dollar: Block,
}

impl Masks {
    pub(crate) const BLANK: Self =
        Self { steps: [[0; _]; _], l: [[0; _]; _], l_star: [0; _], l_dollar: [0; _] };

    pub(crate) fn expand(&mut self, key: &impl Encrypt) {
        key.encrypt_blocks(core::slice::from_mut(&mut self.l_star));
        self.l_dollar = double(self.l_star);
        let mut previous = &self.l_dollar;
        for l in &mut self.l {
            *l = double(*previous);
            previous = l;
        }
        // Written out, because as a loop its time on a Zen 3 differed from key to key.
        let mut sum = [0; _];
        unroll!(high in [0, 1, 2, 3] {
            unroll!(low in [0, 1, 2, 3, 4, 5, 6, 7] {
                let index = 8 * high + low;
                sum = xor(sum, self.l[(index + 1).trailing_zeros() as usize]);
                self.steps[index] = sum;
            });
        });
        const { assert!(MAX_BATCH == 32) };
    }

    /// Encrypts or decrypts (sections 4.2 and 4.3), and returns the right 16-byte tag.
    #[inline(always)]
    pub(crate) fn message<const SEALING: bool>(
        &self,
        key: &impl Decrypt,
        nonce: &[u8; 12],
        aad: &[u8],
        data: InOut<'_>,
    ) -> Block {
        let (blocks, rest) = aad.as_chunks();
        let hash = &mut *Secret::new(Sums::default());
        if !blocks.is_empty() {
            scrubbed::<640, _>(|| self.hash(key, 0, blocks, hash));
        }
        let message = &mut Message::<SEALING> { masks: self, nonce, hash, aad_end: rest, data };
        if SEALING { key.encrypting(message) } else { key.decrypting(message) }
    }

    /// Section 4.1, on whole blocks, of which `index` came before.
    #[inline(never)]
    fn hash(&self, key: &impl Encrypt, mut index: u32, blocks: &[Block], sums: &mut Sums) {
        let (mut masked, Sums { offset, sum }) = (Secret::new([[0; _]; 8]), sums);
        for blocks in blocks.chunks(8) {
            for (masked, block) in masked.iter_mut().zip(blocks) {
                index += 1;
                *offset = xor(*offset, *self.l_for(index));
                *masked = xor(*block, *offset);
            }
            key.encrypt_blocks(&mut masked[..blocks.len()]);
            *sum = masked[..blocks.len()].iter().copied().fold(*sum, xor);
        }
    }

    /// From the offset before a batch to those of its vector `index`.
    #[inline(always)]
    fn step<L: Lanes>(&self, lanes: L, index: usize) -> L::Vector {
        lanes.load(self.steps[index * L::LANES..].as_flattened())
    }

    #[inline(always)]
    fn l_for(&self, index: u32) -> &Block {
        &self.l[index.trailing_zeros() as usize % INDEX_BITS]
    }
}

/// The last offset, and the sum of the plaintext or of the hash's terms.
#[derive(Clone, Copy, Default)]
struct Sums {
    offset: Block,
    sum: Block,
}

/// A message whose associated data has been hashed, but for less than a block at its end.
struct Message<'a, const SEALING: bool> {
    masks: &'a Masks,
    nonce: &'a [u8; 12],
    hash: &'a Sums,
    aad_end: &'a [u8],
    data: InOut<'a>,
}

impl<const SEALING: bool> Mode for &mut Message<'_, SEALING> {
    type Output = Block;

    #[inline(always)]
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) -> Block {
        let (masks, forward, mut data) = (self.masks, cipher.forward(), self.data.reborrow());
        let (sums, hash) = masks.begin(forward, self.nonce, *self.hash, self.aad_end);
        let mut blocks = Blocks::<SEALING> { masks, index: 0, sums };
        blocks.run_all::<C, BATCH>(cipher, &mut data);
        let ends = masks.last_block(forward, SEALING, blocks.sums, data);
        masks.tag(forward, ends, hash)
    }
}

/// The steps around the whole blocks of a message. Each takes a cipher that encrypts, at one lane.
impl Masks {
    /// The sums before the first block, and the hash of the associated data.
    #[inline(always)]
    fn begin<C: Cipher>(
        &self,
        forward: C,
        nonce: &[u8; 12],
        hash: Sums,
        aad_end: &[u8],
    ) -> (Sums, Vector<C>) {
        let lanes = forward.lanes();
        // The nonce's block for a 16-byte tag, beside the last term of the hash.
        let nonce = (read_padded(nonce).swap_bytes() >> 32) | (1 << 96);
        let padded = pad(lanes, lanes.load_partial(aad_end), aad_end.len());
        let [top, term] = forward.whole([
            lanes.splat((nonce & !63).swap_bytes()),
            lanes.xor3(padded, lanes.load(&hash.offset), lanes.load(&self.l_star)),
        ]);
        let mut hash = lanes.load(&hash.sum);
        if !aad_end.is_empty() {
            hash = lanes.xor(hash, term);
        }
        let offset = first_offset(lanes.first_lane(top), nonce as u32 % 64);
        (Sums { offset: lanes.first_lane(lanes.splat(offset)), sum: [0; _] }, hash)
    }

    /// Works on `data`, which is less than a block, and gives the XOR of the last offset and sum.
    #[inline(always)]
    fn last_block<C: Cipher>(
        &self,
        forward: C,
        sealing: bool,
        sums: Sums,
        mut data: InOut<'_>,
    ) -> Vector<C> {
        let lanes = forward.lanes();
        let (mut offset, mut sum) = (lanes.load(&sums.offset), lanes.load(&sums.sum));
        if data.len() > 0 {
            offset = lanes.xor(offset, lanes.load(&self.l_star));
            let input = lanes.load_partial(data.input());
            let output = lanes.xor(input, forward.whole([offset])[0]);
            lanes.store_partial(output, data.output());
            let plaintext = if sealing { input } else { lanes.truncate(output, data.len()) };
            sum = lanes.xor(sum, pad(lanes, plaintext, data.len()));
        }
        lanes.xor(sum, offset)
    }

    #[inline(always)]
    fn tag<C: Cipher>(&self, forward: C, ends: Vector<C>, hash: Vector<C>) -> Block {
        let lanes = forward.lanes();
        let [tag] = forward.whole([lanes.xor(ends, lanes.load(&self.l_dollar))]);
        lanes.first_lane(lanes.xor(tag, hash))
    }
}

/// `Offset_0`, read little-endian. `bottom` is of the nonce, so it may set the amount of a shift.
#[inline(always)]
fn first_offset(top: Block, bottom: u32) -> u128 {
    let top = u128::from_be_bytes(top);
    let stretch = (top ^ (top << 8)) >> 64;
    ((top << bottom) | ((stretch << bottom) >> 64)).swap_bytes()
}

/// The whole blocks of a message, of which `index` are done.
struct Blocks<'a, const SEALING: bool> {
    masks: &'a Masks,
    index: u32,
    sums: Sums,
}

impl<const SEALING: bool> Parallel for Blocks<'_, SEALING> {
    /// XORs take turns from the rounds, so there are four for each vector and few besides.
    #[inline(always)]
    fn run<C: Cipher, const N: usize>(
        &mut self,
        mut cipher: C,
        mut batches: Batches<'_, '_, C, N>,
    ) {
        let (lanes, bytes) = (cipher.lanes(), C::Lanes::BYTES);
        let both_keys = lanes.pin(lanes.xor(cipher.first_key(), cipher.last_key()));
        // The offset before a batch, with the first key.
        let mut base = lanes.xor(lanes.broadcast(&self.sums.offset), cipher.first_key());
        let mut sum = lanes.only_lane(lanes.broadcast(&self.sums.sum), 0);
        while let Some((count, mut data)) = batches.next() {
            // The table's last step is right for the first batch. `fix` makes it right for this one.
            let (masks, blocks) = (self.masks, count * C::Lanes::LANES);
            self.index += blocks as u32;
            let [usual, actual] = [masks.l_for(blocks as u32), masks.l_for(self.index)];
            let fix = lanes.xor(lanes.broadcast(usual), lanes.broadcast(actual));
            let last_step =
                lanes.xor(masks.step(lanes, count - 1), lanes.only_lane(fix, C::Lanes::LANES - 1));

            let mut states = [base; N];
            for (index, state) in states[..count].iter_mut().enumerate() {
                let step = if index + 1 == count { last_step } else { masks.step(lanes, index) };
                *state = lanes.xor3(lanes.load(&data.input()[index * bytes..]), *state, step);
            }
            let last_base = lanes.pin(lanes.xor(base, both_keys));
            base = lanes.pin(lanes.xor3(base, fix, lanes.broadcast(&masks.steps[blocks - 1])));

            // There are too few registers to keep the keys, the input and the steps.
            cipher.hide_key();
            let (input, masks) = (opaque_ref(&data.input()[..count * bytes]), opaque_ref(masks));
            cipher.middle_beside(
                &mut states,
                count,
                #[inline(always)]
                |index| {
                    if SEALING {
                        sum =
                            lanes.pin(lanes.xor(sum, lanes.load(&input[index * bytes..][..bytes])));
                    }
                },
            );
            for (index, &state) in states[..count].iter().enumerate() {
                let step = if index + 1 == count { last_step } else { masks.step(lanes, index) };
                let output = cipher.last(state, lanes.xor(last_base, step));
                lanes.store(output, &mut data.output()[index * bytes..]);
                if !SEALING {
                    sum = lanes.xor(sum, output);
                }
            }
            self.masks = masks;
        }
        self.sums.offset = lanes.first_lane(lanes.xor(base, cipher.first_key()));
        self.sums.sum = lanes.first_lane(lanes.xor_lanes(sum));
    }
}

//! Modes of a 128-bit block cipher, each written once for every backend.
//!
//! A [`Mode`] is a loop that is generic over a [`Cipher`]. On round instructions the two are inlined
//! into one entry point, and the states stay in registers. All other keys, a firmware's peripheral
//! among them, share one more copy of each mode, which calls the cipher on a [`buffered`] batch.

pub(crate) mod buffered;
pub(crate) mod cbc;
pub(crate) mod cbc_mac;
pub(crate) mod ccm;
pub(crate) mod ecb;
pub(crate) mod key_wrap;
pub(crate) mod ocb;
pub(crate) mod siv;
pub(crate) mod xts;

use core::marker::PhantomData;

use super::aes::Ctr;
use crate::lanes::Lanes;
use crate::lanes::block::{BLOCK_LEN, Block};
use crate::mem::InOut;
use buffered::Buffered;

/// The most blocks in any backend's batch.
const MAX_BATCH: usize = 32;

pub(crate) type Vector<C> = <<C as Cipher>::Lanes as Lanes>::Vector;

/// One direction of a cipher, as three steps: a block `x` becomes
/// `last(middle(x ^ first_key), last_key)`. They are apart so that a mode can fold its own XORs into
/// the first and the last round key, which takes them off the chain of rounds.
pub(crate) trait Cipher: Copy {
    type Lanes: Lanes;
    /// The same at one lane.
    type Single: Cipher;
    /// The same at one lane, and encrypting.
    type Forward: Cipher;

    /// Whether `middle` is a call that takes any number of states.
    const BUFFERED: bool = false;

    fn lanes(self) -> Self::Lanes;
    fn single(self) -> Self::Single;
    fn forward(self) -> Self::Forward;
    fn first_key(self) -> Vector<Self>;
    /// Works on at least the first `count` states.
    #[inline(always)]
    fn middle<const N: usize>(self, states: &mut [Vector<Self>; N], count: usize) {
        self.middle_beside(states, count, |_| {});
    }
    /// The same, with `work` on each index below `count` spread among the rounds.
    fn middle_beside<const N: usize>(
        self,
        states: &mut [Vector<Self>; N],
        count: usize,
        work: impl FnMut(usize),
    );
    fn last_key(self) -> Vector<Self>;
    fn last(self, state: Vector<Self>, key: Vector<Self>) -> Vector<Self>;

    /// See [`opaque_ref`](crate::mem::opaque_ref).
    #[inline(always)]
    fn hide_key(&mut self) {}

    /// The result, XORed with `mask`.
    #[inline(always)]
    fn last_onto(self, state: Vector<Self>, mask: Vector<Self>) -> Vector<Self> {
        self.last(state, self.lanes().xor(self.last_key(), mask))
    }

    /// All three steps, on a few vectors.
    #[inline(always)]
    fn whole<const N: usize>(self, mut states: [Vector<Self>; N]) -> [Vector<Self>; N] {
        for state in &mut states {
            *state = self.lanes().xor(*state, self.first_key());
        }
        self.middle(&mut states, N);
        for state in &mut states {
            *state = self.last(*state, self.last_key());
        }
        states
    }
}

/// Work for a cipher. `run` and all that it calls are `#[inline(always)]`.
///
/// One of more than two words is lent. A copy would load its fields in pairs, and so wait for their
/// stores to retire, which keeps short calls from overlapping.
pub(crate) trait Mode {
    type Output;

    /// `BATCH` vectors in flight keep `cipher` busy. It is a power of two.
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) -> Self::Output;
}

/// A key that can encrypt. Only round instructions have a reason to override `encrypting`.
pub(crate) trait Encrypt {
    fn encrypt_blocks(&self, blocks: &mut [Block]);

    fn encrypting<M: Mode>(&self, mode: M) -> M::Output {
        let encrypt = |blocks: &mut [Block]| self.encrypt_blocks(blocks);
        buffered::run(Buffered { cipher: &encrypt, forward: &encrypt }, mode)
    }

    /// [`Self::encrypting`], unless a key has a quicker way for this mode.
    #[inline(always)]
    fn siv_keystream(&self, mode: &mut siv::Keystream<'_>) {
        self.encrypting(mode);
    }

    fn encrypt_block(&self, mut block: Block) -> Block {
        self.encrypt_blocks(core::slice::from_mut(&mut block));
        block
    }
}

/// The same for the inverse cipher.
pub(crate) trait Decrypt: Encrypt {
    fn decrypt_blocks(&self, blocks: &mut [Block]);

    fn decrypting<M: Mode>(&self, mode: M) -> M::Output {
        let cipher = &|blocks: &mut [Block]| self.decrypt_blocks(blocks);
        buffered::run(Buffered { cipher, forward: &|blocks| self.encrypt_blocks(blocks) }, mode)
    }
}

/// The modes that an outside cipher may run too. Their public types are generic, and these methods
/// are not, so that the loops are compiled with this crate's settings and not with the user's.
pub(crate) trait OpenModes: Encrypt + Ctr {
    fn absorb(&self, mode: &mut cbc_mac::Absorb<'_>);
    fn finish_cmac(&self, mode: &mut cbc_mac::Cmac) -> Block;
    fn ccm(&self, mode: &mut ccm::Message<'_>) -> Block;
}

/// A mode whose blocks do not wait for each other's rounds.
trait Parallel {
    /// Works on each of `batches`. They follow a whole number of batches of that size.
    fn run<C: Cipher, const N: usize>(&mut self, cipher: C, batches: Batches<'_, '_, C, N>);

    /// Works on all the whole blocks of `data`, and leaves it with the rest.
    #[inline(always)]
    fn run_all<C: Cipher, const BATCH: usize>(&mut self, cipher: C, data: &mut InOut<'_>) {
        const { assert!(BATCH.is_power_of_two() && BATCH * C::Lanes::LANES <= MAX_BATCH) };
        self.run_any::<C, BATCH>(cipher, data);
        if !C::BUFFERED {
            self.run_any::<C, 2>(cipher, data);
            self.run_any::<C::Single, 1>(cipher.single(), data);
        }
    }

    #[inline(always)]
    fn run_any<C: Cipher, const N: usize>(&mut self, cipher: C, data: &mut InOut<'_>) {
        let batches = Batches::<C, N>(data, PhantomData);
        if batches.has_more() {
            cipher.lanes().part(
                #[inline(always)]
                || self.run(cipher, batches),
            );
        }
    }
}

/// Cuts batches of `N` vectors off some data. Under [`Cipher::BUFFERED`] the last may have fewer.
struct Batches<'a, 'd, C, const N: usize>(&'a mut InOut<'d>, PhantomData<C>);

impl<'d, C: Cipher, const N: usize> Batches<'_, 'd, C, N> {
    #[inline(always)]
    fn has_more(&self) -> bool {
        self.0.len() >= if C::BUFFERED { BLOCK_LEN } else { N * C::Lanes::BYTES }
    }

    /// The number of vectors, and their bytes.
    #[inline(always)]
    fn next(&mut self) -> Option<(usize, InOut<'d>)> {
        if !self.has_more() {
            return None;
        }
        let count = if C::BUFFERED { N.min(self.0.len() / BLOCK_LEN) } else { N };
        let batch = self.0.take(count * C::Lanes::BYTES);
        self.0.hide();
        Some((count, batch))
    }
}

/// The first `count` vectors of `bytes`, with the first key added.
#[inline(always)]
fn load_states<C: Cipher, const N: usize>(cipher: C, count: usize, bytes: &[u8]) -> [Vector<C>; N] {
    let lanes = cipher.lanes();
    let mut states = [cipher.first_key(); N];
    for (index, state) in states[..count].iter_mut().enumerate() {
        *state = lanes.xor(*state, lanes.load(&bytes[index * C::Lanes::BYTES..]));
    }
    states
}

/// Sets the bit after the first `len` bytes of a block.
#[inline(always)]
fn pad<L: Lanes>(lanes: L, block: L::Vector, len: usize) -> L::Vector {
    const MARK: [Block; 2] = [[0; _], 0x80_u128.to_le_bytes()];
    lanes.xor(block, lanes.load(&MARK.as_flattened()[BLOCK_LEN - len % BLOCK_LEN..]))
}

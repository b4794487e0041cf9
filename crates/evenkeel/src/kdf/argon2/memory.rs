//! Argon2's memory, from its allocation to its wiping, and the threads that fill it.

use alloc::vec::Vec;
use core::fmt;

use super::steps::end;
use super::{Argon2, threads};
use crate::backend::argon2::fill;
use crate::cpu::{Cpu, stack};
use crate::kernel::argon2::{BLOCK_LEN, Block, SLICES, Segment, TURNS};
use crate::mem::{Pages, guard};

/// The blocks of a slice that are worth starting a thread for.
const BLOCKS_FOR_A_THREAD: usize = 1024;

/// The stack that a kernel takes: blocks of addresses, two for G, and what that spills.
const FILL_STACK: usize = (TURNS + stack(8, 5)) * BLOCK_LEN;

/// Keeps Argon2's memory from one [`Argon2::derive_in`] to the next, so that the system need not
/// supply it again. It starts empty and grows as needed, and between calls it holds only zeros.
#[derive(Default)]
pub struct Argon2Memory(Option<Pages>);

impl Argon2Memory {
    /// `None` if the allocator refuses.
    fn bytes(&mut self, len: usize) -> Option<&mut [u8]> {
        self.0.take_if(|pages| pages.bytes().len() < len);
        if self.0.is_none() {
            self.0 = Pages::zeroed(len);
        }
        Some(&mut self.0.as_mut()?.bytes()[..len])
    }
}

impl fmt::Debug for Argon2Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Argon2Memory").finish_non_exhaustive()
    }
}

/// Dropping it wipes it.
pub(super) struct Memory<'a> {
    params: &'a Argon2,
    cpu: Cpu,
    bytes: &'a mut [u8],
    threads: usize,
    /// How many lanes a thread takes at a time.
    share: usize,
}

impl<'a> Memory<'a> {
    /// `None` if the allocator refuses.
    pub(super) fn new(cpu: Cpu, params: &'a Argon2, kept: &'a mut Argon2Memory) -> Option<Self> {
        let bytes = kept.bytes(params.memory().try_into().ok()?)?;
        let lanes = params.lanes as usize;
        let useful = lanes.min(lanes * params.segment_len as usize / BLOCKS_FOR_A_THREAD);
        let (threads, share) = match useful.min(params.threads) {
            0 | 1 => (1, lanes),
            most => {
                let share = lanes.div_ceil(most.min(threads::available()));
                (lanes.div_ceil(share), share)
            }
        };
        Some(Self { params, cpu, bytes, threads, share })
    }

    /// Derives `tag` from H<sub>0</sub>, which is the hash of `inputs`.
    pub(super) fn derive(mut self, inputs: [&[u8]; 4], tag: &mut [u8]) {
        let Self { params, cpu, .. } = self;
        guard::<1024, _>(|| params.begin(cpu, self.lanes(), inputs, tag.len()));
        for pass in 0..params.passes {
            for slice in 0..SLICES {
                self.fill_slice(pass, slice);
            }
        }
        guard::<{ BLOCK_LEN + 1024 }, _>(|| end(cpu, self.lanes(), tag));
    }

    fn lanes(&mut self) -> impl Iterator<Item = &mut [Block]> {
        let len = SLICES * self.params.segment_len as usize;
        let mut blocks = self.bytes.as_chunks_mut().0;
        core::iter::from_fn(move || blocks.split_off_mut(..len))
    }

    fn fill_slice(&mut self, pass: u32, slice: usize) {
        let Self { params, cpu, threads, share, .. } = *self;
        let mut finished = Vec::with_capacity(params.lanes as usize);
        let mut segments = Vec::with_capacity(params.lanes as usize);
        for (lane, blocks) in self.lanes().enumerate() {
            let (blocks, others) = params.split_lane(blocks, pass, slice);
            finished.push(others);
            segments.push(Segment { lane, blocks });
        }
        let slice = params.slice(pass, slice, &finished);
        threads::for_each(threads, share, &mut segments, |segments| {
            guard::<FILL_STACK, _>(|| {
                for segments in segments.chunks_mut(TURNS) {
                    fill(cpu, &slice, segments);
                }
            });
        });
    }
}

impl Drop for Memory<'_> {
    fn drop(&mut self) {
        let share = self.share * SLICES * self.params.segment_len as usize * BLOCK_LEN;
        threads::for_each(self.threads, share, self.bytes, |bytes| {
            bytes.fill(0);
            zeroize::optimization_barrier(bytes);
        });
    }
}

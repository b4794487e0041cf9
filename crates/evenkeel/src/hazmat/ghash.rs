//! GHASH by itself.

use core::fmt;

use crate::Error;
use crate::backend::GhashKey;
use crate::cpu::Cpu;
use crate::kernel::ghash::Ghash as _;
use crate::lanes::block::{BLOCK_LEN, Block};
use crate::mem::{SecretBox, guard, verify};

/// GCM's universal hash (NIST SP 800-38D, section 6.4), for building other modes.
///
/// **It is not a MAC.** Its output gives its key away unless it is masked, and it adds no length, so
/// input that differs only in leading zero blocks or in its padding has the same hash.
///
/// ```
/// # let hash_key = [7; 16];
/// let mut ghash = evenkeel::hazmat::Ghash::new(&hash_key);
/// ghash.update(b"associated data");
/// ghash.pad();
/// ghash.update(b"ciphertext");
/// let hash: [u8; 16] = ghash.finish();
/// ```
#[derive(Clone)]
pub struct Ghash {
    key: SecretBox<GhashKey>,
    message: SecretBox<Progress>,
}

#[derive(Clone, Copy)]
struct Progress {
    state: u128,
    /// Its first `waiting` bytes are not yet in `state`.
    block: Block,
    waiting: usize,
}

const STACK: usize = 384;

const EMPTY: Progress = Progress { state: 0, block: [0; _], waiting: 0 };

impl Ghash {
    /// With the hash key that the standard calls `H`.
    pub fn new(key: &[u8; 16]) -> Self {
        Self::on(Cpu::detect(), key)
    }

    pub(crate) fn on(cpu: Cpu, key: &[u8; 16]) -> Self {
        Self {
            key: SecretBox::in_place_or_abort(|slot| {
                guard::<STACK, _>(|| GhashKey::expand(cpu, key, slot))
            }),
            message: SecretBox::new(EMPTY),
        }
    }

    /// Adds the next piece, which may have any length.
    pub fn update(&mut self, data: impl AsRef<[u8]>) {
        guard::<STACK, _>(|| self.absorb(data.as_ref()));
    }

    fn absorb(&mut self, data: &[u8]) {
        let Progress { state, block, waiting } = &mut *self.message;
        let (head, rest) = data.split_at(data.len().min(waiting.wrapping_neg() % BLOCK_LEN));
        block[*waiting..][..head.len()].copy_from_slice(head);
        *waiting += head.len();
        if *waiting == BLOCK_LEN {
            (*state, *waiting) = (self.key.absorb(*state, block), 0);
        }
        let (blocks, tail) = rest.as_chunks::<BLOCK_LEN>();
        if !blocks.is_empty() {
            *state = self.key.absorb(*state, blocks.as_flattened());
        }
        block[..tail.len()].copy_from_slice(tail);
        *waiting += tail.len();
    }

    /// Adds zeros up to the end of the block that has been begun, if there is one.
    pub fn pad(&mut self) {
        self.update(&[0; BLOCK_LEN][..self.message.waiting.wrapping_neg() % BLOCK_LEN]);
    }

    /// Pads, returns the hash, and starts afresh with the same key.
    #[must_use]
    pub fn finish(&mut self) -> [u8; 16] {
        if self.message.waiting > 0 {
            self.pad();
        }
        guard::<STACK, _>(|| {
            let hash = self.key.absorb(self.message.state, &[0; BLOCK_LEN]);
            *self.message = EMPTY;
            hash.to_be_bytes()
        })
    }

    /// Compares `hash` with what [`finish`](Self::finish) gives, in constant time.
    ///
    /// # Errors
    ///
    /// [`Error::Authentication`] if they differ.
    pub fn verify(&mut self, hash: &[u8; 16]) -> Result<(), Error> {
        guard::<STACK, _>(|| verify(self.finish(), hash))
    }
}

impl fmt::Debug for Ghash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ghash").finish_non_exhaustive()
    }
}

//! AES-GCM-SIV (RFC 8452, section 4): the key, its limits, and the keys of one message.

use core::mem::MaybeUninit;

use super::{Aead, Limits, aead_type};
use crate::Error;
use crate::backend::{AesKey, GhashKey};
use crate::cipher::Aes;
use crate::cpu::{Backend, Cpu};
use crate::kernel::aes::KeyBytes;
use crate::kernel::ghash::{Ghash, from_polyval_key};
use crate::kernel::modes::Encrypt;
use crate::kernel::modes::siv::Keystream;
use crate::lanes::block::{BLOCK_LEN, Block, read_padded};
use crate::mem::{InOut, guard, verify};

/// An AES-128 or AES-256 key for GCM-SIV (RFC 8452), with 12-byte nonces and 16-byte tags.
///
/// Choose it where a nonce might repeat, as in a cloned virtual machine. A repeat then shows only
/// whether two messages were equal. It makes new keys for each message and reads the message twice,
/// so it is slower than [`AesGcm`](super::AesGcm).
///
/// # Limits
///
/// A message and its associated data each have at most 2<sup>36</sup> bytes (64 GiB). Beyond these
/// a call fails with [`Error::MessageTooLong`] or [`Error::AadTooLong`].
///
/// With random nonces, a key can seal 2<sup>32</sup> messages of 8 GiB, 2<sup>48</sup> of 32 MiB or
/// 2<sup>64</sup> of 128 KiB (RFC 8452, section 9).
///
/// ```
/// # let key_bytes = [7; 32];
/// let key = evenkeel::aead::AesGcmSiv::new(&key_bytes)?;
/// let boxed = key.encrypt(b"attack at dawn", b"order 17")?;
/// assert_eq!(key.decrypt(&boxed, b"order 17")?, b"attack at dawn");
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct AesGcmSiv {
    aes: Aes,
    cpu: Cpu,
    is_256: bool,
}

/// The keys of a message are on the stack, and go with it.
const STACK: usize = size_of::<AesKey>() + size_of::<GhashKey>() + 1024;

impl AesGcmSiv {
    #[inline(always)]
    pub(crate) fn with_keys<T>(&self, nonce: &[u8; 12], work: impl FnOnce(&Keys<'_>) -> T) -> T {
        let Self { cpu, is_256, .. } = *self;
        let mut blocks = [[0; BLOCK_LEN]; 6];
        for (counter, block) in (0..).zip(&mut blocks) {
            *block = ((read_padded(nonce) << 32) | counter).to_le_bytes();
        }
        self.aes.0.encrypt_blocks(&mut blocks[..if is_256 { 6 } else { 4 }]);
        // The first half of each block is kept.
        let mut keys = [[0; BLOCK_LEN]; 3];
        for (key, [low, high]) in keys.iter_mut().zip(blocks.as_chunks().0) {
            let [low, high] = [low, high].map(|block| u128::from_le_bytes(*block));
            *key = (u128::from(low as u64) | (high << 64)).to_le_bytes();
        }
        keys[0] = from_polyval_key(keys[0]);
        let long = keys[1..].as_flattened().as_array().filter(|_| is_256);
        let key = long.map_or(KeyBytes::Aes128(&keys[1]), KeyBytes::Aes256);
        work(&Keys {
            hash: GhashKey::expand(cpu, &keys[0], &mut MaybeUninit::uninit()),
            aes: AesKey::expand(cpu, key, &mut MaybeUninit::uninit()),
            nonce,
        })
    }
}

/// The keys of one message.
pub(crate) struct Keys<'a> {
    pub(crate) hash: &'a GhashKey,
    pub(crate) aes: &'a AesKey,
    pub(crate) nonce: &'a [u8; 12],
}

impl Keys<'_> {
    fn tag(&self, aad: &[u8], plaintext: &[u8]) -> Block {
        let parts = [aad, plaintext].into_iter().filter(|part| !part.is_empty());
        let state = parts.fold(0, |state, part| self.hash.absorb_little_endian(state, part));
        self.finish(state, [aad.len(), plaintext.len()])
    }

    /// The tag of the associated data and the plaintext that `state` has absorbed.
    #[inline(always)]
    pub(crate) fn finish(&self, state: u128, [aad_len, data_len]: [usize; 2]) -> Block {
        let lengths = ((aad_len as u128) << 3) | ((data_len as u128) << 67);
        let end = [lengths.to_le_bytes(), [0; BLOCK_LEN]];
        let hash = self.hash.absorb_little_endian(state, end.as_flattened());
        let input = (hash ^ read_padded(self.nonce)) & (u128::MAX >> 1);
        self.aes.encrypt_block(input.to_le_bytes())
    }

    /// `data` comes after `done` blocks of the message.
    #[inline]
    pub(crate) fn apply_keystream(&self, tag: Block, done: u32, data: InOut<'_>) {
        let first = u128::from_le_bytes(tag) | (1 << 127);
        let counter = (first >> 32 << 32) | u128::from((first as u32).wrapping_add(done));
        self.aes.siv_keystream(&mut Keystream { counter: counter.to_le_bytes(), data });
    }
}

aead_type!(AesGcmSiv: "aes-gcm-siv" on "aes", "ghash"; nonce 12, tag 16);

impl Aead for AesGcmSiv {
    type Nonce = [u8; 12];
    type Tag = Block;

    const KEY_LENS: &[usize] = &[16, 32];
    const LIMITS: Limits = Limits { aad: 1 << 36, data: 1 << 36 };

    fn on(Backend(cpu): Backend, key: &[u8]) -> Result<Self, Error> {
        if !Self::KEY_LENS.contains(&key.len()) {
            return Err(Error::KeyLength { found: key.len(), allowed: Self::KEY_LENS });
        }
        Ok(Self { aes: Aes::on(cpu, key)?, cpu, is_256: key.len() == 32 })
    }

    fn seal_data(&self, nonce: &[u8; 12], aad: &[u8], mut data: InOut<'_>) -> Block {
        guard::<STACK, _>(|| {
            self.with_keys(nonce, |keys| {
                let tag = keys.tag(aad, data.input());
                keys.apply_keystream(tag, 0, data.reborrow());
                tag
            })
        })
    }

    fn open_data(
        &self,
        nonce: &[u8; 12],
        aad: &[u8],
        mut data: InOut<'_>,
        tag: &Block,
    ) -> Result<(), Error> {
        guard::<STACK, _>(|| {
            self.with_keys(nonce, |keys| {
                keys.apply_keystream(*tag, 0, data.reborrow());
                verify(keys.tag(aad, data.output()), tag)
            })
        })
    }
}

//! AES-CCM with every standard nonce and tag size.

use core::fmt;

use super::tag::{Tag, TagLen, calls_with_any_sizes};
use super::{Lengths, Opener, Sealer, incremental};
use crate::Error;
use crate::aead::{AesCcm, Limits, ccm_limits};
use crate::cipher::{Aes, BlockCipher, Keyed};
use crate::cpu::Cpu;
use crate::kernel::modes::OpenModes;
use crate::kernel::modes::ccm::Message;
use crate::mem::{InOut, verify};

/// SP 800-38C, appendix A.1.
const TAG_LENGTHS: &[usize] = &[4, 6, 8, 10, 12, 14, 16];

/// AES-CCM (NIST SP 800-38C) with nonces of 7 to 13 bytes and a chosen tag length.
/// [`AesCcm`] is the easier way to 12-byte nonces and 16-byte tags.
///
/// # Limits
///
/// **Never seal twice with one key and nonce,** and keep to one nonce length for a key. Every call
/// fails with [`Error::NonceLength`] on a length outside this table.
///
/// | Bytes of nonce | Longest message | Random nonces for a key |
/// |---|---|---|
/// | 13 | 65,535 bytes | 2<sup>36</sup> |
/// | 12 | 16 MiB − 1 | 2<sup>32</sup> |
/// | 11 | 4 GiB − 1 | 2<sup>28</sup> |
/// | 7 to 10 | 64 GiB − 16 | None: use a counter |
///
/// A guess at a `t`-bit tag is right once in 2<sup>t</sup> tries, so tags below 8 bytes need a limit
/// on failed messages.
///
/// ```
/// use evenkeel::hazmat::Ccm;
///
/// # let (key_bytes, nonce) = ([7; 16], [1; 13]);
/// let ccm = Ccm::new(&key_bytes, 8)?;
/// let mut buffer = *b"21.5 C";
/// let tag = ccm.seal_in_place(&nonce, b"sensor 4", &mut buffer)?;
/// assert_eq!(tag.len(), 8);
///
/// ccm.open_in_place(&nonce, b"sensor 4", &mut buffer, &tag)?;
/// assert_eq!(&buffer, b"21.5 C");
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct Ccm<K = Aes> {
    key: K,
    tag_len: TagLen,
}

impl Ccm {
    /// With a key of 16, 24 or 32 bytes, and tags of exactly `tag_len` bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`], and [`Error::TagLength`] unless `tag_len` is even and from 4 to 16.
    pub fn new(key: &[u8], tag_len: usize) -> Result<Self, Error> {
        Self::on(Cpu::detect(), key, tag_len)
    }

    pub(crate) fn on(cpu: Cpu, key: &[u8], tag_len: usize) -> Result<Self, Error> {
        Ok(Self { key: Aes::on(cpu, key)?, tag_len: TagLen::new(tag_len, TAG_LENGTHS)? })
    }

    /// Starts to encrypt one message in pieces of any size, which must add up to `lengths`.
    pub fn sealer(&self, nonce: &[u8], lengths: Lengths) -> Result<Sealer<AesCcm>, Error> {
        self.in_pieces(nonce, lengths).map(Sealer)
    }

    /// Starts to decrypt one message in pieces of any size, which must add up to `lengths`.
    pub fn opener(&self, nonce: &[u8], lengths: Lengths) -> Result<Opener<AesCcm>, Error> {
        self.in_pieces(nonce, lengths).map(Opener)
    }

    fn in_pieces<const SEALING: bool>(
        &self,
        nonce: &[u8],
        lengths: Lengths,
    ) -> Result<incremental::Message<AesCcm, SEALING>, Error> {
        let key = AesCcm(self.key.clone());
        incremental::Message::new(&key, nonce, self.tag_len, limits(nonce)?, Some(lengths))
    }
}

impl<C: BlockCipher> Ccm<C> {
    /// As [`new`](Ccm::new), over an outside cipher.
    pub fn with_cipher(cipher: C, tag_len: usize) -> Result<Self, Error> {
        Ok(Self { key: cipher, tag_len: TagLen::new(tag_len, TAG_LENGTHS)? })
    }
}

#[allow(private_bounds, reason = "it is `Aes` or any `BlockCipher`")]
impl<K: Keyed> Ccm<K> {
    calls_with_any_sizes!();

    fn seal(&self, nonce: &[u8], aad: &[u8], data: InOut<'_>) -> Result<Tag, Error> {
        limits(nonce)?.seal(aad, data, |data| {
            let message =
                &mut Message { sealing: true, nonce, tag_len: self.tag_len.get(), aad, data };
            self.key.with_modes::<192, _>(|key| self.tag_len.shorten(key.ccm(message)))
        })
    }

    fn open(&self, nonce: &[u8], aad: &[u8], data: InOut<'_>, tag: &[u8]) -> Result<(), Error> {
        self.tag_len.check(tag)?;
        limits(nonce)?.open(aad, data, |data| {
            let message = &mut Message { sealing: false, nonce, tag_len: tag.len(), aad, data };
            self.key.with_modes::<0, _>(|key| verify(&mut key.ccm(message), tag))
        })
    }
}

fn limits(nonce: &[u8]) -> Result<Limits, Error> {
    match nonce.len() {
        len @ 7..=13 => Ok(ccm_limits(len)),
        found => Err(Error::NonceLength { found }),
    }
}

impl<K> fmt::Debug for Ccm<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ccm").field("tag_len", &self.tag_len).finish_non_exhaustive()
    }
}

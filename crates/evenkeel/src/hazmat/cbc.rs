//! The calls of CBC with any block size, and its PKCS#7 padding (RFC 5652, section 6.3).

use crate::Error;
use crate::mem::{self, InOut, opaque, scrubbed};

/// A key for CBC with `N`-byte blocks. `data` is whole blocks. Each call gives the next IV.
pub(crate) trait CbcKey<const N: usize> {
    /// Runs `work` inside an entry guard that covers the calls below.
    fn guarded<T>(work: impl FnOnce() -> T) -> T;
    fn encrypt_whole(&self, iv: &[u8; N], data: InOut<'_>) -> [u8; N];
    fn decrypt_whole(&self, iv: &[u8; N], data: InOut<'_>) -> [u8; N];
}

pub(super) fn whole_blocks<const N: usize>(data: InOut<'_>) -> Result<InOut<'_>, Error> {
    match data.len() {
        len if len.is_multiple_of(N) => Ok(data),
        found => Err(Error::WholeChunks { found, chunk_len: N }),
    }
}

pub(super) fn encrypt_padded<const N: usize>(
    key: &impl CbcKey<N>,
    iv: &[u8; N],
    plaintext: &[u8],
    output: &mut [u8],
) -> Result<(), Error> {
    let (whole, rest) = plaintext.split_at(plaintext.len() - plaintext.len() % N);
    let wrong_length = Error::OutputLength { found: output.len(), needed: whole.len() + N };
    let (front, last) = output.split_last_chunk_mut::<N>().ok_or(wrong_length)?;
    let iv = key.encrypt_whole(iv, InOut::apart(whole, front).or(Err(wrong_length))?);
    last.fill((N - rest.len()) as u8);
    last[..rest.len()].copy_from_slice(rest);
    key.encrypt_whole(&iv, InOut::in_place(last));
    Ok(())
}

/// Gives the length of the plaintext. After a failed check the output is zeros.
pub(super) fn decrypt_padded<const N: usize>(
    key: &impl CbcKey<N>,
    iv: &[u8; N],
    data: InOut<'_>,
) -> Result<usize, Error> {
    let mut data = whole_blocks::<N>(data)?;
    key.decrypt_whole(iv, data.reborrow());
    let output = data.output();
    let last = output.last_chunk().ok_or(Error::Truncated)?;
    match scrubbed::<384, _>(|| padding_len::<N>(last)) {
        // An overflow check would be a branch on it.
        Some(padding) => Ok(output.len().wrapping_sub(padding)),
        None => {
            output.fill(0);
            zeroize::optimization_barrier(output);
            Err(Error::Padding)
        }
    }
}

/// It reads all of `block`, and its one branch is the verdict.
fn padding_len<const N: usize>(block: &[u8; N]) -> Option<usize> {
    // All ones if `a < b`. Both are small, so the difference's high bits tell.
    let below = |a: usize, b: usize| opaque(a.wrapping_sub(b)) >> 8;
    let len = usize::from(block[N - 1]);
    let mut wrong = below(len, 1) | below(N, len);
    for (distance, &byte) in block.iter().rev().enumerate() {
        wrong |= below(distance, len) & (usize::from(byte) ^ len);
    }
    mem::equal(&wrong.to_ne_bytes(), &0_usize.to_ne_bytes()).then_some(len)
}

/// Gives a [`CbcKey`] its public calls.
macro_rules! cbc_methods {
    ($type:ident, $block_len:literal) => {
        const _: () = {
            use $crate::Error;
            use $crate::hazmat::cbc::{CbcKey, decrypt_padded, encrypt_padded, whole_blocks};
            use $crate::mem::InOut;

            impl $type {
                /// The length of a block and of an IV, in bytes.
                pub const BLOCK_LEN: usize = $block_len;

                /// Encrypts whole blocks with no padding. Returns the IV for the next piece of the
                /// same message.
                ///
                /// # Errors
                ///
                /// [`Error::WholeChunks`] if `buffer` ends inside a block.
                pub fn encrypt_in_place(
                    &self,
                    iv: &[u8; $block_len],
                    buffer: &mut [u8],
                ) -> Result<[u8; $block_len], Error> {
                    let data = whole_blocks::<$block_len>(InOut::in_place(buffer))?;
                    Ok(Self::guarded(|| self.encrypt_whole(iv, data)))
                }

                /// Undoes [`encrypt_in_place`](Self::encrypt_in_place), and returns the same IV.
                pub fn decrypt_in_place(
                    &self,
                    iv: &[u8; $block_len],
                    buffer: &mut [u8],
                ) -> Result<[u8; $block_len], Error> {
                    let data = whole_blocks::<$block_len>(InOut::in_place(buffer))?;
                    Ok(Self::guarded(|| self.decrypt_whole(iv, data)))
                }

                /// As [`encrypt_in_place`](Self::encrypt_in_place), into an `output` that is exactly
                /// as long as `plaintext`.
                pub fn encrypt_into(
                    &self,
                    iv: &[u8; $block_len],
                    plaintext: &[u8],
                    output: &mut [u8],
                ) -> Result<[u8; $block_len], Error> {
                    let data = whole_blocks::<$block_len>(InOut::apart(plaintext, output)?)?;
                    Ok(Self::guarded(|| self.encrypt_whole(iv, data)))
                }

                /// As [`decrypt_in_place`](Self::decrypt_in_place), into an `output` that is exactly
                /// as long as `ciphertext`.
                pub fn decrypt_into(
                    &self,
                    iv: &[u8; $block_len],
                    ciphertext: &[u8],
                    output: &mut [u8],
                ) -> Result<[u8; $block_len], Error> {
                    let data = whole_blocks::<$block_len>(InOut::apart(ciphertext, output)?)?;
                    Ok(Self::guarded(|| self.decrypt_whole(iv, data)))
                }

                /// Adds PKCS#7 padding and encrypts.
                ///
                /// # Errors
                ///
                /// [`Error::OutputLength`] unless `output` has one block more than `plaintext` has
                /// whole blocks.
                pub fn encrypt_padded_into(
                    &self,
                    iv: &[u8; $block_len],
                    plaintext: &[u8],
                    output: &mut [u8],
                ) -> Result<(), Error> {
                    Self::guarded(|| encrypt_padded(self, iv, plaintext, output))
                }

                /// Decrypts, checks the PKCS#7 padding in constant time, and returns how much of
                /// the start of `buffer` is plaintext.
                ///
                /// # Errors
                ///
                /// [`Error::Padding`] if the padding is wrong; `buffer` is then all zeros.
                /// [`Error::WholeChunks`] if it ends inside a block, and [`Error::Truncated`] if it
                /// is empty.
                pub fn decrypt_padded_in_place(
                    &self,
                    iv: &[u8; $block_len],
                    buffer: &mut [u8],
                ) -> Result<usize, Error> {
                    Self::guarded(|| decrypt_padded(self, iv, InOut::in_place(buffer)))
                }

                /// As [`encrypt_padded_into`](Self::encrypt_padded_into), into a new `Vec`.
                #[cfg(feature = "alloc")]
                pub fn encrypt_padded(
                    &self,
                    iv: &[u8; $block_len],
                    plaintext: &[u8],
                ) -> Result<alloc::vec::Vec<u8>, Error> {
                    let padding = $block_len - plaintext.len() % $block_len;
                    let limits = $crate::aead::Limits { aad: 0, data: u64::MAX };
                    let mut output = limits.output_for(plaintext, &[], padding)?;
                    Self::guarded(|| encrypt_padded(self, iv, plaintext, &mut output))?;
                    Ok(output)
                }

                /// As [`decrypt_padded_in_place`](Self::decrypt_padded_in_place), into a new `Vec`.
                #[cfg(feature = "alloc")]
                pub fn decrypt_padded(
                    &self,
                    iv: &[u8; $block_len],
                    ciphertext: &[u8],
                ) -> Result<alloc::vec::Vec<u8>, Error> {
                    let mut output = alloc::vec![0; ciphertext.len()];
                    let len = Self::guarded(|| {
                        decrypt_padded(self, iv, InOut::apart(ciphertext, &mut output)?)
                    })?;
                    output.truncate(len);
                    Ok(output)
                }
            }
        };
    };
}
pub(super) use cbc_methods;

//! The calls that return a `Vec`.

use alloc::vec;
use alloc::vec::Vec;

use super::{AesGcm, check_lengths};
use crate::Error;
use crate::rand::Generator;

impl AesGcm {
    /// Encrypts under a random nonce. Returns the nonce (12 bytes), the ciphertext and the tag
    /// (16 bytes), which is a stored format: every later release decrypts it.
    ///
    /// `aad` is authenticated but not stored. Use it to bind the message to its place, such as a
    /// row's key, or leave it empty.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`] if the operating system gives no random bytes.
    ///
    /// ```
    /// # let key = evenkeel::aead::AesGcm::new(&[7; 32])?;
    /// let boxed = key.encrypt(b"4111 1111 1111 1111", b"customer 17")?;
    /// assert_eq!(key.decrypt(&boxed, b"customer 17")?, b"4111 1111 1111 1111");
    /// assert!(key.decrypt(&boxed, b"customer 18").is_err());
    /// # Ok::<(), evenkeel::Error>(())
    /// ```
    #[cfg(feature = "os-random")]
    pub fn encrypt(&self, plaintext: &[u8], aad: &[u8]) -> Result<Vec<u8>, Error> {
        self.encrypt_with_generator(plaintext, aad, &mut crate::rand::OsGenerator)
    }

    /// As `encrypt`, with the nonce from `generator`.
    ///
    /// # Errors
    ///
    /// Those of the generator.
    pub fn encrypt_with_generator(
        &self,
        plaintext: &[u8],
        aad: &[u8],
        generator: &mut (impl Generator + ?Sized),
    ) -> Result<Vec<u8>, Error> {
        let mut nonce = [0; Self::NONCE_LEN];
        generator.fill(&mut nonce)?;
        self.seal_after(&nonce, &nonce, plaintext, aad)
    }

    /// Decrypts what `encrypt` returned.
    ///
    /// # Errors
    ///
    /// [`Error::Authentication`] if it was altered or the key or `aad` differs, and
    /// [`Error::Truncated`] if it is too short to hold a nonce and a tag.
    pub fn decrypt(&self, boxed: &[u8], aad: &[u8]) -> Result<Vec<u8>, Error> {
        let (nonce, sealed) = boxed.split_first_chunk().ok_or(Error::Truncated)?;
        self.open(nonce, aad, sealed)
    }

    /// Encrypts under the caller's nonce, and returns the ciphertext followed by the tag.
    ///
    /// # Errors
    ///
    /// Only beyond the [limits](Self#limits).
    ///
    /// ```
    /// # let key = evenkeel::aead::AesGcm::new(&[7; 32])?;
    /// # let nonce = [1; 12];
    /// let sealed = key.seal(&nonce, b"header", b"hello")?;
    /// assert_eq!(sealed.len(), 5 + 16);
    /// assert_eq!(key.open(&nonce, b"header", &sealed)?, b"hello");
    /// # Ok::<(), evenkeel::Error>(())
    /// ```
    pub fn seal(&self, nonce: &[u8; 12], aad: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        self.seal_after(&[], nonce, plaintext, aad)
    }

    /// Decrypts a ciphertext that is followed by its tag.
    ///
    /// # Errors
    ///
    /// [`Error::Authentication`] if anything differs from what was sealed, and
    /// [`Error::Truncated`] if `sealed` is too short to hold a tag.
    pub fn open(&self, nonce: &[u8; 12], aad: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let (ciphertext, tag) = sealed.split_last_chunk().ok_or(Error::Truncated)?;
        let mut plaintext = output_for(ciphertext, aad, 0)?;
        self.open_into(nonce, aad, ciphertext, &mut plaintext, tag)?;
        Ok(plaintext)
    }

    fn seal_after(
        &self,
        prefix: &[u8],
        nonce: &[u8; 12],
        plaintext: &[u8],
        aad: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let mut output = output_for(plaintext, aad, prefix.len() + Self::TAG_LEN)?;
        let (front, rest) = output.split_at_mut(prefix.len());
        let (ciphertext, tag) = rest.split_at_mut(plaintext.len());
        front.copy_from_slice(prefix);
        tag.copy_from_slice(&self.seal_into(nonce, aad, plaintext, ciphertext)?);
        Ok(output)
    }
}

/// Checks the limits first, so that an oversized message is an error, not a failed allocation.
fn output_for(input: &[u8], aad: &[u8], extra: usize) -> Result<Vec<u8>, Error> {
    check_lengths(aad.len() as u64, input.len() as u64)?;
    // On 32-bit targets the longest `Vec` comes long before GCM's limit.
    let limit = isize::MAX.unsigned_abs() - extra;
    if input.len() > limit {
        return Err(Error::MessageTooLong { limit: limit as u64 });
    }
    Ok(vec![0; input.len() + extra])
}

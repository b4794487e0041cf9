//! The AES key by itself, and the trait that lets a peripheral take its place.

use core::fmt;

use crate::Error;
use crate::backend::AesKey;
use crate::cpu::{Cpu, stack};
use crate::kernel::aes::{Counter, Ctr, KeyBytes};
use crate::kernel::modes::{Decrypt, Encrypt, OpenModes, buffered, cbc_mac, ccm};
use crate::lanes::block::{BLOCK_LEN, Block, read_padded, write_truncated};
use crate::mem::{InOut, SecretBox, guard};

/// An AES-128, AES-192 or AES-256 key (FIPS 197), for building a mode that this crate lacks.
///
/// **Equal blocks give equal ciphertext,** so this alone does not hide data.
///
/// ```
/// let aes = evenkeel::hazmat::Aes::new(&[7; 16])?;
/// let mut block = *b"just one block!!";
/// aes.encrypt_block(&mut block);
/// aes.decrypt_block(&mut block);
/// assert_eq!(&block, b"just one block!!");
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[derive(Clone)]
pub struct Aes(pub(crate) SecretBox<AesKey>);

impl Aes {
    /// Expands a key of 16, 24 or 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn new(key: &[u8]) -> Result<Self, Error> {
        Self::on(Cpu::detect(), key)
    }

    pub(crate) fn on(cpu: Cpu, key: &[u8]) -> Result<Self, Error> {
        let key = KeyBytes::new(key)?;
        SecretBox::in_place(|slot| guard::<0, _>(|| AesKey::expand(cpu, key, slot))).map(Self)
    }

    /// Encrypts one block.
    pub fn encrypt_block(&self, block: &mut [u8; 16]) {
        self.encrypt_blocks(core::slice::from_mut(block));
    }

    /// Decrypts one block.
    pub fn decrypt_block(&self, block: &mut [u8; 16]) {
        self.decrypt_blocks(core::slice::from_mut(block));
    }

    /// Encrypts each block by itself. One call for many is much faster than a call for each.
    pub fn encrypt_blocks(&self, blocks: &mut [[u8; 16]]) {
        guard::<0, _>(|| self.0.encrypt_blocks(blocks));
    }

    /// Decrypts each block by itself.
    pub fn decrypt_blocks(&self, blocks: &mut [[u8; 16]]) {
        guard::<0, _>(|| self.0.decrypt_blocks(blocks));
    }
}

impl fmt::Debug for Aes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Aes").finish_non_exhaustive()
    }
}

/// A keyed cipher with 16-byte blocks from outside this crate, such as an AES peripheral.
///
/// [`Gcm`](crate::hazmat::Gcm), [`Ccm`](crate::hazmat::Ccm), [`AesCtr`](super::AesCtr) and
/// [`AesCmac`](crate::mac::AesCmac) take one in `with_cipher`, and then link no AES of their own.
/// They are constant-time if it is. Wiping its key is up to the cipher.
///
/// ```
/// use evenkeel::hazmat::{BlockCipher, Ccm};
///
/// # struct Registers(evenkeel::hazmat::Aes);
/// # impl Registers {
/// #     fn run(&self, mut block: [u8; 16]) -> [u8; 16] { self.0.encrypt_block(&mut block); block }
/// # }
/// # let registers = Registers(evenkeel::hazmat::Aes::new(&[7; 16])?);
/// struct Peripheral(Registers);
///
/// impl BlockCipher for Peripheral {
///     fn encrypt_blocks(&self, blocks: &mut [[u8; 16]]) {
///         for block in blocks {
///             *block = self.0.run(*block);
///         }
///     }
/// }
///
/// // As in Bluetooth LE: 13-byte nonces and 4-byte tags.
/// let ccm = Ccm::with_cipher(Peripheral(registers), 4)?;
/// let mut packet = *b"on";
/// let tag = ccm.seal_in_place(&[1; 13], b"", &mut packet)?;
/// Ccm::new(&[7; 16], 4)?.open_in_place(&[1; 13], b"", &mut packet, &tag)?;
/// # Ok::<(), evenkeel::Error>(())
/// ```
pub trait BlockCipher {
    /// Encrypts each block by itself. There may be any number of them.
    ///
    /// **It must not return with a block left undone,** which would give plaintext away. If the
    /// hardware fails, retry, panic or reset.
    fn encrypt_blocks(&self, blocks: &mut [[u8; 16]]);
}

impl<C: BlockCipher + ?Sized> BlockCipher for &C {
    fn encrypt_blocks(&self, blocks: &mut [[u8; 16]]) {
        C::encrypt_blocks(self, blocks);
    }
}

/// What a mode can be keyed with: [`Aes`] or any [`BlockCipher`].
pub(crate) trait Keyed {
    type Modes<'a>: OpenModes;

    /// Runs `work` inside the entry guard. `STACK` is for what it holds outside a kernel.
    fn with_modes<const STACK: usize, R>(&self, work: impl FnOnce(&Self::Modes<'_>) -> R) -> R;
}

impl Keyed for Aes {
    type Modes<'a> = AesKey;

    #[inline(always)]
    fn with_modes<const STACK: usize, R>(&self, work: impl FnOnce(&AesKey) -> R) -> R {
        guard::<STACK, _>(|| work(&self.0))
    }
}

impl<C: BlockCipher> Keyed for C {
    type Modes<'a> = Outside<'a>;

    #[inline(always)]
    fn with_modes<const STACK: usize, R>(&self, work: impl FnOnce(&Outside<'_>) -> R) -> R {
        guard::<{ Outside::STACK }, _>(|| work(&Outside(self)))
    }
}

pub(crate) struct Outside<'a>(pub(crate) &'a dyn BlockCipher);

impl Outside<'_> {
    /// For a mode's buffers, and a modest driver.
    pub(crate) const STACK: usize = stack(768, 2048);
}

impl Encrypt for Outside<'_> {
    fn encrypt_blocks(&self, blocks: &mut [Block]) {
        self.0.encrypt_blocks(blocks);
    }
}

impl Ctr for Outside<'_> {
    fn apply_keystream(&self, mut counter: Counter<'_>, mut data: InOut<'_>) {
        let mut keystream = [[0; BLOCK_LEN]; buffered::BATCH];
        while data.len() > 0 {
            let blocks = &mut keystream[..data.len().div_ceil(BLOCK_LEN).min(buffered::BATCH)];
            for block in &mut *blocks {
                (*block, counter) = (counter.block().to_le_bytes(), counter.advanced(1));
            }
            self.encrypt_blocks(blocks);
            for block in blocks {
                let mut piece = data.take(data.len().min(BLOCK_LEN));
                let output = read_padded(piece.input()) ^ u128::from_le_bytes(*block);
                write_truncated(output, piece.output());
            }
        }
    }
}

impl OpenModes for Outside<'_> {
    fn absorb(&self, mode: &mut cbc_mac::Absorb<'_>) {
        self.encrypting(mode);
    }

    fn finish_cmac(&self, mode: &mut cbc_mac::Cmac) -> Block {
        self.encrypting(mode)
    }

    fn ccm(&self, mode: &mut ccm::Message<'_>) -> Block {
        self.encrypting(mode)
    }
}

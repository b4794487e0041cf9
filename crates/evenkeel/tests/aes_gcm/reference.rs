//! The two oracles. AWS-LC takes only 12-byte nonces, so for the others there is a transcription
//! of SP 800-38D over AWS-LC's block cipher, which the vectors check too.

use aws_lc_rs::{aead, cipher};

pub(crate) fn aws_lc(
    key: &[u8],
    nonce: &[u8; 12],
    aad: &[u8],
    plaintext: &[u8],
) -> (Vec<u8>, [u8; 16]) {
    let algorithm = match key.len() {
        16 => &aead::AES_128_GCM,
        24 => &aead::AES_192_GCM,
        _ => &aead::AES_256_GCM,
    };
    let key = aead::LessSafeKey::new(aead::UnboundKey::new(algorithm, key).unwrap());
    let (nonce, mut buffer) = (aead::Nonce::assume_unique_for_key(*nonce), plaintext.to_vec());
    let tag = key.seal_in_place_separate_tag(nonce, aead::Aad::from(aad), &mut buffer).unwrap();
    (buffer, tag.as_ref().try_into().unwrap())
}

/// Blocks are big-endian integers.
pub(crate) struct Textbook(cipher::EncryptingKey);

impl Textbook {
    pub(crate) fn new(key: &[u8]) -> Self {
        let algorithm = match key.len() {
            16 => &cipher::AES_128,
            24 => &cipher::AES_192,
            _ => &cipher::AES_256,
        };
        let key = cipher::UnboundCipherKey::new(algorithm, key).unwrap();
        Self(cipher::EncryptingKey::ecb(key).unwrap())
    }

    fn aes(&self, block: u128) -> u128 {
        let mut bytes = block.to_be_bytes();
        self.0.encrypt(&mut bytes).unwrap();
        u128::from_be_bytes(bytes)
    }

    fn ghash(&self, first: &[u8], second: &[u8]) -> u128 {
        let h = self.aes(0);
        let lengths = ((first.len() as u128 * 8) << 64) | (second.len() as u128 * 8);
        let blocks = first.chunks(16).chain(second.chunks(16)).map(padded);
        blocks.chain([lengths]).fold(0, |hash, block| multiply(hash ^ block, h))
    }

    pub(crate) fn j0(&self, nonce: &[u8]) -> u128 {
        if nonce.len() == 12 { padded(nonce) | 1 } else { self.ghash(&[], nonce) }
    }

    pub(crate) fn seal(&self, nonce: &[u8], aad: &[u8], plaintext: &[u8]) -> (Vec<u8>, [u8; 16]) {
        let j0 = self.j0(nonce);
        let counter = |step: u32| (j0 >> 32 << 32) | u128::from((j0 as u32).wrapping_add(step));
        let keystream = (1..).flat_map(|step| self.aes(counter(step)).to_be_bytes());
        let ciphertext: Vec<u8> = plaintext.iter().zip(keystream).map(|(a, b)| a ^ b).collect();
        let tag = self.ghash(aad, &ciphertext) ^ self.aes(j0);
        (ciphertext, tag.to_be_bytes())
    }

    /// Solves `j0 = (nonce * H + 128) * H` for a 16-byte nonce.
    pub(crate) fn nonce_for(&self, j0: u128) -> [u8; 16] {
        // H^(2^128 - 2), as the product of H^2, H^4 and so on.
        let (mut inverse, mut square) = (1 << 127, self.aes(0));
        for _ in 1..128 {
            square = multiply(square, square);
            inverse = multiply(inverse, square);
        }
        multiply(multiply(j0, inverse) ^ 128, inverse).to_be_bytes()
    }
}

fn padded(bytes: &[u8]) -> u128 {
    let mut block = [0; 16];
    block[..bytes.len()].copy_from_slice(bytes);
    u128::from_be_bytes(block)
}

/// Section 6.3.
fn multiply(x: u128, mut v: u128) -> u128 {
    let mut z = 0;
    for bit in (0..128).rev() {
        z ^= v * (x >> bit & 1);
        v = (v >> 1) ^ ((0xe1 << 120) * (v & 1));
    }
    z
}

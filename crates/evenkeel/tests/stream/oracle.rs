//! A second Cobblestone, built on aws-lc-rs, that shares no code or constant with ours.

use aws_lc_rs::aead::{AES_128_GCM, AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use aws_lc_rs::hkdf::{HKDF_SHA512, KeyType, Prk};

pub(crate) struct Oracle {
    pub(crate) header: Vec<u8>,
    key: LessSafeKey,
    base_nonce: u128,
}

struct Len(usize);

impl KeyType for Len {
    fn len(&self) -> usize {
        self.0
    }
}

impl Oracle {
    pub(crate) fn new(key: &[u8], context: &[u8], salt: &[u8; 24]) -> Self {
        let label = format!("c2sp.org/chunked-encryption@v1+AEAD_AES_{}_GCM\0", key.len() * 8);
        let info = [label.as_bytes(), salt, context];
        let mut derived = vec![0; key.len() + 12 + 32];
        let prk = Prk::new_less_safe(HKDF_SHA512, key);
        prk.expand(&info, Len(derived.len())).unwrap().fill(&mut derived).unwrap();

        let commitment = derived.split_off(key.len() + 12);
        let nonce = derived.split_off(key.len());
        let algorithm = if key.len() == 16 { &AES_128_GCM } else { &AES_256_GCM };
        Self {
            header: [&salt[..], &commitment].concat(),
            key: LessSafeKey::new(UnboundKey::new(algorithm, &derived).unwrap()),
            base_nonce: nonce.iter().fold(0, |high, &byte| high << 8 | u128::from(byte)),
        }
    }

    /// Seals any index, even one that the format forbids.
    pub(crate) fn chunk(&self, index: u64, plaintext: &[u8]) -> Vec<u8> {
        let nonce = (self.base_nonce ^ u128::from(index)).to_be_bytes();
        let nonce = Nonce::try_assume_unique_for_key(&nonce[4..]).unwrap();
        let mut chunk = plaintext.to_vec();
        self.key.seal_in_place_append_tag(nonce, Aad::empty(), &mut chunk).unwrap();
        chunk
    }

    pub(crate) fn stream(&self, plaintext: &[u8]) -> Vec<u8> {
        let mut stream = self.header.clone();
        for start in (0..=plaintext.len()).step_by(16384) {
            let end = plaintext.len().min(start + 16384);
            stream.extend(self.chunk(start as u64 / 16384, &plaintext[start..end]));
        }
        stream
    }
}

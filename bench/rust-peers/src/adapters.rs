//! Each crate's in-place calls with a detached tag, exported as `<crate>_api(key_len)`.

#[cfg(feature = "ring")]
mod ring {
    use crate::{Api, Gcm, locked_version};
    use ring::aead::{AES_128_GCM, AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};

    #[unsafe(no_mangle)]
    extern "C" fn ring_api(_key_len: usize) -> Api {
        Api::of::<LessSafeKey>()
    }

    impl Gcm for LessSafeKey {
        fn version() -> String {
            locked_version("ring")
        }

        fn new(key: &[u8]) -> Self {
            let algorithm = if key.len() == 16 { &AES_128_GCM } else { &AES_256_GCM };
            LessSafeKey::new(UnboundKey::new(algorithm, key).expect("ring takes the key"))
        }

        fn seal(&self, nonce: &[u8; 12], aad: &[u8], data: &mut [u8], tag: &mut [u8; 16]) {
            let nonce = Nonce::assume_unique_for_key(*nonce);
            let made = self.seal_in_place_separate_tag(nonce, Aad::from(aad), data);
            tag.copy_from_slice(made.expect("ring seals").as_ref());
        }

        fn open(&self, nonce: &[u8; 12], aad: &[u8], data: &mut [u8], tag: &[u8; 16]) -> bool {
            let nonce = Nonce::assume_unique_for_key(*nonce);
            self.open_in_place_separate_tag(nonce, Aad::from(aad), (*tag).into(), data, 0..).is_ok()
        }
    }
}

#[cfg(feature = "aws-lc-rs")]
mod aws_lc {
    use crate::{Api, Gcm, locked_version};
    use aws_lc_rs::aead::{self, Aad, Nonce};

    #[unsafe(no_mangle)]
    extern "C" fn aws_lc_rs_api(_key_len: usize) -> Api {
        Api::of::<aead::LessSafeKey>()
    }

    impl Gcm for aead::LessSafeKey {
        fn version() -> String {
            format!("{} (AWS-LC {})", locked_version("aws-lc-rs"), aws_lc_rs::awslc_version())
        }

        fn new(bytes: &[u8]) -> Self {
            let size = if bytes.len() == 16 { &aead::AES_128_GCM } else { &aead::AES_256_GCM };
            Self::new(aead::UnboundKey::new(size, bytes).expect("AWS-LC takes the key"))
        }

        fn seal(&self, nonce: &[u8; 12], aad: &[u8], data: &mut [u8], tag: &mut [u8; 16]) {
            self.seal_in_place_scatter(Nonce::from(nonce), Aad::from(aad), data, &[], tag)
                .expect("AWS-LC seals");
        }

        fn open(&self, nonce: &[u8; 12], aad: &[u8], data: &mut [u8], tag: &[u8; 16]) -> bool {
            self.open_in_place_separate_tag(Nonce::from(nonce), Aad::from(aad), tag, data).is_ok()
        }
    }
}

#[cfg(feature = "graviola")]
mod graviola {
    use crate::{Api, Gcm, locked_version};
    use graviola::aead::AesGcm;

    #[unsafe(no_mangle)]
    extern "C" fn graviola_api(_key_len: usize) -> Api {
        Api::of::<AesGcm>()
    }

    impl Gcm for AesGcm {
        fn version() -> String {
            locked_version("graviola")
        }

        fn new(key: &[u8]) -> Self {
            AesGcm::new(key)
        }

        fn seal(&self, nonce: &[u8; 12], aad: &[u8], data: &mut [u8], tag: &mut [u8; 16]) {
            self.encrypt(nonce, aad, data, tag);
        }

        fn open(&self, nonce: &[u8; 12], aad: &[u8], data: &mut [u8], tag: &[u8; 16]) -> bool {
            self.decrypt(nonce, aad, data, tag).is_ok()
        }
    }
}

#[cfg(feature = "aes-gcm")]
mod rustcrypto {
    use crate::{Api, Gcm, locked_version};
    use aes_gcm::aead::consts::{U12, U16};
    use aes_gcm::aes::{Aes128Enc, Aes256Enc};
    use aes_gcm::{AeadInOut, AesGcm, KeyInit};

    struct Key<A>(A);

    /// The `Enc` types spare a new key the decryption schedule, which `Aes128Gcm` would derive.
    #[unsafe(no_mangle)]
    extern "C" fn aes_gcm_api(key_len: usize) -> Api {
        match key_len {
            16 => Api::of::<Key<AesGcm<Aes128Enc, U12>>>(),
            _ => Api::of::<Key<AesGcm<Aes256Enc, U12>>>(),
        }
    }

    impl<A: KeyInit + AeadInOut<NonceSize = U12, TagSize = U16>> Gcm for Key<A> {
        fn version() -> String {
            let [gcm, aes, polyval] = ["aes-gcm", "aes", "polyval"].map(locked_version);
            format!("aes-gcm {gcm} (aes {aes}, polyval {polyval})")
        }

        fn new(key: &[u8]) -> Self {
            Self(A::new_from_slice(key).expect("RustCrypto takes the key"))
        }

        fn seal(&self, nonce: &[u8; 12], aad: &[u8], data: &mut [u8], tag: &mut [u8; 16]) {
            let made = self.0.encrypt_inout_detached(nonce.into(), aad, data.into());
            *tag = made.expect("RustCrypto seals").into();
        }

        fn open(&self, nonce: &[u8; 12], aad: &[u8], data: &mut [u8], tag: &[u8; 16]) -> bool {
            self.0.decrypt_inout_detached(nonce.into(), aad, data.into(), tag.into()).is_ok()
        }
    }
}

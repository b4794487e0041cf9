//! HPKE with every KEM, KDF, AEAD and mode.

#[cfg(not(emulated))]
mod peers;
mod refusals;
mod stored;
mod vectors;

use evenkeel::catalogue::Algorithm;
use evenkeel::ec::{self, P256, P384, P521};
use evenkeel::hpke::{self, Aead, Auth, AuthKey, Info, Kdf, Key, Receiver, Sender, Setup};
use evenkeel::hybrid::{self, MlKem768P256, MlKem1024P384};
use evenkeel::ml_kem::{self, MlKem512, MlKem768, MlKem1024};
use evenkeel::rand::Generator;
use evenkeel::testing::Implementation;
use evenkeel::{Error, x_wing, x25519};

const KDFS: [Kdf; 5] =
    [Kdf::HkdfSha256, Kdf::HkdfSha384, Kdf::HkdfSha512, Kdf::Shake128, Kdf::Shake256];
const AEADS: [Aead; 3] = [Aead::Aes128Gcm, Aead::Aes256Gcm, Aead::ChaCha20Poly1305];

const KEMS: &[Kem] = &[
    dhkem::<x25519::PrivateKey>(),
    dhkem::<ec::PrivateKey<P256>>(),
    dhkem::<ec::PrivateKey<P384>>(),
    dhkem::<ec::PrivateKey<P521>>(),
    kem::<ml_kem::PrivateKey<MlKem512>>(),
    kem::<ml_kem::PrivateKey<MlKem768>>(),
    kem::<ml_kem::PrivateKey<MlKem1024>>(),
    kem::<x_wing::PrivateKey>(),
    kem::<hybrid::PrivateKey<MlKem768P256>>(),
    kem::<hybrid::PrivateKey<MlKem1024P384>>(),
];

/// From the receiver's `ikm` and the sender's.
type DeriveAuth = fn(Implementation, [&[u8]; 2]) -> Box<dyn Ends>;

/// A key's type as a value, so that each test is compiled once.
#[derive(Clone, Copy)]
struct Kem {
    id: u16,
    name: &'static str,
    implementations: fn() -> Vec<Implementation>,
    /// From the receiver's `ikm`.
    derive: fn(Implementation, &[u8]) -> Box<dyn Ends>,
    derive_auth: Option<DeriveAuth>,
    /// Each reads a key, and writes it again.
    private: fn(&[u8]) -> Result<Vec<u8>, Error>,
    public: fn(&[u8]) -> Result<Vec<u8>, Error>,
    /// From the receiver's private key.
    read: fn(&[u8]) -> Box<dyn Ends>,
}

impl Kem {
    fn with_id(id: u16) -> Option<Self> {
        KEMS.iter().copied().find(|kem| kem.id == id)
    }

    fn fastest(self) -> Implementation {
        (self.implementations)()[0]
    }

    fn ends(self, ikm: &[u8]) -> Box<dyn Ends> {
        (self.derive)(self.fastest(), ikm)
    }
}

const fn kem<K: Key>() -> Kem {
    Kem {
        id: K::KEM_ID,
        name: <K as Algorithm>::NAME,
        implementations: Implementation::for_algorithm::<K>,
        derive: |it, ikm| {
            let key = it.derive::<K>(ikm).unwrap();
            let public = it.deserialize_public::<K>(K::serialize_public(key.public_key()));
            Box::new(Plain(key, public.unwrap()))
        },
        derive_auth: None,
        private: |bytes| Ok(K::deserialize_private(bytes)?.serialize_private()?.as_ref().into()),
        public: |bytes| Ok(K::serialize_public(&K::deserialize_public(bytes)?).into()),
        read: |bytes| {
            let key = K::deserialize_private(bytes).unwrap();
            let public = K::deserialize_public(K::serialize_public(key.public_key()));
            Box::new(Plain(key, public.unwrap()))
        },
    }
}

const fn dhkem<K: AuthKey>() -> Kem {
    Kem {
        derive_auth: Some(|it, ikms| {
            let [receiver, sender] = ikms.map(|ikm| it.derive::<K>(ikm).unwrap());
            Box::new(Authenticated { receiver, sender })
        }),
        ..kem::<K>()
    }
}

/// The keys of both sides.
trait Ends {
    /// The receiver's private and public key.
    fn keys(&self) -> [Vec<u8>; 2];
    fn sender(&self, setup: Setup, random: &mut dyn Generator) -> Result<(Vec<u8>, Sender), Error>;
    fn receiver(&self, setup: Setup, enc: &[u8]) -> Result<Receiver, Error>;
    fn encrypt(&self, plaintext: &[u8], info: &[u8], random: &mut dyn Generator) -> Vec<u8>;
    fn decrypt(&self, boxed: &[u8], info: &[u8]) -> Result<Vec<u8>, Error>;
}

struct Plain<K: Key>(K, K::PublicKey);

struct Authenticated<K> {
    receiver: K,
    sender: K,
}

macro_rules! ends {
    ($type:ident<$bound:ident>, $this:ident => key $key:expr, to $to:expr, with $with:expr) => {
        impl<K: $bound> Ends for $type<K> {
            fn keys(&$this) -> [Vec<u8>; 2] {
                let private = $key.serialize_private().unwrap();
                [private.as_ref(), K::serialize_public($key.public_key())].map(Vec::from)
            }

            fn sender(&$this, setup: Setup, random: &mut dyn Generator) -> Result<(Vec<u8>, Sender), Error> {
                let (enc, sender) = setup.sender_with_generator(&$to, random)?;
                Ok((enc.as_ref().into(), sender))
            }

            fn receiver(&$this, setup: Setup, enc: &[u8]) -> Result<Receiver, Error> {
                setup.receiver(&$with, enc)
            }

            fn encrypt(&$this, plaintext: &[u8], info: &[u8], random: &mut dyn Generator) -> Vec<u8> {
                hpke::encrypt_with_generator(&$to, plaintext, Info(info), random).unwrap()
            }

            fn decrypt(&$this, boxed: &[u8], info: &[u8]) -> Result<Vec<u8>, Error> {
                hpke::decrypt(&$with, boxed, Info(info))
            }
        }
    };
}

ends!(Plain<Key>, self => key self.0, to self.1, with self.0);
ends!(Authenticated<AuthKey>, self => key self.receiver,
    to Auth { own: &self.sender, peer: self.receiver.public_key() },
    with Auth { own: &self.receiver, peer: self.sender.public_key() });

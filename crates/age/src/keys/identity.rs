//! Secret keys.

use std::fmt;
use std::str::FromStr;

use evenkeel::hazmat::guard;
use evenkeel::keys::PrivateKey;
use evenkeel::{SecretKey, ed25519, rsa, x_wing, x25519};
use zeroize::Zeroizing;

use super::list::{BLOCK, at_least_one};
use super::recipient::Kind;
use super::ssh::unreadable;
use super::{Entry, PLUGIN, Recipient, decode, encode, invalid, starts_with};
use crate::header::Stanza;
use crate::secrets::FileKey;
use crate::{Error, kinds};

const CLASSIC: &str = "AGE-SECRET-KEY-";
const POST_QUANTUM: &str = "AGE-SECRET-KEY-PQ-";

/// A secret key: post-quantum (`AGE-SECRET-KEY-PQ-1`), X25519 (`AGE-SECRET-KEY-1`), or the private
/// file of an Ed25519 or RSA key for SSH. Dropping it wipes it.
#[derive(Clone)]
pub struct Identity {
    key: Key,
    recipient: Box<Recipient>,
}

/// Each keeps its secrets on the heap, so that a list which grows leaves no copy.
#[derive(Clone)]
enum Key {
    X25519(x25519::PrivateKey),
    PostQuantum(Box<x_wing::PrivateKey>),
    SshEd25519(ed25519::PrivateKey),
    SshRsa(Box<rsa::PrivateKey>),
}

/// An [`Identity`] as text. It is wiped on drop, and `Debug` does not show it.
pub struct SecretText(Zeroizing<String>);

impl SecretText {
    /// It begins with `AGE-SECRET-KEY-`, or for an SSH key is PKCS #8 in PEM.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::ops::Deref for SecretText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for SecretText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretText(..)")
    }
}

impl Identity {
    /// A new key of ML-KEM-768 and X25519 together, which is the kind to choose. age reads it from
    /// version 1.3.
    ///
    /// # Errors
    ///
    /// [`Error::Cryptography`] if the operating system gives no random bytes.
    pub fn generate_post_quantum() -> Result<Self, Error> {
        Ok(Self::post_quantum(x_wing::PrivateKey::generate()?))
    }

    /// A new X25519 key, for older readers or for a file that also has classic or SSH recipients.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn generate() -> Result<Self, Error> {
        Ok(Self::classic(x25519::PrivateKey::generate()?))
    }

    /// Reads an identity file, as [`Recipient::parse_list`] does, or an SSH private key. An identity
    /// file that is protected by a passphrase is an age file, and has to be decrypted first.
    ///
    /// # Errors
    ///
    /// That of [`Entry::identity`] for the first line that is no identity, and [`Error::NoKeys`].
    pub fn parse_list(text: impl AsRef<[u8]>) -> Result<Vec<Self>, Error> {
        at_least_one(Self::parse_each(text.as_ref()))
    }

    /// As [`Self::parse_list`], with a result for each key, so that one which cannot be used hides
    /// no other.
    pub fn parse_each(text: &[u8]) -> impl Iterator<Item = Result<Self, Error>> {
        Entry::all(text).map(|entry| entry.identity())
    }

    /// Reads an SSH private key that has a passphrase. [`Recipient::of_ssh_file`] and
    /// [`Header::may_be_for`](crate::Header::may_be_for) tell beforehand whether it is needed.
    ///
    /// # Errors
    ///
    /// [`Error::SshKey`], also for a wrong passphrase, and [`Error::UnusableSshKey`].
    pub fn parse_with_passphrase(
        file: impl AsRef<[u8]>,
        passphrase: impl AsRef<[u8]>,
    ) -> Result<Self, Error> {
        Self::ssh(PrivateKey::parse_with_passphrase(file.as_ref(), passphrase.as_ref()))
    }

    /// The key that encrypts for this one.
    pub fn recipient(&self) -> Recipient {
        *self.recipient
    }

    /// What `parse` takes. It is wiped on drop.
    pub fn to_secret_text(&self) -> SecretText {
        SecretText(guard(|| match &self.key {
            Key::X25519(key) => encode(CLASSIC, &*key.to_bytes()),
            Key::PostQuantum(key) => encode(POST_QUANTUM, &*key.to_seed()),
            Key::SshEd25519(key) => Zeroizing::new(key.to_pem().as_str().into()),
            Key::SshRsa(key) => Zeroizing::new(key.to_pem().as_str().into()),
        }))
    }

    pub(crate) fn unwrap(&self, stanza: &Stanza) -> Result<Option<FileKey>, Error> {
        match &self.key {
            Key::X25519(key) => kinds::x25519::unwrap(key, stanza),
            Key::PostQuantum(key) => kinds::hpke::unwrap(key, stanza),
            Key::SshEd25519(key) => {
                kinds::ssh::unwrap_ed25519(&key.to_x25519()?, self.recipient.bytes(), stanza)
            }
            Key::SshRsa(key) => kinds::ssh::unwrap_rsa(key, stanza),
        }
    }

    pub(super) fn parse(text: &[u8]) -> Result<Self, Error> {
        let secret = |prefix| {
            let otherwise =
                Err(invalid("does not begin with 'AGE-SECRET-KEY-1' or 'AGE-SECRET-KEY-PQ-1'"));
            SecretKey::from_fn(|bytes| decode(prefix, text, bytes).unwrap_or(otherwise))
        };
        if starts_with(text, POST_QUANTUM) {
            Ok(Self::post_quantum(x_wing::PrivateKey::from_seed(&secret(POST_QUANTUM)?)?))
        } else if starts_with(text, BLOCK) {
            Self::ssh(PrivateKey::parse(text))
        } else if starts_with(text, "AGE-PLUGIN-") {
            Err(PLUGIN)
        } else if ["age1", "ssh-", "ecdsa-", "sk-"].iter().any(|start| starts_with(text, start)) {
            Err(invalid("is a public key, where a secret one belongs"))
        } else {
            Ok(Self::classic(x25519::PrivateKey::from_bytes(&secret(CLASSIC)?)?))
        }
    }

    fn classic(key: x25519::PrivateKey) -> Self {
        let recipient = Recipient::new(Kind::X25519, key.public_key().as_bytes()).into();
        Self { key: Key::X25519(key), recipient }
    }

    fn post_quantum(key: x_wing::PrivateKey) -> Self {
        let recipient = Recipient::new(Kind::PostQuantum, key.public_key().as_bytes()).into();
        Self { key: Key::PostQuantum(key.into()), recipient }
    }

    fn ssh(parsed: Result<PrivateKey, evenkeel::Error>) -> Result<Self, Error> {
        let key = parsed.map_err(unreadable)?;
        let recipient = super::ssh::recipient(&key.public_key())?.into();
        match key {
            PrivateKey::Ed25519(key) => Ok(Self { key: Key::SshEd25519(key), recipient }),
            PrivateKey::Rsa(key) => Ok(Self { key: Key::SshRsa(key.into()), recipient }),
            _ => Err(super::ssh::OTHER_TYPE),
        }
    }
}

impl FromStr for Identity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text.as_bytes())
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity(for {})", self.recipient)
    }
}

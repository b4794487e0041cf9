//! Key files.

mod parse;
mod recognize;
#[cfg(test)]
mod tests;
mod write;

use evenkeel::hazmat::guard;
use evenkeel::rand::{Generator, OsGenerator};
pub(crate) use recognize::{NOT_A_NAME, has_any, has_identity, has_mark, is_in};
use zeroize::Zeroizing;

use crate::failure::Result;
use crate::place::Place;
use crate::small_file::{Kind, SmallFile};
use crate::text::Secret;

const NEW_KEY_LEN: usize = 32;

const FILE: Kind =
    Kind { name: "a key file", contents: "the key", max_len: 64 << 10, is_secret: true };

/// 16 or 32 bytes, wiped on drop.
pub(crate) struct Key(Secret);

impl Key {
    pub(crate) fn generate() -> Result<Self> {
        let mut bytes = Zeroizing::new(vec![0; NEW_KEY_LEN]);
        OsGenerator.fill(&mut bytes)?;
        Ok(Self(bytes))
    }

    pub(crate) fn read(place: Place) -> Result<Self> {
        let file = SmallFile::read_for("--key", place, &FILE)?;
        parse::from_file(&file.bytes).map(Self).map_err(|cause| match &file.bytes[..] {
            bytes if has_identity(bytes) => {
                file.refusal("it is an age identity, which goes with -i")
            }
            bytes if bytes.contains(&0) => {
                file.refusal(cause).and("if it is UTF-16, save it as UTF-8")
            }
            _ => file.refusal(cause),
        })
    }

    /// The key, if `file` is a key file.
    pub(crate) fn parse(file: &[u8]) -> Option<Self> {
        parse::from_file(file).ok().map(Self)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn to_file(&self) -> Secret {
        write::to_file(&self.0)
    }
}

pub(crate) fn is_key_text(text: &[u8]) -> bool {
    guard(|| parse::from_text(text).is_ok())
}

//! Recipients and identities, alone and in lists.
//!
//! Branches depend on a list's layout and on a key's prefix, never on the characters after it.

mod identity;
mod list;
mod recipient;
mod ssh;

use evenkeel::hazmat::guard;
pub use identity::{Identity, SecretText};
pub use list::Entry;
pub use recipient::Recipient;
use zeroize::Zeroizing;

use crate::{Error, bech32};

const PLUGIN: Error = invalid("is for a plugin, and this call runs none");

pub(crate) const fn invalid(cause: &'static str) -> Error {
    Error::Key { line: None, cause }
}

pub(crate) fn encode(prefix: &str, bytes: &[u8]) -> Zeroizing<String> {
    let mut characters = Zeroizing::new(vec![0; bech32::encoded_len(bytes.len())]);
    bech32::encode(prefix, bytes, &mut characters);
    let mut text = Zeroizing::new(String::with_capacity(prefix.len() + 1 + characters.len()));
    guard(|| text.extend([prefix, "1", str::from_utf8(&characters).unwrap_or_default()]));
    text
}

/// `None` unless `text` has this prefix. Bech32 may be all capitals or have none.
fn decode(prefix: &str, text: &[u8], bytes: &mut [u8]) -> Option<Result<(), Error>> {
    let cases = [prefix.to_ascii_lowercase(), prefix.to_ascii_uppercase()];
    let prefix = cases.iter().find(|prefix| text.starts_with(prefix.as_bytes()))?;
    let rest = text[prefix.len()..].strip_prefix(b"1")?;
    let len = bech32::encoded_len(bytes.len());
    Some(Err(invalid(match rest.len() == len {
        true if bech32::decode(prefix, rest, bytes) => return Some(Ok(())),
        true => "has a wrong character: its checksum does not match",
        false if rest.len() < len => "is cut short",
        false if has_separator(rest) => "has more text after its key",
        false => "does not have the length of a key",
    })))
}

pub(crate) fn has_separator(text: &[u8]) -> bool {
    text.iter().any(|byte| b" \t,;".contains(byte))
}

/// In either case.
fn starts_with(text: &[u8], start: &str) -> bool {
    text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start.as_bytes()))
}

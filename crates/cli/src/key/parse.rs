//! From the bytes of a key file to the key, or to the cause of its refusal.
//!
//! Branches depend on the layout of a file (where its spaces, comments and padding are) and on its
//! encoding, never on which digit stands in a place. No cause quotes the file.

use std::fmt;

use base64ct::{Base64, Encoding};
use evenkeel::hazmat::guard;
use zeroize::Zeroizing;

use crate::text::{self, Printable, Secret, equal, within};

/// The no-break space, the zero-width space and the byte order mark, which come along when a key
/// is copied from a page or files are joined.
const WIDE_SPACES: [&str; 3] = ["\u{a0}", "\u{200b}", "\u{feff}"];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Empty,
    Encoding(&'static str),
    AfterKey { line: usize },
    NotAKey,
}

pub(super) fn from_file(bytes: &[u8]) -> Result<Secret, Cause> {
    guard(|| {
        if matches!(bytes.len(), 16 | 32) && !could_be_typed(bytes) {
            return Ok(Zeroizing::new(bytes.to_vec()));
        }
        from_text(&text::decode(bytes).map_err(Cause::Encoding)?)
    })
}

/// A password must not pass for a raw key, even in UTF-16, where every other byte is zero.
fn could_be_typed(bytes: &[u8]) -> bool {
    let is_ascii = |unit: fn([u8; 2]) -> u16| {
        let valid = bytes.as_chunks().0.iter().fold(0xff, |valid, &pair| {
            let [high, low] = unit(pair).to_be_bytes();
            let ascii = within(low, b' ', b'~') | equal(low, b'\t') | text::is_line_end(low);
            valid & ((equal(high, 0) & ascii) | (equal(high, 0xfe) & equal(low, 0xff)))
        });
        valid != 0
    };
    Printable::all(bytes) | is_ascii(u16::from_le_bytes) | is_ascii(u16::from_be_bytes)
}

pub(super) fn from_text(mut text: &[u8]) -> Result<Secret, Cause> {
    let mut symbols = Zeroizing::new(Vec::with_capacity(text.len()));
    let (mut line, mut first_line, mut previous, mut in_comment) = (1, None, 0, false);
    while let [byte, rest @ ..] = text {
        let is = |wanted| equal(*byte, wanted) != 0;
        let wide_space = (!byte.is_ascii())
            .then(|| WIDE_SPACES.iter().find_map(|space| text.strip_prefix(space.as_bytes())));
        text = rest;
        if let Some(Some(rest)) = wide_space {
            text = rest;
        } else if is(0) {
            // It is no digit in any spelling, and comes between the digits of one in UTF-16.
            continue;
        } else if is(b'\n') || is(b'\r') {
            line += usize::from(is(b'\r') || equal(previous, b'\r') == 0);
            in_comment = false;
        } else if is(b'#') {
            in_comment = true;
        } else if !(in_comment || is(b' ') || is(b'\t')) {
            if symbols.is_empty() {
                first_line = Some(line);
            }
            // Tools wrap long keys. But two keys of 128 bits must not pass for one of 256.
            if first_line.take_if(|first| *first != line).is_some() && decode(&symbols).is_some() {
                return Err(Cause::AfterKey { line });
            }
            symbols.push(*byte);
        }
        previous = *byte;
    }
    decode(&symbols).ok_or(if symbols.is_empty() { Cause::Empty } else { Cause::NotAKey })
}

/// The length alone tells hex from base64.
fn decode(symbols: &[u8]) -> Option<Secret> {
    let mut key = Zeroizing::new(vec![0; 33]);
    let len = match symbols.len() {
        32 | 64 => base16ct::mixed::decode(symbols, &mut key).ok()?.len(),
        24 | 44 => Base64::decode(symbols, &mut key).ok()?.len(),
        _ => return None,
    };
    key.truncate(len);
    matches!(len, 16 | 32).then_some(key)
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("it is empty, or has only comments"),
            Self::Encoding(cause) => f.write_str(cause),
            Self::AfterKey { line } => write!(
                f,
                "line {line} follows a whole key: keep one key, and begin a comment with '#'"
            ),
            Self::NotAKey => f.write_str(
                "a key is 32 or 64 hex digits, or 16 or 32 bytes, raw or as padded base64, with no \
                 quotes or prefix. A password is not a key; 'evenkeel keygen' makes one, and -p \
                 asks for a passphrase",
            ),
        }
    }
}

//! The lines of a list of checksums, and of its verdicts.
//!
//! ```text
//! DIGEST  NAME              DIGEST *NAME
//! DIGEST NAME               as BSD's `sha256 -r` writes it
//! SHA256 (NAME) = DIGEST    the spaces are optional, as OpenSSL writes it
//! BLAKE2b-256 (NAME) = DIGEST
//! ```
//!
//! A line that starts with a backslash has `\\`, `\n` and `\r` in its name for those bytes.

use std::ffi::{OsStr, OsString};

use super::algorithm::Algorithm;
use crate::args::{Hash, HashName};
use crate::{message, os};

const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];

pub(super) fn checksum(
    arguments: &Hash,
    digest: &[u8],
    name: &OsStr,
    on_terminal: bool,
) -> Vec<u8> {
    let bytes = name.as_encoded_bytes();
    let is_escaped = !arguments.zero && ESCAPES.iter().any(|(raw, _)| bytes.contains(raw));
    let (lead, name) = match on_terminal {
        true => spell(message::escape(name).as_bytes(), false),
        false => spell(bytes, is_escaped),
    };
    let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    let end: &[u8] = if arguments.zero { b"\0" } else { b"\n" };
    if arguments.tag {
        let Algorithm { tags, digest_len, .. } = Algorithm::of(arguments.algorithm);
        let bits = if digest.len() < digest_len {
            format!("-{}", 8 * digest.len())
        } else {
            String::new()
        };
        [lead, tags[0].as_bytes(), bits.as_bytes(), b" (", &name, b") = ", hex.as_bytes(), end]
            .concat()
    } else {
        [lead, hex.as_bytes(), if arguments.binary { b" *" } else { b"  " }, &name, end].concat()
    }
}

/// On a terminal, a name from someone else's list could otherwise paint over a failure.
pub(super) fn verdict(name: &OsStr, verdict: &str, on_terminal: bool) -> Vec<u8> {
    if on_terminal {
        return format!("{}: {verdict}\n", message::escape(name)).into_bytes();
    }
    let name = name.as_encoded_bytes();
    let (lead, name) = spell(name, name.contains(&b'\n'));
    [lead, &name, b": ", verdict.as_bytes(), b"\n"].concat()
}

/// What starts the line, and the name.
fn spell(name: &[u8], is_escaped: bool) -> (&'static [u8], Vec<u8>) {
    let mut spelled = Vec::with_capacity(name.len());
    for &byte in name {
        match ESCAPES.iter().find(|(raw, _)| is_escaped && *raw == byte) {
            Some(&(_, letter)) => spelled.extend([b'\\', letter]),
            None => spelled.push(byte),
        }
    }
    (if is_escaped { b"\\" } else { b"" }, spelled)
}

fn unescape(spelled: &[u8]) -> Option<Vec<u8>> {
    let (mut name, mut bytes) = (Vec::with_capacity(spelled.len()), spelled.iter());
    while let Some(&byte) = bytes.next() {
        if byte == b'\\' {
            let next = bytes.next()?;
            name.push(ESCAPES.iter().find(|(_, letter)| letter == next)?.0);
        } else {
            name.push(byte);
        }
    }
    Some(name)
}

pub(super) struct Entry {
    pub(super) digest: Vec<u8>,
    pub(super) name: OsString,
}

/// Reads the lines of one list.
pub(super) struct Parser {
    algorithm: Algorithm,
    /// Whether a space or `*` comes between the separator and the name. The first untagged line
    /// decides for the whole list, since a name can itself start with either.
    has_marks: Option<bool>,
}

impl Parser {
    pub(super) fn new(name: HashName) -> Self {
        Self { algorithm: Algorithm::of(name), has_marks: None }
    }

    /// `None` if the line is improperly formatted.
    pub(super) fn parse(&mut self, line: &[u8]) -> Option<Entry> {
        let line = skip_blanks(line);
        let escaped = line.strip_prefix(b"\\");
        let line = escaped.unwrap_or(line);
        let tags = self.algorithm.tags;
        let (digest, name) = match tags.iter().find_map(|tag| line.strip_prefix(tag.as_bytes())) {
            Some(rest) => self.tagged(rest)?,
            None => self.untagged(line)?,
        };
        let name = if escaped.is_some() { unescape(name)? } else { name.to_vec() };
        // No name has a zero byte. A list made with `--zero` must not pass on its first file alone.
        if name.contains(&0) {
            return None;
        }
        Some(Entry { digest, name: os::name_from(name)? })
    }

    fn tagged<'a>(&self, line: &'a [u8]) -> Option<(Vec<u8>, &'a [u8])> {
        let (len, line) = match line.strip_prefix(b"-").filter(|_| self.algorithm.is_variable) {
            Some(line) => {
                let (bits, line) = split_while(line, u8::is_ascii_digit);
                (self.algorithm.len_of(str::from_utf8(bits).ok()?.parse().ok()?)?, line)
            }
            None => (self.algorithm.digest_len, line),
        };
        let line = line.strip_prefix(b" ").unwrap_or(line).strip_prefix(b"(")?;
        let (name, rest) = line.split_at(line.iter().rposition(|&byte| byte == b')')?);
        let hex = skip_blanks(&rest[1..]).strip_prefix(b"=")?;
        Some((self.digest(hex.trim_ascii()).filter(|digest| digest.len() == len)?, name))
    }

    fn untagged<'a>(&mut self, line: &'a [u8]) -> Option<(Vec<u8>, &'a [u8])> {
        let (hex, rest) = split_while(line, u8::is_ascii_hexdigit);
        let (digest, [b' ' | b'\t', name @ ..]) = (self.digest(hex)?, rest) else { return None };
        let after_mark = match name {
            [] => return None,
            [b' ' | b'*', after @ ..] if !after.is_empty() => Some(after),
            _ => None,
        };
        let has_marks = *self.has_marks.get_or_insert(after_mark.is_some());
        Some((digest, if has_marks { after_mark? } else { name }))
    }

    fn digest(&self, hex: &[u8]) -> Option<Vec<u8>> {
        let mut digest = vec![0; self.algorithm.digest_len];
        let len = base16ct::mixed::decode(hex, &mut digest).ok()?.len();
        digest.truncate(len);
        self.algorithm.has_len(len).then_some(digest)
    }
}

fn skip_blanks(text: &[u8]) -> &[u8] {
    split_while(text, |byte| matches!(byte, b' ' | b'\t')).1
}

fn split_while(text: &[u8], test: fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| test(byte)).count())
}

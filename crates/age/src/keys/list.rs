//! The layout of a file of keys.

use std::{fmt, iter};

use evenkeel::hazmat::guard;

use super::{Identity, Recipient, starts_with};
use crate::{Error, plugin};

pub(super) const BLOCK: &str = "-----BEGIN ";

/// One key's text, which has not been read yet: a line, or the block of an SSH private key.
///
/// This is for a program that takes plugins' keys too, or that goes on after a bad line.
///
/// ```
/// use evenkeel_age::Entry;
///
/// let list = "age1zvkyg2lqzraa2lnjvqej32nkuu0ues2s82hzrye869xeexvn73equnujwj # Ada";
/// let (mut recipients, mut plugins) = (Vec::new(), Vec::new());
/// for entry in Entry::all(list.as_bytes()) {
///     match entry.plugin_recipient() {
///         Some(plugin) => plugins.push(plugin?),
///         None => recipients.push(entry.recipient()?),
///     }
/// }
/// assert_eq!((recipients.len(), plugins.len()), (1, 0));
/// # Ok::<(), evenkeel_age::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    line: Option<usize>,
    text: &'a [u8],
}

impl<'a> Entry<'a> {
    /// A key that stands alone.
    pub fn new(text: &'a [u8]) -> Self {
        Self { line: None, text }
    }

    /// The keys of a list. Blank lines, spaces around a key, `#` comments and byte order marks are
    /// passed over.
    pub fn all(text: &'a [u8]) -> impl Iterator<Item = Self> {
        let mut lines = lines(text).zip(1..).peekable();
        let mut next = move || {
            let is_key = |line: &[u8]| line.first().is_some_and(|&first| first != b'#');
            let ((line, start), number) = lines.find(|((line, _), _)| is_key(line))?;
            let text = if line.starts_with(BLOCK.as_bytes()) {
                // A block that is cut short must not hide the keys after it.
                let mut inside =
                    iter::from_fn(|| lines.next_if(|((line, _), _)| !begins_key(line)));
                let (mut end, mut is_whole) = (start + line.len(), false);
                while !is_whole && let Some(((line, start), _)) = inside.next() {
                    (end, is_whole) = (start + line.len(), line.starts_with(b"-----END"));
                }
                &text[start..end]
            } else if is_bech32(line) {
                trim(&line[..position_of(b"#", line)]).0
            } else {
                // The options of an SSH key may quote a `#`.
                line
            };
            Some(Self { line: Some(number), text })
        };
        iter::from_fn(move || guard(&mut next))
    }

    /// Reads a public key.
    ///
    /// # Errors
    ///
    /// [`Error::Key`], also for a plugin's, [`Error::SshKey`] and [`Error::UnusableSshKey`].
    pub fn recipient(&self) -> Result<Recipient, Error> {
        Recipient::parse(self.text).map_err(|error| error.at(self.line))
    }

    /// Reads a secret key.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn identity(&self) -> Result<Identity, Error> {
        Identity::parse(self.text).map_err(|error| error.at(self.line))
    }

    /// `None` unless it has the prefix of a plugin's recipient.
    pub fn plugin_recipient(&self) -> Option<Result<plugin::Recipient, Error>> {
        let parsed =
            plugin::Recipient::parse(self.text).filter(|_| !Recipient::is_native(self.text));
        Some(parsed?.map_err(|error| error.at(self.line)))
    }

    /// `None` unless it has the prefix of a plugin's identity.
    pub fn plugin_identity(&self) -> Option<Result<plugin::Identity, Error>> {
        Some(plugin::Identity::parse(self.text)?.map_err(|error| error.at(self.line)))
    }

    /// Its text, which may be a secret.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.text
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("line", &self.line).finish_non_exhaustive()
    }
}

pub(super) fn at_least_one<T>(
    keys: impl Iterator<Item = Result<T, Error>>,
) -> Result<Vec<T>, Error> {
    let keys = keys.collect::<Result<Vec<_>, _>>()?;
    if keys.is_empty() { Err(Error::NoKeys) } else { Ok(keys) }
}

fn is_bech32(line: &[u8]) -> bool {
    starts_with(line, "age1") || starts_with(line, "AGE-")
}

/// It is asked of lines of secret base64, so it looks first for the `-`, which those never have.
fn begins_key(line: &[u8]) -> bool {
    line.get(3) == Some(&b'-') && (starts_with(line, "AGE-") || line.starts_with(BLOCK.as_bytes()))
}

/// Each line without the spaces around it, and where in `text` that begins.
fn lines(text: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let mut rest = text;
    iter::from_fn(move || {
        let (line, after) =
            (!rest.is_empty()).then(|| rest.split_at(position_of(b"\r\n", rest)))?;
        rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
        // Files that were joined have a mark at the start of each part.
        let line = match line {
            [0xef, 0xbb, 0xbf, line @ ..] => line,
            _ => line,
        };
        let (trimmed, spaces) = trim(line);
        Some((trimmed, text.len() - after.len() - line.len() + spaces))
    })
}

/// Of the first byte that is one of `marks`, or the length. Each mark is below the digits, so the
/// first comparison has the same answer for every character of a key.
fn position_of(marks: &[u8], text: &[u8]) -> usize {
    let is_mark = |byte: &u8| *byte <= b'#' && marks.contains(std::hint::black_box(byte));
    text.iter().position(is_mark).unwrap_or(text.len())
}

/// Also gives the number of bytes that it took from the start.
fn trim(text: &[u8]) -> (&[u8], usize) {
    let is_key = |byte: &u8| *byte > b' ';
    let start = text.iter().position(is_key).unwrap_or(text.len());
    (&text[start..text.iter().rposition(is_key).map_or(start, |last| last + 1)], start)
}

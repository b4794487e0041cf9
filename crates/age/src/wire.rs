//! Stanzas as text, for a header and for the pipes to a plugin.
//!
//! File keys, PINs and identities pass through those pipes. So base64 takes constant time here, and
//! every buffer is allocated once and wiped.

use std::io::{ErrorKind, Read};

use base64ct::{Base64Unpadded, Encoding};
use evenkeel::hazmat::guard;
use zeroize::Zeroizing;

/// The digits in each line of a body but the last, which has fewer.
pub(crate) const COLUMNS: usize = 64;
const LINE_BYTES: usize = COLUMNS / 4 * 3;
/// All that a plugin may send in one run.
const MAX_LEN: usize = 256 << 10;

pub(crate) type Secret = Zeroizing<Vec<u8>>;

pub(crate) fn encode(words: &[&str], body: &[u8]) -> Secret {
    guard(|| {
        let lines = body.len() / LINE_BYTES + 1;
        let words_len: usize = words.iter().map(|word| 1 + word.len()).sum();
        let mut text = Zeroizing::new(Vec::with_capacity(3 + words_len + lines * (COLUMNS + 1)));
        text.extend_from_slice(b"->");
        for word in words {
            text.push(b' ');
            text.extend_from_slice(word.as_bytes());
        }
        text.push(b'\n');
        for bytes in body.chunks(LINE_BYTES).chain([&[][..]]).take(lines) {
            let start = text.len();
            text.resize(start + Base64Unpadded::encoded_len(bytes), 0);
            // It has just been given the room.
            let _ = Base64Unpadded::encode(bytes, &mut text[start..]);
            text.push(b'\n');
        }
        text
    })
}

/// A stanza from a plugin.
pub(crate) struct Message {
    /// At least one, and each is printable ASCII.
    pub(crate) words: Vec<String>,
    pub(crate) body: Secret,
}

/// Why there is no next message.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Ended,
    /// What the plugin did, in words.
    Malformed(&'static str),
}

pub(crate) struct Messages<R> {
    input: R,
    /// Its first `filled` bytes are all that has been read, and the first `taken` are done with.
    text: Secret,
    filled: usize,
    taken: usize,
}

impl<R: Read> Messages<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, text: Zeroizing::new(vec![0; MAX_LEN]), filled: 0, taken: 0 }
    }

    pub(crate) fn next(&mut self) -> Result<Message, Stop> {
        let is_word = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
        let words = self.line()?.strip_prefix(b"-> ").map(|line| line.split(|&byte| byte == b' '));
        let words = (words.filter(|words| words.clone().all(is_word)))
            .ok_or(Stop::Malformed("sent a line that is not a command"))?;
        let words = words.map(|word| String::from_utf8_lossy(word).into()).collect();

        let (start, malformed) = (self.taken, "sent a body that is not lines of unpadded base64");
        while self.line()?.len() == COLUMNS {}
        let digits = &self.text[start..self.taken - 1];
        let (mut body, mut len) = (Zeroizing::new(vec![0; digits.len() + LINE_BYTES]), 0);
        for line in digits.split(|&byte| byte == b'\n') {
            let count = guard(|| Base64Unpadded::decode(line, &mut body[len..]).map(<[u8]>::len));
            len +=
                count.ok().filter(|_| line.len() <= COLUMNS).ok_or(Stop::Malformed(malformed))?;
        }
        body.truncate(len);
        Ok(Message { words, body })
    }

    /// Without its line feed.
    fn line(&mut self) -> Result<&[u8], Stop> {
        let start = self.taken;
        loop {
            let unseen = &self.text[self.taken..self.filled];
            if let Some(len) = unseen.iter().position(|&byte| byte == b'\n') {
                self.taken += len + 1;
                return Ok(&self.text[start..self.taken - 1]);
            }
            self.taken = self.filled;
            if self.filled == MAX_LEN {
                return Err(Stop::Malformed("sent more than the limit of 256 KiB"));
            }
            match self.input.read(&mut self.text[self.filled..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return Err(Stop::Ended),
                Ok(count) => self.filled += count,
            }
        }
    }
}

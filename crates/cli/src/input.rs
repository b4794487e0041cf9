//! A file or stream to read. One with a known length can be read by many threads at once.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::failure::{Failure, Result};
use crate::message::say;
use crate::place::Place;
use crate::{key, os};

pub(crate) struct Input {
    file: File,
    place: Place,
    substitute: Option<Substitute>,
}

/// What is read in place of the file, such as a decoding of it.
enum Substitute {
    InOrder { reader: Mutex<Box<dyn Read + Send>>, likely_len: Option<u64> },
    ByOffset(Box<dyn Decoded>),
}

/// A decoding of a whole file that many threads can read at once.
pub(crate) trait Decoded: Send + Sync {
    /// It starts here, and goes on at least this far, which is more than a batch.
    fn extent(&self) -> Range<u64>;
    /// Each byte must be read once. A read may wait for those of the bytes before it.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

impl Input {
    pub(crate) fn open(place: Place) -> Result<Self> {
        let file = place.open().map_err(|error| match &place {
            Place::Path(path)
                if place.is_missing() && key::is_in(path.as_os_str().as_encoded_bytes()) =>
            {
                Failure::new(format!("no such file: {}", key::NOT_A_NAME))
            }
            _ => Failure::cannot("read", &place, &error),
        })?;
        Ok(Self { file, place, substitute: None })
    }

    pub(crate) fn from_file(file: File, place: &Place) -> Self {
        Self { file, place: place.clone(), substitute: None }
    }

    /// `None` if there is no such file.
    pub(crate) fn open_if_present(place: Place) -> Result<Option<Self>> {
        match place.open() {
            Ok(file) => Ok(Some(Self { file, place, substitute: None })),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Failure::cannot("read", &place, &error)),
        }
    }

    pub(crate) fn place(&self) -> &Place {
        &self.place
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    /// Whether it is the terminal on which prompts appear.
    pub(crate) fn is_own_terminal(&self) -> bool {
        os::Terminal::is(&self.file)
    }

    /// Says why nothing seems to happen, if the user is expected to type `what`.
    pub(crate) fn prompt_for(&self, what: &str) {
        if self.is_terminal() {
            say(format_args!(
                "reading {what} from the terminal; end with {}",
                os::END_OF_INPUT_KEYS
            ));
        }
    }

    /// The file itself, for a parser. The two share a position.
    pub(crate) fn raw(&self) -> Result<Box<dyn Read + Send>> {
        Ok(Box::new(Patient(self.duplicate()?)))
    }

    pub(crate) fn duplicate(&self) -> Result<File> {
        self.file.try_clone().map_err(|error| self.unreadable(&error))
    }

    /// From now on the bytes come from `reader`, in order.
    pub(crate) fn substitute(
        &mut self,
        reader: impl Read + Send + 'static,
        likely_len: Option<u64>,
    ) {
        self.substitute =
            Some(Substitute::InOrder { reader: Mutex::new(Box::new(reader)), likely_len });
    }

    /// From now on the bytes come from `decoded`, and every read needs an offset.
    pub(crate) fn decode_with(&mut self, decoded: impl Decoded + 'static) {
        self.substitute = Some(Substitute::ByOffset(Box::new(decoded)));
    }

    pub(crate) fn is_decoded(&self) -> bool {
        matches!(self.substitute, Some(Substitute::ByOffset(_)))
    }

    /// Waits until a pipe's writer has written or ended.
    pub(crate) fn await_first_byte(&mut self) -> Result<()> {
        if self.place.is_stream() && !self.is_terminal() {
            let mut first = vec![0];
            let len = self.fill(&mut first)?;
            first.truncate(len);
            self.substitute(io::Cursor::new(first).chain(self.raw()?), None);
        }
        Ok(())
    }

    /// How much is left, as far as that can be told.
    pub(crate) fn likely_len(&self) -> Option<u64> {
        match &self.substitute {
            Some(Substitute::InOrder { likely_len, .. }) => *likely_len,
            _ => self.extent().map(|extent| extent.end - extent.start),
        }
    }

    pub(crate) fn expect_much(&self) {
        os::widen_pipe(&self.file);
    }

    /// The offsets that a file or disk has left to read. It is a forecast: a file can grow, and
    /// those in `/proc` and `/sys` do not know their length.
    pub(crate) fn extent(&self) -> Option<Range<u64>> {
        let mut file = match &self.substitute {
            Some(Substitute::InOrder { .. }) => return None,
            Some(Substitute::ByOffset(decoded)) => return Some(decoded.extent()),
            None => &self.file,
        };
        let metadata = file.metadata().ok()?;
        let start = file.stream_position().ok()?;
        if os::is_disk(&metadata) {
            let end = file.seek(SeekFrom::End(0)).ok()?;
            file.seek(SeekFrom::Start(start)).ok()?;
            return (start < end).then_some(start..end);
        }
        os::regular_len(file).filter(|&end| start < end).map(|end| start..end)
    }

    /// Reads until `buffer` has at least `wanted` bytes. Fewer mean that the input has ended.
    ///
    /// With an `offset`, it does not depend on the file's position.
    pub(crate) fn read(
        &self,
        buffer: &mut [u8],
        wanted: usize,
        offset: Option<u64>,
    ) -> Result<usize> {
        let mut len = 0;
        while len < wanted {
            let free = &mut buffer[len..];
            let result = match (&self.substitute, offset) {
                (Some(Substitute::InOrder { reader, .. }), _) => {
                    reader.lock().unwrap_or_else(PoisonError::into_inner).read(free)
                }
                (Some(Substitute::ByOffset(decoded)), _) => {
                    decoded.read_at(free, offset.expect("it has an extent") + len as u64)
                }
                (None, Some(offset)) => {
                    patiently(&self.file, |file| os::read_at(file, free, offset + len as u64))
                }
                (None, None) => patiently(&self.file, |mut file| file.read(free)),
            };
            match result.map_err(|error| self.unreadable(&error))? {
                0 => break,
                count => len += count,
            }
        }
        Ok(len)
    }

    /// Fills `buffer`, unless the input ends first.
    pub(crate) fn fill(&self, buffer: &mut [u8]) -> Result<usize> {
        self.read(buffer, buffer.len(), None)
    }

    /// Moves the file's position, which a shell may share with the next command. A decoding
    /// ends where the file does.
    pub(crate) fn seek(&self, offset: u64) -> Result<()> {
        (&self.file)
            .seek(if self.is_decoded() { SeekFrom::End(0) } else { SeekFrom::Start(offset) })
            .map(drop)
            .map_err(|error| self.unreadable(&error))
    }

    /// Gives back bytes that a parser has read ahead.
    pub(crate) fn step_back(&self, len: usize) -> Result<()> {
        (&self.file).seek_relative(-(len as i64)).map_err(|error| self.unreadable(&error))
    }

    pub(crate) fn is_shorter_than(&self, len: u64) -> bool {
        os::regular_len(&self.file).is_some_and(|found| found < len)
    }

    fn unreadable(&self, error: &io::Error) -> Failure {
        match error.get_ref().and_then(|inner| inner.downcast_ref::<Failure>()) {
            // A substitute has said what went wrong.
            Some(failure) => Failure::new(failure.to_string()),
            None => Failure::cannot("read", &self.place, error),
        }
    }
}

struct Patient(File);

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        patiently(&self.0, |mut file| file.read(buffer))
    }
}

/// Repeats `read` until it gives bytes, the end or a true error.
fn patiently(file: &File, mut read: impl FnMut(&File) -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match read(file) {
            Ok(0) => {
                os::after_end_of_input(file);
                return Ok(0);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => os::wait_until_readable(file),
            result => return result,
        }
    }
}

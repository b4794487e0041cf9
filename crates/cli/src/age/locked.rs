//! From an input to the key of its chunks, or to the kind of secret that it needs.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use evenkeel_age::{DEFAULT_MAX_WORK_FACTOR, Error, Header, Lock, Opener, Reader, armor};
use zeroize::Zeroizing;

use super::Keyring;
use super::armored_file::ArmoredFile;
use super::chunks::Open;
use crate::failure::{Failure, Result};
use crate::foreign::{Foreign, START_LEN};
use crate::input::Input;
use crate::key;
use crate::passphrase::{self, Passphrase};
use crate::place::Place;
use crate::small_file::SmallFile;
use crate::text::{self, Secret};

/// The most armor that can be pasted into a terminal.
const MAX_PASTED_LEN: u64 = 16 << 20;
const READ_LEN: usize = 64 << 10;

/// How files under a passphrase are opened.
pub(crate) struct Unlocker {
    pub(crate) passphrase: Passphrase,
    pub(crate) max_work_factor: u8,
}

impl Unlocker {
    pub(crate) fn new(passphrase: Passphrase) -> Self {
        Self { passphrase, max_work_factor: DEFAULT_MAX_WORK_FACTOR }
    }

    pub(crate) fn open_whole(&self, file: &SmallFile) -> Result<Secret> {
        let (bytes, failed) = (without_text_encoding(file), |it| cannot_decrypt(&file.place, &it));
        let (header, chunks) = read_header(&bytes[..]).map_err(failed)?;
        let opener = (self.open(&header, &file.place)?)
            .ok_or_else(|| file.refusal("it is encrypted, and not with a passphrase"))?;
        // It is shorter than its ciphertext, so the buffer never grows.
        let mut plaintext = Zeroizing::new(Vec::with_capacity(bytes.len()));
        Reader::new(opener, chunks).read_to_end(&mut plaintext).map_err(failed)?;
        Ok(plaintext)
    }

    /// `None` if the file has no passphrase.
    fn open(&self, header: &Header, place: &Place) -> Result<Option<Opener>> {
        let &[Lock::Passphrase { work_factor, .. }] = header.locks() else { return Ok(None) };
        // Refused before anyone is asked to type.
        if work_factor > self.max_work_factor {
            let cause = format!(
                "its scrypt work factor is {work_factor}, which takes 2^{work_factor} KiB of memory, \
                 and the limit is {}: if you trust the file, raise that with --max-work-factor",
                self.max_work_factor
            );
            return Err(Failure::cannot_decrypt(place, cause));
        }
        let readings = self.passphrase.to_open(place)?;
        for reading in &readings {
            match header.open_with_passphrase(reading, work_factor) {
                Err(Error::Passphrase) => {}
                opened => return opened.map(Some).map_err(|it| Failure::cannot_decrypt(place, it)),
            }
        }
        Err(passphrase::wrong(place, &readings[0]))
    }
}

/// An age file whose header has been read.
pub(crate) struct Locked {
    header: Header,
    /// It gives the chunks, in binary.
    input: Input,
}

impl Locked {
    pub(crate) fn read(mut input: Input) -> Result<Self> {
        let place = input.place().clone();
        let failed = |error| cannot_decrypt(&place, &error);
        let (extent, mut raw) = (input.extent(), input.raw()?);
        if input.is_terminal() {
            // All of it is read first, or a prompt would take its next line for the passphrase.
            input.prompt_for("an armored age file");
            let mut pasted = Vec::new();
            raw.take(MAX_PASTED_LEN + 1).read_to_end(&mut pasted).map_err(failed)?;
            if pasted.len() as u64 > MAX_PASTED_LEN {
                let cause = format!("a terminal may give {} MiB", MAX_PASTED_LEN >> 20);
                return Err(Failure::cannot_decrypt(&place, cause));
            }
            raw = Box::new(Cursor::new(pasted));
        }
        let mut start = Vec::new();
        raw.by_ref().take(START_LEN as u64).read_to_end(&mut start).map_err(failed)?;
        if let Some(cause) = foreign(&start) {
            return Err(Failure::cannot_decrypt(&place, cause));
        }
        let raw = Cursor::new(start).chain(raw);
        let chunks = armor::Reader::new(BufReader::with_capacity(READ_LEN, raw)).map_err(failed)?;
        let mut counted = chunks.take(u64::MAX);
        let header = Header::read(&mut counted).map_err(failed)?;
        let (header_len, chunks) = (u64::MAX - counted.limit(), counted.into_inner());
        // The chunks of a file are read in parallel, straight from the file.
        match extent {
            None => input.substitute(chunks, None),
            Some(_) if !chunks.is_armored() => {
                input.step_back(chunks.into_inner().buffer().len())?
            }
            Some(text) => {
                let len = text.end - text.start;
                match ArmoredFile::new(input.duplicate()?, text, header_len).map_err(failed)? {
                    Some(file) => input.decode_with(file),
                    // A line of armor has 65 bytes, and stands for 48.
                    None => input.substitute(chunks, Some(len / 65 * 48)),
                }
            }
        }
        Ok(Self { header, input })
    }

    pub(crate) fn has_passphrase(&self) -> bool {
        matches!(self.header.locks(), [Lock::Passphrase { .. }])
    }

    /// Opens it with its passphrase, or with one of `keyring`.
    pub(crate) fn open(self, keyring: &mut Keyring, unlocker: &Unlocker) -> Result<(Open, Input)> {
        let Self { header, input } = self;
        let place = input.place().clone();
        // As in age: whoever names an identity does not expect a prompt for the file itself.
        let is_wanted = keyring.is_empty() || matches!(unlocker.passphrase, Passphrase::Given(_));
        if is_wanted && let Some(opener) = unlocker.open(&header, &place)? {
            return Ok((Open::new(opener, place), input));
        }
        let kinds = kinds_of_key(&header);
        // A plugin may know a passphrase.
        if keyring.is_empty() || (kinds.is_empty() && !keyring.has_plugins()) {
            return Err(Failure::cannot_decrypt(&place, needs(&header)));
        }
        match keyring.open(&header, &place, unlocker) {
            Ok(opener) => Ok((Open::new(opener, place), input)),
            Err(failure) if kinds.is_empty() => Err(failure.and(needs(&header))),
            Err(failure) => Err(failure.and(format_args!("it is for {kinds}"))),
        }
    }
}

/// What a file of another format needs in place of a key file. `start` has been read from `input`.
pub(crate) fn explain_other_format(start: &[u8], input: &Input) -> Option<Failure> {
    if let Some(cause) = foreign(start) {
        return Some(Failure::cannot_decrypt(input.place(), cause));
    }
    let raw = input.raw().ok().filter(|_| is_age(start))?;
    Some(match read_header(BufReader::new(start.chain(raw))) {
        Ok((header, _)) => Failure::cannot_decrypt(input.place(), needs(&header)),
        Err(error) => cannot_decrypt(input.place(), &error),
    })
}

fn foreign(start: &[u8]) -> Option<&'static str> {
    Foreign::of(start).map(Foreign::advice)
}

pub(crate) fn has_passphrase(file: &SmallFile) -> bool {
    read_header(&without_text_encoding(file)[..])
        .is_ok_and(|(header, _)| matches!(header.locks(), [Lock::Passphrase { .. }]))
}

/// Armor is text, which may have been saved as UTF-16. A binary file has no byte order mark.
pub(super) fn without_text_encoding(file: &SmallFile) -> Secret {
    text::decode(&file.bytes).unwrap_or_else(|_| file.bytes.clone())
}

/// Whether a file that begins so is, or was, an age file.
pub(crate) fn is_age(start: &[u8]) -> bool {
    // The reader of headers keeps what it sees in buffers that are not wiped.
    let is_key = !start.starts_with(b"age-e") && key::is_in(start);
    !is_key && read_header(start).err().is_none_or(|error| !is_not_age(&error))
}

fn read_header<R: BufRead>(input: R) -> io::Result<(Header, armor::Reader<R>)> {
    let mut binary = armor::Reader::new(input)?;
    Ok((Header::read(&mut binary)?, binary))
}

fn cannot_decrypt(place: &Place, error: &io::Error) -> Failure {
    match is_not_age(error) {
        true => Failure::cannot_decrypt(place, error)
            .and("if it was encrypted with a key file, name that with -k"),
        false => Failure::cannot("decrypt", place, error),
    }
}

fn is_not_age(error: &io::Error) -> bool {
    error.get_ref().and_then(|inner| inner.downcast_ref()) == Some(&Error::NotAge)
}

fn needs(header: &Header) -> String {
    match (header.locks(), kinds_of_key(header)) {
        ([Lock::Passphrase { .. }], _) => {
            "it is an age file that needs a passphrase: give --passphrase-file or --passphrase-env, \
             or leave out -k and -i"
                .into()
        }
        ([], _) => "it is an age file with no recipient that could open it".into(),
        (_, kinds) => {
            format!(
                "it is an age file that needs an identity: name its file with -i; it is for {kinds}"
            )
        }
    }
}

/// Empty if no key opens the file.
fn kinds_of_key(header: &Header) -> String {
    let kinds = header.locks().iter().filter_map(|lock| match lock {
        Lock::Passphrase { .. } => None,
        Lock::Identity => Some("an X25519 key"),
        Lock::Ssh => Some("an SSH key"),
        Lock::PostQuantum => Some("a post-quantum key"),
        _ => Some("a plugin's key"),
    });
    Vec::from_iter(kinds).join(" or ")
}

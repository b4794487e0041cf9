//! Where a passphrase comes from. It is never an argument, which other users could read.

use std::env;
use std::ffi::OsStr;
use std::io;

use evenkeel::hash::Sha256;
use evenkeel::mac::Hmac;
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::message::say;
use crate::os::Terminal;
use crate::place::Place;
use crate::small_file::{Kind, SmallFile};
use crate::text::{self, Printable, Secret, equal, is_line_end};

pub(crate) const FILE: Kind = Kind {
    name: "a passphrase file",
    contents: "the passphrase",
    max_len: 64 << 10,
    is_secret: true,
};

const NOT_TEXT: &str = "the passphrase is not printable UTF-8, so it differs from one \
    that is typed: if it was saved as Latin-1, or as UTF-16 without a byte order mark, save it as UTF-8";

pub(crate) enum Passphrase {
    /// To be asked for once it is needed.
    Prompt,
    /// Each way to read it that a stored file may depend on. New files get the first.
    Given(Vec<Secret>),
}

impl Passphrase {
    pub(crate) fn from_file(place: Place) -> Result<Self> {
        let file = SmallFile::read_for("--passphrase-file", place, &FILE)?;
        let mut text = file.text()?;
        let first = without_line_ends(&text);
        if first.iter().fold(0, |any, &byte| any | is_line_end(byte)) != 0 {
            let place = &file.place;
            say(format_args!(
                "warning: {place} has more than one line, and all of them are the passphrase"
            ));
        }
        // evenkeel 0.1 took off one line ending only, and age's `batchpass` keeps a byte order mark.
        for ending in [b'\n', b'\r'] {
            text.pop_if(|last| equal(*last, ending) != 0);
        }
        let mut readings = vec![first];
        for other in [text, without_line_ends(&file.bytes)] {
            if other.len() != readings[0].len() {
                readings.push(other);
            }
        }
        Ok(Self::Given(readings))
    }

    pub(crate) fn from_variable(name: &OsStr) -> Result<Self> {
        let value = env::var_os(name).ok_or_else(|| {
            // `--passphrase-env "$NAME"` gives the passphrase itself, which must not reach a log.
            let is_usual = |name: &&str| name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
            let shown = name.to_str().filter(is_usual).unwrap_or("that --passphrase-env names");
            Failure::new(format!(
                "the environment variable {shown} is not set (give its name, not its value)"
            ))
        })?;
        // The exact value comes first, as for age's `batchpass` and for OpenSSL.
        let exact = Zeroizing::new(value.into_encoded_bytes());
        let typed = Some(as_typed(&exact)).filter(|typed| typed.len() != exact.len());
        Ok(Self::Given([exact].into_iter().chain(typed).collect()))
    }

    /// One that is typed is typed twice.
    pub(crate) fn for_new_file(self) -> Result<Secret> {
        if let Self::Given(mut readings) = self {
            return fit_for_new_file(readings.swap_remove(0));
        }
        let failed = |error| cannot_ask(&error, "a passphrase is needed");
        let terminal = Terminal::open().map_err(failed)?;
        let first = fit_for_new_file(terminal.ask("Enter a new passphrase: ").map_err(failed)?)?;
        // MACs, because comparing those takes constant time.
        let mut mac = Hmac::<Sha256>::new(&[]);
        mac.update(&terminal.ask("Confirm the new passphrase: ").map_err(failed)?);
        mac.verify(&Hmac::<Sha256>::mac(&[], &first))
            .map_err(|_| Failure::new("the passphrases do not match"))?;
        Ok(first)
    }

    /// What to try, in order.
    pub(crate) fn to_open(&self, file: &Place) -> Result<Vec<Secret>> {
        match self {
            Self::Given(readings) => Ok(readings.clone()),
            Self::Prompt => Terminal::open()
                .and_then(|terminal| terminal.ask(&format!("Enter the passphrase for {file}: ")))
                .map(|typed| vec![typed])
                .map_err(|error| cannot_ask(&error, &format!("{file} needs a passphrase"))),
        }
    }
}

/// The failure when `passphrase` does not open `file`.
pub(crate) fn wrong(file: &Place, passphrase: &[u8]) -> Failure {
    let failure = Failure::cannot_decrypt(file, evenkeel_age::Error::Passphrase);
    suspicion(passphrase).into_iter().fold(failure, Failure::and)
}

/// What may be amiss with a passphrase that has turned out to be wrong.
pub(crate) fn suspicion(passphrase: &[u8]) -> Option<&'static str> {
    match passphrase {
        [] => Some("it is empty"),
        _ if !Printable::all(passphrase) => Some(NOT_TEXT),
        [first @ last] | [first, .., last] => {
            let is_blank = |byte: &u8| equal(*byte, b' ') | equal(*byte, b'\t');
            (is_blank(first) | is_blank(last) != 0).then_some("the spaces around it count")
        }
    }
}

/// Without what `$(cat FILE)`, or a store of secrets, brings along from a file.
fn as_typed(text: &[u8]) -> Secret {
    without_line_ends(&text::decode(text).unwrap_or_default())
}

fn without_line_ends(text: &[u8]) -> Secret {
    let ends = text.iter().rev().take_while(|&&byte| is_line_end(byte) != 0).count();
    Zeroizing::new(text[..text.len() - ends].to_vec())
}

fn fit_for_new_file(passphrase: Secret) -> Result<Secret> {
    if passphrase.is_empty() {
        return Err(Failure::new("refusing to encrypt with an empty passphrase"));
    }
    if !Printable::all(&passphrase) {
        return Err(Failure::new(format!("refusing to encrypt: {NOT_TEXT}")));
    }
    if as_typed(&passphrase).len() != passphrase.len() {
        return Err(Failure::new(
            "refusing to encrypt: the passphrase has a final line end or a byte order mark, so it \
             differs from one that is typed: take that off, or use --passphrase-file, which does",
        ));
    }
    Ok(passphrase)
}

fn cannot_ask(error: &io::Error, need: &str) -> Failure {
    Failure::cannot("ask on", "a terminal", error)
        .and(format_args!("{need}: use --passphrase-file or --passphrase-env"))
}

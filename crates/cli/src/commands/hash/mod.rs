//! `hash`. Its standard output and exit status are those of GNU coreutils 9.1.

mod algorithm;
mod check;
mod line;
mod list;

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};

use algorithm::{Algorithm, Hasher};

use crate::args::Hash;
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::{Output, Readers};
use crate::place::Place;

pub(super) fn run(arguments: &Hash) -> Result<()> {
    refuse_idle_options(arguments)?;
    let len = digest_len(arguments)?;
    let mut hasher = Hasher::new(arguments.algorithm);
    let standard_input = [OsString::from("-")];
    let files = if arguments.files.is_empty() { &standard_input } else { &arguments.files[..] };

    // One bad file does not keep the others from their turn.
    let mut all_passed = true;
    for name in files {
        all_passed &= match arguments.check {
            true => check::list(arguments, name, &mut hasher)?,
            false => print_checksum(arguments, name, &mut hasher, len)?,
        };
    }
    if all_passed { Ok(()) } else { Err(Failure::reported()) }
}

/// Someone who forgot `--check` must not take a status of 0 for a match.
fn refuse_idle_options(arguments: &Hash) -> Result<()> {
    let for_check = [
        ("--ignore-missing", arguments.ignore_missing),
        ("--quiet", arguments.quiet),
        ("--status", arguments.status),
        ("--strict", arguments.strict),
        ("--warn", arguments.warn),
    ];
    match for_check.iter().find(|(_, is_given)| *is_given && !arguments.check) {
        Some((option, _)) => Err(Failure::wrong_call(format!("{option} needs --check"))),
        None => Ok(()),
    }
}

/// As for `b2sum`, a length of 0 means the whole.
fn digest_len(arguments: &Hash) -> Result<usize> {
    let algorithm = Algorithm::of(arguments.algorithm);
    match arguments.length {
        Some(_) if !algorithm.is_variable => {
            Err(Failure::wrong_call("--length needs --algorithm blake2b"))
        }
        None | Some(0) => Ok(algorithm.digest_len),
        Some(bits) => algorithm.len_of(bits).ok_or_else(|| {
            Failure::wrong_call(format!(
                "--length is {bits}, but must be a multiple of 8 up to 512"
            ))
        }),
    }
}

/// Says whether the file could be read. Only a failure to write is an error.
fn print_checksum(arguments: &Hash, name: &OsStr, hasher: &mut Hasher, len: usize) -> Result<bool> {
    match Input::open(place_of(name)).and_then(|input| hasher.digest(&input, len)) {
        Ok(digest) => write(&line::checksum(arguments, &digest, name, io::stdout().is_terminal()))
            .map(|()| true),
        Err(failure) => {
            failure.report();
            Ok(false)
        }
    }
}

/// Standard output is opened only for a line, since `--status` may well be called without one.
fn write(line: &[u8]) -> Result<()> {
    Output::create(Place::Stdout, Readers::ByUmask)?.write(line)
}

fn place_of(name: &OsStr) -> Place {
    Place::to_read(Some(name.into()))
}

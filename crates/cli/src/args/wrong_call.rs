//! What is said when the arguments do not parse.

use std::env;
use std::ffi::OsString;

use clap::Parser;
use clap::error::{ContextKind, ErrorKind};

use super::Cli;
use crate::failure::Failure;
use crate::key;
use crate::message::escape;

const HIDDEN: &str = "(a secret key)";
const NO_VALUE: &str = "unexpected argument, which is not shown in case it is the passphrase: -p \
    takes no value, and asks on the terminal. A script can use --passphrase-file or --passphrase-env";
const ONE_WORD: &str = "unexpected argument, which is not shown in case it is a word of the \
    passphrase: --passphrase-file and --passphrase-env take a name, and there is one input";
const NOT_NEEDED: &str = "decrypt takes neither -p nor -a: leave them out. It recognizes armor, \
    and asks for the passphrase if the file has one";

/// `error` in a form that is safe to print, or else a failure in our own words.
pub(super) fn explain(error: clap::Error) -> Result<clap::Error, Failure> {
    // clap quotes arguments as they are. One may be a key, and a glob can bring in any file name.
    let harmless = |argument: OsString| match key::is_in(argument.as_encoded_bytes()) {
        true => HIDDEN.to_owned(),
        false => escape(&argument),
    };
    let arguments: Vec<_> = env::args_os().map(harmless).collect();
    let error = match Cli::try_parse_from(&arguments) {
        Err(error) => error,
        // The key was what did not parse, as PEM begins with hyphens. So `error` quotes it.
        Ok(_) if arguments.iter().any(|argument| argument == HIDDEN) => {
            return Err(Failure::wrong_call(key::NOT_A_NAME));
        }
        Ok(_) => error,
    };

    let culprit = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let has = |wanted: fn(&str) -> bool| arguments.iter().any(|argument| wanted(argument));
    let cause = match error.kind() {
        ErrorKind::UnknownArgument
            if arguments.get(1).is_some_and(|command| command == "decrypt")
                && ["-p", "-a", "--passphrase", "--armor"].contains(&culprit.as_str()) =>
        {
            NOT_NEEDED
        }
        ErrorKind::UnknownArgument
            if !culprit.starts_with("--")
                && has(|it| it.starts_with("-p") || it == "-ap" || it == "--passphrase") =>
        {
            NO_VALUE
        }
        ErrorKind::UnknownArgument
            if !culprit.starts_with('-') && has(|it| it.starts_with("--passphrase-")) =>
        {
            ONE_WORD
        }
        ErrorKind::TooManyValues if culprit == "--passphrase" => NO_VALUE,
        // `-phunter2` has a `-h` in it.
        ErrorKind::DisplayHelp if has(|it| it.starts_with("-p") && it.len() > 3) => NO_VALUE,
        _ => return Ok(error),
    };
    Err(Failure::wrong_call(cause))
}

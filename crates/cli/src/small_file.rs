//! The one reader of files that hold keys, recipients or a passphrase.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::os::Terminal;
use crate::place::Place;
use crate::text::{self, Secret};

/// What a file should be.
pub(crate) struct Kind {
    /// As in "is not a key file".
    pub(crate) name: &'static str,
    /// As in "reading the key from the terminal".
    pub(crate) contents: &'static str,
    /// It lets an endless file be refused at once.
    pub(crate) max_len: usize,
    /// A terminal must not echo it.
    pub(crate) is_secret: bool,
}

pub(crate) struct SmallFile {
    pub(crate) bytes: Secret,
    pub(crate) place: Place,
    kind: &'static Kind,
}

impl SmallFile {
    pub(crate) fn read(place: Place, kind: &'static Kind) -> Result<Self> {
        let input = Input::open(place.clone())?;
        let mut bytes = Zeroizing::new(vec![0; kind.max_len + 1]);
        let len = if kind.is_secret && input.is_own_terminal() {
            type_unseen(kind.contents, &mut bytes)
                .map_err(|error| Failure::cannot("ask on", "a terminal", &error))?
        } else {
            input.prompt_for(kind.contents);
            input.fill(&mut bytes)?
        };
        bytes.truncate(len);
        let file = Self { bytes, place, kind };
        if len > kind.max_len {
            return Err(file.refusal(format_args!("it is larger than {} KiB", kind.max_len >> 10)));
        }
        Ok(file)
    }

    /// For a `flag` that people also give the secret itself, which a message must not copy to a log.
    pub(crate) fn read_for(flag: &str, place: Place, kind: &'static Kind) -> Result<Self> {
        match &place {
            Place::Path(path) if place.is_missing() && !is_surely_a_name(path) => {
                Err(Failure::new(format!(
                    "cannot read {}: no such file ({flag} takes the name of a file, not a \
                     password or a key itself)",
                    kind.contents
                )))
            }
            _ => Self::read(place, kind),
        }
    }

    /// See [`text::decode`].
    pub(crate) fn text(&self) -> Result<Secret> {
        text::decode(&self.bytes).map_err(|cause| self.refusal(cause))
    }

    /// `cause` must not quote the file.
    pub(crate) fn refusal(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::new(format!("{} is not {}: {cause}", self.place, self.kind.name))
    }
}

/// Takes lines up to the end of the input, and gives how much of `buffer` they fill.
fn type_unseen(contents: &str, buffer: &mut [u8]) -> io::Result<usize> {
    let (terminal, mut free) = (Terminal::open()?, &mut *buffer);
    let mut prompt = format!("Enter {contents}, and then Ctrl-D on a new line: ");
    loop {
        match terminal.ask_for_line_of_file(&prompt) {
            // What does not fit is still taken, lest the shell get it.
            Ok(line) => _ = free.write_all(&line).and_then(|()| free.write_all(b"\n")),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(error),
        }
        prompt.clear();
    }
    let left = free.len();
    Ok(buffer.len() - left)
}

fn is_surely_a_name(path: &Path) -> bool {
    // One key in 64 begins with a slash in base64.
    path.parent().is_some_and(|directory| directory.parent().is_some() && directory.is_dir())
        || path.extension().is_some_and(|extension| extension == "key" || extension == "txt")
}

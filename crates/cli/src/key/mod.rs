//! Key files.

mod parse;
#[cfg(test)]
mod tests;

use evenkeel::rand::{Generator, OsGenerator};
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::place::Place;
use crate::text::{self, Secret};

const NEW_KEY_LEN: usize = 32;

/// 16 or 32 bytes, wiped on drop.
pub(crate) struct Key(Secret);

impl Key {
    pub(crate) fn generate() -> Result<Self> {
        let mut bytes = Zeroizing::new(vec![0; NEW_KEY_LEN]);
        OsGenerator.fill(&mut bytes)?;
        Ok(Self(bytes))
    }

    pub(crate) fn read(place: Place) -> Result<Self> {
        // "No such file" would copy the key into a log.
        if let Place::Path(path) = &place
            && !path.exists()
            && parse::from_text(path.as_os_str().as_encoded_bytes()).is_ok()
        {
            return Err(Failure::new(
                "--key takes the name of a file, but this looks like a key itself: \
                 put it in a file, or send it to standard input and use '--key -'",
            ));
        }
        let input = Input::open(place)?;
        input.prompt_for("the key");
        parse::from_file(&text::read(&input, "a key file")?)
            .map(Self)
            .map_err(|cause| Failure::new(format!("{} is not a key file: {cause}", input.place())))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The contents of a key file: one line of hex.
    pub(crate) fn to_file(&self) -> Secret {
        let mut line = Zeroizing::new(vec![b'\n'; 2 * self.0.len() + 1]);
        base16ct::lower::encode(&self.0, &mut line).expect("the line has room for the digits");
        line
    }
}

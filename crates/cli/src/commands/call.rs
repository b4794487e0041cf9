//! The places that one call reads and writes, checked against each other before any is opened.

use std::path::PathBuf;

use crate::age::{Keyring, Unlocker};
use crate::args::{PassphraseSource, Secrets};
use crate::failure::{Failure, Result};
use crate::key::{self, Key};
use crate::passphrase::Passphrase;
use crate::place::Place;

pub(super) struct Call {
    pub(super) input: Place,
    pub(super) output: Place,
    /// Each place that will be read, with its role.
    sources: Vec<(Place, &'static str)>,
}

/// The secrets that a call was given to open files with.
pub(super) struct Held {
    pub(super) keys: Vec<Key>,
    pub(super) keyring: Keyring,
    pub(super) unlocker: Unlocker,
}

impl Call {
    pub(super) fn new(input: Option<PathBuf>, output: Option<PathBuf>) -> Result<Self> {
        let (input, output) = (Place::to_read(input), Place::to_write(output));
        refuse_if_secret(&input)?;
        output.must_not_overwrite(&input, "input")?;
        Ok(Self { sources: vec![(input.clone(), "data")], input, output })
    }

    /// For a command whose data is in files of its own, so that standard input is free for a key.
    pub(super) fn without_data() -> Self {
        Self { input: Place::Stdin, output: Place::Stdout, sources: Vec::new() }
    }

    /// What else the call reads this file as.
    pub(super) fn role_of(&self, file: &Place) -> Option<&'static str> {
        self.sources.iter().find(|(place, _)| place.is_same_file(file)).map(|(_, role)| *role)
    }

    /// Gives the step that reads them.
    pub(super) fn secrets(
        &mut self,
        named: Secrets,
    ) -> Result<impl FnOnce() -> Result<Held> + use<>> {
        let Secrets { key, identity, plugins, source, max_work_factor } = named;
        let (keys, identities) = (self.sources(key, "key")?, self.sources(identity, "identity")?);
        let read_passphrase = self.passphrase(source)?;
        Ok(move || {
            Ok(Held {
                keys: keys.into_iter().map(Key::read).collect::<Result<_>>()?,
                keyring: Keyring::read(identities, plugins.plugin)?,
                unlocker: Unlocker { passphrase: read_passphrase()?, max_work_factor },
            })
        })
    }

    /// More places to read.
    pub(super) fn sources(
        &mut self,
        paths: impl IntoIterator<Item = PathBuf>,
        role: &'static str,
    ) -> Result<Vec<Place>> {
        paths.into_iter().map(|path| self.source(path, role)).collect()
    }

    /// Gives the step that reads it.
    pub(super) fn passphrase(
        &mut self,
        from: PassphraseSource,
    ) -> Result<impl FnOnce() -> Result<Passphrase> + use<>> {
        let file = self.sources(from.passphrase_file, "passphrase")?.pop();
        Ok(move || match (file, from.passphrase_env) {
            (Some(place), _) => Passphrase::from_file(place),
            (None, Some(name)) => Passphrase::from_variable(&name),
            (None, None) => Ok(Passphrase::Prompt),
        })
    }

    fn source(&mut self, path: PathBuf, role: &'static str) -> Result<Place> {
        let place = Place::to_read(Some(path));
        refuse_if_secret(&place)?;
        // A regular file can be read twice. Anything else would be used up.
        let is_file = |place: &Place| matches!(place, Place::Path(path) if path.is_file());
        let is_shared = |other: &Place| {
            (place == Place::Stdin && *other == Place::Stdin)
                || (place.is_same_file(other) && !is_file(&place) && !is_file(other))
        };
        if let Some((_, other)) = self.sources.iter().find(|(other, _)| is_shared(other)) {
            return Err(Failure::wrong_call(format!(
                "the {role} and the {other} cannot both come from {place}: name a file for one of them"
            )));
        }
        self.output.must_not_overwrite(&place, role)?;
        self.sources.push((place.clone(), role));
        Ok(place)
    }
}

/// A message that quoted such a name would copy the secret into a log.
fn refuse_if_secret(place: &Place) -> Result<()> {
    match place {
        Place::Path(path)
            if key::has_mark(path.as_os_str().as_encoded_bytes()) && place.is_missing() =>
        {
            Err(Failure::wrong_call(key::NOT_A_NAME))
        }
        _ => Ok(()),
    }
}

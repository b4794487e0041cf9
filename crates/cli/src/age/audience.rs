//! The recipients of one call, for any number of files. No message quotes what may be a secret.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use evenkeel_age::{Entry, Error, Identity, MAX_RECIPIENTS, Recipient, Sealer, plugin};

use super::plugins::Person;
use super::{Keyring, Unlocker};
use crate::failure::{Failure, Result};
use crate::key;
use crate::message::{HAS_ZEROS, escape, say};
use crate::place::Place;
use crate::small_file::{Kind, SmallFile};

/// Room for as many post-quantum keys as a file may be for.
const RECIPIENTS: Kind = Kind {
    name: "a recipients file",
    contents: "the recipients",
    max_len: 2 << 20,
    is_secret: false,
};

#[derive(Default)]
pub(crate) struct Audience {
    recipients: Vec<Recipient>,
    plugins: Vec<plugin::Recipient>,
}

impl Audience {
    /// From the argument of each `-r`.
    pub(crate) fn parse(arguments: &[OsString]) -> Result<Self> {
        let mut audience = Self::default();
        for (argument, position) in arguments.iter().zip(1..) {
            let text = argument.to_string_lossy();
            let added = audience.add_entry(Entry::new(text.trim().as_bytes()));
            added.map_err(|error| bad_argument(argument, position, error))?;
        }
        Ok(audience)
    }

    /// As age does, it passes over SSH keys of no use to it, with a warning.
    pub(crate) fn read_list(&mut self, place: Place) -> Result<()> {
        let file = SmallFile::read(place, &RECIPIENTS)?;
        let (text, before) = (file.text()?, self.len());
        let refusal = |error: Error| match text.contains(&0) {
            true => file.refusal(HAS_ZEROS),
            false if is_identity_file(&text) => {
                file.refusal(error).and("to encrypt to an identity file, use -i")
            }
            false => file.refusal(error),
        };
        let mut is_blank = true;
        for entry in Entry::all(&text) {
            match self.add_entry(entry) {
                Err(unusable @ Error::UnusableSshKey { .. }) => {
                    say(format_args!("warning: leaving out a key in {}: {unusable}", file.place));
                }
                added => added.map_err(refusal)?,
            }
            is_blank = false;
            if self.len() > MAX_RECIPIENTS {
                return Err(cannot_encrypt(Error::TooManyRecipients));
            }
        }
        match self.len() > before {
            true => Ok(()),
            false if is_blank => Err(refusal(Error::NoKeys)),
            false => Err(file.refusal("age can use none of its keys")),
        }
    }

    /// Adds the public half of each identity, which may take a passphrase.
    pub(crate) fn add(&mut self, keyring: Keyring, unlocker: &Unlocker) -> Result<()> {
        let (recipients, plugins) = keyring.into_recipients(unlocker)?;
        self.recipients.extend(recipients);
        self.plugins.extend(plugins);
        Ok(())
    }

    /// Each recipient, in the one way that it is written.
    pub(crate) fn spellings(&self) -> Vec<String> {
        let plugins = self.plugins.iter().map(plugin::Recipient::to_string);
        self.recipients.iter().map(Recipient::to_string).chain(plugins).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether [`Self::sealer`] may have a question, or `keyring` would add one that may.
    pub(crate) fn may_ask(&self, keyring: &Keyring) -> bool {
        !self.plugins.is_empty() || keyring.has_plugins() || keyring.hides_recipients()
    }

    /// A new file. It runs each plugin.
    pub(crate) fn sealer(&self) -> Result<Sealer> {
        plugin::seal(&self.recipients, &self.plugins, &mut Person).map_err(|error| match error {
            plugin::Error::Age(Error::Incompatible { .. }) if self.plugins.is_empty() => {
                cannot_encrypt(error).and(
                    "encrypt once for each kind, or make a classic key with 'keygen --age --classic'",
                )
            }
            _ => cannot_encrypt(error),
        })
    }

    fn len(&self) -> usize {
        self.recipients.len() + self.plugins.len()
    }

    fn add_entry(&mut self, entry: Entry<'_>) -> Result<(), Error> {
        match entry.plugin_recipient() {
            Some(plugin) => self.plugins.push(plugin?),
            None => self.recipients.push(entry.recipient()?),
        }
        Ok(())
    }
}

fn is_identity_file(text: &[u8]) -> bool {
    key::has_identity(text)
        || matches!(Identity::parse_list(text), Ok(_) | Err(Error::SshKey { .. }))
}

fn bad_argument(argument: &OsStr, position: usize, error: Error) -> Failure {
    let name = match argument.as_encoded_bytes().starts_with(b"age1") && argument.len() < 80 {
        true => format!("the recipient '{}'", escape(argument)),
        false => format!("recipient {position}"),
    };
    let failure = Failure::wrong_call(format!("cannot encrypt to {name}: {error}"));
    if Path::new(argument).exists() {
        failure.and("for a file of recipients, use -R")
    } else if argument == "ssh-ed25519" || argument == "ssh-rsa" {
        failure.and("put quotes around the whole key")
    } else {
        failure
    }
}

fn cannot_encrypt(cause: impl std::fmt::Display) -> Failure {
    Failure::new(format!("cannot encrypt: {cause}"))
}

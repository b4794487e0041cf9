//! The identities of one call, for any number of files. No message quotes what may be a secret.

use evenkeel_age::{Entry, Error, Header, Identity, Lock, Opener, Recipient, plugin};
use zeroize::Zeroizing;

use super::locked::{Unlocker, is_age, without_text_encoding};
use super::plugins::Person;
use crate::failure::{Failure, Result};
use crate::key;
use crate::message::HAS_ZEROS;
use crate::passphrase;
use crate::place::Place;
use crate::small_file::{Kind, SmallFile};
use crate::text::{self, Secret};

const IDENTITIES: Kind = Kind {
    name: "an identity file",
    contents: "the identities",
    max_len: 1 << 20,
    is_secret: true,
};
const PUBLIC: Kind =
    Kind { name: "a public key", contents: "the public key", max_len: 16 << 10, is_secret: false };

/// What has a passphrase is opened once at most, and only when it is needed.
#[derive(Default)]
pub(crate) struct Keyring {
    identities: Vec<Identity>,
    plugins: Vec<plugin::Identity>,
    /// Age files under a passphrase.
    protected: Vec<SmallFile>,
    locked: Vec<LockedSshKey>,
    /// Why some keys cannot be used.
    faults: Vec<Failure>,
}

struct LockedSshKey {
    place: Place,
    text: Secret,
    /// OpenSSH's own format shows it, and PEM does not.
    public: Option<Recipient>,
}

impl Keyring {
    /// Fails if there are files, and it is plain that none of them has an identity.
    pub(crate) fn read(places: Vec<Place>, plugins: Vec<plugin::Identity>) -> Result<Self> {
        let mut keyring = Self { plugins, ..Self::default() };
        for place in places {
            let file = SmallFile::read(place, &IDENTITIES)?;
            match is_age(&without_text_encoding(&file)) {
                true => keyring.protected.push(file),
                false => keyring.add(&file, &file.bytes),
            }
        }
        if keyring.is_empty() {
            keyring.refuse_faults()?;
        }
        Ok(keyring)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.identities.is_empty()
            && self.plugins.is_empty()
            && self.protected.is_empty()
            && self.locked.is_empty()
    }

    pub(super) fn has_plugins(&self) -> bool {
        !self.plugins.is_empty()
    }

    /// Whether [`Self::into_recipients`] may ask for a passphrase.
    pub(crate) fn hides_recipients(&self) -> bool {
        !self.protected.is_empty() || self.locked.iter().any(|key| key.public.is_none())
    }

    /// For encryption, where passing over a key would lock its owner out.
    pub(crate) fn into_recipients(
        mut self,
        unlocker: &Unlocker,
    ) -> Result<(Vec<Recipient>, Vec<plugin::Recipient>)> {
        self.refuse_faults()?;
        while self.unlock_file(unlocker) || self.unlock_key(|key| key.public.is_none(), unlocker) {
            self.refuse_faults()?;
        }
        let shown = self.locked.iter().filter_map(|key| key.public);
        let recipients = self.identities.iter().map(Identity::recipient).chain(shown);
        Ok((recipients.collect(), self.plugins.iter().map(plugin::Identity::recipient).collect()))
    }

    /// Tries first what needs nobody, then plugins, then what has a passphrase. A key that cannot be
    /// used, and a plugin that fails, are spoken of only if nothing else fits.
    pub(super) fn open(
        &mut self,
        header: &Header,
        place: &Place,
        unlocker: &Unlocker,
    ) -> Result<Opener> {
        let (mut tried, mut asked, mut failures) = (0, 0, Vec::new());
        loop {
            match header.open(&self.identities[tried..]) {
                Err(Error::NoIdentity) => {}
                opened => return opened.map_err(|error| Failure::cannot_decrypt(place, error)),
            }
            for identity in &self.plugins[asked..] {
                match plugin::open(header, identity, &mut Person) {
                    Ok(opener) => return Ok(opener),
                    Err(plugin::Error::Age(Error::NoIdentity)) => {}
                    Err(error) => failures.push(error.to_string()),
                }
            }
            (tried, asked) = (self.identities.len(), self.plugins.len());
            if !(self.unlock_key(|key| key.may_open(header), unlocker)
                || self.unlock_file(unlocker))
            {
                break;
            }
        }
        failures.extend(self.faults.iter().map(Failure::to_string));
        let cause = match failures.is_empty() {
            true => Error::NoIdentity.to_string(),
            false => format!("no identity opens it: {}", failures.join("; ")),
        };
        Err(Failure::cannot_decrypt(place, cause))
    }

    /// Says whether there was a file to try.
    fn unlock_file(&mut self, unlocker: &Unlocker) -> bool {
        if self.protected.is_empty() {
            return false;
        }
        let file = self.protected.remove(0);
        match unlocker.open_whole(&file) {
            Ok(contents) => self.add(&file, &contents),
            Err(fault) => self.faults.push(fault),
        }
        true
    }

    /// Says whether there was a key to try.
    fn unlock_key(
        &mut self,
        is_wanted: impl Fn(&LockedSshKey) -> bool,
        unlocker: &Unlocker,
    ) -> bool {
        let Some(index) = self.locked.iter().position(is_wanted) else { return false };
        match self.locked.remove(index).unlock(unlocker) {
            Ok(identity) => self.identities.push(identity),
            Err(fault) => self.faults.push(fault),
        }
        true
    }

    /// Takes what it can, and notes why it could not take the rest.
    fn add(&mut self, file: &SmallFile, contents: &[u8]) {
        let text = match text::decode(contents) {
            Ok(text) => text,
            Err(cause) => return self.faults.push(file.refusal(cause)),
        };
        let (mut has_key, mut fault) = (false, None);
        for entry in Entry::all(&text) {
            match self.add_entry(entry, &file.place) {
                Ok(()) => has_key = true,
                Err(error) => fault = fault.or(Some(error)),
            }
        }
        self.faults.push(match (has_key, fault) {
            (true, None) => return,
            (true, Some(error)) => {
                Failure::new(format!("cannot use all of {}: {error}", file.place))
            }
            _ if key::is_key_text(&text) => file.refusal("it is a key file, which goes with -k"),
            _ if text.contains(&0) => file.refusal(HAS_ZEROS),
            _ => file.refusal(fault.unwrap_or(Error::NoKeys)),
        });
    }

    fn add_entry(&mut self, entry: Entry<'_>, place: &Place) -> Result<(), Error> {
        if let Some(identity) = entry.plugin_identity() {
            self.plugins.push(identity?);
            return Ok(());
        }
        match entry.identity() {
            Err(Error::SshKey { error: evenkeel::Error::EncryptedKey, .. }) => {
                let public = match Recipient::of_ssh_file(entry.as_bytes()) {
                    Err(unusable @ Error::UnusableSshKey { .. }) => return Err(unusable),
                    public => public.ok(),
                };
                let text = Zeroizing::new(entry.as_bytes().into());
                self.locked.push(LockedSshKey { place: place.clone(), text, public });
            }
            identity => self.identities.push(identity?),
        }
        Ok(())
    }

    fn refuse_faults(&mut self) -> Result<()> {
        self.faults.drain(..).next().map_or(Ok(()), Err)
    }
}

impl LockedSshKey {
    fn may_open(&self, header: &Header) -> bool {
        header.locks().contains(&Lock::Ssh)
            && self.public.or_else(|| self.beside()).is_none_or(|public| header.may_be_for(&public))
    }

    /// The key in `NAME.pub`. It may be stale, so nothing is ever encrypted to it.
    fn beside(&self) -> Option<Recipient> {
        let Place::Path(path) = &self.place else { return None };
        let path = Some(path.with_added_extension("pub")).filter(|path| path.is_file())?;
        let text = SmallFile::read(Place::Path(path), &PUBLIC).ok()?.text().ok()?;
        Recipient::parse_list(&text).ok()?.pop()
    }

    fn unlock(self, unlocker: &Unlocker) -> Result<Identity> {
        let readings = unlocker.passphrase.to_open(&self.place)?;
        for reading in &readings {
            match Identity::parse_with_passphrase(&self.text, reading) {
                Err(Error::SshKey { error: evenkeel::Error::WrongPassphrase, .. }) => {}
                parsed => {
                    return parsed.map_err(|error| Failure::cannot_decrypt(&self.place, error));
                }
            }
        }
        Err(passphrase::wrong(&self.place, &readings[0]))
    }
}

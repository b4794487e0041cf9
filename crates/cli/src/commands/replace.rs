//! Which files `-o` may replace without `--force`.

use std::fs::{self, Metadata};
use std::time::SystemTime;

use crate::age::{self, Unlocker};
use crate::failure::{Failure, Result};
use crate::key;
use crate::os;
use crate::output::Output;
use crate::passphrase::Passphrase;
use crate::place::{Place, descriptor_behind};
use crate::small_file::{Kind, SmallFile};
use crate::text::Secret;

/// As long as the longest file of keys that this program reads.
const OLD: Kind =
    Kind { name: "a small file", contents: "the old output", max_len: 1 << 20, is_secret: false };
/// A file under a passphrase that is no longer than this may be a few protected identities.
const MAX_PROTECTED_LEN: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MayReplace {
    Anything,
    AllButKeys,
    /// The input is a stream, which ends in the same way whether its writer succeeded or failed.
    Nothing,
    /// The result may be worse than the old file, for this cause.
    NothingAs(&'static str),
}

/// What is known of the file that stands where the output will.
pub(super) struct OldFile {
    place: Place,
    rule: MayReplace,
    stamp: Option<(u64, Option<SystemTime>)>,
    /// The file, if it is small and has a passphrase, so that it may hide a key.
    locked: Option<SmallFile>,
}

impl OldFile {
    /// Refuses what can be refused before anything is read or asked for.
    pub(super) fn inspect(place: &Place, rule: MayReplace) -> Result<Self> {
        let mut old = Self { place: place.clone(), rule, stamp: stamp(place), locked: None };
        let Some((len @ 1.., _)) = old.stamp.filter(|_| rule != MayReplace::Anything) else {
            return Ok(old);
        };
        if len <= OLD.max_len as u64 {
            let file = SmallFile::read(place.clone(), &OLD)
                .map_err(|failure| failure.and("it may hold a key, so only --force replaces it"))?;
            if key::is_in(&file.bytes) {
                return Err(old.refusal("it holds a key"));
            }
            old.locked = (file.bytes.len() <= MAX_PROTECTED_LEN).then_some(file);
            old.locked.take_if(|file| !age::has_passphrase(file));
        }
        let cause = match rule {
            MayReplace::Anything | MayReplace::AllButKeys => return Ok(old),
            MayReplace::Nothing => {
                "the input is a stream, and nothing shows whether its writer succeeded"
            }
            MayReplace::NothingAs(cause) => cause,
        };
        old.look_inside(None)?;
        Err(old.refusal(cause))
    }

    /// Lets `output` replace the file, or one that appears meanwhile and passes the same test.
    /// `passphrase` is that of the new file, which often is that of the old one too.
    pub(super) fn release_to(self, output: &mut Output, passphrase: Option<&Secret>) -> Result<()> {
        self.look_inside(passphrase)?;
        output.check_before_replacing(move || match stamp(&self.place) == self.stamp {
            true => Ok(()),
            false => Self::inspect(&self.place, self.rule)?.look_inside(None),
        });
        Ok(())
    }

    fn look_inside(&self, passphrase: Option<&Secret>) -> Result<()> {
        let Some(file) = &self.locked else { return Ok(()) };
        let unlocker = passphrase.map(|it| Unlocker::new(Passphrase::Given(vec![it.clone()])));
        match unlocker.and_then(|unlocker| unlocker.open_whole(file).ok()) {
            Some(contents) if !key::is_in(&contents) => Ok(()),
            Some(_) => Err(self.refusal("it holds a key")),
            None => Err(self.refusal("it has a passphrase, and may hold a key")),
        }
    }

    fn refusal(&self, cause: &str) -> Failure {
        let place = &self.place;
        Failure::new(format!(
            "refusing to replace {place}: {cause}; choose another name, or add --force"
        ))
    }
}

/// The length and the time of a regular file. Streams are written to, and never replaced.
fn stamp(place: &Place) -> Option<(u64, Option<SystemTime>)> {
    let Place::Path(path) = place else { return None };
    if os::is_device_name(path) || descriptor_behind(path).is_some() {
        return None;
    }
    let found = fs::metadata(path).ok().filter(Metadata::is_file)?;
    Some((found.len(), found.modified().ok()))
}

//! `sign`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use evenkeel::Error;
use evenkeel::keys::{PrivateKey, PublicKey};

use super::call::Call;
use super::replace::{MayReplace, OldFile};
use crate::args::Sign;
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::message::escape;
use crate::os;
use crate::output::{Output, Readers};
use crate::passphrase::{Passphrase, suspicion};
use crate::place::{Place, descriptor_behind};
use crate::signature::sshsig::{self, Signature};
use crate::signature::{Fault, minisign};
use crate::small_file::{Kind, SmallFile};

const KEY: Kind =
    Kind { name: "a key to sign with", contents: "the key", max_len: 1 << 20, is_secret: true };
pub(super) const SIGNATURE: Kind =
    Kind { name: "a signature", contents: "the signature", max_len: 64 << 10, is_secret: false };

pub(super) fn run(arguments: Sign) -> Result<()> {
    let Sign { key, namespace, source, output, force, input } = arguments;
    let output = output.or_else(|| beside(&Place::to_read(input.clone()), "sig"));
    let mut call = Call::new(input, output)?;
    let key = call.sources([key], "key")?.remove(0);
    let passphrase = call.passphrase(source)?;
    let is_stream = call.input.is_stream();
    if is_stream && !force {
        OldFile::inspect(&call.output, MayReplace::Nothing)?;
    }
    let input = Input::open(call.input.clone())?;
    let mut data = BufReader::new(input.raw()?);
    let key = unlock(&SmallFile::read_for("-k", key, &KEY)?, || {
        let passphrase = passphrase()?;
        // A program that feeds the input may have a question of its own, as for `encrypt`.
        if matches!(passphrase, Passphrase::Prompt) && !input.is_terminal() {
            data.fill_buf().map_err(|error| Failure::cannot("read", input.place(), &error))?;
        }
        Ok(passphrase)
    })?;

    let (place, public, purpose) = (call.output.clone(), key.public_key(), namespace.clone());
    let may_replace = move || match (force, is_stream) {
        (true, _) => Ok(()),
        (false, true) => OldFile::inspect(&place, MayReplace::Nothing).map(drop),
        (false, false) => must_be_own(&place, &public, &purpose),
    };
    may_replace()?;
    let mut output = Output::create(call.output, Readers::ByUmask)?;
    output.check_before_replacing(may_replace);

    input.prompt_for("data");
    input.expect_much();
    let signature = sshsig::sign(&key, &namespace, data);
    output.write(signature.map_err(|fault| failure("sign", &call.input, fault))?.as_bytes())?;
    output.commit()
}

/// The name of a file with one more extension. A stream has no such name.
pub(super) fn beside(input: &Place, extension: &str) -> Option<PathBuf> {
    let Place::Path(path) = input else { return None };
    let is_named = descriptor_behind(path).is_none() && !os::is_special(path);
    is_named.then(|| path.with_added_extension(extension))
}

pub(super) fn failure(verb: &str, input: &Place, fault: Fault) -> Failure {
    match fault {
        Fault::Unreadable(error) => Failure::cannot("read", input, &error),
        Fault::Refused(cause) => {
            Failure::new(format!("cannot {verb} {input}: {}", escape(cause.as_ref())))
        }
    }
}

fn unlock(file: &SmallFile, passphrase: impl FnOnce() -> Result<Passphrase>) -> Result<PrivateKey> {
    match PrivateKey::parse(&*file.bytes) {
        Ok(key) => return Ok(key),
        Err(Error::EncryptedKey) => {}
        Err(_) if minisign::is_its_file(&file.bytes) => {
            return Err(file.refusal("it is minisign's, whose signatures are only verified here"));
        }
        Err(error) => return Err(file.refusal(error).and("`ssh-keygen -t ed25519` makes a key")),
    }
    let mut refusal = None;
    for reading in passphrase()?.to_open(&file.place)? {
        match PrivateKey::parse_with_passphrase(&*file.bytes, &*reading) {
            Ok(key) => return Ok(key),
            Err(error) => refusal.get_or_insert_with(|| {
                let hint = suspicion(&reading).filter(|_| error == Error::WrongPassphrase);
                let failure = Failure::new(format!("cannot unlock {}: {error}", file.place));
                hint.into_iter().fold(failure, Failure::and)
            }),
        };
    }
    Err(refusal.expect("a passphrase has a reading"))
}

/// To sign a file again is routine. Anything else that stands there could not be made again.
fn must_be_own(place: &Place, key: &PublicKey, namespace: &str) -> Result<()> {
    let Place::Path(path) = place else { return Ok(()) };
    let has_contents = fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0);
    if !has_contents || descriptor_behind(path).is_some() {
        return Ok(());
    }
    let text = SmallFile::read(place.clone(), &SIGNATURE).and_then(|file| file.text());
    let cause = match text.ok().and_then(|text| Signature::parse(&text).ok()) {
        Some(old) if old.is_from(key, namespace) => return Ok(()),
        Some(_) => "it is a signature by another key, or for another namespace",
        None => "it exists, and is not an SSH signature",
    };
    Err(Failure::new(format!(
        "refusing to replace {place}: {cause}; choose another name with -o, or add --force"
    )))
}

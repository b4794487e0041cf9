//! `verify`. The keys decide the format, so a signature cannot choose how it is judged.

use std::time::SystemTime;

use evenkeel::keys::PublicKey;

use super::call::Call;
use super::sign::{SIGNATURE, beside, failure};
use crate::args::{DEFAULT_NAMESPACE, Verify};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::key;
use crate::message::{HAS_ZEROS, escape};
use crate::place::Place;
use crate::signature::signers::Signers;
use crate::signature::{minisign, sshsig};
use crate::small_file::{Kind, SmallFile};

const KEYS: Kind = Kind {
    name: "a file of public keys",
    contents: "the public keys",
    max_len: 4 << 20,
    is_secret: false,
};

enum Trusted {
    Ssh(Signers),
    Minisign(Vec<minisign::PublicKey>),
}

/// What one call looks at.
struct Check {
    input: Input,
    keys: Place,
    signature: SmallFile,
}

pub(super) fn run(arguments: Verify) -> Result<()> {
    let Verify { key, namespace, signer, signature, input } = arguments;
    let mut call = Call::new(input, None)?;
    let keys = call.sources([key], "key")?.remove(0);
    let named = call.sources(signature, "signature")?.pop();
    if named.is_none() && beside(&call.input, "sig").is_none() {
        return Err(Failure::wrong_call("no signature lies beside a stream: name one with -s"));
    }
    let trusted = read_keys(&SmallFile::read(keys.clone(), &KEYS)?)?;
    let input = Input::open(call.input)?;
    let signature = named.map_or_else(|| find_signature(input.place(), &trusted), Ok)?;
    let check = Check { input, keys, signature: SmallFile::read(signature, &SIGNATURE)? };

    let text = check.signature.text()?;
    let is_minisign = minisign::is_its_file(&text);
    if !is_minisign && !sshsig::Signature::is_in(&text) {
        return Err(check.signature.refusal(foreign(&text)));
    }
    let report = match (trusted, is_minisign) {
        (Trusted::Ssh(signers), false) => {
            let namespace = namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE);
            check.ssh(&text, &signers, namespace, signer.as_deref())?
        }
        (Trusted::Minisign(_), true) if namespace.is_some() || signer.is_some() => {
            return Err(check.refusal("minisign has no namespaces or names: leave out -n and -I"));
        }
        (Trusted::Minisign(keys), true) => check.minisign(&text, &keys)?,
        (Trusted::Ssh(_), true) => return Err(check.mismatch("minisign's", "no minisign key")),
        (Trusted::Minisign(_), false) => return Err(check.mismatch("SSH's", "a minisign key")),
    };
    super::print(report.as_bytes())
}

impl Check {
    fn ssh(
        &self,
        text: &[u8],
        signers: &Signers,
        namespace: &str,
        signer: Option<&str>,
    ) -> Result<String> {
        let signature = sshsig::Signature::parse(text).map_err(|cause| self.unusable(&cause))?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let name = (signers.allow(&signature, signer, now))
            .map_err(|cause| self.refusal(&format!("{} {cause}", self.keys)))?;
        (signature.verify(namespace, self.data()?))
            .map_err(|fault| failure("verify", self.input.place(), fault))?;
        let name = if name.is_empty() { String::new() } else { format!(" ({name})") };
        let line = format!("Good \"{namespace}\" signature by the {}{name}", signature.key);
        Ok(escape(line.as_ref()) + "\n")
    }

    fn minisign(&self, text: &[u8], keys: &[minisign::PublicKey]) -> Result<String> {
        let signature = minisign::Signature::parse(text).map_err(|cause| self.unusable(cause))?;
        let (id, place) = (signature.id, &self.keys);
        let key = keys.iter().find(|key| key.id == id).ok_or_else(|| {
            self.refusal(&format!("{place} does not have the signer's key, the {id}"))
        })?;
        let comment = (signature.verify(key, self.data()?))
            .map_err(|fault| failure("verify", self.input.place(), fault))?;
        // minisign puts tabs between the fields of its own comments.
        let comment = String::from_utf8_lossy(comment);
        let fields = Vec::from_iter(comment.split('\t').map(|field| escape(field.as_ref())));
        Ok(format!("Good signature by the {id}\nTrusted comment: {}\n", fields.join("\t")))
    }

    fn data(&self) -> Result<impl std::io::Read> {
        self.input.prompt_for("data");
        self.input.expect_much();
        self.input.raw()
    }

    fn refusal(&self, cause: &str) -> Failure {
        failure("verify", self.input.place(), cause.into())
    }

    fn mismatch(&self, format: &str, found: &str) -> Failure {
        let (signature, keys) = (&self.signature.place, &self.keys);
        self.refusal(&format!("{signature} is in {format} format, and {keys} has {found}"))
    }

    fn unusable(&self, cause: &str) -> Failure {
        let place = &self.signature.place;
        Failure::new(format!("cannot use the signature {place}: {}", escape(cause.as_ref())))
    }
}

fn read_keys(file: &SmallFile) -> Result<Trusted> {
    let refusal = |cause: String| file.refusal(cause);
    let only_key = || {
        let key = PublicKey::parse(&*file.bytes).map_err(|error| file.refusal(error))?;
        Signers::only(&key).map(Trusted::Ssh).map_err(refusal)
    };
    // What follows would branch on a secret's digits. A public JWK has the marks of a private one.
    if key::is_in(&file.bytes) {
        return match file.text().is_ok_and(|text| text.trim_ascii_start().starts_with(b"{")) {
            true => only_key(),
            false => Err(file.refusal("it holds a secret key; give a public one, such as KEY.pub")),
        };
    }
    let text = file.text()?;
    if let Some(signers) = Signers::from_lines(&text).map_err(refusal)? {
        return Ok(Trusted::Ssh(signers));
    }
    match minisign::PublicKey::all_in(&text).map_err(refusal)? {
        keys if !keys.is_empty() => Ok(Trusted::Minisign(keys)),
        _ if minisign::is_its_file(&text) => {
            Err(file.refusal("it is a minisign file, but no line of it is a whole public key"))
        }
        _ => only_key(),
    }
}

/// The other format's name is tried too, as some projects give it to theirs.
fn find_signature(input: &Place, trusted: &Trusted) -> Result<Place> {
    let extensions = match trusted {
        Trusted::Ssh(_) => ["sig", "minisig"],
        Trusted::Minisign(_) => ["minisig", "sig"],
    };
    let places = extensions.map(|extension| Place::to_read(beside(input, extension)));
    places.iter().find(|place| !place.is_missing()).cloned().ok_or_else(|| {
        let usual = &places[0];
        Failure::new(format!(
            "cannot verify {input}: there is no {usual}; name a signature with -s"
        ))
    })
}

fn foreign(text: &[u8]) -> &'static str {
    match text {
        [] => "it is empty",
        [0x88..=0x8a | 0xc2, ..] => OPENPGP,
        _ if text.trim_ascii_start().starts_with(b"-----BEGIN PGP") => OPENPGP,
        [0, _, ..] | [_, 0, ..] => HAS_ZEROS,
        _ => "it is in neither the format of ssh-keygen -Y nor that of minisign",
    }
}

const OPENPGP: &str = "it looks like OpenPGP, which gpg verifies";

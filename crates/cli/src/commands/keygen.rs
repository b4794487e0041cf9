//! `keygen`.

use std::io::{self, Write};
use std::path::Path;

use evenkeel::hazmat::guard;
use evenkeel_age::Identity;
use zeroize::Zeroizing;

use super::call::Call;
use crate::age::{Keyring, Unlocker};
use crate::args::Keygen;
use crate::failure::{Failure, Result};
use crate::key::Key;
use crate::message::say;
use crate::output::{NewSecret, Output, Readers};
use crate::place::{Place, descriptor_behind};
use crate::{interrupt, os};

pub(super) fn run(arguments: Keygen) -> Result<()> {
    let Keygen { age, classic, public, source, output, input } = arguments;
    if public {
        let mut call = Call::new(input, output)?;
        let unlocker = Unlocker::new(call.passphrase(source)?()?);
        let keyring = Keyring::read(vec![call.input.clone()], Vec::new())?;
        let (recipients, plugins) = keyring.into_recipients(&unlocker)?;
        if let Some(plugin) = plugins.first() {
            return Err(Failure::new(format!(
                "only age-plugin-{} knows the public key of an identity in {}: see the file's \
                 comments or that plugin's help, or encrypt with -i",
                plugin.plugin(),
                call.input
            )));
        }
        let lines = recipients.iter().map(|recipient| format!("{recipient}\n"));
        return store(lines.collect::<String>().as_bytes(), call.output, Readers::ByUmask);
    }
    let output = Place::to_write(output);
    if !age {
        return store(&Key::generate()?.to_file(), output, Readers::Owner);
    }
    let identity = if classic { Identity::generate() } else { Identity::generate_post_quantum() }?;
    let comment = format!("# public key: {}\n", identity.recipient());
    let text = identity.to_secret_text();
    let contents = guard(|| Zeroizing::new([comment.as_str(), text.as_str(), "\n"].concat()));
    store(contents.as_bytes(), output, Readers::Owner)?;
    // The line that scripts know from age-keygen.
    let _ = writeln!(io::stderr(), "Public key: {}", identity.recipient());
    Ok(())
}

/// Never replaces a file, which might be a key.
fn store(contents: &[u8], place: Place, readers: Readers) -> Result<()> {
    match place {
        Place::Path(path) if !is_stream(&path) => {
            NewSecret::stage(&path, contents, readers)?.publish(&interrupt::hold())
        }
        stream => {
            let mut output = Output::create(stream, readers)?;
            if readers == Readers::Owner && output.others_can_read() {
                say(format_args!("warning: others can read the file that the key is going to"));
            }
            output.write(contents)?;
            output.commit()
        }
    }
}

/// Whether writing to `path` replaces nothing.
fn is_stream(path: &Path) -> bool {
    let is_disk = || path.metadata().is_ok_and(|metadata| os::is_disk(&metadata));
    os::is_device_name(path)
        || ((os::is_special(path) || descriptor_behind(path).is_some()) && !is_disk())
}

//! `encrypt` and `decrypt`.

use std::ffi::OsString;
use std::path::PathBuf;

use evenkeel::stream::Sealer;

use crate::args::{Data, Decrypt, Encrypt};
use crate::cobblestone::Open;
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::key::Key;
use crate::message::say;
use crate::output::{NewSecret, Output, Readers};
use crate::pipeline;
use crate::place::Place;

pub(super) fn encrypt(arguments: Encrypt) -> Result<()> {
    let call = Call::new(arguments.data)?;
    let (key, new_key) = match (arguments.key, arguments.new_key) {
        (Some(path), _) => (call.read_key(path)?, None),
        (None, path) => {
            let Place::Path(path) = Place::to_write(path) else {
                return Err(Failure::wrong_call("--new-key needs a file to store the key in"));
            };
            let key = Key::generate()?;
            let file = NewSecret::stage(&path, &key.to_file())?;
            (key, Some(file))
        }
    };
    let sealer = Sealer::new(key.bytes(), &call.context)?;
    drop(key);

    let input = Input::open(call.input)?;
    let mut output = Output::create(call.output, Readers::ByUmask)?;
    if output.is_terminal() {
        return Err(Failure::new(
            "refusing to write ciphertext to a terminal: name a file with -o, or redirect the output",
        ));
    }
    output.begin_with(&sealer.header());
    if let Some(file) = new_key {
        output.depend_on(file)?;
    }
    input.prompt_for("the plaintext");
    // After `encrypt -k key -o report.pdf`, following the prompt would destroy the report.
    if let Some(file) = output.replaces().filter(|_| input.is_terminal()) {
        say(format_args!("warning: what you type will replace {file}; Ctrl-C keeps that file"));
    }
    pipeline::run(sealer, input, output)
}

pub(super) fn decrypt(arguments: Decrypt) -> Result<()> {
    let call = Call::new(arguments.data)?;
    let key = call.read_key(arguments.key)?;
    let input = Input::open(call.input)?;
    if input.is_terminal() {
        return Err(Failure::new(
            "refusing to read ciphertext from a terminal: name a file, or redirect the input",
        ));
    }
    // Opened before the key is checked, so that the reader of a FIFO is not left waiting.
    let output = Output::create(call.output, Readers::Owner)?;
    let open = Open::start(key.bytes(), &call.context, &input)?;
    drop(key);
    pipeline::run(open, input, output)
}

/// What the two commands share, checked before anything is opened.
struct Call {
    input: Place,
    output: Place,
    context: Vec<u8>,
}

impl Call {
    fn new(data: Data) -> Result<Self> {
        let (input, output) = (Place::to_read(data.input), Place::to_write(data.output));
        output.must_not_overwrite(&input, "input")?;
        // The argument's own bytes on Unix, and UTF-8 on Windows.
        let context = data.context.map(OsString::into_encoded_bytes).unwrap_or_default();
        Ok(Self { input, output, context })
    }

    fn read_key(&self, path: PathBuf) -> Result<Key> {
        let place = Place::to_read(Some(path));
        // A regular file can be read twice. Anything else would be used up by the key.
        let is_file = |place: &Place| matches!(place, Place::Path(path) if path.is_file());
        let is_shared = (place == Place::Stdin && self.input == Place::Stdin)
            || (place.is_same_file(&self.input) && !is_file(&place) && !is_file(&self.input));
        if is_shared {
            return Err(Failure::wrong_call(format!(
                "the key and the data cannot both come from {place}: name a file for one of them"
            )));
        }
        self.output.must_not_overwrite(&place, "key")?;
        Key::read(place)
    }
}

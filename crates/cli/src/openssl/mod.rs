//! Reads the files of `openssl enc`. They have no tag, and do not say how they were made.
//!
//! No option is ever guessed: about one wrong guess in 256 would pass the check of the padding.

mod cipher;
mod text;

use std::io::{Cursor, Read};

use cipher::Cipher;
use evenkeel::Error;
use zeroize::Zeroizing;

use crate::args::{Kdf, Openssl};
use crate::failure::{Failure, Result};
use crate::foreign::{Foreign, SALTED, START_LEN};
use crate::input::Input;
use crate::message::say;
use crate::output::Output;
use crate::passphrase;
use crate::place::Place;
use crate::progress::Progress;
use crate::small_file::SmallFile;
use crate::text::{Secret, equal};

const BUFFER_LEN: usize = 256 << 10;
/// A whole number of blocks in each cipher.
const BLOCK_LEN: usize = 16;

/// OpenSSL reads no more of a line.
const MAX_PASSPHRASE_LEN: usize = 1023;

/// What `-pass file:` takes: the first line, up to any zero byte.
pub(crate) fn read_passphrase(place: Place) -> Result<Secret> {
    let file = SmallFile::read_for("--passphrase-file", place, &passphrase::FILE)?;
    let is_inside = |&&byte: &&u8| equal(byte, b'\n') | equal(byte, 0) == 0;
    let len = file.bytes.iter().take(MAX_PASSPHRASE_LEN).take_while(is_inside).count();
    let line = &file.bytes[..len];
    if encoding_rs::Encoding::for_bom(line).is_some()
        || line.last().is_some_and(|&last| equal(last, b'\r') != 0)
    {
        return Err(Failure::new(format!(
            "{} has a byte order mark or CRLF line endings, which openssl may or may not have taken \
             for part of the passphrase: save it as plain UTF-8 with LF, or give the exact bytes \
             with --passphrase-env",
            file.place
        )));
    }
    Ok(Zeroizing::new(line.to_vec()))
}

/// A file whose salt has been read.
pub(crate) struct Salted {
    salt: Vec<u8>,
    /// It gives the ciphertext, in binary.
    input: Input,
    /// The last two blocks, if they can be had at once.
    tail: Option<[u8; 2 * BLOCK_LEN]>,
}

impl Salted {
    pub(crate) fn read(options: &Openssl, mut input: Input) -> Result<Self> {
        let (extent, mut start) = (input.extent(), vec![0; START_LEN]);
        let len = input.fill(&mut start)?;
        start.truncate(len);
        let has_header = !options.nosalt && options.salt.is_none();
        let is_text = match Foreign::of(&start) {
            Some(Foreign::Openssl { is_text }) if has_header => is_text,
            Some(Foreign::Openssl { .. }) => {
                let cause = "it has a salt of its own: leave out --nosalt and --salt";
                return Err(Failure::cannot_decrypt(input.place(), cause));
            }
            _ if has_header => {
                let cause = "it does not begin with 'Salted__', as files of 'openssl enc' do \
                    unless they were made with -nosalt or -S: for those, add --nosalt or --salt";
                return Err(Failure::cannot_decrypt(input.place(), cause));
            }
            _ => options.base64,
        };
        let mut tail = None;
        if let Some(extent) = extent.as_ref().filter(|_| !is_text)
            && extent.end - extent.start > BUFFER_LEN as u64
        {
            let tail = tail.insert([0; _]);
            input.read(tail, 2 * BLOCK_LEN, Some(extent.end - 2 * BLOCK_LEN as u64))?;
            input.seek(extent.start + len as u64)?;
        }
        let (raw, len) =
            (Cursor::new(start).chain(input.raw()?), extent.map(|it| it.end - it.start));
        match is_text {
            true => input.substitute(text::decode(raw), len.map(|len| len / 65 * 48)),
            false => input.substitute(raw, len),
        }
        let mut salt = options.salt.clone().map(|salt| salt.0).unwrap_or_default();
        if has_header {
            let mut header = vec![0; SALTED.len() + usize::from(options.saltlen)];
            if input.fill(&mut header)? < header.len() {
                return Err(Failure::cannot_decrypt(input.place(), "it is cut short"));
            }
            salt = header.split_off(SALTED.len());
        }
        Ok(Self { salt, input, tail })
    }

    pub(crate) fn decrypt(
        self,
        options: &Openssl,
        passphrase: Secret,
        mut output: Output,
    ) -> Result<()> {
        let cipher = Cipher::new(options, &passphrase, &self.salt)?;
        drop(passphrase);
        if let Err(failure) = self.copy(options, cipher, &mut output) {
            return Err(output.abandon(failure));
        }
        output.commit()?;
        say(format_args!(
            "warning: nothing shows that the passphrase and options were right, or that {} was \
             intact: check the result before you delete it",
            self.input.place()
        ));
        Ok(())
    }

    fn copy(&self, options: &Openssl, mut cipher: Cipher, output: &mut Output) -> Result<()> {
        let failed = |error| Failure::cannot_decrypt(self.input.place(), cause(options, error));
        // A wrong passphrase should not first send gigabytes of noise down a pipe.
        if let Some(mut tail) = self.tail {
            let (mut probe, (before, last)) = (cipher.clone(), tail.split_at_mut(BLOCK_LEN));
            probe.decrypt(before).and_then(|()| probe.finish(last)).map_err(failed)?;
        }
        let mut progress = Progress::new(self.input.likely_len(), output.is_terminal());
        let (mut buffer, mut done) = (vec![0; BUFFER_LEN + BLOCK_LEN], 0);
        let mut len = self.input.fill(&mut buffer)?;
        // The last block waits, since it may have the padding.
        while len == buffer.len() {
            cipher.decrypt(&mut buffer[..BUFFER_LEN])?;
            output.write(&buffer[..BUFFER_LEN])?;
            buffer.copy_within(BUFFER_LEN.., 0);
            len = BLOCK_LEN + self.input.fill(&mut buffer[BLOCK_LEN..])?;
            done += BUFFER_LEN as u64;
            progress.show_if_due(done);
        }
        let len = cipher.finish(&mut buffer[..len]).map_err(failed)?;
        output.write(&buffer[..len])
    }
}

fn cause(options: &Openssl, error: Error) -> String {
    if error != Error::Padding {
        return "it is cut short, or --cipher is wrong: it does not end with a whole block".into();
    }
    let advice = match options.kdf {
        Kdf::Pbkdf2 => "if openssl was given neither -pbkdf2 nor -iter, add '--kdf old'",
        Kdf::Old => "before OpenSSL 1.1.0 the default was '--md md5'",
    };
    format!(
        "the passphrase is wrong, it is damaged, or it was made with another --cipher, --kdf, --md \
         or --iter; {advice}"
    )
}

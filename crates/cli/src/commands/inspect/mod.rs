//! `inspect`: says what a file is, from its start. It decrypts nothing, and asks for nothing.

mod encrypted;
mod keys;
mod report;

use std::io::{BufReader, Read};
use std::path::PathBuf;

use report::Report;
use zeroize::Zeroizing;

use super::call::Call;
use crate::args::{Inspect, context_bytes};
use crate::failure::{Failure, Result};
use crate::foreign::Foreign;
use crate::input::Input;
use crate::key::Key;
use crate::place::Place;
use crate::{age, cobblestone};

/// More than a file of one key or signature has.
const START_LEN: usize = 64 << 10;

pub(super) fn run(Inspect { key, context, json, mut files }: Inspect) -> Result<()> {
    if files.is_empty() {
        files.push(PathBuf::from("-"));
    }
    let files: Vec<_> = files.into_iter().map(|path| Place::to_read(Some(path))).collect();
    let mut call = match files.contains(&Place::Stdin) {
        true => Call::new(None, None)?,
        false => Call::without_data(),
    };
    let read = |place: Place| Ok((Key::read(place.clone())?, place));
    let keys: Vec<_> = call.sources(key, "key")?.into_iter().map(read).collect::<Result<_>>()?;
    let (context, mut objects, mut outcome) = (context_bytes(context), Vec::new(), Ok(()));
    for file in files {
        match inspect(&file, &keys, &context) {
            Ok(report) if json => objects.push(report.to_json(&file)),
            Ok(report) => super::print(report.to_text(&file).as_bytes())?,
            Err(failure) => {
                failure.report();
                outcome = Err(Failure::reported());
            }
        }
    }
    if json {
        super::print(report::json_text(&objects).as_bytes())?;
    }
    outcome
}

fn inspect(file: &Place, keys: &[(Key, Place)], context: &[u8]) -> Result<Report> {
    let input = Input::open(file.clone())?;
    input.prompt_for("the file");
    let (file_len, mut buffer) = (input.likely_len(), Zeroizing::new(vec![0; START_LEN]));
    let count = input.fill(&mut buffer)?;
    let (start, is_all) = (&buffer[..count], count < START_LEN);
    let len = if is_all { Some(count as u64) } else { file_len };

    let fits = |key| start.first_chunk().is_some_and(|it| cobblestone::fits(key, context, it));
    if let Some((_, place)) = keys.iter().find(|(key, _)| fits(key)) {
        return Ok(Report { key: Some(place.clone()), ..encrypted::cobblestone(len) });
    }
    // The shortest files of `openssl enc` have the length of a raw key. And the later tests would
    // branch on the digits of a key.
    if let Some(report) =
        Foreign::of(start).map(encrypted::foreign).or_else(|| keys::key_file(start))
    {
        return Ok(report);
    }
    if age::is_age(start) {
        let rest = input.raw()?.take(if is_all { 0 } else { u64::MAX });
        return Ok(encrypted::age(BufReader::new(start.chain(rest)), len));
    }
    Ok(match keys::other(start) {
        Some(report) => report,
        None if encrypted::may_be_cobblestone(start) => {
            let mut report = Report { is_guess: true, ..encrypted::cobblestone(len) };
            let note = match keys {
                [] => "only its key can tell it from other random bytes: name that with -k",
                _ => "none of the keys fits it, with this context",
            };
            report.note.get_or_insert_with(|| note.to_owned());
            report
        }
        None if count == 0 => Report::new("unknown", "an empty file"),
        None => {
            Report::new("unknown", "not an encrypted file, key or signature that evenkeel knows")
        }
    })
}

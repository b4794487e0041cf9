//! The command's key files. It is not a library, so their code is compiled again here.

#[allow(dead_code, reason = "the command prints the causes")]
#[path = "../../../../crates/cli/src/key/parse.rs"]
mod parse;
#[path = "../../../../crates/cli/src/key/write.rs"]
mod write;

use std::hint::black_box;

use base64ct::{Base64, Encoding};

use super::{NO_TABLE, Subject, on, subject};
use crate::checks::Check;
use crate::probe::{Probe, buffer};

/// The parser asks of each byte whether it is layout. The answer is the same for every digit, as
/// traces can show, but to Valgrind it is a branch on the key.
const UNFIT: &[Check] = &[Check::Taint, Check::Step];

pub(super) fn subjects() -> Vec<Subject> {
    on(
        &[NO_TABLE],
        [
            subject("raw key file", |p| read(p, 32, |key, file| file.copy_from_slice(key)))
                .except(UNFIT),
            subject("hex key file", |p| read(p, 65, hex)).except(UNFIT),
            subject("base64 key file", |p| read(p, 45, base64)).except(UNFIT),
            subject("UTF-16 key file", |p| read(p, 130, utf16)).except(UNFIT),
            subject("new key file", |probe| {
                let key = probe.secret(32);
                probe.watch(|| write::to_file(&key));
            }),
        ],
    )
}

fn hex(key: &[u8], file: &mut [u8]) {
    base16ct::lower::encode(key, file).unwrap();
}

fn base64(key: &[u8], file: &mut [u8]) {
    Base64::encode(key, file).unwrap();
}

fn utf16(key: &[u8], file: &mut [u8]) {
    let mut digits = buffer(64);
    hex(key, &mut digits);
    file[..2].copy_from_slice(&[0xff, 0xfe]);
    for (unit, &digit) in file[2..].as_chunks_mut().0.iter_mut().zip(digits.iter()) {
        *unit = [digit, 0];
    }
}

fn read(probe: &mut Probe<'_>, file_len: usize, encode: fn(&[u8], &mut [u8])) {
    let mut file = buffer(file_len);
    file.fill(b'\n');
    encode(&probe.secret(32), &mut file);
    probe.watch(|| drop(black_box(parse::from_file(&file).unwrap())));
}

//! The characters of an age identity, and the base64 of what a plugin is sent. Their modules are
//! private, so they are compiled again here.

#[path = "../../../../crates/age/src/bech32.rs"]
mod bech32;
#[path = "../../../../crates/age/src/wire.rs"]
#[expect(dead_code, reason = "its reader asks of each byte whether it is layout")]
mod wire;

use std::hint::black_box;

use super::{NO_TABLE, Subject, on, subject};
use crate::probe::{Probe, buffer};

pub(super) fn subjects() -> Vec<Subject> {
    on(
        &[NO_TABLE],
        [
            subject("age identity", |probe| write_and_read(probe, "AGE-SECRET-KEY-", 32)),
            subject("age post-quantum identity", |probe| {
                write_and_read(probe, "AGE-SECRET-KEY-PQ-", 32)
            }),
            subject("age plugin identity", |probe| write_and_read(probe, "AGE-PLUGIN-NAME-", 9)),
            subject("age file key for a plugin", send),
        ],
    )
}

fn write_and_read(probe: &mut Probe<'_>, prefix: &str, len: usize) {
    let (key, mut text) = (probe.secret(len), buffer(bech32::encoded_len(len)));
    let mut again = buffer(bech32::decoded_len(text.len()).unwrap());
    probe.watch(|| {
        bech32::encode(prefix, &key, &mut text);
        black_box(bech32::decode(prefix, &text, &mut again));
    });
}

fn send(probe: &mut Probe<'_>) {
    let key = probe.secret(16);
    probe.watch(|| wire::encode(&["wrap-file-key"], &key));
}

//! The bytes of the format, which must never change.

use std::io::{Read, Write};

use evenkeel::Error;
use evenkeel::stream::{CHUNK_LEN, Reader, Writer, sealed_len};
use evenkeel_testkit::hex;

use crate::support::{Case, Salt};

fn assert_both_ways(key: &[u8], context: &[u8], plaintext: &[u8], stream: &[u8]) {
    let mut opened = Vec::new();
    Reader::new(key, context, stream).unwrap().read_to_end(&mut opened).unwrap();
    assert_eq!(opened, plaintext);

    let mut salt = Salt(*stream.first_chunk().unwrap());
    let mut writer = Writer::with_generator(key, context, Vec::new(), &mut salt).unwrap();
    writer.write_all(plaintext).unwrap();
    assert_eq!(writer.finish().unwrap(), stream);
}

#[test]
fn the_worked_example_is_read_and_reproduced() {
    let stream = [
        (0..24).collect(),
        hex("bedafdc25c8a3895baed4b7156d694bdc9e3f700bc5d64988f600c53357c4393"),
        hex("2569db7a1143980b96ef53c4b8198937fdfde317a6"),
    ];
    assert_both_ways(&Vec::from_iter(0..32), b"", b"hello", &stream.concat());
}

/// PyPI's `cryptography` wrote these two-chunk files.
#[test]
fn stored_files_of_both_key_sizes_are_read_and_reproduced() {
    let plaintext: Vec<u8> = (0..=250).cycle().take(CHUNK_LEN + 100).collect();
    let files: [(u8, &[u8]); 2] = [
        (16, include_bytes!("fixtures/cobblestone-128.bin")),
        (32, include_bytes!("fixtures/cobblestone-256.bin")),
    ];
    for (key_len, file) in files {
        assert_both_ways(&Vec::from_iter(0..key_len), b"fixture", &plaintext, file);
    }
}

#[test]
fn sealed_len_is_exact_up_to_the_limit() {
    for len in [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 3 * CHUNK_LEN] {
        assert_eq!(sealed_len(len as u64), Ok(Case::new(0, len).stream.len() as u64));
    }
    let most = (1 << 52) - 1;
    assert_eq!(sealed_len(most), Ok(56 + most + (16 << 38)));
    for len in [most + 1, u64::MAX] {
        assert!(
            matches!(sealed_len(len), Err(Error::MessageTooLong { limit, .. }) if limit == most)
        );
    }
}

//! Uses the packaged crate with its default features.

use std::io::{Write, read_to_string};

use evenkeel::aead::AesGcm;
use evenkeel::stream::{Reader, Writer};

fn main() -> std::io::Result<()> {
    let key = AesGcm::new(&[7; 32])?;
    let boxed = key.encrypt(b"hello", b"label")?;
    assert_eq!(key.decrypt(&boxed, b"label")?, b"hello");
    assert!(key.decrypt(&boxed, b"another").is_err());

    let mut writer = Writer::new(&[7; 32], b"", Vec::new())?;
    writer.write_all(b"hello")?;
    assert_eq!(read_to_string(Reader::new(&[7; 32], b"", &writer.finish()?[..])?)?, "hello");
    Ok(())
}

//! Uses the packaged crate with its default features, in a debug build.

use std::io::{Write, read_to_string};

use evenkeel::aead::AesGcm;
use evenkeel::stream::{Reader, Writer};

fn main() -> std::io::Result<()> {
    // Unoptimised kernels have large frames, which must still fit a small thread.
    let thread = std::thread::Builder::new().stack_size(192 << 10).spawn(use_the_library)?;
    thread.join().expect("a check failed")
}

fn use_the_library() -> std::io::Result<()> {
    let key = AesGcm::new(&[7; 32])?;
    let boxed = key.encrypt(&[1; 10_000], b"label")?;
    assert_eq!(key.decrypt(&boxed, b"label")?, [1; 10_000]);
    assert!(key.decrypt(&boxed, b"another").is_err());

    let mut writer = Writer::new(&[7; 32], b"", Vec::new())?;
    writer.write_all(b"hello")?;
    assert_eq!(read_to_string(Reader::new(&[7; 32], b"", &writer.finish()?[..])?)?, "hello");
    Ok(())
}

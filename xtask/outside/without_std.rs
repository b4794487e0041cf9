//! Uses the packaged crate with no features. It has its own panic handler and no allocator, so it
//! does not link if the crate brings in `std` or `alloc`.

#![no_std]
#![no_main]

use evenkeel::Error;
use evenkeel::aead::AesGcm;
use evenkeel::rand::Generator;
use evenkeel::stream::{Opener, Sealer};

#[link(name = "c")]
unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

/// Stands in for a board's hardware generator.
struct Constant;

impl Generator for Constant {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        bytes.fill(9);
        Ok(())
    }
}

fn round_trips() -> Result<(), Error> {
    let (key, mut buffer) = (AesGcm::new(&[7; 16])?, *b"hello");
    let tag = key.seal_in_place(&[1; 12], b"", &mut buffer)?;
    assert_ne!(&buffer, b"hello");
    key.open_in_place(&[1; 12], b"", &mut buffer, &tag)?;
    assert_eq!(&buffer, b"hello");

    let sealer = Sealer::with_generator(&[7; 16], b"", &mut Constant)?;
    let (header, mut sealed) = (sealer.header(), [0; 21]);
    sealer.finish(b"again", &mut sealed)?;
    Opener::new(&[7; 16], b"", &header)?.open_last(0, &sealed, &mut buffer)?;
    assert_eq!(&buffer, b"again");
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn main() -> core::ffi::c_int {
    round_trips().is_err().into()
}

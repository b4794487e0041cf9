//! Fast, constant-time cryptography from one Rust source.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod aead;
mod arch;
pub mod cpu;
mod error;
mod hash;
pub mod hazmat;
mod kdf;
mod kernel;
mod mac;
pub mod rand;
pub mod stream;
#[cfg(feature = "unstable-testing")]
#[doc(hidden)]
pub mod testing;

pub use error::Error;

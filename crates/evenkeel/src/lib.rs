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
pub mod hazmat;
mod kernel;
pub mod rand;
#[cfg(feature = "unstable-testing")]
#[doc(hidden)]
pub mod testing;

pub use error::Error;

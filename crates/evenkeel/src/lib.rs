//! Fast, constant-time cryptography from one Rust source.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod error;
pub mod rand;

pub use error::Error;

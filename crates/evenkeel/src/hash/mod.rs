//! Hash functions.

mod sha512;

pub(crate) use sha512::Sha512;

//! x86-64: detection, tokens, and lanes of 128, 256 and 512 bits.

mod cpu;
mod gcm;
mod token;
mod xmm;
mod ymm;
mod zmm;

pub(crate) use cpu::Cpu;
pub(crate) use gcm::GcmKey;

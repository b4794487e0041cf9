//! All of the library's unsafe code, and all that names a CPU.
//!
//! # Why the instructions are safe to run
//!
//! Running an instruction that the CPU lacks is the one hazard of an intrinsic that takes no
//! pointer. A tier's *token* is a zero-sized value that can be made only from a [`Cpu`] that has
//! every feature in the tier's list, and a `Cpu` comes only from detection. Each lane method takes
//! a token, and asserts at compile time that its list has the features that the method uses.
//! Methods that touch memory take slices, and check or mask their length.
//!
//! Each architecture provides the same two things: `Cpu`, and `GcmKey` with one variant for each
//! way to run AES-GCM there.

#![allow(unsafe_code)]

mod barrier;
mod in_out;
mod secret;
mod tape;

pub(crate) use barrier::{opaque, opaque_ref, xor_into};
pub(crate) use in_out::InOut;
pub(crate) use secret::{Secret, equal};
pub(crate) use tape::{Reel, Tape};

cfg_select! {
    // Targets without SSE2, such as kernels and firmware, must leave vector registers alone, and
    // CPUID faults inside an SGX enclave.
    all(target_arch = "x86_64", target_feature = "sse2", not(target_env = "sgx")) => {
        mod x86;
        pub(crate) use x86::{Cpu, GcmKey};
    }
    _ => {
        mod generic;
        pub(crate) use generic::{Cpu, GcmKey};
    }
}

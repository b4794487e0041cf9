//! Proofs that the CPU has a tier's features.

use super::cpu::{Cpu, Features};

/// A zero-sized proof of CPU features.
///
/// # Safety
///
/// A value of the type may exist only if the running CPU has all of `FEATURES`.
pub(crate) unsafe trait Token: Copy {
    const FEATURES: Features;

    fn new(cpu: Cpu) -> Option<Self>;

    /// Runs `kernel` in a function that is compiled with `FEATURES`.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;
}

/// Declares a token, so that one list gives both its detection and its code generation.
macro_rules! token {
    ($name:ident: $($feature:literal),+) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name(());

        // SAFETY: the field is private, and `new` checks `FEATURES`.
        unsafe impl Token for $name {
            const FEATURES: Features = Features::named(&[$($feature),+]);

            #[inline]
            fn new(cpu: Cpu) -> Option<Self> {
                cpu.set().contains(Self::FEATURES).then_some(Self(()))
            }

            #[inline(always)]
            fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
                #[inline(never)]
                $(#[target_feature(enable = $feature)])+
                fn entry_point<R>(kernel: impl FnOnce() -> R) -> R {
                    kernel()
                }
                // SAFETY: `self` proves these same features.
                unsafe { entry_point(kernel) }
            }
        }
    };
}

token!(Vaes512: "vaes", "vpclmulqdq", "avx512bw", "avx512vl");
token!(Vaes256: "vaes", "vpclmulqdq");
// The same instructions as `AesNi`. Three-operand forms save most register copies.
token!(AesNiAvx: "aes", "pclmulqdq", "avx");
token!(AesNi: "aes", "pclmulqdq", "ssse3");
token!(AesOnly: "aes", "ssse3");
token!(ClmulOnly: "pclmulqdq", "ssse3");

/// Evaluates intrinsics, in a method that holds a token of type `$token`. It does not compile
/// unless that token proves the features named.
macro_rules! with_features {
    ($token:ty: $($feature:literal),+ => $intrinsics:expr) => {{
        const {
            let needed = $crate::arch::x86::cpu::Features::named(&[$($feature),+]);
            assert!(<$token>::FEATURES.contains(needed));
        }
        // SAFETY: the token proves the features. A use that passes a pointer says why it is valid.
        unsafe { $intrinsics }
    }};
}
pub(super) use with_features;

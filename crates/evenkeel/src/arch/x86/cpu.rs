//! Which features this CPU and its operating system offer.

use core::arch::x86_64::{__cpuid_count, _xgetbv};
use core::sync::atomic::{AtomicU32, Ordering};

/// The CPUID registers that hold a feature of interest.
#[derive(Clone, Copy)]
enum Register {
    Leaf1Ecx,
    Leaf7Ebx,
    Leaf7Ecx,
}

struct Feature {
    /// As in `#[target_feature]`.
    name: &'static str,
    register: Register,
    bit: u32,
    /// The register state that the operating system must save, as bits of XCR0.
    state: u64,
    /// What the compiler may also use once it has this feature. Each comes earlier in the table.
    implies: &'static [&'static str],
}

const YMM_STATE: u64 = 0b110;
const ZMM_STATE: u64 = 0b1110_0110;

const FEATURES: &[Feature] = {
    use Register::{Leaf1Ecx, Leaf7Ebx, Leaf7Ecx};
    const fn row(
        name: &'static str,
        register: Register,
        bit: u32,
        state: u64,
        implies: &'static [&'static str],
    ) -> Feature {
        Feature { name, register, bit, state, implies }
    }
    &[
        row("sse3", Leaf1Ecx, 0, 0, &[]),
        row("ssse3", Leaf1Ecx, 9, 0, &["sse3"]),
        row("sse4.1", Leaf1Ecx, 19, 0, &["ssse3"]),
        row("sse4.2", Leaf1Ecx, 20, 0, &["sse4.1"]),
        row("aes", Leaf1Ecx, 25, 0, &[]),
        row("pclmulqdq", Leaf1Ecx, 1, 0, &[]),
        row("avx", Leaf1Ecx, 28, YMM_STATE, &["sse4.2"]),
        row("fma", Leaf1Ecx, 12, YMM_STATE, &["avx"]),
        row("f16c", Leaf1Ecx, 29, YMM_STATE, &["avx"]),
        row("avx2", Leaf7Ebx, 5, YMM_STATE, &["avx"]),
        row("vaes", Leaf7Ecx, 9, YMM_STATE, &["avx2", "aes"]),
        row("vpclmulqdq", Leaf7Ecx, 10, YMM_STATE, &["avx", "pclmulqdq"]),
        row("avx512f", Leaf7Ebx, 16, ZMM_STATE, &["avx2", "fma", "f16c"]),
        row("avx512bw", Leaf7Ebx, 30, ZMM_STATE, &["avx512f"]),
        row("avx512vl", Leaf7Ebx, 31, ZMM_STATE, &["avx512f"]),
    ]
};

/// A set of features: bit `i` stands for `FEATURES[i]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Features(u32);

impl Features {
    /// The named features and all that they imply. For constants: it panics on an unknown name.
    pub(super) const fn named(mut names: &[&str]) -> Self {
        let mut set = 0;
        while let [name, rest @ ..] = names {
            let mut index = 0;
            while !FEATURES[index].name.eq_ignore_ascii_case(name) {
                index += 1;
            }
            set |= (1 << index) | Self::named(FEATURES[index].implies).0;
            names = rest;
        }
        Self(set)
    }

    #[inline]
    pub(super) const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The features that pass `test` and whose implied features all do.
    fn passing(test: impl Fn(usize, &Feature) -> bool) -> Self {
        let mut set = Self(0);
        for (index, feature) in FEATURES.iter().enumerate() {
            if test(index, feature) && set.contains(Self::named(feature.implies)) {
                set.0 |= 1 << index;
            }
        }
        set
    }

    /// What can be used on a CPU that gives these answers.
    pub(super) fn reported(registers: [u32; 3], xcr0: u64) -> Self {
        Self::passing(|_, feature| {
            registers[feature.register as usize] >> feature.bit & 1 == 1
                && xcr0 & feature.state == feature.state
        })
    }

    /// Removes the features in a comma-separated list, and those that depend on them.
    #[cfg(any(feature = "std", feature = "unstable-testing", test))]
    pub(super) fn without(self, names: &str) -> Self {
        Self::passing(|index, feature| {
            let hides = |name: &str| ["all", feature.name].iter().any(|n| n.eq_ignore_ascii_case(name));
            self.0 >> index & 1 == 1 && !names.split([',', ' ']).any(hides)
        })
    }
}

/// Features that the running CPU is known to have. Only detection adds to them.
#[derive(Clone, Copy)]
pub(crate) struct Cpu(Features);

impl Cpu {
    /// Detects once; CPUID takes microseconds in a virtual machine.
    #[inline]
    pub(crate) fn detect() -> Self {
        const UNKNOWN: u32 = u32::MAX;
        const { assert!(FEATURES.len() < 32) };
        static DETECTED: AtomicU32 = AtomicU32::new(UNKNOWN);

        let mut set = DETECTED.load(Ordering::Relaxed);
        if set == UNKNOWN {
            set = probe().0;
            DETECTED.store(set, Ordering::Relaxed);
        }
        Self(Features(set))
    }

    /// # Safety
    ///
    /// No code that is chosen from the result may run.
    #[cfg(test)]
    pub(super) unsafe fn pretend(features: Features) -> Self {
        Self(features)
    }

    #[cfg(feature = "unstable-testing")]
    pub(super) fn without(self, names: &str) -> Self {
        Self(self.0.without(names))
    }

    #[inline]
    pub(super) fn set(self) -> Features {
        self.0
    }

    pub(crate) fn features(self) -> impl Iterator<Item = (&'static str, bool)> {
        FEATURES.iter().enumerate().map(move |(index, f)| (f.name, self.0.0 >> index & 1 == 1))
    }
}

#[cold]
fn probe() -> Features {
    const OSXSAVE: u32 = 1 << 27;
    let leaf1 = __cpuid_count(1, 0);
    let mut registers = [leaf1.ecx, 0, 0];
    // A leaf beyond the highest one answers with unrelated data.
    if __cpuid_count(0, 0).eax >= 7 {
        let leaf7 = __cpuid_count(7, 0);
        registers = [leaf1.ecx, leaf7.ebx, leaf7.ecx];
    }
    // SAFETY: OSXSAVE says that the CPU has XGETBV and that the operating system has enabled it.
    let xcr0 = if leaf1.ecx & OSXSAVE != 0 { unsafe { _xgetbv(0) } } else { 0 };
    let features = Features::reported(registers, xcr0);

    #[cfg(feature = "std")]
    if let Some(names) = std::env::var_os("EVENKEEL_CPU_DISABLE") {
        return features.without(&names.to_string_lossy());
    }
    features
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;

    #[test]
    fn detection_agrees_with_the_standard_library() {
        macro_rules! detected {
            ($($name:tt)*) => { [$(($name, std::is_x86_feature_detected!($name))),*] };
        }
        let expected = detected!("sse3" "ssse3" "sse4.1" "sse4.2" "aes" "pclmulqdq" "avx" "fma"
            "f16c" "avx2" "vaes" "vpclmulqdq" "avx512f" "avx512bw" "avx512vl");
        let hidden = std::env::var("EVENKEEL_CPU_DISABLE").unwrap_or_default();
        let names: std::vec::Vec<_> = expected.iter().filter(|f| f.1).map(|f| f.0).collect();
        assert_eq!(Cpu::detect().set(), Features::named(&names).without(&hidden));
    }
}

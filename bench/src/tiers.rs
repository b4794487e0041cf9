//! The tiers, and the environment that holds every library to one of them.

use anyhow::{Result, ensure};
use evenkeel::cpu::{self, Backend};

/// A set of instructions. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Level {
    Portable,
    Sse,
    Avx,
    Vaes256,
    Vaes512,
}

impl Level {
    /// What the CPU has, found without evenkeel so that a fault in its detection shows.
    pub fn of_cpu() -> Self {
        macro_rules! has {
            ($($feature:tt),+) => { true $(&& is_x86_feature_detected!($feature))+ };
        }
        let steps = [
            (Self::Sse, has!("aes", "pclmulqdq", "ssse3")),
            (Self::Avx, has!("avx")),
            (Self::Vaes256, has!("avx2", "vaes", "vpclmulqdq")),
            (Self::Vaes512, has!("avx512f", "avx512bw", "avx512dq", "avx512vl")),
        ];
        steps.iter().take_while(|step| step.1).last().map_or(Self::Portable, |step| step.0)
    }
}

pub struct Tier {
    /// The name in reports and for `--tier`.
    pub name: &'static str,
    pub instructions: &'static str,
    pub level: Level,
    /// What evenkeel must say that it chose.
    backend: &'static str,
    evenkeel_disable: &'static str,
    /// Bits to clear in `OPENSSL_ia32cap`: CPUID leaf 1 (EDX, ECX), then leaf 7 (EBX, ECX).
    pub ia32cap_clear: [u64; 2],
    nss_disable: &'static [&'static str],
}

const PCLMUL_SSSE3_AES: u64 = 1 << 33 | 1 << 41 | 1 << 57;
const AVX: u64 = 1 << 60;
const AVX2: u64 = 1 << 5;
/// F, DQ, IFMA, BW and VL.
const AVX512: u64 = 1 << 16 | 1 << 17 | 1 << 21 | 1 << 30 | 1 << 31;
const VAES_VPCLMUL: u64 = 1 << 41 | 1 << 42;

/// Fastest first.
pub const TIERS: &[Tier] = &[
    Tier {
        name: "vaes512",
        instructions: "VAES and VPCLMULQDQ with AVX-512",
        level: Level::Vaes512,
        backend: "vaes512",
        evenkeel_disable: "",
        ia32cap_clear: [0, 0],
        nss_disable: &[],
    },
    Tier {
        name: "vaes256",
        instructions: "VAES and VPCLMULQDQ with AVX2",
        level: Level::Vaes256,
        backend: "vaes256",
        evenkeel_disable: "avx512f",
        ia32cap_clear: [0, AVX512],
        nss_disable: &[],
    },
    Tier {
        name: "aesni-avx",
        instructions: "AES-NI and PCLMULQDQ with AVX",
        level: Level::Avx,
        backend: "aesni",
        evenkeel_disable: "avx512f,vaes",
        ia32cap_clear: [0, AVX512 | VAES_VPCLMUL],
        nss_disable: &[],
    },
    Tier {
        name: "aesni-sse",
        instructions: "AES-NI and PCLMULQDQ without AVX",
        level: Level::Sse,
        backend: "aesni",
        evenkeel_disable: "avx",
        ia32cap_clear: [AVX, AVX2 | AVX512 | VAES_VPCLMUL],
        nss_disable: &["AVX", "AVX2"],
    },
    Tier {
        name: "portable",
        instructions: "baseline x86-64",
        level: Level::Portable,
        backend: "portable",
        evenkeel_disable: "all",
        ia32cap_clear: [PCLMUL_SSSE3_AES | AVX, AVX2 | AVX512 | VAES_VPCLMUL],
        nss_disable: &["AVX", "AVX2", "HW_AES", "PCLMUL", "SSSE3", "SSE4_1", "SSE4_2"],
    },
];

/// Whether a variable hides CPU features from some library. A run inherits none of these.
pub fn is_mask(variable: &str) -> bool {
    ["EVENKEEL_CPU_DISABLE", "OPENSSL_ia32cap", "NSS_DISABLE_"]
        .iter()
        .any(|prefix| variable.starts_with(prefix))
}

impl Tier {
    pub fn named(name: &str) -> Option<&'static Self> {
        TIERS.iter().find(|tier| tier.name == name)
    }

    /// Libraries read these once, which is why each tier needs a process of its own.
    pub fn environment(&self) -> Vec<(String, String)> {
        let [leaf1, leaf7] = self.ia32cap_clear;
        let mut variables = vec![
            ("EVENKEEL_CPU_DISABLE".into(), self.evenkeel_disable.into()),
            ("OPENSSL_ia32cap".into(), format!("~{leaf1:#x}:~{leaf7:#x}")),
        ];
        variables.extend(self.nss_disable.iter().map(|f| (format!("NSS_DISABLE_{f}"), "1".into())));
        variables
    }

    pub fn ensure_evenkeel_is_on_it(&self) -> Result<()> {
        let backend = Backend::detect();
        let (aes, ghash) = (backend.aes().to_string(), backend.ghash().to_string());
        let avx = cpu::features().any(|(name, in_use)| name == "avx" && in_use);
        ensure!(
            aes == self.backend && ghash == self.backend && avx == (self.level >= Level::Avx),
            "asked for {}, but evenkeel chose {aes} for AES and {ghash} for GHASH (AVX: {avx})",
            self.name
        );
        Ok(())
    }
}

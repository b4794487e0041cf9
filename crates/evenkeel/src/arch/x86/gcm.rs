//! The choice of AES-GCM code for a CPU, and the key that remembers it.

use core::mem::MaybeUninit;

use super::cpu::Cpu;
use super::token::{AesNi, AesNiAvx, AesOnly, ClmulOnly, Token, Vaes256, Vaes512};
use super::xmm::Xmm;
use super::ymm::Ymm;
use super::zmm::Zmm;
use crate::arch::InOut;
use crate::cpu::{Backend, Tier};
use crate::kernel::aes::hardware::AesKey;
use crate::kernel::aes::{Counter, Ctr, KeyBytes, fixsliced};
use crate::kernel::block::Block;
use crate::kernel::gcm::{self, Fused, Gcm, Message, Split};
use crate::kernel::ghash::hardware::GhashKey;
use crate::kernel::ghash::{Ghash, integer};

#[derive(Clone, Copy)]
enum Choice {
    Vaes512(Vaes512),
    Vaes256(Vaes256),
    AesNiAvx(AesNiAvx),
    AesNi(AesNi),
    AesOnly(AesOnly),
    ClmulOnly(ClmulOnly),
    Portable,
}

impl Cpu {
    /// With hardware for both halves, they run fused at the widest width that both have.
    #[inline]
    fn choice(self) -> Choice {
        (Vaes512::new(self).map(Choice::Vaes512))
            .or_else(|| Vaes256::new(self).map(Choice::Vaes256))
            .or_else(|| AesNiAvx::new(self).map(Choice::AesNiAvx))
            .or_else(|| AesNi::new(self).map(Choice::AesNi))
            .or_else(|| AesOnly::new(self).map(Choice::AesOnly))
            .or_else(|| ClmulOnly::new(self).map(Choice::ClmulOnly))
            .unwrap_or(Choice::Portable)
    }

    #[inline]
    pub(crate) fn backend(self) -> Backend {
        match self.choice() {
            Choice::Vaes512(_) => Backend::new(Tier::Vaes512, Tier::Vaes512),
            Choice::Vaes256(_) => Backend::new(Tier::Vaes256, Tier::Vaes256),
            Choice::AesNiAvx(_) | Choice::AesNi(_) => Backend::new(Tier::AesNi, Tier::AesNi),
            Choice::AesOnly(_) => Backend::new(Tier::AesNi, Tier::Portable),
            Choice::ClmulOnly(_) => Backend::new(Tier::Portable, Tier::AesNi),
            Choice::Portable => Backend::new(Tier::Portable, Tier::Portable),
        }
    }

    #[inline(always)]
    pub(crate) fn gcm_key<'a>(self, key: KeyBytes<'_>, slot: &'a mut MaybeUninit<GcmKey>) -> &'a mut GcmKey {
        macro_rules! expand {
            ($variant:ident($blank:expr)) => {{
                let this = slot.write(GcmKey::$variant($blank));
                if let GcmKey::$variant(halves) = this {
                    halves.ghash.expand(halves.aes.expand(key));
                }
                this
            }};
            ($variant:ident($blank:expr), $token:ident) => {
                $token.enter(
                    #[inline(always)]
                    move || expand!($variant($blank)),
                )
            };
        }
        match self.choice() {
            Choice::Vaes512(token) => expand!(Vaes512(Fused::blank(Zmm(token))), token),
            Choice::Vaes256(token) => expand!(Vaes256(Fused::blank(Ymm(token))), token),
            Choice::AesNiAvx(token) => expand!(AesNiAvx(Fused::blank(Xmm(token))), token),
            Choice::AesNi(token) => expand!(AesNi(Fused::blank(Xmm(token))), token),
            Choice::AesOnly(token) => {
                expand!(AesOnly(Split { aes: AesKey::blank(Xmm(token)), ghash: integer::GhashKey::BLANK }), token)
            }
            Choice::ClmulOnly(token) => {
                expand!(ClmulOnly(Split { aes: fixsliced::AesKey::BLANK, ghash: GhashKey::blank(Xmm(token)) }), token)
            }
            Choice::Portable => expand!(Portable(gcm::Portable::BLANK)),
        }
    }

    /// This CPU and lesser ones, which together reach all the code that it can run, each with the
    /// name of its choice. A name may repeat.
    #[cfg(feature = "unstable-testing")]
    pub(crate) fn variants(self) -> impl Iterator<Item = (&'static str, Self)> {
        ["", "avx512f", "vaes", "avx", "pclmulqdq", "aes", "all"].into_iter().map(move |hidden| {
            let cpu = self.without(hidden);
            let name = match cpu.choice() {
                Choice::Vaes512(_) => "vaes512",
                Choice::Vaes256(_) => "vaes256",
                Choice::AesNiAvx(_) => "aesni-avx",
                Choice::AesNi(_) => "aesni",
                Choice::AesOnly(_) => "aes-only",
                Choice::ClmulOnly(_) => "clmul-only",
                Choice::Portable => "portable",
            };
            (name, cpu)
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) enum GcmKey {
    Vaes512(Fused<Zmm<Vaes512>>),
    Vaes256(Fused<Ymm<Vaes256>>),
    AesNiAvx(Fused<Xmm<AesNiAvx>>),
    AesNi(Fused<Xmm<AesNi>>),
    AesOnly(Split<AesKey<Xmm<AesOnly>>, integer::GhashKey>),
    ClmulOnly(Split<fixsliced::AesKey, GhashKey<Xmm<ClmulOnly>>>),
    Portable(gcm::Portable),
}

/// Evaluates `$call` with `$key` bound to whichever key `$this` holds.
macro_rules! dispatch {
    ($this:expr, $key:ident => $call:expr) => {
        match $this {
            GcmKey::Vaes512($key) => $call,
            GcmKey::Vaes256($key) => $call,
            GcmKey::AesNiAvx($key) => $call,
            GcmKey::AesNi($key) => $call,
            GcmKey::AesOnly($key) => $call,
            GcmKey::ClmulOnly($key) => $call,
            GcmKey::Portable($key) => $call,
        }
    };
}

impl Ctr for GcmKey {
    fn apply_keystream(&self, counter: Counter<'_>, data: InOut<'_>) {
        dispatch!(self, key => key.aes().apply_keystream(counter, data));
    }
}

impl Ghash for GcmKey {
    fn absorb(&self, state: u128, bytes: &[u8]) -> u128 {
        dispatch!(self, key => key.ghash().absorb(state, bytes))
    }
}

impl Gcm for GcmKey {
    fn aes(&self) -> &impl Ctr {
        self
    }

    fn ghash(&self) -> &impl Ghash {
        self
    }

    fn update<const SEALING: bool>(&self, counter: Counter<'_>, state: u128, data: InOut<'_>) -> u128 {
        dispatch!(self, key => key.update::<SEALING>(counter, state, data))
    }

    #[inline(always)]
    fn message<const SEALING: bool>(&self, message: &mut Message<'_>) -> Block {
        dispatch!(self, key => key.message::<SEALING>(message))
    }
}

#[cfg(test)]
mod tests {
    use super::super::cpu::Features;
    use super::*;
    use Tier::Portable;

    // CPUID leaf 1 ECX, leaf 7 EBX and leaf 7 ECX, cut down to the bits that matter.
    const CORE2: [u32; 3] = [0x0000_0201, 0, 0];
    const WESTMERE: [u32; 3] = [0x0218_0203, 0, 0];
    const SKYLAKE_X: [u32; 3] = [0x3a18_1203, 0xc001_0020, 0];
    const ZEN3: [u32; 3] = [0x3a18_1203, 0x0000_0020, 0x600];
    const ICE_LAKE: [u32; 3] = [0x3a18_1203, 0xc001_0020, 0x600];

    fn chosen(registers: [u32; 3], xcr0: u64, hidden: &str) -> (Tier, Tier) {
        let features = Features::reported(registers, xcr0).without(hidden);
        // SAFETY: only the name of the choice is asked for, so none of its code runs.
        let backend = unsafe { Cpu::pretend(features) }.backend();
        (backend.aes(), backend.ghash())
    }

    #[test]
    fn the_choice_follows_cpuid_and_the_state_that_the_system_saves() {
        for (registers, xcr0, tier) in [
            ([0; 3], 0, Portable),
            (CORE2, 0, Portable),
            (WESTMERE, 0, Tier::AesNi),
            (SKYLAKE_X, 0xe7, Tier::AesNi),
            (ZEN3, 0x7, Tier::Vaes256),
            (ICE_LAKE, 0xe7, Tier::Vaes512),
            (ICE_LAKE, 0x67, Tier::Vaes256),
            (ICE_LAKE, 0x7, Tier::Vaes256),
            (ICE_LAKE, 0x3, Tier::AesNi),
            (ICE_LAKE, 0, Tier::AesNi),
        ] {
            assert_eq!(chosen(registers, xcr0, ""), (tier, tier), "{registers:x?} {xcr0:x}");
        }
    }

    #[test]
    fn hiding_a_feature_hides_what_depends_on_it() {
        for (hidden, expected) in [
            ("unknown,", (Tier::Vaes512, Tier::Vaes512)),
            ("avx512f", (Tier::Vaes256, Tier::Vaes256)),
            ("vaes", (Tier::AesNi, Tier::AesNi)),
            ("vpclmulqdq", (Tier::AesNi, Tier::AesNi)),
            ("avx", (Tier::AesNi, Tier::AesNi)),
            ("aes", (Portable, Tier::AesNi)),
            ("pclmulqdq", (Tier::AesNi, Portable)),
            ("AES, pclmulqdq", (Portable, Portable)),
            ("ssse3", (Portable, Portable)),
            ("all", (Portable, Portable)),
        ] {
            assert_eq!(chosen(ICE_LAKE, 0xe7, hidden), expected, "{hidden}");
        }
    }
}

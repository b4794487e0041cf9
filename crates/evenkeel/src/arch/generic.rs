//! Targets that have only the portable tier.

use core::mem::MaybeUninit;

use crate::cpu::{Backend, Tier};
use crate::kernel::aes::KeyBytes;
use crate::kernel::gcm;

pub(crate) type GcmKey = gcm::Portable;

/// A CPU of which no feature is used.
#[derive(Clone, Copy)]
pub(crate) struct Cpu;

impl Cpu {
    pub(crate) fn detect() -> Self {
        Self
    }

    pub(crate) fn features(self) -> impl Iterator<Item = (&'static str, bool)> {
        core::iter::empty()
    }

    pub(crate) fn backend(self) -> Backend {
        Backend::new(Tier::Portable, Tier::Portable)
    }

    pub(crate) fn gcm_key<'a>(self, key: KeyBytes<'_>, slot: &'a mut MaybeUninit<GcmKey>) -> &'a mut GcmKey {
        let this = slot.write(GcmKey::BLANK);
        this.ghash.expand(this.aes.expand(key));
        this
    }

    #[cfg(feature = "unstable-testing")]
    pub(crate) fn variants(self) -> impl Iterator<Item = (&'static str, Self)> {
        core::iter::once(("portable", self))
    }
}

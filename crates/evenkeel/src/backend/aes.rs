//! AES under every mode but GCM.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use super::room::{Room, largest};
use super::{Choose, Rows};
use crate::arch::*;
use crate::cpu::{Cpu, Tier, stack};
use crate::kernel::Expand;
use crate::kernel::aes::{Counter, Ctr, KeyBytes, bitsliced, fixsliced, rounds};
use crate::kernel::modes::{Decrypt, Encrypt, Mode, OpenModes, cbc_mac, ccm, siv};
use crate::lanes::block::Block;
use crate::mem::{InOut, scrubbed};

/// For a mode that calls the cipher on a buffer.
const BUFFERED: usize = 1792;
const PORTABLE: usize = stack(1536, 4608);

/// These loops have few register copies, so a row for AVX would gain nothing.
#[inline(always)]
fn table<J: Job>(mut cpu: impl Choose, job: J) -> J::Output {
    #[cfg(all(target_feature = "sse2", target_arch = "x86_64"))]
    if let Some(token) = cpu.row::<Vaes512>("vaes512", Tier::Vaes512) {
        return job.run::<rounds::AesKey<_>>(token, Zmm::new(token));
    }
    #[cfg(all(target_feature = "sse2", target_arch = "x86_64"))]
    if let Some(token) = cpu.row::<Vaes256>("vaes256", Tier::Vaes256) {
        return job.run::<rounds::AesKey<_>>(token, Ymm::new(token));
    }
    #[cfg(target_feature = "sse2")]
    if let Some(token) = cpu.row::<AesOnly>("aesni", Tier::AesNi) {
        return job.run::<rounds::AesKey<_>>(token, Xmm::new(token));
    }
    #[cfg(target_feature = "sse2")]
    if let Some(token) = cpu.row::<Ssse3>("ssse3", Tier::Ssse3) {
        return scrubbed::<BUFFERED, _>(|| job.run::<bitsliced::AesKey<_>>(token, Xmm::new(token)));
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    if let Some(token) = cpu.row::<Armv8>("armv8", Tier::Armv8) {
        return job.run::<rounds::AesKey<_>>(token, Vector(token));
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    if let Some(token) = cpu.row::<Neon>("neon", Tier::Neon) {
        return scrubbed::<BUFFERED, _>(|| job.run::<bitsliced::AesKey<_>>(token, Vector(token)));
    }
    #[cfg(all(target_arch = "powerpc64", target_endian = "little", target_os = "linux"))]
    if let Some(token) = cpu.row::<Power8>("power8", Tier::Power8) {
        return scrubbed::<2048, _>(|| job.run::<gcm::AesKey>(token, token));
    }
    #[cfg(target_feature = "simd128")]
    if let Some(token) = cpu.row::<Baseline>("simd128", Tier::Simd128) {
        return scrubbed::<PORTABLE, _>(|| job.run::<bitsliced::AesKey<_>>(token, V128));
    }
    cpu.portable();
    scrubbed::<PORTABLE, _>(|| job.run::<fixsliced::AesKey>(Baseline, ()))
}

pub(super) fn list(rows: Rows<'_>) {
    table(rows, ());
}

trait Kernel: Sync + Decrypt + Ctr + for<'a> Expand<KeyBytes<'a>, Block> {}

impl<K: Sync + Decrypt + Ctr + for<'a> Expand<KeyBytes<'a>, Block>> Kernel for K {}

/// Is given a row's type of key, and the token and the lanes to make one with.
trait Job {
    type Output;

    fn run<K: Kernel>(self, token: impl Token, lanes: K::Lanes) -> Self::Output;
}

impl Job for () {
    type Output = ();

    fn run<K: Kernel>(self, _: impl Token, _: K::Lanes) {}
}

/// Work for an expanded key of any type.
trait Work {
    type Output;

    fn run(self, key: &impl Kernel) -> Self::Output;
}

/// A key that is expanded for the row of its CPU.
pub(crate) struct AesKey(Room<LEN>);

impl Clone for AesKey {
    fn clone(&self) -> Self {
        struct Duplicate<'a>(&'a Room<LEN>);

        impl Work for Duplicate<'_> {
            type Output = AesKey;

            #[inline(always)]
            fn run(self, key: &impl Kernel) -> AesKey {
                AesKey(self.0.with_clone(key))
            }
        }

        scrubbed::<{ 3 * LEN }, _>(|| self.run(Duplicate(&self.0)))
    }
}

const LEN: usize = largest(size_of::<fixsliced::AesKey>(), [size_of::<rounds::AesKey<()>>(); 2]);

impl AesKey {
    #[inline(always)]
    pub(crate) fn expand<'a>(
        cpu: Cpu,
        key: KeyBytes<'_>,
        slot: &'a mut MaybeUninit<Self>,
    ) -> &'a mut Self {
        let this = slot.write(Self(Room::empty(cpu)));
        this.fill(key);
        this
    }

    #[inline(never)]
    fn fill(&mut self, key: KeyBytes<'_>) {
        struct Fill<'a>(&'a mut Room<LEN>, KeyBytes<'a>);

        impl Job for Fill<'_> {
            type Output = ();

            #[inline(always)]
            fn run<K: Kernel>(self, token: impl Token, lanes: K::Lanes) {
                self.0.fill::<K, _, _>(token, lanes, self.1);
            }
        }

        table(self.0.cpu(), Fill(&mut self.0, key));
    }

    #[inline(always)]
    fn run<W: Work>(&self, work: W) -> W::Output {
        struct WithKey<'a, W>(&'a Room<LEN>, W);

        impl<W: Work> Job for WithKey<'_, W> {
            type Output = W::Output;

            #[inline(always)]
            fn run<K: Kernel>(self, _: impl Token, _: K::Lanes) -> W::Output {
                // SAFETY: `fill` went through this table with this CPU, and so came to this row.
                self.1.run(unsafe { self.0.key::<K>() })
            }
        }

        table(self.0.cpu(), WithKey(&self.0, work))
    }
}

impl Encrypt for AesKey {
    fn encrypt_blocks(&self, blocks: &mut [Block]) {
        struct Blocks<'a>(&'a mut [Block]);

        impl Work for Blocks<'_> {
            type Output = ();

            #[inline(always)]
            fn run(self, key: &impl Kernel) {
                key.encrypt_blocks(self.0);
            }
        }

        self.run(Blocks(blocks));
    }

    fn encrypting<M: Mode>(&self, mode: M) -> M::Output {
        struct Run<M>(M);

        impl<M: Mode> Work for Run<M> {
            type Output = M::Output;

            #[inline(always)]
            fn run(self, key: &impl Kernel) -> M::Output {
                key.encrypting(self.0)
            }
        }

        self.run(Run(mode))
    }

    #[inline]
    fn siv_keystream(&self, mode: &mut siv::Keystream<'_>) {
        struct Run<'a, 'd>(&'a mut siv::Keystream<'d>);

        impl Work for Run<'_, '_> {
            type Output = ();

            #[inline(always)]
            fn run(self, key: &impl Kernel) {
                key.siv_keystream(self.0);
            }
        }

        self.run(Run(mode));
    }
}

impl Decrypt for AesKey {
    fn decrypt_blocks(&self, blocks: &mut [Block]) {
        struct Blocks<'a>(&'a mut [Block]);

        impl Work for Blocks<'_> {
            type Output = ();

            #[inline(always)]
            fn run(self, key: &impl Kernel) {
                key.decrypt_blocks(self.0);
            }
        }

        self.run(Blocks(blocks));
    }

    fn decrypting<M: Mode>(&self, mode: M) -> M::Output {
        struct Run<M>(M);

        impl<M: Mode> Work for Run<M> {
            type Output = M::Output;

            #[inline(always)]
            fn run(self, key: &impl Kernel) -> M::Output {
                key.decrypting(self.0)
            }
        }

        self.run(Run(mode))
    }
}

impl Ctr for AesKey {
    fn apply_keystream(&self, counter: Counter<'_>, mut data: InOut<'_>) {
        struct Apply<'a, 'd>(&'a Counter<'a>, &'a mut InOut<'d>);

        impl Work for Apply<'_, '_> {
            type Output = ();

            #[inline(always)]
            fn run(self, key: &impl Kernel) {
                key.apply_alone(self.0, self.1);
            }
        }

        self.run(Apply(&counter, &mut data));
    }
}

impl OpenModes for AesKey {
    fn absorb(&self, mode: &mut cbc_mac::Absorb<'_>) {
        self.encrypting(mode);
    }

    fn finish_cmac(&self, mode: &mut cbc_mac::Cmac) -> Block {
        self.encrypting(mode)
    }

    fn ccm(&self, mode: &mut ccm::Message<'_>) -> Block {
        self.encrypting(mode)
    }
}

//! The peers, and the tiers on which each may take part.
//!
//! All are loaded at run time with local symbol scope, and this program links no other
//! cryptography, so no peer's symbol can resolve to another's.

mod bearssl;
mod crates;
mod ipsec_mb;
mod nss;
mod openssl;

use crate::cipher::Cipher;
use crate::tiers::Level::{self, Avx, Portable, Sse, Vaes256, Vaes512};
use crate::tiers::Tier;
use anyhow::{Context, Result};
use libloading::os::unix::{self, RTLD_LOCAL, RTLD_NOW};
use std::ffi::{CStr, c_char};
use std::{mem::ManuallyDrop, path::Path};

pub struct Request<'a> {
    pub tier: &'a Tier,
    /// Where `cargo xtask bench` put the peers.
    pub dir: &'a Path,
    pub key: &'a [u8],
}

/// A peer's version, and its variants: the builds or code paths that might be its fastest.
type Loaded = (String, Vec<Box<dyn Cipher>>);

pub struct Peer {
    pub name: &'static str,
    reach: Reach,
    /// Whether its portable code indexes tables with secrets.
    pub tables: bool,
    pub load: fn(&Request) -> Result<Loaded>,
}

enum Reach {
    /// It can be held to any tier from the first to the second.
    Held(Level, Level),
    /// It has no mask, and runs the last of these that the CPU has.
    Detects(&'static [Level]),
}

const fn peer(name: &'static str, reach: Reach, load: fn(&Request) -> Result<Loaded>) -> Peer {
    Peer { name, reach, tables: false, load }
}

const ANY: Reach = Reach::Held(Portable, Vaes512);
const HARDWARE: Reach = Reach::Held(Sse, Vaes512);
const SOFTWARE: Reach = Reach::Held(Portable, Portable);

pub const PEERS: &[Peer] = &[
    Peer { tables: true, ..peer("OpenSSL", ANY, openssl::load) },
    peer("aws-lc-rs", ANY, crates::aws_lc_rs),
    peer("ipsec-mb", HARDWARE, ipsec_mb::load),
    peer("ring", Reach::Detects(&[Sse, Avx, Vaes256]), crates::ring),
    peer("graviola", Reach::Detects(&[Avx, Vaes512]), crates::graviola),
    peer("RustCrypto", Reach::Detects(&[Sse, Avx, Vaes256, Vaes512]), crates::rustcrypto),
    peer("RustCrypto soft", SOFTWARE, crates::rustcrypto_soft),
    Peer { tables: true, ..peer("NSS", ANY, nss::load) },
    peer("BearSSL", HARDWARE, |request| bearssl::load(request, "x86ni", "pclmul")),
    peer("BearSSL ct64", SOFTWARE, |request| bearssl::load(request, "ct64", "ctmul64")),
    Peer { tables: true, ..peer("BearSSL big", SOFTWARE, |r| bearssl::load(r, "big", "ctmul64")) },
];

impl Peer {
    /// The name for `--peer`.
    pub fn id(&self) -> String {
        self.name.to_lowercase().replace(' ', "-")
    }

    /// Whether, on a CPU that has `cpu`, it uses no instruction beyond `tier`.
    pub fn fits(&self, tier: Level, cpu: Level) -> bool {
        match self.reach {
            Reach::Held(lowest, highest) => lowest <= tier && tier <= highest,
            Reach::Detects(paths) => {
                paths.iter().rfind(|&&path| path <= cpu).is_some_and(|&path| path <= tier)
            }
        }
    }
}

/// A shared library that is never unloaded, so that its function pointers stay valid.
struct Library(ManuallyDrop<unix::Library>);

impl Library {
    fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // SAFETY: the initialisers of these libraries ask nothing of the process.
        let library = unsafe { unix::Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) };
        Ok(Self(ManuallyDrop::new(library.with_context(|| path.display().to_string())?)))
    }

    /// # Safety
    /// `T` must be the symbol's type.
    unsafe fn get<T: Copy>(&self, name: &str) -> Result<T> {
        // SAFETY: the caller vouches for the type.
        Ok(*unsafe { self.0.get::<T>(name) }.with_context(|| format!("no symbol {name}"))?)
    }
}

/// Room for a C structure that we never look into.
#[repr(C, align(64))]
struct Opaque<const LEN: usize>([u8; LEN]);

/// # Safety
/// `text` must point to a C string.
unsafe fn c_string(text: *const c_char) -> String {
    // SAFETY: the caller vouches for the pointer.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_without_a_mask_is_left_out_of_tiers_below_what_it_would_run() {
        let lowest = |name: &str, cpu| {
            let peer = PEERS.iter().find(|peer| peer.name == name).unwrap();
            let tiers = [Portable, Sse, Avx, Vaes256, Vaes512];
            tiers.into_iter().find(|&tier| tier <= cpu && peer.fits(tier, cpu))
        };
        assert_eq!(lowest("ring", Vaes512), Some(Vaes256));
        assert_eq!(lowest("ring", Avx), Some(Avx));
        assert_eq!(lowest("graviola", Vaes512), Some(Vaes512));
        assert_eq!(lowest("graviola", Vaes256), Some(Avx));
        assert_eq!(lowest("graviola", Sse), None);
        assert_eq!(lowest("RustCrypto", Vaes256), Some(Vaes256));
        assert_eq!(lowest("ipsec-mb", Vaes512), Some(Sse));
    }
}

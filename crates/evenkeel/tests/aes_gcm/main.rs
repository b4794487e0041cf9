//! AES-GCM on every implementation that this CPU has.
//!
//! `EVENKEEL_TEST_TIER=name` runs one of them, and fails if the CPU lacks it.

mod differential;
#[cfg(unix)]
mod guard_pages;
mod interface;
mod reference;
mod refusals;
mod vectors;

use evenkeel::aead::AesGcm;
use evenkeel::testing::Implementation;

const KEY_LENGTHS: [usize; 3] = [16, 24, 32];

fn implementations() -> Vec<Implementation> {
    let mut all = Implementation::all();
    if let Ok(only) = std::env::var("EVENKEEL_TEST_TIER") {
        all.retain(|implementation| implementation.name == only);
        assert!(!all.is_empty(), "this CPU cannot run {only}");
    }
    all
}

/// The same key on each implementation.
fn keys(key: &[u8]) -> Vec<(&'static str, AesGcm)> {
    implementations().into_iter().map(|each| (each.name, each.aes_gcm(key).unwrap())).collect()
}

//! AES-GCM on every implementation that this CPU has.
//!
//! `EVENKEEL_TEST_TIER=name,name` runs only those, and fails if the CPU lacks any of them.

mod differential;
#[cfg(unix)]
mod guard_pages;
mod interface;
mod reference;
mod refusals;
mod vectors;

use std::sync::LazyLock;

use evenkeel::aead::AesGcm;
use evenkeel::testing::Implementation;

const KEY_LENGTHS: [usize; 3] = [16, 24, 32];

fn implementations() -> Vec<Implementation> {
    static CHOSEN: LazyLock<Vec<Implementation>> = LazyLock::new(choose);
    CHOSEN.clone()
}

fn choose() -> Vec<Implementation> {
    let all = Implementation::all();
    let Ok(names) = std::env::var("EVENKEEL_TEST_TIER") else { return all };
    let named = |name| match all.iter().find(|implementation| implementation.name == name) {
        Some(&implementation) => implementation,
        None => panic!("this CPU cannot run {name}"),
    };
    names.split(',').map(named).collect()
}

/// The same key on each implementation.
fn keys(key: &[u8]) -> Vec<(&'static str, AesGcm)> {
    implementations().into_iter().map(|each| (each.name, each.aes_gcm(key).unwrap())).collect()
}

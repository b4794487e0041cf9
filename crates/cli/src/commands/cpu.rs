//! `cpu`.

use std::env;

use evenkeel::cpu::{self, Backend};

use crate::message::{escape, say};

const DISABLE: &str = "EVENKEEL_CPU_DISABLE";

pub(super) fn report() -> String {
    warn_of_unknown_names();
    let features = |wanted| {
        let names: Vec<_> = cpu::features()
            .filter_map(|(name, in_use)| (in_use == wanted).then_some(name))
            .collect();
        if names.is_empty() { "none".to_owned() } else { names.join(" ") }
    };
    let backend = Backend::detect();
    format!(
        "aes: {}\nghash: {}\nfeatures in use: {}\nabsent or disabled: {}\n",
        backend.aes(),
        backend.ghash(),
        features(true),
        features(false)
    )
}

/// The library passes over a name that it does not know, so a typing error would go unseen.
fn warn_of_unknown_names() {
    let list = escape(&env::var_os(DISABLE).unwrap_or_default()).to_ascii_lowercase();
    for name in list.split([',', ' ']) {
        if !matches!(name, "" | "all") && cpu::features().all(|(known, _)| known != name) {
            say(format_args!("warning: '{name}' in {DISABLE} is not a feature that is looked for"));
        }
    }
}

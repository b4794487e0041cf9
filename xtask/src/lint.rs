//! `cargo xtask lint`.

use anyhow::Result;
use xshell::{Shell, cmd};

const WORKSPACES: &[&str] = &["Cargo.toml", "bench/Cargo.toml"];

/// With the default set, these are all that differ, because `std` implies `alloc`.
const LIBRARY_FEATURES: &[&str] = &["", "alloc", "std", "os-random", "alloc,os-random"];

pub(crate) fn run(sh: &Shell) -> Result<()> {
    let _strict_rustdoc = sh.push_env("RUSTDOCFLAGS", "-D warnings");
    for manifest in WORKSPACES {
        cmd!(sh, "cargo fmt --manifest-path {manifest} --all --check").run()?;
        let workspace = &["--manifest-path", manifest, "--locked", "--workspace"];
        cmd!(sh, "cargo clippy {workspace...} --all-targets -- -D warnings").run()?;
    }
    for features in LIBRARY_FEATURES {
        let library = &["--locked", "--package=evenkeel", "--no-default-features"];
        cmd!(sh, "cargo clippy {library...} --features={features} -- -D warnings").run()?;
    }
    // Once as users see it, and once for the links in what only an auditor reads.
    cmd!(sh, "cargo doc --locked --no-deps --package evenkeel").run()?;
    cmd!(sh, "cargo doc --locked --no-deps --workspace --document-private-items").run()?;
    Ok(())
}

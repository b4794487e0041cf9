//! `cargo xtask lint` and `cargo xtask fmt`.
//!
//! Clippy sees only the host's code here. `cargo xtask cross` runs it for each other target.

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::test::ADAPTERS;
use crate::tools::{install_from_conda, skip, target_dir};
use crate::{companions, js, semver};

/// For each workspace, the argument with which cargo sees all its code.
const WORKSPACES: &[&str] = &[ADAPTERS, "--manifest-path=bench/Cargo.toml"];

/// With the default set, these are all that differ, because `std` implies `alloc`. No code
/// outside `compat` depends on `aead` or `digest`, and `legacy` and `tokio` only add modules, so they
/// ride along.
const LIBRARY_FEATURES: &[&str] = &[
    "",
    "alloc,digest,public-key",
    "tokio,legacy",
    "os-random,aead,public-key",
    "password,os-random",
];

pub(crate) fn run(sh: &Shell) -> Result<()> {
    // The command's own error would list every file.
    ensure!(rustfmt(sh)?.arg("--check").run().is_ok(), "rustfmt failed: run `cargo xtask fmt`");
    let _strict_rustdoc = sh.push_env("RUSTDOCFLAGS", "-D warnings");
    let _one_build_of_each_dependency = sh.push_env("CARGO_TARGET_DIR", target_dir(sh)?);
    for workspace in WORKSPACES {
        cmd!(sh, "cargo clippy {workspace} --locked --workspace --all-targets -- -D warnings")
            .run()?;
    }
    let fuzz = &["--manifest-path=verify/fuzz/Cargo.toml", "--locked", "--no-default-features"];
    cmd!(sh, "cargo clippy {fuzz...} -- -D warnings").run()?;
    for features in LIBRARY_FEATURES {
        let library = &["--locked", "--package=evenkeel", "--no-default-features"];
        cmd!(sh, "cargo clippy {library...} --features={features} -- -D warnings").run()?;
    }
    // This checks the links in what only an auditor reads, and that no public page links to those.
    cmd!(sh, "cargo doc --locked --no-deps --workspace {ADAPTERS} --document-private-items")
        .run()?;
    js::lint(sh)?;
    crate::python::lint(sh)?;
    companions::lint(sh)?;
    workflows(sh)?;
    semver::run(sh)
}

fn workflows(sh: &Shell) -> Result<()> {
    let (prefix, program) = (target_dir(sh)?.join("actionlint"), "bin/actionlint");
    if let Err(error) = install_from_conda(sh, &prefix, &[("actionlint", program)]) {
        return skip(sh, &format!("the workflows need actionlint: {error:#}"));
    }
    Ok(cmd!(sh, "{prefix}/{program}").args(sh.read_dir(".github/workflows")?).run()?)
}

pub(crate) fn format(sh: &Shell) -> Result<()> {
    Ok(rustfmt(sh)?.run()?)
}

/// Names every file, because `cargo fmt` misses the modules that `cfg_select!` declares.
fn rustfmt(sh: &Shell) -> Result<Cmd<'_>> {
    let listed = cmd!(sh, "git ls-files -z --cached --others --exclude-standard *.rs").read()?;
    let files: Vec<_> = listed.split_terminator('\0').filter(|file| sh.path_exists(file)).collect();
    ensure!(!files.is_empty(), "git lists no Rust file in this checkout");
    Ok(cmd!(sh, "rustfmt --edition=2024 {files...}").quiet())
}

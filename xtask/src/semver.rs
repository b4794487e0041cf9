//! `cargo xtask semver`, a part of `lint`: a change that breaks a released interface must be in the accepted list.
//!
//! The tool passes over features named `unstable-*`. It sees names, counts of arguments and traits,
//! but not a change in an argument's type.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::tools::{skip, target_dir};

pub(crate) const RELEASE: &str = "9c81c61";
const TOOL: &str = "cargo-semver-checks@0.51.0";
const ACCEPTED: &str = "xtask/accepted-breaks.txt";

const CRATES: [(&str, &str); 4] = [
    ("evenkeel", "crates/evenkeel"),
    ("evenkeel-age", "crates/age"),
    ("evenkeel-rustls", "crates/rustls"),
    ("evenkeel-webpolicy", "companions/webpolicy"),
];

/// The tool's exit status when it has run, and found breaks.
const FOUND_BREAKS: i32 = 100;

pub(crate) fn run(sh: &Shell) -> Result<()> {
    if cmd!(sh, "git cat-file -e {RELEASE}").quiet().run().is_err() {
        return skip(sh, &format!("the release, commit {RELEASE}, is not in this clone"));
    }
    let tool = install(sh)?;
    // The tool has flags of its own for rustdoc, and the release is not held to today's warnings.
    let _lenient = sh.push_env("RUSTDOCFLAGS", "");
    let mut found = Vec::new();
    for (name, folder) in CRATES {
        // Whatever the versions are, no break is expected.
        let options = ["--release-type=minor", "--color=never", "--baseline-rev", RELEASE];
        let check =
            cmd!(sh, "{tool} semver-checks {options...} --manifest-path {folder}/Cargo.toml");
        eprintln!("$ {check}");
        let output = check.ignore_status().output()?;
        let breaks = breaks(name, &String::from_utf8_lossy(&output.stdout));
        let expected = if breaks.is_empty() { 0 } else { FOUND_BREAKS };
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() == Some(expected), "cannot check {name}:\n{errors}");
        found.extend(breaks);
    }
    judge(&found, &sh.read_file(ACCEPTED)?)
}

/// Neither Debian nor conda-forge has it. An optimised build takes far longer than it saves.
fn install(sh: &Shell) -> Result<PathBuf> {
    let root = target_dir(sh)?.join("semver");
    cmd!(sh, "cargo install --quiet --locked --root {root} {TOOL}")
        .envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"), ("CARGO_PROFILE_RELEASE_LTO", "off")])
        .run()?;
    Ok(root.join("bin/cargo-semver-checks"))
}

/// A line for each break in the tool's report, without the places in files.
fn breaks(name: &str, report: &str) -> Vec<String> {
    let mut found = Vec::new();
    for section in report.split("\n--- failure ").skip(1) {
        let lint = section.split(':').next().unwrap_or_default();
        let items = section.lines().skip_while(|line| *line != "Failed in:").skip(1);
        for item in items.map_while(|line| line.strip_prefix("  ")) {
            let words = Vec::from_iter(item.split(' ').filter(|word| !word.contains(".rs:")));
            found.push(format!("{name} {lint}: {}", words.join(" ")));
        }
    }
    found
}

fn judge(found: &[String], accepted: &str) -> Result<()> {
    let is_entry = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let accepted = Vec::from_iter(accepted.lines().map(str::trim).filter(is_entry));
    let new = Vec::from_iter(found.iter().map(String::as_str).filter(|it| !accepted.contains(it)));
    ensure!(new.is_empty(), "mend these breaks, or add them to {ACCEPTED}:\n{}", new.join("\n"));
    let stale = Vec::from_iter(accepted.iter().filter(|line| !found.iter().any(|it| it == **line)));
    ensure!(stale.is_empty(), "{ACCEPTED} lists what is no break: {stale:#?}");
    println!("No break since {RELEASE}, but for {} accepted", accepted.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_breaks_must_be_exactly_the_accepted_ones() {
        let report = "\n--- failure function_missing: pub fn removed or renamed ---\n\n\
            Description:\nText.\n        ref: a link\n\nFailed in:\n  \
            function a::f, previously in file /a/src/lib.rs:7\n";
        let entry = "a function_missing: function a::f, previously in file";
        let found = breaks("a", report);
        assert_eq!(found, [entry]);
        assert!(judge(&found, &format!("# Why.\r\n{entry}\r\n\r\n")).is_ok());
        assert!(judge(&found, "").is_err() && judge(&[], entry).is_err());
    }
}

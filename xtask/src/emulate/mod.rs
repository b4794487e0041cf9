//! `cargo xtask emulate`: runs the AES-GCM tests on the `vaes512` tier without such a CPU.
//!
//! Neither QEMU nor Valgrind emulates AVX-512, but Bochs does. It emulates a whole PC, so the tests
//! run under a real kernel, and guard pages fault as they would on hardware. It shows that the
//! bytes are right, and nothing about speed or timing.

mod machine;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use evenkeel_testkit::vectors;
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::tools::{skip, target_dir};
use machine::Machine;

const TIER: &str = "vaes512";

pub(crate) fn run(sh: &Shell) -> Result<()> {
    let vectors = vectors::folder().join("aes-gcm");
    if !vectors.is_dir() {
        return skip(sh, &format!("emulating {TIER} needs the folder {}", vectors.display()));
    }
    let machine = match Machine::set_up(sh, target_dir(sh)?.join("emulate")) {
        Ok(machine) => machine,
        Err(error) => return skip(sh, &format!("cannot emulate {TIER}: {error:#}")),
    };
    let tests = build_static_tests(sh)?;
    let list = cmd!(sh, "{tests} --list").read()?;
    let count = list.lines().filter(|line| line.ends_with(": test")).count();

    // A pass means nothing unless the tests fail when the tier is absent.
    let control = cmd!(sh, "{tests}").env("EVENKEEL_TEST_TIER", TIER);
    let control = control.env("EVENKEEL_CPU_DISABLE", "avx512f").ignore_status().output()?;
    ensure!(!control.status.success(), "the tests pass even when {TIER} is hidden");

    machine.add_file(&tests, "tests")?;
    for file in sh.read_dir(&vectors)? {
        let name = file.file_name().context("a file has no name")?.display();
        machine.add_file(&file, &format!("vectors/aes-gcm/{name}"))?;
    }
    let console = machine.boot(&format!(
        "CI=true EVENKEEL_TEST_TIER={TIER} EVENKEEL_TEST_VECTORS=/vectors /tests --color never"
    ))?;
    ensure!(all_passed(&console, count), "the {count} tests did not all pass on {TIER}");
    Ok(())
}

/// The guest has no libraries. Only the last step links statically, so that the rest of the build
/// is shared with `cargo xtask test`.
fn build_static_tests(sh: &Shell) -> Result<PathBuf> {
    let tests = ["--locked", "--release", "--package=evenkeel", "--test=aes_gcm"];
    let format = "--message-format=json-render-diagnostics";
    let messages = cmd!(sh, "cargo rustc {tests...} {format} -- -Ctarget-feature=+crt-static");
    let executable = |line| {
        let message: Value = serde_json::from_str(line).ok()?;
        Some(PathBuf::from(message["executable"].as_str()?))
    };
    messages.read()?.lines().find_map(executable).context("cargo built no test executable")
}

fn all_passed(console: &str, count: usize) -> bool {
    let summary = format!("test result: ok. {count} passed; 0 failed; 0 ignored;");
    count > 0 && console.lines().any(|line| line.starts_with(&summary))
}

#[cfg(test)]
mod tests {
    use super::all_passed;

    #[test]
    fn only_a_summary_with_every_test_counts_as_a_pass() {
        let summary = |counts| format!("running\r\ntest result: {counts}; 0 measured\r\n");
        assert!(all_passed(&summary("ok. 3 passed; 0 failed; 0 ignored"), 3));
        assert!(!all_passed(&summary("ok. 2 passed; 0 failed; 1 ignored"), 3));
        assert!(!all_passed(&summary("FAILED. 2 passed; 1 failed; 0 ignored"), 3));
        assert!(!all_passed(&summary("ok. 0 passed; 0 failed; 0 ignored"), 0));
        assert!(!all_passed("running 3 tests\r\nIllegal instruction\r\n", 3));
    }
}

//! The project's tasks. `cargo xtask` lists them.

mod artifacts;
mod bench;
mod board;
mod capi;
mod companions;
mod cross;
mod ct;
mod disassembly;
mod emulate;
mod fuzz;
mod hot_loops;
mod js;
mod lint;
mod openssl;
mod package;
mod python;
mod release;
mod semver;
mod size;
mod size_of_peers;
mod test;
mod toolchain;
mod tools;
mod wine;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use xshell::Shell;

const USAGE: &str = "\
Usage: cargo xtask TASK

  test       Test the library, the command, age, rustls and the C library.
             --full adds the release build, hot-loops, Valgrind, the other bindings and the companions
  companions Set up and run the tests of the companions, or those whose names have a given word
  hot-loops  Check in the machine code that no loop of a kernel contains a call
  lint       Check formatting, clippy, feature combinations and rustdoc, lint JavaScript, Python and the workflow, and run semver
  semver     Compare the crates' interfaces with the last release, by cargo-semver-checks
  fmt        Format every Rust file, also those that cargo fmt does not reach
  bench      Measure against the peers. --save updates docs/performance.md (see bench --help)
  fuzz       Fuzz every target, or those named: fuzz [TARGET]... [--seconds N] [--seed N]
  release    Build the archives, the wheel and the npm tarball in target/dist, with SHA256SUMS.
             Words choose among cli, c, openssl, python and npm
  package    Do that, install each outside the checkout and from git, and run its first example
  capi       Test the C library, or install it: capi --prefix DIR (see capi --help)
  openssl    Install the OpenSSL provider: openssl --prefix DIR (see openssl --help)
  js         Build, pack, test or lint the npm package (see js --help)
  python     Test, lint or measure the Python package (see python --help)
  cross      Run a sample of the tests on other CPUs under QEMU, and build for other systems.
             --full runs every case. Words choose targets or CPUs: cross aarch64 Conroe
  wine       Run a sample of the tests, and ct's wipe, as Windows programs under Wine. Words choose tests
  size       Measure the code and stack of AES-GCM on a Cortex-M0. --symbols lists its functions.
             --peers measures an x86-64 program instead, beside ring and graviola
  ct         Look for leaks of secrets, and for keys left in memory (see ct --help)
  emulate    Run a sample of the tests, and ct, on an emulated CPU with AVX-512 and VAES
             (needs Debian and Bochs). --full runs every length and vector

A test whose vectors or outside peer are missing is reported as skipped. With CI=true it fails.";

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let sh = Shell::new()?;
    // Every task starts at the root of the checkout.
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no checkout")?);

    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("test", [])) => test::run(&sh, false)?,
        Some(("test", [option])) if option == "--full" => test::run(&sh, true)?,
        Some(("hot-loops", [])) => hot_loops::run(&sh)?,
        Some(("semver", [])) => semver::run(&sh)?,
        Some(("fmt", [])) => lint::format(&sh)?,
        Some(("lint", [])) => lint::run(&sh)?,
        Some(("bench", args)) => bench::run(&sh, args)?,
        Some(("companions", filters)) => companions::test(&sh, filters)?,
        Some(("fuzz", args)) => fuzz::run(&sh, args)?,
        Some(("release", names)) => drop(release::run(&sh, names)?),
        Some(("package", names)) => package::run(&sh, names)?,
        Some(("capi", args)) => capi::run(&sh, args)?,
        Some(("openssl", args)) => openssl::run(&sh, args)?,
        Some(("js", args)) => js::run(&sh, args)?,
        Some(("python", args)) => python::run(&sh, args)?,
        Some(("cross", args)) => cross::run(&sh, args)?,
        Some(("wine", filters)) => wine::run(&sh, filters)?,
        Some(("size", args)) => size::run(&sh, args)?,
        Some(("ct", words)) => ct::run(&sh, words)?,
        Some(("emulate", args)) => emulate::run(&sh, args)?,
        None | Some(("help" | "--help" | "-h", _)) => println!("{USAGE}"),
        Some(_) => {
            eprintln!("error: no such task: {}\n\n{USAGE}", args.join(" "));
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

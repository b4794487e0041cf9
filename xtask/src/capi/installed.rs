//! Uses an installed C library as the manual says: through pkg-config, and through CMake.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::header::declared_functions;
use super::suite::WARNINGS;
use crate::toolchain::has_program;
use crate::tools::examples;

const MANUAL: &str = "docs/c.md";
const SONAME: &str = concat!("[libevenkeel.so.", env!("CARGO_PKG_VERSION_MAJOR"), "]");

pub(crate) fn check(sh: &Shell, prefix: &Path) -> Result<()> {
    let (lib, declared) = (prefix.join("lib"), declared_functions(sh)?);
    for (file, table) in [("libevenkeel.so", "--dynamic"), ("libevenkeel.a", "--extern-only")] {
        let odd = &symbols(sh, &[table, "--defined-only"], &lib.join(file))? ^ &declared;
        ensure!(odd.is_empty(), "{file} and the header differ in these symbols: {odd:?}");
    }
    let mut programs = examples(sh, MANUAL, "c")?;
    programs.retain(|example| example.contains("int main("));
    let cmake_lists = examples(sh, MANUAL, "cmake")?.concat();

    let outside = sh.create_temp_dir()?;
    let _inside = sh.push_dir(outside.path());
    sh.write_file("example.c", &programs[0])?;
    if has_program(sh, "pkg-config", "pkg-config")? && has_program(sh, "c++", "a C++ compiler")? {
        with_pkg_config(sh, &lib, &programs[1..])?;
    }
    if has_program(sh, "cmake", "cmake")? {
        with_cmake(sh, prefix, &cmake_lists)?;
    }
    Ok(())
}

pub(super) fn symbols(sh: &Shell, options: &[&str], file: &Path) -> Result<BTreeSet<String>> {
    let listed = cmd!(sh, "nm --format=just-symbols {options...} {file}").read()?;
    Ok(listed.lines().map(String::from).collect())
}

fn with_pkg_config(sh: &Shell, lib: &Path, other_programs: &[String]) -> Result<()> {
    let _paths = [
        sh.push_env("PKG_CONFIG_PATH", lib.join("pkgconfig")),
        sh.push_env("LD_LIBRARY_PATH", lib),
    ];
    let flags = |linkage: Option<&str>| -> Result<Vec<String>> {
        let flags = cmd!(sh, "pkg-config {linkage...} --cflags --libs evenkeel").read()?;
        let flags = flags.replace("\\ ", "\0");
        Ok(flags.split_whitespace().map(|flag| flag.replace('\0', " ")).collect())
    };
    let (shared, all_static) = (&flags(None)?, &flags(Some("--static"))?);
    cmd!(sh, "cc -std=c99 {WARNINGS...} example.c {shared...} -o shared").run()?;
    cmd!(sh, "c++ -std=c++11 {WARNINGS...} -xc++ example.c {shared...} -o c++").run()?;
    cmd!(sh, "cc -static example.c {all_static...} -Wl,--fatal-warnings -o static").run()?;
    for (program, is_shared) in [("./shared", true), ("./c++", true), ("./static", false)] {
        run_first_example(sh, program, is_shared)?;
    }
    for source in other_programs {
        sh.write_file("other.c", source)?;
        cmd!(sh, "cc -std=c99 {WARNINGS...} other.c {shared...} -o other").run()?;
        // Most read nothing, and writing to them would race with their exit.
        cmd!(sh, "sh -c './other < other.c'").ignore_stdout().run()?;
    }
    Ok(())
}

fn with_cmake(sh: &Shell, prefix: &Path, from_manual: &str) -> Result<()> {
    sh.write_file(
        "CMakeLists.txt",
        from_manual.to_owned() + include_str!("../../outside/more.cmake"),
    )?;
    cmd!(sh, "cmake --log-level=WARNING -S . -B build -DCMAKE_PREFIX_PATH={prefix}")
        .ignore_stdout()
        .run()?;
    cmd!(sh, "cmake --build build").ignore_stdout().run()?;
    run_first_example(sh, "build/example", true)?;
    run_first_example(sh, "build/example-static", false)
}

fn run_first_example(sh: &Shell, program: &str, is_shared: bool) -> Result<()> {
    let needs = cmd!(sh, "readelf --dynamic {program}").read()?;
    ensure!(needs.contains(SONAME) == is_shared, "{program} is linked wrongly:\n{needs}");
    let program = sh.current_dir().join(program);
    let printed = cmd!(sh, "{program}").read()?;
    ensure!(printed == "attack at dawn", "{program:?} printed {printed:?}");
    Ok(())
}

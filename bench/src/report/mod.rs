//! The generated part of docs/performance.md, and its chart.

mod chart;
pub mod tables;
mod targets;
#[cfg(test)]
mod tests;

use crate::results::Results;
use crate::tiers::TIERS;
use crate::work::{BULK, size_label};
use anyhow::{Context, Result};
use std::{fmt::Write, fs, path::Path};
use targets::REFERENCE_CPU;

const BEGIN: &str = "<!-- begin: written by `cargo xtask bench` -->";
const END: &str = "<!-- end: written by `cargo xtask bench` -->";

/// Rewrites the page and the chart in `docs`, and prints the verdicts.
pub fn publish(results: &Results, docs: &Path) -> Result<()> {
    let path = docs.join("performance.md");
    let old =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let (page, chart) = (splice(&old, &section(results)?)?, chart::draw(results)?);
    fs::write(&path, page)?;
    fs::write(path.with_extension("svg"), chart)?;
    println!("{}\n{}", targets::ahead_of_all(results), targets::stated(results));
    println!("Wrote {} and its chart", path.display());
    Ok(())
}

fn splice(page: &str, generated: &str) -> Result<String> {
    let lacks = |marker| format!("performance.md lacks the line {marker}");
    let (before, rest) = page.split_once(BEGIN).with_context(|| lacks(BEGIN))?;
    let (_, after) = rest.split_once(END).with_context(|| lacks(END))?;
    Ok(format!("{before}{BEGIN}\n\n{generated}\n{END}{after}"))
}

fn section(results: &Results) -> Result<String> {
    let mut page = String::new();
    let machine = &results.machine;
    writeln!(
        page,
        "Measured on {machine} with {} cores, built by {}.\n",
        machine.cores, machine.rustc
    )?;
    writeln!(page, "![Speed against every peer, tier by tier](performance.svg)\n")?;

    writeln!(page, "## Targets\n")?;
    let (ahead, stated) = (targets::ahead_of_all(results), targets::stated(results));
    if machine.design() == Some(REFERENCE_CPU) {
        writeln!(page, "These are the targets for this CPU, at both key sizes.\n\n{stated}")?;
        writeln!(page, "On other CPUs the target is to be ahead of every peer. Here:\n\n{ahead}")?;
    } else {
        writeln!(page, "On this CPU the target is to be ahead of every peer.\n\n{ahead}")?;
        writeln!(
            page,
            "The targets set for AMD {REFERENCE_CPU}, at both key sizes, fare as follows here.\n\n{stated}"
        )?;
    }

    writeln!(page, "## The command\n\n{}", tables::commands(results))?;
    writeln!(
        page,
        "## Instruction limits\n\nThe time of one instruction at the tier's width, then the limit \
         for each mix. In brackets is\nour {} seal as a share of that limit.\n\n{}",
        size_label(BULK),
        tables::limits(results)
    )?;

    writeln!(page, "## Tiers\n")?;
    for tier in TIERS {
        writeln!(page, "### `{}`: {}\n", tier.name, tier.instructions)?;
        match results.tier(tier.name) {
            Some(measured) => writeln!(page, "{}", tables::tier(measured))?,
            None => writeln!(page, "Not measured: this CPU lacks these instructions.\n")?,
        }
    }
    write!(page, "## Versions\n\n{}", tables::versions(results))?;
    Ok(page)
}

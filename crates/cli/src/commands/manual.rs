//! `completions` and `man`.

use std::io;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::args::Cli;

pub(super) fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "evenkeel", &mut script);
    script
}

/// One page for all commands, so that there is one file to install.
pub(super) fn man_page() -> String {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let man = Man::new(root.clone()).title("EVENKEEL").manual("User Commands");
    let mut page = render(&man, Man::render_title) + &render(&man, Man::render_name_section);

    page += ".SH SYNOPSIS\n";
    for command in root.get_subcommands() {
        let usage = command.clone().render_usage().to_string();
        page += &Roff::new().text([roman(usage.trim_start_matches("Usage: "))]).to_roff();
        page += ".br\n";
    }
    page += &render(&man, Man::render_description_section);
    page += &render(&man, Man::render_options_section);

    page += ".SH COMMANDS\n";
    for command in root.get_subcommands() {
        let man = Man::new(command.clone().mut_arg("help", |help| help.hide(true)));
        page += &format!(".SS {}\n", command.get_name());
        for section in [Man::render_description_section, Man::render_options_section] {
            let section = render(&man, section);
            page.extend(section.split_inclusive('\n').filter(|line| !line.starts_with(".SH")));
        }
        page += &closing_blocks(command, |roff, heading| {
            roff.control("PP", []).text([roman(heading)]);
        });
    }
    page + &closing_blocks(&root, |roff, heading| {
        roff.control("SH", [heading.trim_end_matches(':').to_uppercase().as_str()]);
    })
}

fn render(man: &Man, section: fn(&Man, &mut dyn io::Write) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    section(man, &mut bytes).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// What follows a command's help: blocks of a heading and lines that must not be refilled.
fn closing_blocks(command: &Command, add_heading: fn(&mut Roff, &str)) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut roff = Roff::new();
    for (heading, body) in text.split("\n\n").filter_map(|block| block.split_once('\n')) {
        add_heading(&mut roff, heading);
        roff.control("nf", []);
        for line in body.lines() {
            roff.text([roman(line)]);
        }
        roff.control("fi", []);
    }
    roff.to_roff()
}

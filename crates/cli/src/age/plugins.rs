//! A plugin's messages and questions, on standard error and the terminal.

use std::mem;

use evenkeel_age::plugin::User;

use crate::message::say;
use crate::os::Terminal;

/// Whoever is at the terminal. Each line names the plugin, so that it cannot pass for ours.
pub(super) struct Person;

impl User for Person {
    fn show(&mut self, plugin: &str, message: &str) -> bool {
        say(format_args!("age-plugin-{plugin}: {message}"));
        true
    }

    fn ask(&mut self, plugin: &str, prompt: &str, is_secret: bool) -> Option<Vec<u8>> {
        let line = format!("age-plugin-{plugin}: {prompt} ");
        let answer = Terminal::open().and_then(|terminal| match is_secret {
            true => terminal.ask(&line),
            false => terminal.ask_in_view(&line),
        });
        let warn =
            |error: &_| say(format_args!("cannot ask on a terminal: {error}; {}", line.trim_end()));
        answer.inspect_err(warn).ok().map(|mut answer| mem::take(&mut *answer))
    }

    fn confirm(&mut self, plugin: &str, prompt: &str, yes: &str, no: Option<&str>) -> Option<bool> {
        let Some(no) = no else {
            return self.ask(plugin, &format!("{prompt} (Enter for '{yes}')"), false).map(|_| true);
        };
        let prompt = format!("{prompt} (1 for '{yes}' or 2 for '{no}', then Enter)");
        loop {
            match self.ask(plugin, &prompt, false)?.trim_ascii() {
                b"1" => return Some(true),
                b"2" => return Some(false),
                _ => {}
            }
        }
    }

    fn waiting(&mut self, plugin: &str) {
        say(format_args!("waiting for age-plugin-{plugin}, which may want a touch of its key"));
    }
}

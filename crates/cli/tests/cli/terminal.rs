//! The command on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process::Signal;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::sandbox::*;
use crate::signals::stop;

const COLUMNS: u16 = 80;
const ERASE_LINE: &str = "\r\x1b[2K";

pub(crate) struct Terminal {
    pub(crate) keyboard_and_screen: File,
    device: File,
    path: String,
    shown: Vec<u8>,
}

impl Terminal {
    pub(crate) fn new() -> Self {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&master).unwrap();
        pty::unlockpt(&master).unwrap();
        let path = pty::ptsname(&master, vec![]).unwrap().into_string().unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = rustix::fs::open(&path, flags, Mode::empty()).unwrap();
        let size = Winsize { ws_row: 24, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 };
        tcsetwinsize(&device, size).unwrap();
        Self { keyboard_and_screen: master.into(), device: device.into(), path, shown: vec![] }
    }

    pub(crate) fn stream(&self) -> File {
        self.device.try_clone().unwrap()
    }

    /// The command, with this terminal as standard error.
    fn command(&self, sandbox: &Sandbox, arguments: &str) -> Command {
        let mut command = sandbox.command(arguments);
        command.env("TERM", "xterm").stderr(self.stream());
        command
    }

    /// Whether `wanted` is shown before the screen has been still for `seconds`.
    fn shows(&mut self, wanted: &str, seconds: i64) -> bool {
        let mut bytes = [0; 4096];
        while !String::from_utf8_lossy(&self.shown).contains(wanted) {
            let mut screen = [PollFd::new(&self.keyboard_and_screen, PollFlags::IN)];
            if poll(&mut screen, Some(&Timespec { tv_sec: seconds, tv_nsec: 0 })).unwrap() == 0 {
                return false;
            }
            let len = self.keyboard_and_screen.read(&mut bytes).unwrap();
            self.shown.extend_from_slice(&bytes[..len]);
        }
        true
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, wanted: &str) {
        assert!(self.shows(wanted, 60), "no {wanted:?} in {}", self.shown.escape_ascii());
    }

    #[cfg(target_os = "linux")]
    #[track_caller]
    pub(crate) fn assert_stays_without(&mut self, unwanted: &str) {
        assert!(!self.shows(unwanted, 1), "{unwanted:?} in {}", self.shown.escape_ascii());
    }

    /// All that has been sent to the screen.
    pub(crate) fn screen(mut self) -> String {
        self.device.write_all(b"<end>").unwrap();
        self.wait_for("<end>");
        text(&self.shown).replace("<end>", "")
    }
}

/// Long enough to get a bar at once.
fn with_long_input() -> Sandbox {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("long")).unwrap().set_len(32 << 20).unwrap();
    sandbox
}

#[test]
fn ciphertext_is_refused_on_a_terminal_and_no_key_is_left() {
    let (sandbox, terminal) = (Sandbox::new(), Terminal::new());
    for rest in ["", "-o -", "-o /dev/stdout", &format!("-o {}", terminal.path)] {
        let mut command = sandbox.command(&format!("encrypt --new-key new plain {rest}"));
        command.stdout(terminal.stream()).assert().fails(1, "ciphertext to a terminal");
    }
    let mut decrypt = sandbox.command("decrypt -k key");
    decrypt.stdin(terminal.stream()).assert().fails(1, "ciphertext from a terminal");
    sandbox.assert_no_new_files();
    assert_eq!(terminal.screen(), "");
}

#[test]
fn text_is_shown_on_a_terminal_even_if_a_chunk_ends_inside_a_character() {
    let (sandbox, mut terminal) = (Sandbox::new(), Terminal::new());
    let plaintext = "鍵".repeat(6000) + "\tcafé\n";
    sandbox.write("sealed", seal(plaintext.as_bytes()));
    let child = sandbox.command("decrypt -k key sealed").stdout(terminal.stream()).spawn();
    terminal.wait_for("café");
    finish(child.unwrap()).succeeds();
    assert!(terminal.screen() == plaintext.replace('\n', "\r\n"));
}

#[test]
fn plaintext_cannot_drive_the_terminal() {
    let (sandbox, terminal) = (Sandbox::new(), Terminal::new());
    for plaintext in [&b"a\x1b]0;x\x07"[..], "a\u{9b}2J".as_bytes(), b"a\x9b2J", b"a\x08", b"\0"] {
        sandbox.write("sealed", seal(plaintext));
        for output in ["-", &terminal.path] {
            let mut command = sandbox.command(&format!("decrypt -k key sealed -o {output}"));
            command.stdout(terminal.stream()).assert().fails(1, "has control characters");
        }
    }
    assert_eq!(terminal.screen(), "");
}

#[test]
fn typed_plaintext_ends_at_the_first_ctrl_d() {
    let (sandbox, mut terminal) = (Sandbox::new(), Terminal::new());
    let child = terminal.command(&sandbox, "encrypt -k key").stdin(terminal.stream()).spawn();
    terminal.wait_for("end with Ctrl-D");
    terminal.keyboard_and_screen.write_all(b"one\ntwo\n\x04").unwrap();
    assert_eq!(open(&finish(child.unwrap()).succeeds()), b"one\ntwo\n");
}

#[test]
fn typing_does_not_replace_a_file() {
    let (sandbox, terminal) = (Sandbox::new(), Terminal::new());
    let mut command = sandbox.command("encrypt -k key -o plain");
    command.stdin(terminal.stream()).assert().fails(1, "refusing to replace 'plain'");
    assert_eq!(sandbox.read("plain"), PLAIN);
}

#[test]
fn a_file_gets_a_bar_that_fits_its_line_and_is_erased() {
    let (sandbox, mut terminal) = (with_long_input(), Terminal::new());
    let child = terminal.command(&sandbox, "encrypt -k key long").spawn().unwrap();
    terminal.wait_for("/32.00 MiB");
    finish(child).success();
    let screen = terminal.screen();
    assert!(screen.contains("% [") && screen.ends_with(ERASE_LINE), "{screen:?}");
    let room_for_ctrl_c = usize::from(COLUMNS) - "^C".len();
    assert!(screen.split(ERASE_LINE).all(|line| line.len() < room_for_ctrl_c), "{screen:?}");
}

#[test]
fn a_pipe_gets_a_counter_with_a_true_speed_that_a_signal_erases() {
    let (sandbox, mut terminal) = (Sandbox::new(), Terminal::new());
    let mut command = terminal.command(&sandbox, "encrypt -k key -o out");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    feed(&mut child, &data(PAST_A_PIPE));
    terminal.wait_for("2.00 MiB,");
    stop(child, Signal::INT);
    let screen = terminal.screen();
    assert!(screen.ends_with(ERASE_LINE));
    // The first drawing comes after a tenth of a second, so these 2 MiB went at 20 MiB/s or less.
    assert!(!screen.contains("GiB/s") && !screen.contains("TiB/s"), "{screen:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_message_takes_the_place_of_the_bar() {
    let (sandbox, terminal) = (with_long_input(), Terminal::new());
    terminal.command(&sandbox, "encrypt -k key long -o /dev/full").assert().code(1);
    assert!(terminal.screen().contains(&format!("{ERASE_LINE}evenkeel: cannot write")));
}

#[test]
fn a_dumb_terminal_or_one_that_shows_a_prompt_gets_no_bar() {
    let (sandbox, terminal) = (with_long_input(), Terminal::new());
    let mut command = terminal.command(&sandbox, "encrypt -k key long -o /dev/null");
    command.env("TERM", "dumb").assert().success();
    let mut stty = sandbox.script("stty -echo");
    stty.stdin(terminal.stream()).assert().success();
    command.env("TERM", "xterm").assert().success();
    assert_eq!(terminal.screen(), "");
}

#[test]
fn a_file_name_cannot_drive_the_terminal() {
    for (call, status) in [("encrypt -k key", 1), ("encrypt -k key plain", 2)] {
        let (sandbox, terminal) = (Sandbox::new(), Terminal::new());
        terminal.command(&sandbox, call).arg("é\x1b]0;x\x07\n\u{202e}").assert().code(status);
        let screen = terminal.screen();
        assert!(screen.contains(r"é\u{1b}]0;x\u{7}\n\u{202e}"), "{screen:?}");
    }
}

#[test]
fn a_name_in_a_list_of_checksums_cannot_drive_the_terminal() {
    let (sandbox, terminal) = (Sandbox::new(), Terminal::new());
    sandbox.write("list", format!("{KEY}  a: OK\x1b[8m\n"));
    let mut command = sandbox.command("hash -c list");
    command.stdout(terminal.stream()).assert().fails(1, "could not be read");
    assert_eq!(terminal.screen(), "a: OK\\u{1b}[8m: FAILED open or read\r\n");
}

#[test]
fn the_name_of_a_file_that_is_hashed_cannot_drive_the_terminal() {
    let (sandbox, terminal) = (Sandbox::new(), Terminal::new());
    sandbox.write("a\x1b[8m", "");
    sandbox.command("hash -a md5 a\x1b[8m").stdout(terminal.stream()).assert().succeeds();
    assert_eq!(terminal.screen(), "d41d8cd98f00b204e9800998ecf8427e  a\\u{1b}[8m\r\n");
}

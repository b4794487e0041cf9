//! Asks for a secret on the terminal itself, whatever the standard streams are.
//!
//! The terminal's own line editing stays in charge, so every character that age takes arrives here
//! too. `rpassword` drops tabs, and a signal would leave the echo off.
//!
//! The terminal is touched only from the foreground. From the background that would stop the
//! program, and a stopped program does not obey `SIGTERM`. No signal says that a running job has
//! come to the foreground, so the prompt looks at short intervals.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{mem, thread};

use rustix::process::{Pid, getpgid, getpgrp};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, QueueSelector, Termios, tcflush, tcgetattr, tcgetpgrp,
    tcgetsid, tcsetattr,
};
use zeroize::Zeroizing;

use super::unix_signals::{DeferredStop, is_ignored};
use crate::interrupt;
use crate::message::say;
use crate::text::Secret;

/// Some terminals silently cut a line at 1024 bytes.
const MAX_LINE_LEN: usize = 1000;
const INTERVAL: Duration = Duration::from_millis(10);

/// While it lives, no other `evenkeel` of the same job asks.
pub(crate) struct Terminal {
    screen: Arc<Screen>,
    /// A read from it never waits.
    keyboard: File,
    stop: DeferredStop,
}

struct Screen {
    file: File,
    /// The settings from before the first prompt.
    settings: OnceLock<Termios>,
}

impl Terminal {
    pub(crate) fn open() -> io::Result<Self> {
        let open = |flags| {
            let file =
                OpenOptions::new().read(true).write(true).custom_flags(flags).open("/dev/tty");
            file.map_err(|_| io::Error::other("there is none"))
        };
        let (file, keyboard) = (open(0)?, open(libc::O_NONBLOCK)?);
        while !take_turn(&file) {
            thread::sleep(INTERVAL);
        }
        let screen = Arc::new(Screen { file, settings: OnceLock::new() });
        let asking = Arc::downgrade(&screen);
        interrupt::hold().on_signal(move || asking.upgrade().iter().for_each(|it| it.give_up()));
        Ok(Self { screen, keyboard, stop: DeferredStop::new() })
    }

    /// Whether `file` is the one that [`Self::open`] gives.
    pub(crate) fn is(file: &File) -> bool {
        tcgetsid(file).is_ok()
    }

    pub(crate) fn ask(&self, prompt: &str) -> io::Result<Secret> {
        let line = self.ask_for_line_of_file(prompt)?;
        if line.len() > MAX_LINE_LEN {
            self.screen.give_up();
            return Err(io::Error::other(format!("a line may have {MAX_LINE_LEN} bytes")));
        }
        Ok(line)
    }

    /// It may be as long as a post-quantum public key. Ctrl-D gives [`ErrorKind::UnexpectedEof`].
    pub(crate) fn ask_for_line_of_file(&self, prompt: &str) -> io::Result<Secret> {
        self.read_line(prompt, false)
    }

    pub(crate) fn ask_in_view(&self, prompt: &str) -> io::Result<Secret> {
        self.read_line(prompt, true)
    }

    fn read_line(&self, prompt: &str, echo: bool) -> io::Result<Secret> {
        // Room for all of a line that is too long, lest the shell get the rest.
        let (mut line, mut len) = (Zeroizing::new(vec![0; 8 * MAX_LINE_LEN]), 0);
        let (mut screen, mut is_asked) = (&self.screen.file, false);
        while len == 0 || line[len - 1] != b'\n' {
            if self.stop.is_due() {
                self.screen.give_up();
                self.stop.obey();
                is_asked = false;
            }
            // A shell turns the echo on when a job stops, and leaves it on when that goes on.
            if self.await_foreground()? || !is_asked || self.screen.echoes()? != echo {
                self.screen.prepare(echo)?;
                screen.write_all(prompt.as_bytes())?;
                (len, is_asked) = (0, true);
            }
            match (&self.keyboard).read(&mut line[len..]) {
                Ok(0) => {
                    self.screen.give_up();
                    return Err(match len {
                        0 => io::Error::new(ErrorKind::UnexpectedEof, "its input ended"),
                        _ => io::Error::other("its input ended inside a line"),
                    });
                }
                Ok(count) => len += count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(INTERVAL),
                Err(error) => return Err(error),
            }
        }
        line.truncate(len - 1);
        if !echo {
            screen.write_all(b"\n")?;
        }
        Ok(line)
    }

    /// Says whether it had to wait.
    fn await_foreground(&self) -> io::Result<bool> {
        if self.screen.is_ours()? {
            return Ok(false);
        }
        // That is how a shell runs what is no job, such as `<(...)`, and `fg` cannot reach.
        if is_ignored(libc::SIGTTIN) {
            return Err(io::Error::other("another program has it"));
        }
        say(format_args!("waiting to ask on the terminal: bring this job to the foreground"));
        while !self.screen.is_ours()? {
            thread::sleep(INTERVAL);
        }
        Ok(true)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.screen.restore();
    }
}

impl Screen {
    fn is_ours(&self) -> io::Result<bool> {
        Ok(tcgetpgrp(&self.file)? == getpgrp())
    }

    fn echoes(&self) -> io::Result<bool> {
        Ok(tcgetattr(&self.file)?.local_modes.contains(LocalModes::ECHO))
    }

    fn prepare(&self, echo: bool) -> io::Result<()> {
        let _no_signal_meanwhile = interrupt::hold();
        let found = tcgetattr(&self.file)?;
        let mut wanted = self.settings.get_or_init(|| found).clone();
        wanted.local_modes.set(LocalModes::ECHO, echo);
        wanted.local_modes.remove(LocalModes::ECHONL);
        wanted.local_modes.insert(LocalModes::ICANON | LocalModes::ISIG);
        wanted.input_modes.insert(InputModes::ICRNL);
        Ok(tcsetattr(&self.file, OptionalActions::Now, &wanted)?)
    }

    /// Says whether there was anything to restore.
    fn restore(&self) -> bool {
        let settings = self.settings.get().filter(|_| self.is_ours().unwrap_or(false));
        settings.is_some_and(|it| tcsetattr(&self.file, OptionalActions::Now, it).is_ok())
    }

    /// Also drops what has been typed so far, which the shell would read and show.
    fn give_up(&self) {
        if self.restore() {
            let _ = tcflush(&self.file, QueueSelector::IFlush);
            let _ = (&self.file).write_all(b"\n");
        }
    }
}

/// Locks the byte of `/dev/tty` that has this job's number, until the file is closed. It is false
/// only while another process of the job has that lock: all users share the file, so nobody else's
/// lock is waited for.
#[expect(unsafe_code, reason = "no safe wrapper locks a part of a file")]
fn take_turn(terminal: &File) -> bool {
    // SAFETY: all zeros is a valid `flock`.
    let mut lock: libc::flock = unsafe { mem::zeroed() };
    lock.l_type = libc::F_WRLCK as _;
    (lock.l_start, lock.l_len) = (getpgrp().as_raw_pid() as _, 1);
    // SAFETY: the descriptor is open, and both commands take a pointer to a `flock`.
    let mut call = |command| unsafe { libc::fcntl(terminal.as_raw_fd(), command, &raw mut lock) };
    let is_taken = || io::Error::last_os_error().kind() == ErrorKind::WouldBlock;
    if call(libc::F_SETLK) == 0 || !is_taken() || call(libc::F_GETLK) != 0 {
        return true;
    }
    let holder = Pid::from_raw(lock.l_pid.max(0));
    let is_released = lock.l_type == libc::F_UNLCK as libc::c_short;
    !is_released && holder.is_none_or(|holder| getpgid(Some(holder)) != Ok(getpgrp()))
}

//! A directory to run the command in, and the library as the judge of what it writes.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::{env, fs, thread};

use assert_cmd::assert::{Assert, OutputAssertExt};
use evenkeel::stream::{self, HEADER_LEN, Opener, Sealer};
use evenkeel_testkit::{Rng, hex};
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_evenkeel");
pub(crate) const KEY: &str = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
pub(crate) const PLAIN: &[u8] = b"attack at dawn\n";
/// More than a pipe holds. Once this much has been sent, the command is at work.
pub(crate) const PAST_A_PIPE: usize = 2 << 20;

/// Starts with `key`, `plain` and `sealed`, which is `plain` encrypted.
pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("key", KEY);
        sandbox.write("plain", PLAIN);
        sandbox.write("sealed", seal(PLAIN));
        sandbox
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names that were not there at the start, sorted.
    pub(crate) fn new_files(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
            .filter(|name| !["key", "plain", "sealed"].contains(&name.as_str()))
            .collect();
        names.sort();
        names
    }

    #[track_caller]
    pub(crate) fn assert_no_new_files(&self) {
        assert_eq!(self.new_files(), [""; 0]);
    }

    /// `evenkeel` with arguments that are separated by spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    pub(crate) fn pipe(&self, arguments: &str, input: &[u8]) -> Assert {
        let mut child = self.spawn(arguments);
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            // A command that fails may not read everything.
            scope.spawn(move || stdin.write_all(input));
            finish(child)
        })
    }

    /// Starts the command with a pipe on each standard stream.
    pub(crate) fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).stdin(Stdio::piped()).spawn().unwrap()
    }

    /// A script for `bash`, with `evenkeel` on its path.
    #[cfg(unix)]
    pub(crate) fn script(&self, script: &str) -> Command {
        let mut path = vec![Path::new(BINARY).parent().unwrap().to_owned()];
        path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        let mut command = Command::new("bash");
        command.args(["-e", "-o", "pipefail", "-c", script]).current_dir(self.0.path());
        command.env("PATH", env::join_paths(path).unwrap());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Assert {
        self.script(script).assert()
    }

    #[cfg(unix)]
    pub(crate) fn mode(&self, name: &str) -> u32 {
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(self.path(name)).unwrap()) & 0o7777
    }
}

pub(crate) trait Outcome {
    /// Checks for success in silence, and gives standard output.
    fn succeeds(self) -> Vec<u8>;
    /// Checks the status and a part of the message, and gives all that was printed.
    fn fails(self, status: i32, cause: &str) -> Output;
}

impl Outcome for Assert {
    #[track_caller]
    fn succeeds(self) -> Vec<u8> {
        self.success().stderr("").get_output().stdout.clone()
    }

    #[track_caller]
    fn fails(self, status: i32, cause: &str) -> Output {
        let output = self.code(status).get_output().clone();
        let message = text(&output.stderr);
        assert!(message.contains(cause), "{message:?} does not say {cause:?}");
        output
    }
}

pub(crate) fn finish(child: Child) -> Assert {
    child.wait_with_output().unwrap().assert()
}

/// Sends `bytes` and leaves the pipe open.
pub(crate) fn feed(child: &mut Child, bytes: &[u8]) {
    child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
}

/// Waits for exactly `len` bytes of output.
pub(crate) fn take(child: &mut Child, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    child.stdout.as_mut().unwrap().read_exact(&mut bytes).unwrap();
    bytes
}

pub(crate) fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

pub(crate) fn data(len: usize) -> Vec<u8> {
    Rng::new(len as u64).bytes(len)
}

pub(crate) fn seal(plaintext: &[u8]) -> Vec<u8> {
    let sealer = Sealer::new(&hex(KEY), b"").unwrap();
    let mut sealed = sealer.header().to_vec();
    sealed.resize(stream::sealed_len(plaintext.len() as u64).unwrap() as usize, 0);
    sealer.finish(plaintext, &mut sealed[HEADER_LEN..]).unwrap();
    sealed
}

#[track_caller]
pub(crate) fn open(sealed: &[u8]) -> Vec<u8> {
    open_with(KEY, b"", sealed)
}

#[track_caller]
pub(crate) fn open_with(key: &str, context: &[u8], sealed: &[u8]) -> Vec<u8> {
    let (header, chunks) = sealed.split_first_chunk().unwrap();
    let opener = Opener::new(&hex(key.trim_end()), context, header).unwrap();
    let mut plaintext = vec![0; chunks.len()];
    let len = opener.open_last(0, chunks, &mut plaintext).unwrap();
    plaintext.truncate(len);
    plaintext
}

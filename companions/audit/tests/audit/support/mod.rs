//! Runs the command, and finds the tools that the tests need.

pub(crate) mod browser;
pub(crate) mod certificates;
pub(crate) mod dns;
pub(crate) mod postgres;
pub(crate) mod service;
pub(crate) mod ssh_mock;
pub(crate) mod sshd;

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Ends the test with a reported skip if the tool is missing.
macro_rules! need {
    ($tool:expr) => {
        match $tool {
            Some(found) => found,
            None => return,
        }
    };
}
pub(crate) use need;

pub(crate) fn program() -> String {
    env!("CARGO_BIN_EXE_evenkeel-audit").into()
}

pub(crate) fn find(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders: Vec<_> = std::env::split_paths(&path).chain(["/usr/sbin".into()]).collect();
    folders.extend(
        std::fs::read_dir("/usr/lib/postgresql")
            .into_iter()
            .flatten()
            .map(|it| it.unwrap().path().join("bin")),
    );
    present(folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file()), name)
}

/// A program that `cargo xtask companions` has installed.
pub(crate) fn peer(path: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("EVENKEEL_TEST_PEERS");
    present(folder.map(|folder| Path::new(&folder).join(path)).filter(|path| path.is_file()), path)
}

fn present(path: Option<PathBuf>, name: &str) -> Option<PathBuf> {
    if path.is_none() {
        evenkeel_testkit::skip(&format!("{name} is missing"));
    }
    path
}

/// The standard output of a tool that must succeed.
#[track_caller]
pub(crate) fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Root runs servers as this user and group. PostgreSQL refuses root, and root's sshd would need a
/// user and a directory of its own on the machine.
const NOBODY: u32 = 65_534;

fn is_root() -> bool {
    tempfile::tempfile().unwrap().metadata().unwrap().uid() == 0
}

/// A folder in which the command runs.
pub(crate) struct Dir(tempfile::TempDir);

pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Dir {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `words` has spaces between the arguments.
    pub(crate) fn tool(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(words.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// As [`Self::tool`], but never as root.
    fn server(&self, program: &Path, words: &str) -> Command {
        let mut command = self.tool(program, words);
        if is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Gives the folder, with what it holds by now, to the user of [`Self::server`].
    fn hand_over(&self) {
        if is_root() {
            output(&mut self.tool("chown", &format!("-R {NOBODY}:{NOBODY} .")));
        }
    }

    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = self.tool(program(), words);
        command.env_clear();
        command
    }

    pub(crate) fn run(&self, words: &str) -> Ran {
        let output = self.command(words).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{words}: {err}");
        Ran { status: output.status.code().unwrap(), out, err }
    }

    /// The report of the only subject.
    #[track_caller]
    pub(crate) fn one(&self, words: &str) -> Value {
        let [one] = self.run(words).reports().try_into().unwrap();
        one
    }

    #[track_caller]
    pub(crate) fn refuses(&self, words: &str, cause: &str) {
        let Ran { status, out, err } = self.run(words);
        assert!(
            status == 2 && out.is_empty() && err.contains(cause),
            "{words}: {status} {out} {err}"
        );
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn reports(&self) -> Vec<Value> {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

pub(crate) fn strings(array: &Value) -> Vec<&str> {
    array.as_array().unwrap().iter().map(|each| each.as_str().unwrap()).collect()
}

/// The checks that gave a finding of this severity.
pub(crate) fn checks<'a>(report: &'a Value, severity: &str) -> Vec<&'a str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .filter(|each| each["severity"] == severity)
        .map(|each| each["check"].as_str().unwrap())
        .collect()
}

#[track_caller]
pub(crate) fn assert_has(text: &Value, part: &str) {
    assert!(
        text.as_str().map_or(text.to_string(), String::from).contains(part),
        "{part:?} is not in {text:#}"
    );
}

#[track_caller]
pub(crate) fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A server that gives each connection a thread.
pub(crate) struct Endpoint {
    pub(crate) address: SocketAddr,
    count: Arc<AtomicUsize>,
}

impl Endpoint {
    /// `handle` also gets the number of the connection, from 0.
    pub(crate) fn on(ip: &str, handle: impl Fn(TcpStream, usize) + Send + Sync + 'static) -> Self {
        Self::at(SocketAddr::new(ip.parse().unwrap(), 0), handle)
    }

    pub(crate) fn at(
        address: SocketAddr,
        handle: impl Fn(TcpStream, usize) + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind(address).unwrap();
        let endpoint = Self { address: listener.local_addr().unwrap(), count: Arc::default() };
        let (count, handle) = (endpoint.count.clone(), Arc::new(handle));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (number, handle) = (count.fetch_add(1, Ordering::SeqCst), handle.clone());
                std::thread::spawn(move || handle(stream, number));
            }
        });
        endpoint
    }

    pub(crate) fn new(handle: impl Fn(TcpStream, usize) + Send + Sync + 'static) -> Self {
        Self::on("127.0.0.1", handle)
    }

    /// Sends `bytes`, closes its own side, and reads to the end.
    pub(crate) fn saying(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self::new(move |mut stream, _| {
            let _ = std::io::Write::write_all(&mut stream, &bytes);
            let _ = stream.shutdown(std::net::Shutdown::Write);
            let _ = std::io::copy(&mut stream, &mut std::io::sink());
        })
    }

    pub(crate) fn connections(&self) -> usize {
        self.count.load(Ordering::SeqCst)
    }
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.address.fmt(f)
    }
}

/// A free port, on an address that no other test binds.
pub(crate) fn unused_address() -> SocketAddr {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let number = NEXT.fetch_add(1, Ordering::SeqCst);
    let ip = format!("127.77.{}.{}", number / 250, 1 + number % 250);
    TcpListener::bind((ip, 0)).unwrap().local_addr().unwrap()
}

/// A process that is killed, with no chance to clean up, when this is dropped.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")))
    }

    /// Waits until `is_ready`, which sees the standard error so far. An end before that panics.
    pub(crate) fn until(command: &mut Command, is_ready: impl Fn(&str) -> bool) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut server = Self::start(command.stderr(log.reopen().unwrap()));
        wait_for(&format!("{command:?}"), || {
            let (end, said) =
                (server.0.try_wait().unwrap(), std::fs::read_to_string(&log).unwrap());
            assert!(end.is_none(), "{command:?} did not start: {said}");
            is_ready(&said).then_some(())
        });
        server
    }

    pub(crate) fn signal(&self, name: &str) {
        output(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
#[should_panic = "did not start: cause 42"]
fn a_server_that_cannot_start_says_why() {
    Running::until(Command::new("sh").args(["-c", "echo cause $((6 * 7)) >&2"]), |_| false);
}

/// A few seeded changes: flipped bits, bytes at their extremes, and cuts.
pub(crate) fn mutate(rng: &mut evenkeel_testkit::Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=rng.below(3) {
        let place = rng.below(bytes.len());
        match rng.below(8) {
            0 => bytes.truncate(place + 1),
            1 => bytes.insert(place, rng.below(256) as u8),
            2..=4 => bytes[place] = [0, 0x7f, 0x80, 0xff][rng.below(4)],
            _ => bytes[place] ^= 1 << rng.below(8),
        }
    }
    bytes
}

//! Real SSH servers, and pieces of false ones.

use std::net::{SocketAddr, TcpStream};
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

use super::{Dir, Endpoint, Running, find, output, peer};

/// The keys that `ssh-keygen -A` makes, but for the size that is quick to make.
pub(crate) const USUAL: &[&str] = &["rsa-2048", "ecdsa-256", "ed25519-256"];
pub(crate) const ED25519: &[&str] = &["ed25519-256"];

pub(crate) struct Sshd {
    pub(crate) dir: Dir,
    program: PathBuf,
    keygen: PathBuf,
    /// Where the program finds its other parts.
    parts: String,
    keys: Mutex<String>,
}

impl Sshd {
    /// The system's OpenSSH. A key is named by its type and its bits.
    pub(crate) fn new(keys: &[&str], config: &str) -> Option<Arc<Self>> {
        let (program, keygen) = (find("sshd")?, find("ssh-keygen")?);
        let (dir, parts) = (Dir::new(), String::new());
        let make_dsa =
            || dir.tool(&keygen, "-t dsa -f dsa-1024 -N").arg("").output().unwrap().status;
        if keys.contains(&"dsa-1024") && !make_dsa().success() {
            evenkeel_testkit::skip("this OpenSSH has no DSA");
            return None;
        }
        Some(Self { dir, program, keygen, parts, keys: Mutex::default() }.with(keys, config))
    }

    /// The latest OpenSSH. It runs from a copy, because the checkout may be closed to its user.
    pub(crate) fn current(keys: &[&str], config: &str) -> Option<Arc<Self>> {
        let (dir, keygen) = (Dir::new(), peer("openssh/bin/ssh-keygen")?);
        let folders = ["bin", "etc", "lib", "libexec"]
            .map(|name| keygen.ancestors().nth(2).unwrap().join(name));
        output(dir.tool("cp", "-RP").args(folders).arg("."));
        let parts = [
            ("SshdSessionPath", "libexec/sshd-session"),
            ("SshdAuthPath", "libexec/sshd-auth"),
            ("ModuliFile", "etc/moduli"),
        ];
        let parts =
            parts.map(|(key, file)| format!("{key} {}\n", dir.path(file).display())).concat();
        let program = dir.path("bin/sshd");
        Some(Self { dir, program, keygen, parts, keys: Mutex::default() }.with(keys, config))
    }

    fn with(self, keys: &[&str], config: &str) -> Arc<Self> {
        self.use_keys(keys);
        self.configure(config);
        self.into()
    }

    /// Makes those that are missing. They count from the next [`Self::configure`].
    pub(crate) fn use_keys(&self, keys: &[&str]) {
        for key in keys.iter().filter(|key| !self.dir.path(key).exists()) {
            let parts: Vec<_> = key.split('-').collect();
            output(self.keygen(&format!("-q -t {} -b {} -f {key} -N", parts[0], parts[1])).arg(""));
        }
        *self.keys.lock().unwrap() =
            keys.iter().map(|key| format!("HostKey {}\n", self.dir.path(key).display())).collect();
    }

    /// The next connection sees it. If sshd could not start with it, this panics with the cause.
    pub(crate) fn configure(&self, config: &str) {
        let (parts, keys) = (&self.parts, self.keys.lock().unwrap().clone());
        self.dir.write("config", format!("{parts}{keys}PidFile none\n{config}\n"));
        self.dir.hand_over();
        output(&mut self.command("-t"));
    }

    pub(crate) fn keygen(&self, words: &str) -> Command {
        self.dir.tool(&self.keygen, words)
    }

    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = self.dir.server(&self.program, words);
        command.arg("-f").arg(self.dir.path("config"));
        // It cannot read /etc/shadow, and systemd would make up a locked account for `nobody`.
        command.env("SYSTEMD_NSS_BYPASS_SYNTHETIC", "1");
        command
    }

    pub(crate) fn answer(&self, stream: TcpStream) {
        as_inetd(&mut self.command("-i -e"), stream);
    }

    pub(crate) fn listen_on(self: &Arc<Self>, ip: &str) -> Endpoint {
        let sshd = self.clone();
        Endpoint::on(ip, move |stream, _| sshd.answer(stream))
    }

    pub(crate) fn listen(self: &Arc<Self>) -> Endpoint {
        self.listen_on("127.0.0.1")
    }

    /// As a daemon, which unlike the above counts connections against their source.
    pub(crate) fn daemon(&self, addresses: &[SocketAddr]) -> Running {
        let mut command = self.command("-D -e");
        command.args(addresses.iter().map(|address| format!("-oListenAddress={address}")));
        Running::until(&mut command, |log| {
            log.matches("Server listening").count() == addresses.len()
        })
    }
}

pub(crate) fn as_inetd(command: &mut Command, stream: TcpStream) {
    stream.set_nodelay(true).unwrap();
    let (input, output) = (OwnedFd::from(stream.try_clone().unwrap()), OwnedFd::from(stream));
    let ended = command.stdin(input).stdout(output).output().unwrap();
    // The harness shows it if the test fails.
    eprint!("{}", String::from_utf8_lossy(&ended.stderr));
}

pub(crate) fn string(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

pub(crate) fn packet(payload: &[u8]) -> Vec<u8> {
    let padding = (payload.len() + 9).next_multiple_of(8) - payload.len() - 5;
    string(&[&[padding as u8], payload, &vec![0; padding]].concat())
}

/// The message in which a server offers its algorithms.
pub(crate) fn lists(kex: &str, host_keys: &str, ciphers: [&str; 2]) -> Vec<u8> {
    let lists = [[kex, host_keys], ciphers, ["hmac-sha2-256"; 2], ["none"; 2], [""; 2]];
    let lists = lists.as_flattened().iter().flat_map(|list| string(list.as_bytes()));
    [vec![20; 17], lists.collect(), vec![0; 5]].concat()
}

/// A banner and the lists of a server that goes no further.
pub(crate) fn greeting(banner: &str, kex: &str, ciphers: [&str; 2]) -> Vec<u8> {
    [format!("{banner}\r\n").into_bytes(), packet(&lists(kex, "ssh-ed25519", ciphers))].concat()
}

/// Passes a connection on to `server`. `change` sees each piece that the server sends, with its number.
pub(crate) fn relay(
    mut client: TcpStream,
    server: SocketAddr,
    mut change: impl FnMut(usize, &mut [u8]),
) {
    use std::io::{Read, Write};
    let mut server = TcpStream::connect(server).unwrap();
    let (mut from, mut to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
    std::thread::spawn(move || {
        let _ = std::io::copy(&mut from, &mut to);
        let _ = to.shutdown(std::net::Shutdown::Write);
    });
    let mut buffer = [0; 1 << 14];
    for number in 0.. {
        let Ok(len @ 1..) = server.read(&mut buffer) else { break };
        change(number, &mut buffer[..len]);
        let _ = client.write_all(&buffer[..len]);
    }
    let _ = client.shutdown(std::net::Shutdown::Write);
}

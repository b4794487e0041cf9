//! A PostgreSQL server of the test's own.

use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{Dir, find, output, unused_address};

pub(crate) struct Postgres {
    dir: Dir,
    pg_ctl: PathBuf,
    pub(crate) psql: PathBuf,
    pub(crate) address: SocketAddr,
    pub(crate) url: String,
}

impl Postgres {
    pub(crate) fn start() -> Option<Self> {
        let (address, pg_ctl, psql) = (unused_address(), find("pg_ctl")?, find("psql")?);
        let server = Self {
            dir: Dir::new(),
            pg_ctl,
            psql,
            address,
            url: format!("postgres://audit:secret-word@{address}/postgres"),
        };
        server.give("password", "secret-word");
        let options = "--no-sync -U audit --pwfile password -A scram-sha-256 --no-locale -E UTF8";
        output(server.control("initdb -o").arg(options));
        server.restart("");
        Some(server)
    }

    /// As after a crash.
    pub(crate) fn restart(&self, settings: &str) {
        self.stop();
        let (ip, port) = (self.address.ip(), self.address.port());
        let options = format!("-h {ip} -p {port} -k '' {settings}");
        let status = self.control("start -l log -o").arg(options).output().unwrap().status;
        assert!(status.success(), "PostgreSQL did not start: {}", self.dir.read("log"));
    }

    pub(crate) fn stop(&self) {
        let _ =
            self.control("stop -m immediate").stdout(Stdio::null()).stderr(Stdio::null()).status();
    }

    /// Writes a file that only the server may read, and gives its path.
    pub(crate) fn give(&self, name: &str, text: &str) -> String {
        self.dir.write(name, text);
        std::fs::set_permissions(self.dir.path(name), PermissionsExt::from_mode(0o600)).unwrap();
        self.dir.hand_over();
        self.dir.path(name).display().to_string()
    }

    fn control(&self, words: &str) -> Command {
        self.dir.server(&self.pg_ctl, &format!("-D data {words}"))
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}

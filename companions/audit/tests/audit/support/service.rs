//! The server and its workers as processes, and a plain HTTP client.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::Value;

use super::postgres::Postgres;
use super::{Dir, Running, output, wait_for};

/// A database with one token of each role.
pub(crate) struct Site {
    pub(crate) dir: Dir,
    pub(crate) postgres: Option<Postgres>,
    database: String,
    pub(crate) user: String,
    pub(crate) worker: String,
}

pub(crate) struct Server {
    pub(crate) process: Running,
    pub(crate) url: String,
    /// What it printed before it listened.
    pub(crate) greeting: String,
    user: String,
}

pub(crate) struct Answer {
    pub(crate) status: u16,
    /// In lower case.
    pub(crate) head: String,
    pub(crate) text: String,
    /// Null unless the text is JSON.
    pub(crate) body: Value,
}

impl Site {
    pub(crate) fn sqlite() -> Self {
        Self::new(None)
    }

    pub(crate) fn postgres() -> Option<Self> {
        Some(Self::new(Some(Postgres::start()?)))
    }

    fn new(postgres: Option<Postgres>) -> Self {
        let mut site = Self::empty(postgres);
        (site.user, site.worker) = (site.token("add user alice"), site.token("add worker fleet"));
        site
    }

    /// Without tokens, and without tables.
    pub(crate) fn empty(postgres: Option<Postgres>) -> Self {
        let database = postgres.as_ref().map_or("audit.db".into(), |server| server.url.clone());
        Self { dir: Dir::new(), postgres, database, user: String::new(), worker: String::new() }
    }

    pub(crate) fn sql(&self, script: &str) {
        if let Some(postgres) = &self.postgres {
            output(self.dir.tool(&postgres.psql, &self.database).args(["-Xc", script]));
        } else {
            let file = rusqlite::Connection::open(self.dir.path(&self.database)).unwrap();
            file.execute_batch(script).unwrap();
        }
    }

    /// Has a job end without a scan: with the facts of a sound host, but for these fields.
    pub(crate) fn record(&self, server: &Server, target: &str, fields: Value) {
        let uuid = server.submit(target);
        let work = &server.ok("GET /work?worker_id=w", &self.worker, "")["work"];
        let stored: Value =
            serde_json::from_str(include_str!("../../fixtures/audit-1.json")).unwrap();
        let mut facts = stored["result"].clone();
        (facts["ip"], facts["port"]) = (work["target"].clone(), work["port"].clone());
        facts.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        server.ok(&format!("POST /work/results/w/{uuid}"), &self.worker, &facts.to_string());
    }

    pub(crate) fn token(&self, words: &str) -> String {
        output(&mut self.dir.command(&format!("token {words} --database {}", self.database)))
            .trim()
            .into()
    }

    pub(crate) fn serve(&self, words: &str) -> Server {
        Server {
            user: self.user.clone(),
            ..Server::start(&self.dir, &format!("--database {} {words}", self.database))
        }
    }

    pub(crate) fn start_worker(&self, server: &Server, words: &str) -> Running {
        let mut command =
            self.dir.command(&format!("worker -V error --server {} {words}", server.url));
        Running::start(command.env("EVENKEEL_AUDIT_TOKEN", &self.worker))
    }
}

impl Server {
    pub(crate) fn start(dir: &Dir, words: &str) -> Self {
        let listen = if words.contains("--listen") { "" } else { "--listen 127.0.0.1:0" };
        let mut process = Running::start(
            dir.command(&format!("serve -V fatal {listen} {words}")).stdout(Stdio::piped()),
        );
        let mut greeting = String::new();
        for line in BufReader::new(process.0.stdout.take().unwrap()).lines().map(Result::unwrap) {
            if let Some(url) = line.strip_prefix("Listening on ") {
                let user = greeting.split(' ').next_back().unwrap().into();
                return Self { process, url: url.into(), greeting, user };
            }
            greeting += &line;
        }
        panic!("the server did not start");
    }

    pub(crate) fn address(&self) -> &str {
        self.url.split_once("//").unwrap().1
    }

    /// `route` is a method and a path below `/api/v1`.
    pub(crate) fn call(&self, route: &str, token: &str, body: &str) -> Answer {
        let token = if token.is_empty() {
            String::new()
        } else {
            format!("Authorization: Bearer {token}\r\n")
        };
        self.raw(route, &format!("{token}Content-Length: {}\r\n\r\n{body}", body.len()))
    }

    pub(crate) fn raw(&self, route: &str, rest: &str) -> Answer {
        self.request(&route.replacen(' ', " /api/v1", 1), rest)
    }

    /// `path` is from the root.
    pub(crate) fn page(&self, path: &str, authorization: &str) -> Answer {
        self.request(&format!("GET {path}"), &format!("Authorization: {authorization}\r\n\r\n"))
    }

    fn request(&self, start: &str, rest: &str) -> Answer {
        let (mut stream, mut bytes) = (TcpStream::connect(self.address()).unwrap(), Vec::new());
        let request = format!("{start} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n{rest}");
        let _ = stream.write_all(request.as_bytes());
        let _ = stream.read_to_end(&mut bytes);
        let (head, body) = str::from_utf8(&bytes).unwrap().split_once("\r\n\r\n").unwrap();
        Answer {
            status: head[9..12].parse().unwrap(),
            head: head.to_lowercase(),
            text: body.into(),
            body: serde_json::from_str(body).unwrap_or_default(),
        }
    }

    #[track_caller]
    pub(crate) fn ok(&self, route: &str, token: &str, body: &str) -> Value {
        let answer = self.call(route, token, body);
        assert_eq!(answer.status, 200, "{route}: {}", answer.body);
        answer.body
    }

    #[track_caller]
    pub(crate) fn submit(&self, target: impl std::fmt::Display) -> String {
        self.ok("POST /scan", &self.user, &format!("target={target}"))["uuid"]
            .as_str()
            .unwrap()
            .into()
    }

    pub(crate) fn job(&self, uuid: &str) -> Value {
        self.ok(&format!("GET /scan/results?uuid={uuid}"), &self.user, "")
    }

    pub(crate) fn ended(&self, uuid: &str) -> Value {
        wait_for("a job's end", || {
            Some(self.job(uuid)).filter(|job| job.get("compliance").is_some())
        })
    }

    pub(crate) fn stats(&self) -> Value {
        self.ok("GET /stats", &self.user, "")
    }

    /// Queued, running, completed and errored.
    pub(crate) fn states(&self) -> [u64; 4] {
        let stats = self.stats();
        ["QUEUED", "RUNNING", "COMPLETED", "ERRORED"]
            .map(|state| stats["SCAN_STATES"][state].as_u64().unwrap())
    }
}

impl Answer {
    #[track_caller]
    pub(crate) fn is(&self, status: u16, cause: &str) {
        assert!(
            self.status == status && self.body["error"].as_str().unwrap().contains(cause),
            "{} {}",
            self.status,
            self.body
        );
    }
}

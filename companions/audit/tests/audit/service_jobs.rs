//! Leases, retries and crashes, on both databases.

use std::sync::{Arc, RwLock};

use serde_json::{Value, json};

use crate::service_api::LOOPBACK;
use crate::support::certificates::{ALWAYS, Authority};
use crate::support::service::{Server, Site};
use crate::support::sshd::{ED25519, Sshd};
use crate::support::{Endpoint, Running, assert_has, need, unused_address, wait_for};

pub(crate) fn on_both(test: impl Fn(&Site)) {
    test(&Site::sqlite());
    test(&need!(Site::postgres()));
}

/// A real server, whose connections wait while the lock is held for writing.
fn gated() -> Option<(Endpoint, Arc<RwLock<()>>)> {
    let (sshd, gate) =
        (Sshd::new(ED25519, "KexAlgorithms curve25519-sha256")?, Arc::new(RwLock::new(())));
    let own = gate.clone();
    let endpoint = Endpoint::new(move |stream, _| {
        drop(own.read());
        sshd.answer(stream);
    });
    Some((endpoint, gate))
}

pub(crate) fn lease(site: &Site, server: &Server, worker: &str) -> Value {
    wait_for("work", || {
        Some(server.ok(&format!("GET /work?worker_id={worker}"), &site.worker, "")["work"].clone())
            .filter(|work| *work != false)
    })
}

#[test]
fn killing_a_worker_or_a_server_in_the_middle_of_a_job_loses_nothing_and_records_it_once() {
    let (endpoint, gate) = need!(gated());
    on_both(|site| {
        let flags = format!("{LOOPBACK} --listen {} --attempts 1000", unused_address());
        let start_job = |server: &Server| {
            let (closed, before) = (gate.write().unwrap(), endpoint.connections());
            let uuid = server.submit(&endpoint);
            wait_for("the scan to begin", || (endpoint.connections() > before).then_some(()));
            (closed, uuid)
        };

        // The server dies with its built-in worker.
        let server = site.serve(&format!("{flags} --lease 0.5 --workers 1"));
        let (closed, first) = start_job(&server);
        drop((server, closed));
        let server = site.serve(&format!("{flags} --lease 0.5 --workers 0"));
        let worker = site.start_worker(&server, "-T 60 --threads 1");
        assert_eq!(server.ended(&first)["status"], "COMPLETED");

        // A worker dies.
        let (closed, second) = start_job(&server);
        drop((worker, closed));
        let _worker = site.start_worker(&server, "-T 60 --threads 1");
        assert_eq!(server.ended(&second)["status"], "COMPLETED");

        // The server dies, and the worker keeps its result for the next one.
        drop(server);
        let server = site.serve(&format!("{flags} --lease 3600 --workers 0"));
        let (closed, third) = start_job(&server);
        assert_eq!(server.job(&third)["status"], "RUNNING");
        drop((server, closed));
        let server = site.serve(&format!("{flags} --workers 0"));
        assert_eq!(server.ended(&third)["status"], "COMPLETED");
        assert_eq!(
            (server.states(), &server.stats()["GRADE_REPORT"]["A"]),
            ([0, 0, 3, 0], &json!(3))
        );
    });
}

#[test]
fn a_signal_lets_the_scan_in_hand_finish_and_a_second_does_not() {
    let ((endpoint, gate), site) = (need!(gated()), Site::sqlite());
    let server = site.serve(&format!("{LOOPBACK} --workers 0"));
    for (second, status, state) in [(None, 0, "COMPLETED"), (Some("INT"), 130, "RUNNING")] {
        let (closed, before) = (gate.write().unwrap(), endpoint.connections());
        let uuid = server.submit(&endpoint);
        site.dir.write("log", "");
        let mut command =
            site.dir.command(&format!("worker -T 60 -V info -L log --server {}", server.url));
        let mut worker = Running::start(command.env("EVENKEEL_AUDIT_TOKEN", &site.worker));
        wait_for("the scan to begin", || (endpoint.connections() > before).then_some(()));
        worker.signal("TERM");
        wait_for("the log", || site.dir.read("log").contains("INFO stopping").then_some(()));
        match second {
            Some(signal) => worker.signal(signal),
            None => drop(closed),
        }
        assert_eq!(worker.0.wait().unwrap().code(), Some(status));
        assert_eq!(server.job(&uuid)["status"], state);
    }
}

#[test]
fn only_the_last_holder_of_a_lease_is_heard_and_only_once() {
    on_both(|site| {
        let (server, target) = (
            site.serve(&format!("{LOOPBACK} --workers 0 --lease 0.05 --attempts 2")),
            unused_address(),
        );
        let uuid = server.submit(target);
        assert_eq!(
            lease(site, &server, "slow"),
            json!({"uuid": uuid, "hostname": null, "sockets": [target], "target": target.ip(), "port": target.port()})
        );
        assert_eq!(lease(site, &server, "quick")["uuid"], uuid);
        let give = |worker: &str, token: &str, facts: Value| {
            server.call(&format!("POST /work/results/{worker}/{uuid}"), token, &facts.to_string())
        };
        let facts = |banner: &str| json!([{"ip": target.ip(), "port": target.port(), "server_banner": banner, "dns_keys": null, "compliance": {"grade": "A"}}]);
        give("slow", &site.worker, facts("late")).is(409, "does not hold");
        give("quick", &site.token("add worker other"), facts("forged")).is(409, "does not hold");
        give("quick", &site.worker, json!([{"ip": "127.0.0.9", "port": 1}]))
            .is(400, "not those of the job");
        give("quick", &site.worker, json!([{"keys": 1}])).is(400, "malformed");
        give("quick", &site.worker, json!({"key_algorithms": vec!["a"; 129]})).is(400, "too many");
        assert_eq!(
            [
                give("quick", &site.worker, facts("first\0")).status,
                give("quick", &site.worker, facts("again")).status
            ],
            [200; 2]
        );
        give("slow", &site.worker, facts("late")).is(409, "does not hold");
        // A result without algorithms cannot pass, whatever it says of itself.
        let job = server.job(&uuid);
        assert_eq!(
            [&job["server_banner"], &job["status"], &job["compliance"]["grade"]],
            [&json!("first\0"), &json!("ERRORED"), &Value::Null]
        );

        let doomed = server.submit(target);
        assert_eq!(
            [lease(site, &server, "a"), lease(site, &server, "b")]
                .map(|work| work["uuid"] == doomed),
            [true; 2]
        );
        wait_for("the last lease to end", || {
            (server.job(&doomed)["status"] == "QUEUED").then_some(())
        });
        assert_eq!(server.ok("GET /work?worker_id=c", &site.worker, ""), json!({"work": false}));
        assert_has(&server.job(&doomed)["error"], "no worker gave a result in 2 attempts");
        assert_eq!(server.states(), [0, 0, 0, 2]);

        // A job of a batch waits behind one that came later.
        let server = site.serve(&format!("{LOOPBACK} --workers 0"));
        let [batch, urgent] =
            ["true", "false"].map(|it| server.submit(format!("{target}&batch={it}")));
        let states = &server.stats()["SCAN_STATES"];
        assert_eq!([&states["QUEUED"], &states["BATCH_QUEUED"]], [1, 1]);
        assert_eq!(server.job(&batch)["status"], "BATCH_QUEUED");
        assert_eq!([0; 2].map(|_| lease(site, &server, "d")["uuid"].take()), [urgent, batch]);
    });
}

#[test]
fn several_servers_share_one_queue_and_each_job_runs_once() {
    on_both(|site| {
        let endpoint = Endpoint::saying("");
        let servers = [0, 1, 2].map(|_| site.serve(&format!("{LOOPBACK} --workers 2")));
        let _workers = servers.each_ref().map(|server| site.start_worker(server, "-T 60"));
        let uuids: Vec<_> =
            servers.iter().cycle().take(150).map(|server| server.submit(&endpoint)).collect();
        uuids.iter().for_each(|uuid| assert_has(&servers[0].ended(uuid)["error"], "no SSH banner"));
        assert_eq!((servers[1].states(), endpoint.connections()), ([0, 0, 0, 150], 150));
    });
}

#[test]
fn the_server_outlives_a_crash_of_postgresql_and_verifies_its_certificate() {
    let (site, ca) = (need!(Site::postgres()), need!(Authority::new()));
    let (postgres, server) =
        (site.postgres.as_ref().unwrap(), site.serve(&format!("{LOOPBACK} --workers 0")));
    let uuid = server.submit(unused_address());
    // Its name is that of another host, but its address is the test's own.
    let (ip, port) = (postgres.address.ip(), postgres.address.port());
    let remote = |more: &str, flags: &str| {
        let login = "user=audit password='secret-word' dbname=postgres";
        let mut command = site.dir.command(&format!("token list {flags} --database"));
        let settings = format!("host=db.test hostaddr={ip} port={port} {login} {more}");
        let ran = command.arg(settings).output().unwrap();
        String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap()
    };
    for more in ["", "sslmode=prefer"] {
        assert!(remote(more, "").contains("verified TLS is required"));
    }
    assert!(remote("sslmode=disable", "").contains("alice"));
    postgres.stop();
    server.call("GET /stats", &site.user, "").is(503, "cannot use its database");
    let ran = site.dir.run(&format!("token list --database {}", postgres.url));
    assert!(ran.status == 2 && ran.err.contains("PostgreSQL") && !ran.err.contains("secret-word"));

    ca.leaf("db", ALWAYS, &format!("IP:{ip},DNS:db.test"));
    let [chain, key] = ["db.pem", "key.pem"].map(|name| postgres.give(name, &ca.dir.read(name)));
    postgres.restart(&format!("-l --ssl_cert_file={chain} --ssl_key_file={key}"));
    assert_eq!(server.job(&uuid)["status"], "QUEUED");
    assert!(
        site.token(&format!("list --database-ca {}", ca.dir.path("root.pem").display()))
            .contains("alice")
    );
    site.dir.refuses(
        &format!("token list --database {}?sslmode=verify-full", postgres.url),
        "UnknownIssuer",
    );
    let trust = format!("--database-ca {}", ca.dir.path("root.pem").display());
    assert!(remote("", "").contains("UnknownIssuer") && remote("", &trust).contains("alice"));
}

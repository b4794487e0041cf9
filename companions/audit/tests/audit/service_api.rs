//! The routes, and what they refuse.

use std::io::{Read, Write};
use std::net::Shutdown;

use serde_json::json;

use crate::support::certificates::{ALWAYS, Authority};
use crate::support::dns::{A, Dns};
use crate::support::service::{Server, Site};
use crate::support::sshd::{ED25519, Sshd, relay};
use crate::support::{Dir, Endpoint, Running, assert_has, need, output, peer, wait_for};

pub(crate) const LOOPBACK: &str = "-T 60 --allow 127.0.0.0/8";

#[test]
fn one_command_gives_a_token_a_database_and_a_worker() {
    let (dir, endpoint) = (Dir::new(), need!(Sshd::new(ED25519, "")).listen());
    let mut server = Server::start(&dir, LOOPBACK);
    let job = server.ended(&server.submit(&endpoint));
    assert_eq!(
        [&job["status"], &job["compliance"]["grade"], &job["ssh_lib"]],
        ["COMPLETED", "A", "openssh"]
    );
    let states =
        json!({"QUEUED": 0, "BATCH_QUEUED": 0, "RUNNING": 0, "COMPLETED": 1, "ERRORED": 0});
    let grades = json!({"A": 1, "B": 0, "C": 0, "D": 0, "F": 0});
    assert_eq!(
        server.stats(),
        json!({"SCAN_STATES": states, "QUEUED_MAX_AGE": 0, "GRADE_REPORT": grades})
    );
    assert_eq!(server.ended(&server.submit(Endpoint::saying("")))["status"], "ERRORED");

    server.process.signal("TERM");
    assert!(server.process.0.wait().unwrap().success());
    assert_eq!(Server::start(&dir, "").greeting, "");
    assert!(dir.run("serve --help").out.contains("127.0.0.1:8000]"));
}

#[test]
fn every_route_of_the_description_exists_and_wants_its_own_role() {
    let site = Site::sqlite();
    let server = site.serve("");
    let description = server.ok("GET /openapi.json", "", "");
    let paths = description["paths"].as_object().unwrap();
    assert_eq!(paths.len(), 8);
    for (path, methods) in paths {
        let (method, operation) = methods.as_object().unwrap().iter().next().unwrap();
        let route = format!("{} {}", method.to_uppercase(), path.replace(['{', '}'], ""));
        let Some(role) =
            operation["security"][0].as_object().and_then(|schemes| schemes.keys().next())
        else {
            server.ok(&route, "", "");
            continue;
        };
        let (own, other) =
            if role == "user" { (&site.user, &site.worker) } else { (&site.worker, &site.user) };
        server.call(&route, "", "").is(401, "send a token");
        server.call(&route, &own[1..], "").is(401, "unknown");
        server.call(&route, other, "").is(403, &format!("needs a {role} "));
        let status = server.call(&route, own, "").status;
        assert!(
            [200, 400].contains(&status)
                && operation["responses"].get(status.to_string()).is_some(),
            "{route}"
        );
    }
    server.call("GET /absent", "", "").is(404, "no such route");
    server.call("GET /scan", "", "").is(405, "another method");
    assert_eq!(
        server.raw("GET /stats", &format!("SSH_SCAN_AUTH_TOKEN: {}\r\n\r\n", site.user)).status,
        200
    );

    site.dir.write("openapi.json", description.to_string());
    output(&mut site.dir.tool(need!(peer("python/bin/openapi-spec-validator")), "openapi.json"));
}

#[test]
fn tokens_are_stored_as_hashes_and_can_be_revoked() {
    let site = Site::sqlite();
    let server = site.serve("");
    let bob = site.token("add user bob");
    server.ok("GET /stats", &bob, "");
    for entry in std::fs::read_dir(site.dir.path("")).unwrap() {
        let bytes = std::fs::read(entry.unwrap().path()).unwrap();
        assert!(
            ![&bob, &site.user, &site.worker]
                .iter()
                .any(|token| String::from_utf8_lossy(&bytes).contains(&token[12..]))
        );
    }
    site.dir.refuses("token add worker bob --database audit.db", "named bob already");
    site.token("revoke bob");
    server.call("GET /stats", &bob, "").is(401, "revoked");
    site.dir.refuses("token revoke bob --database audit.db", "no token is named");
    assert_eq!(
        site.token("list").lines().map(|line| &line[..10]).collect::<Vec<_>>(),
        ["alice\tuser", "fleet\twork"]
    );

    let wrong = site
        .dir
        .command(&format!("worker --server {}", server.url))
        .env("EVENKEEL_AUDIT_TOKEN", &site.user)
        .output()
        .unwrap();
    assert!(
        wrong.status.code() == Some(2)
            && String::from_utf8_lossy(&wrong.stderr).contains("needs a worker token")
    );
}

#[test]
fn only_addresses_in_the_allow_list_are_ever_reached() {
    let (site, dns) = (Site::sqlite(), Dns::start());
    let inside = Endpoint::on("127.0.0.1", |_, _| {});
    let port = inside.address.port();
    let outside = std::net::TcpListener::bind(("127.0.0.2", port)).unwrap();
    outside.set_nonblocking(true).unwrap();
    dns.add("out.test", A, [127, 0, 0, 2]);
    dns.add("both.test", A, [127, 0, 0, 2]);
    dns.add("both.test", A, [127, 0, 0, 1]);
    let ask = |server: &Server, target: &str| {
        server.call("POST /scan", &site.user, &json!({"target": target, "port": port}).to_string())
    };
    ask(&site.serve(""), "127.0.0.1").is(403, "no allow-list");

    site.dir.write("allowed", "# ours\n127.0.0.1/32\n");
    let server = site.serve(&format!("-T 60 --workers 0 --allow-file allowed {}", dns.flag));
    for target in ["127.0.0.2", "::ffff:127.0.0.2", "out.test"] {
        ask(&server, target).is(403, "not in this server's allow-list");
    }
    for target in
        ["127.0.0.0/30", "127.0.0.1,127.0.0.2", "2130706434", "", "a'; DROP TABLE queue; --", "a\0"]
    {
        ask(&server, target).is(400, "neither a host name");
    }
    ask(&server, "absent.test").is(400, "cannot resolve");

    // The name turns to another address between the check and the scan.
    let uuid = ask(&server, "both.test").body["uuid"].as_str().unwrap().to_owned();
    dns.remove(A);
    dns.add("both.test", A, [127, 0, 0, 2]);
    let worker = site.start_worker(&server, &format!("-T 60 {}", dns.flag));
    assert_eq!(server.ended(&uuid)["hostname"], "both.test");
    drop(worker);

    let uuid = server.submit(&inside);
    let job = site.serve("--allow 127.0.0.3").ended(&uuid);
    assert_eq!(job["error"], "127.0.0.1 is not in this server's allow-list");
    assert!(inside.connections() == 1 && outside.accept().is_err());
    site.dir.refuses("serve --allow host.test", "neither an IP address nor a network");
}

#[test]
fn rate_queue_and_body_limits_give_clear_refusals() {
    let (site, target) = (Site::sqlite(), format!("target={}", Endpoint::saying("")));
    let server = site.serve(&format!("{LOOPBACK} --workers 0 --rate-limit 2 --queue-limit 3"));
    let bob = site.token("add user bob");
    let ask = |token: &str| server.call(&format!("POST /scan?{target}"), token, "");
    assert_eq!([ask(&site.user).status, ask(&site.user).status, ask(&bob).status], [200; 3]);
    for (answer, status, cause) in [
        (ask(&site.user), 429, "rate limit is 2 scans a minute"),
        (ask(&bob), 503, "queue is full"),
    ] {
        answer.is(status, cause);
        assert!(answer.head.contains("retry-after: "));
    }
    let head = format!("Authorization: Bearer {bob}\r\n");
    server
        .raw("POST /scan", &format!("{head}Content-Length: 9999999999\r\n\r\n"))
        .is(413, "over 4096 bytes");
    let chunk = format!(
        "{head}Transfer-Encoding: chunked\r\n\r\n1001\r\n{}\r\n0\r\n\r\n",
        "a".repeat(4097)
    );
    server.raw("POST /scan", &chunk).is(413, "over 4096 bytes");
    for (body, cause) in [
        ("", "give a target"),
        ("{\"target\": ", "malformed"),
        ("{\"target\": []}", "neither text"),
        ("target=127.0.0.1&port=0", "not a port"),
    ] {
        server.call("POST /scan", &bob, body).is(400, cause);
    }
    server.call("GET /scan/results?uuid=absent", &bob, "").is(404, "no job");
    server.call("GET /scan/results?uuid=%00", &bob, "").is(400, "give uuid");
    assert_eq!(server.states(), [3, 0, 0, 0]);
}

#[test]
fn a_worker_reaches_the_server_over_https_only_if_it_trusts_it() {
    let (site, ca, endpoint) = (Site::sqlite(), need!(Authority::new()), Endpoint::saying(""));
    ca.leaf("api", ALWAYS, "IP:127.0.0.1");
    let path = |name: &str| ca.dir.path(name).display().to_string();
    let secure = site.serve(&format!(
        "{LOOPBACK} --workers 0 --tls-cert {} --tls-key {}",
        path("api.pem"),
        path("key.pem")
    ));
    let plain = site.serve(&format!("{LOOPBACK} --workers 0"));
    let uuid = plain.submit(&endpoint);

    site.dir.write("token", format!("{}\r\n", site.worker));
    site.dir.write("log", "");
    let _wary = Running::start(
        &mut site.dir.command(&format!("worker -L log --token-file token --server {}", secure.url)),
    );
    wait_for("a complaint", || site.dir.read("log").contains("UnknownIssuer").then_some(()));
    assert_eq!(plain.job(&uuid)["status"], "QUEUED");
    let _trusting = site.start_worker(&secure, &format!("--server-ca {}", path("root.pem")));
    assert_has(&plain.ended(&uuid)["error"], "no SSH banner");
}

#[test]
fn the_worker_and_the_dashboards_of_ssh_scan_api_find_what_they_read() {
    let (site, dns) = (Site::sqlite(), Dns::start());
    dns.add("db.test", A, [127, 0, 0, 5]);
    let server = site.serve(&format!("{LOOPBACK} --workers 0 {}", dns.flag));
    assert_eq!(server.page("/__version__", "").body["api_version"], env!("CARGO_PKG_VERSION"));

    // That worker sends no name until it has a result.
    let uuid = server.submit("db.test&port=2222");
    let work = &server.ok("GET /work", &site.worker, "")["work"];
    assert_eq!([&work["target"], &work["port"]], [&json!("127.0.0.5"), &json!(2222)]);
    let (route, result) = (format!("POST /work/results/w/{uuid}"), r#"[{"error": "no"}]"#);
    server.call(&route, &site.token("add worker other"), result).is(409, "does not hold");
    server.ok(&route, &site.worker, result);
    assert_eq!(server.job(&uuid)["error"], "no");
    server.call("POST /scan", &site.user, "target=db.test&batch=1").is(400, "true or false");
}

/// Turns a header of the same length into `connection: close`.
fn close_after(answer: &mut [u8]) {
    let (old, new) = (b"cache-control: no-store", b"connection:       close");
    if let Some(start) = answer.windows(old.len()).position(|part| part == old) {
        answer[start..][..new.len()].copy_from_slice(new);
    }
}

#[test]
fn a_worker_outlasts_what_a_proxy_says_while_the_server_is_away() {
    let (site, endpoint) = (Site::sqlite(), Endpoint::saying(""));
    let server = site.serve(&format!("{LOOPBACK} --workers 0"));
    let (uuid, behind) = (server.submit(&endpoint), server.address().parse().unwrap());
    // The fourth request gets the job, and the fifth has its result. Each has its own connection.
    let proxy = Endpoint::new(move |mut stream, number| {
        let (status, body) = match number {
            0 | 4 => (404, "<h1>No such service</h1>"),
            1 => (404, r#"{"error": "no such route"}"#),
            2 => (403, "<h1>Forbidden</h1>"),
            _ => return relay(stream, behind, |_, bytes| close_after(bytes)),
        };
        let _ = stream.read(&mut [0; 1 << 16]);
        let _ = write!(stream, "HTTP/1.1 {status} No\r\nConnection: close\r\n\r\n{body}");
        let _ = stream.shutdown(Shutdown::Write);
        let _ = std::io::copy(&mut stream, &mut std::io::sink());
    });
    let mut command =
        site.dir.command(&format!("worker -V error --threads 1 --server http://{proxy}"));
    let _worker = Running::start(command.env("EVENKEEL_AUDIT_TOKEN", &site.worker));
    assert_has(&server.ended(&uuid)["error"], "no SSH banner");
}

//! Waivers and baselines, and above all what they must not excuse.

use std::io::{Read, Write};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::reports::{junit, sarif};
use crate::support::certificates::{Authority, SUMMER};
use crate::support::ssh_mock::{Mock, ed25519_key, fields};
use crate::support::sshd::{ED25519, Sshd};
use crate::support::{Dir, Endpoint, Ran, assert_has, checks, need};

const PLAIN: &str = "KexAlgorithms curve25519-sha256,sntrup761x25519-sha512\nMACs hmac-sha2-256
PasswordAuthentication no\nKbdInteractiveAuthentication no\nCiphers aes128-ctr";

/// One server, under a policy that forbids CBC.
struct Fleet {
    dir: Dir,
    sshd: Arc<Sshd>,
    endpoint: Endpoint,
}

impl Fleet {
    fn new(more_ciphers: &str) -> Option<Self> {
        let (dir, sshd) = (Dir::new(), Sshd::new(ED25519, "")?);
        dir.write("policy", "forbid: {encryption: ['*-cbc']}");
        let (server, gate) = (sshd.clone(), dir.path("down"));
        let endpoint = Endpoint::new(move |mut stream, _| {
            if gate.exists() {
                let _ = stream.write_all(b"SSH-9.9-Other\r\n");
            } else {
                server.answer(stream);
            }
        });
        let fleet = Self { dir, sshd, endpoint };
        fleet.offer(more_ciphers);
        Some(fleet)
    }

    fn offer(&self, more_ciphers: &str) {
        self.sshd.configure(&format!("{PLAIN}{more_ciphers}"));
    }

    fn run(&self, words: &str) -> Ran {
        self.dir.run(&format!("ssh -u -T 60 -P policy -t {} {words}", self.endpoint))
    }

    /// The exit status and the verdict, which is null if the report is empty.
    fn judge(&self, words: &str) -> (i32, Value) {
        let ran = self.run(words);
        (ran.status, Value::from(ran.reports())[0]["verdict"].clone())
    }

    fn waive(&self, target: &str, what: &str, expires: &str) {
        let waiver = format!("target: '{target}', check: unwanted_algorithms, {what}");
        self.dir.write("waivers", format!("- {{{waiver}, reason: Old <b>, expires: {expires}}}"));
    }
}

const ONE: &str = "items: [encryption/aes128-cbc]";

#[test]
fn a_waiver_covers_only_what_it_names_and_only_until_its_day() {
    let fleet = need!(Fleet::new(",aes128-cbc"));
    let own = fleet.endpoint.to_string();
    let whole = "message: 'Remove these encryption ciphers: aes128-cbc'";
    let today = time::OffsetDateTime::now_utc() + time::Duration::minutes(5);
    let [today, earlier] = [today, today - time::Duration::days(2)].map(|it| it.date().to_string());
    for (target, what, expires, status, verdict) in [
        (own.as_str(), ONE, today.as_str(), 0, "waived"),
        ("127.0.0.*", whole, "2999-01-01", 0, "waived"),
        (&own, ONE, &earlier, 1, "fail"),
        ("127.0.0.1:1", ONE, "2999-01-01", 1, "fail"),
        (&own, "items: [macs/aes128-cbc]", "2999-01-01", 1, "fail"),
    ] {
        fleet.waive(target, what, expires);
        assert_eq!(fleet.judge("--waivers waivers"), (status, verdict.into()), "{target} {what}");
    }
    assert!(fleet.run("--waivers waivers").err.contains("covers nothing"));

    fleet.waive("127.0.0.1", ONE, "2999-01-01");
    let report = fleet.run("--waivers waivers").reports().remove(0);
    let terms = json!([{"reason": "Old <b>", "expires": "2999-01-01", "expired": false}]);
    assert_eq!(report["findings"][0]["waivers"], terms);
    assert_eq!(report["compliance"]["compliant"], false);
    let text = fleet.run("--waivers waivers --output-type text").out;
    assert!(text.starts_with("WAIVED") && text.contains("(waived until 2999-01-01: Old <b>)"));
    fleet.run("--waivers waivers -o report.xml");
    assert_eq!(need!(junit(&fleet.dir))["cases"][0]["results"][0][0], "Skipped");
    fleet.run("--waivers waivers -o report.sarif");
    let suppression = &need!(sarif(&fleet.dir))["results"][0]["suppressions"][0];
    assert_eq!(suppression["justification"], "Until 2999-01-01: Old <b>");

    fleet.offer(",aes128-cbc,aes256-cbc");
    for what in [ONE, whole] {
        fleet.waive(&own, what, "2999-01-01");
        assert_eq!(fleet.judge("--waivers waivers"), (1, "fail".into()));
    }
}

#[test]
fn a_waiver_that_lacks_anything_is_refused_before_the_scan() {
    let (dir, endpoint) = (Dir::new(), Endpoint::saying(""));
    let sound = "- {target: a, check: terrapin, items: [b], reason: c, expires: 2999-01-01}";
    for (from, to, cause) in [
        ("reason: c,", "", "waiver 1 of waivers: it has no reason"),
        ("reason: c", "reason: ' '", "no reason"),
        (", expires: 2999-01-01", "", "missing field `expires`"),
        ("2999-01-01", "01/02/2999", "write a date like"),
        ("2999-01-01", "never", "write a date like"),
        ("items: [b],", "", "either `items` or `message`"),
        ("items:", "item:", "unknown field `item`"),
        ("terrapin", "incomplete", "cannot be waived"),
    ] {
        dir.write("waivers", sound.replace(from, to));
        dir.refuses(&format!("ssh -t {endpoint} --waivers waivers"), cause);
    }
    dir.refuses(&format!("ssh -t {endpoint} --waivers waivers -o waivers"), "which is an input");
    assert_eq!(endpoint.connections(), 0);
}

#[test]
fn a_baseline_leaves_only_what_has_changed() {
    let fleet = need!(Fleet::new(",aes128-cbc,aes192-cbc"));
    assert_eq!(fleet.run("-o base.json").status, 1);
    assert_eq!(fleet.judge("--baseline base.json"), (0, Value::Null));
    let text = fleet.run("--baseline base.json --output-type text").out;
    assert_eq!(
        text,
        "1 host: 0 passed, 0 failed, 1 with only known failures; 1 unchanged since the baseline\n"
    );

    fleet.offer(",aes128-cbc");
    let ran = fleet.run("--baseline base.json");
    let report = ran.reports().remove(0);
    assert_eq!(
        (ran.status, &report["verdict"], &report["findings"]),
        (0, &"known".into(), &json!([]))
    );
    assert_eq!(report["changes"]["gone"][0]["items"], json!(["encryption/aes192-cbc"]));
    let fields = &report["changes"]["fields"];
    assert_eq!(fields["encryption_algorithms_server_to_client"], "lost aes192-cbc");
    fleet.run("--baseline base.json -o report.sarif");
    assert_eq!(need!(sarif(&fleet.dir))["results"][0]["baselineState"], "absent");

    // As many failures as before, of the same check. Running it again does not make it known.
    fleet.offer(",aes128-cbc,aes256-cbc");
    let before = fleet.dir.read("base.json");
    assert_eq!(fleet.judge("--baseline base.json"), (1, "fail".into()));
    assert_eq!(fleet.dir.read("base.json"), before);
    assert_eq!(fleet.judge("--baseline base.json --update-baseline"), (1, "fail".into()));
    assert_eq!(fleet.run("--baseline base.json -o report.xml").status, 0);
    assert_eq!(need!(junit(&fleet.dir))["cases"][0]["name"], "unchanged since the baseline");

    // The same failure is news on another host.
    let other = fleet.sshd.listen();
    let ran = fleet.dir.run(&format!("ssh -u -T 60 -P policy -t {other} --baseline base.json"));
    assert_eq!((ran.status, &ran.reports()[0]["changes"]["new"]), (1, &true.into()));
    assert!(ran.err.contains(&format!("{} is in the baseline, and was not", fleet.endpoint)));
}

#[test]
fn a_baseline_excuses_neither_what_is_unknown_nor_a_waiver_that_has_ended() {
    let fleet = need!(Fleet::new(",aes128-cbc"));
    fleet.waive("*", ONE, "2999-01-01");
    fleet.run("-o plain.json");
    fleet.run("--waivers waivers -o waived.json");
    assert_eq!(fleet.judge("--waivers waivers --baseline waived.json"), (0, Value::Null));
    assert_eq!(fleet.judge("--baseline waived.json"), (1, "fail".into()));
    fleet.waive("*", ONE, "2001-01-01");
    assert_eq!(fleet.judge("--waivers waivers --baseline plain.json"), (1, "fail".into()));

    fleet.run("--fingerprint-db keys");
    fleet.dir.write("down", "");
    for _ in 0..2 {
        let ran = fleet.run("--baseline plain.json --update-baseline");
        let report = ran.reports().remove(0);
        assert_eq!((ran.status, &report["verdict"]), (1, &"incomplete".into()));
        assert_eq!(report["changes"], json!({"new": false, "gone": [], "fields": {}}));
    }
    std::fs::remove_file(fleet.dir.path("down")).unwrap();

    // A key that has changed reads the same whoever holds the new one.
    fleet.sshd.use_keys(&["ed25519-256-other"]);
    fleet.offer("");
    fleet.run("--fingerprint-db keys -o changed.json");
    let earlier: Value = serde_json::from_str(&fleet.dir.read("changed.json")).unwrap();
    assert_eq!(checks(&earlier[0], "failure"), ["changed_keys"]);
    let message = &earlier[0]["findings"][0]["message"];
    let waiver = json!({"target": "*", "check": "changed_keys", "message": message, "reason": "a", "expires": "2999-01-01"});
    fleet.dir.write("waivers", json!([waiver]).to_string());
    let words = "--fingerprint-db keys --baseline changed.json --waivers waivers";
    assert_eq!(fleet.judge(words), (1, "fail".into()));
}

#[test]
fn what_cannot_be_a_baseline_is_refused() {
    let dir = need!(Authority::new()).dir;
    dir.refuses("cert absent.pem --baseline base.json", "--update-baseline makes it");
    dir.run(
        "cert absent.pem --roots root.pem --baseline base.json --update-baseline -o changes.json",
    );
    dir.refuses("cert absent.pem --baseline changes.json", "has only changes");
    dir.refuses("cert absent.pem --baseline base.json -o base.json", "which is an input");
    dir.refuses("cert absent.pem --baseline absent.pem --update-baseline", "which is an input");
    dir.write("letter", "Dear all");
    dir.refuses("cert absent.pem --baseline letter --update-baseline", "not a JSON report");
}

#[test]
fn the_days_that_a_certificate_has_left_are_no_change_but_its_end_is() {
    let ca = need!(Authority::new());
    ca.leaf("a", SUMMER, "DNS:a.test");
    ca.dir.run("cert a.pem --roots root.pem --at 2026-08-20 -o base.json");
    assert!(ca.dir.read("base.json").contains("expires_soon"));
    let ran = ca.dir.run("cert a.pem --roots root.pem --at 2026-08-25 --baseline base.json");
    assert_eq!(ran.reports(), [Value::Null; 0]);
    let ran = ca.dir.run("cert a.pem --roots root.pem --at 2026-09-05 --baseline base.json");
    assert!(ran.status == 1 && checks(&ran.reports()[0], "failure").contains(&"expired"));
    assert_has(&ran.reports()[0]["changes"]["gone"], "expires_soon");
}

#[test]
fn a_page_that_leaks_to_one_more_origin_is_no_longer_excused() {
    let dir = Dir::new();
    let path = dir.path("page");
    let site = Endpoint::new(move |mut stream, _| {
        let head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nReferrer-Policy: unsafe-url";
        let _ = stream.read(&mut [0; 4096]);
        let _ = write!(stream, "{head}\r\n\r\n{}", std::fs::read_to_string(&path).unwrap());
    });
    let (command, first) = (format!("page http://{site}/secret"), "<img src=https://a.test/>");
    dir.write("page", first);
    assert_eq!(dir.run(&format!("{command} -o base.json")).status, 1);
    let what = "check: referrer_leak, items: ['https://a.test'], reason: a, expires: 2999-01-01";
    dir.write("waivers", format!("- {{target: 'http://{site}/*', {what}}}"));
    for (more, status) in [("", 0), ("<img src=https://b.test/>", 1)] {
        dir.write("page", format!("{first}{more}"));
        for flag in ["--waivers waivers", "--baseline base.json"] {
            assert_eq!(dir.run(&format!("{command} {flag}")).status, status, "{flag} {more}");
        }
    }
}

/// It has failures that are known by their items, and by their message.
#[test]
fn a_stored_baseline_still_knows_its_findings() {
    let ((key, sign), dir) = (ed25519_key(), Dir::new());
    let mut mock = Mock::new("ssh-ed25519", fields(&[b"ssh-ed25519", &key]), sign);
    mock.answer = vec![52];
    let endpoint = mock.listen();
    let stored = include_str!("../fixtures/baseline-1.json");
    dir.write("base.json", stored.replace("65000", &endpoint.address.port().to_string()));
    dir.write(
        "policy",
        "forbid: {encryption: [aes256-gcm]}\nrequire: {kex: [mlkem768x25519-sha256]}",
    );
    let command = format!("ssh -u -T 60 -P policy -t {endpoint}");
    let plain = dir.run(&command);
    assert_eq!(
        checks(&plain.reports()[0], "failure"),
        ["no_authentication", "missing_algorithms", "unwanted_algorithms"]
    );

    // Only the key is new.
    let ran = dir.run(&format!("{command} --baseline base.json"));
    let [report] = ran.reports().try_into().unwrap();
    assert_eq!((plain.status, ran.status, &report["verdict"]), (1, 0, &json!("known")));
    assert_eq!([&report["findings"], &report["changes"]["gone"]], [&json!([]); 2]);
}

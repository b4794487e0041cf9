//! Names with several addresses.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::service_api::LOOPBACK;
use crate::service_jobs::{lease, on_both};
use crate::ssh_facts::SCAN;
use crate::support::dns::{A, Dns};
use crate::support::service::Site;
use crate::support::ssh_mock::{Mock, ed25519_key, fields};
use crate::support::{Endpoint, assert_has, checks, unused_address, wait_for};

pub(crate) fn add(dns: &Dns, name: &str, address: SocketAddr) {
    let IpAddr::V4(ip) = address.ip() else { panic!("not IPv4") };
    dns.add(name, A, ip.octets());
}

/// Unused addresses with one port, in rising order.
pub(crate) fn name_with<const N: usize>(dns: &Dns, name: &str) -> [SocketAddr; N] {
    let port = unused_address().port();
    let addresses = [(); N].map(|()| SocketAddr::new(unused_address().ip(), port));
    addresses.iter().for_each(|&address| add(dns, name, address));
    addresses
}

/// It gets an A, or an F if it lets anyone in.
fn mock(is_open: bool) -> Arc<Mock> {
    let (key, sign) = ed25519_key();
    let mut mock = Mock::new("ssh-ed25519", fields(&[b"ssh-ed25519", &key]), sign);
    if is_open {
        mock.answer = vec![52];
    }
    mock.into()
}

/// The address and the grade of each server, from the top.
fn grades(job: &Value) -> Value {
    let all = [job].into_iter().chain(job["other_servers"].as_array().unwrap());
    all.map(|it| json!([it["ip"], it["compliance"]["grade"]])).collect()
}

#[test]
fn a_name_gets_the_reports_of_the_command_with_the_worst_on_top() {
    let (site, dns, good) = (Site::sqlite(), Dns::start(), mock(false));
    let [away, one, twin, mute, open] = name_with(&dns, "pool.test");
    let endpoints = [
        good.listen_at(one),
        good.listen_at(twin),
        Endpoint::at(mute, |stream, _| _ = stream.shutdown(std::net::Shutdown::Write)),
        mock(true).listen_at(open),
    ];
    let target = format!("pool.test:{}", one.port());
    let reports = site.dir.run(&format!("{SCAN} {target} {}", dns.flag)).reports();
    for workers in [1, 0] {
        let server = site.serve(&format!("{LOOPBACK} --workers {workers} {}", dns.flag));
        let _remote =
            (workers == 0).then(|| site.start_worker(&server, &format!("-T 60 {}", dns.flag)));
        let job = server.ended(&server.submit(&target));
        assert_eq!(grades(&job), json!([[open.ip(), "F"], [mute.ip(), null], [one.ip(), "A"]]));
        assert_eq!(
            [&job["status"], &job["compliance"]["compliant"]],
            [&json!("COMPLETED"), &json!(false)]
        );
        let passed = &job["other_servers"][1];
        assert_eq!(
            [&passed["other_ips"], &job["unchecked_ips"]],
            [&json!([twin.ip()]), &json!([away.ip()])]
        );
        for (ours, commands) in [(&job, &reports[2]), (passed, &reports[0])] {
            for field in ["ip", "other_ips", "unchecked_ips", "keys", "compliance", "findings"] {
                assert_eq!(ours[field], commands[field]);
            }
        }

        let page = |path: &str| json!(server.page(path, &format!("Bearer {}", site.user)).text);
        assert_has(&page("/metrics"), "hosts{grade=\"F\"} 1\n");
        assert_has(&page("/metrics"), &format!("host_failures{{host=\"{target}\"}} 2\n"));
        let host = page(&format!("/host?name={target}"));
        assert_has(&host, &format!("At {}: The scan did not finish", mute.ip()));
        assert_has(&host, &format!("{}: A", one.ip()));
        assert_eq!(server.stats()["GRADE_REPORT"]["F"], 2 - workers);
    }
    assert_eq!(endpoints.each_ref().map(Endpoint::connections), [3; 4]);
}

#[test]
fn a_name_passes_without_an_address_that_is_down_but_not_without_one_that_is_forbidden() {
    let (site, dns, good) = (Site::sqlite(), Dns::start(), mock(false));
    let [first, inside, down, last] = name_with(&dns, "all.test");
    let [first_seen, _inside, last_seen] = [first, inside, last].map(|it| good.listen_at(it));
    [inside, down].into_iter().for_each(|address| add(&dns, "ours.test", address));
    add(&dns, "down.test", down);
    let server = site.serve(&format!("-T 60 --allow {},{} {}", inside.ip(), down.ip(), dns.flag));
    let scan = |name| server.ended(&server.submit(format!("{name}:{}", inside.port())));

    let job = scan("ours.test");
    assert_eq!(grades(&job), json!([[inside.ip(), "A"]]));
    assert!(checks(&job, "warning").contains(&"unchecked_address"));
    let job = scan("down.test");
    assert_eq!(
        [grades(&job), job["unchecked_ips"].clone()],
        [json!([[down.ip(), null]]), json!([])]
    );
    assert_has(&job["error"], &format!("cannot connect to {down}"));

    let job = scan("all.test");
    assert_eq!(grades(&job), json!([[first.ip(), null], [last.ip(), null], [inside.ip(), "A"]]));
    assert_eq!(job["status"], "ERRORED");
    assert_has(&job["error"], &format!("{} is not in this server's allow-list", first.ip()));
    assert_eq!([first_seen.connections(), last_seen.connections()], [0, 0]);
}

#[test]
fn each_address_has_leases_of_its_own_and_a_worker_that_reads_only_target_gets_them_all() {
    let dns = Dns::start();
    let [one, two, lost] = name_with(&dns, "pool.test");
    let stored: Value = serde_json::from_str(include_str!("../fixtures/audit-1.json")).unwrap();
    let facts = |address: SocketAddr, method: &str| {
        let mut facts = stored["result"].clone();
        (facts["ip"], facts["port"]) = (json!(address.ip()), json!(address.port()));
        facts["auth_methods"] = json!([method]);
        json!([facts]).to_string()
    };
    on_both(|site| {
        let flags = format!("{LOOPBACK} --workers 0 --attempts 1 {}", dns.flag);
        let server = site.serve(&flags);
        let uuid = server.submit(format!("pool.test:{}", one.port()));
        let later = server.submit(one);
        let take = || server.ok("GET /work", &site.worker, "")["work"].take();
        let give = |facts: String| {
            server.call(&format!("POST /work/results/w/{uuid}"), &site.worker, &facts)
        };

        assert_eq!(take()["sockets"], json!([one]));
        give(facts(two, "publickey")).is(400, "not those of the job");
        assert_eq!(give(facts(one, "publickey")).status, 200);
        assert_eq!(
            (&server.job(&uuid)["status"], server.states()),
            (&json!("QUEUED"), [2, 0, 0, 0])
        );
        give(facts(two, "publickey")).is(409, "does not hold");
        assert_eq!(take()["target"], json!(two.ip()));
        // A result that comes again changes nothing, and does not end the next lease.
        assert_eq!(give(facts(one, "none")).status, 200);
        assert_eq!(server.job(&uuid)["status"], "RUNNING");
        assert_eq!(give(facts(two, "none")).status, 200);

        // The scans so far outlive the server, and the worker of the last address.
        drop(server);
        let server = site.serve(&format!("{flags} --lease 0.001"));
        assert_eq!(lease(site, &server, "dies")["target"], json!(lost.ip()));
        assert_eq!(lease(site, &server, "next")["uuid"], later);
        let job = wait_for("the lease to end", || {
            server.ok("GET /work", &site.worker, "");
            Some(server.job(&uuid)).filter(|job| job["status"] == "COMPLETED")
        });
        assert_eq!(grades(&job), json!([[two.ip(), "F"], [lost.ip(), null], [one.ip(), "A"]]));
        assert_has(&job["other_servers"][0]["error"], "no worker gave a result in 1 attempt");
    });
}

#[test]
fn the_last_of_32_addresses_counts_and_more_are_refused() {
    let (site, dns, good) = (Site::sqlite(), Dns::start(), mock(false));
    let [spare, rest @ .., open] = name_with::<33>(&dns, "over.test");
    let _endpoints = (rest.map(|it| good.listen_at(it)), mock(true).listen_at(open));
    let unseen = good.listen_at(spare);
    rest.into_iter().chain([open]).for_each(|address| add(&dns, "full.test", address));
    let server = site.serve(&format!("{LOOPBACK} {}", dns.flag));
    let [full, over] = ["full", "over"].map(|name| format!("{name}.test:{}", open.port()));
    let command = |target| site.dir.run(&format!("{SCAN} {target} -u {}", dns.flag));

    let job = server.ended(&server.submit(&full));
    assert_eq!(grades(&job), json!([[open.ip(), "F"], [rest[0].ip(), "A"]]));
    assert_eq!(command(&full).reports()[1]["compliance"]["grade"], "F");
    server.call("POST /scan", &site.user, &format!("target={over}")).is(400, "over 32 addresses");
    let ran = command(&over);
    assert_has(&ran.reports()[0]["error"], "over 32 addresses");
    assert_eq!((ran.status, unseen.connections()), (1, 0));
}

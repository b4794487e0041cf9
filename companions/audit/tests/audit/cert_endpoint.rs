//! `cert`, on OpenSSL's servers.

use std::io::{Read, Write};
use std::net::{SocketAddr, SocketAddrV4, TcpStream};

use serde_json::json;

use crate::cert::{CERT, failures};
use crate::service_names::{add, name_with};
use crate::support::certificates::{Authority, IS_CA, SUMMER};
use crate::support::dns::{A, Dns};
use crate::support::{Endpoint, assert_has, checks, need, unused_address};

const PAST: [&str; 2] = ["20260401000000", "20260601000000"];
const RSA_PSS: &str = "RSA-PSS -pkeyopt rsa_keygen_bits:2048";

#[test]
fn an_endpoint_is_asked_by_name_and_its_whole_chain_is_checked() {
    let (ca, dns) = (need!(Authority::new()), Dns::start());
    ca.issue("sub", "/CN=sub", "root", ["20200101000000", "20260801000000"], IS_CA);
    ca.issue("a", "/CN=a", "sub", SUMMER, "subjectAltName=DNS:a.test");
    ca.leaf("b", SUMMER, "DNS:b.test");
    for version in ["-tls1_2", "-tls1_3", "-tls1_3 -groups P-384", "-tls1_3 -groups P-521"] {
        let (_server, address) = ca.serve(&format!(
            "-www {version} -cert a.pem -cert_chain sub.pem -servername b.test -cert2 b.pem -key2 key.pem"
        ));
        dns.remove(A);
        dns.add("a.test", A, address.ip().octets());

        let report =
            ca.dir.one(&format!("{CERT} https://a.test:{}/page {}", address.port(), dns.flag));
        assert_eq!(
            (&report["compliant"], &report["certificates"][1]["role"]),
            (&json!(true), &json!("subordinate"))
        );
        assert_eq!(failures(&ca, &format!("{CERT} -t {address} --name b.test")), "");
        assert_eq!(failures(&ca, &format!("{CERT} {address}")), "name_mismatch");
        assert_eq!(
            failures(
                &ca,
                &format!("cert -T 60 --roots root.pem --at 2026-08-02 {address} --name a.test")
            ),
            "expired"
        );
    }
    let not_tls = Endpoint::saying("SSH-2.0-Test\r\n");
    assert_has(&ca.dir.one(&format!("{CERT} {not_tls}"))["error"], "no TLS 1.2 or 1.3 handshake");
    let silent =
        Endpoint::new(|mut stream, _| _ = std::io::copy(&mut stream, &mut std::io::sink()));
    assert_has(
        &ca.dir.one(&format!("cert --roots root.pem -T 0.3 {silent}"))["error"],
        "timed out",
    );
}

fn verdict(ca: &Authority, flags: &str) -> String {
    let (_server, address) = ca.serve(&format!("-www -cipher DEFAULT:@SECLEVEL=0 {flags}"));
    failures(ca, &format!("{CERT} {address} --name a.test"))
}

#[test]
fn the_verdict_names_the_real_cause_in_either_version() {
    let ca = need!(Authority::new());
    ca.new_key("pss", RSA_PSS);
    ca.new_key("small", "RSA -pkeyopt rsa_keygen_bits:1024");
    ["a", "pss", "small"].iter().for_each(|name| ca.leaf(name, SUMMER, "DNS:a.test"));
    ca.issue("old", "/CN=a.test", "root", SUMMER, "");
    ca.issue("ca", "/CN=ca", "root", SUMMER, "basicConstraints=CA:TRUE\nsubjectAltName=DNS:a.test");
    for version in ["-tls1_2", "-tls1_3"] {
        for (flags, expected) in [
            ("-cert a.pem -Verify 1", ""),
            ("-cert pss.pem -key pss.key", ""),
            ("-cert pss.pem -key pss.key -Verify 1", ""),
            ("-cert small.pem -key small.key", "weak_key"),
            ("-cert old.pem", "old_version no_names name_mismatch"),
            ("-cert ca.pem", "ca_as_leaf"),
        ] {
            assert_eq!(verdict(&ca, &format!("{version} {flags}")), expected, "{version} {flags}");
        }
    }
    let (_server, address) = ca.serve("-www -cert a.pem -Verify 1");
    let report = ca.dir.one(&format!("{CERT} {address} --name a.test"));
    assert!(checks(&report, "info").contains(&"client_certificate"));
    ca.dir.refuses(&format!("{CERT} {address} --client"), "--client is for files");
}

#[test]
fn every_address_and_both_kinds_of_key_are_checked() {
    let (ca, dns) = (need!(Authority::new()), Dns::start());
    ca.new_key("rsa", "RSA");
    ca.leaf("a", SUMMER, "DNS:a.test");
    ca.leaf("old", PAST, "DNS:a.test");
    for (dates, name, expected) in
        [(SUMMER, "DNS:a.test", ""), (PAST, "DNS:a.test", "expired"), (PAST, "DNS:b.test", "")]
    {
        ca.leaf("rsa", dates, name);
        for version in ["-tls1_2", "-tls1_3"] {
            let flags = format!("{version} -cert a.pem -dcert rsa.pem -dkey rsa.key");
            assert_eq!(verdict(&ca, &flags), expected, "{version} {name}");
        }
    }

    let (_good, address) = ca.serve("-www -cert a.pem");
    let SocketAddr::V4(other) = unused_address() else { panic!("not IPv4") };
    let other = SocketAddrV4::new(*other.ip(), address.port());
    [address, other].iter().for_each(|each| dns.add("a.test", A, each.ip().octets()));
    let report = || ca.dir.one(&format!("{CERT} a.test:{} {}", address.port(), dns.flag));
    assert_eq!(checks(&report(), "warning"), ["unchecked_address"]);
    for (flags, expected, others) in
        [("-cert a.pem", "", 0), ("-nocert", "incomplete", 0), ("-cert old.pem", "expired", 1)]
    {
        let _other = ca.serve_at(other, &format!("-www {flags}"));
        let report = report();
        assert_eq!(checks(&report, "failure").join(" "), expected);
        assert_eq!(report["other_chains"].as_array().unwrap().len(), others);
        assert_eq!(
            report["findings"][0].to_string().contains(&other.to_string()),
            !expected.is_empty()
        );
    }
}

#[test]
fn no_address_is_left_out_of_a_verdict() {
    let (ca, dns) = (need!(Authority::new()), Dns::start());
    let addresses = name_with::<33>(&dns, "many.test");
    let port = addresses[0].port();
    let endpoints = addresses.map(|address| Endpoint::at(address, |_, _| {}));
    let report = ca.dir.one(&format!("{CERT} many.test:{port} {}", dns.flag));
    assert_has(&report["error"], "over 32 addresses");
    addresses[1..].iter().for_each(|&address| add(&dns, "a.test", address));
    ca.dir.run(&format!("{CERT} a.test:{port} {}", dns.flag));
    assert_eq!(endpoints.iter().map(Endpoint::connections).sum::<usize>(), 32);
}

/// Passes TLS 1.2 on, but flips the last bit of the server's signature.
fn spoiling(server: SocketAddrV4) -> Endpoint {
    Endpoint::new(move |mut client, _| {
        let mut server = TcpStream::connect(server).unwrap();
        let (mut from, mut to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        let mut header = [0; 5];
        while server.read_exact(&mut header).is_ok() {
            let mut body = vec![0; u16::from_be_bytes([header[3], header[4]]).into()];
            server.read_exact(&mut body).unwrap();
            let is_key_exchange = header[0] == 22 && body[0] == 12;
            *body.last_mut().unwrap() ^= u8::from(is_key_exchange);
            let _ = client.write_all(&[&header, &*body].concat());
        }
    })
}

#[test]
fn a_server_must_show_that_it_holds_the_key_even_if_it_wants_a_client_certificate() {
    let ca = need!(Authority::new());
    ca.new_key("pss", RSA_PSS);
    ["a", "pss"].iter().for_each(|name| ca.leaf(name, SUMMER, "DNS:a.test"));
    for flags in ["-cert a.pem", "-cert a.pem -Verify 1", "-cert pss.pem -key pss.key"] {
        let (_server, address) = ca.serve(&format!("-www -tls1_2 {flags}"));
        let found = failures(&ca, &format!("{CERT} {} --name a.test", spoiling(address)));
        assert_eq!(found, "handshake", "{flags}");
    }
}

#[test]
fn a_stapled_revocation_fails_and_so_does_a_missing_staple_that_the_leaf_demands() {
    let ca = need!(Authority::new());
    ca.issue("a", "/CN=a", "root", SUMMER, "subjectAltName=DNS:a.test\ntlsfeature=status_request");
    ca.leaf("b", SUMMER, "DNS:a.test");
    ca.run("ca -config settings -keyfile key.pem -cert root.pem -revoke b.pem");
    for (file, name, life) in [("a", "a", ""), ("b", "b", ""), ("fresh", "a", "-nmin 60")] {
        ca.run(&format!(
            "ocsp -index index -CA root.pem -rsigner root.pem -rkey key.pem -issuer root.pem -cert {name}.pem \
             -noverify -respout {file}.ocsp {life}"
        ));
    }
    // OpenSSL makes no response that has expired, so this moves nextUpdate back by a century.
    let mut stale = std::fs::read(ca.dir.path("fresh.ocsp")).unwrap();
    let place = stale.windows(6).position(|it| it == b"\xa0\x11\x18\x0f20").unwrap();
    stale[place + 4..][..2].copy_from_slice(b"19");
    ca.dir.write("stale.ocsp", stale);
    assert_eq!(verdict(&ca, "-cert a.pem -status_file fresh.ocsp"), "");
    assert_eq!(verdict(&ca, "-cert a.pem -status_file stale.ocsp"), "must_staple");
    assert_eq!(verdict(&ca, "-cert a.pem -status_file a.ocsp"), "");
    assert_eq!(verdict(&ca, "-cert a.pem -status_file b.ocsp"), "must_staple");
    assert_eq!(verdict(&ca, "-cert a.pem"), "must_staple");
    assert_eq!(verdict(&ca, "-cert b.pem -status_file b.ocsp"), "revoked");
    assert_eq!(verdict(&ca, "-cert b.pem -status_file b.ocsp -tls1_2"), "revoked");
}

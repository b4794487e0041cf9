//! `cert`, on certificates that OpenSSL makes.

use evenkeel_testkit::Rng;
use serde_json::Value;

use crate::support::certificates::{ALWAYS, Authority, IS_CA, SUMMER};
use crate::support::{assert_has, checks, mutate, need, peer};

pub(crate) const CERT: &str = "cert -T 60 --at 2026-07-01 --roots root.pem";

pub(crate) fn failures(ca: &Authority, words: &str) -> String {
    let ran = ca.dir.run(words);
    let found = checks(&ran.reports()[0], "failure").join(" ");
    assert_eq!(ran.status, i32::from(!found.is_empty()));
    found
}

#[test]
fn expiry_is_judged_at_the_day_or_second_that_is_asked_about() {
    let ca = need!(Authority::new());
    ca.leaf("leaf", SUMMER, "DNS:a.test");
    for (at, severity, check) in [
        ("2026-05-31", "failure", "not_yet_valid"),
        ("2026-06-01T11:59:59Z", "failure", "not_yet_valid"),
        ("2026-06-01", "info", "expiry"),
        ("2026-07-31", "info", "expiry"),
        ("2026-08-01", "warning", "expires_soon"),
        ("2026-08-30 --warn-days 0", "warning", "expires_soon"),
        ("2026-08-30T13:59:59+02:00", "warning", "expires_soon"),
        ("2026-08-30T12:00:00Z", "failure", "expired"),
        ("2026-08-31", "failure", "expired"),
    ] {
        let report = ca.dir.one(&format!("cert leaf.pem --roots root.pem --at {at}"));
        assert_eq!(checks(&report, severity)[0], check, "{at}");
        assert_eq!(report["findings"][0]["severity"], severity, "{at}");
    }
    assert_eq!(failures(&ca, "cert leaf.pem --roots root.pem"), "expired");
    ca.dir.refuses("cert leaf.pem --at 2026-02-30", "write a date like");
}

#[test]
fn names_match_as_in_a_browser() {
    let ca = need!(Authority::new());
    ca.leaf("common.test", SUMMER, "DNS:A.test,DNS:*.b.test,DNS:*.test,DNS:x*.c.test,DNS:xn--bcher-kva.test,DNS:192.0.2.2,IP:192.0.2.1,IP:::1");
    let covers =
        |name: &&str| failures(&ca, &format!("{CERT} common.test.pem --name {name}")).is_empty();
    assert!(
        ["a.TEST", "a.test.", "www.b.test", "bücher.test", "192.0.2.1", "::1", "a.test,x.b.test"]
            .iter()
            .all(covers)
    );
    assert!(
        ![
            "b.test",
            "x.y.b.test",
            "xy.c.test",
            "common.test",
            "192.0.2.2",
            "aa.test",
            "a.test,c.test"
        ]
        .iter()
        .any(covers)
    );
}

/// The dates, the days between them, and the limit.
const LIFETIMES: [([&str; 2], i64, i64); 12] = [
    (["20180302000000", "20200603235959"], 825, 825),
    (["20180302000000", "20200604000000"], 826, 825),
    (["20200831235959", "20220101000000"], 488, 825),
    (["20200901000000", "20211003235959"], 398, 398),
    (["20200901000000", "20211004000000"], 399, 398),
    (["20260314235959", "20270101000000"], 293, 398),
    (["20260315000000", "20260930235959"], 200, 200),
    (["20260315000000", "20261001000000"], 201, 200),
    (["20270315000000", "20270622235959"], 100, 100),
    (["20270315000000", "20270623000000"], 101, 100),
    (["20290315000000", "20290430235959"], 47, 47),
    (["20290315000000", "20290501000000"], 48, 47),
];

/// Runs pkilint's TLS linter once for all the files. Gives the type and the codes of each.
fn pkilint(ca: &Authority, count: usize) -> Option<Vec<String>> {
    let script = format!(
        "import sys\nfrom pkilint.bin.lint_cabf_serverauth_cert import main\nsys.stderr = sys.stdout
for n in range({count}):\n    main(['lint', '-d', '-o', '-s', 'ERROR', f'{{n}}.pem'])\n    print('NEXT')"
    );
    let printed = crate::support::output(ca.dir.tool(peer("python/bin/python")?, "-c").arg(script));
    Some(printed.split("NEXT").take(count).map(String::from).collect())
}

#[test]
fn the_limit_on_validity_follows_the_day_of_issue_and_pkilint_agrees() {
    let ca = need!(Authority::new());
    for (number, (dates, days, limit)) in LIFETIMES.into_iter().enumerate() {
        ca.leaf(&number.to_string(), dates, "DNS:a.test");
        let report = ca.dir.one(&format!("{CERT} {number}.pem"));
        let leaf = &report["certificates"][0];
        assert_eq!([&leaf["validity_days"], &leaf["validity_limit_days"]], [days, limit]);
        assert_eq!(checks(&report, "failure").contains(&"validity_limit"), days > limit);
    }
    assert_eq!(failures(&ca, &format!("{CERT} 7.pem --private")), "");
    ca.issue(
        "mail",
        "/CN=mail",
        "root",
        ["20260101000000", "20290101000000"],
        "extendedKeyUsage=emailProtection",
    );
    assert_eq!(failures(&ca, &format!("{CERT} mail.pem")), "");
    ca.leaf("backdated", ["20170101000000", "20370101000000"], "DNS:a.test");
    assert_eq!(failures(&ca, &format!("{CERT} backdated.pem")), "validity_limit");

    // It knows no limit from before September 2020.
    for (theirs, (_, days, limit)) in
        need!(pkilint(&ca, LIFETIMES.len())).iter().zip(LIFETIMES).skip(3)
    {
        assert_eq!(theirs.contains("validity_period_exceeds"), days > limit, "{days}: {theirs}");
    }
}

#[test]
fn a_subordinate_is_constrained_only_with_all_that_its_uses_need_and_pkilint_agrees() {
    let ca = need!(Authority::new());
    let (dns, directory) = ("permitted;DNS:a.test", "permitted;dirName:directory");
    let (v4, v6) = ("excluded;IP:0.0.0.0/0.0.0.0", "excluded;IP:0:0:0:0:0:0:0:0/0:0:0:0:0:0:0:0");
    let cases = [
        ("serverAuth", vec![dns, v4, v6, directory], ""),
        ("serverAuth", vec![dns, "permitted;IP:192.0.2.0/255.255.255.0", v6, directory], ""),
        ("clientAuth", vec![], ""),
        ("", vec![], "no extended key usage"),
        ("serverAuth", vec![], "DNS names"),
        ("serverAuth", vec![v4, v6, directory], "DNS names"),
        ("serverAuth", vec![dns, v6, directory], "IPv4"),
        ("serverAuth", vec![dns, v4, directory], "IPv6"),
        ("serverAuth", vec![dns, v4, v6], "directoryName"),
        // pkilint's profile for TLS has no say on the rest.
        ("", vec![dns, v4, v6, directory], "no extended key usage"),
        ("anyExtendedKeyUsage", vec![dns, v4, v6, directory], "anyExtendedKeyUsage"),
        ("serverAuth", vec!["excluded;DNS:a.test", v4, v6, directory], "DNS names"),
        ("serverAuth", vec![dns, "permitted;IP:0.0.0.0/0.0.0.0", v6, directory], "IPv4"),
        ("serverAuth", vec![dns, "excluded;IP:10.0.0.0/255.0.0.0", v6, directory], "IPv4"),
        ("emailProtection", vec![dns], "rfc822Name"),
        ("emailProtection", vec!["permitted;email:a.test"], ""),
    ];
    for (number, (usage, limits, missing)) in cases.iter().enumerate() {
        let line = |name: &str, value: &str| {
            if value.is_empty() { String::new() } else { format!("{name}={value}\n") }
        };
        let extensions =
            [IS_CA, &line("extendedKeyUsage", usage), &line("nameConstraints", &limits.join(","))]
                .concat();
        ca.issue(&number.to_string(), "/O=Test/CN=sub", "root", ALWAYS, &extensions);
        let report = ca.dir.one(&format!("{CERT} {number}.pem"));
        assert_eq!(
            report["certificates"][0]["technically_constrained"],
            missing.is_empty(),
            "{extensions}"
        );
        assert_has(&report["findings"][2], missing);
    }
    assert_eq!(
        ca.dir.one(&format!("{CERT} root.pem"))["certificates"][0]["technically_constrained"],
        Value::Null
    );

    for (theirs, (_, _, missing)) in need!(pkilint(&ca, 9)).iter().zip(&cases) {
        let is_whole = theirs.contains("-CONSTRAINED-TLS-CA")
            && !theirs.contains("incomplete_name_constraints");
        assert_eq!(
            is_whole || theirs.contains("NON-TLS-CA"),
            missing.is_empty(),
            "{missing}: {theirs}"
        );
    }
}

#[test]
fn a_distrusted_issuer_is_found_anywhere_in_the_chain_and_by_the_leafs_date() {
    let ca = need!(Authority::new());
    let chain = |organization: &str, start: &str, flags: &str| {
        ca.issue("top", &format!("/O={organization}/CN=top"), "top", ALWAYS, IS_CA);
        ca.issue("sub", "/O=Reseller/CN=sub", "top", ALWAYS, IS_CA);
        ca.issue("leaf", "/CN=leaf", "sub", [start, "20260801000000"], "subjectAltName=DNS:a.test");
        ca.join("chain.pem", "leaf sub");
        failures(&ca, &format!("{CERT} --roots top.pem --private chain.pem {flags}"))
    };
    assert_eq!(chain("Entrust, Inc.", "20241111235959", ""), "");
    assert_eq!(chain("Entrust, Inc.", "20241112000000", ""), "distrusted_issuer");
    assert_eq!(chain("Entrust Limited", "20260101000000", ""), "");
    assert_eq!(chain("THAWTE, INC.", "20100101000000", ""), "distrusted_issuer");
    assert_eq!(chain("行政院", "20260101000000", ""), "distrusted_issuer");
    ca.dir.write("own.yml", "- organizations: [Old*]\n  reason: we retired it");
    assert_eq!(chain("Old Office", "20260101000000", "--distrusted own.yml"), "distrusted_issuer");
    ca.dir.write("own.yml", "- organization: [Old*]");
    ca.dir.refuses("cert chain.pem --roots root.pem --distrusted own.yml", "unknown field");
}

#[test]
fn files_may_be_der_or_pem_as_people_save_it_and_others_fail_with_the_cause() {
    let ca = need!(Authority::new());
    ca.leaf("leaf", SUMMER, "DNS:a.test");
    ca.issue("odd", "/CN=odd", "root", SUMMER, "basicConstraints=DER:0500");
    ca.run("x509 -in leaf.pem -outform DER -out leaf.der");
    let (pem, der) = (ca.dir.read("leaf.pem"), std::fs::read(ca.dir.path("leaf.der")).unwrap());
    let fingerprint = ca.run("x509 -in leaf.pem -noout -fingerprint -sha256").to_lowercase();
    let report = |bytes: &[u8]| {
        ca.dir.write("file", bytes);
        ca.dir.one(&format!("{CERT} file"))
    };
    let with_key =
        format!("Bag Attributes\n{}{}", ca.dir.read("key.pem"), pem.replace('\n', "\r\n  "));
    let wide: Vec<_> = format!("\u{feff}{pem}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [&der, pem.as_bytes(), with_key.as_bytes(), &wide, pem.replace('\n', " ").as_bytes()]
    {
        assert!(fingerprint.contains(report(bytes)["certificates"][0]["sha256"].as_str().unwrap()));
    }
    for (bytes, cause) in [
        (&b""[..], "it is empty"),
        (format!("{}{pem}", &pem[1..]).as_bytes(), "first line of a certificate is damaged"),
        (format!("{}{pem}", pem.replace(" CERT", " TRUSTED CERT")).as_bytes(), "must unpack"),
        (ca.dir.read("odd.pem").as_bytes(), "basicConstraints extension is malformed"),
        (b"hello", "neither PEM nor DER"),
        (&wide[2..], "UTF-16 without a byte order mark"),
        (&der[..200], "cut short"),
        (&pem.as_bytes()[..200], "certificate 1 is cut short"),
        (
            format!("{pem}{}", pem.replace("MII", "M?I")).as_bytes(),
            "certificate 2 is not valid Base64",
        ),
        (pem.replacen("MII", "AII", 1).as_bytes(), "certificate 1 is damaged"),
        (ca.dir.read("key.pem").as_bytes(), "holds \"PRIVATE KEY\""),
        (&vec![b'a'; 5 << 20], "over 4 MiB"),
    ] {
        assert_has(&report(bytes)["error"], cause);
    }
    assert_eq!(failures(&ca, &format!("{CERT} absent.pem")), "incomplete");

    let mut rng = Rng::new(8);
    let mutants = (0..600).map(|_| mutate(&mut rng, &der)).filter(|bytes| *bytes != der);
    let names: Vec<_> = (0..)
        .zip(mutants)
        .map(|(number, bytes)| {
            ca.dir.write(&format!("m{number}"), bytes);
            format!("m{number}")
        })
        .collect();
    let reports = ca.dir.run(&format!("{CERT} --name a.test {}", names.join(" "))).reports();
    assert_eq!(reports.len(), names.len());
    reports.iter().for_each(|report| assert_eq!(report["compliant"], false, "{report}"));
}

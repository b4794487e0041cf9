//! `page` on HTTPS, against what a real Chromium requests from the same pages.
//!
//! Every `.test` name leads to loopback, and no other name resolves.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::sync::{Arc, Mutex};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::Value;

use crate::support::certificates::{ALWAYS, Authority};
use crate::support::dns::{A, Dns};
use crate::support::{Endpoint, Running, checks, find, need, wait_for};

const LAX: &str = "Referrer-Policy: no-referrer-when-downgrade\r\n";
const UPGRADE: &str = "Content-Security-Policy: img-src *, upgrade-insecure-requests\r\n";
const REPORT: &str = "Content-Security-Policy-Report-Only: upgrade-insecure-requests\r\n";
const META: &str = "<meta http-equiv=Content-Security-Policy content=upgrade-insecure-requests>";
const SCRIPT: &str = "<script src=http://HOST></script>";
const BLOCKED: (&str, &str) = ("no request", "mixed_content");
const LEAK: (&str, &str) = ("URL", "referrer_leak");
const ORIGIN: (&str, &str) = ("origin", "");

/// Headers and HTML that name one third party, then what that gets and the check that fails.
type Case = (&'static [&'static str], &'static [&'static str], (&'static str, &'static str));

const CASES: [Case; 31] = [
    (&[LAX], &[SCRIPT], BLOCKED),
    (&[LAX, UPGRADE], &[SCRIPT], LEAK),
    (&[UPGRADE], &[SCRIPT], ORIGIN),
    (&[LAX, REPORT], &[SCRIPT], BLOCKED),
    (&[LAX], &[META, SCRIPT], LEAK),
    (&[LAX], &["<p>", META, SCRIPT], BLOCKED),
    (&[LAX, UPGRADE], &["<iframe src=http://HOST></iframe>"], LEAK),
    (&[], &["<iframe src=http://HOST></iframe>"], BLOCKED),
    (&[], &["<link rel=stylesheet href=http://HOST>"], BLOCKED),
    (&[], &["<img src=http://HOST>"], ORIGIN),
    (&[LAX], &["<img src=http://HOST>"], LEAK),
    (&[LAX], &["<img srcset=http://HOST>"], BLOCKED),
    (&[LAX], &["<input type=image src=http://HOST>"], LEAK),
    (&[LAX], &["<video poster=http://HOST></video>"], LEAK),
    (&[LAX], &["<body background=http://HOST>"], LEAK),
    (&[LAX], &["<svg><image href=http://HOST /></svg>"], LEAK),
    (&[LAX], &["<link rel=preload as=image href=http://HOST>"], LEAK),
    (&[LAX], &["<p style='background: url(http://HOST)'>a"], LEAK),
    (&[LAX], &["<style>@media all { p { background: image-set('//HOST' 1x) } }</style><p>a"], LEAK),
    (&[LAX], &["<style>@import 'https://HOST';</style>"], LEAK),
    (&[], &["<style>@import url('http://HOST');</style>"], BLOCKED),
    (
        &[],
        &[
            "<style>@font-face { font-family: a; src: url(http://HOST) } p { font-family: a }</style><p>a",
        ],
        BLOCKED,
    ),
    (&[LAX], &["<iframe srcdoc='<img src=//HOST>'></iframe>"], LEAK),
    (
        &[],
        &["<iframe srcdoc='<meta name=referrer content=unsafe-url><img src=//HOST>'></iframe>"],
        LEAK,
    ),
    (&["Link: <//HOST>; rel=preload; as=script\r\n"], &[], ORIGIN),
    (
        &[LAX, "Link: </a,b>; title=\"<c>, \\\"d\", <//HOST>; REL=\"x preload\"; as=style\r\n"],
        &[],
        LEAK,
    ),
    (
        &[LAX, "Link: <//HOST>; rel=preload; as=script\r\n"],
        &["<meta name=referrer content=never>"],
        LEAK,
    ),
    (&[LAX, UPGRADE, "Link: <http://HOST>; rel=preload; as=script\r\n"], &[], LEAK),
    (&["Link: <http://HOST>; rel=preload; as=script\r\n"], &[], BLOCKED),
    (&["Link: <//HOST>; rel=preload; as=image; referrerpolicy=unsafe-url\r\n"], &[], LEAK),
    (&[LAX, "Link: <//HOST>; rel=canonical\r\n"], &[], ("no request", "")),
];

/// The `Referer` that each host got.
type Seen = Arc<Mutex<BTreeMap<String, String>>>;

/// Serves case N at `/N`, with `cN.test` as its third party, and all of them in frames at `/all`.
fn site(ca: &Authority, cases: &'static [Case], seen: Seen) -> Endpoint {
    ca.leaf("shop", ALWAYS, "DNS:shop.test");
    let chain = vec![CertificateDer::from_pem_file(ca.dir.path("shop.pem")).unwrap()];
    let config =
        rustls::ServerConfig::builder_with_provider(evenkeel_rustls::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(chain, PrivateKeyDer::from_pem_file(ca.dir.path("key.pem")).unwrap());
    let config = Arc::new(config.unwrap());
    Endpoint::new(move |stream, _| {
        let port = stream.local_addr().unwrap().port();
        let mut tls = rustls::StreamOwned::new(
            rustls::ServerConnection::new(config.clone()).unwrap(),
            stream,
        );
        let lines = BufReader::new(&mut tls).lines().map_while(Result::ok);
        let head: Vec<_> =
            lines.take_while(|line| !line.is_empty()).map(|line| line.to_lowercase()).collect();
        let field = |name| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
        let host = field("host: ").split('.').next().unwrap();
        seen.lock().unwrap().insert(host.into(), field("referer: ").into());
        let path = field("get /").split(['?', ' ']).next().unwrap();
        let (headers, html) = match path.parse::<usize>() {
            Ok(number) => {
                let fill = |parts: &[&str]| {
                    parts.concat().replace("HOST", &format!("c{number}.test:{port}/"))
                };
                (fill(cases[number].0), fill(cases[number].1))
            }
            _ if path == "all" => {
                let frames = (0..cases.len())
                    .map(|number| format!("<iframe src=/{number}?age=40></iframe>"));
                let done = format!("<body onload=\"fetch('//done.test:{port}')\">");
                (String::new(), done + &frames.collect::<String>())
            }
            _ => Default::default(),
        };
        let head = format!(
            "Connection: close\r\nContent-Type: text/html\r\nContent-Length: {}",
            html.len()
        );
        let _ = write!(tls, "HTTP/1.1 200 OK\r\n{head}\r\n{headers}\r\n{html}");
    })
}

fn reports(ca: &Authority, site: &Endpoint, count: usize) -> Vec<Value> {
    let (dns, port) = (Dns::start(), site.address.port());
    dns.add("shop.test", A, [127, 0, 0, 1]);
    let urls: String =
        (0..count).map(|n| format!("https://shop.test:{port}/{n}?age=40 ")).collect();
    ca.dir.run(&format!("page -T 60 --server-ca root.pem {} {urls}", dns.flag)).reports()
}

fn describe(referer: Option<&str>) -> &'static str {
    match referer {
        None => "no request",
        Some("") => "nothing",
        Some(url) if url.ends_with("?age=40") => "URL",
        Some(_) => "origin",
    }
}

/// Whether docs/companions/webpolicy.md says that Chromium sends less than the standards allow.
fn is_listed(html: &str) -> bool {
    html.contains("background:") || html.contains("<iframe src=http:")
}

#[track_caller]
fn assert_reported(report: &Value, (headers, html, expected): &Case) {
    let referer =
        report["third_parties"].get(0).map(|it| it["referer"].as_str().unwrap_or_default());
    assert_eq!(
        (describe(referer), &*checks(report, "failure").join(" ")),
        *expected,
        "{headers:?} {html:?}"
    );
}

#[test]
fn upgrades_preloads_styles_and_mixed_content_fare_as_in_chromium() {
    let (ca, seen) = (need!(Authority::new()), Seen::default());
    let site = site(&ca, &CASES, seen.clone());
    let reports = reports(&ca, &site, CASES.len());
    assert_eq!(reports.len(), CASES.len());
    reports.iter().zip(&CASES).for_each(|(report, case)| assert_reported(report, case));

    let flags = format!(
        "--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking --no-proxy-server \
         --remote-debugging-port=0 --ignore-certificate-errors --user-data-dir=profile https://shop.test:{}/all",
        site.address.port()
    );
    let mut command = ca.dir.tool(need!(find("chromium")), &flags);
    command.arg("--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND");
    let got = |host: &str| describe(seen.lock().unwrap().get(host).map(String::as_str));
    // By then every frame has loaded.
    let _browser = Running::until(&mut command, |_| got("done") != "no request");
    let mut differences = Vec::new();
    for (number, (headers, html, (expected, _))) in CASES.iter().enumerate() {
        let theirs = || got(&format!("c{number}"));
        // A preload does not hold a frame's loading up.
        wait_for(&format!("{headers:?} {html:?}"), || {
            (theirs() != "no request" || *expected == "no request").then_some(())
        });
        let agrees = theirs() == *expected || (*expected == "URL" && is_listed(&html.concat()));
        differences.extend((!agrees).then(|| format!("{headers:?} {html:?}: {}", theirs())));
    }
    assert_eq!(differences, [""; 0]);
}

/// These need a click, or an address that is not loopback.
const UNCOMPARED: [Case; 7] = [
    (&[], &["<form action=http://HOST></form>"], ("nothing", "insecure_form")),
    (&[], &["<button formaction=http://HOST></button>"], ("nothing", "insecure_form")),
    (&[], &["<a download href=http://HOST></a>"], ("nothing", "insecure_download")),
    (&[LAX, UPGRADE], &["<a href=http://HOST></a>"], ("nothing", "")),
    (&[], &["<a href=http://HOST target=a></a><iframe name=a></iframe>"], BLOCKED),
    (&[], &["<img src=http://192.0.2.1>"], BLOCKED),
    (&[], &["<a href=/ ping=//HOST></a>"], ("nothing", "")),
];

#[test]
fn forms_and_downloads_in_the_clear_fail_and_a_plain_link_does_not() {
    let ca = need!(Authority::new());
    let reports = reports(&ca, &site(&ca, &UNCOMPARED, Seen::default()), UNCOMPARED.len());
    assert_eq!(reports.len(), UNCOMPARED.len());
    reports.iter().zip(&UNCOMPARED).for_each(|(report, case)| assert_reported(report, case));
}

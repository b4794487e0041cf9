//! One host: one of its scans in full, and what changed from each scan to the next.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use axum::http::StatusCode;
use serde_json::Value;

use super::{Query, ROWS, badge, document, href, shortened, time};
use crate::report::html::{definitions, escape, list};
use crate::report::{Finding, INCOMPLETE};
use crate::service::database::Database;
use crate::service::history::{self, Scan, Summary};
use crate::service::refusal::Refusal;
use crate::text::printable;

pub(in crate::service) fn page(database: &Database, query: &Query) -> Result<String> {
    let absent = || Refusal::new(StatusCode::NOT_FOUND, "there is no such result");
    // PostgreSQL takes no NUL.
    let [name, uuid] = ["name", "uuid"].map(|name| query.get(name).map(printable));
    let name = name.ok_or_else(absent)?;
    // The last row is compared with those that follow it.
    let scans = history::of_host(database, &name, (query.page() - 1) * ROWS, 2 * ROWS)?;
    let uuid = uuid.or(scans.first().map(|scan| scan.uuid.clone())).ok_or_else(absent)?;
    let (shown, report) = history::find(database, &name, &uuid)?.ok_or_else(absent)?;
    let report = serde_json::from_str(&report).context("a result is damaged")?;

    let is_last = query.page() == 1 && scans.first().is_some_and(|last| last.uuid == uuid);
    let last = format!(" <a {}>Show the last</a>", href("host", &[("name", &name)]));
    let line = |finding: &Finding| (finding.severity.label(), finding.message.clone());
    let rows = (0..scans.len().min(ROWS)).map(|index| row(&scans[index..], &uuid, query));
    let body = format!(
        "<h1>{} {}</h1>\n<p>{} scan, of {}.{}</p>\n<div id=\"findings\">{}</div>\n{}\n\
         <h2>History</h2>\n<div class=\"wide\"><table id=\"history\">\n\
         <tr><th>Scan<th>Grade<th>Address<th>Since the last scan that finished\n{}</table></div>\n{}",
        badge(shown.summary.grade.as_deref()),
        escape(&name),
        if is_last { "The last" } else { "An earlier" },
        time(shown.finished),
        if is_last { "" } else { &last },
        list(shown.summary.findings.iter().map(line)),
        definitions(facts(&report)),
        rows.collect::<String>(),
        query.pager("host", &["name"], scans.len() > ROWS),
    );
    Ok(document(&name, &body))
}

fn facts(report: &Value) -> Vec<(&'static str, Vec<String>)> {
    let text = |value: &Value| {
        Vec::from_iter(value.as_str().unwrap_or_default().lines().map(String::from))
    };
    let names = |fields: &[&str]| {
        let mut all = Vec::new();
        for name in fields.iter().flat_map(|&field| report[field].as_array()).flatten() {
            all.extend(name.as_str().filter(|name| !all.contains(name)));
        }
        text(&all.join(", ").into())
    };
    let both_ways = |kind: &str| {
        names(&[
            &format!("{kind}_algorithms_client_to_server"),
            &format!("{kind}_algorithms_server_to_client"),
        ])
    };
    let key = |(family, key): (&String, &Value)| {
        let fingerprint = key["fingerprints"]["openssh"].as_str().unwrap_or_default();
        format!("{family} {} {fingerprint}", key["length"])
    };
    let server = |other: &Value| {
        let grade = other["compliance"]["grade"].as_str().unwrap_or("not scanned");
        format!("{}: {grade}", other["ip"].as_str().unwrap_or_default())
    };
    let all = [
        ("address", text(&report["ip"])),
        ("addresses that answer alike", names(&["other_ips"])),
        (
            "other servers",
            report["other_servers"].as_array().into_iter().flatten().map(server).collect(),
        ),
        ("name", text(&report["hostname"])),
        ("policy", text(&report["compliance"]["policy"])),
        ("banner", text(&report["server_banner"])),
        ("host keys", report["keys"].as_object().into_iter().flatten().map(key).collect()),
        ("signatures", names(&["server_host_key_algorithms"])),
        ("key exchange", names(&["key_algorithms"])),
        ("ciphers", both_ways("encryption")),
        ("MACs", both_ways("mac")),
        ("compression", both_ways("compression")),
        ("authentication", names(&["auth_methods"])),
        ("sshd_config", text(&report["sshd_config"])),
        ("uuid", text(&report["uuid"])),
    ];
    all.into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
}

/// For the first of `scans`.
fn row(scans: &[Scan], shown: &str, query: &Query) -> String {
    let Scan { host, uuid, finished, summary } = &scans[0];
    let before = scans[1..].iter().map(|scan| &scan.summary).find(|it| it.grade.is_some());
    let changes = match before {
        _ if summary.grade.is_none() => {
            let cause = summary.findings.iter().find(|finding| finding.check == INCOMPLETE);
            escape(&shortened(cause.map_or("", |finding| &finding.message)))
        }
        Some(before) => changes(before, summary),
        None => "<small>nothing to compare with</small>".into(),
    };
    let page = query.page().to_string();
    format!(
        "<tr{}><td><a {}>{}</a><td>{}<td class=\"name\">{}<td>{changes}\n",
        if uuid == shown { " aria-current=\"true\"" } else { "" },
        href("host", &[("name", host), ("uuid", uuid), ("page", &page)]),
        time(*finished),
        badge(summary.grade.as_deref()),
        escape(&summary.ip),
    )
}

fn changes(before: &Summary, now: &Summary) -> String {
    let new = now.findings.iter().filter_map(|it| it.without(&before.findings));
    let gone = before.findings.iter().filter_map(|it| it.without(&now.findings));
    let new = new.map(|it| (it.severity.label(), shortened(&it.message)));
    let mut lines: Vec<_> = new.chain(gone.map(|it| ("gone", shortened(&it.message)))).collect();
    let families: BTreeSet<_> = before.keys.keys().chain(now.keys.keys()).collect();
    for family in families.into_iter().filter(|&it| before.keys.get(it) != now.keys.get(it)) {
        lines.push(("changed", shortened(&format!("The {family} host key"))));
    }
    if before.banner != now.banner {
        lines.push(("changed", shortened(&format!("The banner, to {}", now.banner))));
    }
    if lines.is_empty() {
        "<small>the same findings, keys and banner</small>".into()
    } else {
        list(lines)
    }
}

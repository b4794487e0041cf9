//! The first page: hosts by grade, the commonest findings, and the last scan of each host.

use std::net::SocketAddr;

use anyhow::Result;

use super::{NO_GRADE, Query, ROWS, badge, document, href, shortened, time};
use crate::report::html::escape;
use crate::report::{Finding, Severity};
use crate::service::database::Database;
use crate::service::history::{self, Scan, Spread};
use crate::ssh::{GRADES, rank};
use crate::text::count;

const FILTERS: [&str; 4] = ["grade", "severity", "check", "search"];
const MOST_MESSAGES: usize = 3;

pub(in crate::service) fn page(database: &Database, query: &Query) -> Result<String> {
    let mut scans = history::latest(database)?;
    let mut body = format!("<h1>{}</h1>\n", count(scans.len() as i64, "SSH host"));
    if scans.is_empty() {
        body += "<p>No scan has ended yet. Ask for one with <code>POST /api/v1/scan</code>.</p>\n";
        return Ok(document("Hosts", &body));
    }
    body += &grades(&scans, query);
    if FILTERS.iter().all(|name| query.get(name).is_none()) && query.page() == 1 {
        body += &findings(&history::commonest(&scans));
    }
    scans.retain(|scan| is_wanted(scan, query));
    scans.sort_by_cached_key(|Scan { host, summary, .. }| {
        (rank(summary.grade.as_deref()), host.parse::<SocketAddr>().ok(), host.clone())
    });
    Ok(document("Hosts", &(body + &hosts(&scans, query))))
}

fn grades(scans: &[Scan], query: &Query) -> String {
    let tile = |grade: Option<&str>| {
        let hosts = scans.iter().filter(|scan| scan.summary.grade.as_deref() == grade).count();
        let value = grade.unwrap_or(NO_GRADE);
        let current = if query.get("grade") == Some(value) { " aria-current=\"page\"" } else { "" };
        let href = href(".", &[("grade", value)]);
        format!("<a {href}{current}>{} <span>{hosts}</span></a>\n", badge(grade))
    };
    let tiles: String = GRADES.map(Some).into_iter().chain([None]).map(tile).collect();
    format!("<nav id=\"grades\" aria-label=\"Hosts by grade\">\n{tiles}</nav>\n")
}

fn findings(all: &[Spread<'_>]) -> String {
    let row = |Spread { severity, check, hosts, messages }: &Spread<'_>| {
        let mut items = String::new();
        for (message, hosts) in messages.iter().take(MOST_MESSAGES) {
            items += &format!("<li>{} <small>({hosts})</small>", escape(&shortened(message)));
        }
        if messages.len() > MOST_MESSAGES {
            items += &format!("<li><small>and {} more</small>", messages.len() - MOST_MESSAGES);
        }
        let label = severity.label();
        let href = href(".", &[("severity", label), ("check", check)]);
        format!(
            "<tr><td><b class=\"{label}\">{label}</b><td class=\"name\"><a {href}>{}</a>\
             <td class=\"number\">{hosts}<td><ul>{items}</ul>\n",
            escape(check)
        )
    };
    if all.is_empty() {
        return String::new();
    }
    format!(
        "<h2>Commonest findings</h2>\n<div class=\"wide\"><table id=\"findings\">\n\
         <tr><th>Level<th>Check<th class=\"number\">Hosts<th>Commonest messages\n{}</table></div>\n",
        all.iter().map(row).collect::<String>()
    )
}

fn is_wanted(Scan { host, summary, .. }: &Scan, query: &Query) -> bool {
    let [grade, severity, check, search] = FILTERS.map(|name| query.get(name));
    let has_finding = |check| {
        let mut named = summary.findings.iter().filter(|finding| finding.check == check);
        named.any(|finding| severity.is_none_or(|label| label == finding.severity.label()))
    };
    let has_part = |part: &str| {
        let part = part.to_lowercase();
        [host, &summary.ip, &summary.hostname].iter().any(|it| it.to_lowercase().contains(&part))
    };
    grade.is_none_or(|grade| grade == summary.grade.as_deref().unwrap_or(NO_GRADE))
        && check.is_none_or(has_finding)
        && search.is_none_or(has_part)
}

fn hosts(scans: &[Scan], query: &Query) -> String {
    let [grade, _, check, search] = FILTERS.map(|name| query.get(name));
    let conditions = [
        grade.map(
            |it| if it == NO_GRADE { " not scanned".into() } else { format!(" with grade {it}") },
        ),
        check.map(|check| format!(" with {check}")),
        search.map(|part| format!(" matching “{part}”")),
    ];
    let conditions: String = conditions.into_iter().flatten().collect();
    let all = if conditions.is_empty() { "" } else { " <a href=\".\">Show all</a>" };
    let row = |Scan { host, finished, summary, .. }: &Scan| {
        let others = [&summary.hostname, &summary.ip].into_iter().filter(|it| !host.contains(*it));
        let others: String =
            others.map(|it| format!("<br><small>{}</small>", escape(&shortened(it)))).collect();
        let number = |severity| match summary.grade {
            Some(_) => summary.count(severity).to_string(),
            None => "?".into(),
        };
        let is_asked = |it: &&Finding| check.is_some_and(|check| it.check == check);
        let shown = summary.findings.iter().find(is_asked).or(summary.findings.first());
        format!(
            "<tr><td>{}<td class=\"name\"><a {}>{}</a>{others}<td class=\"number\">{}\
             <td class=\"number\">{}<td>{}<td>{}\n",
            badge(summary.grade.as_deref()),
            href("host", &[("name", host)]),
            escape(host),
            number(Severity::Failure),
            number(Severity::Warning),
            escape(&shortened(shown.map_or("", |finding| &finding.message))),
            time(*finished),
        )
    };
    let first = (query.page() - 1) * ROWS;
    format!(
        "<h2>{}{}</h2>\n<form action=\".\"><input type=\"search\" name=\"search\" value=\"{}\" \
         placeholder=\"Name or address\" aria-label=\"Name or address\"> <button>Search</button>{all}</form>\n\
         <div class=\"wide\"><table id=\"hosts\">\n<tr><th>Grade<th>Host<th class=\"number\">Failures\
         <th class=\"number\">Warnings<th>First finding<th>Last scan\n{}</table></div>\n{}",
        count(scans.len() as i64, "host"),
        escape(&conditions),
        escape(search.unwrap_or_default()),
        scans.iter().skip(first).take(ROWS).map(row).collect::<String>(),
        query.pager(".", &FILTERS, scans.len() > first + ROWS),
    )
}

//! The results by host, for the page and the metrics.
//!
//! Nothing is kept outside the rows of `results`, so deleting some of them is all that pruning takes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::database::{Database, Transaction};
use super::store::Target;
use crate::net;
use crate::report::{Finding, INCOMPLETE, Severity, to_json};

/// Of a name with several servers: the address and grade of the worst, and the rest of them all.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub(super) ip: String,
    /// As it was given, or else the reverse name.
    pub(super) hostname: String,
    /// None if the host could not be scanned.
    pub(super) grade: Option<String>,
    pub(super) banner: String,
    /// The SHA-256 of each family's host keys.
    pub(super) keys: BTreeMap<String, String>,
    /// Failures and warnings.
    pub(super) findings: Vec<Finding>,
}

impl Summary {
    /// Gives the port too.
    fn of(report: &str) -> Result<(Self, u16)> {
        #[derive(Deserialize)]
        struct Stored {
            ip: String,
            hostname: String,
            port: u16,
            server_banner: String,
            keys: BTreeMap<String, Value>,
            error: Option<String>,
            compliance: Compliance,
            findings: Vec<Finding>,
            #[serde(default)]
            other_servers: Vec<Stored>,
        }
        #[derive(Deserialize)]
        struct Compliance {
            grade: Option<String>,
        }
        let worst: Stored = serde_json::from_str(report)?;
        let (mut banners, mut keys) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
        let mut findings = worst.findings.clone();
        for server in [&worst].into_iter().chain(&worst.other_servers) {
            banners.extend(Some(server.server_banner.clone()).filter(|it| !it.is_empty()));
            for (family, key) in &server.keys {
                let digest = key["fingerprints"]["sha256"].as_str().unwrap_or("").replace(':', "");
                keys.entry(family.clone()).or_default().insert(digest);
            }
            for finding in &server.findings {
                if finding.without(&findings).is_some() {
                    findings.push(finding.at(&server.ip));
                }
            }
        }
        findings.retain(|finding| finding.severity != Severity::Info);
        findings.sort_by_key(|finding| finding.severity);
        let join = |all: BTreeSet<String>| Vec::from_iter(all).join(", ");
        let keys = keys.into_iter().map(|(family, all)| (family, join(all))).collect();
        let Stored { ip, hostname, port, error, compliance, .. } = worst;
        // Schema 1 has an F beside an error.
        let grade = compliance.grade.filter(|_| error.is_none());
        Ok((Self { ip, hostname, grade, banner: join(banners), keys, findings }, port))
    }

    pub(super) fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

pub(super) struct Scan {
    pub(super) host: String,
    pub(super) uuid: String,
    /// In Unix seconds.
    pub(super) finished: i64,
    pub(super) summary: Summary,
}

/// The columns `host` and `summary` of a new result.
pub(super) fn columns(sql: &dyn Transaction, target: &Target, report: &str) -> Result<[String; 2]> {
    let (summary, port) = Summary::of(report)?;
    let name = target.hostname.as_deref().map(|name| name.trim_end_matches('.'));
    let host = net::join_port(name.unwrap_or(&summary.ip), port);
    // Schema 1 did not record whether a name was given, so its results are under their address until
    // a name is seen to lead there.
    let adopt = "UPDATE results SET host = $1
        WHERE host = $2 AND finished < (SELECT applied FROM migrations WHERE version = 2)";
    for address in target.addresses.iter().filter(|_| name.is_some()) {
        sql.run(adopt, &[host.as_str().into(), net::join_port(&address.to_string(), port).into()])?;
    }
    Ok([host, to_json(&summary)?])
}

/// Fills in those columns for the results of schema 1, a few at a time.
pub(super) fn catch_up(database: &Database) -> Result<()> {
    let some = |sql: &dyn Transaction| {
        let next = "SELECT uuid, report FROM results WHERE host = '' LIMIT 500 {skip_locked}";
        let rows: Vec<(String, String)> = sql.rows(next, &[])?;
        for (uuid, report) in &rows {
            let (summary, port) =
                Summary::of(report).with_context(|| format!("the result {uuid} is damaged"))?;
            let (host, summary) = (net::join_port(&summary.ip, port), to_json(&summary)?);
            sql.run(
                "UPDATE results SET host = $1, summary = $2 WHERE uuid = $3",
                &[host.into(), summary.into(), uuid.as_str().into()],
            )?;
        }
        Ok(!rows.is_empty())
    };
    while database.transaction(some)? {}
    Ok(())
}

/// The last scan of each host.
pub(super) fn latest(database: &Database) -> Result<Vec<Scan>> {
    // It steps through the index from one host to the next, so long histories cost nothing.
    let latest = "WITH RECURSIVE hosts (name) AS (
            SELECT min(host) FROM results WHERE host > ''
            UNION ALL
            SELECT (SELECT min(host) FROM results WHERE host > name) FROM hosts WHERE name IS NOT NULL
        )
        SELECT host, uuid, finished, summary FROM results WHERE uuid IN (
            SELECT (SELECT uuid FROM results WHERE host = name ORDER BY finished DESC LIMIT 1) FROM hosts
        )";
    read(database.transaction(|sql| sql.rows(latest, &[]))?)
}

/// The newest comes first.
pub(super) fn of_host(
    database: &Database,
    host: &str,
    skip: usize,
    most: usize,
) -> Result<Vec<Scan>> {
    let some = "SELECT host, uuid, finished, summary FROM results WHERE host = $1
        ORDER BY finished DESC LIMIT $2 OFFSET $3";
    read(database.transaction(|sql| sql.rows(some, &[host.into(), most.into(), skip.into()]))?)
}

/// One scan of the host, with its whole report.
pub(super) fn find(database: &Database, host: &str, uuid: &str) -> Result<Option<(Scan, String)>> {
    let one = "SELECT finished, summary, report FROM results WHERE uuid = $1 AND host = $2";
    let row = database.transaction(|sql| sql.row(one, &[uuid.into(), host.into()]))?;
    let Some((finished, summary, report)) = row else { return Ok(None) };
    Ok(read(vec![(host.into(), uuid.into(), finished, summary)])?.pop().map(|scan| (scan, report)))
}

fn read(rows: Vec<(String, String, i64, String)>) -> Result<Vec<Scan>> {
    let scan = |(host, uuid, finished, summary): (_, _, i64, String)| {
        Ok(Scan { host, uuid, finished: finished / 1000, summary: serde_json::from_str(&summary)? })
    };
    rows.into_iter().map(scan).collect()
}

/// The last scans that have a finding of one check and severity.
pub(super) struct Spread<'a> {
    pub(super) severity: Severity,
    pub(super) check: &'a str,
    pub(super) hosts: usize,
    /// Each with its number of hosts. The commonest comes first.
    pub(super) messages: Vec<(&'a str, usize)>,
}

/// Failures come before warnings, and then the commonest first.
pub(super) fn commonest(scans: &[Scan]) -> Vec<Spread<'_>> {
    let mut counts = BTreeMap::<_, (usize, BTreeMap<&str, usize>)>::new();
    for scan in scans {
        let mut seen = BTreeSet::new();
        for finding in scan.summary.findings.iter().filter(|it| it.check != INCOMPLETE) {
            let key = (finding.severity, &*finding.check);
            let (hosts, messages) = counts.entry(key).or_default();
            *hosts += usize::from(seen.insert(key));
            *messages.entry(&finding.message).or_default() += 1;
        }
    }
    let mut all = Vec::new();
    for ((severity, check), (hosts, messages)) in counts {
        let mut messages = Vec::from_iter(messages);
        messages.sort_by_key(|&(_, hosts)| Reverse(hosts));
        all.push(Spread { severity, check, hosts, messages });
    }
    all.sort_by_key(|spread| (spread.severity, Reverse(spread.hosts)));
    all
}

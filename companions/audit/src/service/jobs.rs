//! The life of a job: what is checked before it is queued, and what is recorded at its end.
//!
//! A job is leased once for each address of its target. So the allow-list, the time of a lease and the
//! size of a result hold for each address, and a worker that scans only `target` leaves none out.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::http::StatusCode;
use evenkeel::rand::{Generator, OsGenerator};
use serde::Serialize;
use serde_json::{Value, json};

use super::allow::AllowList;
use super::database::{Database, Transaction};
use super::refusal::Refusal;
use super::store::{self, Job, Outcome, Progress, Target, Totals};
use super::tokens::{self, Role};
use super::worker::{Queue, Work};
use crate::dns::Dns;
use crate::net::Host;
use crate::ssh::{self, Facts, Policy};
use crate::{clock, report, text};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct Limits {
    /// The scans that one token may ask for in a minute
    #[arg(long, value_name = "N", default_value = "600", value_parser = clap::value_parser!(i64).range(1..))]
    rate_limit: i64,
    /// The jobs that may wait or run
    #[arg(long, value_name = "N", default_value = "100000", value_parser = clap::value_parser!(i64).range(1..))]
    queue_limit: i64,
    /// How long a worker has for one address of a job before another gets it
    #[arg(long, value_name = "SECONDS", default_value = "180", value_parser = clock::parse_seconds)]
    lease: Duration,
    /// How many leases an address gets before it is an error
    #[arg(long, value_name = "N", default_value = "3", value_parser = clap::value_parser!(i64).range(1..))]
    attempts: i64,
}

pub(super) struct Service {
    pub(super) database: Database,
    pub(super) allowed: AllowList,
    pub(super) policy: Policy,
    pub(super) dns: Dns,
    pub(super) limits: Limits,
}

impl Service {
    /// Gives the token's name.
    pub(super) fn authenticate(&self, token: &str, role: Role) -> Result<String> {
        match self.database.transaction(|sql| tokens::find(sql, token))? {
            Some((name, its_role)) if role.holders().contains(&its_role.as_str()) => Ok(name),
            Some(_) => bail!(Refusal::new(
                StatusCode::FORBIDDEN,
                format!("this needs a {} token", role.holders().join(" or "))
            )),
            None => {
                bail!(Refusal::new(StatusCode::UNAUTHORIZED, "the token is unknown or revoked"))
            }
        }
    }

    /// Gives the job's UUID.
    pub(super) fn submit(
        &self,
        owner: &str,
        host: &Host,
        port: u16,
        is_batch: bool,
    ) -> Result<String> {
        let Limits { rate_limit, queue_limit, .. } = self.limits;
        if self.allowed.is_empty() {
            bail!(Refusal::new(
                StatusCode::FORBIDDEN,
                "this server has no allow-list, so it scans nothing"
            ));
        }
        if let Some(seconds) =
            self.database.transaction(|sql| tokens::spend(sql, owner, rate_limit))?
        {
            let message = format!("the rate limit is {} a minute", text::count(rate_limit, "scan"));
            bail!(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message).retry_after(seconds));
        }
        let addresses = self.dns.addresses_to_check(host).map_err(Refusal::bad_request)?;
        // The others stay in the job, so that the name cannot pass without them. No worker gets them.
        if !addresses.iter().any(|&address| self.allowed.contains(address)) {
            bail!(Refusal::new(
                StatusCode::FORBIDDEN,
                format!("{host} is not in this server's allow-list")
            ));
        }
        let hostname = host.name().map(String::from);
        let (uuid, target) =
            (new_uuid()?, Target { hostname, port, addresses, scans: BTreeMap::new() });
        if !self
            .database
            .transaction(|sql| store::add(sql, &uuid, &target, owner, is_batch, queue_limit))?
        {
            let message = format!("the queue is full, with {}", text::count(queue_limit, "job"));
            bail!(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message).retry_after(10));
        }
        log::info!("{owner} queued {host} port {port} as {uuid}");
        Ok(uuid)
    }

    /// As JSON.
    pub(super) fn result(&self, uuid: &str) -> Result<String> {
        let status = match self.database.transaction(|sql| store::progress(sql, uuid))? {
            None => bail!(no_such_job()),
            Some(Progress::Ended { report, is_errored: false, .. }) => return Ok(report),
            Some(Progress::Ended { report, .. }) => {
                // Schema 1 has an F beside an error.
                let mut report: Value = serde_json::from_str(&report)?;
                (report["scanned"], report["compliance"]["grade"]) = (false.into(), Value::Null);
                return Ok(report::to_json(&report)?);
            }
            Some(Progress::Queued { is_batch: false }) => "QUEUED",
            Some(Progress::Queued { is_batch: true }) => "BATCH_QUEUED",
            Some(Progress::Running) => "RUNNING",
        };
        Ok(json!({ "uuid": uuid, "status": status }).to_string())
    }

    pub(super) fn stats(&self) -> Result<Value> {
        let Totals { states, age, grades } = self.database.transaction(store::totals)?;
        Ok(json!({
            "SCAN_STATES": Value::from_iter(states),
            "QUEUED_MAX_AGE": age,
            "GRADE_REPORT": Value::from_iter(grades),
        }))
    }

    /// Why an address that has just been leased is not to be scanned.
    fn objection(&self, peer: SocketAddr, attempts: i64) -> Option<String> {
        if !self.allowed.contains(peer.ip()) {
            return Some(format!("{} is not in this server's allow-list", peer.ip()));
        }
        let is_spent = attempts > self.limits.attempts;
        is_spent
            .then(|| format!("no worker gave a result in {}", text::count(attempts - 1, "attempt")))
    }

    /// Takes the facts of the address that was leased. The last one ends the job.
    fn record(
        &self,
        sql: &dyn Transaction,
        mut job: Job,
        worker: &str,
        mut facts: Facts,
    ) -> Result<()> {
        let peer = next_address(&job)?;
        if facts.ip.is_empty() && facts.error.is_some() {
            (facts.ip, facts.port) = (peer.ip().to_string(), peer.port());
        }
        if facts.port != peer.port() || facts.ip.parse() != Ok(peer.ip()) {
            bail!(Refusal::bad_request("the result's ip and port are not those of the job"));
        }
        facts.hostname = job.target.hostname.clone().unwrap_or(facts.hostname);
        job.target.scans.insert(peer.ip(), facts);
        match job.target.next() {
            Some(_) => store::put_back(sql, &job),
            None => store::end(sql, &job, worker, self.conclude(&job)?),
        }
    }

    /// A client reads one report, so that is the one of the worst server.
    fn conclude(&self, job: &Job) -> Result<Outcome> {
        #[derive(Serialize)]
        struct Stored<'a, R> {
            uuid: &'a str,
            status: &'a str,
            #[serde(flatten)]
            worst: &'a R,
            other_servers: &'a [R],
        }
        let servers = ssh::combine(&job.target.scans).into_iter();
        let mut reports = Vec::from_iter(servers.map(|facts| ssh::judge(facts, &self.policy)));
        reports.sort_by_key(|report| ssh::rank(report.compliance.grade));
        let (worst, other_servers) = reports.split_first().context("the job has no scan")?;
        let grade = worst.compliance.grade;
        let state = if grade.is_some() { "COMPLETED" } else { "ERRORED" };
        let stored = Stored { uuid: &job.uuid, status: state, worst, other_servers };
        Ok(Outcome { state, grade, report: report::to_json(&stored)? })
    }
}

impl Queue for Service {
    fn take(&self, worker: &str) -> Result<Option<Work>> {
        // A server that was started without its list must not spoil the queue that it shares.
        if self.allowed.is_empty() {
            return Ok(None);
        }
        loop {
            let next = self.database.transaction(|sql| {
                let Some(job) =
                    store::lease(sql, worker, self.limits.lease.as_millis().try_into()?)?
                else {
                    return Ok(Break(None));
                };
                let peer = next_address(&job)?;
                let Some(cause) = self.objection(peer, job.attempts) else {
                    let Job { uuid, target: Target { hostname, .. }, .. } = job;
                    return Ok(Break(Some(Work { uuid, hostname, sockets: [peer] })));
                };
                log::warn!("{peer} of job {} is given up: {cause}", job.uuid);
                self.record(sql, job, worker, Facts::failed_at(peer, cause)).map(Continue)
            })?;
            if let Break(work) = next {
                return Ok(work);
            }
        }
    }

    /// A worker that missed the answer may send its result again. Only the first is recorded.
    fn give(&self, worker: &str, uuid: &str, facts: &Facts) -> Result<()> {
        let no_lease =
            || Refusal::new(StatusCode::CONFLICT, "this worker does not hold the job's lease");
        self.database.transaction(|sql| match store::lock(sql, uuid)? {
            Some(job) if facts.ip.parse().is_ok_and(|ip| job.target.scans.contains_key(&ip)) => {
                Ok(())
            }
            Some(job) if job.is_leased_to(worker) => self.record(sql, job, worker, facts.clone()),
            _ => match store::progress(sql, uuid)? {
                Some(Progress::Ended { worker: last, .. }) if last == worker => Ok(()),
                Some(_) => bail!(no_lease()),
                None => bail!(no_such_job()),
            },
        })
    }
}

fn next_address(job: &Job) -> Result<SocketAddr> {
    job.target.next().context("a job in the queue has no address left")
}

fn no_such_job() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "no job has this uuid")
}

/// Version 4 (RFC 9562).
pub(super) fn new_uuid() -> Result<String> {
    let mut bytes = [0; 16];
    OsGenerator.fill(&mut bytes)?;
    (bytes[6], bytes[8]) = (bytes[6] & 0x0f | 0x40, bytes[8] & 0x3f | 0x80);
    Ok([0..4, 4..6, 6..8, 8..10, 10..16].map(|part| text::hex(&bytes[part], "")).join("-"))
}

//! The queue and the results, in SQL. Each function is a part of its caller's transaction.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::database::Transaction;
use super::history;
use crate::ssh::{Facts, GRADES};

/// Stored as JSON.
#[derive(Serialize, Deserialize)]
pub(super) struct Target {
    pub(super) hostname: Option<String>,
    pub(super) port: u16,
    /// A worker connects to these and resolves nothing, so a name cannot change after its check.
    pub(super) addresses: Vec<IpAddr>,
    /// Of the addresses that are done.
    #[serde(default)]
    pub(super) scans: BTreeMap<IpAddr, Facts>,
}

impl Target {
    /// The one that the job's lease is for.
    pub(super) fn next(&self) -> Option<SocketAddr> {
        let address = self.addresses.iter().find(|address| !self.scans.contains_key(address))?;
        Some(SocketAddr::new(*address, self.port))
    }
}

pub(super) struct Job {
    pub(super) uuid: String,
    pub(super) target: Target,
    /// The leases that the next address has had.
    pub(super) attempts: i64,
    /// Who was given it last.
    worker: String,
}

impl Job {
    fn read((uuid, target, attempts, worker): (String, String, i64, String)) -> Result<Self> {
        Ok(Self { uuid, target: serde_json::from_str(&target)?, attempts, worker })
    }

    /// A lease that was taken without a name is that of any worker with the token.
    pub(super) fn is_leased_to(&self, worker: &str) -> bool {
        self.attempts > 0
            && [worker, worker.trim_end_matches(|c| c != '/')].contains(&&*self.worker)
    }
}

pub(super) struct Outcome {
    /// COMPLETED or ERRORED.
    pub(super) state: &'static str,
    /// Only of a completed scan.
    pub(super) grade: Option<&'static str>,
    pub(super) report: String,
}

pub(super) enum Progress {
    Queued { is_batch: bool },
    Running,
    Ended { worker: String, report: String, is_errored: bool },
}

/// Returns false if the queue already holds `most`.
pub(super) fn add(
    sql: &dyn Transaction,
    uuid: &str,
    target: &Target,
    owner: &str,
    is_batch: bool,
    most: i64,
) -> Result<bool> {
    let reserve =
        "UPDATE totals SET total = total + 1 WHERE name = 'queue' AND total < $1 RETURNING total";
    if sql.run(reserve, &[most.into()])?.is_empty() {
        return Ok(false);
    }
    let insert = "INSERT INTO queue (uuid, target, owner, batch, created, due)
        VALUES ($1, $2, $3, $4, {now}, {now})";
    let (target, batch) = (serde_json::to_string(target)?, u8::from(is_batch));
    sql.run(insert, &[uuid.into(), target.into(), owner.into(), batch.into()])?;
    Ok(true)
}

/// Gives the worker the job that has been due for longest, and one of a batch only if there is no other.
pub(super) fn lease(sql: &dyn Transaction, worker: &str, milliseconds: i64) -> Result<Option<Job>> {
    let lease = "UPDATE queue SET worker = $1, attempts = attempts + 1, due = {now} + $2
        WHERE uuid = (SELECT uuid FROM queue WHERE batch = $3 AND due <= {now}
            ORDER BY due LIMIT 1 {skip_locked})
        RETURNING uuid, target, attempts, worker";
    for batch in [0, 1] {
        if let Some(row) = sql.row(lease, &[worker.into(), milliseconds.into(), batch.into()])? {
            return Job::read(row).map(Some);
        }
    }
    Ok(None)
}

/// Keeps other transactions from the job, if it is in the queue.
pub(super) fn lock(sql: &dyn Transaction, uuid: &str) -> Result<Option<Job>> {
    let lock = "UPDATE queue SET worker = worker WHERE uuid = $1
        RETURNING uuid, target, attempts, worker";
    sql.row(lock, &[uuid.into()])?.map(Job::read).transpose()
}

/// Saves a job that was leased or locked, and puts it back at its first place for its next address.
pub(super) fn put_back(sql: &dyn Transaction, job: &Job) -> Result<()> {
    let save = "UPDATE queue SET target = $1, attempts = 0, due = created WHERE uuid = $2";
    sql.run(save, &[serde_json::to_string(&job.target)?.into(), job.uuid.as_str().into()]).map(drop)
}

/// Moves a job that was leased or locked from the queue to the results.
pub(super) fn end(sql: &dyn Transaction, job: &Job, worker: &str, outcome: Outcome) -> Result<()> {
    let (uuid, Outcome { state, grade, report }) = (job.uuid.as_str(), outcome);
    let take = "DELETE FROM queue WHERE uuid = $1 RETURNING owner";
    let (owner,) = sql.row(take, &[uuid.into()])?.context("the job has left the queue")?;
    let [host, summary] = history::columns(sql, &job.target, &report)?.map(Into::into);
    let values = [uuid.into(), state.into(), owner, worker.into(), report.into(), host, summary];
    sql.run("INSERT INTO results VALUES ($1, $2, $3, $4, {now}, $5, $6, $7)", &values)?;
    // Every transaction locks this total before the others, so no two can wait for each other.
    sql.run("UPDATE totals SET total = total - 1 WHERE name = 'queue'", &[])?;
    sql.run(
        "UPDATE totals SET total = total + 1 WHERE name IN ($1, $2)",
        &[state.into(), grade.unwrap_or(state).into()],
    )?;
    Ok(())
}

pub(super) fn progress(sql: &dyn Transaction, uuid: &str) -> Result<Option<Progress>> {
    // The queue comes first: a job that leaves it in between is then found among the results.
    let waiting = "SELECT due - {now}, attempts, batch FROM queue WHERE uuid = $1";
    let ended = |(worker, report, state): (_, _, String)| Progress::Ended {
        worker,
        report,
        is_errored: state == "ERRORED",
    };
    Ok(match sql.row::<(i64, i64, i64)>(waiting, &[uuid.into()])? {
        Some((1.., 1.., _)) => Some(Progress::Running),
        Some((.., batch)) => Some(Progress::Queued { is_batch: batch == 1 }),
        None => sql
            .row("SELECT worker, report, state FROM results WHERE uuid = $1", &[uuid.into()])?
            .map(ended),
    })
}

pub(super) struct Totals {
    /// Jobs by state. The last two are those of jobs that have ended.
    pub(super) states: [(&'static str, i64); 5],
    /// The seconds that the oldest job in the state QUEUED has waited.
    pub(super) age: i64,
    pub(super) grades: [(&'static str, i64); 5],
}

pub(super) fn totals(sql: &dyn Transaction) -> Result<Totals> {
    // One statement sees one moment.
    let all = "SELECT name, total FROM totals
        UNION ALL SELECT 'RUNNING', count(*) FROM queue
            WHERE batch IN (0, 1) AND due > {now} AND attempts > 0
        UNION ALL SELECT 'BATCH_QUEUED', count(*) FROM queue WHERE batch = 1 AND due <= {now}
        UNION ALL SELECT 'age', coalesce({now} - min(created), 0) FROM queue
            WHERE batch = 0 AND due <= {now}";
    let all: BTreeMap<String, i64> = sql.rows(all, &[])?.into_iter().collect();
    let total = |name: &str| all.get(name).copied().unwrap_or(0);
    let queued = total("queue") - total("RUNNING") - total("BATCH_QUEUED");
    let named = |name| (name, if name == "QUEUED" { queued } else { total(name) });
    Ok(Totals {
        states: ["QUEUED", "BATCH_QUEUED", "RUNNING", "COMPLETED", "ERRORED"].map(named),
        age: total("age") / 1000,
        grades: GRADES.map(named),
    })
}

//! The loop of a worker, within the server or far from it.

use std::net::SocketAddr;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::refusal::Refusal;
use super::{jobs, stop};
use crate::dns::Dns;
use crate::parallel;
use crate::ssh::{DEFAULT_USER, Facts, PENALTY_WAIT, Scanner};

const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How long a result is kept for a server that is away. Later, the job's lease brings it back.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Serialize, Deserialize)]
pub(super) struct Work {
    pub(super) uuid: String,
    pub(super) hostname: Option<String>,
    /// A job is leased again for each further address.
    pub(super) sockets: [SocketAddr; 1],
}

pub(super) trait Queue: Sync {
    fn take(&self, worker: &str) -> Result<Option<Work>>;

    fn give(&self, worker: &str, uuid: &str, facts: &Facts) -> Result<()>;
}

/// Ends with a signal, once the scans in hand are done, or with a refusal that will not pass.
pub(super) fn run(queue: &impl Queue, dns: &Dns, threads: u16) -> Result<()> {
    // The policy is the server's, so every fact may matter.
    let scanner =
        Scanner { dns, user: DEFAULT_USER, least_group: usize::MAX, penalty_wait: PENALTY_WAIT };
    let each = || work(queue, &scanner).inspect_err(|_| stop::request());
    parallel::pool(threads)?.broadcast(|_| each()).into_iter().collect()
}

fn work(queue: &impl Queue, scanner: &Scanner<'_>) -> Result<()> {
    let (id, mut pause, mut was_away) = (jobs::new_uuid()?, SHORTEST_PAUSE, false);
    while !stop::is_requested() {
        let next = queue.take(&id);
        let is_away = next.is_err();
        match next {
            Ok(Some(Work { uuid, hostname, sockets: [peer] })) => {
                deliver(queue, &id, &uuid, &scanner.scan(hostname.as_deref(), peer));
                (pause, was_away) = (SHORTEST_PAUSE, false);
                continue;
            }
            Ok(None) => {}
            // Any other refusal may come from a proxy, or from a server that is being replaced.
            Err(error) if matches!(status(&error), Some(401 | 403)) => {
                return Err(error.context("the server refuses this worker"));
            }
            Err(error) if !was_away => {
                log::warn!("cannot get work, and will keep trying: {error:#}")
            }
            Err(_) => {}
        }
        sleep(pause);
        (pause, was_away) = (LONGEST_PAUSE.min(2 * pause), is_away);
    }
    Ok(())
}

fn deliver(queue: &impl Queue, id: &str, uuid: &str, facts: &Facts) {
    let start = Instant::now();
    while let Err(error) = queue.give(id, uuid, facts) {
        let is_final = matches!(status(&error), Some(400..=407 | 409..=428));
        if is_final || stop::is_requested() || start.elapsed() > PATIENCE {
            return log::warn!("the result of job {uuid} was not taken: {error:#}");
        }
        sleep(LONGEST_PAUSE.min(SHORTEST_PAUSE + start.elapsed()));
    }
}

fn status(error: &anyhow::Error) -> Option<u16> {
    error.downcast_ref::<Refusal>().map(|refusal| refusal.status.as_u16())
}

//! From a target to its facts: a [`Probe`] of each of its addresses, and what the DNS says.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::probe::Probe;
use super::result::Facts;
use super::target::Target;
use super::{software, sshfp};
use crate::dns::Dns;
use crate::net::{self, Connection};
use crate::{clock, parallel};

/// An account that nearly every system has. OpenSSH logs an unknown one as an attack, and penalises
/// its source five times as much.
pub(crate) const DEFAULT_USER: &str = "nobody";

/// OpenSSH enforces a penalty once it is over 15 s, and one connection of a scan adds at most 5 s.
pub(crate) const PENALTY_WAIT: Duration = Duration::from_secs(20);

pub(crate) struct Scanner<'a> {
    pub(crate) dns: &'a Dns,
    pub(crate) user: &'a str,
    /// The policy's floor for groups. Asking for one is dear for the server, so it is left out where the
    /// answer cannot matter.
    pub(crate) least_group: usize,
    /// How long in all to wait for a server that turns connections away.
    pub(crate) penalty_wait: Duration,
}

/// The error says why there was no connection.
type Probed = Result<Facts, String>;

impl Scanner<'_> {
    /// One address, for [`combine`]. If it takes no connection, it is among its own `unchecked_ips`.
    pub(crate) fn scan(&self, name: Option<&str>, peer: SocketAddr) -> Facts {
        let start = (Instant::now(), clock::now());
        let mut facts = self.probe(peer).unwrap_or_else(|cause| Facts {
            unchecked_ips: [peer.ip()].into(),
            ..Facts::failed_at(peer, cause)
        });
        self.complete(&mut facts, name, peer.port(), start);
        facts
    }

    /// Targets that lead to one address and port share a probe. Each name keeps its own facts, since
    /// certificates, SSHFP records and remembered keys go by the name.
    pub(super) fn scan_all(&self, targets: &[Target], threads: u16) -> Result<Vec<Facts>> {
        let probes = Mutex::<HashMap<SocketAddr, Arc<OnceLock<Probed>>>>::default();
        let probe_once = |peer| {
            let cell = probes.lock().expect("no holder panics").entry(peer).or_default().clone();
            cell.get_or_init(|| self.probe(peer)).clone()
        };
        let hosts = parallel::map(targets, threads, |target| self.scan_target(target, probe_once))?;
        let mut hosts = Vec::from_iter(hosts.into_iter().flatten());
        let named = hosts.iter().filter(|it| it.given_name().is_some());
        let named: HashSet<_> =
            named.flat_map(|it| it.addresses().map(|ip| (ip, it.port))).collect();
        let (mut seen, mut servers) = (HashSet::new(), HashMap::<_, usize>::new());
        hosts.retain(|facts| match facts.named_socket() {
            Some(name) => seen.insert((facts.socket(), name)),
            None => !facts.addresses().any(|ip| named.contains(&(ip, facts.port))),
        });
        seen.into_iter().for_each(|(_, name)| *servers.entry(name).or_default() += 1);
        for facts in &mut hosts {
            facts.shares_name = facts.named_socket().is_some_and(|name| servers[&name] > 1);
        }
        Ok(hosts)
    }

    /// At least one.
    fn scan_target(&self, target: &Target, probe: impl Fn(SocketAddr) -> Probed) -> Vec<Facts> {
        let (name, port) = (target.host.name().or(target.name.as_deref()), target.port);
        let start = (Instant::now(), clock::now());
        let mut first = None;
        let reached = self.dns.addresses_to_check(&target.host).and_then(|addresses| {
            first = addresses.first().copied();
            servers(addresses.into_iter().map(|ip| (ip, probe(SocketAddr::new(ip, port)))))
        });
        let mut all = reached.unwrap_or_else(|error| {
            let ip = first.map(|ip| ip.to_string()).unwrap_or_default();
            vec![Facts { ip, ..Facts::failed(format!("{error:#}")) }]
        });
        all.iter_mut().for_each(|facts| self.complete(facts, name, port, start));
        all
    }

    fn complete(
        &self,
        facts: &mut Facts,
        name: Option<&str>,
        port: u16,
        (start, start_time): (Instant, i64),
    ) {
        facts.ssh_scan_version = concat!("evenkeel-audit ", env!("CARGO_PKG_VERSION")).into();
        (facts.hostname, facts.port) = (name.unwrap_or_default().into(), port);
        if facts.server_banner.is_empty() {
            software::describe("", facts);
        }
        if let Ok(address) = facts.ip.parse()
            && !facts.keys.is_empty()
            && self.dns.knows(address)
        {
            sshfp::look_up(self.dns, address, facts);
        }
        [facts.start_time, facts.end_time] = [start_time, clock::now()].map(clock::with_spaces);
        facts.scan_duration_seconds = start.elapsed().as_millis().max(1) as f64 / 1000.0;
        log::info!("{}: {}", facts.socket(), facts.error.as_deref().unwrap_or("scanned"));
    }

    fn probe(&self, peer: SocketAddr) -> Probed {
        if !net::is_unicast(peer.ip()) {
            let cause = format!("{} is not the address of one host", peer.ip());
            return Ok(Facts::failed_at(peer, cause));
        }
        let connection = Connection::open(peer, self.dns.timeout);
        Ok(Probe::run(self, connection.map_err(|error| format!("{error:#}"))?))
    }
}

/// The servers of a name, from a [`Scanner::scan`] of each of its addresses. Empty only without scans.
pub(crate) fn combine(scans: &BTreeMap<IpAddr, Facts>) -> Vec<Facts> {
    let alone = |facts: &Facts| Facts {
        other_ips: BTreeSet::new(),
        unchecked_ips: BTreeSet::new(),
        ..facts.clone()
    };
    let probes = scans.iter().map(|(ip, facts)| match &facts.error {
        Some(cause) if facts.unchecked_ips.contains(ip) => (*ip, Err(cause.clone())),
        _ => (*ip, Ok(alone(facts))),
    });
    servers(probes).unwrap_or_else(|causes| {
        let failed = |facts| Facts { error: Some(causes.to_string()), ..alone(facts) };
        scans.values().take(1).map(failed).collect()
    })
}

/// Addresses that answer alike are one server, as a machine with IPv4 and IPv6 is. Gives at least one.
fn servers(probes: impl Iterator<Item = (IpAddr, Probed)>) -> Result<Vec<Facts>> {
    let (mut servers, mut causes, mut unchecked) =
        (Vec::<Facts>::new(), Vec::new(), BTreeSet::new());
    for (address, probed) in probes {
        match probed {
            Ok(facts) => match servers.iter_mut().find(|server| server.answers_like(&facts)) {
                Some(server) => _ = server.other_ips.insert(address),
                None => servers.push(facts),
            },
            Err(cause) => {
                causes.push(cause);
                unchecked.insert(address);
            }
        }
    }
    ensure!(!servers.is_empty(), causes.join("; "));
    servers.iter_mut().for_each(|server| server.unchecked_ips = unchecked.clone());
    Ok(servers)
}

//! Questions to the DNS, each bounded in time. Answers are not validated with DNSSEC.

mod raw;

use std::collections::HashSet;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolveHosts, ResolverConfig};
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::net::{DnsError, NetError};
use hickory_resolver::proto::op::ResponseCode;
use hickory_resolver::proto::rr::{Name, RData, RecordType};
use tokio::runtime::{Builder, Runtime};

use crate::clock;
use crate::net::Host;

/// How many addresses a name may have if each is to be checked.
const MOST_ADDRESSES: usize = 32;

const ONLY_REFERS: &str = "the DNS server only refers to another: give a recursive one";

/// The flags of every command that reaches a host.
#[derive(clap::Args)]
#[group(id = "network")]
pub(crate) struct Args {
    /// The time for each connection and each DNS question
    #[arg(short = 'T', long, value_name = "SECONDS", default_value = "5")]
    #[arg(value_parser = clock::parse_seconds)]
    timeout: Duration,
    /// Ask this DNS server, in place of the system's
    #[arg(long, value_name = "ADDRESS[:PORT]", value_parser = parse_server)]
    resolver: Option<SocketAddr>,
}

fn parse_server(text: &str) -> Result<SocketAddr, String> {
    let with_default_port = |_| text.parse().map(|address| SocketAddr::new(address, 53));
    text.parse()
        .or_else(with_default_port)
        .map_err(|_| "give an IP address, with or without a port".into())
}

pub(crate) struct Dns {
    server: Option<SocketAddr>,
    pub(crate) timeout: Duration,
    /// Made for the first question.
    client: OnceLock<Result<(TokioResolver, Runtime), String>>,
}

impl Dns {
    pub(crate) fn new(args: &Args) -> Self {
        Self { server: args.resolver, timeout: args.timeout, client: OnceLock::new() }
    }

    /// The system's servers have nothing to say about this machine's loopback.
    pub(crate) fn knows(&self, address: IpAddr) -> bool {
        self.server.is_some() || !address.is_loopback()
    }

    /// At least one. Without `--resolver` they are what other programs on this machine get.
    pub(crate) fn addresses(&self, host: &Host) -> Result<Vec<IpAddr>> {
        let name = match host {
            Host::Address(address) => return Ok(vec![*address]),
            Host::Name(name) => name,
        };
        let look_up = || -> Result<Vec<IpAddr>> {
            if self.server.is_none() {
                return self.ask_system(name.clone());
            }
            let mut records = self.records(name, RecordType::A)?;
            match self.records(name, RecordType::AAAA) {
                Err(error) if records.is_empty() => return Err(error),
                more => records.extend(more.unwrap_or_default()),
            }
            Ok(records.iter().filter_map(RData::ip_addr).collect())
        };
        let addresses = look_up().with_context(|| format!("cannot resolve {name}"))?;
        ensure!(!addresses.is_empty(), "cannot resolve {name}: it has no address");
        Ok(addresses.iter().map(IpAddr::to_canonical).collect())
    }

    /// The same, each once. Too many are an error, since a verdict on some would pass for one on all.
    pub(crate) fn addresses_to_check(&self, host: &Host) -> Result<Vec<IpAddr>> {
        let (mut addresses, mut seen) = (self.addresses(host)?, HashSet::new());
        addresses.retain(|&address| seen.insert(address));
        ensure!(
            addresses.len() <= MOST_ADDRESSES,
            "{host} has over {MOST_ADDRESSES} addresses, which is the limit: give each as a target"
        );
        Ok(addresses)
    }

    /// The system's call cannot be cancelled, so it is left behind on a thread of its own.
    fn ask_system(&self, name: String) -> Result<Vec<IpAddr>> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || _ = sender.send((name, 0).to_socket_addrs()))?;
        let sockets = receiver.recv_timeout(self.timeout).map_err(|_| self.timed_out())??;
        Ok(sockets.map(|each| each.ip()).collect())
    }

    fn timed_out(&self) -> anyhow::Error {
        anyhow!("the DNS server timed out after {} s", self.timeout.as_secs_f64())
    }

    /// The name in the reverse zone, if there is one and it is a host name.
    pub(crate) fn name_of(&self, address: IpAddr) -> Option<String> {
        if address.is_loopback() {
            return None;
        }
        let records = self.records(&Name::from(address).to_ascii(), RecordType::PTR).ok()?;
        let Some(RData::PTR(name)) = records.first() else { return None };
        Host::parse(name.to_ascii().trim_end_matches('.')).ok()?.name().map(String::from)
    }

    /// Follows aliases. A name that does not exist has no records, and any other failure is an error.
    pub(crate) fn records(&self, name: &str, kind: RecordType) -> Result<Vec<RData>> {
        let client = self.client.get_or_init(|| self.start().map_err(|error| format!("{error:#}")));
        let (resolver, runtime) = client.as_ref().map_err(|cause| anyhow!("{cause}"))?;
        let mut name = Name::from_ascii(name)?;
        name.set_fqdn(true);
        let question =
            async { tokio::time::timeout(self.timeout, resolver.lookup(name, kind)).await };
        match runtime.block_on(question) {
            Err(_) => Err(self.timed_out()),
            Ok(Err(NetError::Dns(DnsError::NoRecordsFound(none)))) => {
                let is_referral = none.response_code == ResponseCode::NoError
                    && none.ns.is_some()
                    && none.soa.is_none();
                ensure!(!is_referral, ONLY_REFERS);
                Ok(Vec::new())
            }
            Ok(Err(error)) => Err(anyhow!("{error}")),
            Ok(Ok(lookup)) => {
                let answers = lookup.answers().iter().filter(|record| record.record_type() == kind);
                Ok(answers.map(|record| record.data.clone()).collect())
            }
        }
    }

    /// The same, with the data of each record as it came.
    pub(crate) fn raw_records(&self, name: &str, kind: RecordType) -> Result<Vec<Vec<u8>>> {
        let servers = match self.server {
            Some(server) => vec![server],
            None => {
                let (config, _) = hickory_resolver::system_conf::read_system_conf()
                    .context("cannot read the system's DNS settings")?;
                config.name_servers.iter().map(|each| SocketAddr::new(each.ip, 53)).collect()
            }
        };
        let mut name = Name::from_ascii(name)?;
        name.set_fqdn(true);
        raw::records(&servers, name, kind, self.timeout)
    }

    fn start(&self) -> Result<(TokioResolver, Runtime)> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let mut builder = match self.server {
            None => {
                TokioResolver::builder_tokio().context("cannot read the system's DNS settings")?
            }
            Some(server) => {
                let mut config = NameServerConfig::udp_and_tcp(server.ip());
                config.connections.iter_mut().for_each(|each| each.port = server.port());
                let config = ResolverConfig::from_name_servers(vec![config]);
                TokioResolver::builder_with_config(config, TokioRuntimeProvider::default())
            }
        };
        builder.options_mut().use_hosts_file = ResolveHosts::Never;
        let resolver = runtime.block_on(async { builder.build() })?;
        Ok((resolver, runtime))
    }
}

#[cfg(test)]
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../tests/audit/support/dns.rs"]
mod server;

#[cfg(test)]
mod tests {
    use super::*;

    /// No scan can test this, because loopback has no reverse zone.
    #[test]
    fn the_reverse_zone_gives_a_name_only_if_it_is_a_host_name() {
        let server = server::Dns::start();
        server.add("1.2.0.192.in-addr.arpa", server::PTR, server::wire_name("Host.test"));
        server.add("2.2.0.192.in-addr.arpa", server::PTR, server::wire_name("\x1b[2J.test"));
        let resolver = parse_server(server.flag.split_once(' ').unwrap().1).ok();
        let dns = Dns::new(&Args { timeout: Duration::from_secs(60), resolver });
        let names = [1, 2, 3].map(|last| dns.name_of([192, 0, 2, last].into()));
        assert_eq!(names, [Some("host.test".into()), None, None]);
    }
}

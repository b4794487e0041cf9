//! What is known of one host, in the shape of ssh_scan's JSON. Fields may be added, and none may go.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result, ensure};
use base64ct::{Base64, Base64Unpadded, Encoding};
use evenkeel::hash::Sha256;
use evenkeel::hazmat::{Md5, Sha1};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::probe::MOST_KEYS;
use super::protocol::{self, Certificate, HostKey, MOST_NAMES, Offer};
use super::ratings::Class;
use crate::report::{Findings, Subject};
use crate::text::hex;
use crate::{clock, net};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Facts {
    pub(super) ssh_scan_version: String,
    /// Empty if the name has no address.
    pub(crate) ip: String,
    /// More addresses of the name, which answered just as `ip` did.
    pub(super) other_ips: BTreeSet<IpAddr>,
    /// Those that took no connection.
    pub(super) unchecked_ips: BTreeSet<IpAddr>,
    pub(crate) hostname: String,
    /// Whether the name also leads to another server, so that only the address tells which this is.
    #[serde(skip)]
    pub(super) shares_name: bool,
    /// Whether `hostname` came from the reverse zone, and not from the user.
    pub(super) hostname_is_reverse: bool,
    pub(crate) port: u16,
    pub(super) server_banner: String,
    /// A number, or "unknown".
    pub(super) ssh_version: Value,
    pub(super) os: String,
    pub(super) os_cpe: String,
    pub(super) ssh_lib: String,
    pub(super) ssh_lib_cpe: String,
    /// The key exchanges.
    pub(super) key_algorithms: Vec<String>,
    pub(super) server_host_key_algorithms: Vec<String>,
    pub(super) encryption_algorithms_client_to_server: Vec<String>,
    pub(super) encryption_algorithms_server_to_client: Vec<String>,
    pub(super) mac_algorithms_client_to_server: Vec<String>,
    pub(super) mac_algorithms_server_to_client: Vec<String>,
    pub(super) compression_algorithms_client_to_server: Vec<String>,
    pub(super) compression_algorithms_server_to_client: Vec<String>,
    pub(super) languages_client_to_server: Vec<String>,
    pub(super) languages_server_to_client: Vec<String>,
    pub(super) auth_methods: Vec<String>,
    pub(super) keys: BTreeMap<String, Key>,
    /// By family, as the keys are.
    pub(super) host_certificates: BTreeMap<String, HostCertificate>,
    pub(super) group_exchange_bits: Option<usize>,
    pub(super) dns_keys: Vec<DnsKey>,
    /// Whether SSHFP records were looked for.
    pub(super) dns_asked: bool,
    /// Why there is no answer about SSHFP records.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) dns_error: Option<String>,
    pub(super) duplicate_host_key_ips: Vec<String>,
    /// The families whose remembered key is gone.
    pub(super) changed_host_keys: Vec<String>,
    pub(super) start_time: String,
    pub(super) end_time: String,
    pub(super) scan_duration_seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) error: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Key {
    pub(super) raw: String,
    pub(super) length: Option<usize>,
    pub(super) fingerprints: Fingerprints,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct HostCertificate {
    #[serde(flatten)]
    pub(super) certificate: Certificate,
    pub(super) key: Key,
    pub(super) ca: Key,
}

/// In hex with colons, but for the last, which is as `ssh-keygen -l` prints it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Fingerprints {
    pub(super) md5: String,
    pub(super) sha1: String,
    pub(super) sha256: String,
    pub(super) openssh: String,
}

#[derive(Clone, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DnsKey {
    pub(super) fptype: String,
    pub(super) algo: String,
    pub(super) hex: String,
}

/// The facts, and what follows from them under a policy.
#[derive(Serialize)]
pub(crate) struct HostReport {
    #[serde(flatten)]
    pub(crate) facts: Facts,
    /// Whether the scan finished. If not, there is an error and no grade.
    pub(super) scanned: bool,
    pub(super) strict_kex: Option<bool>,
    pub(super) post_quantum: Option<bool>,
    pub(super) sshfp: super::sshfp::Agreement,
    pub(crate) compliance: Compliance,
    pub(super) findings: Findings,
    pub(super) sshd_config: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Compliance {
    pub(super) policy: String,
    pub(super) compliant: bool,
    pub(super) recommendations: Vec<String>,
    pub(super) references: Vec<String>,
    pub(crate) grade: Option<&'static str>,
}

impl From<&HostKey> for Key {
    fn from(key: &HostKey) -> Self {
        let sha256 = Sha256::digest(&key.blob);
        let fingerprints = Fingerprints {
            md5: hex(&Md5::digest(&key.blob), ":"),
            sha1: hex(&Sha1::digest(&key.blob), ":"),
            sha256: hex(&sha256, ":"),
            openssh: format!("SHA256:{}", Base64Unpadded::encode_string(&sha256)),
        };
        let raw = format!("{} {}", key.key_type, Base64::encode_string(&key.blob));
        Self { raw, length: key.bits, fingerprints }
    }
}

impl Key {
    pub(super) fn key_type(&self) -> &str {
        self.raw.split_once(' ').map_or("", |(key_type, _)| key_type)
    }
}

impl Facts {
    /// Holds them to the limits that a scan has. ssh_scan gives an array even for one host, and null
    /// for what it lacks.
    pub(crate) fn from_worker(json: Value) -> Result<Self> {
        let mut json = match json {
            Value::Array(mut one) if one.len() == 1 => one.remove(0),
            other => other,
        };
        let fields = json.as_object_mut().context("it is not the result of one host")?;
        fields.retain(|_, value| !value.is_null());
        let facts: Self = serde_json::from_value(json)?;
        let lists = Class::ALL.map(|class| facts.lists(class));
        let is_short = lists.as_flattened().iter().all(|list| list.len() <= MOST_NAMES);
        let keys = facts.keys.len().max(facts.host_certificates.len());
        ensure!(is_short && keys <= MOST_KEYS, "it has too many algorithms or keys");
        Ok(facts)
    }

    pub(super) fn failed(cause: String) -> Self {
        Self { error: Some(cause), ..Self::default() }
    }

    pub(crate) fn failed_at(peer: SocketAddr, cause: String) -> Self {
        Self { ip: peer.ip().to_string(), port: peer.port(), ..Self::failed(cause) }
    }

    pub(super) fn set_offer(&mut self, offer: Offer) {
        (self.key_algorithms, self.server_host_key_algorithms) = (offer.kex, offer.host_keys);
        [
            self.encryption_algorithms_client_to_server,
            self.encryption_algorithms_server_to_client,
        ] = offer.ciphers;
        [self.mac_algorithms_client_to_server, self.mac_algorithms_server_to_client] = offer.macs;
        [
            self.compression_algorithms_client_to_server,
            self.compression_algorithms_server_to_client,
        ] = offer.compression;
        [self.languages_client_to_server, self.languages_server_to_client] = offer.languages;
    }

    /// A family keeps its first key. The key in a certificate counts only where there is no plain one.
    pub(super) fn add_key(&mut self, key: &HostKey, certificate: Option<&(Certificate, HostKey)>) {
        let (family, key) = (protocol::family(&key.key_type), Key::from(key));
        if let Some((certificate, ca)) = certificate {
            let (certificate, key) = (certificate.clone(), key.clone());
            self.host_certificates
                .insert(family.into(), HostCertificate { certificate, key, ca: ca.into() });
        }
        self.keys.entry(family.into()).or_insert(key);
    }

    /// The lists for the two directions.
    pub(super) fn lists(&self, class: Class) -> [&[String]; 2] {
        match class {
            Class::Kex => [&self.key_algorithms; 2],
            Class::HostKeys => [&self.server_host_key_algorithms; 2],
            Class::Encryption => [
                &self.encryption_algorithms_client_to_server,
                &self.encryption_algorithms_server_to_client,
            ],
            Class::Macs => {
                [&self.mac_algorithms_client_to_server, &self.mac_algorithms_server_to_client]
            }
            Class::Compression => [
                &self.compression_algorithms_client_to_server,
                &self.compression_algorithms_server_to_client,
            ],
            Class::AuthMethods => [&self.auth_methods; 2],
        }
        .map(Vec::as_slice)
    }

    /// What is offered in either direction, each once and without markers.
    pub(super) fn offered(&self, class: Class) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.lists(class).into_iter().flatten().map(String::as_str) {
            if !(names.contains(&name) || class.is_marker(name)) {
                names.push(name);
            }
        }
        names
    }

    /// Without a final dot.
    pub(super) fn given_name(&self) -> Option<&str> {
        let name = self.hostname.trim_end_matches('.');
        (!name.is_empty() && !self.hostname_is_reverse).then_some(name)
    }

    pub(super) fn named_socket(&self) -> Option<String> {
        self.given_name().map(|name| net::join_port(name, self.port))
    }

    pub(super) fn addresses(&self) -> impl Iterator<Item = IpAddr> {
        self.ip.parse().into_iter().chain(self.other_ips.iter().copied())
    }

    /// Whether two probes found the same, wherever and whenever they found it.
    pub(super) fn answers_like(&self, other: &Self) -> bool {
        let Self { ip, other_ips, start_time, end_time, scan_duration_seconds, .. } = self.clone();
        json!(self)
            == json!(Self {
                ip,
                other_ips,
                start_time,
                end_time,
                scan_duration_seconds,
                ..other.clone()
            })
    }

    pub(super) fn socket(&self) -> String {
        net::join_port(if self.ip.is_empty() { &self.hostname } else { &self.ip }, self.port)
    }
}

impl Subject for HostReport {
    const NOUN: &'static str = "host";

    fn title(&self) -> String {
        let Facts { ip, hostname, .. } = &self.facts;
        let name = if ip.is_empty() || hostname.is_empty() {
            String::new()
        } else {
            format!(" ({hostname})")
        };
        self.facts.socket() + &name
    }

    fn names(&self) -> Vec<String> {
        let facts = &self.facts;
        // In order, since resolvers rotate them.
        let addresses = BTreeSet::from_iter(facts.addresses()).into_iter();
        let mut names =
            Vec::from_iter(addresses.map(|ip| net::join_port(&ip.to_string(), facts.port)));
        if let Some(name) = facts.named_socket() {
            names.insert(if facts.shares_name { names.len() } else { 0 }, name);
        }
        names
    }

    fn facts(&self) -> Vec<(&'static str, Vec<String>)> {
        let facts = &self.facts;
        let line = |text: &str| if text.is_empty() { Vec::new() } else { vec![text.into()] };
        let list = |class| line(&facts.offered(class).join(", "));
        let known = |text: &str| line(if text == "unknown" { "" } else { text });
        let answer =
            |is_so: Option<bool>| line(is_so.map_or("", |is_so| if is_so { "yes" } else { "no" }));
        let key = |(family, key): (&String, &Key)| {
            let bits = key.length.map_or("?".into(), |bits| bits.to_string());
            format!("{family} {bits} {}", key.fingerprints.openssh)
        };
        let certificate = |(family, each): (&String, &HostCertificate)| {
            let Certificate { principals, valid_before, .. } = &each.certificate;
            let end =
                valid_before.map_or("for ever".into(), |end| format!("until {}", clock::day(end)));
            format!(
                "{family} for {} {end}, by {}",
                principals.join(","),
                each.ca.fingerprints.openssh
            )
        };
        vec![
            ("grade", line(self.compliance.grade.unwrap_or_default())),
            ("policy", line(&self.compliance.policy)),
            ("banner", line(&facts.server_banner)),
            ("software", known(&facts.ssh_lib)),
            ("os", known(&facts.os)),
            ("host keys", facts.keys.iter().map(key).collect()),
            ("certificates", facts.host_certificates.iter().map(certificate).collect()),
            ("signatures", list(Class::HostKeys)),
            ("key exchange", list(Class::Kex)),
            ("ciphers", list(Class::Encryption)),
            ("MACs", list(Class::Macs)),
            ("compression", list(Class::Compression)),
            ("authentication", list(Class::AuthMethods)),
            ("strict kex", answer(self.strict_kex)),
            ("post-quantum", answer(self.post_quantum)),
            ("SSHFP", line(self.sshfp.describe())),
            (
                "sshd_config",
                self.sshd_config.iter().flat_map(|text| text.lines()).map(String::from).collect(),
            ),
            ("other addresses", facts.other_ips.iter().map(ToString::to_string).collect()),
        ]
    }

    fn findings(&self) -> &Findings {
        &self.findings
    }
}

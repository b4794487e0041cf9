//! Holds the facts of a host against a policy.
//!
//! A failure is a recommendation in ssh_scan's sense.

mod certificates;
mod sizes;

use super::policy::{Concern, Policy};
use super::protocol;
use super::ratings::{self, Class, Level};
use super::result::{Compliance, Facts, HostReport};
use super::sshd_config::Changes;
use super::sshfp::{self, Agreement};
use crate::report::{Findings, INCOMPLETE, Severity};

/// By the number of recommendations.
pub(crate) const GRADES: [&str; 5] = ["A", "B", "C", "D", "F"];

const NO_AUTHENTICATION: &str = "no_authentication";

struct Judge<'a> {
    facts: &'a Facts,
    policy: &'a Policy,
    findings: Findings,
    changes: Changes<'a>,
}

pub(crate) fn judge(mut facts: Facts, policy: &Policy) -> HostReport {
    let has_offer = !facts.key_algorithms.is_empty();
    // A worker's result may lack these and still name no error.
    let is_unseen = |name: &String| {
        protocol::uncertified(name).is_some()
            && !facts.host_certificates.contains_key(protocol::family(name))
    };
    let lacks_keys =
        facts.keys.is_empty() || facts.server_host_key_algorithms.iter().any(is_unseen);
    if facts.error.is_none()
        && (!has_offer || lacks_keys || facts.offered(Class::Encryption).is_empty())
    {
        facts.error =
            Some("the algorithms, the host keys or their certificates are missing".into());
    }
    let is_strict = facts.key_algorithms.iter().any(|name| name.starts_with("kex-strict-s"));
    let is_post_quantum = facts.key_algorithms.iter().any(|name| ratings::is_post_quantum(name));
    let sshfp = sshfp::agreement(&facts);

    let mut judge =
        Judge { facts: &facts, policy, findings: Findings::default(), changes: Changes::default() };
    if let Some(error) = &facts.error {
        judge.findings.add(
            Severity::Failure,
            INCOMPLETE,
            format!("The scan did not finish: {error}"),
        );
    }
    if has_offer {
        judge.open_door();
        Class::ALL.into_iter().for_each(|class| judge.missing(class));
        Class::ALL.into_iter().for_each(|class| judge.unwanted(class));
        judge.key_sizes();
        judge.group_sizes();
        judge.certificates();
        judge.strict_kex(is_strict);
        judge.post_quantum(is_post_quantum);
        judge.identity(sshfp);
    }
    judge.version();
    judge.unchecked_addresses();
    let Judge { findings, changes, .. } = judge;

    let recommendations: Vec<_> =
        findings.of(Severity::Failure).map(|each| each.message.clone()).collect();
    HostReport {
        scanned: facts.error.is_none(),
        strict_kex: has_offer.then_some(is_strict),
        post_quantum: has_offer.then_some(is_post_quantum),
        sshfp,
        compliance: Compliance {
            policy: policy.name.clone(),
            compliant: findings.pass(),
            recommendations,
            references: policy.references.clone().unwrap_or_default(),
            grade: grade(&findings),
        },
        findings,
        sshd_config: changes.write(&facts, policy),
        facts,
    }
}

/// A scan that did not finish has none. Nothing makes up for a server that lets anyone in.
pub(crate) fn grade(findings: &Findings) -> Option<&'static str> {
    let has = |check| findings.of(Severity::Failure).any(|each| each.check == check);
    let faults =
        if has(NO_AUTHENTICATION) { usize::MAX } else { findings.of(Severity::Failure).count() };
    (!has(INCOMPLETE)).then(|| GRADES[faults.min(GRADES.len() - 1)])
}

/// Sorts the worst first, and a host that nothing is known of before one that passed.
pub(crate) fn rank(grade: Option<&str>) -> Option<usize> {
    [Some("F"), Some("D"), Some("C"), Some("B"), None, Some("A")].iter().position(|&it| it == grade)
}

/// What a waiver or a baseline knows the names by.
fn items(class: Class, names: &[&str]) -> Vec<String> {
    names.iter().map(|name| format!("{}/{name}", class.key())).collect()
}

impl Judge<'_> {
    fn fails_on(&self, concern: Concern) -> bool {
        self.policy.fail_on.contains(&concern)
    }

    fn severity(&self, concern: Concern) -> Severity {
        if self.fails_on(concern) { Severity::Failure } else { Severity::Warning }
    }

    fn raise(&mut self, concern: Concern, check: &'static str, message: impl Into<String>) {
        self.findings.add(self.severity(concern), check, message);
    }

    /// Only a policy that lists the method `none` in full means it.
    fn open_door(&mut self) {
        let class = Class::AuthMethods;
        if !self.facts.offered(class).contains(&"none") {
            return;
        }
        let message = "Require authentication: the server lets this user in with no credential";
        if self.policy.names(class, "none") && self.policy.permits(class, "none") {
            self.findings.add(Severity::Warning, NO_AUTHENTICATION, message);
        } else {
            self.findings.add(Severity::Failure, NO_AUTHENTICATION, message);
            self.changes.remove.push((class, "none"));
        }
    }

    fn missing(&mut self, class: Class) {
        let lists = self.facts.lists(class);
        let missing = self.policy.missing(class, lists);
        let is_unknown = lists[0].is_empty() && self.facts.error.is_some();
        if !missing.is_empty() && !is_unknown {
            let message = format!("Add these {}: {}", class.plural(), missing.join(","));
            self.findings.add_about(
                Severity::Failure,
                "missing_algorithms",
                message,
                items(class, &missing),
            );
            let algorithms = missing.into_iter().filter(|pattern| !class.is_marker(pattern));
            self.changes.add.extend(algorithms.map(|pattern| (class, pattern)));
        }
    }

    /// One failure names all that must go, and a warning gives the reason for each rating.
    fn unwanted(&mut self, class: Class) {
        let (mut must_go, mut reasons) = (Vec::new(), Vec::<(&str, &str, Vec<&str>)>::new());
        for name in self.facts.offered(class) {
            if (class, name) == (Class::AuthMethods, "none") {
                continue;
            }
            let rating = ratings::rate(class, name);
            let concern = match rating.map(|rating| rating.rating) {
                Some(Level::Good) => None,
                Some(Level::Legacy) => Some((Concern::LegacyAlgorithms, "legacy_algorithms")),
                Some(Level::Weak) => Some((Concern::WeakAlgorithms, "weak_algorithms")),
                None => Some((Concern::UnknownAlgorithms, "unknown_algorithms")),
            };
            let is_chosen = self.policy.names(class, name);
            if !self.policy.permits(class, name)
                || concern.is_some_and(|(it, _)| self.fails_on(it) && !is_chosen)
            {
                must_go.push(name);
            }
            // Turning a method off can lock people out, so only a failure puts that in the snippet.
            let may_go = concern.is_some() && rating.is_some() && class != Class::AuthMethods;
            if must_go.contains(&name)
                || (may_go && !is_chosen && !self.policy.asks_for(class, name))
            {
                self.changes.remove.push((class, name));
            }
            if let Some((_, check)) = concern {
                let reason =
                    rating.map_or("this program has no rating for it", |rating| &rating.reason);
                match reasons.iter_mut().find(|each| each.1 == reason) {
                    Some((.., names)) => names.push(name),
                    None => reasons.push((check, reason, vec![name])),
                }
            }
        }
        if !must_go.is_empty() {
            let message = format!("Remove these {}: {}", class.plural(), must_go.join(", "));
            self.findings.add_about(
                Severity::Failure,
                "unwanted_algorithms",
                message,
                items(class, &must_go),
            );
        }
        for (check, reason, names) in reasons {
            let level = check.trim_end_matches("_algorithms");
            let message = format!("{} ({level}): {reason}", names.join(", "));
            self.findings.add_about(Severity::Warning, check, message, items(class, &names));
        }
    }

    fn version(&mut self) {
        let Some(least) =
            self.policy.least_version().filter(|_| !self.facts.server_banner.is_empty())
        else {
            return;
        };
        if self.facts.ssh_version.as_f64().is_none_or(|version| version < least) {
            self.findings.add(
                Severity::Failure,
                "ssh_version",
                format!("Update your ssh version to: {least:?}"),
            );
        }
    }

    /// No failure: clients go on to the next address, and this machine may have no route to IPv6.
    fn unchecked_addresses(&mut self) {
        let all = Vec::from_iter(self.facts.unchecked_ips.iter().map(ToString::to_string));
        if !all.is_empty() {
            let message =
                format!("These addresses of the name were not scanned: {}", all.join(", "));
            self.findings.add_about(Severity::Warning, "unchecked_address", message, all);
        }
    }

    /// Without strict key exchange, packets can be cut from the start of a session (CVE-2023-48795).
    fn strict_kex(&mut self, is_strict: bool) {
        if is_strict {
            return;
        }
        self.raise(
            Concern::NoStrictKex,
            "no_strict_kex",
            "Update the server: it lacks strict key exchange",
        );
        let has_etm = self.facts.offered(Class::Macs).iter().any(|name| name.contains("-etm"));
        let mut open = self.facts.offered(Class::Encryption);
        open.retain(|name| {
            name.starts_with("chacha20-poly1305@") || (has_etm && name.contains("-cbc"))
        });
        if !open.is_empty() {
            let message = format!(
                "Update the server, or remove the ciphers that the Terrapin attack works on: {}",
                open.join(", ")
            );
            let severity = self.severity(Concern::Terrapin);
            self.findings.add_about(severity, "terrapin", message, items(Class::Encryption, &open));
            open.retain(|name| !self.policy.asks_for(Class::Encryption, name));
            self.changes.remove.extend(open.into_iter().map(|name| (Class::Encryption, name)));
        }
    }

    fn post_quantum(&mut self, is_post_quantum: bool) {
        let stays =
            |name: &&str| ratings::is_post_quantum(name) && self.policy.permits(Class::Kex, name);
        if !is_post_quantum {
            let message = "Add a post-quantum key exchange: without one, a quantum computer could read recorded sessions";
            self.raise(Concern::NoPostQuantum, "no_post_quantum", message);
            self.changes.add.extend(["mlkem*", "sntrup*"].map(|pattern| (Class::Kex, pattern)));
        } else if !self.facts.offered(Class::Kex).iter().any(stays) {
            let message = "The policy would remove every post-quantum key exchange: add them to the policy instead";
            self.findings.add(Severity::Warning, "outdated_policy", message);
        }
    }

    fn identity(&mut self, sshfp: Agreement) {
        let Facts { changed_host_keys: changed, duplicate_host_key_ips: others, hostname, .. } =
            self.facts;
        if !changed.is_empty() {
            let message = format!(
                "These host keys have changed: {}. If that was meant, scan with --accept-changed-keys",
                changed.join(", ")
            );
            self.findings.add_unwaivable("changed_keys", message);
        }
        if !others.is_empty() {
            let (some, more) = (
                others[..others.len().min(8)].join(", "),
                if others.len() > 8 { " and more" } else { "" },
            );
            let message = format!(
                "Give each machine its own host keys: this one shares a key with {some}{more}"
            );
            let severity = self.severity(Concern::DuplicateKeys);
            self.findings.add_about(severity, "duplicate_keys", message, others.iter().cloned());
        }
        let missing = match (sshfp, &self.facts.dns_error) {
            (Agreement::Match, _) => return,
            (Agreement::Mismatch, _) => {
                let message = format!(
                    "Update the SSHFP records of {hostname}: they contradict its host keys"
                );
                return self.raise(Concern::SshfpMismatch, "sshfp_mismatch", message);
            }
            (Agreement::Partial, _) => {
                format!("Update the SSHFP records of {hostname}: they cover other keys than it has")
            }
            (_, Some(cause)) => {
                let message = format!("The SSHFP records of {hostname} are unknown: {cause}");
                if self.fails_on(Concern::SshfpMissing) {
                    return self.findings.add_unwaivable("sshfp_missing", message);
                }
                message
            }
            // Most hosts have none, so only a policy that wants them hears of it.
            _ if self.fails_on(Concern::SshfpMissing) => {
                "Publish SSHFP records for this host's name".into()
            }
            _ => return,
        };
        self.raise(Concern::SshfpMissing, "sshfp_missing", missing);
    }
}

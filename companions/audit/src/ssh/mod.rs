//! `evenkeel-audit ssh`.
//!
//! [`scan`] gathers facts through a [`probe`] and the [`protocol`], and [`judge`] holds them against a
//! [`policy`] and the [`ratings`]. The service uses the same two steps, in a worker and in the server.

mod judge;
mod known_keys;
mod policy;
mod probe;
mod protocol;
mod ratings;
mod result;
mod scan;
mod software;
mod sshd_config;
mod sshfp;
mod target;
mod target_file;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub(crate) use self::judge::{GRADES, judge, rank};
use self::known_keys::KnownKeys;
pub(crate) use self::policy::Policy;
pub(crate) use self::result::Facts;
pub(crate) use self::scan::{DEFAULT_USER, PENALTY_WAIT, Scanner, combine};
use self::target::Targets;
use crate::dns::{self, Dns};
use crate::net;
use crate::report::Output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Hosts, addresses or networks, each with an optional :PORT, with commas between them
    #[arg(short, long, value_name = "TARGETS")]
    target: Vec<String>,
    /// More targets, as with -t
    #[arg(value_name = "TARGET")]
    more: Vec<String>,
    /// A list of targets or a table of them, or - for standard input
    #[arg(short, long)]
    file: Vec<PathBuf>,
    /// The heading of the column of hosts in such a table
    #[arg(long, value_name = "HEADING", requires = "file")]
    column: Option<String>,
    /// Scan again the hosts of an earlier JSON report
    #[arg(short = 'O', long = "from_json", alias = "from-json", value_name = "FILE")]
    from_json: Vec<PathBuf>,
    /// The ports of the targets that name none
    #[arg(short, long, default_value = "22", value_delimiter = ',', value_parser = net::parse_port)]
    port: Vec<u16>,
    /// A policy in YAML, or mozilla-modern or mozilla-intermediate. It adds to the default
    #[arg(short = 'P', long, value_name = "FILE|NAME")]
    policy: Option<PathBuf>,
    /// Print the default policy or another built-in one, as a start for your own
    #[arg(long, value_name = "NAME", exclusive = true, num_args = 0..=1, default_missing_value = "default")]
    print_policy: Option<String>,
    /// Exit with 1 unless every host passes
    #[arg(short, long)]
    unit_test: bool,
    /// How many hosts are scanned at once
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u16).range(1..=512))]
    threads: u16,
    /// How long in all to wait for a host that turns connections away, as OpenSSH's penalties do
    #[arg(long, value_name = "SECONDS", default_value_t = PENALTY_WAIT.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(..=3600))]
    penalty_wait: u64,
    /// Remember host keys in this file, and fail a host whose key has changed
    #[arg(long, value_name = "FILE")]
    fingerprint_db: Option<PathBuf>,
    /// Remember the changed keys in place of the old ones
    #[arg(long, requires = "fingerprint_db")]
    accept_changed_keys: bool,
    /// Whose methods of authentication to ask for. No credential is sent
    #[arg(long, value_name = "NAME", default_value = DEFAULT_USER)]
    user: String,
    /// ssh_scan looked for updates, and this program never does.
    #[arg(long, hide = true)]
    suppress_update_status: bool,
    #[command(flatten)]
    network: dns::Args,
    #[command(flatten)]
    output: Output,
}

/// Returns whether the exit status is to be 0.
pub(crate) fn run(args: &Args) -> Result<bool> {
    if let Some(name) = &args.print_policy {
        let names = policy::BUILT_IN.map(|(name, _)| name).join(", ");
        let text =
            policy::built_in(name).with_context(|| format!("the built-in policies are {names}"))?;
        return crate::print(text).map(|()| true);
    }
    let policy = Policy::load(args.policy.as_deref())?;
    let mut targets = Targets::default();
    args.target.iter().chain(&args.more).try_for_each(|list| targets.add_list(list, &args.port))?;
    args.file
        .iter()
        .try_for_each(|path| targets.add_file(path, args.column.as_deref(), &args.port))?;
    args.from_json.iter().try_for_each(|path| targets.add_report(path))?;
    ensure!(!targets.all.is_empty(), "there is no target: name some with -t, -f or -O");
    args.output.check(args.file.iter().chain(&args.policy).chain(&args.fingerprint_db))?;
    if let Some(path) = &args.fingerprint_db {
        KnownKeys::check(path)?;
    }

    let scanner = Scanner {
        dns: &Dns::new(&args.network),
        user: &args.user,
        least_group: policy.least_group(),
        penalty_wait: Duration::from_secs(args.penalty_wait),
    };
    let mut hosts = scanner.scan_all(&targets.all, args.threads)?;
    let remembered = match &args.fingerprint_db {
        Some(path) => {
            KnownKeys::update(path, |known| known.compare(&mut hosts, args.accept_changed_keys))
        }
        None => {
            KnownKeys::default().compare(&mut hosts, false);
            Ok(())
        }
    };
    let reports: Vec<_> = hosts.into_iter().map(|facts| judge(facts, &policy)).collect();
    let passed = args.output.write(&reports)?;
    remembered.map(|()| passed || !args.unit_test)
}

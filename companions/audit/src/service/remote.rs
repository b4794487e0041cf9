//! `evenkeel-audit worker`, which reaches the queue over HTTP.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use url::Url;

use super::refusal::Refusal;
use super::worker::{self, Queue, Work};
use super::{stop, tokens};
use crate::dns::{self, Dns};
use crate::net::Host;
use crate::ssh::Facts;
use crate::text::{self, MIB};
use crate::tls;

const TOKEN_VARIABLE: &str = "EVENKEEL_AUDIT_TOKEN";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server, such as https://audit.example:8000
    #[arg(long, value_name = "URL", env = "EVENKEEL_AUDIT_SERVER")]
    server: Url,
    /// The file that holds the worker's token [default: the variable EVENKEEL_AUDIT_TOKEN]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// The CAs of the server's certificate, in PEM, in place of the system's
    #[arg(long, value_name = "FILE")]
    server_ca: Option<PathBuf>,
    /// How many jobs run at once
    #[arg(long, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u16).range(1..=512))]
    threads: u16,
    #[command(flatten)]
    network: dns::Args,
}

struct Remote {
    client: Client,
    api: String,
    token: String,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let token = match &args.token_file {
        Some(path) => text::read_text(path, MIB)?,
        None => std::env::var(TOKEN_VARIABLE)
            .ok()
            .with_context(|| format!("give a token in {TOKEN_VARIABLE} or --token-file"))?,
    };
    ensure!(
        tokens::is_name(token.trim()),
        "that is not a token: `evenkeel-audit token add worker NAME` prints one"
    );

    let server = &args.server;
    ensure!(
        matches!(server.scheme(), "http" | "https"),
        "the server's URL must begin with http:// or https://"
    );
    let mut client = Client::builder()
        .tls_backend_preconfigured(tls::client(args.server_ca.as_deref())?)
        .redirect(reqwest::redirect::Policy::none())
        .timeout(Duration::from_secs(30));
    match Host::parse(server.host_str().unwrap_or_default())? {
        Host::Address(address) if address.is_loopback() => client = client.no_proxy(),
        Host::Name(name) if name == "localhost" => client = client.no_proxy(),
        _ if server.scheme() == "http" => {
            log::warn!("without https, anyone on the way can read the token and forge jobs")
        }
        _ => {}
    }
    let base = server[..url::Position::AfterPath].trim_end_matches('/').trim_end_matches("/api/v1");
    let remote = Remote {
        client: client.build()?,
        api: format!("{base}/api/v1"),
        token: token.trim().into(),
    };
    stop::on_signals()?;
    worker::run(&remote, &Dns::new(&args.network), args.threads)
}

impl Remote {
    fn call(&self, request: RequestBuilder) -> Result<Value> {
        let response =
            request.bearer_auth(&self.token).send().map_err(reqwest::Error::without_url)?;
        let (status, mut body) = (response.status(), Vec::new());
        response.take(MIB).read_to_end(&mut body)?;
        let answer = serde_json::from_slice::<Value>(&body);
        if !status.is_success() {
            let cause = answer.as_ref().ok().and_then(|answer| answer["error"].as_str());
            // Only the service's own word is a refusal. A proxy's page means that it is away.
            let cause = cause.with_context(|| format!("{status}, without the service's answer"))?;
            bail!(Refusal::new(status, format!("{status}: {cause}")));
        }
        answer.context("the server's answer is not JSON")
    }
}

impl Queue for Remote {
    fn take(&self, worker: &str) -> Result<Option<Work>> {
        let answer = self.call(self.client.get(format!("{}/work?worker_id={worker}", self.api)))?;
        if answer["work"] == false {
            return Ok(None);
        }
        let work: Work = serde_json::from_value(answer["work"].clone())
            .context("the server's job is malformed")?;
        ensure!(tokens::is_name(&work.uuid), "the server's job has no uuid");
        Ok(Some(work))
    }

    fn give(&self, worker: &str, uuid: &str, facts: &Facts) -> Result<()> {
        let request = self.client.post(format!("{}/work/results/{worker}/{uuid}", self.api));
        self.call(
            request.header(CONTENT_TYPE, "application/json").body(serde_json::to_vec(&[facts])?),
        )
        .map(drop)
    }
}

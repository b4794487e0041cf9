//! The routes: those of ssh_scan_api, which `data/openapi.json` describes, the pages and the metrics.

use std::collections::HashMap;

use anyhow::{Result, bail};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::{MethodFilter, get};
use serde_json::{Value, json};
use url::form_urlencoded;

use super::dashboard::{self, Query};
use super::guard::{Call, Form, guarded, reply};
use super::jobs::Service;
use super::metrics;
use super::refusal::Refusal;
use super::tokens::{self, Role};
use super::worker::Queue;
use crate::net::{self, Host};
use crate::ssh::Facts;

pub(super) fn router(service: &'static Service) -> Router {
    let open = |json: String| get(async move || reply(Form::Json, Ok(json)));
    let heartbeat = open(json!({ "status": "OK" }).to_string());
    let number = env!("CARGO_PKG_VERSION");
    let version =
        json!({ "api_version": number, "ssh_scan_version": format!("evenkeel-audit {number}") });
    let version = open(version.to_string());
    let refuse = |status, message: &'static str| {
        async move || reply(Form::Json, Err(Refusal::new(status, message).into()))
    };
    let post = |role, handler| guarded(MethodFilter::POST, role, Form::Json, handler);
    let read = |form, handler| guarded(MethodFilter::GET, Role::Viewer, form, handler);
    Router::new()
        .route(
            "/",
            read(Form::Html, |call| dashboard::fleet(&call.service.database, &call.query()?)),
        )
        .route(
            "/host",
            read(Form::Html, |call| dashboard::host(&call.service.database, &call.query()?)),
        )
        .route("/metrics", read(Form::Metrics, |call| metrics::all(call.service)))
        .route("/api/v1/scan", post(Role::User, scan))
        .route("/api/v1/scan/results", read(Form::Json, results))
        .route("/api/v1/stats", read(Form::Json, |call| Ok(call.service.stats()?.to_string())))
        .route("/api/v1/work", guarded(MethodFilter::GET, Role::Worker, Form::Json, work))
        .route("/api/v1/work/results/{worker_id}/{uuid}", post(Role::Worker, work_results))
        .route("/api/v1/__lbheartbeat__", heartbeat.clone())
        .route("/__lbheartbeat__", heartbeat)
        .route("/api/v1/__version__", version.clone())
        .route("/__version__", version)
        .route("/api/v1/openapi.json", open(include_str!("../../data/openapi.json").into()))
        .fallback(refuse(StatusCode::NOT_FOUND, "there is no such route: see /api/v1/openapi.json"))
        .method_not_allowed_fallback(refuse(
            StatusCode::METHOD_NOT_ALLOWED,
            "this route takes another method",
        ))
        .with_state(service)
}

impl Call {
    /// From the query, and from a body that is a form or a JSON object.
    fn parameters(&self) -> Result<HashMap<String, String>> {
        let mut all: HashMap<_, _> =
            form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes())
                .into_owned()
                .collect();
        if !self.body.trim_ascii_start().starts_with(b"{") {
            all.extend(form_urlencoded::parse(&self.body).into_owned());
            return Ok(all);
        }
        let object: HashMap<String, Value> =
            serde_json::from_slice(&self.body).map_err(malformed)?;
        for (name, value) in object {
            match value {
                Value::Null => None,
                Value::String(text) => all.insert(name, text),
                Value::Number(number) => all.insert(name, number.to_string()),
                Value::Bool(is_so) => all.insert(name, is_so.to_string()),
                _ => bail!(Refusal::bad_request("a parameter is neither text nor a number")),
            };
        }
        Ok(all)
    }

    fn query(&self) -> Result<Query> {
        self.parameters().map(Query)
    }

    fn identifier(&self, name: &str) -> Result<String> {
        checked(name, self.parameters()?.get(name).map(String::as_str)).map(String::from)
    }

    /// With the token's name, so that one token's worker cannot speak for another's.
    fn worker(&self, id: &str) -> String {
        format!("{}/{id}", self.caller)
    }
}

fn checked<'a>(name: &str, value: Option<&'a str>) -> Result<&'a str> {
    let refusal = || {
        Refusal::bad_request(format!("give {name}, as 1 to 100 letters, digits and . _ - @")).into()
    };
    value.filter(|value| tokens::is_name(value)).ok_or_else(refusal)
}

fn malformed(error: impl std::fmt::Display) -> Refusal {
    Refusal::bad_request(format!("the body is malformed: {error}"))
}

fn scan(call: &Call) -> Result<String> {
    let parameters = call.parameters()?;
    let read = || -> Result<_> {
        let Some(target) = parameters.get("target") else { bail!("give a target") };
        let (host, own_port) = net::split_port(target.trim())?;
        let port = parameters
            .get("port")
            .filter(|port| !port.is_empty())
            .map(|port| net::parse_port(port));
        let is_batch = match parameters.get("batch").map_or("", String::as_str) {
            "true" => true,
            "false" | "" => false,
            _ => bail!("batch is true or false"),
        };
        Ok((Host::parse(host)?, own_port.or(port.transpose()?).unwrap_or(22), is_batch))
    };
    let (host, port, is_batch) = read().map_err(Refusal::bad_request)?;
    Ok(json!({ "uuid": call.service.submit(&call.caller, &host, port, is_batch)? }).to_string())
}

fn results(call: &Call) -> Result<String> {
    call.service.result(&call.identifier("uuid")?.to_ascii_lowercase())
}

fn work(call: &Call) -> Result<String> {
    // ssh_scan_worker names itself only when it gives its result.
    let is_named = call.parameters()?.contains_key("worker_id");
    let id = if is_named { call.identifier("worker_id")? } else { String::new() };
    let Some(work) = call.service.take(&call.worker(&id))? else {
        return Ok(json!({ "work": false }).to_string());
    };
    let mut fields = serde_json::to_value(&work)?;
    // An address that was checked, and never the name, which could lead elsewhere by now.
    let [peer] = work.sockets;
    (fields["target"], fields["port"]) = (peer.ip().to_string().into(), peer.port().into());
    Ok(json!({ "work": fields }).to_string())
}

fn work_results(call: &Call) -> Result<String> {
    let mut segments = call.uri.path().rsplit('/');
    let (uuid, worker) =
        (checked("uuid", segments.next())?, checked("worker_id", segments.next())?);
    let facts = Facts::from_worker(serde_json::from_slice(&call.body).map_err(malformed)?);
    call.service.give(&call.worker(worker), uuid, &facts.map_err(malformed)?)?;
    Ok(json!({ "posted": true }).to_string())
}

//! The command as its users run it. Every server here is started by the test, on loopback.
//!
//! `cargo xtask companions` installs the outside peers and runs these.

#![cfg(unix)]

mod cert;
mod cert_caa;
mod cert_endpoint;
mod cert_path;
mod page;
mod page_chromium;
mod reports;
mod reports_review;
mod service_api;
mod service_database;
mod service_jobs;
mod service_names;
mod service_pages;
mod ssh_bad_servers;
mod ssh_certificates;
mod ssh_facts;
mod ssh_identity;
mod ssh_modern;
mod ssh_policy;
mod support;

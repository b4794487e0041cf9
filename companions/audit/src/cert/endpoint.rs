//! Every chain that an endpoint shows. Each of its addresses may have its own, and a server may have one
//! for RSA beside one for other keys.

use std::net::SocketAddr;

use anyhow::{Result, bail};
use serde::Serialize;

use super::certificate::Certificate;
use super::handshake::{self, Handshake, Keys};
use super::source;
use crate::dns::Dns;
use crate::net::{Connection, Host};
use crate::report::Findings;
use crate::report::Severity::Warning;

#[derive(Default, Serialize)]
pub(super) struct Chain {
    /// Where it was seen, if the endpoint has other chains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) address: Option<SocketAddr>,
    pub(super) certificates: Vec<Certificate>,
    /// The subjects from each leaf up to its root, or as far as they lead.
    pub(super) paths: Vec<Vec<String>>,
    #[serde(skip)]
    pub(super) handshake: Option<Handshake>,
}

/// At least one, and no two alike. `name` is the server to ask for.
pub(super) fn chains(
    dns: &Dns,
    (host, port): (&Host, u16),
    name: &Host,
    findings: &mut Findings,
) -> Result<Vec<Chain>> {
    // Resolvers rotate them, and a report should not change with that.
    let mut addresses = dns.addresses_to_check(host)?;
    addresses.sort();
    let (mut chains, mut unreachable, mut failed) = (Vec::<Chain>::new(), Vec::new(), Vec::new());
    for address in addresses.into_iter().map(|ip| SocketAddr::new(ip, port)) {
        match Connection::open(address, dns.timeout).map(|it| at_address(it, name, dns)) {
            Err(error) => unreachable.push(format!("{error:#}")),
            Ok(Err(error)) => failed.push(format!("at {address}, {error:#}")),
            Ok(Ok(mut found)) => {
                found.retain(|chain| !chains.iter().any(|old| old.is_like(chain)));
                chains.extend(found);
            }
        }
    }
    match chains.as_mut_slice() {
        [] => bail!([failed, unreachable].concat().join("; ")),
        [only] => only.address = None,
        _ => {}
    }
    for cause in failed {
        findings.add_unwaivable("incomplete", format!("It could not all be checked: {cause}"));
    }
    // Clients go on to the next address, and this machine may have no route to IPv6.
    for cause in unreachable {
        findings.add(Warning, "unchecked_address", format!("An address was not checked: {cause}"));
    }
    Ok(chains)
}

fn at_address(connection: Connection, name: &Host, dns: &Dns) -> Result<Vec<Chain>> {
    let address = connection.peer;
    let ask = |connection, keys| -> Result<Chain> {
        let (ders, handshake) = handshake::run(connection, name, keys)?;
        let (address, certificates) = (Some(address), source::parse_all(&ders)?);
        Ok(Chain { address, certificates, paths: Vec::new(), handshake: Some(handshake) })
    };
    let first = ask(connection, Keys::Any)?;
    let leaf = &first.certificates[0];
    let keys = if leaf.key.is_rsa() { Keys::NotRsa } else { Keys::Rsa };
    // A server that has no second chain refuses, or falls back on one for another name.
    let second = Connection::open(address, dns.timeout).and_then(|it| ask(it, keys)).ok();
    let second =
        second.filter(|it| it.certificates[0].der != leaf.der && it.certificates[0].covers(name));
    Ok([first].into_iter().chain(second).collect())
}

impl Chain {
    fn is_like(&self, other: &Self) -> bool {
        let notes = |it: &Self| it.handshake.as_ref().map(|each| each.notes(&it.certificates[0]));
        self.certificates.iter().map(|it| &it.der).eq(other.certificates.iter().map(|it| &it.der))
            && notes(self) == notes(other)
    }
}

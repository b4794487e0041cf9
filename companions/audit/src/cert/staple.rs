//! The OCSP response that a server sends with its certificate (RFC 6960, section 4.2.1).
//!
//! Its signature is not verified, so it excuses no fault but the lack of a response.

use x509_parser::asn1_rs::{Class, FromDer, Tag};
use x509_parser::time::ASN1Time;

use super::certificate::Certificate;
use super::{Note, der};
use crate::clock;
use crate::report::Severity::Failure;
use crate::text::hex;

const GOOD: Tag = Tag(0);
const REVOKED: Tag = Tag(1);

pub(super) fn note(response: &[u8], leaf: &Certificate) -> Option<Note> {
    let revoked = format!(
        "is revoked, says the OCSP response that the server staples. Its serial is {}",
        leaf.serial
    );
    let (check, predicate) = match status(response, &leaf.serial) {
        Some((REVOKED, _)) => ("revoked", revoked.as_str()),
        // By the clock, whatever `--at` says: on another day the server has another response.
        Some((GOOD, end)) if end.is_none_or(|end| clock::now() < end) => return None,
        Some((GOOD, _)) if leaf.terms.must_staple => {
            ("must_staple", "demands a stapled OCSP response, and the server's has expired")
        }
        _ if leaf.terms.must_staple => {
            ("must_staple", "demands a stapled OCSP response, and the server sends no good one")
        }
        _ => return None,
    };
    Some((Failure, check, format!("{} {predicate}", leaf.quoted())))
}

/// With the time of `nextUpdate`, if there is one.
fn status(response: &[u8], serial: &str) -> Option<(Tag, Option<i64>)> {
    // OCSPResponse, responseBytes and its sequence, response, BasicOCSPResponse, tbsResponseData.
    let mut fields = der::elements(der::at(response, &[0, 1, 0, 1, 0, 0])?);
    let list = fields.find(|it| it.class() == Class::Universal && it.tag() == Tag::Sequence)?;
    let is_ours = |single: &[u8]| der::at(single, &[0, 3]).is_some_and(|it| hex(it, ":") == serial);
    let single = der::elements(list.data).find(|single| is_ours(single.data))?;
    // certID, certStatus, thisUpdate, and [0] nextUpdate.
    let mut fields = der::elements(single.data);
    let status = fields.nth(1)?.tag();
    let end = fields.nth(1).filter(|it| it.tag() == Tag(0));
    Some((status, end.and_then(|it| Some(ASN1Time::from_der(it.data).ok()?.1.timestamp()))))
}

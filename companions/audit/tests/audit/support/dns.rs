//! A DNS server that knows what the test tells it.

use std::io::{Read, Write};
use std::net::{TcpListener, UdpSocket};
use std::sync::{Arc, Mutex};

pub(crate) const A: u16 = 1;
/// Every question about its name gets only a referral.
pub(crate) const NS: u16 = 2;
pub(crate) const CNAME: u16 = 5;
#[allow(dead_code, reason = "a unit test uses it")]
pub(crate) const PTR: u16 = 12;
pub(crate) const SSHFP: u16 = 44;
pub(crate) const CAA: u16 = 257;
/// In place of a type: every question about the name gets this response code, or with 0 no answer.
pub(crate) const FAILS: u16 = 0;

type Record = (String, u16, Vec<u8>);

pub(crate) struct Dns {
    /// The flag that leads the command here.
    pub(crate) flag: String,
    records: Arc<Mutex<Vec<Record>>>,
}

impl Dns {
    pub(crate) fn start() -> Self {
        let both = |_| {
            let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
            Some((TcpListener::bind(socket.local_addr().unwrap()).ok()?, socket))
        };
        let (listener, socket) = (0..100).find_map(both).unwrap();
        let dns = Self {
            flag: format!("--resolver {}", socket.local_addr().unwrap()),
            records: Arc::default(),
        };
        let records = dns.records.clone();
        std::thread::spawn(move || {
            let mut query = [0; 1500];
            while let Ok((len, client)) = socket.recv_from(&mut query) {
                if let Some(mut response) = respond(&query[..len], &records.lock().unwrap()) {
                    response[2] |= 2 * u8::from(response.len() > 512);
                    // Addresses are cut between records, as hickory needs. Others are cut anywhere.
                    let end = 17 + query[12..].iter().position(|&byte| byte == 0).unwrap();
                    if response.len() > 512 && query[end - 4..end - 2] == A.to_be_bytes() {
                        response[6..12].fill(0);
                        response.truncate(end);
                    }
                    response.truncate(512);
                    socket.send_to(&response, client).unwrap();
                }
            }
        });
        let records = dns.records.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut len = [0; 2];
                stream.read_exact(&mut len).unwrap();
                let mut query = vec![0; u16::from_be_bytes(len).into()];
                stream.read_exact(&mut query).unwrap();
                let response = respond(&query, &records.lock().unwrap()).unwrap();
                stream
                    .write_all(&[&(response.len() as u16).to_be_bytes(), &*response].concat())
                    .unwrap();
            }
        });
        dns
    }

    pub(crate) fn add(&self, name: &str, kind: u16, data: impl Into<Vec<u8>>) {
        self.records.lock().unwrap().push((name.into(), kind, data.into()));
    }

    pub(crate) fn remove(&self, kind: u16) {
        self.records.lock().unwrap().retain(|record| record.1 != kind);
    }
}

pub(crate) fn wire_name(name: &str) -> Vec<u8> {
    name.split('.')
        .chain([""])
        .flat_map(|label| [&[label.len() as u8], label.as_bytes()].concat())
        .collect()
}

fn respond(query: &[u8], records: &[Record]) -> Option<Vec<u8>> {
    let end = 13 + query[12..].iter().position(|&byte| byte == 0).unwrap();
    let (mut name, kind) =
        (query[12..end].to_ascii_lowercase(), u16::from_be_bytes([query[end], query[end + 1]]));
    let at = |name: &[u8]| {
        records.iter().filter(|record| wire_name(&record.0) == name).collect::<Vec<_>>()
    };
    let mut answers = Vec::new();
    while let Some(&alias) = at(&name).iter().find(|record| record.1 == CNAME) {
        answers.push(alias);
        name = alias.2.clone();
    }
    let code = match at(&name).iter().find(|record| record.1 == FAILS) {
        Some(failure) => Some(failure.2[0]).filter(|&code| code != 0)?,
        None if at(&name).is_empty() => 3,
        None => 0,
    };
    answers.extend(at(&name).into_iter().filter(|record| record.1 == kind));
    let count = answers.len() as u8;
    answers.extend(at(&name).into_iter().filter(|record| record.1 == NS));
    let mut response = [
        &query[..2],
        &[0x85, 0x80 | code, 0, 1, 0, count, 0, answers.len() as u8 - count, 0, 0],
        &query[12..end + 4],
    ]
    .concat();
    for (name, kind, data) in answers {
        // Class IN, and no time to live.
        response.extend(
            [
                &wire_name(name),
                &kind.to_be_bytes()[..],
                &[0, 1, 0, 0, 0, 0, 0, data.len() as u8],
                data,
            ]
            .concat(),
        );
    }
    Some(response)
}

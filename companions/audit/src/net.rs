//! Hosts as people write them, and connections that end on time.

use std::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Host {
    Address(IpAddr),
    /// In lower case and Punycode. A final dot stays, since it turns the search list off.
    Name(String),
}

impl Host {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let bare = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        if let Ok(address) = bare.parse::<IpAddr>() {
            return Ok(Self::Address(address.to_canonical()));
        }
        let is_label = |label: &str| {
            (1..=63).contains(&label.len())
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        // This also refuses 010.0.0.1 and 0x7f.1, which resolvers read in different ways.
        if text.len() <= 1024
            && !text.contains('%')
            && let Ok(url::Host::Domain(name)) = url::Host::parse(text)
            && name.len() <= 254
            && name.strip_suffix('.').unwrap_or(&name).split('.').all(is_label)
        {
            return Ok(Self::Name(name));
        }
        bail!("{} is neither a host name nor an IP address", quoted(text))
    }

    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Self::Address(_) => None,
            Self::Name(name) => Some(name),
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(address) => address.fmt(f),
            Self::Name(name) => f.write_str(name),
        }
    }
}

/// Takes the port off `host:port` or `[address]:port`. A bare IPv6 address has none.
pub(crate) fn split_port(text: &str) -> Result<(&str, Option<u16>)> {
    ensure!(!text.contains("://"), "{} is a URL: give HOST or HOST:PORT", quoted(text));
    match text.rsplit_once(':') {
        Some((host, port)) if host.ends_with(']') || !host.contains(':') => {
            Ok((host, Some(parse_port(port)?)))
        }
        _ => Ok((text, None)),
    }
}

pub(crate) fn join_port(host: &str, port: u16) -> String {
    if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
}

pub(crate) fn parse_port(text: &str) -> Result<u16> {
    let port = text.trim().parse().ok().filter(|&port| port != 0);
    port.with_context(|| format!("{} is not a port from 1 to 65535", quoted(text)))
}

/// Whether the address names one machine. Connecting to 0.0.0.0 would reach this one.
pub(crate) fn is_unicast(address: IpAddr) -> bool {
    !address.is_multicast() && !address.is_unspecified() && address != Ipv4Addr::BROADCAST
}

/// A TCP connection with one deadline for its whole life, so that a trickle cannot keep it open.
pub(crate) struct Connection {
    stream: TcpStream,
    pub(crate) peer: SocketAddr,
    timeout: Duration,
    deadline: Instant,
}

impl Connection {
    pub(crate) fn open(peer: SocketAddr, timeout: Duration) -> Result<Self> {
        log::debug!("connecting to {peer}");
        let deadline = Instant::now() + timeout;
        let stream = TcpStream::connect_timeout(&peer, timeout);
        let stream = stream.with_context(|| format!("cannot connect to {peer}"))?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, peer, timeout, deadline })
    }

    fn in_time<T>(
        &mut self,
        act: impl FnOnce(&mut TcpStream, Duration) -> io::Result<T>,
    ) -> io::Result<T> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let result = if left.is_zero() {
            Err(ErrorKind::TimedOut.into())
        } else {
            act(&mut self.stream, left)
        };
        result.map_err(|error| match error.kind() {
            ErrorKind::TimedOut | ErrorKind::WouldBlock => {
                let message = format!("timed out after {} s", self.timeout.as_secs_f64());
                io::Error::new(ErrorKind::TimedOut, message)
            }
            _ => error,
        })
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.in_time(|stream, left| {
            stream.set_read_timeout(Some(left))?;
            stream.read(buffer)
        })
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.in_time(|stream, left| {
            stream.set_write_timeout(Some(left))?;
            stream.write(bytes)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

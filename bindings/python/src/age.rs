//! The age format: its keys, whole files in memory, and files in pieces.

use std::borrow::Cow;
use std::io::{self, BufReader, Read, Write};

use evenkeel_age::{
    self as age, CHUNK_LEN, DEFAULT_MAX_WORK_FACTOR, Header, Opener, SEALED_CHUNK_LEN, Sealer,
    armor,
};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::buffers::{Data, Fixed, Items, NewBytes, Text};
use crate::errors::{Result, usage};
use crate::files::{File, Opening, Sealing, Sink, Source};
use crate::working;

const TAG_LEN: usize = SEALED_CHUNK_LEN - CHUNK_LEN;

fn only<T>(mut keys: Vec<T>) -> Result<T> {
    let several = usage(format!("the text has {} keys: pass it to the call as it is", keys.len()));
    Ok(keys.pop().filter(|_| keys.is_empty()).ok_or(several)?)
}

/// A public key: `age1...`, or a line of SSH's. `str` gives its text.
#[pyclass(frozen, eq, hash, module = "evenkeel_crypto.age")]
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Recipient(age::Recipient);

#[pymethods]
impl Recipient {
    /// Reads a text that has one recipient.
    #[staticmethod]
    fn parse(text: Text<'_>) -> Result<Self> {
        only(age::Recipient::parse_list(&*text)?).map(Self)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Recipient {}>", self.0)
    }
}

/// A secret key: `AGE-SECRET-KEY-...`, or SSH's. Only `to_secret_text` shows it.
#[pyclass(frozen, module = "evenkeel_crypto.age")]
pub(crate) struct Identity(age::Identity);

#[pymethods]
impl Identity {
    /// A new key. One that is not post-quantum serves age before 1.3, and mixes with SSH keys.
    #[staticmethod]
    #[pyo3(signature = (*, post_quantum = true))]
    fn generate(post_quantum: bool) -> Result<Self> {
        let generate = if post_quantum {
            age::Identity::generate_post_quantum
        } else {
            age::Identity::generate
        };
        Ok(Self(generate()?))
    }

    /// Reads a text that has one identity. `passphrase` is for an SSH key that has one.
    #[staticmethod]
    #[pyo3(signature = (text, *, passphrase = None))]
    fn parse(py: Python<'_>, text: Text<'_>, passphrase: Option<Text<'_>>) -> Result<Self> {
        py.detach(|| match passphrase {
            Some(passphrase) => Ok(age::Identity::parse_with_passphrase(&*text, &*passphrase)?),
            None => only(age::Identity::parse_list(&*text)?),
        })
        .map(Self)
    }

    /// The key that encrypts for this one.
    fn recipient(&self) -> Recipient {
        Recipient(self.0.recipient())
    }

    /// What `parse` takes.
    fn to_secret_text<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        PyString::new(py, &self.0.to_secret_text())
    }

    fn __repr__(&self) -> String {
        format!("<Identity for {}>", self.0.recipient())
    }
}

/// What a file is sealed for, or opened with.
enum Secret<'a, Key> {
    Keys(Vec<Key>),
    Passphrase(Text<'a>),
}

impl<'a, Key> Secret<'a, Key> {
    /// Each of `keys` is an object that `read` knows, or a text with any number of keys.
    fn new(
        name: &str,
        keys: Option<Items<'_>>,
        passphrase: Option<Text<'a>>,
        read: impl Fn(Borrowed<'_, '_, PyAny>) -> Result<Vec<Key>>,
    ) -> Result<Self> {
        match (keys, passphrase) {
            (Some(keys), None) if !keys.0.is_empty() => {
                let lists = keys.0.iter_borrowed().map(read).collect::<Result<Vec<_>>>()?;
                Ok(Self::Keys(lists.into_iter().flatten().collect()))
            }
            (None, Some(passphrase)) => Ok(Self::Passphrase(passphrase)),
            _ => Err(usage(format!("give either one or more {name}, or a passphrase")).into()),
        }
    }
}

fn sealer(py: Python<'_>, keys: Option<Items<'_>>, passphrase: Option<Text<'_>>) -> Result<Sealer> {
    let secret =
        Secret::new("recipients", keys, passphrase, |key| match key.cast::<Recipient>() {
            Ok(key) => Ok(vec![key.get().0]),
            Err(_) => Ok(age::Recipient::parse_list(&*key.extract::<Text<'_>>()?)?),
        })?;
    Ok(py.detach(|| match secret {
        Secret::Keys(recipients) => Sealer::to_recipients(&recipients),
        Secret::Passphrase(passphrase) => Sealer::with_passphrase(&*passphrase),
    })?)
}

impl<'a> Secret<'a, age::Identity> {
    fn to_open(keys: Option<Items<'_>>, passphrase: Option<Text<'a>>) -> Result<Self> {
        Self::new("identities", keys, passphrase, |key| match key.cast::<Identity>() {
            Ok(key) => Ok(vec![key.get().0.clone()]),
            Err(_) => Ok(age::Identity::parse_list(&*key.extract::<Text<'_>>()?)?),
        })
    }

    fn open(&self, header: &Header, max_work_factor: Option<u8>) -> Result<Opener> {
        let limit = max_work_factor.unwrap_or(DEFAULT_MAX_WORK_FACTOR);
        Ok(match self {
            Self::Keys(identities) => header.open(identities),
            Self::Passphrase(passphrase) => header.open_with_passphrase(&**passphrase, limit),
        }?)
    }
}

#[pyfunction]
#[pyo3(signature = (data, recipients, passphrase, armored))]
pub(crate) fn age_encrypt<'py>(
    py: Python<'py>,
    data: Data<'_, '_>,
    recipients: Option<Items<'_>>,
    passphrase: Option<Text<'_>>,
    armored: bool,
) -> Result<Bound<'py, PyAny>> {
    let (mut sealer, data) = (sealer(py, recipients, passphrase)?, &*data);
    if armored {
        let text = working(py, data.len(), || {
            let mut writer = age::Writer::new(sealer, armor::Writer::new(Vec::new()));
            writer.write_all(data)?;
            writer.finish()?.finish()
        })?;
        return Ok(PyBytes::new(py, &text).into_any());
    }
    let whole = data.len().saturating_sub(1) / CHUNK_LEN;
    let (most, last) = data.split_at(whole * CHUNK_LEN);
    let front = sealer.header().len();
    NewBytes::with(py, front + data.len() + (whole + 1) * TAG_LEN, |out| {
        working(py, data.len(), || {
            let (header, out) = out.split_at_mut(front);
            header.copy_from_slice(sealer.header());
            let written = sealer.reserve(whole)?.seal(most, out)?;
            Ok(sealer.finish(last, &mut out[written..]).map(drop)?)
        })
    })
}

#[pyfunction]
#[pyo3(signature = (data, identities, passphrase, max_work_factor))]
pub(crate) fn age_decrypt<'py>(
    py: Python<'py>,
    data: Fixed<'_>,
    identities: Option<Items<'_>>,
    passphrase: Option<Text<'_>>,
    max_work_factor: Option<u8>,
) -> Result<Bound<'py, PyAny>> {
    let secret = Secret::to_open(identities, passphrase)?;
    let (opener, payload) = py.detach(|| -> Result<_> {
        let mut input = armor::Reader::new(&*data)?;
        let opener = secret.open(&Header::read(&mut input)?, max_work_factor)?;
        if !input.is_armored() {
            return Ok((opener, Cow::Borrowed(input.into_inner())));
        }
        let mut payload = Vec::with_capacity(data.len());
        input.read_to_end(&mut payload)?;
        Ok((opener, Cow::Owned(payload)))
    })?;
    let whole = payload.len().saturating_sub(1) / SEALED_CHUNK_LEN;
    let (most, last) = payload.split_at(whole * SEALED_CHUNK_LEN);
    NewBytes::with(py, whole * CHUNK_LEN + last.len().saturating_sub(TAG_LEN), |out| {
        working(py, out.len(), || {
            for (index, piece) in most.chunks(SEALED_CHUNK_LEN).chain([last]).enumerate() {
                opener.open(index as u64, piece, index == whole, &mut out[index * CHUNK_LEN..])?;
            }
            Ok(())
        })
    })
}

impl Sink for age::Writer<File> {
    fn finish(self: Box<Self>) -> io::Result<()> {
        age::Writer::finish(*self).map(drop)
    }
}

impl Sink for age::Writer<armor::Writer<File>> {
    fn finish(self: Box<Self>) -> io::Result<()> {
        age::Writer::finish(*self)?.finish().map(drop)
    }
}

#[pyfunction]
#[pyo3(signature = (file, recipients, passphrase, armored))]
pub(crate) fn age_writer(
    py: Python<'_>,
    file: File,
    recipients: Option<Items<'_>>,
    passphrase: Option<Text<'_>>,
    armored: bool,
) -> Result<Sealing> {
    let sealer = sealer(py, recipients, passphrase)?;
    Ok(match armored {
        true => Sealing::new(age::Writer::new(sealer, armor::Writer::new(file.clone())), file),
        false => Sealing::new(age::Writer::new(sealer, file.clone()), file),
    })
}

#[pyfunction]
#[pyo3(signature = (file, identities, passphrase, max_work_factor))]
pub(crate) fn age_reader(
    py: Python<'_>,
    file: File,
    identities: Option<Items<'_>>,
    passphrase: Option<Text<'_>>,
    max_work_factor: Option<u8>,
) -> Result<Opening> {
    let secret = Secret::to_open(identities, passphrase)?;
    let mut input = armor::Reader::new(BufReader::with_capacity(SEALED_CHUNK_LEN, file.clone()))?;
    let header = Header::read(&mut input)?;
    let opener = py.detach(|| secret.open(&header, max_work_factor))?;
    Ok(Opening::new(Source::Age(Box::new(age::Reader::new(opener, input))), file))
}

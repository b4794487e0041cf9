//! The library's readers and writers, over Python's binary files. `_files.py` makes files of them again.

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use evenkeel::stream;
use pyo3::exceptions::{PyBlockingIOError, PyOSError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::buffers::{Data, Fixed, Output};
use crate::errors::{Result, usage};
use crate::working;

/// The caller's file. It is given only `bytes`, since it could keep a view of our memory for too long.
///
/// A clone shares the one reference, so that a class can show Python's collector what its reader or
/// writer holds. Otherwise a file that refers back to it would keep the key alive for ever.
#[derive(Clone)]
pub(crate) struct File(Arc<Py<PyAny>>);

impl FromPyObject<'_, '_> for File {
    type Error = PyErr;

    fn extract(file: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(Arc::new(file.to_owned().unbind())))
    }
}

impl File {
    /// The library repeats a call that was `Interrupted`, so an exception must not get a kind.
    fn call<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> io::Result<T> {
        Python::attach(|py| call(self.0.bind(py))).map_err(io::Error::other)
    }
}

fn would_block() -> PyErr {
    PyBlockingIOError::new_err("the file is not blocking, or its call returned None")
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.call(|file| {
            let data = file.call_method1(intern!(file.py(), "read"), (buffer.len(),))?;
            let data = data.extract::<Option<Data<'_, '_>>>()?.ok_or_else(would_block)?;
            let too_long =
                || PyOSError::new_err("the file's read gave more bytes than were asked for");
            buffer.get_mut(..data.len()).ok_or_else(too_long)?.copy_from_slice(&data);
            Ok(data.len())
        })
    }
}

impl Write for File {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.call(|file| {
            let py = file.py();
            let count = file.call_method1(intern!(py, "write"), (PyBytes::new(py, data),))?;
            match count.extract::<Option<usize>>()? {
                Some(count) if count <= data.len() => Ok(count),
                Some(_) => {
                    Err(PyOSError::new_err("the file's write took more bytes than it was given"))
                }
                // By this a raw file says that it took nothing. Many others just return nothing.
                None if file.is_instance(&py.import("io")?.getattr("RawIOBase")?)? => {
                    Err(would_block())
                }
                None => Ok(data.len()),
            }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call(|file| file.call_method0(intern!(file.py(), "flush")).map(drop))
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let (offset, whence): (i128, _) = match to {
            SeekFrom::Start(offset) => (offset.into(), 0),
            SeekFrom::Current(offset) => (offset.into(), 1),
            SeekFrom::End(offset) => (offset.into(), 2),
        };
        self.call(|file| {
            file.call_method1("seek", (offset, whence))?;
            file.call_method0("tell")?.extract()
        })
    }
}

pub(crate) trait Sink: Write + Send + Sync {
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl Sink for stream::Writer<File> {
    fn finish(self: Box<Self>) -> io::Result<()> {
        stream::Writer::finish(*self).map(drop)
    }
}

/// A file that is being encrypted. After a failure, part of some data may be missing from it, so it
/// can never be finished.
#[pyclass(module = "evenkeel_crypto._native")]
pub(crate) struct Sealing(Option<(Box<dyn Sink>, File)>);

impl Sealing {
    pub(crate) fn new(sink: impl Sink + 'static, file: File) -> Self {
        Self(Some((Box::new(sink), file)))
    }

    fn take(&mut self) -> PyResult<(Box<dyn Sink>, File)> {
        self.0.take().ok_or_else(|| usage("an earlier write failed, so the file stays unfinished"))
    }
}

#[pymethods]
impl Sealing {
    fn write(&mut self, py: Python<'_>, data: Data<'_, '_>) -> Result<usize> {
        let ((mut sink, file), data) = (self.take()?, &*data);
        working(py, data.len(), || sink.write_all(data))?;
        self.0 = Some((sink, file));
        Ok(data.len())
    }

    fn flush(&mut self) -> Result<()> {
        let (mut sink, file) = self.take()?;
        sink.flush()?;
        self.0 = Some((sink, file));
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        Ok(self.take()?.0.finish()?)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.as_ref().map(|(_, file)| &*file.0))
    }

    fn __clear__(&mut self) {
        self.0 = None;
    }
}

/// A file that is being decrypted.
#[pyclass(module = "evenkeel_crypto._native")]
pub(crate) struct Opening(Option<(Source, File)>);

pub(crate) enum Source {
    Stream(stream::Reader<File>),
    Age(Box<dyn BufRead + Send + Sync>),
}

impl Opening {
    pub(crate) fn new(source: Source, file: File) -> Self {
        Self(Some((source, file)))
    }

    fn source(&mut self) -> PyResult<&mut Source> {
        self.0.as_mut().map(|(source, _)| source).ok_or_else(|| usage("the file is closed"))
    }
}

#[pymethods]
impl Opening {
    /// Gives at most one chunk, so that it never waits while it has bytes to give.
    fn readinto(&mut self, py: Python<'_>, mut out: Output<'_>) -> Result<usize> {
        let reader: &mut (dyn BufRead + Send) = match self.source()? {
            Source::Stream(reader) => reader,
            Source::Age(reader) => reader,
        };
        let out = out.alone(out.len())?;
        Ok(working(py, out.len(), || reader.read(out))?)
    }

    fn seek(&mut self, offset: i64, whence: i32) -> Result<u64> {
        let Source::Stream(reader) = self.source()? else {
            return Err(usage("an age file cannot seek").into());
        };
        Ok(reader.seek(match (whence, u64::try_from(offset)) {
            (0, Ok(offset)) => SeekFrom::Start(offset),
            (1, _) => SeekFrom::Current(offset),
            (2, _) => SeekFrom::End(offset),
            _ => return Err(usage(format!("cannot seek to {offset} from {whence}")).into()),
        })?)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.as_ref().map(|(_, file)| &*file.0))
    }

    fn __clear__(&mut self) {
        self.0 = None;
    }
}

#[pyfunction]
pub(crate) fn stream_writer(file: File, key: Fixed<'_>, context: Fixed<'_>) -> Result<Sealing> {
    Ok(Sealing::new(stream::Writer::new(&key, &context, file.clone())?, file))
}

#[pyfunction]
pub(crate) fn stream_reader(file: File, key: Fixed<'_>, context: Fixed<'_>) -> Result<Opening> {
    Ok(Opening::new(Source::Stream(stream::Reader::new(&key, &context, file.clone())?), file))
}

//! Files and Ctrl-C on Windows. A new file takes its access rights from its directory.

use std::fs::{self, File, Metadata, OpenOptions};
use std::os::windows::fs::FileExt;
use std::os::windows::io::AsHandle;
use std::path::{Component, Path, Prefix};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, process, thread};

use crate::place::Place;

pub(crate) const END_OF_INPUT_KEYS: &str = "Ctrl-Z and Enter";

/// How a console program that Ctrl-C has ended reports it.
const STATUS_CONTROL_C_EXIT: i32 = 0xC000_013A_u32.cast_signed();

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(crate) fn identity(place: &Place) -> Option<same_file::Handle> {
    // Opening a named pipe would use up its connection.
    if matches!(place, Place::Path(path) if is_special(path)) {
        return None;
    }
    let file = place.open().ok()?;
    file.metadata().ok().filter(Metadata::is_file)?;
    same_file::Handle::from_file(file).ok()
}

pub(crate) fn is_disk(_metadata: &Metadata) -> bool {
    false
}

/// Devices and pipes, `NUL` among them, have full paths that begin with `\\.\`.
pub(crate) fn is_special(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| match path.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    })
}

pub(crate) fn descriptor_named(_path: &Path) -> Option<i32> {
    None
}

pub(crate) fn inherited(_number: i32) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

pub(crate) fn wait_until_readable(_file: &File) {
    thread::sleep(Duration::from_millis(1));
}

pub(crate) use wait_until_readable as wait_until_writable;

pub(crate) fn creation_options(_private: bool) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    options
}

pub(crate) fn make_private(_file: &File) {}

pub(crate) fn others_can_read(_file: &File) -> bool {
    false
}

pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(())
}

pub(crate) fn copy_access(_old: &Path, _new: &File) {}

pub(crate) fn sync_directory(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub(crate) fn is_background_job() -> bool {
    false
}

pub(crate) fn watch_signals(react: fn()) -> io::Result<()> {
    let handler = move || {
        INTERRUPTED.store(true, Ordering::SeqCst);
        react();
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

pub(crate) fn caught_signal() -> Option<i32> {
    INTERRUPTED.load(Ordering::SeqCst).then_some(STATUS_CONTROL_C_EXIT)
}

pub(crate) fn die_of(status: i32) -> ! {
    process::exit(status)
}

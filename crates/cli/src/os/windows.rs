//! Files and Ctrl-C on Windows.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, IsTerminal, Read, Write};
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{process, thread};

use windows_sys::Win32::System::Diagnostics::Debug::{SEM_NOGPFAULTERRORBOX, SetErrorMode};

use crate::place::Place;
use crate::text::Secret;

pub(crate) const END_OF_INPUT_KEYS: &str = "Ctrl-Z and Enter";

/// How a console program that Ctrl-C has ended reports it.
const STATUS_CONTROL_C_EXIT: i32 = 0xC000_013A_u32.cast_signed();

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(crate) fn identity(place: &Place) -> Option<same_file::Handle> {
    if matches!(place, Place::Path(path) if is_device_name(path)) {
        return None;
    }
    let file = place.open().ok()?;
    regular_len(&file)?;
    same_file::Handle::from_file(file).ok()
}

/// By its metadata a pipe is a file too, as long as the bytes that are waiting in it.
pub(crate) fn regular_len(file: &File) -> Option<u64> {
    winapi_util::file::typ(file).ok().filter(|kind| kind.is_disk())?;
    Some(file.metadata().ok().filter(Metadata::is_file)?.len())
}

pub(crate) fn is_disk(_metadata: &Metadata) -> bool {
    false
}

/// Any question about a path opens it, which uses up a named pipe's connection.
pub(crate) fn is_device_name(path: &Path) -> bool {
    let full = std::path::absolute(path);
    full.is_ok_and(|full| super::windows_names::is_device(&full.to_string_lossy()))
}

pub(crate) use is_device_name as is_special;

pub(crate) fn descriptor_named(_path: &Path) -> Option<i32> {
    None
}

pub(crate) fn inherited(_number: i32) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn standard(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

pub(crate) fn wait_until_readable(_file: &File) {
    thread::sleep(Duration::from_millis(1));
}

pub(crate) use wait_until_readable as wait_until_writable;

/// Ctrl-C ends a read from the console as the end of the input does, and its handler starts only
/// afterwards. Without this wait, what was typed so far could replace a file.
pub(crate) fn after_end_of_input(file: &File) {
    if file.is_terminal() {
        thread::sleep(Duration::from_millis(100));
    }
}

/// A named pipe's server is the one that waits here, and it can time out.
pub(crate) fn touch_fifo(_path: &Path, _patience: Duration) {}

/// Keeps a crash from Windows Error Reporting, which writes the dumps.
#[expect(unsafe_code, reason = "the standard library has no such call")]
pub(crate) fn forbid_core_dumps() -> io::Result<()> {
    // SAFETY: it takes no pointer, and only sets flags of this process.
    unsafe { SetErrorMode(SetErrorMode(0) | SEM_NOGPFAULTERRORBOX) };
    Ok(())
}

/// It has been private since [`super::create_new`].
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

/// No lock is needed, since a file that another program has open cannot be replaced.
pub(crate) fn is_locked_by_another(_file: &File) -> bool {
    false
}

/// Makes a change of names durable on NTFS. Other file systems refuse in many ways.
pub(crate) fn sync_directory(path: &Path) -> io::Result<()> {
    /// Without it a directory cannot be opened.
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let opened = OpenOptions::new().write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path);
    let _ = opened.and_then(|directory| directory.sync_all());
    Ok(())
}

pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub(crate) struct Terminal;

impl Terminal {
    pub(crate) fn open() -> io::Result<Self> {
        Ok(Self)
    }

    pub(crate) fn is(file: &File) -> bool {
        file.is_terminal()
    }

    pub(crate) fn ask_for_line_of_file(&self, prompt: &str) -> io::Result<Secret> {
        self.ask(prompt)
    }

    pub(crate) fn ask(&self, prompt: &str) -> io::Result<Secret> {
        Ok(rpassword::prompt_password(prompt)?.into_bytes().into())
    }

    pub(crate) fn ask_in_view(&self, prompt: &str) -> io::Result<Secret> {
        OpenOptions::new().write(true).open("CONOUT$")?.write_all(prompt.as_bytes())?;
        // A console gives a line to each read, of no more than this.
        let mut line = vec![0; 4096];
        let len = File::open("CONIN$")?.read(&mut line)?;
        let line =
            line[..len].strip_suffix(b"\n").ok_or_else(|| io::Error::other("its input ended"))?;
        Ok(line.strip_suffix(b"\r").unwrap_or(line).to_vec().into())
    }
}

pub(crate) fn is_terminal_busy() -> bool {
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

/// A file's name as a list spells it, which must be UTF-8.
pub(crate) fn name_from(bytes: Vec<u8>) -> Option<OsString> {
    String::from_utf8(bytes).ok().map(OsString::from)
}

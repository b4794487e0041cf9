//! Inputs that are not plain files, or do not hold still.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::thread;

use assert_cmd::assert::OutputAssertExt;
use evenkeel::stream::{CHUNK_LEN, HEADER_LEN, SEALED_CHUNK_LEN};
use evenkeel_testkit::Rng;

use crate::sandbox::*;

/// More than the command's buffers and a pipe hold together.
const PAST_ALL_BUFFERS: u64 = 32 << 20;

#[test]
fn short_reads_change_nothing() {
    let (sandbox, plaintext) = (Sandbox::new(), data(3 * CHUNK_LEN + 7));
    let drip = |call, mut input: &[u8]| {
        let mut child = sandbox.spawn(call);
        let (mut stdin, mut rng) = (child.stdin.take().unwrap(), Rng::new(1));
        while !input.is_empty() {
            let most = [5, 5000][rng.below(2)].min(input.len());
            stdin.write_all(input.split_off(..1 + rng.below(most)).unwrap()).unwrap();
            // Each piece is read before the next one is sent.
            while rustix::io::ioctl_fionread(&stdin).unwrap() > 0 {
                thread::yield_now();
            }
        }
        drop(stdin);
        finish(child).succeeds();
        sandbox.read("out")
    };
    assert!(open(&drip("encrypt -k key -o out", &plaintext)) == plaintext);
    assert!(drip("decrypt -k key -o out", &seal(&plaintext)) == plaintext);
}

#[test]
fn a_whole_chunk_is_passed_on_without_waiting_for_more() {
    let sandbox = Sandbox::new();
    let (mut encrypt, mut decrypt) =
        (sandbox.spawn("encrypt -k key"), sandbox.spawn("decrypt -k key"));
    for (index, chunk) in data(3 * CHUNK_LEN).chunks(CHUNK_LEN).enumerate() {
        feed(&mut encrypt, chunk);
        let header = if index == 0 { HEADER_LEN } else { 0 };
        feed(&mut decrypt, &take(&mut encrypt, header + SEALED_CHUNK_LEN));
        assert!(take(&mut decrypt, CHUNK_LEN) == chunk);
    }
    feed(&mut decrypt, &finish(encrypt).succeeds());
    assert_eq!(finish(decrypt).succeeds(), b"");
}

#[test]
fn one_non_blocking_socket_serves_as_input_and_output() {
    let (sandbox, plaintext) = (Sandbox::new(), data(3 << 20));
    let (ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let [stdin, stdout] = [theirs.try_clone().unwrap(), theirs].map(OwnedFd::from);
    let child =
        sandbox.command("encrypt -k key -o /dev/stdout").stdin(stdin).stdout(stdout).spawn();
    let mut sealed = Vec::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            (&ours).write_all(&plaintext).unwrap();
            ours.shutdown(std::net::Shutdown::Write).unwrap();
        });
        (&ours).read_to_end(&mut sealed).unwrap();
    });
    finish(child.unwrap()).succeeds();
    assert!(open(&sealed) == plaintext);
}

#[test]
fn a_redirected_file_is_read_from_its_offset_to_its_end() {
    let sandbox = Sandbox::new();
    // The last offset needs more than 32 bits, and no disk: the file is sparse.
    for (offset, len) in [(7, 100), (7, 1 << 20), ((1 << 32) - 500_000, 1 << 20)] {
        let from_offset = |call, contents: &[u8]| {
            let mut file = tempfile::tempfile().unwrap();
            file.seek(SeekFrom::Start(offset)).unwrap();
            file.write_all(contents).unwrap();
            file.seek(SeekFrom::Start(offset)).unwrap();
            let output = sandbox.command(call).stdin(file.try_clone().unwrap()).assert().succeeds();
            assert_eq!(file.stream_position().unwrap(), offset + contents.len() as u64);
            output
        };
        assert!(
            from_offset("decrypt -k key", &from_offset("encrypt -k key", &data(len))) == data(len)
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn files_that_misstate_their_length_are_read_whole() {
    for path in ["/proc/version", "/sys/devices/system/cpu/possible"] {
        let sealed = Sandbox::new().run(&format!("encrypt -k key {path}")).succeeds();
        assert_eq!(open(&sealed), std::fs::read(path).unwrap());
    }
}

#[test]
fn a_file_that_grows_is_read_to_its_new_end() {
    let sandbox = Sandbox::new();
    let mut file = File::options().append(true).create(true).open(sandbox.path("log")).unwrap();
    file.set_len(PAST_ALL_BUFFERS + 5).unwrap();
    let mut child = sandbox.spawn("encrypt -k key log");
    let start = take(&mut child, 1);
    file.write_all(&data(1 << 20)).unwrap();
    assert!(open(&[start, finish(child).succeeds()].concat()) == sandbox.read("log"));
}

#[test]
fn a_file_that_shrinks_is_a_failure_whose_output_does_not_decrypt() {
    for new_len in [0, PAST_ALL_BUFFERS - 100_000, PAST_ALL_BUFFERS + 4] {
        let sandbox = Sandbox::new();
        let file = File::create(sandbox.path("log")).unwrap();
        file.set_len(PAST_ALL_BUFFERS + 5).unwrap();
        let mut child = sandbox.spawn("encrypt -k key log");
        let start = take(&mut child, HEADER_LEN);
        file.set_len(new_len).unwrap();
        let rest = finish(child).fails(1, "'log' shrank").stdout;
        sandbox.pipe("decrypt -k key -o /dev/null", &[start, rest].concat()).fails(1, "cut short");
    }
}

#[test]
fn a_reader_that_leaves_ends_even_an_endless_input() {
    let script = "evenkeel encrypt -k key /dev/zero | head -c 1 > /dev/null";
    let output = Sandbox::new().shell(script).fails(1, "Broken pipe; the output is incomplete");
    assert_eq!(text(&output.stderr).lines().count(), 1);
}

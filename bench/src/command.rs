//! The evenkeel command against `openssl enc`, on a cached file.

use crate::options::{Options, root};
use crate::pairs::{self, Side};
use crate::results::CommandRow;
use crate::unmasked;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::{mem, time::Instant};

const FILE_MB: u64 = 500;
const PAIRS: usize = 11;

pub fn measure(options: &Options) -> Result<Vec<CommandRow>> {
    // Not under /tmp, which may be a file system in memory with another read path.
    fs::create_dir_all(root().join("target"))?;
    let dir = tempfile::tempdir_in(root().join("target"))?;
    let key = "5c".repeat(32);
    fs::write(dir.path().join("key"), &key)?;
    let megabyte: Vec<u8> = (0..1_000_000u32).map(|i| (i % 251) as u8).collect();
    let mut plain = File::create(dir.path().join("plain"))?;
    (0..FILE_MB).try_for_each(|_| plain.write_all(&megabyte))?;
    // Otherwise write-back would compete with the timed runs.
    plain.sync_all()?;

    let evenkeel = |verb, input, output| {
        let mut command = unmasked(&options.evenkeel);
        command.current_dir(&dir).args([verb, "-k", "key", input, "-o", output]);
        command
    };
    run(&mut evenkeel("encrypt", "plain", "sealed"))?;

    let mut rows = Vec::new();
    for (verb, direction, input) in [("encrypt", "-e", "plain"), ("decrypt", "-d", "sealed")] {
        let mut openssl = unmasked(options.peers_dir.join("conda/bin/openssl"));
        openssl.current_dir(&dir).args(["enc", direction, "-aes-256-ctr", "-bufsize", "1048576"]);
        openssl.args(["-K", &key, "-iv", &key[..32], "-in", input, "-out", "/dev/null"]);
        let mut commands = [evenkeel(verb, input, "/dev/null"), openssl];
        let mut peaks = [0.0f64; 2];
        let mut sample = |side: Side| {
            let (ns, peak_mib) = run(&mut commands[side as usize])?;
            peaks[side as usize] = peaks[side as usize].max(peak_mib);
            Ok(ns)
        };
        // One pair that does not count brings the file and both programs into the cache.
        pairs::alternate(1, &mut sample)?;
        let time = pairs::alternate(PAIRS, &mut sample)?;
        let [ours_peak_mib, theirs_peak_mib] = peaks;
        let bytes = FILE_MB * megabyte.len() as u64;
        rows.push(CommandRow { verb: verb.into(), bytes, time, ours_peak_mib, theirs_peak_mib });
    }
    Ok(rows)
}

/// The wall time in ns and the peak resident memory in MiB. The kernel starts a child's peak at
/// its parent's, which is one reason why this process loads no peer and holds no file.
fn run(command: &mut Command) -> Result<(f64, f64)> {
    let start = Instant::now();
    // A pipe rather than the terminal, so that no progress bar is drawn.
    let spawned = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let complaint = io::read_to_string(child.stderr.take().expect("stderr is piped"))?;
    let (pid, mut status) = (child.id() as libc::pid_t, 0);
    // SAFETY: `rusage` is plain integers, both pointers are to locals, and `pid` is our child.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(pid, &mut status, 0, &mut usage), usage)
    };
    let ns = start.elapsed().as_nanos() as f64;
    ensure!(waited == pid && status == 0, "{command:?} failed: {complaint}");
    Ok((ns, usage.ru_maxrss as f64 / 1024.0))
}

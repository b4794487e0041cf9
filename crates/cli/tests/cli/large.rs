//! More than 4 GiB, with no disk and little memory.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::process::Child;

use crate::sandbox::*;

const BLOCK: usize = 1 << 20;
const BLOCKS: usize = 4096 + 64;

/// One chain covers both ways of reading: `encrypt` has a sparse file, and `decrypt` a pipe.
#[test]
fn more_than_4_gib_pass_in_under_32_mib() {
    let sandbox = Sandbox::new();
    let marked = |index: usize| matches!(index, 0 | 2048 | 4095 | 4096) || index == BLOCKS - 1;
    let file = File::create(sandbox.path("sparse")).unwrap();
    for index in (0..BLOCKS).filter(|&index| marked(index)) {
        file.write_all_at(&data(BLOCK + index)[..BLOCK], (index as u64) << 20).unwrap();
    }
    let mut encrypt = sandbox.spawn("encrypt -k key sparse");
    let sealed = encrypt.stdout.take().unwrap();
    let mut decrypt = sandbox.command("decrypt -k key").stdin(sealed).spawn().unwrap();

    let (mut block, zeros) = (vec![0; BLOCK], vec![0; BLOCK]);
    for index in 0..BLOCKS {
        decrypt.stdout.as_mut().unwrap().read_exact(&mut block).unwrap();
        match marked(index) {
            true => assert!(block == data(BLOCK + index)[..BLOCK], "block {index}"),
            false => assert!(block == zeros, "block {index}"),
        }
        if index == 4096 && cfg!(target_os = "linux") {
            assert!(peak_kib(&encrypt) < 32 << 10 && peak_kib(&decrypt) < 32 << 10);
        }
    }
    finish(encrypt).succeeds();
    assert_eq!(finish(decrypt).succeeds(), b"");
}

fn peak_kib(child: &Child) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

//! Files from elsewhere: stored ones, and those of Python's `cryptography`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use assert_cmd::assert::OutputAssertExt;
use evenkeel::stream::CHUNK_LEN;
use evenkeel_testkit::skip;

use crate::sandbox::*;

/// Takes a key, a context and names. It opens `NAME.ours`, and seals `NAME` as `NAME.theirs`.
const PEER: &str = r#"
import sys
from pathlib import Path
from cryptography import cobblestone

key, context = bytes.fromhex(sys.argv[1]), sys.argv[2].encode()
def run(kind, data):
    stream = getattr(cobblestone, f"Cobblestone{8 * len(key)}{kind}")(key, context)
    return stream.update(data) + stream.finalize()
for name in sys.argv[3:]:
    Path(name + ".opened").write_bytes(run("Decryptor", Path(name + ".ours").read_bytes()))
    Path(name + ".theirs").write_bytes(run("Encryptor", Path(name).read_bytes()))
"#;

/// The fixtures were written by `cryptography` 51, from `data(len)`.
#[test]
fn stored_files_still_open() {
    let sandbox = Sandbox::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for (name, key, context, len) in [
        ("aes128-two-chunks.enc", &KEY[..32], "fixture", CHUNK_LEN + 10),
        ("aes256-short.enc", KEY, "", 100),
        ("aes256-empty.enc", KEY, "", 0),
    ] {
        sandbox.write("key", key);
        sandbox.write("sealed", fs::read(fixtures.join(name)).unwrap());
        let opened = sandbox.run(&format!("decrypt -k key --context={context} sealed")).succeeds();
        assert!(opened == data(len), "{name}");
    }
}

#[test]
fn files_pass_to_and_from_python() {
    let python = || Command::new(env::var_os("EVENKEEL_TEST_PYTHON").unwrap_or("python3".into()));
    let probe = python().args(["-c", "import cryptography.cobblestone"]).output();
    if !probe.is_ok_and(|output| output.status.success()) {
        return skip("no Python with cryptography 50 or later; name one in EVENKEEL_TEST_PYTHON");
    }
    let lengths = [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 8 * CHUNK_LEN, 5_000_000];
    for (key, context) in [(KEY, ""), (KEY, "backups"), (&KEY[..32], ""), (&KEY[..32], "größe")] {
        let sandbox = Sandbox::new();
        sandbox.write("key", key);
        let run =
            |call: String| sandbox.run(&format!("{call} -k key --context={context}")).succeeds();
        for len in lengths {
            sandbox.write(len.to_string(), data(len));
            run(format!("encrypt {len} -o {len}.ours"));
        }
        let paths = lengths.map(|len| sandbox.path(len.to_string()));
        python().args(["-X", "utf8", "-c", PEER, key, context]).args(paths).assert().success();
        for len in lengths {
            assert!(sandbox.read(format!("{len}.opened")) == data(len), "{len} bytes to Python");
            assert!(run(format!("decrypt {len}.theirs")) == data(len), "{len} bytes from Python");
        }
    }
}

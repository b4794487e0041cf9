//! `keygen`, `--new-key` and `--key`. The forms of a key file are tested beside their parser.

use evenkeel_testkit::hex;

use crate::sandbox::*;

#[track_caller]
fn assert_is_new_key(file: &[u8]) {
    let digits = text(file).strip_suffix('\n').unwrap();
    assert_eq!(hex(digits).len(), 32);
}

#[test]
fn keygen_writes_a_fresh_line_of_hex() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("keygen -o new").succeeds(), b"");
    let printed = sandbox.run("keygen -o -").succeeds();
    assert_is_new_key(&sandbox.read("new"));
    assert_is_new_key(&printed);
    assert_ne!(sandbox.read("new"), printed);
    assert_eq!(sandbox.new_files(), ["new"]);
}

#[test]
fn a_new_key_never_replaces_a_file() {
    let sandbox = Sandbox::new();
    for call in
        ["keygen -o key", "encrypt --new-key key plain -o out", "encrypt --new-key key plain"]
    {
        assert_eq!(sandbox.run(call).fails(1, "'key' already exists").stdout, b"");
        assert_eq!(text(&sandbox.read("key")), KEY);
        sandbox.assert_no_new_files();
    }
}

#[test]
fn a_new_key_does_not_replace_a_file_that_appears_meanwhile() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn("encrypt --new-key new -o out");
    feed(&mut child, &data(PAST_A_PIPE));
    sandbox.write("new", "precious");
    finish(child).fails(1, "'new' already exists");
    assert_eq!(sandbox.read("new"), b"precious");
    assert_eq!(sandbox.new_files(), ["new"]);
}

#[test]
fn a_new_key_opens_what_it_sealed() {
    let sandbox = Sandbox::new();
    sandbox.run("encrypt --new-key new plain -o out").succeeds();
    assert_is_new_key(&sandbox.read("new"));
    assert_eq!(open_with(text(&sandbox.read("new")), b"", &sandbox.read("out")), PLAIN);
}

#[test]
fn a_new_key_is_stored_before_the_first_byte_of_a_stream_and_kept_after_it() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn("encrypt --new-key new");
    feed(&mut child, &data(20_000));
    take(&mut child, 1);
    assert_is_new_key(&sandbox.read("new"));
    drop(child.stdout.take());
    // The pipe may live on for a moment in a process that another test is starting.
    while std::io::Write::write_all(child.stdin.as_mut().unwrap(), &[0; 20_000]).is_ok() {}
    finish(child).fails(1, "incomplete");
    assert_is_new_key(&sandbox.read("new"));
}

#[test]
fn a_call_that_releases_nothing_leaves_no_key() {
    let sandbox = Sandbox::new();
    let mut cases = vec![
        ("missing -o out", "cannot read 'missing'"),
        ("new -o out", "cannot read 'new'"),
        (". -o out", "directory"),
        ("plain -o missing/out", "cannot write to 'missing/out'"),
        ("plain -o plain", "same file as the input"),
        ("plain -o new", "same file as the new key"),
        ("plain -o ./new", "same file as the new key"),
    ];
    if cfg!(target_os = "linux") {
        cases.push(("plain -o /dev/full", "No space left"));
        cases.push(("/proc/self/mem", "cannot read"));
    }
    for (rest, cause) in cases {
        let output = sandbox.run(&format!("encrypt --new-key new {rest}")).fails(1, cause);
        assert_eq!(output.stdout, b"");
        sandbox.assert_no_new_files();
    }
}

#[test]
fn a_key_that_cannot_be_stored_releases_nothing() {
    let sandbox = Sandbox::new();
    let output =
        sandbox.run("encrypt --new-key missing/new plain").fails(1, "cannot create the key");
    assert_eq!(output.stdout, b"");
    sandbox.run("encrypt --new-key - plain -o out").fails(2, "needs a file");
    sandbox.assert_no_new_files();
}

#[test]
fn raw_and_utf16_keys_are_read_from_files() {
    let sandbox = Sandbox::new();
    let powershell =
        format!("\u{feff}{KEY}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [hex(KEY), powershell] {
        sandbox.write("key", file);
        assert_eq!(sandbox.run("decrypt -k key sealed").succeeds(), PLAIN);
    }
}

#[test]
fn no_message_shows_a_key_or_a_password() {
    let sandbox = Sandbox::new();
    for (file, cause) in
        [("hunter2\n", "A password is not a key"), (&KEY[..63], "32 or 64 hex digits")]
    {
        sandbox.write("key", file);
        let output = sandbox.run("encrypt -k key plain").fails(1, cause);
        assert!(!text(&output.stderr).contains(&file[..6]));
    }
    let output = sandbox.run(&format!("encrypt -k {KEY} plain")).fails(1, "name of a file");
    assert!(!text(&output.stderr).contains(&KEY[..6]));
}

#[test]
fn a_key_in_place_of_any_file_is_not_quoted() {
    let sandbox = Sandbox::new();
    for secret in [KEY, crate::age::IDENTITY, &crate::age::IDENTITY.to_lowercase()] {
        for call in [
            "decrypt sealed -i",
            "encrypt plain -R",
            "encrypt -k key",
            "keygen -y",
            "verify plain -k",
            "rekey --passphrase-file plain --to-key key",
            "inspect",
            "hash",
            "hash -c",
        ] {
            let run = sandbox.run(&format!("{call} {secret}")).failure();
            let message = text(&run.get_output().stderr);
            assert!(message.contains("like a key") && !message.contains(&secret[20..30]), "{call}");
        }
    }
}

#[test]
fn a_password_in_place_of_the_key_file_is_explained() {
    Sandbox::new().run("encrypt -k hunter2 plain").fails(1, "name of a file, not a password");
}

#[test]
fn a_key_file_has_at_most_64_kib() {
    let sandbox = Sandbox::new();
    let padded = |len: usize| format!("{}{KEY}", "\n".repeat(len - KEY.len()));
    sandbox.write("key", padded(64 << 10));
    assert_eq!(sandbox.run("decrypt -k key sealed").succeeds(), PLAIN);
    sandbox.write("key", padded((64 << 10) + 1));
    sandbox.run("decrypt -k key sealed").fails(1, "larger than 64 KiB");
}

#[test]
fn key_and_data_cannot_share_standard_input() {
    let sandbox = Sandbox::new();
    for call in ["encrypt -k -", "decrypt -k - -"] {
        sandbox.pipe(call, KEY.as_bytes()).fails(2, "cannot both come from standard input");
    }
}

#[cfg(unix)]
mod unix {
    use super::*;

    #[test]
    fn a_key_file_has_mode_0600_under_any_umask() {
        for umask in ["000", "022", "277"] {
            let sandbox = Sandbox::new();
            let calls = "evenkeel keygen -o a; evenkeel encrypt --new-key b plain";
            sandbox.shell(&format!("umask {umask}; {calls}")).succeeds();
            assert_eq!([sandbox.mode("a"), sandbox.mode("b")], [0o600; 2]);
        }
    }

    #[test]
    fn a_new_key_is_not_written_through_a_link() {
        let sandbox = Sandbox::new();
        sandbox.shell("ln -s new link; evenkeel keygen -o link").fails(1, "already exists");
        sandbox.run("encrypt --new-key new plain -o link").fails(1, "same file as the new key");
        sandbox.run("encrypt --new-key /dev/null plain -o out").fails(1, "already exists");
        assert_eq!(sandbox.new_files(), ["link"]);
    }

    #[test]
    fn keygen_writes_to_a_fifo_and_warns_of_a_readable_redirection() {
        let sandbox = Sandbox::new();
        assert_is_new_key(
            &sandbox.shell("mkfifo f; cat f & evenkeel keygen -o f; wait").succeeds(),
        );
        sandbox.shell("umask 022; evenkeel keygen -o - > open").fails(0, "others can read");
        sandbox.shell("umask 077; evenkeel keygen -o - > closed").succeeds();
    }

    #[test]
    fn a_key_may_come_from_a_pipe_in_pieces() {
        let script = "evenkeel decrypt -k <(head -c 16 key; tail -c +17 key) < sealed";
        assert_eq!(Sandbox::new().shell(script).succeeds(), PLAIN);
    }

    #[test]
    fn an_endless_key_file_is_refused() {
        Sandbox::new().run("encrypt -k /dev/zero plain").fails(1, "larger than 64 KiB");
    }

    #[test]
    fn key_and_data_cannot_share_a_pipe_by_another_name() {
        let sandbox = Sandbox::new();
        sandbox.pipe("encrypt -k /dev/stdin", KEY.as_bytes()).fails(2, "cannot both come from");
        sandbox.shell("mkfifo f; evenkeel encrypt -k f f").fails(2, "cannot both come from");
    }
}

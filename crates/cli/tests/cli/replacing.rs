//! Which files `-o` replaces only with `--force`.

use crate::age::{IDENTITY, RECIPIENT, encodings, under_passphrase};
use crate::sandbox::*;

#[test]
fn what_comes_from_a_stream_replaces_a_file_only_with_force() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("sealed");
    sandbox.shell("mkfifo idle").succeeds();
    for line in [
        "evenkeel encrypt -k key -o sealed < /dev/null",
        "evenkeel encrypt -k key /dev/null -o sealed",
        "evenkeel encrypt --new-key new <(false) -o sealed",
        "evenkeel decrypt -k key plain | evenkeel encrypt -k key -o sealed",
        &format!("false | evenkeel encrypt -r {RECIPIENT} -o sealed"),
        // These would wait for ever if anything were read or asked for first.
        "evenkeel encrypt -k key idle -o sealed",
        "evenkeel encrypt -k idle -o sealed",
        "evenkeel encrypt -p -o sealed <> idle",
    ] {
        sandbox.shell(line).fails(1, "the input is a stream");
        assert_eq!(sandbox.read("sealed"), before, "{line}");
    }
    assert_eq!(sandbox.new_files(), ["idle"]);
    sandbox.pipe("encrypt -k key -o sealed --force", b"new").succeeds();
    assert_eq!(open(&sandbox.read("sealed")), b"new");
}

#[test]
fn no_force_is_needed_where_nothing_can_be_lost() {
    let sandbox = Sandbox::new();
    let script = "touch empty; cat plain | evenkeel encrypt -k key -o empty
        echo old > a; evenkeel encrypt -k key -o a < plain
        echo old > b; cat sealed | evenkeel decrypt -k key -o b";
    sandbox.shell(script).succeeds();
    let found = [open(&sandbox.read("empty")), open(&sandbox.read("a")), sandbox.read("b")];
    assert_eq!(found, [PLAIN; 3]);
}

#[test]
fn a_file_that_appears_meanwhile_is_kept_by_the_same_rules() {
    for (call, contents) in [("encrypt --new-key new", "backup"), ("decrypt -k key", IDENTITY)] {
        let sandbox = Sandbox::new();
        let mut child = sandbox.spawn(&format!("{call} -o out"));
        feed(&mut child, &seal(&data(PAST_A_PIPE)));
        sandbox.write("out", contents);
        finish(child).fails(1, "refusing to replace 'out'");
        assert_eq!(text(&sandbox.read("out")), contents);
        assert_eq!(sandbox.new_files(), ["out"]);
    }
}

#[test]
fn a_key_of_any_kind_is_replaced_only_with_force() {
    let sandbox = Sandbox::new();
    let mut files = [encodings(KEY), encodings(&format!("# mine\n{IDENTITY}\n"))].concat();
    files.extend([data(16), data(32), under_passphrase("words", IDENTITY.as_bytes())]);
    files.push(include_bytes!("../../src/commands/speed/keys/rsa-2048.der").into());
    // OpenPGP's three forms of a length, and PKCS #12 with none.
    for (header, len) in [(&b"\x94\x58"[..], 88), (b"\x95\x05\x58", 1368), (b"\xc5\xc4\x98", 1368)]
    {
        files.push([header, b"\x04time\x16", &data(len - 6), b"\xb4\x03Ada"].concat());
    }
    files.push(b"\x30\x80\x02\x01\x03\x30\x80".into());
    files.extend(
        [
            &IDENTITY.to_lowercase(),
            "age-secret-key-pq-1qqq\n",
            "---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\n",
            "untrusted comment: signify secret key\n",
            &format!("{KEY}\nthe key for backups\n"),
            "AAECAwQFBgcICQoLDA0ODw==\n",
            "AGE-PLUGIN-YUBIKEY-1QQQ\n",
            "AGE-SECRET-KEY-PQ-1QQQ\n",
            "-----BEGIN OPENSSH PRIVATE KEY-----\n",
            "-----BEGIN PGP PRIVATE KEY BLOCK-----\n",
            "PuTTY-User-Key-File-3: ssh-ed25519\n",
            "untrusted comment: minisign encrypted secret key\n",
            r#"{"kty":"oct","k":"AAEC"}"#,
        ]
        .map(Vec::from),
    );
    sandbox.shell("ln -s other link").succeeds();
    for file in files {
        sandbox.write("other", &file);
        // A user who pipes must hear of the key, before reaching for `--force`.
        for call in ["encrypt -k key plain", "encrypt -k key", "decrypt -k key sealed"] {
            sandbox.run(&format!("{call} -o link")).fails(1, " a key; choose another name");
            assert_eq!(sandbox.read("other"), file);
        }
        sandbox.run("decrypt -k key sealed -o other --force").succeeds();
        assert_eq!(sandbox.read("other"), PLAIN);
    }
    sandbox.run("encrypt -k key plain -o key --force").fails(1, "same file as the key");
}

#[test]
fn a_small_file_with_a_passphrase_is_replaced_if_it_opens_and_has_no_key() {
    let sandbox = Sandbox::new();
    sandbox.write("words", "words");
    let encrypt = "encrypt --passphrase-file words plain -o out";
    for (file, cause) in [
        (under_passphrase("words", IDENTITY.as_bytes()), "it holds a key"),
        (under_passphrase("others", b"notes"), "may hold a key"),
    ] {
        sandbox.write("out", &file);
        sandbox.run(encrypt).fails(1, cause);
        let new_identity = "evenkeel keygen --age | evenkeel encrypt -p -o out";
        sandbox.shell(new_identity).fails(1, "may hold a key");
        assert_eq!(sandbox.read("out"), file);
    }
    sandbox.write("out", under_passphrase("words", b"notes"));
    sandbox.run(encrypt).succeeds();
    assert_eq!(sandbox.run("decrypt --passphrase-file words out").succeeds(), PLAIN);
    sandbox.write("out", under_passphrase("others", &data(33_000)));
    sandbox.run("encrypt -k key plain -o out").succeeds();
}

#[test]
fn an_encrypted_key_in_der_is_kept() {
    let sandbox = Sandbox::new();
    // PBES2, with its parameters and its ciphertext left empty.
    sandbox
        .write("out", b"\x30\x11\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d\x30\0\x04\0");
    sandbox.run("encrypt -k key plain -o out").fails(1, "it holds a key");
}

//! Identities and recipients.

use super::*;

#[test]
fn a_new_identity_is_private_names_its_recipient_and_replaces_nothing() {
    let sandbox = sandbox();
    let said = sandbox.run("keygen --age -o new").fails(0, "Public key: age1").stderr;
    let public = sandbox.run("keygen -y new").succeeds();
    assert_eq!(text(&said), format!("Public key: {}", text(&public)));
    assert!(text(&sandbox.read("new")).starts_with(&format!("# public key: {}", text(&public))));
    #[cfg(unix)]
    assert_eq!(sandbox.mode("new"), 0o600);
    for call in ["keygen --age -o key", "keygen -y new -o key"] {
        sandbox.run(call).fails(1, "already exists");
    }
    let printed = sandbox.run("keygen --age").success().get_output().stdout.clone();
    assert_ne!(sandbox.pipe("keygen --age -y", &printed).succeeds(), public);
}

#[test]
fn lists_are_read_however_they_were_saved() {
    let sandbox = sandbox();
    sandbox.run("keygen --age -o other").success();
    let identities = format!("{}\n# é\n {IDENTITY} \n", text(&sandbox.read("other")));
    for (identities, recipients) in
        encodings(&identities).iter().zip(encodings(&format!("# é\n\n{RECIPIENT} # me\n")))
    {
        sandbox.write("key", identities);
        let file = sandbox.pipe("encrypt -R - plain", &recipients).succeeds();
        assert_eq!(sandbox.pipe("decrypt -i other -i key", &file).succeeds(), PLAIN);
        let public = sandbox.run("keygen -y key").succeeds();
        assert_eq!(text(&public).lines().nth(1), Some(RECIPIENT));
    }
}

#[test]
fn an_identity_file_also_encrypts() {
    let sandbox = sandbox();
    let file = sandbox.run("encrypt -i key plain").succeeds();
    assert_eq!(sandbox.pipe("decrypt -i key", &file).succeeds(), PLAIN);
}

#[test]
fn a_protected_identity_file_is_opened_only_if_it_is_needed() {
    let sandbox = sandbox();
    let binary = under_passphrase("words", &sandbox.read("key"));
    let mut armor = evenkeel_age::armor::Writer::new(Vec::new());
    std::io::Write::write_all(&mut armor, &binary).unwrap();
    sandbox.write("words", "words");
    for protected in encodings(text(&armor.finish().unwrap())).into_iter().chain([binary]) {
        sandbox.write("locked", protected);
        assert_eq!(
            sandbox.run("decrypt -i locked --passphrase-file words sealed").succeeds(),
            PLAIN
        );
    }
    let public = sandbox.run("keygen -y locked --passphrase-file words").succeeds();
    assert_eq!(text(&public).trim_end(), RECIPIENT);
    let wrong = "decrypt -i locked --passphrase-file plain sealed";
    sandbox.run(wrong).fails(1, "'locked': the passphrase is wrong");
    assert_eq!(sandbox.run(&format!("{wrong} -i key")).succeeds(), PLAIN);
    sandbox.run("decrypt -i sealed sealed").fails(1, "not with a passphrase");
}

#[test]
fn a_secret_in_the_wrong_place_is_never_quoted() {
    let sandbox = sandbox();
    sandbox.write("typo", IDENTITY.replace("4EG", "4EE"));
    for (call, status, cause) in [
        (format!("encrypt -r {IDENTITY} plain"), 2, "recipient 1: it is a secret key"),
        (format!("decrypt -i {IDENTITY} sealed"), 2, "an identity itself"),
        (format!("decrypt -k {IDENTITY} sealed"), 2, "an identity itself"),
        (format!("encrypt -R {IDENTITY} plain"), 2, "an identity itself"),
        (format!("keygen -y {IDENTITY}"), 2, "an identity itself"),
        ("encrypt -R key plain".into(), 1, "use -i"),
        ("decrypt -i typo sealed".into(), 1, "line 1 has a wrong character"),
    ] {
        assert!(!text(&sandbox.run(&call).fails(status, cause).stderr).contains("GFPYY"), "{call}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_text_of_an_identity_does_not_stay_in_memory() {
    use std::os::unix::fs::FileExt;

    let sandbox = sandbox();
    let mut child = sandbox.spawn("encrypt -i key -o out");
    feed(&mut child, &data(PAST_A_PIPE));
    let folder = format!("/proc/{}", child.id());
    match std::fs::File::open(format!("{folder}/mem")) {
        // Only root may look at a process that forbids dumps.
        Err(error) => assert_eq!(error.kind(), std::io::ErrorKind::PermissionDenied),
        Ok(memory) => {
            let maps = std::fs::read_to_string(format!("{folder}/maps")).unwrap();
            let mut bytes = Vec::new();
            for line in maps.lines().filter(|it| it.ends_with("[heap]") || it.ends_with("[stack]"))
            {
                let address = |digits| u64::from_str_radix(digits, 16).unwrap();
                let (start, end) = line.split_once(' ').unwrap().0.split_once('-').unwrap();
                let mut part = vec![0; (address(end) - address(start)) as usize];
                memory.read_exact_at(&mut part, address(start)).unwrap();
                bytes.extend(part);
            }
            let has = |wanted: &str| bytes.windows(wanted.len()).any(|it| it == wanted.as_bytes());
            assert!(has("encrypt\0-i\0key") && !has(&IDENTITY[40..60]));
        }
    }
    finish(child).succeeds();
}

#[test]
fn bad_recipients_and_clashing_places_write_nothing() {
    let sandbox = sandbox();
    for (call, status, cause) in [
        ("encrypt -r ssh-ed25519 plain -o out", 2, "put quotes"),
        ("encrypt -r age1yubikey1qqq plain -o out", 2, "plugin"),
        ("encrypt -r age1pq1qqq plain -o out", 2, "cut short"),
        ("encrypt -r key plain -o out", 2, "use -R"),
        ("encrypt -R - plain -o out", 1, "there is no key in it"),
        ("encrypt -R - -o out", 2, "cannot both come from"),
        ("decrypt -i key sealed -o key", 1, "same file as the identity"),
        ("encrypt -R key plain -o key", 1, "same file as the recipients"),
        ("encrypt --passphrase-file key plain -o key", 1, "same file as the passphrase"),
    ] {
        sandbox.run(call).fails(status, cause);
    }
    sandbox
        .pipe("decrypt -i - --passphrase-file - sealed -o out", IDENTITY.as_bytes())
        .fails(2, "cannot both come from");
    let crowd = format!("{RECIPIENT}\n").repeat(1025);
    sandbox.pipe("encrypt -R - plain -o out", crowd.as_bytes()).fails(1, "limit of 1024");
    sandbox
        .pipe("decrypt -i - sealed -o out", &vec![b'#'; 2 << 20])
        .fails(1, "larger than 1024 KiB");
    sandbox.assert_no_new_files();
    assert_eq!(text(&sandbox.read("key")).trim_end(), IDENTITY);
}

#[test]
fn utf16_without_a_mark_is_named() {
    let sandbox = sandbox();
    for (call, list) in [("decrypt -i - sealed", IDENTITY), ("encrypt -R - plain", RECIPIENT)] {
        for file in utf16(&format!("# mine\n{list}\n")) {
            sandbox.pipe(call, &file).fails(1, "UTF-16 without a byte order mark");
        }
    }
}

#[test]
fn an_identity_that_cannot_be_used_hides_no_other() {
    let sandbox = sandbox();
    sandbox.run("keygen --age -o other").success();
    sandbox.write("words", "words");
    for (unusable, cause) in [
        ("AGE-PLUGIN-YUBIKEY-1QQQ", "line 1 is for a plugin"),
        ("AGE-SECRET-KEY-PQ-1QQQ", "line 1 is cut short"),
        ("-----BEGIN OPENSSH PRIVATE KEY-----\nb3Bl\n-----END", "line 1 is an SSH key"),
        (&IDENTITY[..70], "line 1 is cut short"),
    ] {
        let both = format!("{unusable}\n{IDENTITY}\n");
        sandbox.write("alone", unusable);
        sandbox.write("both", &both);
        sandbox.write("locked", under_passphrase("words", both.as_bytes()));
        sandbox.write("shut", under_passphrase("other words", both.as_bytes()));
        for files in ["both", "alone -i key", "shut -i locked --passphrase-file words"] {
            assert_eq!(sandbox.run(&format!("decrypt -i {files} sealed")).succeeds(), PLAIN);
        }
        // To encrypt to the rest alone would lock the owner of that key out.
        for call in ["decrypt -i other -i alone sealed", "encrypt -i both plain", "keygen -y both"]
        {
            assert_eq!(sandbox.run(call).fails(1, cause).stdout, b"");
        }
    }
}

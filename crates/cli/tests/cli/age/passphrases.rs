//! Passphrases from files and the environment.

use assert_cmd::assert::OutputAssertExt;

use super::*;

const DECRYPT: &str = "decrypt --passphrase-file - sealed";

#[test]
fn a_file_loses_its_mark_and_its_final_line_ends_and_keeps_its_spaces() {
    let sandbox = sandbox();
    for passphrase in [" größe\t#1 ", "a", "sixteen letters!"] {
        sandbox.write("sealed", under_passphrase(passphrase, PLAIN));
        for file in [encodings(passphrase), encodings(&format!("{passphrase}\n\n"))].concat() {
            assert_eq!(sandbox.pipe(DECRYPT, &file).succeeds(), PLAIN, "{file:?}");
        }
    }
    sandbox.write("sealed", under_passphrase("a", PLAIN));
    sandbox.pipe(DECRYPT, b"a \n").fails(1, "the passphrase is wrong; the spaces around it count");
    sandbox.pipe(DECRYPT, b"").fails(1, "the passphrase is wrong; it is empty");
    sandbox.pipe(DECRYPT, b"a\nb\n").fails(1, "more than one line");
}

#[test]
fn a_file_still_opens_what_the_first_release_or_batchpass_made_with_it() {
    let sandbox = sandbox();
    for (file, passphrase) in [
        (&b"a\n\n"[..], &b"a\n"[..]),
        (b"a\r\n\r\n", b"a\r\n"),
        (b"s\xe9same\n", b"s\xe9same"),
        (b"\x01\0\xff\n", b"\x01\0\xff"),
        (b"\xef\xbb\xbfa\r\n", b"\xef\xbb\xbfa"),
    ] {
        sandbox.write("sealed", under_passphrase(passphrase, PLAIN));
        assert_eq!(sandbox.pipe(DECRYPT, file).succeeds(), PLAIN, "{file:?}");
    }
}

#[test]
fn a_passphrase_that_nobody_could_type_encrypts_nothing_and_is_named_when_it_fails() {
    let sandbox = sandbox();
    sandbox.write("sealed", under_passphrase("sésame", PLAIN));
    for file in utf16("sesame\n").into_iter().chain([b"s\xe9same\n".into()]) {
        sandbox.pipe("encrypt --passphrase-file - plain -o out", &file).fails(1, "as UTF-8");
        sandbox.pipe(DECRYPT, &file).fails(1, "wrong; the passphrase is not printable UTF-8");
    }
    #[cfg(unix)]
    (sandbox.shell(r"WORDS=$'s\xe9same' evenkeel encrypt --passphrase-env WORDS plain -o out"))
        .fails(1, "UTF-8");
    sandbox.assert_no_new_files();
}

#[test]
fn a_variable_with_a_line_end_or_a_mark_encrypts_nothing_and_opens_either_way() {
    let sandbox = sandbox();
    for value in ["words\r", "words\n", "\u{feff}words"] {
        let run = |call| sandbox.command(call).env("WORDS", value).assert();
        run("encrypt --passphrase-env WORDS plain -o out")
            .fails(1, "line end or a byte order mark");
        for passphrase in [value, "words"] {
            sandbox.write("sealed", under_passphrase(passphrase, PLAIN));
            assert_eq!(run("decrypt --passphrase-env WORDS sealed").succeeds(), PLAIN);
        }
    }
    sandbox.assert_no_new_files();
}

#[test]
fn a_passphrase_among_the_arguments_is_never_quoted() {
    let sandbox = sandbox();
    for (call, status, cause) in [
        ("encrypt -p hunter2 -o out", 1, "-p takes no value"),
        ("encrypt -ap keys/hunter2.txt", 1, "-p takes no value"),
        ("encrypt plain -p hunter2", 2, "-p takes no value"),
        ("encrypt --passphrase my hunter2", 2, "-p takes no value"),
        ("encrypt --passphrase=hunter2 plain", 2, "-p takes no value"),
        ("encrypt -phunter2 plain", 2, "-p takes no value"),
        ("encrypt --passphrase-file hunter2 plain", 1, "takes the name of a file"),
        ("decrypt sealed --passphrase-env my hunter2", 2, "a word of the passphrase"),
        ("sign -k key plain --passphrase-file my hunter2", 2, "a word of the passphrase"),
        ("decrypt -k hunter2 sealed", 1, "takes the name of a file"),
        ("decrypt -p hunter2 sealed", 2, "neither -p nor -a"),
        ("decrypt sealed AGE-SECRET-KEY-1hunter2", 2, "(a secret key)"),
    ] {
        let output = sandbox.run(call).fails(status, cause);
        assert!(!text(&output.stderr).contains("hunter") && output.stdout.is_empty(), "{call}");
    }
    sandbox.run("decrypt -k lost.key sealed").fails(1, "cannot read 'lost.key'");
    sandbox.run("encrypt -p plain --outptu out").fails(2, "'--output'");
}

#[test]
fn a_new_file_costs_2_to_the_18_and_opens_from_the_environment() {
    let sandbox = sandbox();
    let file = sandbox.pipe("encrypt --passphrase-file - plain", b"two words\r\n\r\n").succeeds();
    let stanza = text(file.split(|&byte| byte == b'\n').nth(1).unwrap());
    assert!(stanza.starts_with("-> scrypt ") && stanza.ends_with(" 18"), "{stanza}");
    sandbox.write("sealed", &file);
    let mut decrypt = sandbox.command("decrypt --passphrase-env WORDS sealed");
    assert_eq!(decrypt.env("WORDS", "two words").assert().succeeds(), PLAIN);
}

#[test]
fn an_empty_or_missing_passphrase_encrypts_nothing() {
    let sandbox = sandbox();
    for empty in ["", "\n", "\u{feff}\r\n"] {
        sandbox
            .pipe("encrypt --passphrase-file - plain -o out", empty.as_bytes())
            .fails(1, "empty");
    }
    let by_name = |name| sandbox.command(&format!("encrypt --passphrase-env {name} plain -o out"));
    by_name("WORDS").env("WORDS", "").assert().fails(1, "empty passphrase");
    by_name("WORDS").env_remove("WORDS").assert().fails(1, "WORDS is not set");
    assert!(
        !text(&by_name("hunter2").assert().fails(1, "not its value").stderr).contains("hunter")
    );
    sandbox.assert_no_new_files();
    // Other programs may have allowed it.
    sandbox.write("sealed", under_passphrase("", PLAIN));
    assert_eq!(sandbox.run(DECRYPT).succeeds(), PLAIN);
}

#[test]
fn the_cost_is_capped_before_any_prompt_and_a_flag_moves_the_cap() {
    let (sandbox, file) = (sandbox(), under_passphrase("a", PLAIN));
    let digit = file.windows(3).position(|bytes| bytes == b" 4\n").unwrap() + 1;
    let costly = [&file[..digit], b"23", &file[digit + 1..]].concat();
    sandbox.pipe("decrypt", &costly).fails(1, "limit is 22: if you trust the file, raise that");
    sandbox.write("sealed", file);
    sandbox.pipe(&format!("{DECRYPT} --max-work-factor 3"), b"a").fails(1, "limit is 3");
    assert_eq!(sandbox.pipe(&format!("{DECRYPT} --max-work-factor 4"), b"a").succeeds(), PLAIN);
    // With the cap raised, it goes as far as asking for the memory.
    #[cfg(target_os = "linux")]
    {
        sandbox.write("sealed", costly);
        let call = format!("ulimit -v 2000000; evenkeel {DECRYPT} --max-work-factor 23");
        assert!(!text(&sandbox.shell(&call).fails(1, "memory").stderr).contains("limit is"));
    }
}

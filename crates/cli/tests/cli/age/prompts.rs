//! Passphrases that are typed.

use std::io::Write;
use std::process::Child;

use rustix::termios::{LocalModes, tcgetattr};

use super::*;
use crate::terminal::Terminal;

/// Runs `script` in a session of its own, on `terminal`.
fn start(sandbox: &Sandbox, terminal: &Terminal, script: &str) -> Child {
    let mut command = sandbox.script("exec setsid --ctty --wait bash -c \"$SCRIPT\"");
    command.env("AGE_PQC_WARNINGS", "SILENCE_I_KNOW_ITS_NOT_SAFE");
    command.env("SCRIPT", script).stdin(terminal.stream()).spawn().unwrap()
}

fn answer(terminal: &mut Terminal, prompt: &str, keys: &str) {
    terminal.wait_for(prompt);
    // age shows its prompt before it turns the echo off.
    let start = std::time::Instant::now();
    while echoes(terminal) {
        assert!(start.elapsed().as_secs() < 60, "the echo stays on at {prompt:?}");
        std::thread::yield_now();
    }
    terminal.keyboard_and_screen.write_all(keys.as_bytes()).unwrap();
}

fn echoes(terminal: &Terminal) -> bool {
    tcgetattr(terminal.stream()).unwrap().local_modes.contains(LocalModes::ECHO)
}

#[test]
fn a_passphrase_is_typed_unseen_while_data_comes_through_a_pipe_and_age_agrees() {
    if !has_age() {
        return;
    }
    for (encrypt, decrypt) in [("evenkeel encrypt -p", "age -d"), ("age -p", "evenkeel decrypt")] {
        let sandbox = sandbox();
        let mut terminal = Terminal::new();
        let child = start(&sandbox, &terminal, &format!("cat plain | {encrypt} -o out"));
        answer(&mut terminal, "Enter", " größe\t \r");
        answer(&mut terminal, "Confirm", " größx\x7fe\t \r");
        finish(child).success();
        assert!(echoes(&terminal) && !terminal.screen().contains("größ"));

        let mut terminal = Terminal::new();
        let child = start(&sandbox, &terminal, &format!("cat out | {decrypt}"));
        answer(&mut terminal, "Enter", " größe\t \r");
        assert_eq!(finish(child).succeeds(), PLAIN);
    }
}

#[test]
fn a_prompt_that_goes_wrong_leaves_no_file_and_brings_the_echo_back() {
    let sandbox = sandbox();
    for (first, second, cause) in [
        ("one\n", "two\n", "do not match"),
        ("\n", "", "empty passphrase"),
        ("up\x1b[A\n", "", "not printable"),
        ("\x04", "", "input ended"),
        (&("a".repeat(1001) + "\n"), "", "1000 bytes"),
        ("on\x03", "", ""),
    ] {
        let mut terminal = Terminal::new();
        let child = start(&sandbox, &terminal, "evenkeel encrypt -p plain -o out");
        answer(&mut terminal, "Enter", first);
        if !second.is_empty() {
            answer(&mut terminal, "Confirm", second);
        }
        assert!(text(&finish(child).failure().get_output().stderr).contains(cause), "{cause}");
        assert!(echoes(&terminal), "{cause}");
        sandbox.assert_no_new_files();
    }
}

#[test]
fn the_prompts_of_one_job_take_turns() {
    let (sandbox, mut terminal) = (sandbox(), Terminal::new());
    sandbox.write("a", under_passphrase("word-a", PLAIN));
    sandbox.write("b", under_passphrase("word-b", PLAIN));
    sandbox.shell("mkfifo go").succeeds();
    let script = "evenkeel decrypt a -o a.out & cat go; evenkeel decrypt b -o b.out; wait $!";
    let child = start(&sandbox, &terminal, script);
    terminal.wait_for("for 'a'");
    sandbox.write("go", "");
    terminal.assert_stays_without("for 'b'");
    answer(&mut terminal, "for 'a'", "word-a\n");
    answer(&mut terminal, "for 'b'", "word-b\n");
    finish(child).succeeds();
    assert_eq!([sandbox.read("a.out"), sandbox.read("b.out")], [PLAIN; 2]);
    assert!(echoes(&terminal) && !terminal.screen().contains("word-"));
}

#[test]
fn the_prompt_of_a_program_that_feeds_the_input_comes_first() {
    let (sandbox, mut terminal) = (sandbox(), Terminal::new());
    let script = "{ echo Token: > /dev/tty; head -n 1; } | evenkeel encrypt -p -o out";
    let child = start(&sandbox, &terminal, script);
    terminal.wait_for("Token:");
    terminal.assert_stays_without("Enter");
    terminal.keyboard_and_screen.write_all(PLAIN).unwrap();
    answer(&mut terminal, "Enter", "words\n");
    answer(&mut terminal, "Confirm", "words\n");
    finish(child).succeeds();
    assert_eq!(sandbox.pipe("decrypt --passphrase-file - out", b"words").succeeds(), PLAIN);
}

#[test]
fn sign_also_lets_the_program_that_feeds_it_ask_first() {
    if !kinds::has_ssh_keygen() {
        return;
    }
    let (sandbox, mut terminal) = (sandbox(), Terminal::new());
    kinds::ssh_keygen(&sandbox, "own", "-ted25519", "five words");
    let script = "{ echo Token: > /dev/tty; head -n 1; } | evenkeel sign -k own -o plain.sig";
    let child = start(&sandbox, &terminal, script);
    terminal.wait_for("Token:");
    terminal.assert_stays_without("Enter");
    terminal.keyboard_and_screen.write_all(PLAIN).unwrap();
    answer(&mut terminal, "Enter", "five words\n");
    finish(child).succeeds();
    sandbox.run("verify -k own.pub plain").succeeds();
}

#[test]
fn a_file_of_secrets_that_is_the_terminal_is_typed_unseen() {
    let sandbox = sandbox();
    sandbox.write("k", seal(PLAIN));
    sandbox.write("p", under_passphrase("three long words", PLAIN));
    sandbox.run("encrypt -i key plain -o i").succeeds();
    for (flags, secret) in [
        ("-k - k", KEY.to_owned()),
        ("--passphrase-file /dev/tty p", "three long words".to_owned()),
        ("-i - i", format!("# public key: age1pq1{}\n\n{IDENTITY}", "q".repeat(1950))),
    ] {
        let mut terminal = Terminal::new();
        let child = start(&sandbox, &terminal, &format!("evenkeel decrypt {flags}"));
        answer(&mut terminal, "Ctrl-D", &format!("{secret}\n\x04"));
        assert_eq!(finish(child).succeeds(), PLAIN);
        assert!(echoes(&terminal) && !terminal.screen().contains(&secret[secret.len() - 8..]));
    }
}

#[test]
fn a_key_is_read_from_a_terminal_that_the_process_does_not_control() {
    let (sandbox, mut terminal) = (sandbox(), Terminal::new());
    sandbox.write("k", seal(PLAIN));
    let mut command = sandbox.script("exec setsid --wait evenkeel decrypt -k - k");
    let child = command.stdin(terminal.stream()).spawn().unwrap();
    terminal.keyboard_and_screen.write_all(format!("{KEY}\n\x04").as_bytes()).unwrap();
    assert_eq!(finish(child).success().get_output().stdout, PLAIN);
}

/// With job control, which takes its terminal from standard error.
fn start_jobs(script: &str) -> (Sandbox, Terminal, Child) {
    let (sandbox, terminal) = (Sandbox::new(), Terminal::new());
    sandbox.write("sealed", under_passphrase("words", PLAIN));
    let child = start(&sandbox, &terminal, &format!("exec 2> /dev/tty; set -m; {script}"));
    (sandbox, terminal, child)
}

#[test]
fn a_prompt_that_is_stopped_gives_the_echo_back_and_hides_again_when_it_goes_on() {
    let (sandbox, mut terminal, child) =
        start_jobs("evenkeel decrypt sealed -o out; echo Paused >&2; read; stty echo; fg");
    answer(&mut terminal, "Enter", "wo\x1a");
    terminal.wait_for("Paused");
    assert!(echoes(&terminal));
    terminal.keyboard_and_screen.write_all(b"on\n").unwrap();
    answer(&mut terminal, "on\r\nEnter", "words\n");
    finish(child).success();
    assert_eq!(sandbox.read("out"), PLAIN);
    assert!(echoes(&terminal) && !terminal.screen().contains("wo"));
}

#[test]
fn a_prompt_in_the_background_obeys_sigterm_or_asks_in_the_foreground() {
    for (step, status) in [("kill $!; wait $!", 143), ("fg", 0)] {
        let (sandbox, mut terminal, child) =
            start_jobs(&format!("evenkeel decrypt sealed -o out & read; {step}"));
        terminal.wait_for("bring this job to the foreground");
        assert!(echoes(&terminal));
        terminal.keyboard_and_screen.write_all(b"\n").unwrap();
        if status == 0 {
            answer(&mut terminal, "Enter", "words\n");
        }
        finish(child).code(status);
        assert_eq!(sandbox.path("out").exists(), status == 0);
    }
}

#[test]
fn the_open_question_of_a_plugin_obeys_ctrl_z_and_sigterm_too() {
    let (_sandbox, mut terminal, child) = start_jobs(&format!(
        "export PATH={FIXTURES}/plugins:$PATH LOG=$PWD/log PLUGIN='say request-public Slot:'
        evenkeel encrypt -j script plain -o out; bg; read; kill $(jobs -p); wait %1"
    ));
    terminal.wait_for("Slot:");
    terminal.keyboard_and_screen.write_all(b"\x1a").unwrap();
    terminal.wait_for("bring this job to the foreground");
    terminal.keyboard_and_screen.write_all(b"\n").unwrap();
    finish(child).code(143);
}

#[test]
fn a_prompt_that_could_never_reach_the_foreground_fails() {
    let (_sandbox, terminal, child) =
        start_jobs("(trap '' TTIN; exec evenkeel decrypt sealed) & wait $!");
    finish(child).code(1);
    assert!(terminal.screen().contains("another program has it; 'sealed' needs a passphrase"));
}

#[test]
fn a_signal_keeps_a_half_typed_passphrase_from_the_shell() {
    let (sandbox, mut terminal) = (sandbox(), Terminal::new());
    sandbox.shell("mkfifo go").succeeds();
    let script = "evenkeel encrypt -p plain -o out & cat go; kill $!; wait; echo Next > /dev/tty
        head -n 1";
    let child = start(&sandbox, &terminal, script);
    answer(&mut terminal, "Enter", "half");
    terminal.assert_stays_without("half");
    sandbox.write("go", "");
    terminal.wait_for("Next");
    terminal.keyboard_and_screen.write_all(b"ls\n").unwrap();
    assert_eq!(finish(child).success().get_output().stdout, b"ls\n");
}

#[test]
fn without_a_terminal_the_other_sources_are_named() {
    let sandbox = sandbox();
    sandbox.write("sealed", under_passphrase("a", PLAIN));
    for (call, need) in
        [("encrypt -p plain", "is needed"), ("decrypt sealed", "needs a passphrase")]
    {
        let run = sandbox.shell(&format!("setsid --wait evenkeel {call}"));
        run.fails(1, &format!("{need}: use --passphrase-file"));
    }
}

#[test]
fn armor_is_shown_on_a_terminal_and_can_be_pasted_into_one() {
    let (sandbox, terminal) = (sandbox(), Terminal::new());
    let encrypt = |flag| {
        let mut command = sandbox.command(&format!("encrypt {flag} -r {RECIPIENT} plain"));
        command.stdout(terminal.stream()).assert()
    };
    encrypt("").fails(1, "for age use -a");
    encrypt("-a").success();
    let armor = terminal.screen().replace('\r', "");

    sandbox.write("key", under_passphrase("words", IDENTITY.as_bytes()));
    let mut terminal = Terminal::new();
    let child = start(&sandbox, &terminal, "evenkeel decrypt -i key");
    terminal.keyboard_and_screen.write_all(format!("{armor}\x04").as_bytes()).unwrap();
    answer(&mut terminal, "passphrase for 'key'", "words\n");
    assert_eq!(finish(child).success().get_output().stdout, PLAIN);
}

#[test]
fn the_example_in_the_manual_runs() {
    let (sandbox, mut terminal) = (Sandbox::new(), Terminal::new());
    sandbox.write("report.pdf", PLAIN);
    let [_, example, _, _] = crate::pages::examples("cli.md", "sh").try_into().unwrap();
    // The mark tells one command's prompt from the next one's.
    let script =
        example.replacen("\nevenkeel decrypt", "\necho Opening > /dev/tty; evenkeel decrypt", 1);
    let child = start(&sandbox, &terminal, &format!("set -e{script}"));
    for prompt in ["Enter", "Confirm", "Opening\r\nEnter"] {
        answer(&mut terminal, prompt, "correct horse\r");
    }
    finish(child).success();
    assert_eq!(sandbox.read("report.pdf"), PLAIN);
}

#[test]
fn the_questions_of_a_plugin_are_put_on_the_terminal() {
    let (sandbox, mut terminal) = (sandbox(), Terminal::new());
    let orders = "say request-secret PIN:; say request-public Slot:; say 'confirm Z28 c3RvcA' Well?; \
                  say 'confirm Z28' Ready?; say request-secret Again:; work";
    let script =
        "PATH=$PLUGINS:$PATH exec setsid --ctty --wait evenkeel encrypt -j script plain -o out";
    let mut command = sandbox.script(script);
    command.env("PLUGINS", format!("{FIXTURES}/plugins")).env("LOG", sandbox.path("log"));
    let child = command.env("PLUGIN", orders).stdin(terminal.stream()).spawn().unwrap();
    answer(&mut terminal, "age-plugin-script: PIN:", "4711\n");
    for (prompt, keys) in [("Slot:", "9a\n"), ("2 for 'stop'", "3\n2\n"), ("Enter for 'go'", "\n")]
    {
        terminal.wait_for(prompt);
        terminal.keyboard_and_screen.write_all(keys.as_bytes()).unwrap();
    }
    answer(&mut terminal, "Again:", "\x04");
    finish(child).fails(0, "its input ended");
    assert!(text(&sandbox.read("log")).ends_with("\nok NDcxMQ\nok OWE\nok no\nok yes\nfail\nok\n"));
    assert!(echoes(&terminal));
    let screen = terminal.screen();
    assert!(screen.contains("Slot: 9a") && !screen.contains("4711"), "{screen}");
}

#[test]
fn the_passphrase_of_an_ssh_key_is_typed() {
    if !kinds::has_ssh_keygen() {
        return;
    }
    let (sandbox, mut terminal) = (sandbox(), Terminal::new());
    for name in ["other", "own"] {
        kinds::ssh_keygen(&sandbox, name, "-ted25519", "five words");
    }
    let script = "evenkeel encrypt -i own plain | evenkeel decrypt -i other -i own";
    let child = start(&sandbox, &terminal, script);
    answer(&mut terminal, "for 'own'", "five words\n");
    assert_eq!(finish(child).succeeds(), PLAIN);
    assert!(!terminal.screen().contains("other"));
}

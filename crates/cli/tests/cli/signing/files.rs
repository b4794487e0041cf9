//! What is read and what is replaced.

use super::*;

#[test]
fn only_a_signature_by_the_same_key_for_the_same_purpose_is_replaced() {
    let sandbox = signed();
    let first = sandbox.read("plain.sig");
    for (call, cause) in [
        ("sign -k bob plain", "by another key"),
        ("sign -k alice -n git plain", "for another namespace"),
        ("sign -k alice plain -o bob", "is not an SSH signature"),
        ("sign -k alice plain -o alice --force", "the same file as the key"),
        ("sign -k alice plain -o plain --force", "the same file as the input"),
    ] {
        sandbox.run(call).fails(1, cause);
        assert_eq!(
            (sandbox.read("plain.sig"), sandbox.read("plain")),
            (first.clone(), PLAIN.into())
        );
    }
    sandbox.write("plain", "a new release");
    sandbox.run("sign -k alice plain").succeeds();
    sandbox.run("verify -k alice.pub plain").succeeds();
    sandbox.run("sign -k bob plain --force").succeeds();
    sandbox.run("verify -k bob.pub plain").succeeds();
}

#[test]
fn the_signature_of_a_stream_replaces_another_only_with_force() {
    let sandbox = signed();
    let first = sandbox.read("plain.sig");
    sandbox.shell("mkfifo idle").succeeds();
    for line in [
        "false | evenkeel sign -k alice -o plain.sig",
        "evenkeel sign -k alice -o plain.sig < /dev/null",
        // It would wait for ever if anything were read first.
        "evenkeel sign -k idle <(false) -o plain.sig",
    ] {
        sandbox.shell(line).fails(1, "the input is a stream");
        assert_eq!(sandbox.read("plain.sig"), first);
    }
    sandbox.pipe("sign -k alice -o plain.sig --force", b"new").succeeds();
    sandbox.pipe("verify -k alice.pub -s plain.sig", b"new").succeeds();
}

#[test]
fn a_file_that_appears_meanwhile_is_kept() {
    let sandbox = signed();
    let mut child = sandbox.spawn("sign -k alice -o late");
    feed(&mut child, &data(PAST_A_PIPE));
    sandbox.write("late", "another's");
    finish(child).fails(1, "refusing to replace 'late'");
    assert_eq!(sandbox.read("late"), b"another's");
}

#[test]
fn any_one_input_may_be_a_stream() {
    let sandbox = signed();
    assert_eq!(sandbox.pipe("sign -k alice", PLAIN).succeeds(), sandbox.read("plain.sig"));
    assert_eq!(
        sandbox.shell("evenkeel sign -k alice <(cat plain)").succeeds(),
        sandbox.read("plain.sig")
    );
    sandbox.pipe("verify -k alice.pub -s plain.sig", PLAIN).succeeds();
    sandbox.pipe("verify -k alice.pub -s - plain", &sandbox.read("plain.sig")).succeeds();
    sandbox.pipe("verify -k - plain", &sandbox.read("alice.pub")).succeeds();
}

#[test]
fn keys_and_signatures_are_read_as_editors_save_them() {
    let sandbox = signed();
    let report = sandbox.run("verify -k alice.pub plain").succeeds();
    let [keys, signatures] = ["alice.pub", "plain.sig"].map(|name| as_saved(&sandbox.read(name)));
    for (key, signature) in keys.iter().zip(signatures) {
        sandbox.write("alice.pub", key);
        sandbox.write("plain.sig", signature);
        assert_eq!(sandbox.run("verify -k alice.pub plain").succeeds(), report);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_data() {
    let sandbox = signed();
    let run = |call: &str| {
        let (mut child, block) = (sandbox.spawn(call), vec![7; 1 << 20]);
        (0..64).for_each(|_| feed(&mut child, &block));
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        assert!(peak.parse::<u32>().unwrap() < 32 << 10, "{call}: {peak} KiB");
        finish(child)
    };
    run("sign -k alice -o long.sig").succeeds();
    run("verify -k alice.pub -s long.sig").succeeds();
    if has("minisign") {
        sandbox.shell("minisign -GW -s secret; minisign -Sl -s secret -m plain").success();
        run("verify -k minisign.pub -s plain.minisig").fails(1, "does not match");
    }
}

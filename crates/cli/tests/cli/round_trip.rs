//! What goes in comes out.

use evenkeel::stream::CHUNK_LEN;

use crate::sandbox::*;

/// Around every number of chunks up to two batches and a bit, and a length of many batches.
fn lengths() -> impl Iterator<Item = usize> {
    let near = |chunks: usize| (chunks * CHUNK_LEN).saturating_sub(1)..=chunks * CHUNK_LEN + 1;
    (0..=17).chain([32, 200]).flat_map(near)
}

#[test]
fn files_of_every_length_near_a_boundary_survive() {
    let sandbox = Sandbox::new();
    for plaintext in lengths().map(data) {
        sandbox.write("in", &plaintext);
        let sealed = sandbox.run("encrypt -k key in").succeeds();
        assert!(open(&sealed) == plaintext, "{} bytes", plaintext.len());
        sandbox.write("in", sealed);
        sandbox.run("decrypt -k key in -o out").succeeds();
        assert!(sandbox.read("out") == plaintext, "{} bytes", plaintext.len());
    }
}

#[test]
fn pipes_of_every_length_near_a_boundary_survive() {
    let sandbox = Sandbox::new();
    for plaintext in lengths().map(data) {
        let sealed = sandbox.pipe("encrypt -k key", &plaintext).succeeds();
        assert!(open(&sealed) == plaintext, "{} bytes", plaintext.len());
        assert!(sandbox.pipe("decrypt -k key", &sealed).succeeds() == plaintext);
    }
}

#[test]
fn a_dash_is_a_standard_stream() {
    let sandbox = Sandbox::new();
    assert_eq!(open(&sandbox.pipe("encrypt -k key -o - -", PLAIN).succeeds()), PLAIN);
    assert_eq!(sandbox.pipe("decrypt -k - -o - sealed", KEY.as_bytes()).succeeds(), PLAIN);
    sandbox.assert_no_new_files();
}

#[test]
fn the_same_input_never_gives_the_same_ciphertext() {
    let sandbox = Sandbox::new();
    let encrypt = || sandbox.run("encrypt -k key plain").succeeds();
    assert_ne!(encrypt()[56..], encrypt()[56..]);
}

#[test]
fn a_context_must_be_the_same_to_decrypt() {
    let sandbox = Sandbox::new();
    sandbox.run("encrypt -k key --context größe plain -o out").succeeds();
    assert_eq!(open_with(KEY, "größe".as_bytes(), &sandbox.read("out")), PLAIN);
    assert_eq!(sandbox.run("decrypt -k key --context größe out").succeeds(), PLAIN);
    sandbox.run("decrypt -k key --context other out").fails(1, "the context is wrong");
    sandbox.run("decrypt -k key out").fails(1, "--context is missing");
    assert_eq!(sandbox.run("decrypt -k key --context= sealed").succeeds(), PLAIN);
}

#[test]
fn every_tier_opens_what_every_other_wrote() {
    let (sandbox, plaintext) = (Sandbox::new(), data(200_000));
    sandbox.write("in", &plaintext);
    sandbox.write("in.enc", seal(&plaintext));
    for hidden in ["avx512f", "vaes", "avx", "aes", "pclmulqdq", "all"] {
        let run = |arguments| {
            finish(sandbox.command(arguments).env("EVENKEEL_CPU_DISABLE", hidden).spawn().unwrap())
        };
        assert!(open(&run("encrypt -k key in").succeeds()) == plaintext);
        assert!(run("decrypt -k key in.enc").succeeds() == plaintext);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn paths_and_contexts_need_not_be_utf8() {
    let sandbox = Sandbox::new();
    let script = r"cp plain $'p\xff'
        evenkeel encrypt --new-key $'k\xff' --context $'c\xff' $'p\xff' -o $'s\xff'
        cp $'k\xff' new.key; cp $'s\xff' new.enc
        evenkeel decrypt -k $'k\xff' --context $'c\xff' $'s\xff'";
    assert_eq!(sandbox.shell(script).succeeds(), PLAIN);
    assert_eq!(
        open_with(text(&sandbox.read("new.key")), b"c\xff", &sandbox.read("new.enc")),
        PLAIN
    );
}

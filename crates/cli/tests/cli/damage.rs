//! Files that must not decrypt.

use evenkeel::stream::{CHUNK_LEN, HEADER_LEN, SEALED_CHUNK_LEN};

use crate::sandbox::*;

fn chunk(index: usize) -> usize {
    HEADER_LEN + index * SEALED_CHUNK_LEN
}

/// Each damaged file, the cause to give, and how many chunks come before the damage.
fn damaged(sealed: &[u8]) -> Vec<(Vec<u8>, &'static str, usize)> {
    let flipped = |at: usize| {
        let mut file = sealed.to_vec();
        file[at] ^= 1;
        file
    };
    let without = |index| [&sealed[..chunk(index)], &sealed[chunk(index + 1)..]].concat();
    let mut swapped = sealed.to_vec();
    swapped[chunk(8)..chunk(10)].rotate_left(SEALED_CHUNK_LEN);
    vec![
        (vec![], "it is empty", 0),
        (sealed[..HEADER_LEN - 1].to_vec(), "cut short", 0),
        (sealed[..chunk(0)].to_vec(), "cut short", 0),
        (sealed[..chunk(8)].to_vec(), "cut short", 8),
        (sealed[..chunk(9) + 15].to_vec(), "cut short", 9),
        (sealed[..chunk(9) + 16].to_vec(), "cut short", 9),
        (sealed[..sealed.len() - 1].to_vec(), "cut short", 40),
        ([sealed, b"\n"].concat(), "altered", 40),
        ([sealed, sealed].concat(), "altered", 40),
        (flipped(0), "not an encrypted file", 0),
        (flipped(HEADER_LEN - 1), "not an encrypted file", 0),
        (flipped(chunk(0)), "chunk 0, at byte 56,", 0),
        (flipped(chunk(20) - 1), "chunk 19, at byte 311656,", 19),
        (flipped(sealed.len() - 1), "last chunk", 40),
        (without(3), "chunk 3,", 3),
        (swapped, "chunk 8,", 8),
    ]
}

#[test]
fn damage_leaves_no_file_and_keeps_an_existing_one() {
    let sandbox = Sandbox::new();
    for (file, cause, _) in damaged(&seal(&data(40 * CHUNK_LEN + 100))) {
        sandbox.write("sealed", file);
        sandbox.run("decrypt -k key sealed -o out").fails(1, cause);
        sandbox.run("decrypt -k key sealed -o plain").fails(1, cause);
        sandbox.assert_no_new_files();
        assert_eq!(sandbox.read("plain"), PLAIN);
    }
}

#[test]
fn a_stream_gets_exactly_the_chunks_before_the_damage_and_a_warning() {
    let (sandbox, plaintext) = (Sandbox::new(), data(40 * CHUNK_LEN + 100));
    for (file, cause, good) in damaged(&seal(&plaintext)) {
        sandbox.write("sealed", &file);
        for run in [sandbox.run("decrypt -k key sealed"), sandbox.pipe("decrypt -k key", &file)] {
            let output = run.fails(1, cause);
            assert!(output.stdout == plaintext[..good * CHUNK_LEN], "{cause}");
            let warning = format!("incomplete, and ends after {} bytes", good * CHUNK_LEN);
            assert!(good == 0 || text(&output.stderr).contains(&warning));
        }
    }
}

#[test]
fn a_wrong_key_and_a_foreign_file_get_one_message_that_names_both() {
    let sandbox = Sandbox::new();
    sandbox.write("other", KEY.replace('1', "2"));
    sandbox.write("foreign", data(1000));
    for call in ["decrypt -k other sealed -o plain", "decrypt -k key foreign -o plain"] {
        let output = sandbox.run(call).fails(1, "the key is wrong");
        assert!(text(&output.stderr).contains("not an encrypted file"));
        assert_eq!(sandbox.read("plain"), PLAIN);
    }
}

#[test]
fn damage_ends_the_command_while_its_input_is_still_open() {
    let mut sealed = seal(&data(2 * CHUNK_LEN));
    sealed[chunk(1)] ^= 1;
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn("decrypt -k key -o out");
    feed(&mut child, &sealed[..chunk(2)]);
    let _still_open = child.stdin.take();
    finish(child).fails(1, "chunk 1,");
}

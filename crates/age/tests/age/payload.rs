//! Chunks.

use std::io::{ErrorKind, Read, Write};

use evenkeel_age::{CHUNK_LEN, Error, Header, Reader, SEALED_CHUNK_LEN, Writer};
use evenkeel_testkit::Rng;

use crate::*;

/// The plaintext was chosen so that the first chunk's ciphertext is zeros, which the fixture
/// leaves out.
#[test]
fn a_stored_file_of_two_chunks_opens() {
    let (front, back) =
        include_bytes!("two-chunks.bin").split_last_chunk::<{ 16 + 13 + 16 }>().unwrap();
    let (plaintext, verdict) = open(&[front, &vec![0; CHUNK_LEN], back].concat());
    assert_eq!((&plaintext[CHUNK_LEN..], verdict), (&b"kept for ever"[..], Ok(())));
}

#[test]
fn the_last_chunk_is_empty_only_in_an_empty_file() {
    let overhead = sealer().header().len();
    for (len, chunks) in [(0, 1), (1, 1), (CHUNK_LEN, 1), (CHUNK_LEN + 1, 2), (2 * CHUNK_LEN, 2)] {
        let plaintext = Rng::new(1).bytes(len);
        let file = seal(&plaintext);
        assert_eq!(file.len(), overhead + len + 16 * chunks);
        assert!(open(&file) == (plaintext, Ok(())), "{len}");
    }
}

#[test]
fn damage_releases_only_the_chunks_before_it() {
    let plaintext = Rng::new(2).bytes(3 * CHUNK_LEN);
    let file = seal(&plaintext);
    let at = |chunk: usize| file.len() - (3 - chunk) * SEALED_CHUNK_LEN;
    let swapped =
        [&file[..at(0)], &file[at(1)..at(2)], &file[at(0)..at(1)], &file[at(2)..]].concat();
    for (damaged, chunks, cause) in [
        (&file[..at(0)], 0, "last chunk is missing"),
        (&file[..at(2)], 1, "last chunk is missing"),
        (&file[..at(2) + 15], 2, "last chunk is missing"),
        (&file[..at(2) + 16], 2, "chunk 2 fails"),
        (&file[..file.len() - 1], 2, "chunk 2 fails"),
        (&[&file[..], b"\n"].concat(), 2, "trailing bytes"),
        (&swapped, 0, "chunk 0 fails"),
    ] {
        let (released, verdict) = open(damaged);
        assert!(released == plaintext[..chunks * CHUNK_LEN], "{cause}");
        assert_says(verdict, cause);
    }
}

#[test]
fn a_refusal_is_repeated_and_leaves_no_plaintext() {
    let file = seal(&[7; CHUNK_LEN + 1]);
    let mut rest = &file[..];
    let opener = Header::read(&mut rest).unwrap().open(&[IDENTITY.parse().unwrap()]).unwrap();
    let (piece, mut output) = (&rest[..SEALED_CHUNK_LEN], vec![1; CHUNK_LEN]);
    assert_eq!(opener.open(0, piece, true, &mut output), Err(Error::Truncated));
    assert!(output.iter().all(|&byte| byte == 0));
    assert_eq!(opener.open(0, rest, true, &mut output), Err(Error::SliceLength));
    assert_eq!(opener.open(0, &piece[1..], false, &mut output), Err(Error::SliceLength));
    assert_eq!(opener.open(0, piece, false, &mut output[1..]), Err(Error::SliceLength));
    let mut reader = Reader::new(opener, piece);
    (0..2).for_each(|_| assert_says(reader.read(&mut output), "cut short"));
}

#[test]
fn slices_of_the_wrong_length_are_not_sealed() {
    let (plaintext, output) = (&[0; CHUNK_LEN + 1], &mut vec![0; 2 * SEALED_CHUNK_LEN]);
    let mut begun = sealer();
    for (len, room) in [(CHUNK_LEN + 1, output.len()), (0, output.len()), (CHUNK_LEN, CHUNK_LEN)] {
        let sealed = begun.reserve(1).unwrap().seal(&plaintext[..len], &mut output[..room]);
        assert_eq!(sealed, Err(Error::SliceLength));
    }
    assert_eq!(begun.finish(b"", output), Err(Error::SliceLength));
    assert_eq!(sealer().finish(plaintext, output), Err(Error::SliceLength));
    assert_eq!(sealer().finish(b"a", &mut output[..16]), Err(Error::SliceLength));
}

#[test]
fn a_writer_refuses_a_sealer_that_has_reserved_chunks() {
    let (mut begun, mut file) = (sealer(), Vec::new());
    drop(begun.reserve(1).unwrap());
    let mut writer = Writer::new(begun, &mut file);
    assert_eq!(writer.write(b"a").unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(writer.flush().unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(writer.finish().unwrap_err().kind(), ErrorKind::InvalidInput);
    assert!(file.is_empty());
}

#[test]
fn passing_errors_of_a_stream_lose_nothing() {
    let (plaintext, mut file) = (Rng::new(3).bytes(3 * CHUNK_LEN + 1), Vec::new());
    let mut writer = Writer::new(sealer(), Fitful(&mut file, 0));
    write_stubbornly(&mut writer, &plaintext);
    // Without its last chunk the file is cut short, but all the others are there.
    drop(writer);
    file.push(0);
    assert!(open(&file) == (plaintext[..3 * CHUNK_LEN].into(), Err(Error::Truncated)));

    let file = seal(&plaintext);
    let mut rest = &file[..];
    let opener = Header::read(&mut rest).unwrap().open(&[IDENTITY.parse().unwrap()]).unwrap();
    assert!(read_stubbornly(Reader::new(opener, Fitful(rest, 0))) == plaintext);
}

//! `secretbox`, `box` and sealed boxes, against libsodium.

use evenkeel::Error;
use evenkeel::compat::libsodium::{SecretBox, box_key, box_seal, box_seal_open};
use evenkeel::hash::Sha256;
use evenkeel::x25519::{PrivateKey, PublicKey};
use evenkeel_testkit::guard::Guarded;
use evenkeel_testkit::hex;

use crate::{Fixed, beyond, each, hidden, limit_of, shown, wrong_key_len};

const KEY: &[u8; 32] = b"thirty-two bytes that are a key.";
const NONCE: &[u8; 24] = b"a nonce of twenty-four b";

/// The first block's half, and both sides of each width's first batches.
fn lengths() -> impl Iterator<Item = usize> {
    let edges = [256, 512, 768, 1024, 2048, 3072].into_iter();
    (0..=130).chain(edges.flat_map(|edge| [31, 32, 33, 95].map(|more| edge + more))).chain([17_000])
}

/// The digest is of what libsodium gave, so machines that lack it run this too.
#[test]
fn every_row_seals_as_libsodium_did_and_stays_in_its_buffer() {
    let mut pages = Guarded::new(17_000).unwrap();
    let rows = ["chacha20", "poly1305"].map(|table| each(table, |on| on.secretbox(KEY)));
    for (row, key) in rows.iter().flatten() {
        let mut all = Vec::new();
        for len in lengths() {
            let plaintext = Vec::from_iter((0..len).map(|at| (at + len) as u8));
            let sealed = key.seal(NONCE, &plaintext).unwrap();
            assert_eq!(key.open(NONCE, &sealed).unwrap(), plaintext, "{row} {len}");

            let buffer = pages.place(&plaintext, len % 2 == 1);
            let tag = key.seal_in_place(NONCE, buffer).unwrap();
            assert_eq!([&tag, &*buffer].concat(), sealed, "{row} {len}");
            key.open_in_place(NONCE, buffer, &tag).unwrap();
            assert_eq!(buffer, plaintext, "{row} {len}");
            all.extend(sealed);
        }
        let expected = "008a9295c0a5c03541196220cd44a7b4bb2c4bb1364afc7e945e904363233470";
        assert_eq!(Sha256::digest(&all)[..], hex(expected), "{row}");
    }
}

#[test]
fn a_sealed_box_that_libsodium_made_opens() {
    let boxed = hex("311e42ac6b41540f155f7467d7399a6544176ba00abda47a60e1a7d14fe0eb77\
         d4c426b654e17587d02aebc1217efc9f7e872d7cef");
    assert_eq!(box_seal_open(&PrivateKey::from_bytes(KEY).unwrap(), &boxed).unwrap(), b"hello");
}

/// The box is from the private key of 32 ones.
#[test]
fn a_stored_secretbox_and_box_open() {
    let secretbox = hex("b2b22a490e77b775a479fd40664d92562c0f0ef1d992d480\
         daef66939f7426b9eab065b26c7d4671e4bf1c6a09");
    assert_eq!(SecretBox::new(KEY).unwrap().decrypt(&secretbox).unwrap(), b"hello");

    let boxed = hex("020ff16f11fce388ad2c793e29ebafd4c4b9db48e7b21c4a\
         cb31d6e0d15b0d762f3df17bef2e044f37a4ccd5d0");
    let [own, peer] = [KEY, &[1; 32]].map(|bytes| PrivateKey::from_bytes(bytes).unwrap());
    assert_eq!(box_key(&own, peer.public_key()).unwrap().decrypt(&boxed).unwrap(), b"hello");
}

#[cfg(not(emulated))]
#[test]
fn messages_pass_to_and_from_libsodium() {
    use std::process::Command;

    use evenkeel_testkit::{Rng, peers, skip};

    let Some(python) = peers::python() else { return };
    if !Command::new(&python).args(["-c", "import nacl"]).output().unwrap().status.success() {
        return skip("the Python of EVENKEEL_TEST_PYTHON has no PyNaCl");
    }
    let rng = &mut Rng::new(1);
    let cases = Vec::from_iter(lengths().step_by(3).chain([70_000]).map(|len| {
        let [key, other, nonce, plaintext] = [32, 32, 24, len].map(|len| rng.bytes(len));
        let sealed = box_seal(PrivateKey::from_bytes(&key).unwrap().public_key(), &plaintext);
        [key, other, nonce, plaintext, sealed.unwrap()]
    }));
    let field = |bytes: &Vec<u8>| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    let input = String::from_iter(cases.iter().map(|it| it.each_ref().map(field).join(",") + "\n"));
    let script = include_str!("peer.py");
    let output = peers::run(Command::new(python).args(["-c", script]), input.as_bytes());
    let output = String::from_utf8(output).unwrap();
    assert_eq!(output.lines().count(), cases.len());

    for ([key, other, nonce, plaintext, _], line) in cases.iter().zip(output.lines()) {
        let (answers, nonce) =
            (Vec::from_iter(line.split(',').map(hex)), nonce.as_array().unwrap());
        let [own, peer] = [key, other].map(|bytes| PrivateKey::from_bytes(bytes).unwrap());
        let keys = [SecretBox::new(key).unwrap(), box_key(&own, peer.public_key()).unwrap()];
        for (key, theirs) in keys.iter().zip(&answers) {
            assert_eq!(&key.seal(nonce, plaintext).unwrap(), theirs);
            assert_eq!(&key.decrypt(&[nonce, &theirs[..]].concat()).unwrap(), plaintext);
        }
        assert_eq!(&box_seal_open(&own, &answers[2]).unwrap(), plaintext);
        assert_eq!(&answers[3], plaintext);
    }
}

#[test]
fn encrypt_puts_a_new_nonce_first() {
    let key = SecretBox::new(KEY).unwrap();
    let boxed = key.encrypt_with_generator(b"hello", &mut Fixed(NONCE)).unwrap();
    assert_eq!(boxed, [NONCE, &key.seal(NONCE, b"hello").unwrap()[..]].concat());
    assert_ne!(key.encrypt(b"").unwrap(), key.encrypt(b"").unwrap());
    assert_eq!(key.encrypt_with_generator(b"", &mut Fixed(&[])), Err(Error::Randomness));
}

#[test]
fn any_change_or_cut_is_refused() {
    fn check(boxed: &[u8], open: impl Fn(&[u8]) -> Result<Vec<u8>, Error>) {
        assert_eq!(open(boxed).unwrap(), b"hello");
        for at in 0..boxed.len() {
            let mut changed = boxed.to_vec();
            changed[at] ^= 1 << (at % 8);
            assert_eq!(open(&changed), Err(Error::Authentication), "{at}");
            let cut = if at < boxed.len() - 5 { Error::Truncated } else { Error::Authentication };
            assert_eq!(open(&boxed[..at]), Err(cut), "{at}");
        }
    }
    let (key, own) = (SecretBox::new(KEY).unwrap(), PrivateKey::from_bytes(KEY).unwrap());
    check(&key.encrypt(b"hello").unwrap(), |boxed| key.decrypt(boxed));
    check(&box_seal(own.public_key(), b"hello").unwrap(), |boxed| box_seal_open(&own, boxed));

    let mut buffer = [0x55; 700];
    assert_eq!(key.open_in_place(NONCE, &mut buffer, &[0; 16]), Err(Error::Authentication));
    assert_eq!(buffer, [0; 700]);
}

#[test]
fn bad_keys_and_long_messages_are_refused() {
    assert_eq!(SecretBox::new(&KEY[..16]).unwrap_err().to_string(), wrong_key_len(16, &[32]));
    let (own, zero) =
        (PrivateKey::from_bytes(KEY).unwrap(), PublicKey::from_bytes(&[0; 32]).unwrap());
    assert!(matches!(box_key(&own, &zero), Err(Error::PublicKey { .. })));
    assert!(matches!(box_seal(&zero, b""), Err(Error::PublicKey { .. })));
    assert_eq!(box_seal_open(&own, &[0; 48]), Err(Error::Authentication));

    let key = SecretBox::new(KEY).unwrap();
    beyond((1 << 38) - 32, 0, |limit, zeros| {
        assert_eq!(limit_of(key.seal(NONCE, zeros)), Some(limit));
        assert_eq!(limit_of(key.seal_in_place(NONCE, zeros)), Some(limit));
        assert_eq!(limit_of(key.open_in_place(NONCE, zeros, &[0; 16])), Some(limit));
    });
    assert_eq!(shown(key), hidden::<SecretBox>());
}

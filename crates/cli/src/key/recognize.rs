//! Whether a file holds a secret key of any kind, be it one that this program can use or not.

use evenkeel::hazmat::guard;

use super::FILE;
use super::parse::{self, Cause};

const AGE_MARKS: &[&str] =
    &["AGE-SECRET-KEY-", "AGE-PLUGIN-", "age-secret-key-1", "secret-key-pq-1"];
/// What PEM and OpenSSH, SSH.com, OpenPGP, PuTTY, JWK, minisign and signify write beside a key.
const OTHER_MARKS: &[&str] = &[
    "PRIVATE KEY-----",
    "PRIVATE KEY ----",
    "PRIVATE KEY BLOC",
    "PuTTY-User-Key",
    "\"kty\"",
    "ypted secret key",
    "gnify secret key",
];

pub(crate) const NOT_A_NAME: &str = "this looks like a key or an identity itself, where the name of \
    a file belongs: put it in a file, or send it to standard input and use '-'";

pub(crate) fn is_in(file: &[u8]) -> bool {
    // First, since the later tests would branch on the bytes of a key that has no framing.
    let is_ours = file.len() <= FILE.max_len
        && matches!(parse::from_file(file), Ok(_) | Err(Cause::AfterKey { .. }));
    is_ours || has_mark(file) || is_der(file) || is_openpgp(file)
}

pub(crate) fn has_mark(text: &[u8]) -> bool {
    has_identity(text) || has_any(text, OTHER_MARKS)
}

pub(crate) fn has_identity(text: &[u8]) -> bool {
    has_any(text, AGE_MARKS)
}

/// PKCS #1, #8 and #12 and SEC 1 keys are one sequence, which begins with a small version number.
/// Encrypted PKCS #8 begins with a scheme of PKCS #5 or #12 instead.
fn is_der(file: &[u8]) -> bool {
    let (len, body) = match file {
        // PKCS #12 as browsers export it, with no length.
        [0x30, 0x80, 2, 1, 3, 0x30, ..] => return true,
        [0x30, 0x82, high, low, body @ ..] => (u16::from_be_bytes([*high, *low]), body),
        [0x30, 0x81, len, body @ ..] | [0x30, len, body @ ..] => (u16::from(*len), body),
        _ => return false,
    };
    let is_encrypted =
        matches!(body, [0x30, _, 6, 9 | 10, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 5 | 12, ..]);
    usize::from(len) == body.len() && (is_encrypted || matches!(body, [2, 1, 0..=3, ..]))
}

/// A secret-key packet with a known version and algorithm, and after it a user ID or a signature
/// (RFC 9580, sections 4.2, 5.5.2 and 10.2).
fn is_openpgp(file: &[u8]) -> bool {
    let (len, body) = match *file {
        [0x95, high, low, ref body @ ..] => (u16::from_be_bytes([high, low]), body),
        [0xc5, high @ 192..224, low, ref body @ ..] => {
            (u16::from_be_bytes([high - 192, low]) + 192, body)
        }
        [0x94 | 0xc5, len, ref body @ ..] => (u16::from(len), body),
        _ => return false,
    };
    matches!(body, [4..=6, _, _, _, _, 1 | 17 | 19 | 22 | 27 | 28, ..])
        && matches!(body.get(usize::from(len)), Some(0x88 | 0x89 | 0xb4 | 0xc2 | 0xcd))
}

/// A mark has at most 16 bytes. It is compared whole at every place, so that no branch depends on a
/// key's digits. Zero bytes are passed over, so it is found in UTF-16 too.
pub(crate) fn has_any(text: &[u8], marks: &[&str]) -> bool {
    let shift_in = |window: u128, byte: u8| window << 8 | u128::from(byte);
    guard(|| {
        marks.iter().any(|mark| {
            let (wanted, mask) =
                (mark.bytes().fold(0, shift_in), u128::MAX >> (128 - 8 * mark.len()));
            let (mut window, mut is_found) = (0, false);
            for &byte in text.iter().filter(|&&byte| byte != 0) {
                window = shift_in(window, byte);
                is_found |= std::hint::black_box(window & mask == wanted);
            }
            is_found
        })
    })
}

//! Bech32 (BIP 173), without its limit on length. Identities are written in it, and the usual
//! libraries look each character up in a table, so this one has no branch or address that depends on
//! the data.

use core::hint::black_box;

use evenkeel::hazmat::guard;

const ALPHABET: &[u8; 32] = b"qpzry9x8gf2tvdw0s3jn54khce6mua7l";
const GENERATOR: [u32; 5] = [0x3b6a_57b2, 0x2650_8e6d, 0x1ea1_19fa, 0x3d42_33dd, 0x2a14_62b3];
const CHECKSUM_LEN: usize = 6;

/// How many characters follow the prefix and its `1`.
pub(crate) const fn encoded_len(bytes: usize) -> usize {
    (8 * bytes).div_ceil(5) + CHECKSUM_LEN
}

/// The inverse of [`encoded_len`], where it has one.
pub(crate) fn decoded_len(characters: usize) -> Option<usize> {
    let bytes = characters.checked_sub(CHECKSUM_LEN)? * 5 / 8;
    (encoded_len(bytes) == characters).then_some(bytes)
}

/// `text` has the [`encoded_len`], and gets the case of `prefix`.
pub(crate) fn encode(prefix: &str, bytes: &[u8], text: &mut [u8]) {
    guard(|| {
        let (data, checksum) = text.split_at_mut(text.len() - CHECKSUM_LEN);
        for (index, group) in data.iter_mut().enumerate() {
            let (at, shift) = (5 * index / 8, 11 - 5 * index % 8);
            let pair = u16::from_be_bytes([bytes[at], bytes.get(at + 1).copied().unwrap_or(0)]);
            *group = (pair >> shift) as u8 & 31;
        }
        let sum = data.iter().chain(&[0; CHECKSUM_LEN]).copied().fold(start(prefix), step) ^ 1;
        for (place, group) in checksum.iter_mut().rev().enumerate() {
            *group = (sum >> (5 * place)) as u8 & 31;
        }
        let letters = letters(prefix);
        for group in text {
            let choose =
                |found: u8, (value, letter): (u8, u8)| found | (equal(*group, value) & letter);
            *group = (0..).zip(letters).fold(0, choose);
        }
    })
}

/// Whether `text` has only the alphabet, in the case of `prefix`, and the right checksum. It has the
/// [`encoded_len`] of `bytes`.
pub(crate) fn decode(prefix: &str, text: &[u8], bytes: &mut [u8]) -> bool {
    guard(|| {
        let (letters, data_len) = (letters(prefix), text.len() - CHECKSUM_LEN);
        let (mut sum, mut faults, mut bits) = (start(prefix), 0, 0_u16);
        for (index, &character) in text.iter().enumerate() {
            let choose = |found: u8, (value, letter): (u8, u8)| {
                found | (equal(character, letter) & (value | 32))
            };
            let found = (0..).zip(letters).fold(0, choose);
            faults |= !found & 32;
            sum = step(sum, found & 31);
            if index < data_len {
                bits = (bits << 5) | u16::from(found & 31);
                let (whole, spare) = (5 * (index + 1) / 8, 5 * (index + 1) % 8);
                if spare < 5 {
                    bytes[whole - 1] = (bits >> spare) as u8;
                }
            }
        }
        let padding = bits & ((1 << (5 * data_len % 8)) - 1);
        black_box(u32::from(faults) | u32::from(padding) | (sum ^ 1)) == 0
    })
}

fn letters(prefix: &str) -> [u8; 32] {
    let is_upper = prefix.bytes().any(|byte| byte.is_ascii_uppercase());
    ALPHABET.map(|letter| if is_upper { letter.to_ascii_uppercase() } else { letter })
}

/// All ones or zero. The barriers keep the compiler from seeing a comparison to branch on.
fn equal(a: u8, b: u8) -> u8 {
    black_box((black_box(u16::from(a ^ b).wrapping_sub(1)) >> 8) as u8)
}

/// The checksum of the prefix alone, which counts as lower case.
fn start(prefix: &str) -> u32 {
    let lower = prefix.bytes().map(|byte| byte.to_ascii_lowercase());
    let groups = lower.clone().map(|byte| byte >> 5).chain([0]).chain(lower.map(|byte| byte & 31));
    groups.fold(1, step)
}

fn step(sum: u32, group: u8) -> u32 {
    let shifted = ((sum & 0x1ff_ffff) << 5) ^ u32::from(group);
    (25..).zip(GENERATOR).fold(shifted, |next, (bit, term)| {
        next ^ (term & black_box((black_box(sum >> bit) & 1).wrapping_neg()))
    })
}

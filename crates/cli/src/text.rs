//! Text that may hold a secret. Branches depend on where it leaves ASCII, never on which ASCII
//! character it has.

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use evenkeel::hazmat::guard;
use zeroize::Zeroizing;

/// Allocated once, at its full size, so that wiping it wipes the only copy.
pub(crate) type Secret = Zeroizing<Vec<u8>>;

/// The text without its byte order mark, and as UTF-8 if that mark is UTF-16's. Other bytes pass
/// unchanged, so that a comment in a legacy encoding does no harm. The error is a cause, in words.
pub(crate) fn decode(bytes: &[u8]) -> Result<Secret, &'static str> {
    guard(|| {
        let (encoding, mark_len) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        if encoding == UTF_8 {
            return Ok(Zeroizing::new(bytes[mark_len..].to_vec()));
        }
        let mut text = Zeroizing::new(vec![0; 2 * bytes.len()]);
        let mut decoder = encoding.new_decoder_with_bom_removal();
        let (DecoderResult::InputEmpty, _, len) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut text, true)
        else {
            return Err("it begins as UTF-16 but is not valid UTF-16; save it as UTF-8");
        };
        text.truncate(len);
        Ok(text)
    })
}

/// Tells, without a branch, whether bytes are UTF-8 with no control character but tabs and line ends.
#[derive(Default)]
pub(crate) struct Printable {
    faults: u8,
    previous: u8,
    /// A one for each continuation byte that is still due.
    due: u8,
}

impl Printable {
    pub(crate) fn all(bytes: &[u8]) -> bool {
        let mut check = Self::default();
        check.so_far(bytes) & (check.due == 0)
    }

    /// Takes the next bytes, which may end inside a character.
    pub(crate) fn so_far(&mut self, bytes: &[u8]) -> bool {
        for &byte in bytes {
            let ascii = within(byte, b' ', b'~') | equal(byte, b'\t') | is_line_end(byte);
            let continues = within(byte, 0x80, 0xbf);
            let opens = (within(byte, 0xc2, 0xdf) & 0b1)
                | (within(byte, 0xe0, 0xef) & 0b11)
                | (within(byte, 0xf0, 0xf4) & 0b111);
            // C1 controls, overlong forms, surrogates, and what lies beyond Unicode.
            let after = |first, low, high| equal(self.previous, first) & within(byte, low, high);
            let barred = after(0xc2, 0x80, 0x9f)
                | after(0xe0, 0x80, 0x9f)
                | after(0xf0, 0x80, 0x8f)
                | after(0xed, 0xa0, 0xbf)
                | after(0xf4, 0x90, 0xbf);
            self.faults |= (!(ascii | continues | opens) | (continues ^ self.due) | barred) & 1;
            (self.previous, self.due) = (byte, (self.due >> 1) | opens);
        }
        self.faults == 0
    }
}

/// All ones or zero, as [`within`] gives.
pub(crate) fn is_line_end(byte: u8) -> u8 {
    equal(byte, b'\n') | equal(byte, b'\r')
}

/// All ones or zero, as [`within`] gives.
pub(crate) fn equal(byte: u8, wanted: u8) -> u8 {
    within(byte, wanted, wanted)
}

/// All ones if `low <= byte <= high`, else zero, without a branch.
pub(crate) fn within(byte: u8, low: u8, high: u8) -> u8 {
    let [byte, low, high] = [byte, low, high].map(i16::from);
    // The barrier keeps the compiler from seeing a comparison that it could branch on.
    std::hint::black_box((((low - 1 - byte) & (byte - high - 1)) >> 8) as u8)
}

//! From a key to the contents of its file.

use evenkeel::hazmat::guard;
use zeroize::Zeroizing;

use crate::text::Secret;

/// One line of hex.
pub(super) fn to_file(key: &[u8]) -> Secret {
    let mut line = Zeroizing::new(vec![b'\n'; 2 * key.len() + 1]);
    guard(|| base16ct::lower::encode(key, &mut line).map(drop))
        .expect("the line has room for the digits");
    line
}

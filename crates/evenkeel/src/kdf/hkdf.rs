//! HKDF-Expand (RFC 5869, section 2.3) with SHA-512.

use zeroize::Zeroizing;

use crate::hash::Sha512;
use crate::mac::hmac_sha512;

/// Fills `output` from a uniformly random `key` and the parts of `info`, joined.
///
/// A shorter output is a prefix of a longer one.
pub(crate) fn hkdf_sha512_expand<const N: usize>(key: &[u8], info: &[&[u8]], output: &mut [u8; N]) {
    const { assert!(N <= 255 * Sha512::DIGEST_LEN, "the block counter has one byte") };
    let mut block = Zeroizing::new([0; Sha512::DIGEST_LEN]);
    let mut previous: &[u8] = &[];
    for (part, counter) in output.chunks_mut(Sha512::DIGEST_LEN).zip(1..=u8::MAX) {
        let counter = [counter];
        let message = [previous].into_iter().chain(info.iter().copied()).chain([&counter[..]]);
        hmac_sha512(key, message, &mut block);
        part.copy_from_slice(&block[..part.len()]);
        previous = part;
    }
}

#[cfg(test)]
mod tests {
    use aws_lc_rs::hkdf::{HKDF_SHA512, KeyType, Prk};
    use evenkeel_testkit::proptest_config;
    use proptest::{collection::vec, prelude::*};

    use super::hkdf_sha512_expand;

    struct Len(usize);

    impl KeyType for Len {
        fn len(&self) -> usize {
            self.0
        }
    }

    fn compare<const N: usize>(key: &[u8], info: &[&[u8]]) {
        let (mut ours, mut theirs) = ([0; N], [0; N]);
        hkdf_sha512_expand(key, info, &mut ours);
        let key = Prk::new_less_safe(HKDF_SHA512, key);
        key.expand(info, Len(N)).unwrap().fill(&mut theirs).unwrap();
        assert_eq!(ours, theirs);
    }

    proptest! {
        #![proptest_config(proptest_config(32))]

        #[test]
        fn outputs_up_to_the_longest_match_aws_lc(
            key in vec(any::<u8>(), 16..=64),
            first in vec(any::<u8>(), 0..100),
            second in vec(any::<u8>(), 0..200),
        ) {
            let info = [&first[..], &second[..]];
            compare::<1>(&key, &info);
            compare::<64>(&key, &info);
            compare::<76>(&key, &info);
            compare::<{ 255 * 64 }>(&key, &info);
        }
    }
}

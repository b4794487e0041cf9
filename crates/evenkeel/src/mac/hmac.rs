//! HMAC (RFC 2104) with SHA-512.

use zeroize::Zeroizing;

use crate::hash::Sha512;

const INNER_PAD: u8 = 0x36;
const OUTER_PAD: u8 = 0x5c;

/// Writes the tag of the message that `parts` make up when joined.
pub(crate) fn hmac_sha512<'a>(
    key: &[u8],
    parts: impl IntoIterator<Item = &'a [u8]>,
    tag: &mut [u8; Sha512::DIGEST_LEN],
) {
    let mut hash = Sha512::new();
    let key = if key.len() > Sha512::BLOCK_LEN {
        hash.update(key);
        hash.finish(tag);
        &tag[..]
    } else {
        key
    };
    let mut padded_key = Zeroizing::new([0; Sha512::BLOCK_LEN]);
    padded_key[..key.len()].copy_from_slice(key);

    padded_key.iter_mut().for_each(|byte| *byte ^= INNER_PAD);
    hash.update(&*padded_key);
    parts.into_iter().for_each(|part| hash.update(part));
    hash.finish(tag);

    padded_key.iter_mut().for_each(|byte| *byte ^= INNER_PAD ^ OUTER_PAD);
    hash.update(&*padded_key);
    hash.update(tag);
    hash.finish(tag);
}

#[cfg(test)]
mod tests {
    use aws_lc_rs::hmac::{HMAC_SHA512, Key, sign};
    use evenkeel_testkit::{proptest_config, vectors};
    use proptest::{collection::vec, prelude::*};

    use super::hmac_sha512;

    #[test]
    fn rfc_4231_cases_give_their_tags() {
        let Some(records) = vectors::load("hmac/rfc-4231-sha512.txt") else { return };
        assert_eq!(records.len(), 6);
        for record in records {
            let mut tag = [0; 64];
            hmac_sha512(&record.bytes("Key"), [&record.bytes("Msg")[..]], &mut tag);
            assert_eq!(tag[..], record.bytes("MD"));
        }
    }

    proptest! {
        #![proptest_config(proptest_config(8))]

        #[test]
        fn every_key_length_around_the_block_matches_aws_lc(
            key in vec(any::<u8>(), 260),
            parts in vec(vec(any::<u8>(), 0..200), 0..4),
        ) {
            for key in (0..=key.len()).map(|len| &key[..len]) {
                let mut tag = [0; 64];
                hmac_sha512(key, parts.iter().map(|part| &part[..]), &mut tag);
                assert_eq!(tag, sign(&Key::new(HMAC_SHA512, key), &parts.concat()).as_ref());
            }
        }
    }
}

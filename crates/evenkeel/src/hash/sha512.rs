//! SHA-512's buffering and padding (FIPS 180-4, section 5.1.2).

use core::slice;

use zeroize::Zeroize;

use crate::kernel::sha512::{BLOCK_LEN, INITIAL_STATE, compress};

/// A hash in progress. It may hold keys, so it is wiped on drop.
pub(crate) struct Sha512 {
    state: [u64; 8],
    /// The first `len % BLOCK_LEN` bytes are input that is not yet in `state`.
    block: [u8; BLOCK_LEN],
    len: u128,
}

impl Sha512 {
    pub(crate) const BLOCK_LEN: usize = BLOCK_LEN;
    pub(crate) const DIGEST_LEN: usize = 64;

    pub(crate) fn new() -> Self {
        Self { state: INITIAL_STATE, block: [0; BLOCK_LEN], len: 0 }
    }

    pub(crate) fn update(&mut self, mut data: &[u8]) {
        let buffered = self.buffered();
        self.len += data.len() as u128;
        if buffered > 0 {
            let (head, rest) = data.split_at(data.len().min(BLOCK_LEN - buffered));
            self.block[buffered..][..head.len()].copy_from_slice(head);
            if buffered + head.len() < BLOCK_LEN {
                return;
            }
            compress(&mut self.state, slice::from_ref(&self.block));
            data = rest;
        }
        let (blocks, tail) = data.as_chunks();
        compress(&mut self.state, blocks);
        self.block[..tail.len()].copy_from_slice(tail);
    }

    /// Writes the digest and starts afresh.
    ///
    /// Neither the state nor the digest is passed by value: a move leaves a copy that nothing wipes.
    pub(crate) fn finish(&mut self, digest: &mut [u8; Self::DIGEST_LEN]) {
        let bit_len = (self.len * 8).to_be_bytes();
        self.update(&[0x80]);
        let zeros = (2 * BLOCK_LEN - bit_len.len() - self.buffered()) % BLOCK_LEN;
        self.update(&[0; BLOCK_LEN][..zeros]);
        self.update(&bit_len);
        for (bytes, word) in digest.as_chunks_mut().0.iter_mut().zip(&self.state) {
            *bytes = word.to_be_bytes();
        }
        *self = Self::new();
    }

    fn buffered(&self) -> usize {
        (self.len % BLOCK_LEN as u128) as usize
    }
}

impl Drop for Sha512 {
    fn drop(&mut self) {
        self.state.zeroize();
        self.block.zeroize();
    }
}

#[cfg(test)]
mod tests {
    use aws_lc_rs::digest::{SHA512, digest};
    use evenkeel_testkit::{Rng, proptest_config, vectors};
    use proptest::{collection::vec, prelude::*};

    use super::Sha512;

    fn hash(parts: &[impl AsRef<[u8]>]) -> [u8; 64] {
        let (mut hash, mut digest) = (Sha512::new(), [0; 64]);
        parts.iter().for_each(|part| hash.update(part.as_ref()));
        hash.finish(&mut digest);
        digest
    }

    #[test]
    fn nist_short_and_long_messages_give_their_digests() {
        for (file, count) in [("sha2/SHA512ShortMsg.rsp", 129), ("sha2/SHA512LongMsg.rsp", 128)] {
            let Some(records) = vectors::load(file) else { return };
            assert_eq!(records.len(), count);
            for record in records {
                let len = record.text("Len").parse::<usize>().unwrap() / 8;
                assert_eq!(hash(&[&record.bytes("Msg")[..len]])[..], record.bytes("MD"), "{len}");
            }
        }
    }

    #[test]
    fn nist_monte_carlo_chain_gives_every_checkpoint() {
        let Some(records) = vectors::load("sha2/SHA512Monte.rsp") else { return };
        assert_eq!(records.len(), 101);
        let mut seed: [u8; 64] = records[0].bytes("Seed").try_into().unwrap();
        for record in &records[1..] {
            let mut last = [seed; 3];
            for _ in 0..1000 {
                last = [last[1], last[2], hash(&last)];
            }
            seed = last[2];
            assert_eq!(seed[..], record.bytes("MD"));
        }
    }

    #[test]
    fn every_padding_length_matches_aws_lc_on_a_reused_hash() {
        let data = Rng::new(1).bytes(400);
        let (mut hash, mut ours) = (Sha512::new(), [0; 64]);
        for len in 0..=data.len() {
            hash.update(&data[..len]);
            hash.finish(&mut ours);
            assert_eq!(ours, digest(&SHA512, &data[..len]).as_ref(), "{len}");
        }
    }

    proptest! {
        #![proptest_config(proptest_config(256))]

        #[test]
        fn any_split_matches_aws_lc(parts in vec(vec(any::<u8>(), 0..300), 0..6)) {
            assert_eq!(hash(&parts), digest(&SHA512, &parts.concat()).as_ref());
        }
    }
}

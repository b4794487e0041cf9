//! CCM (SP 800-38C).
//!
//! CBC-MAC waits for every round, which leaves room to make the keystream beside it for free.

use super::cbc_mac::{absorb, absorb_all};
use super::{Cipher, Mode};
use crate::kernel::aes::vector_ctr::SWAP_COUNTER;
use crate::lanes::Lanes;
use crate::lanes::block::{BLOCK_LEN, Block, read_padded};
use crate::mem::InOut;

/// The caller has checked all lengths: the nonce has 7 to 13 bytes, and that of `data` fits the
/// rest of a block and needs fewer than 2^32 counters.
pub(crate) struct Message<'a> {
    pub(crate) sealing: bool,
    pub(crate) nonce: &'a [u8],
    pub(crate) tag_len: usize,
    pub(crate) aad: &'a [u8],
    pub(crate) data: InOut<'a>,
}

impl Mode for &mut Message<'_> {
    /// It starts with the right tag.
    type Output = Block;

    #[inline(always)]
    fn run<C: Cipher, const BATCH: usize>(self, cipher: C) -> Block {
        let (sealing, aad, mut data) = (self.sealing, self.aad, self.data.reborrow());
        let cipher = cipher.single();
        let (lanes, first_key) = (cipher.lanes(), cipher.first_key());
        let [first_counter, first] =
            first_blocks(self.nonce, self.tag_len, !aad.is_empty(), data.len() as u64);
        let mut mac = lanes.xor(lanes.splat(first), first_key);
        if !aad.is_empty() {
            // The prefix and the start of the data make one block, and often there is no other.
            let (prefix, prefix_len) = length_prefix(aad.len() as u64);
            let (head, rest) = aad.split_at(aad.len().min(BLOCK_LEN - prefix_len));
            let block = lanes.splat(prefix | (read_padded(head) << (8 * prefix_len)));
            mac = absorb_all(cipher, absorb(cipher, mac, block), rest);
        }

        let first_counter = lanes.splat(first_counter);
        let mut counter = lanes.shuffle(first_counter, &SWAP_COUNTER);
        while data.len() > 0 {
            counter = lanes.add_words(counter, lanes.splat(1 << 96));
            let mut states = [lanes.xor(lanes.shuffle(counter, &SWAP_COUNTER), first_key), mac];
            cipher.middle(&mut states, 2);

            let mut block = data.take(data.len().min(BLOCK_LEN));
            let input = lanes.load_partial(block.input());
            let output = cipher.last_onto(states[0], input);
            lanes.store_partial(output, block.output());
            let plaintext = if sealing { input } else { lanes.truncate(output, block.len()) };
            mac = cipher.last_onto(states[1], lanes.xor(plaintext, first_key));
        }
        let mut states = [lanes.xor(first_counter, first_key), mac];
        cipher.middle(&mut states, 2);
        lanes.first_lane(cipher.last_onto(states[1], cipher.last_onto(states[0], lanes.zero())))
    }
}

/// Counter block 0, which masks the tag, and the MAC's first block, as little-endian integers.
#[inline(always)]
pub(crate) fn first_blocks(nonce: &[u8], tag_len: usize, has_aad: bool, len: u64) -> [u128; 2] {
    // Appendix A.3: a byte of flags, the nonce, and a counter in the bytes that are left.
    let counter = ((14 - nonce.len()) as u128) | (read_padded(nonce) << 8);
    // A.2.1: the first block has more flags, and the length in the counter's place.
    let flags = (u128::from(has_aad) << 6) | ((tag_len as u128 / 2 - 1) << 3);
    [counter, counter | flags | u128::from(len).swap_bytes()]
}

/// A.2.2: the bytes that come before associated data, as a little-endian integer, and their number.
#[inline(always)]
pub(crate) fn length_prefix(len: u64) -> (u128, usize) {
    match u32::try_from(len) {
        Ok(short @ ..0xff00) => ((short as u16).swap_bytes().into(), 2),
        Ok(long) => (0xfeff | (u128::from(long.swap_bytes()) << 16), 6),
        Err(_) => (0xffff | (u128::from(len.swap_bytes()) << 16), 10),
    }
}

#[cfg(test)]
mod tests {
    use super::length_prefix;

    #[test]
    fn the_length_of_associated_data_has_three_forms() {
        let cases: [(u64, &[u8]); 5] = [
            (1, &[0, 1]),
            (0xfeff, &[0xfe, 0xff]),
            (0xff00, &[0xff, 0xfe, 0, 0, 0xff, 0]),
            (0xffff_fffe, &[0xff, 0xfe, 0xff, 0xff, 0xff, 0xfe]),
            (0x1_0000_0002, &[0xff, 0xff, 0, 0, 0, 1, 0, 0, 0, 2]),
        ];
        for (len, expected) in cases {
            let (prefix, prefix_len) = length_prefix(len);
            assert_eq!(&prefix.to_le_bytes()[..prefix_len], expected);
        }
    }
}

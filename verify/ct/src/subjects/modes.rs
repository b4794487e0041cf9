//! XTS, key wrap and QUIC's header masks. Keys and plaintext are secret, and so are the masks, and
//! the reason why a wrapped key is refused.

use alloc::vec::Vec;

use evenkeel::Error;
use evenkeel::hazmat::{AesXts, QuicHeaderKey};
use evenkeel::key_wrap::{AesKw, AesKwp};

use super::Tag::{self, Right, Wrong};
use super::{Subject, on, subject, unstepped};
use crate::probe::{Buffer, Probe, buffer, moved};

/// Whole batches, pairs of vectors and a single block on every tier, and then stealing.
const DATA_UNIT: usize = 16 * 44 + 5;
const TWEAK: [u8; 16] = AesXts::sector(17);

pub(super) fn subjects() -> Vec<Subject> {
    let of_aes = [
        unstepped("XTS, set up", |probe| {
            let key = xts_key(probe);
            probe.watch(|| moved(AesXts::new(&key).unwrap()));
        })
        .verdicts(1),
        subject("XTS, encrypt", |p| xts(p, DATA_UNIT, AesXts::encrypt_in_place)),
        subject("XTS, decrypt", |p| xts(p, DATA_UNIT, AesXts::decrypt_in_place)),
        // Stealing clears stack of its own, which would hide what came before it.
        unstepped("XTS, encrypt a sector", |p| xts(p, 512, AesXts::encrypt_in_place)),
        unstepped("XTS, decrypt a sector", |p| xts(p, 512, AesXts::decrypt_in_place)),
        subject("KW, wrap", wrap),
        subject("KW, unwrap", unwrap).verdicts(1),
        unstepped("KWP, unwrap", |p| unwrap_padded(p, 5, Right)).verdicts(1),
        unstepped("KWP, refuse", |p| unwrap_padded(p, 13, Wrong)).verdicts(1),
        unstepped("QUIC, a mask by AES", |p| masks(p, 1, |key| QuicHeaderKey::aes(key).unwrap())),
        unstepped("QUIC, masks by AES", |p| masks(p, 9, |key| QuicHeaderKey::aes(key).unwrap())),
    ];
    let of_chacha = [
        unstepped("QUIC, set up ChaCha20", |probe| {
            let key = probe.secret(32);
            probe.watch(|| moved(chacha20(&key)));
        }),
        subject("QUIC, a mask by ChaCha20", |p| masks(p, 1, chacha20)),
        subject("QUIC, masks by ChaCha20", |p| masks(p, 19, chacha20)),
    ];
    [on(&["aes"], of_aes), on(&["chacha20"], of_chacha)].into_iter().flatten().collect()
}

/// Its halves differ even if the secrets are all zeros.
#[inline(never)]
fn xts_key(probe: &mut Probe<'_>) -> Buffer {
    let mut key = probe.secret(32);
    key[31] = !key[15];
    probe.mark_secret(&mut key);
    key
}

type XtsCall = fn(&AesXts, &[u8; 16], &mut [u8]) -> Result<(), Error>;

fn xts(probe: &mut Probe<'_>, len: usize, call: XtsCall) {
    let (xts, mut data) = (AesXts::new(&xts_key(probe)).unwrap(), probe.secret(len));
    probe.watch(|| call(&moved(xts), &TWEAK, &mut data).unwrap());
}

fn wrap(probe: &mut Probe<'_>) {
    let (kw, key) = (AesKw::new(&probe.secret(32)).unwrap(), probe.secret(16));
    let mut wrapped = buffer(24);
    probe.watch(|| moved(kw).wrap_into(&key, &mut wrapped).unwrap());
    probe.public(&wrapped[..]);
}

fn unwrap(probe: &mut Probe<'_>) {
    let (kw, mut wrapped) = (AesKw::new(&probe.secret(16)).unwrap(), buffer(24));
    kw.wrap_into(&probe.secret(16), &mut wrapped).unwrap();
    probe.public(&wrapped[..]);
    let mut key = buffer(16);
    probe.watch(|| moved(kw).unwrap_into(&wrapped, &mut key).unwrap());
}

fn unwrap_padded(probe: &mut Probe<'_>, len: usize, tag: Tag) {
    let (kwp, mut key) = (AesKwp::new(&probe.secret(16)).unwrap(), buffer(len.next_multiple_of(8)));
    let mut wrapped = buffer(key.len() + 8);
    kwp.wrap_into(&probe.secret(len), &mut wrapped).unwrap();
    tag.apply(probe, &mut wrapped);
    tag.expect(&probe.watch(|| moved(kwp).unwrap_into(&wrapped, &mut key)));
}

fn chacha20(key: &[u8]) -> QuicHeaderKey {
    QuicHeaderKey::chacha20(key).unwrap()
}

fn masks(probe: &mut Probe<'_>, count: usize, new: fn(&[u8]) -> QuicHeaderKey) {
    let (key, samples) = (new(&probe.secret(32)), probe.secret(16 * count));
    let (samples, mut masks) = (samples.as_chunks().0, buffer(5 * count));
    if let [sample] = samples {
        // It is returned by value, so the caller has copies.
        let mask = probe.watch(|| moved(key).mask(sample));
        probe.public(&mask);
    } else {
        probe.watch(|| moved(key).masks_into(samples, masks.as_chunks_mut().0).unwrap());
    }
}

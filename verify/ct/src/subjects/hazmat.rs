//! What `hazmat` has beside the catalogue. The key, the plaintext and the associated data are
//! secret, and so is the padding of CBC.

use alloc::vec::Vec;
use core::hint::black_box;

use evenkeel::aead::AesGcm;
use evenkeel::hazmat::{
    Aes, AesCbc, AesCtr, Ccm, ChaCha20, CounterWidth, Gcm, Ghash, Poly1305, TripleDesCbc,
};
use evenkeel::mac::AesCmac;

use super::Tag::{self, Right, Wrong};
use super::{NO_TABLE, NONCE, Subject, on, subject, unstepped};
use crate::probe::{Buffer, Probe, apart, buffer, moved};

/// Whole batches, pairs of vectors and a single block on every tier.
const BLOCKS: usize = 16 * 43;
const IV: &[u8; 16] = b"a public counter";
/// A nonce that is not 12 bytes long is hashed, which makes the counter secret.
const LONG_NONCE: &[u8] = &[0x5a; 60];

pub(super) fn subjects() -> Vec<Subject> {
    let of_aes = [
        subject("AES, set up", |p| set_up(p, 32, aes)),
        subject("AES, encrypt", |p| {
            apply(p, [16, BLOCKS], aes, |aes, data| aes.encrypt_blocks(data.as_chunks_mut().0))
        }),
        subject("AES, decrypt", |p| {
            apply(p, [16, BLOCKS], aes, |aes, data| aes.decrypt_blocks(data.as_chunks_mut().0))
        }),
        subject("CBC, encrypt", encrypt_padded),
        subject("CBC, decrypt", decrypt_cbc),
        unstepped("CBC, right padding", |p| padding(p, Right)).verdicts(1),
        unstepped("CBC, wrong padding", |p| padding(p, Wrong)).verdicts(1),
        subject("CTR, past 8 KiB", |p| {
            apply(p, [16, 8300], ctr, |ctr, data| ctr.apply_in_place(data).unwrap())
        }),
        subject("CTR, within a block", |p| {
            apply(p, [32, 7], ctr, |ctr, data| ctr.apply_in_place(data).unwrap())
        }),
        subject("CTR, whole blocks", |p| {
            apply(p, [16, 128], ctr, |ctr, data| {
                let (input, output) = data.split_at_mut(64);
                ctr.seek(0).and_then(|()| ctr.apply_into(input, output)).unwrap();
            })
        }),
        unstepped("Ccm, seal, 4-byte tag", seal_ccm),
        unstepped("Ccm, open, 8-byte tag", |p| open_ccm(p, Right)).verdicts(1),
        unstepped("Ccm, refuse, 8-byte tag", |p| open_ccm(p, Wrong)).verdicts(1),
        unstepped("CMAC, refuse an 8-byte tag", |probe| {
            let mut mac = AesCmac::new(&probe.secret(16)).unwrap();
            mac.update(probe.secret(53));
            probe.watch(|| Wrong.expect(&mac.verify_truncated::<8>(b"a guess!")));
        })
        .verdicts(1),
        unstepped("CMAC in one call", |probe| {
            let (key, data) = (probe.secret(32), probe.secret(53));
            let tag = probe.watch(|| AesCmac::mac(&key, &data).unwrap());
            probe.public(&tag);
        }),
    ];
    let of_gcm = [
        subject("Gcm, set up", |p| set_up(p, 32, |key| Gcm::new(AesGcm::new(key).unwrap()))),
        subject("Gcm, seal, 1-byte nonce, 4-byte tag", |p| seal_odd(p, [1, 50, 4])),
        subject("Gcm, seal, 16-byte nonce, past 8 KiB", |p| seal_odd(p, [16, 8300, 16])),
        subject("Gcm, open, 1-byte nonce, 4-byte tag", |p| open_odd(p, [1, 50, 4], Right))
            .verdicts(1),
        subject("Gcm, open, 16-byte nonce, past 8 KiB", |p| open_odd(p, [16, 8300, 16], Right))
            .verdicts(1),
        subject("Gcm, refuse, 60-byte nonce, 13-byte tag", |p| open_odd(p, [60, 600, 13], Wrong))
            .verdicts(1),
        subject("Gcm, start a sealer", |p| start(p, |gcm| gcm.sealer(NONCE).unwrap())),
        subject("Gcm, start an opener", |p| start(p, |gcm| gcm.opener(LONG_NONCE).unwrap())),
        subject("Gcm, seal in pieces", |p| seal_pieces(p, 12, 8300)),
        subject("Gcm, seal in pieces, 16-byte nonce", |p| seal_pieces(p, 16, 600)),
        subject("Gcm, open in pieces", |p| open_pieces(p, 12, 600)),
        subject("Gcm, open in pieces, 16-byte nonce", |p| open_pieces(p, 16, 8300)),
        subject("Gcm, finish a sealer", finish_sealer),
        subject("Gcm, finish an opener", |p| finish_opener(p, Right)).verdicts(1),
        subject("Gcm, refuse pieces", |p| finish_opener(p, Wrong)).verdicts(1),
    ];
    let of_ghash = [
        subject("GHASH, set up", |p| set_up(p, 16, ghash)),
        subject("GHASH, update", |p| {
            apply(p, [16, BLOCKS + 9], ghash, |ghash, data| ghash.update(data))
        }),
        subject("GHASH, finish", |probe| {
            let mut ghash = ghash(&probe.secret(16));
            ghash.update(probe.secret(21));
            let hash = probe.watch(|| ghash.finish());
            probe.public(&hash);
        }),
    ];
    let of_chacha = [
        subject("ChaCha20, set up", |p| set_up(p, 32, chacha)),
        subject("ChaCha20, 1190 bytes", |p| {
            apply(p, [32, 1190], chacha, |cipher, data| cipher.apply_in_place(data).unwrap())
        }),
        subject("ChaCha20, within a block", |p| {
            apply(p, [32, 10], chacha, |cipher, data| cipher.apply_in_place(data).unwrap())
        }),
        subject("ChaCha20, a whole block", |p| {
            apply(p, [32, 128], chacha, |cipher, data| {
                let (input, output) = data.split_at_mut(64);
                cipher.seek(0).and_then(|()| cipher.apply_into(input, output)).unwrap();
            })
        }),
    ];
    let of_poly1305 = [
        subject("Poly1305, set up", |p| set_up(p, 32, poly1305)),
        subject("Poly1305, 835 bytes", |p| {
            apply(p, [32, 835], poly1305, |mac, data| mac.update(data))
        }),
        subject("Poly1305, short pieces", |p| {
            apply(p, [32, 60], poly1305, |mac, data| {
                data.chunks(25).for_each(|piece| mac.update(piece))
            })
        }),
        subject("Poly1305, finish", |probe| {
            let mac = begun_poly1305(probe);
            let tag = probe.watch(|| moved(mac).finish());
            probe.public(&tag);
        }),
        subject("Poly1305, refuse", refuse_poly1305).verdicts(1),
    ];
    // Its padding check is that of AES-CBC.
    let triple_des = [
        subject("3DES, set up", |p| set_up(p, 24, des)),
        subject("3DES, encrypt", encrypt_des),
        subject("3DES, decrypt a block at a time", |p| decrypt_des(p, 2)),
        subject("3DES, decrypt a batch", |p| decrypt_des(p, 9)),
    ];
    let lists = [
        on(&["aes"], of_aes),
        on(&["aes-gcm"], of_gcm),
        on(&["ghash"], of_ghash),
        on(&["chacha20"], of_chacha),
        on(&["poly1305"], of_poly1305),
        on(&[NO_TABLE], triple_des),
    ];
    lists.into_iter().flatten().collect()
}

fn set_up<K>(probe: &mut Probe<'_>, len: usize, new: fn(&[u8]) -> K) {
    let key = probe.secret(len);
    probe.watch(|| moved(new(&key)));
}

/// Neither the input nor the output of `call` may be left, since either may be the plaintext.
fn apply<K>(
    probe: &mut Probe<'_>,
    lens: [usize; 2],
    new: fn(&[u8]) -> K,
    call: fn(&mut K, &mut [u8]),
) {
    let [key, mut data] = lens.map(|len| probe.secret(len));
    let key = new(&key);
    probe.watch(|| call(&mut moved(key), &mut data));
}

fn aes(key: &[u8]) -> Aes {
    Aes::new(key).unwrap()
}

fn ctr(key: &[u8]) -> AesCtr {
    let mut ctr = AesCtr::new(key, IV, CounterWidth::Bits128).unwrap();
    ctr.seek(5).unwrap();
    ctr
}

fn ghash(key: &[u8]) -> Ghash {
    Ghash::new(key.as_array().unwrap())
}

fn chacha(key: &[u8]) -> ChaCha20 {
    let mut cipher = ChaCha20::new(key, NONCE).unwrap();
    cipher.seek(70).unwrap();
    cipher
}

fn poly1305(key: &[u8]) -> Poly1305 {
    Poly1305::new(key).unwrap()
}

fn des(key: &[u8]) -> TripleDesCbc {
    TripleDesCbc::new(key).unwrap()
}

fn cbc(probe: &mut Probe<'_>) -> AesCbc {
    AesCbc::new(&probe.secret(32)).unwrap()
}

fn encrypt_padded(probe: &mut Probe<'_>) {
    let (cbc, data, mut output) = (cbc(probe), probe.secret(37), buffer(48));
    probe.watch(|| cbc.encrypt_padded_into(IV, &data, &mut output).unwrap());
    probe.public(&output[..]);
}

fn decrypt_cbc(probe: &mut Probe<'_>) {
    let (cbc, mut data) = (cbc(probe), probe.secret(BLOCKS));
    probe.public(&data[..]);
    probe.watch(|| cbc.decrypt_in_place(IV, &mut data).unwrap());
}

/// Its length is secret too, but for the caller, and a wrong one is wrong in secret places.
fn padding(probe: &mut Probe<'_>, given: Tag) {
    let (cbc, mut block) = (cbc(probe), probe.secret(16));
    let len = block[0] % 8 + 2;
    block.fill(len);
    if given == Wrong {
        Wrong.apply(probe, &mut block[..15]);
    } else {
        probe.public(&(16 - len));
    }
    cbc.encrypt_in_place(IV, &mut block).unwrap();
    probe.public(&block[..]);
    probe.watch(|| given.expect(black_box(&cbc.decrypt_padded_in_place(IV, &mut block))));
}

fn seal_ccm(probe: &mut Probe<'_>) {
    let [key, aad, mut data] = [16, 40, 50].map(|len| probe.secret(len));
    let ccm = Ccm::new(&key, 4).unwrap();
    let tag = probe.watch(|| ccm.seal_in_place(NONCE, &aad, &mut data).unwrap());
    probe.public(&tag[..]);
    probe.public(&data[..]);
}

fn open_ccm(probe: &mut Probe<'_>, given: Tag) {
    let [key, aad, mut data] = [16, 40, 50].map(|len| probe.secret(len));
    let (ccm, mut tag) = (Ccm::new(&key, 8).unwrap(), buffer(8));
    apart(|| tag.copy_from_slice(&ccm.seal_in_place(NONCE, &aad, &mut data).unwrap()));
    given.apply(probe, &mut tag);
    probe.public(&data[..]);
    probe.watch(|| given.expect(&ccm.open_in_place(NONCE, &aad, &mut data, &tag)));
}

fn encrypt_des(probe: &mut Probe<'_>) {
    let (des, mut data) = (des(&probe.secret(24)), probe.secret(8));
    probe.watch(|| des.encrypt_in_place(b"known IV", &mut data).unwrap());
    probe.public(&data[..]);
}

fn decrypt_des(probe: &mut Probe<'_>, blocks: usize) {
    let (des, mut data) = (des(&probe.secret(24)), probe.secret(8 * blocks));
    probe.public(&data[..]);
    probe.watch(|| des.decrypt_in_place(b"known IV", &mut data).unwrap());
}

fn begun_poly1305(probe: &mut Probe<'_>) -> Poly1305 {
    let mut mac = poly1305(&probe.secret(32));
    mac.update(probe.secret(21));
    mac
}

fn refuse_poly1305(probe: &mut Probe<'_>) {
    let mac = begun_poly1305(probe);
    let mut tag = mac.clone().finish();
    Wrong.apply(probe, &mut tag);
    probe.watch(|| Wrong.expect(&moved(mac).verify(&tag)));
}

fn gcm(probe: &mut Probe<'_>, tag_len: usize) -> Gcm {
    Gcm::with_tag_len(AesGcm::new(&probe.secret(16)).unwrap(), tag_len).unwrap()
}

fn seal_odd(probe: &mut Probe<'_>, [nonce_len, len, tag_len]: [usize; 3]) {
    let (gcm, data, mut output) = (gcm(probe, tag_len), probe.secret(len), buffer(len));
    let nonce = &LONG_NONCE[..nonce_len];
    let tag = probe.watch(|| gcm.seal_into(nonce, b"", &data, &mut output).unwrap());
    probe.public(&tag[..]);
    probe.public(&output[..]);
}

/// Seals `data`, and returns the tag to open it with.
fn sealed(probe: &mut Probe<'_>, gcm: &Gcm, nonce: &[u8], data: &mut [u8], given: Tag) -> Buffer {
    let mut tag = Buffer::new(gcm.seal_in_place(nonce, b"", data).unwrap().to_vec());
    given.apply(probe, &mut tag);
    probe.public(data);
    tag
}

fn open_odd(probe: &mut Probe<'_>, [nonce_len, len, tag_len]: [usize; 3], given: Tag) {
    let (gcm, mut data, nonce) = (gcm(probe, tag_len), probe.secret(len), &LONG_NONCE[..nonce_len]);
    let tag = sealed(probe, &gcm, nonce, &mut data, given);
    probe.watch(|| given.expect(&gcm.open_in_place(nonce, b"", &mut data, &tag)));
}

fn start<T>(probe: &mut Probe<'_>, start: fn(&Gcm) -> T) {
    let gcm = gcm(probe, 16);
    probe.watch(|| moved(start(&gcm)));
}

/// Whole blocks from the start, and pieces that start, stay and end inside a block.
fn pieces(data: &mut [u8]) -> [&mut [u8]; 4] {
    let (blocks, rest) = data.split_at_mut((data.len() - 50) / 16 * 16);
    let (start, rest) = rest.split_at_mut(3);
    let (middle, rest) = rest.split_at_mut(5);
    [blocks, start, middle, rest]
}

fn seal_pieces(probe: &mut Probe<'_>, nonce_len: usize, len: usize) {
    let mut sealer = gcm(probe, 16).sealer(&LONG_NONCE[..nonce_len]).unwrap();
    let (mut aad, mut data) = (probe.secret(90), probe.secret(len));
    probe.watch(|| {
        pieces(&mut aad).into_iter().for_each(|piece| sealer.update_aad(piece).unwrap());
        pieces(&mut data).into_iter().for_each(|piece| sealer.update_in_place(piece).unwrap());
    });
}

fn open_pieces(probe: &mut Probe<'_>, nonce_len: usize, len: usize) {
    let mut opener = gcm(probe, 16).opener(&LONG_NONCE[..nonce_len]).unwrap();
    let (mut aad, mut data) = (probe.secret(90), probe.secret(len));
    probe.watch(|| {
        pieces(&mut aad).into_iter().for_each(|piece| opener.update_aad(piece).unwrap());
        pieces(&mut data).into_iter().for_each(|piece| opener.update_in_place(piece).unwrap());
    });
}

fn finish_sealer(probe: &mut Probe<'_>) {
    let mut sealer = gcm(probe, 12).sealer(LONG_NONCE).unwrap();
    sealer.update_in_place(&mut probe.secret(21)).unwrap();
    let tag = probe.watch(|| moved(sealer).finish());
    probe.public(&tag[..]);
}

fn finish_opener(probe: &mut Probe<'_>, given: Tag) {
    let (gcm, mut data) = (gcm(probe, 16), probe.secret(21));
    // Made later, its padding could take in the right tag from the dead stack of the set-up.
    let mut opener = gcm.opener(NONCE).unwrap();
    let tag = sealed(probe, &gcm, NONCE, &mut data, given);
    opener.update_in_place(&mut data).unwrap();
    probe.watch(|| given.expect(&moved(opener).finish(&tag)));
}

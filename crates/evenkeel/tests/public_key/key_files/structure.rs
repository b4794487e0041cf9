//! DER as other programs write it, and with flaws.

use evenkeel::Error;
use evenkeel::keys::{PrivateKey, PublicKey};
use evenkeel_testkit::hex;

use super::{ED25519, P256, P384, P521, PKCS8, RSA, SPKI, TRADITIONAL, X25519, blocks};
use crate::der::{self, contents, fields, integer, replaced, sequence, value};
use crate::model::{Int, be, int};
use crate::rsa_keys;
use crate::support::{assert_refused, at_most, rsa_implementations};

fn stored(file: &str, form: usize) -> Vec<u8> {
    blocks(file).swap_remove(form).der
}

/// As PKCS #8.
fn read(der: &[u8]) -> Result<Vec<u8>, Error> {
    PrivateKey::from_der(der).map(|key| key.to_der().to_vec())
}

fn pkcs8_around(sec1: &[Vec<u8>]) -> Vec<u8> {
    replaced(&stored(P256, PKCS8), 2, value(4, &sequence(sec1)))
}

/// Version 2 of PKCS #8 has the public key. It is what ring and Bouncy Castle write.
#[test]
fn pkcs8_may_have_attributes_and_its_own_public_key() {
    let key_usage = hex("a00d300b0603551d0f310403020080");
    for file in at_most(2, vec![X25519, ED25519, P256, RSA]) {
        let (plain, public) = (stored(file, PKCS8), &fields(&stored(file, SPKI))[1]);
        let with = |version, more: &[Vec<u8>]| {
            read(&sequence(&[&[integer(&int(version))], &fields(&plain)[1..], more].concat()))
        };
        let mut public = value(0x81, contents(public));
        assert_eq!(with(0, std::slice::from_ref(&key_usage)).as_ref(), Ok(&plain));
        assert_eq!(with(1, &[key_usage.clone(), public.clone()]).as_ref(), Ok(&plain));
        assert_refused(with(0, &[public.clone()]), "not PKCS #8");
        assert_refused(with(2, &[]), "not PKCS #8");
        *public.last_mut().unwrap() ^= 2;
        assert_refused(with(1, &[public]), "is not its own");
    }
}

#[test]
fn the_public_key_may_have_the_explicit_tag_of_ring_0_16() {
    let (plain, public) = (stored(ED25519, PKCS8), &fields(&stored(ED25519, SPKI))[1]);
    let mut der =
        sequence(&[&[integer(&int(1))], &fields(&plain)[1..], &[value(0xa1, public)]].concat());
    assert_eq!(read(&der), Ok(plain));
    *der.last_mut().unwrap() ^= 2;
    assert_refused(read(&der), "is not its own");
}

#[test]
fn what_an_rsa_key_has_as_zero_is_computed() {
    let (der, zero) = (stored(RSA, TRADITIONAL), integer(&int(0)));
    let without = |places: &[usize]| {
        read(&places.iter().fold(der.clone(), |der, &place| replaced(&der, place, zero.clone())))
    };
    for places in at_most(1, vec![&[4, 5, 6, 7, 8][..], &[6, 7, 8], &[7], &[8]]) {
        assert_eq!(without(places), Ok(stored(RSA, PKCS8)), "{places:?}");
    }
    for places in at_most(1, vec![&[3, 4, 5][..], &[3], &[4]]) {
        assert_refused(without(places), "belong");
    }
}

#[test]
fn the_primes_are_found_from_either_private_exponent() {
    let it = rsa_implementations()[0];
    // The method needs both primes to be well above `e` and 2^64.
    let keys = rsa_keys::short()
        .chain(rsa_keys::usual())
        .filter(|key| key.p.bits().min(key.q.bits()) > 200);
    for key in at_most(1, keys.collect()) {
        let (mut common, mut rest) = (&key.p - 1_u8, &key.q - 1_u8);
        let totient = &common * &rest;
        while rest != int(0) {
            (rest, common) = (common % &rest, rest);
        }
        let found = |d: &Int| {
            let numbers = [&key.n, &key.e, d].map(|number| number.to_bytes_be());
            let [n, e, d] = &numbers;
            let key = evenkeel::testing::rsa_from_exponent(it.rsa_public(n, e).unwrap(), d);
            key.map(|key| der::integers(&key.to_pkcs1_der())[4..6].to_vec())
        };
        let primes = vec![(&key.p).max(&key.q).clone(), (&key.p).min(&key.q).clone()];
        for d in [&key.d, &(&key.d % (totient / common))] {
            assert_eq!(found(d).as_ref(), Ok(&primes), "{} bits", key.bits());
        }
        if key.bits() < 2048 {
            for d in [&key.d + 2_u8, int(0), int(1), key.n.clone(), &key.n << 8] {
                assert_refused(found(&d), "belong");
            }
        }
    }
}

#[test]
fn sec1_may_leave_out_or_repeat_what_is_implied_but_not_contradict_it() {
    let [version, scalar, curve, point] = fields(&stored(P256, TRADITIONAL)).try_into().unwrap();
    let with = |more: &[&Vec<u8>]| {
        Vec::from_iter([&version, &scalar].iter().chain(more).map(|it| it.to_vec()))
    };
    for der in [
        sequence(&with(&[&curve])),
        pkcs8_around(&with(&[])),
        pkcs8_around(&with(&[&curve, &point])),
    ] {
        assert_eq!(read(&der), Ok(stored(P256, PKCS8)));
    }
    let other_curve = &fields(&stored(P384, TRADITIONAL))[2];
    assert_refused(read(&sequence(&with(&[&point]))), "does not name its curve");
    assert_refused(read(&pkcs8_around(&with(&[other_curve]))), "names two curves");
    assert_refused(read(&sequence(&with(&[other_curve, &point]))), "is not its own");
    assert_refused(read(&sequence(&with(&[&curve, &point, &point]))), "not PKCS #8");
}

#[test]
fn a_scalar_may_be_written_as_an_integer_would_be() {
    let with = |scalar: &[u8]| read(&pkcs8_around(&[integer(&int(1)), value(4, scalar)]));
    let expected = with(&be(&int(0x80), 32)).unwrap();
    for len in [1, 31, 33] {
        assert_eq!(with(&be(&int(0x80), len)).as_ref(), Ok(&expected), "{len}");
    }
    assert_refused(with(&[1; 33]), "has 33 bytes, but must have 32");
    assert_refused(with(&[]), "it is zero");
    assert_refused(with(&[0xff; 32]), "not below the order");
}

#[test]
fn each_number_of_an_rsa_key_is_checked() {
    let der = stored(RSA, TRADITIONAL);
    let numbers = der::integers(&der);
    for index in at_most(1, (1..9).collect()) {
        for wrong in [&numbers[index] + 2_u8, &numbers[index] + (&numbers[1] << 64)] {
            let words = if index < 3 && wrong.bits() > 2100 {
                ["belong", "exponent"][index - 1]
            } else {
                "belong"
            };
            assert_refused(read(&replaced(&der, index, integer(&wrong))), words);
        }
    }
    assert_refused(read(&replaced(&der, 0, integer(&int(1)))), "more than two primes");
    assert_refused(read(&sequence(&fields(&der)[..8])), "not PKCS #8");
}

#[test]
fn only_rsa_may_have_a_null_parameter_and_need_not() {
    for (file, parameters, is_taken) in [
        (RSA, "", true),
        (RSA, "0400", false),
        (ED25519, "0500", false),
        (P256, "", false),
        (P256, "0500", false),
    ] {
        let spki = stored(file, SPKI);
        let identifier = fields(&fields(&spki)[0]).swap_remove(0);
        let key =
            PublicKey::from_der(&replaced(&spki, 0, sequence(&[identifier, hex(parameters)])));
        assert_eq!(key.ok().map(|key| key.to_der()), is_taken.then_some(spki), "{parameters}");
    }
}

#[test]
fn an_identifier_that_nobody_knows_is_an_unknown_curve_or_algorithm() {
    let (spki, unknown) = (stored(P256, SPKI), hex("06032a0304"));
    for (index, words) in [(0, "an unknown algorithm"), (1, "an unknown curve")] {
        let algorithm = replaced(&fields(&spki)[0], index, unknown.clone());
        assert_refused(PublicKey::from_der(&replaced(&spki, 0, algorithm.clone())), words);
        assert_refused(read(&replaced(&stored(P256, PKCS8), 1, algorithm)), words);
    }
}

#[test]
fn a_key_that_is_cut_or_extended_is_named_as_such() {
    for der in [X25519, ED25519, P256, P521, RSA].into_iter().flat_map(blocks).map(|form| form.der)
    {
        for len in at_most(4, (5..der.len()).collect()) {
            assert_refused(read(&der[..len]), "a part of it is missing");
        }
        assert_refused(read(&[&der[..], b"\n"].concat()), "other bytes follow its end");
    }
}

/// These forms have the public key too, so they leave no bit unchecked.
#[test]
fn no_flipped_bit_gives_another_private_key() {
    for der in [PKCS8, TRADITIONAL].map(|form| stored(P256, form)) {
        for bit in at_most(8, (0..8 * der.len()).collect()) {
            let mut altered = der.clone();
            altered[bit / 8] ^= 1 << (bit % 8);
            let key = read(&altered);
            assert!(key.is_err() || key == Ok(stored(P256, PKCS8)), "bit {bit}");
        }
    }
}

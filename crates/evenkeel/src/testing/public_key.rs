//! Keys on a chosen implementation, and the inputs that only published vectors choose.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::Implementation;
use crate::backend::curves::Job;
use crate::ec::Curve;
use crate::hash::Hash;
use crate::math::field::{Arithmetic, Element};
use crate::math::limbs::{self, Limbs};
use crate::math::weierstrass::{self, Group, Groups, P256, P384, P521};
pub use crate::mem::on_declassify;
use crate::ml_kem::ParameterSet;
use crate::rand::Generator;
use crate::{Error, ec, ed25519, ml_kem, rsa, x25519};

/// `from_bytes` on this implementation of the family `curve25519` or `curves`.
impl Implementation {
    /// A private key of X25519.
    pub fn x25519(self, bytes: &[u8]) -> Result<x25519::PrivateKey, Error> {
        x25519::PrivateKey::on(self.cpu, bytes)
    }

    /// A private key of Ed25519.
    pub fn ed25519(self, seed: &[u8]) -> Result<ed25519::PrivateKey, Error> {
        ed25519::PrivateKey::on(self.cpu, seed)
    }

    /// A public key of Ed25519.
    pub fn ed25519_public(self, bytes: &[u8]) -> Result<ed25519::PublicKey, Error> {
        ed25519::PublicKey::on(self.cpu, bytes)
    }

    /// A private key on a NIST curve.
    pub fn ec<C: Curve>(self, bytes: &[u8]) -> Result<ec::PrivateKey<C>, Error> {
        ec::PrivateKey::on(self.cpu, bytes)
    }

    /// A public key on a NIST curve.
    pub fn ec_public<C: Curve>(self, bytes: &[u8]) -> Result<ec::PublicKey<C>, Error> {
        ec::PublicKey::on(self.cpu, bytes)
    }
}

/// Keys on this implementation of the family `ml-kem`.
impl Implementation {
    /// [`ml_kem::PrivateKey::from_seed`].
    pub fn ml_kem<P: ParameterSet>(self, seed: &[u8]) -> Result<ml_kem::PrivateKey<P>, Error> {
        ml_kem::PrivateKey::on(self.cpu, seed)
    }

    /// [`ml_kem::PrivateKey::from_expanded`].
    pub fn ml_kem_expanded<P: ParameterSet>(
        self,
        bytes: &[u8],
    ) -> Result<ml_kem::PrivateKey<P>, Error> {
        ml_kem::PrivateKey::expanded_on(self.cpu, bytes)
    }

    /// [`ml_kem::PublicKey::from_bytes`].
    pub fn ml_kem_public<P: ParameterSet>(
        self,
        bytes: &[u8],
    ) -> Result<ml_kem::PublicKey<P>, Error> {
        ml_kem::PublicKey::on(self.cpu, bytes)
    }
}

/// Keys on this implementation of the family `rsa`. Given ones may be shorter than a user's.
impl Implementation {
    /// [`rsa::PublicKey::from_components`].
    pub fn rsa_public(self, n: &[u8], e: &[u8]) -> Result<rsa::PublicKey, Error> {
        rsa::PublicKey::on(self.cpu, &(64..=*rsa::SIZES.end()), n, e)
    }

    /// [`rsa::PrivateKey::from_components`].
    pub fn rsa(self, [n, e, d, p, q]: [&[u8]; 5]) -> Result<rsa::PrivateKey, Error> {
        rsa::PrivateKey::with_public(self.rsa_public(n, e)?, [d, p, q])
    }

    /// [`rsa::PrivateKey::generate_with_generator`].
    pub fn generate_rsa(
        self,
        bits: usize,
        generator: &mut dyn Generator,
    ) -> Result<rsa::PrivateKey, Error> {
        rsa::PrivateKey::generate_on(self.cpu, bits, &mut |bytes| generator.fill(bytes))
    }
}

/// The arithmetic under the NIST curve of `bits` bits, for big-endian numbers below its prime.
impl Implementation {
    /// Of the stored forms `a` and `b`: `a + b`, `a - b`, `a / 2`, `a b`, `a²`, `a b - b²`,
    /// `a² - a b` and `(a + b) (a - b)`. Last comes the `x` of `29 (a, b)` on whichever curve has it.
    pub fn nist_arithmetic(self, bits: usize, operands: [&[u8]; 2]) -> Vec<Vec<u8>> {
        match bits {
            256 => Sample::<P256>(operands, PhantomData).on(self.cpu),
            384 => Sample::<P384>(operands, PhantomData).on(self.cpu),
            _ => Sample::<P521>(operands, PhantomData).on(self.cpu),
        }
    }
}

struct Sample<'a, C>([&'a [u8]; 2], PhantomData<C>);

impl<C: weierstrass::Curve> Job for Sample<'_, C> {
    type Output = Vec<Vec<u8>>;

    fn run(self, tier: impl Groups) -> Self::Output {
        let read = |bytes: &[u8]| {
            let mut value = C::Integer::ZERO;
            limbs::read_be(value.as_mut(), bytes);
            value
        };
        let write = |value: C::Integer| {
            let mut bytes = self.0[0].to_vec();
            limbs::write_be(value.as_ref(), &mut bytes);
            bytes
        };
        let (group, point) = (C::group(tier), self.0.map(read));
        let field = group.field();
        let [a, b] = point.map(|stored| field.load(&stored));
        let results = [
            field.add(&a, &b),
            field.subtract(&a, &b),
            field.halve(&a),
            field.multiply_by_call(&a, &b),
            field.square(&a),
            field.product_less([&a, &b], &b, None),
            field.product_less([&a, &a], &a, Some(&b)),
            field.multiply(&field.add_loosely(&a, &b), &field.subtract_loosely(&a, &b)),
        ];
        let point = point.map(|stored| Element::load(field, &stored).value());
        let x = weierstrass::multiply_point(group, &read(&[29]), &point);
        results.iter().map(|result| field.store(result)).chain([x]).map(write).collect()
    }
}

/// An ECDSA signature whose nonce is the leading bits of `nonce`.
pub fn sign_with_nonce<C: Curve>(
    key: &ec::PrivateKey<C>,
    digest: &[u8],
    nonce: &[u8],
) -> Option<ec::Signature<C>> {
    key.sign_with_nonce(digest, nonce)
}

/// A PSS signature with a salt that fits.
pub fn sign_with_salt<H: Hash + Default>(
    key: &rsa::PrivateKey,
    digest: &H::Digest,
    salt: &[u8],
) -> Result<Vec<u8>, Error> {
    key.sign_with_salt::<H>(digest, salt)
}

/// [`rsa::PrivateKey::from_exponents`], once it has read the public ones.
pub fn rsa_from_exponent(public: rsa::PublicKey, d: &[u8]) -> Result<rsa::PrivateKey, Error> {
    rsa::PrivateKey::with_exponent(public, d)
}

/// RSA's private power of a number below the modulus, and as long.
pub fn sign_unpadded(key: &rsa::PrivateKey, number: &[u8]) -> Result<Vec<u8>, Error> {
    key.sign_padded(number)
}

/// RSA's public power of such a number.
pub fn encrypt_unpadded(key: &rsa::PublicKey, number: &[u8]) -> Vec<u8> {
    key.encrypt_padded(number)
}

/// Flips a bit of the exponent for one of the two primes, as faulty memory would.
pub fn damage(key: &mut rsa::PrivateKey, prime: usize) {
    key.exponents[prime][0] ^= 2;
}

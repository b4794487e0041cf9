//! The secret half of a key: how it is made (FIPS 204, section 6.1), read and written (7.2).

use super::expand::{Engine, Small};
use super::verifying::{Public, RowScratch};
use crate::backend::keccak;
use crate::cpu::stack;
use crate::kernel::ml_dsa::{
    D, Excess, LARGEST, N, PAIRED, Poly, Steps, T0, T1, packed_len, unpair,
};
use crate::lanes::ml_dsa::{OneWord, Packing, SLACK};
use crate::mem::{declassify, equal, opaque};

/// The stack that [`Secrets`] takes beyond [`super::STACK`], to make a key or to write one.
pub(super) const KEY_STACK: usize = size_of::<([Poly; LARGEST.l], RowScratch)>() + COPIES;
pub(super) const EXPANDED_STACK: usize = LARGEST.expanded_key_len + 5 * size_of::<Poly>() + COPIES;
/// Firmware that is built for size moves polynomials through the stack.
const COPIES: usize = stack(3, 0) * size_of::<Poly>();

#[derive(Clone)]
pub(super) struct Secrets {
    /// Transforms of `s1` and `s2`, [paired](PAIRED).
    pub(super) s: [Poly; LARGEST.k],
    /// Coefficients. Only an attempt that is likely the last needs their transforms.
    pub(super) t0: [Poly; LARGEST.k],
    /// The standard's `K`.
    pub(super) mask_key: [u8; 32],
    pub(super) seed: [u8; 32],
}

impl Secrets {
    pub(super) const BLANK: Self =
        Self { s: [Poly::ZERO; _], t0: [Poly::ZERO; _], mask_key: [0; 32], seed: [0; 32] };

    /// `ML-DSA.KeyGen_internal`.
    #[inline(never)]
    pub(super) fn generate(&mut self, engine: Engine<'_>, public: &mut Public, seed: &[u8; 32]) {
        let (set, mut seeds, mut s1) = (engine.set, [0; 128], [Poly::ZERO; _]);
        engine.hash(&[seed, &[set.k as u8, set.l as u8]], &mut seeds);
        let (rho, rest) = seeds.split_at_mut(32);
        let (small_seed, mask_key) = rest.split_first_chunk().expect("96 bytes are left");
        declassify(rho);
        public.bytes[..32].copy_from_slice(rho);
        self.mask_key.copy_from_slice(mask_key);
        self.seed = *seed;

        let small =
            Small { engine, seed: small_seed, s1: &mut s1, s2: &mut self.s, counts: [0; _] };
        engine.run_both(public.matrix_jobs(engine), (small, set.l + set.k));
        self.complete(engine, public, &mut s1);
    }

    /// `skDecode`, for bytes of the right length. `t0` and `tr` are computed again, and must agree.
    #[inline(never)]
    pub(super) fn read(
        &mut self,
        engine: Engine<'_>,
        public: &mut Public,
        expanded: &[u8],
    ) -> Result<(), &'static str> {
        let (set, mut s1, mut excess) = (engine.set, [Poly::ZERO; _], 0);
        public.bytes[..32].copy_from_slice(&expanded[..32]);
        declassify(&mut public.bytes[..32]);
        self.mask_key.copy_from_slice(&expanded[32..64]);
        for (index, s) in s1[..set.l].iter_mut().chain(&mut self.s[..set.k]).enumerate() {
            OneWord.unpack(s, &expanded[128 + index * packed_len(&set.s)..], &set.s, set.eta, 1);
            excess |= engine.steps.excess(s, set.eta + 1);
        }
        if !passes(excess) {
            return Err("its s1 or s2 is out of range");
        }
        let (mut matrix, count) = public.matrix_jobs(engine);
        keccak::run(engine.cpu, &mut matrix, count);
        self.complete(engine, public, &mut s1);

        let again = &mut [0; LARGEST.expanded_key_len][..expanded.len()];
        self.write(engine, public, again);
        equal(again, expanded).then_some(()).ok_or("its t0 or tr does not belong to its s1 and s2")
    }

    /// Computes all else from `s1`, and from `s2` in `self.s`.
    fn complete(&mut self, engine: Engine<'_>, public: &mut Public, s1: &mut [Poly; LARGEST.l]) {
        let (Engine { set, steps, .. }, mut scratch) = (engine, [Poly::ZERO; _]);
        let s1 = &mut s1[..set.l];
        for (s1, copy) in s1.iter_mut().zip(&mut self.t0) {
            *copy = *s1;
            steps.transform(s1);
        }
        for (row, (s, t)) in self.s[..set.k].iter_mut().zip(&mut self.t0).enumerate() {
            let s2 = *s;
            // Until here, `t` has this row of `s1`, or zeros.
            for (s, s1) in s.0.iter_mut().zip(&t.0) {
                *s = s.wrapping_add(s1.wrapping_mul(PAIRED));
            }
            steps.transform(s);
            steps.dot(t, public.row(engine, row, &mut scratch), s1, None);
            steps.split(t, &s2, &mut public.bytes[32 + row * packed_len(&T1)..]);
        }
        let key = &mut public.bytes[..set.public_key_len];
        declassify(&mut key[32..]);
        engine.hash(&[key], &mut public.tr);
    }

    /// `skEncode`.
    #[inline(never)]
    pub(super) fn write(&self, engine: Engine<'_>, public: &Public, expanded: &mut [u8]) {
        let Engine { set, steps, .. } = engine;
        expanded[..32].copy_from_slice(&public.bytes[..32]);
        expanded[32..64].copy_from_slice(&self.mask_key);
        expanded[64..128].copy_from_slice(&public.tr);
        let (s, t0) = expanded[128..].split_at_mut((set.l + set.k) * packed_len(&set.s));

        // A product with the transform of 1 gives the coefficients back.
        let (one, [mut product, mut s1, mut s2]) = (Poly([1; N]), [Poly::ZERO; 3]);
        for row in 0..set.k {
            steps.multiply(&mut product, &self.s[row], &one);
            unpair(&product, [&mut s1, &mut s2]);
            if row < set.l {
                pack(&s1, s, row, &set.s, set.eta);
            }
            pack(&s2, s, set.l + row, &set.s, set.eta);
            pack(&self.t0[row], t0, row, &T0, 1 << (D - 1));
        }
    }
}

/// Writes polynomial `index` of `bytes`, and nothing beyond. Vectors cannot pack an odd size.
fn pack(poly: &Poly, bytes: &mut [u8], index: usize, packing: &Packing, offset: i32) {
    let (mut packed, len) = ([0; packed_len(&T0) + SLACK], packed_len(packing));
    OneWord.pack(poly, &mut packed, packing, offset);
    bytes[index * len..][..len].copy_from_slice(&packed[..len]);
}

/// Whether there is no excess. That one bit is declassified, and not where the excess is.
pub(super) fn passes(excess: Excess) -> bool {
    let mut verdict = [(opaque(excess as usize).wrapping_sub(1) >> (usize::BITS - 1)) as u8];
    declassify(&mut verdict);
    verdict != [0]
}

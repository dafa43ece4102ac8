//! A number under test, cut into limbs for Montgomery arithmetic.

use std::array;

use crypto_bigint::{BoxedUint, Odd, Resize};

/// Arithmetic modulo `n` with `R = 2^(BITS * LIMBS)`, which must exceed `8 * n`.
pub(super) struct Modulus<const LIMBS: usize, const BITS: u32> {
    pub n: [u64; LIMBS],
    /// `-1 / n`, modulo the size of a limb.
    pub inverse: u64,
    /// Results are only below `2 * n`, so 1 has two forms: `R` modulo `n`, and that plus `n`.
    ones: [[u64; LIMBS]; 2],
}

impl<const LIMBS: usize, const BITS: u32> Modulus<LIMBS, BITS> {
    pub const MASK: u64 = (1 << BITS) - 1;

    pub fn new(n: &Odd<BoxedUint>) -> Self {
        let r_bits = LIMBS as u32 * BITS;
        let r = BoxedUint::one().resize(r_bits + 1).shl(r_bits).rem(n.as_nz_ref());
        let ones = [Self::limbs(&r), Self::limbs(&r.concatenating_add(n.as_ref()))];
        let n = Self::limbs(n);
        // Each step of Newton's method doubles the number of bits that are right.
        let step = |x: u64, _| x.wrapping_mul(n[0].wrapping_mul(x).wrapping_add(2));
        Self { n, inverse: (0..6).fold(1, step), ones }
    }

    pub fn one(&self) -> [u64; LIMBS] {
        self.ones[0]
    }

    pub fn is_one(&self, x: &[u64; LIMBS]) -> bool {
        self.ones.contains(x)
    }

    fn limbs(number: &BoxedUint) -> [u64; LIMBS] {
        let bytes = number.to_le_bytes();
        array::from_fn(|index| {
            let bit = index * BITS as usize;
            let window = array::from_fn(|at| bytes.get(bit / 8 + at).copied().unwrap_or(0));
            (u128::from_le_bytes(window) >> (bit % 8)) as u64 & Self::MASK
        })
    }
}

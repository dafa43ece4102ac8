//! Fermat's test to base 2, where a search for primes spends its time.
//!
//! It only discards candidates: what passes is then tested by `crypto-primes`. It is much faster
//! than a general modular power because multiplying by 2 is a shift, and because limbs with bits
//! to spare need no carries within a column and no final subtraction. No branch depends on a number.

use std::array;

use crypto_bigint::{BoxedUint, Odd, Resize};

const LIMB_BITS: u32 = 60;
const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;

/// Whether `2^n` is 2 modulo `n`, as it is for every prime. `n` has at most 2048 bits.
pub(super) fn passes(n: &Odd<BoxedUint>) -> bool {
    match n.bits_precision() {
        ..=1024 => Modulus::<18>::new(n).passes(n),
        _ => Modulus::<35>::new(n).passes(n),
    }
}

/// Montgomery arithmetic with `R = 2^(60 * LIMBS)`, which must exceed `8 * n`.
struct Modulus<const LIMBS: usize> {
    n: [u64; LIMBS],
    /// `-1 / n`, modulo the size of a limb.
    inverse: u64,
}

impl<const LIMBS: usize> Modulus<LIMBS> {
    fn new(n: &BoxedUint) -> Self {
        let n = limbs(n);
        // Each step of Newton's method doubles the number of bits that are right.
        let step = |x: u64, _| x.wrapping_mul(n[0].wrapping_mul(x).wrapping_add(2));
        let inverse = (0..6).fold(1, step);
        Self { n, inverse }
    }

    fn passes(&self, n: &Odd<BoxedUint>) -> bool {
        let r_bits = LIMBS as u32 * LIMB_BITS;
        let r = BoxedUint::one().resize(r_bits + 1).shl(r_bits);
        let mut power = limbs(&r.rem(n.as_nz_ref()));
        for index in (0..n.bits_precision()).rev() {
            power = self.reduce(Self::square(&power, n.bit_vartime(index).into()));
        }
        let mut wide = [[0; LIMBS]; 2];
        wide[0] = power.map(u128::from);
        self.reduce(wide) == array::from_fn(|index| if index == 0 { 2 } else { 0 })
    }

    /// The columns of `x * x << shift`.
    #[inline(always)]
    fn square(x: &[u64; LIMBS], shift: u32) -> [[u128; LIMBS]; 2] {
        let mut wide = [[0; LIMBS]; 2];
        let columns = wide.as_flattened_mut();
        for i in 0..LIMBS {
            let factor = x[i] << shift;
            columns[2 * i] += u128::from(factor) * u128::from(x[i]);
            for j in i + 1..LIMBS {
                columns[i + j] += u128::from(2 * factor) * u128::from(x[j]);
            }
        }
        wide
    }

    /// Divides by `R`. The result is below `2 * n`.
    #[inline(always)]
    fn reduce(&self, mut wide: [[u128; LIMBS]; 2]) -> [u64; LIMBS] {
        let columns = wide.as_flattened_mut();
        for i in 0..LIMBS {
            let factor = (columns[i] as u64).wrapping_mul(self.inverse) & LIMB_MASK;
            for j in 0..LIMBS {
                columns[i + j] += u128::from(factor) * u128::from(self.n[j]);
            }
            columns[i + 1] += columns[i] >> LIMB_BITS;
        }
        let mut carry = 0;
        wide[1].map(|column| {
            let sum = column + carry;
            carry = sum >> LIMB_BITS;
            sum as u64 & LIMB_MASK
        })
    }
}

fn limbs<const LIMBS: usize>(number: &BoxedUint) -> [u64; LIMBS] {
    let bytes = number.to_le_bytes();
    array::from_fn(|index| {
        let bit = index * LIMB_BITS as usize;
        let window = array::from_fn(|at| bytes.get(bit / 8 + at).copied().unwrap_or(0));
        u64::from_le_bytes(window) >> (bit % 8) & LIMB_MASK
    })
}

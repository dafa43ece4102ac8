//! Fermat's test to base 2, where a search for primes spends its time.
//!
//! It only discards candidates: what passes is then tested by `crypto-primes`. It is much faster
//! than a general modular power because multiplying by 2 is a shift, and because limbs with bits
//! to spare need no carries within a column and no final subtraction. No branch depends on a number.

use std::array;
use std::ops::Range;

use crypto_bigint::{BoxedUint, Odd, Resize};

/// Whether `2^(n - 1)` is 1 modulo `n`, as it is for every odd prime. `n` has at most 2048 bits.
pub(super) fn passes(n: &Odd<BoxedUint>) -> bool {
    // The widest limbs whose columns still fit in 128 bits.
    match n.bits_precision() {
        ..=1024 => Modulus::<17, 61>::new(n).passes(n),
        _ => Modulus::<35, 60>::new(n).passes(n),
    }
}

/// Montgomery arithmetic with `R = 2^(BITS * LIMBS)`, which must exceed `8 * n`.
struct Modulus<const LIMBS: usize, const BITS: u32> {
    n: [u64; LIMBS],
    /// `-1 / n`, modulo the size of a limb.
    inverse: u64,
}

macro_rules! thrice {
    ($step:expr) => {{
        $step;
        $step;
        $step;
    }};
}

impl<const LIMBS: usize, const BITS: u32> Modulus<LIMBS, BITS> {
    const MASK: u64 = (1 << BITS) - 1;

    fn new(n: &BoxedUint) -> Self {
        let n = Self::limbs(n);
        // Each step of Newton's method doubles the number of bits that are right.
        let step = |x: u64, _| x.wrapping_mul(n[0].wrapping_mul(x).wrapping_add(2));
        let inverse = (0..6).fold(1, step);
        Self { n, inverse }
    }

    fn passes(&self, n: &Odd<BoxedUint>) -> bool {
        let r_bits = LIMBS as u32 * BITS;
        let r = BoxedUint::one().resize(r_bits + 1).shl(r_bits).rem(n.as_nz_ref());
        let mut power = Self::limbs(&r);
        for index in (1..n.bits_precision()).rev() {
            power = self.square(&power, n.bit_vartime(index).into());
        }
        // A Montgomery 1 is `R`, give or take one `n`.
        let power = self.square(&power, 0);
        [r.concatenating_add(n.as_ref()), r].iter().any(|one| power == Self::limbs(one))
    }

    /// `(x * x << shift) / R`, below `2 * n`.
    #[inline(never)]
    fn square(&self, x: &[u64; LIMBS], shift: u32) -> [u64; LIMBS] {
        let doubled = x.map(|limb| limb << (shift + 1));
        let mut square = Square { x, doubled, multiple: [0; LIMBS], column: 0, carry: 0 };
        let mut result = [0; LIMBS];
        // Written out, each column's loops have known lengths, which halves the time.
        const { assert!(2 * LIMBS <= 81) };
        thrice!(thrice!(thrice!(thrice!(self.add_column(&mut square, &mut result)))));
        result
    }

    #[inline(always)]
    fn add_column(&self, square: &mut Square<'_, LIMBS>, result: &mut [u64; LIMBS]) {
        let Square { x, doubled, multiple, column, carry } = square;
        let k = *column;
        if k == 2 * LIMBS {
            return;
        }
        let first = (k + 1).saturating_sub(LIMBS);
        let mut sum = if k % 2 == 0 { product(doubled[k / 2] / 2, x[k / 2]) } else { 0 };
        sum += products(doubled, *x, k, first..k.div_ceil(2));
        sum += products(multiple, &self.n, k, first..k.min(LIMBS));
        sum += *carry;
        if k < LIMBS {
            multiple[k] = (sum as u64).wrapping_mul(self.inverse) & Self::MASK;
            sum += product(multiple[k], self.n[0]);
        } else {
            result[k - LIMBS] = sum as u64 & Self::MASK;
        }
        (*column, *carry) = (k + 1, sum >> BITS);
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

/// `x * x + multiple * n`, summed up to `column`.
struct Square<'x, const LIMBS: usize> {
    x: &'x [u64; LIMBS],
    /// Two different limbs meet twice in a column.
    doubled: [u64; LIMBS],
    /// Chosen limb by limb so that the lower half of the sum is zero.
    multiple: [u64; LIMBS],
    column: usize,
    carry: u128,
}

#[inline(always)]
fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// What these `limbs` of `a` add to a `column` of `a * b`.
#[inline(always)]
fn products(a: &[u64], b: &[u64], column: usize, limbs: Range<usize>) -> u128 {
    let mut sum = 0;
    for i in limbs {
        sum += product(a[i], b[column - i]);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Limbs of all ones make the largest columns.
    #[test]
    fn the_largest_prime_of_each_size_passes_and_its_neighbours_do_not() {
        for (bits, below) in [(64, 59_u32), (1024, 105), (2048, 1557)] {
            let passes_at = |distance: u32| {
                let number = BoxedUint::max(bits).wrapping_sub(BoxedUint::from(distance - 1));
                passes(&Odd::new(number).unwrap())
            };
            assert_eq!(
                [below - 2, below, below + 2].map(passes_at),
                [false, true, false],
                "{bits}"
            );
        }
    }
}

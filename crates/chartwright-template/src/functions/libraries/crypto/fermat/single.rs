//! The test of one number, on any processor.

use std::ops::Range;

use crypto_bigint::{BoxedUint, Odd};

use super::modulus::Modulus;

/// Whether `2^(n - 1)` is 1 modulo `n`, as it is for every odd prime. `n` has at most 2048 bits.
pub fn passes(n: &Odd<BoxedUint>) -> bool {
    // The widest limbs whose columns still fit in 128 bits.
    match n.bits_precision() {
        ..=1024 => Modulus::<17, 61>::new(n).passes(n),
        _ => Modulus::<35, 60>::new(n).passes(n),
    }
}

macro_rules! thrice {
    ($step:expr) => {{
        $step;
        $step;
        $step;
    }};
}

impl<const LIMBS: usize, const BITS: u32> Modulus<LIMBS, BITS> {
    fn passes(&self, n: &Odd<BoxedUint>) -> bool {
        let mut power = self.one();
        for index in (1..n.bits_precision()).rev() {
            power = self.square(&power, n.bit_vartime(index).into());
        }
        self.is_one(&self.square(&power, 0))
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

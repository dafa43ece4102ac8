//! The test of eight numbers at once, one in each lane of AVX-512's 52-bit multipliers.

use std::arch::x86_64::{
    __m512i, _mm512_add_epi64 as add, _mm512_and_si512 as and, _mm512_madd52hi_epu64 as add_high,
    _mm512_madd52lo_epu64 as add_low, _mm512_set1_epi64 as splat, _mm512_sllv_epi64 as shift_left,
    _mm512_srli_epi64 as shift_right,
};
use std::array;

use crypto_bigint::{BoxedUint, Odd};
use fearless_simd::{Avx512, Level, SimdFrom, kernel, u64x8};

use super::modulus::Modulus;

pub(super) const COUNT: usize = 8;
const BITS: u32 = 52;

/// The same limb of each number.
type Limb = __m512i;

pub(super) fn support() -> Option<Avx512> {
    Level::new().as_avx512()
}

/// Whether each of one to [`COUNT`] numbers passes. All have the same precision.
pub(super) fn pass(cpu: Avx512, numbers: &[Odd<BoxedUint>]) -> Vec<bool> {
    match numbers[0].bits_precision() {
        ..=1024 => pass_with::<20>(cpu, numbers),
        _ => pass_with::<40>(cpu, numbers),
    }
}

fn pass_with<const LIMBS: usize>(cpu: Avx512, numbers: &[Odd<BoxedUint>]) -> Vec<bool> {
    let moduli = Vec::from_iter(numbers.iter().map(Modulus::<LIMBS, BITS>::new));
    // Spare lanes repeat the first numbers.
    let gather = |of: &dyn Fn(usize) -> u64| -> Limb {
        u64x8::simd_from(cpu, array::from_fn(|lane| of(lane % numbers.len()))).into()
    };
    let n = array::from_fn(|limb| gather(&|lane| moduli[lane].n[limb]));
    let inverse = gather(&|lane| moduli[lane].inverse);
    let mut power: [Limb; LIMBS] = array::from_fn(|limb| gather(&|lane| moduli[lane].one()[limb]));
    for index in (0..numbers[0].bits_precision()).rev() {
        let bit_of_exponent =
            gather(&|lane| (index > 0 && numbers[lane].bit_vartime(index)).into());
        power = square(cpu, &power, bit_of_exponent, &n, inverse);
    }
    let power = power.map(|limb| u64x8::simd_from(cpu, limb));
    Vec::from_iter((0..numbers.len()).map(|lane| moduli[lane].is_one(&power.map(|it| it[lane]))))
}

kernel!(
    /// `(x * x << shift) / R`, below `2 * n`.
    fn square<const LIMBS: usize>(
        cpu: Avx512,
        x: &[Limb; LIMBS],
        shift: Limb,
        n: &[Limb; LIMBS],
        inverse: Limb,
    ) -> [Limb; LIMBS] {
        let zero = splat(0);
        let mut halves = [[zero; LIMBS]; 2];
        let columns = halves.as_flattened_mut();
        let add_product = |columns: &mut [Limb], at: usize, a: Limb, b: Limb| {
            columns[at] = add_low(columns[at], a, b);
            columns[at + 1] = add_high(columns[at + 1], a, b);
        };
        for i in 0..LIMBS {
            for j in i + 1..LIMBS {
                add_product(columns, i + j, x[i], x[j]);
            }
        }
        // Two different limbs meet twice in a column.
        columns.iter_mut().for_each(|column| *column = add(*column, *column));
        for (i, &limb) in x.iter().enumerate() {
            add_product(columns, 2 * i, limb, limb);
        }
        columns.iter_mut().for_each(|column| *column = shift_left(*column, shift));

        // Adds the multiple of `n` that makes the lower half zero.
        for i in 0..LIMBS {
            let multiple = add_low(zero, columns[i], inverse);
            for (j, &limb) in n.iter().enumerate() {
                add_product(columns, i + j, multiple, limb);
            }
            columns[i + 1] = add(columns[i + 1], shift_right::<BITS>(columns[i]));
        }
        let [_, mut result] = halves;
        for i in 1..LIMBS {
            result[i] = add(result[i], shift_right::<BITS>(result[i - 1]));
            result[i - 1] = and(result[i - 1], splat((1 << BITS) - 1));
        }
        result
    }
);

//! Fermat's test to base 2, where a search for primes spends its time.
//!
//! It only discards candidates: what passes is then tested by `crypto-primes`. It is much faster
//! than a general modular power because multiplying by 2 is a shift, and because limbs with bits
//! to spare need no carries within a column and no final subtraction. No branch depends on a number.

#[cfg(target_arch = "x86_64")]
mod lanes;
mod modulus;
mod single;

use crypto_bigint::{BoxedUint, Odd};

pub(super) use single::passes;

/// How many numbers `first_passing` tests in the time of one.
pub(super) fn batch_size() -> usize {
    #[cfg(target_arch = "x86_64")]
    if lanes::support().is_some() {
        return lanes::COUNT;
    }
    1
}

/// The index of the first number that [`passes`]. All have the same precision.
pub(super) fn first_passing(numbers: &[Odd<BoxedUint>]) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = lanes::support() {
        let mut verdicts = numbers.chunks(lanes::COUNT).flat_map(|batch| lanes::pass(cpu, batch));
        return verdicts.position(|passed| passed);
    }
    numbers.iter().position(passes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest prime of each size is this far below a power of two.
    const LARGEST_PRIMES: [(u32, u32); 3] = [(64, 59), (1024, 105), (2048, 1557)];

    /// Limbs of all ones make the largest columns.
    fn below_power_of_two(bits: u32, distance: u32) -> Odd<BoxedUint> {
        Odd::new(BoxedUint::max(bits).wrapping_sub(BoxedUint::from(distance - 1))).unwrap()
    }

    #[test]
    fn the_largest_prime_of_each_size_passes_and_its_neighbours_do_not() {
        for (bits, below) in LARGEST_PRIMES {
            let numbers = [below - 2, below, below + 2].map(|it| below_power_of_two(bits, it));
            assert_eq!(numbers.each_ref().map(passes), [false, true, false], "{bits}");
            assert_eq!(first_passing(&numbers), Some(1), "{bits}");
        }
    }

    #[test]
    fn a_prime_is_found_at_any_place_in_a_batch_or_after_it() {
        let (bits, below) = LARGEST_PRIMES[0];
        let distances = (below - 20..=below).step_by(2);
        let numbers = Vec::from_iter(distances.map(|it| below_power_of_two(bits, it)));
        for start in 0..numbers.len() {
            assert_eq!(first_passing(&numbers[start..]), Some(10 - start));
            assert_eq!(first_passing(&numbers[..start]), None);
        }
    }
}

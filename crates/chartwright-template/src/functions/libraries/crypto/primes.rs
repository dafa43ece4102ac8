//! Random primes. The work is shared between threads, but the result depends only on the generator.

use std::sync::LazyLock;

use crypto_bigint::{BoxedUint, Limb, Odd, Word};
use crypto_primes::hazmat::MillerRabin;
use rand::{CryptoRng, Rng};

use super::fermat;
use crate::threads;

/// Candidates are sieved by the primes below this. More would cost more than they save.
const SIEVE_LIMIT: usize = 1 << 16;
/// How many odd numbers are sieved at once. A window holds several primes.
const WINDOW: usize = 4096;
/// FIPS 186-5 (table B.1) asks for 5 rounds at 1024 bits and for 4 at 2048.
const MILLER_RABIN_ROUNDS: usize = 6;
const MAX_THREADS: usize = 6;

static SMALL_ODD_PRIMES: LazyLock<Vec<Word>> = LazyLock::new(|| {
    let mut is_composite = vec![false; SIEVE_LIMIT];
    let mut primes = Vec::new();
    for number in (3..SIEVE_LIMIT).step_by(2) {
        if !is_composite[number] {
            primes.push(number as Word);
            for multiple in (number * number..SIEVE_LIMIT).step_by(2 * number) {
                is_composite[multiple] = true;
            }
        }
    }
    primes
});

/// A prime of `bits` bits with the top two set, so that the product of two has twice as many.
pub(super) fn random_prime(random: &mut (impl Rng + CryptoRng), bits: u32) -> BoxedUint {
    loop {
        let start = random_odd(random, bits);
        let found = first_plausible(&start, &sieve(&start)).filter(|it| it.bit_width() == bits);
        if let Some(prime) = found.filter(|number| is_confirmed(random, number)) {
            return prime;
        }
    }
}

/// The first prime among random candidates of some special form.
pub(super) fn first_prime(
    random: &mut (impl Rng + CryptoRng),
    mut candidates: Vec<BoxedUint>,
) -> Option<BoxedUint> {
    let index = find_first(candidates.len(), |index| {
        let candidate = &candidates[index];
        remainders(candidate).all(|(_, rest)| rest != 0) && is_plausible(candidate.clone())
    })?;
    Some(candidates.swap_remove(index)).filter(|number| is_confirmed(random, number))
}

/// An odd number of `bits` bits, a multiple of 8, with the top two set.
pub(super) fn random_odd(random: &mut (impl Rng + CryptoRng), bits: u32) -> BoxedUint {
    let length = bits as usize / 8;
    let mut bytes = vec![0; length];
    random.fill_bytes(&mut bytes);
    bytes[0] |= 0xc0;
    bytes[length - 1] |= 1;
    BoxedUint::from_be_slice_vartime(&bytes)
}

/// The even offsets from `start` at which no small prime divides.
fn sieve(start: &BoxedUint) -> Vec<u32> {
    let mut survives = [true; WINDOW];
    for (prime, rest) in remainders(start) {
        let to_multiple = (prime - rest) % prime;
        let even_offset = to_multiple + to_multiple % 2 * prime;
        for index in (even_offset as usize / 2..WINDOW).step_by(prime as usize) {
            survives[index] = false;
        }
    }
    let offsets = (0..).step_by(2).zip(survives);
    offsets.filter_map(|(at, kept)| kept.then_some(at)).collect()
}

/// Each small prime, and what `number` leaves when divided by it.
fn remainders(number: &BoxedUint) -> impl Iterator<Item = (Word, Word)> {
    // One long division serves as many primes as multiply within a word.
    let together = Word::BITS / SIEVE_LIMIT.ilog2();
    SMALL_ODD_PRIMES.chunks(together as usize).flat_map(|primes| {
        let product = Limb(primes.iter().product()).to_nz();
        let rest = number.rem_limb(product.expect("no prime is zero")).0;
        primes.iter().map(move |&prime| (prime, rest % prime))
    })
}

/// The first number at these `offsets` from `start` that passes Fermat's test.
fn first_plausible(start: &BoxedUint, offsets: &[u32]) -> Option<BoxedUint> {
    let candidate = |&offset: &u32| Odd::new(start.wrapping_add(BoxedUint::from(offset)));
    let batches = Vec::from_iter(offsets.chunks(fermat::batch_size()));
    let search = |index: usize| {
        let mut batch = Vec::from_iter(batches[index].iter().filter_map(|it| candidate(it).into()));
        fermat::first_passing(&batch).map(|found| batch.swap_remove(found).get())
    };
    threads::map_until(thread_count(), batches.len(), search, Option::is_some).pop().flatten()
}

fn is_plausible(number: BoxedUint) -> bool {
    (Odd::new(number).into_option()).is_some_and(|odd| fermat::passes(&odd))
}

fn is_confirmed(random: &mut (impl Rng + CryptoRng), number: &BoxedUint) -> bool {
    let Some(odd) = Odd::new(number.clone()).into_option() else {
        return false;
    };
    let bases = [(); MILLER_RABIN_ROUNDS]
        .map(|()| random_odd(random, number.bits_precision() + 64).rem(odd.as_nz_ref()));
    let test = MillerRabin::new(odd);
    find_first(bases.len(), |round| test.test(&bases[round]).is_composite()).is_none()
}

/// The lowest index below `count` that is wanted, tried on several threads.
fn find_first(count: usize, is_wanted: impl Fn(usize) -> bool + Sync) -> Option<usize> {
    let verdicts = threads::map_until(thread_count(), count, is_wanted, |&wanted| wanted);
    verdicts.into_iter().position(|it| it)
}

fn thread_count() -> usize {
    threads::cores().min(MAX_THREADS)
}

#[cfg(test)]
mod tests {
    use crypto_primes::{Flavor, is_prime};
    use rand::SeedableRng;
    use rand_chacha::ChaCha20Rng;

    use super::*;

    #[test]
    fn the_quick_tests_discard_no_prime_and_keep_no_composite() {
        let start = random_odd(&mut ChaCha20Rng::seed_from_u64(1), 256);
        let at = |offset: &u32| start.wrapping_add(BoxedUint::from(*offset));
        let all = (0..2 * WINDOW as u32).step_by(2);
        let primes: Vec<u32> = all.filter(|n| is_prime(Flavor::Any, &at(n))).collect();
        let mut kept = sieve(&start);
        assert!(kept.len() < WINDOW / 8);
        kept.retain(|offset| is_plausible(at(offset)));
        assert!(primes.len() > 20);
        assert_eq!(kept, primes);
    }

    /// A seed must give the same key on every processor.
    #[test]
    fn batches_find_the_number_that_a_search_one_by_one_finds() {
        let mut random = ChaCha20Rng::seed_from_u64(2);
        for bits in [64, 160, 256, 512, 1024] {
            let start = random_odd(&mut random, bits);
            let offsets = sieve(&start);
            let mut numbers = offsets.iter().map(|&it| start.wrapping_add(BoxedUint::from(it)));
            let expected = numbers.find(|number| is_plausible(number.clone())).unwrap();
            assert_eq!(first_plausible(&start, &offsets), Some(expected), "{bits}");
        }
    }

    #[test]
    fn a_composite_that_fools_fermat_is_not_confirmed() {
        // 2^67 - 1 is 193707721 * 761838257287.
        let number = BoxedUint::from((1_u128 << 67) - 1);
        assert!(is_plausible(number.clone()));
        assert!(!is_confirmed(&mut ChaCha20Rng::seed_from_u64(1), &number));
    }
}

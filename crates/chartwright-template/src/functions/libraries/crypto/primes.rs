//! Random primes, from the sieve and the primality test of `crypto-primes`.
//!
//! Users keep a seed's output in golden files. So how many numbers a key draws from the generator
//! must never change, or every random string after it would. That rules out the key generators of
//! `rsa` and `dsa`, and fixes the constants here.

use std::num::NonZero;

use crypto_bigint::BoxedUint;
use crypto_primes::hazmat::SmallFactorsSieve;
use crypto_primes::{Flavor, is_prime};
use rand::RngCore;
use rand_chacha::ChaCha20Rng;

use crate::{Context, Result, threads};

/// How far past a random number a prime is sought, before another number is drawn.
const WINDOW: u32 = 8192;
/// How many numbers, each 64 bits longer than the prime, are skipped after it.
const SKIPPED_NUMBERS: u32 = 6;
/// How many candidates are shared among threads between two checks for cancellation.
const BATCH: usize = 64;
const MAX_THREADS: usize = 6;

/// A prime of `bits` bits with the top two set, so that the product of two has twice as many.
pub(super) fn random_prime(
    cx: Context<'_>,
    random: &mut ChaCha20Rng,
    bits: u32,
) -> Result<BoxedUint> {
    loop {
        let start = random_odd(random, bits);
        let window =
            sieve(&start).take_while(|it| it.wrapping_sub(&start) < BoxedUint::from(WINDOW));
        if let Some(prime) = first_prime(cx, random, window)? {
            return Ok(prime);
        }
    }
}

/// The first of `candidates` that is prime, however many threads test them.
pub(super) fn first_prime(
    cx: Context<'_>,
    random: &mut ChaCha20Rng,
    mut candidates: impl Iterator<Item = BoxedUint>,
) -> Result<Option<BoxedUint>> {
    let threads = threads::cores().min(MAX_THREADS);
    loop {
        cx.check_cancellation()?;
        let batch = Vec::from_iter(candidates.by_ref().take(BATCH));
        if batch.is_empty() {
            return Ok(None);
        }
        let test = |index: usize| Some(&batch[index]).filter(|it| is_prime(Flavor::Any, *it));
        let mut tested = threads::map_until(threads, batch.len(), test, Option::is_some);
        if let Some(prime) = tested.pop().flatten() {
            let skipped_words = SKIPPED_NUMBERS * (prime.bits_precision() + 64) / u32::BITS;
            random.set_word_pos(random.get_word_pos() + u128::from(skipped_words));
            return Ok(Some(prime.clone()));
        }
    }
}

/// The numbers from `start` on, of its length, that have no small factor.
pub(super) fn sieve(start: &BoxedUint) -> impl Iterator<Item = BoxedUint> + use<> {
    let bits = NonZero::new(start.bits_precision());
    bits.and_then(|bits| SmallFactorsSieve::new(start.clone(), bits, false).ok())
        .into_iter()
        .flatten()
}

/// An odd number of `bits` bits, a multiple of 8, with the top two set.
pub(super) fn random_odd(random: &mut ChaCha20Rng, bits: u32) -> BoxedUint {
    let length = bits as usize / 8;
    let mut bytes = vec![0; length];
    random.fill_bytes(&mut bytes);
    bytes[0] |= 0xc0;
    bytes[length - 1] |= 1;
    BoxedUint::from_be_slice_vartime(&bytes)
}

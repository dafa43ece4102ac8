//! DSA keys, in OpenSSL's traditional form. Helm can make them, but can do nothing with them.

use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use crypto_bigint::{BoxedUint, ConcatenatingMul, Odd, Resize};
use der::Encode;
use der::asn1::Uint;
use rand_chacha::ChaCha20Rng;

use super::pem;
use super::primes::{first_prime, random_odd, random_prime, sieve};
use crate::{Context, Result};

pub(super) const LABEL: &str = "DSA PRIVATE KEY";

const P_BITS: u32 = 2048;
const Q_BITS: u32 = 256;
/// Fixed, like all that decides how much a key draws from the generator.
const CANDIDATES_AT_ONCE: usize = 256;

/// A key with fresh parameters, as PEM.
pub(super) fn generate(cx: Context<'_>, random: &mut ChaCha20Rng) -> Result<String> {
    let one = BoxedUint::one();
    let q = odd(random_prime(cx, random, Q_BITS)?);
    let p = loop {
        let candidates = [(); CANDIDATES_AT_ONCE].map(|()| {
            let even = random_odd(random, P_BITS - Q_BITS).wrapping_sub(&one);
            even.concatenating_mul(&*q).wrapping_add(&one)
        });
        let sieved = candidates.into_iter().filter(|it| sieve(it).next().as_ref() == Some(it));
        if let Some(p) = first_prime(cx, random, sieved)? {
            break odd(p);
        }
    };
    // Unless it is 1, which has one chance in q, this power of 2 has order q.
    let two = BoxedUint::from(2_u8).resize(P_BITS);
    let g = BoxedMontyForm::new(two, &BoxedMontyParams::new(p.clone()))
        .pow(&p.wrapping_div(q.as_nz_ref()));
    let x = random_odd(random, 2 * Q_BITS).rem(q.as_nz_ref());
    let (y, version) = (g.pow(&x), BoxedUint::zero());
    let numbers = [version, p.get(), q.get(), g.retrieve(), y.retrieve(), x];
    let fields: der::Result<Vec<_>> =
        numbers.iter().map(|it| Uint::new(&it.to_be_bytes())).collect();
    Ok(pem::encode(LABEL, &fields?.to_der()?))
}

fn odd(prime: BoxedUint) -> Odd<BoxedUint> {
    Odd::new(prime).expect("a large prime is odd")
}

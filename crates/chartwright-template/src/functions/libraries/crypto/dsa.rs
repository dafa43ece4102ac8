//! DSA keys. Helm can make them, but can do nothing with them.

use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use crypto_bigint::{BoxedUint, ConcatenatingMul, Odd, Resize};
use rand::{CryptoRng, Rng};

use super::primes::{first_prime, random_odd, random_prime};
use super::{der, pem};

pub(super) const LABEL: &str = "DSA PRIVATE KEY";

const P_BITS: u32 = 2048;
const Q_BITS: u32 = 256;
const CANDIDATES_AT_ONCE: usize = 256;

/// A key with fresh parameters, as PEM.
pub(super) fn generate(random: &mut (impl Rng + CryptoRng)) -> String {
    let one = BoxedUint::one();
    let q = odd(random_prime(random, Q_BITS));
    let p = odd(loop {
        let candidates = (0..CANDIDATES_AT_ONCE).map(|_| {
            let even = random_odd(random, P_BITS - Q_BITS).wrapping_sub(&one);
            even.concatenating_mul(&*q).wrapping_add(&one)
        });
        let candidates = candidates.collect();
        if let Some(p) = first_prime(random, candidates) {
            break p;
        }
    });
    // Unless it is 1, which has one chance in q, this power of 2 has order q.
    let two = BoxedUint::from(2_u8).resize(P_BITS);
    let g = BoxedMontyForm::new(two, &BoxedMontyParams::new(p.clone()))
        .pow(&p.wrapping_div(q.as_nz_ref()));
    let x = random_odd(random, 2 * Q_BITS).rem(q.as_nz_ref());
    let (y, version) = (g.pow(&x), BoxedUint::zero());
    let numbers = [version, p.get(), q.get(), g.retrieve(), y.retrieve(), x];
    let members = numbers.map(|number| der::unsigned(&number.to_be_bytes()));
    pem::encode(LABEL, &der::sequence(&members))
}

fn odd(prime: BoxedUint) -> Odd<BoxedUint> {
    Odd::new(prime).expect("a large prime is odd")
}

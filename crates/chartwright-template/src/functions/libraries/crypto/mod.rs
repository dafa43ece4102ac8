//! Passwords, encryption, keys and certificates.

mod certificate;
mod dsa;
mod encryption;
mod functions;
mod key;
mod passwords;
mod pem;
mod placeholder;
mod primes;

pub(crate) static FAMILIES: &[&[crate::Function]] =
    &[functions::FUNCTIONS, encryption::FUNCTIONS, passwords::FUNCTIONS];

/// What slow work is charged, in steps: about one for 100 ns, so that the default limit ends any
/// of it within ten seconds. A key is charged its average, so that no chart fails by chance.
mod cost {
    /// Reading a key or signing with it, on any curve or with RSA of up to 2048 bits.
    pub const SIGNATURE: usize = 25_000;
    pub const ELLIPTIC_KEY: usize = 8_000;
    pub const BCRYPT: usize = 490_000;
    pub const SCRYPT: usize = 1_200_000;
    pub const RSA_2048: usize = 700_000;
    pub const RSA_4096: usize = 6_000_000;
    pub const DSA: usize = 8_000_000;
}

//! Passwords, encryption, keys and certificates.

mod certificate;
mod der;
mod dsa;
mod encryption;
mod fermat;
mod functions;
mod key;
mod passwords;
mod pem;
mod primes;

pub(super) use encryption::FUNCTIONS as ENCRYPTION;
pub(super) use functions::FUNCTIONS as CERTIFICATES;
pub(super) use passwords::FUNCTIONS as PASSWORDS;

/// What slow work is charged, in steps. A true price would let a chart hash only ten passwords;
/// these let the default limit pay for some ten seconds of any of them.
mod cost {
    pub const SIGNATURE: usize = 20_000;
    pub const RSA_2048: usize = 80_000;
    pub const BCRYPT: usize = 250_000;
    pub const SCRYPT: usize = 500_000;
    pub const LARGE_KEY: usize = 1_000_000;
}

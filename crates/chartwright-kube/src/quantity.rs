//! Resource quantities such as `100m`, `1.5Gi` and `129e6`.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg};

const NANOS: i128 = 1_000_000_000;
const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// Each is a thousand times the one before, from a billionth up.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// An amount, exact to a billionth. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity {
    nanos: i128,
}

impl Quantity {
    /// Nothing.
    pub const ZERO: Quantity = Quantity { nanos: 0 };

    /// So many bytes, cores or other units.
    pub fn whole(units: i64) -> Quantity {
        Quantity { nanos: i128::from(units) * NANOS }
    }

    /// So many thousandths of a unit.
    pub fn from_millis(millis: i64) -> Quantity {
        Quantity { nanos: i128::from(millis) * (NANOS / 1000) }
    }

    /// Reads what the API server reads, which includes a suffix with no number.
    pub fn parse(text: &str) -> Option<Quantity> {
        let text = Some(text.trim_matches(' ')).filter(|text| !text.is_empty())?;
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, rest) = split_digits(unsigned);
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (factor, exponent) = scale_of(suffix)?;

        let fraction = &fraction[..fraction.len().min(18)];
        let digits = whole.bytes().chain(fraction.bytes());
        let mantissa = digits.fold(0_i128, |number, digit| {
            number.saturating_mul(10).saturating_add(i128::from(digit - b'0'))
        });
        let exponent = exponent.saturating_add(9 - fraction.len() as i64);
        let nanos = times_power_of_ten(mantissa.saturating_mul(factor), exponent);
        Some(Quantity { nanos: if text.starts_with('-') { -nanos } else { nanos } })
    }

    /// The amount in thousandths, rounded up.
    pub fn millis(self) -> i128 {
        self.nanos.saturating_add(999_999).div_euclid(1_000_000)
    }

    /// Whether it has no fraction of a unit.
    pub fn is_whole(self) -> bool {
        self.millis() % 1000 == 0
    }

    /// The number of units, if it is exactly a whole number of 64 bits.
    pub(crate) fn units(self) -> Option<i64> {
        i64::try_from(self.nanos / NANOS).ok().filter(|_| self.nanos % NANOS == 0)
    }

    pub(crate) fn approximately(self) -> f64 {
        self.nanos as f64 / NANOS as f64
    }

    pub(crate) fn times(self, count: i64) -> Quantity {
        Quantity { nanos: self.nanos.saturating_mul(count.into()) }
    }

    /// The same, rounded up to thousandths.
    pub(crate) fn rounded(self) -> Quantity {
        Quantity { nanos: self.millis().saturating_mul(1_000_000) }
    }

    /// How the API server prints it. It keeps the kind of suffix that was `written`.
    pub(crate) fn canonical(self, written: &str) -> String {
        let suffix = written.trim().trim_start_matches(|it: char| !it.is_alphabetic());
        let mut binary = BINARY_SUFFIXES.iter().zip(1..7).rev();
        let (mut digits, mut step) = (self.nanos, 0);
        match self.units().filter(|units| suffix.ends_with('i') && units.unsigned_abs() >= 1024) {
            _ if digits == 0 => "0".to_owned(),
            Some(units) => binary
                .find(|(_, step)| units % (1 << (10 * step)) == 0)
                .map_or(units.to_string(), |(name, step)| {
                    format!("{}{name}", units >> (10 * step))
                }),
            None => {
                while digits % 1000 == 0 && step + 1 < DECIMAL_SUFFIXES.len() {
                    (digits, step) = (digits / 1000, step + 1);
                }
                match 3 * step as i32 - 9 {
                    0 => digits.to_string(),
                    exponent if suffix.ends_with(char::is_numeric) => {
                        format!("{digits}e{exponent}")
                    }
                    _ => format!("{digits}{}", DECIMAL_SUFFIXES[step]),
                }
            }
        }
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// A suffix as a factor and a power of ten.
fn scale_of(suffix: &str) -> Option<(i128, i64)> {
    if let Some(step) = BINARY_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some((1024 << (10 * step), 0));
    }
    if let Some(step) = DECIMAL_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some((1, 3 * step as i64 - 9));
    }
    Some((1, suffix.strip_prefix(['e', 'E'])?.parse().ok()?))
}

/// Rounds up, so that no positive amount becomes zero.
fn times_power_of_ten(number: i128, exponent: i64) -> i128 {
    let power = 10_i128.saturating_pow(exponent.unsigned_abs().min(40) as u32);
    if exponent >= 0 {
        number.saturating_mul(power)
    } else {
        number / power + i128::from(number % power != 0)
    }
}

impl Add for Quantity {
    type Output = Quantity;

    fn add(self, other: Quantity) -> Quantity {
        Quantity { nanos: self.nanos.saturating_add(other.nanos) }
    }
}

impl Neg for Quantity {
    type Output = Quantity;

    fn neg(self) -> Quantity {
        Quantity { nanos: self.nanos.saturating_neg() }
    }
}

impl AddAssign for Quantity {
    fn add_assign(&mut self, other: Quantity) {
        *self = *self + other;
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Quantity>>(amounts: I) -> Quantity {
        amounts.fold(Quantity::ZERO, Add::add)
    }
}

/// The shortest exact spelling.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let binary =
            BINARY_SUFFIXES.iter().zip(1..).map(|(name, step)| (name, NANOS << (10 * step)));
        let decimal =
            DECIMAL_SUFFIXES.iter().zip(0..).map(|(name, step)| (name, 1000_i128.pow(step)));
        let exact = binary.chain(decimal).filter(|(_, unit)| self.nanos % unit == 0);
        let spellings = exact.map(|(suffix, unit)| format!("{}{suffix}", self.nanos / unit));
        f.write_str(&spellings.min_by_key(String::len).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::Quantity;

    #[test]
    fn spellings_of_one_amount_are_equal() {
        for (written, shortest) in [
            ("0.5", "500m"),
            (".5", "500m"),
            ("1.5Gi", "1536Mi"),
            ("129e6", "129M"),
            (" 1024Mi ", "1Gi"),
            ("Gi", "0"),
            ("-2000m", "-2"),
            ("1e-30", "1n"),
        ] {
            assert_eq!(Quantity::parse(written).unwrap().to_string(), shortest);
        }
    }

    #[test]
    fn huge_amounts_saturate() {
        let huge = Quantity::parse("9e9223372036854775807").unwrap();
        assert!(huge + huge > Quantity::parse("8Ei").unwrap());
    }
}

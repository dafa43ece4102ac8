//! Floating-point numbers as Go writes them.

use std::iter::repeat_n;

use super::quote::LOWER_HEX;

/// No `f64` has a non-zero decimal digit this far from its first digit or from the point.
const EXACT_DIGITS: usize = 1100;
const FRACTION_BITS: u32 = 52;

/// The work of printing `number` with `precision` digits, which may need long arithmetic.
pub(crate) fn steps_to_print(number: f64, precision: Option<usize>) -> usize {
    let exponent = (number.abs().to_bits() >> FRACTION_BITS).abs_diff(1023) as usize;
    match precision {
        _ if number == 0.0 => 0,
        None => 1 + exponent / 8,
        Some(digits) => (1 + exponent / 256) * (exponent / 3 + digits.min(EXACT_DIGITS)),
    }
}

/// Appends `number` as a template prints it: in its shortest form, with an exponent from a
/// million upward.
pub fn push_float(out: &mut Vec<u8>, number: f64) {
    let whole = number as i32;
    // Most floats are ports and counts from a values file.
    if f64::from(whole).to_bits() == number.to_bits() && whole.unsigned_abs() < 1_000_000 {
        out.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    } else {
        push_float_as(out, number, b'g', None);
    }
}

/// Appends `number` in the notation of a lower-case `printf` verb: `e`, `f`, `g`, `x` or `b`.
/// Without a precision it has the fewest digits that read back as the same number.
pub fn push_float_as(out: &mut Vec<u8>, number: f64, verb: u8, precision: Option<usize>) {
    if number.is_nan() {
        return out.extend_from_slice(b"NaN");
    }
    if number.is_sign_negative() {
        out.push(b'-');
    } else if number.is_infinite() {
        out.push(b'+');
    }
    let magnitude = number.abs();
    match (verb, precision) {
        _ if number.is_infinite() => out.extend_from_slice(b"Inf"),
        (b'b', _) => push_binary(out, magnitude),
        (b'x', _) => push_hexadecimal(out, magnitude, precision),
        (b'f', None) => Digits::shortest(magnitude).push_positional(out),
        (b'f', Some(places)) => {
            let exact = places.min(EXACT_DIGITS);
            out.extend_from_slice(format!("{magnitude:.exact$}").as_bytes());
            out.extend(repeat_n(b'0', places - exact));
        }
        (b'e', None) => Digits::shortest(magnitude).push_scientific(out, 0),
        (b'e', Some(places)) => Digits::rounded(magnitude, places).push_scientific(out, places),
        (_, None) => Digits::shortest(magnitude).push_general(out, 6),
        (_, Some(count)) => {
            Digits::rounded(magnitude, count.saturating_sub(1)).push_general(out, count.max(1));
        }
    }
}

/// Significant decimal digits without trailing zeros, and the power of ten of the first.
struct Digits {
    digits: Vec<u8>,
    exponent: i32,
}

impl Digits {
    fn shortest(magnitude: f64) -> Self {
        let shortest = Self::from_scientific(&format!("{magnitude:e}"));
        if shortest.digits.len() < 16 {
            return shortest;
        }
        // Halfway between two equally short forms, Rust rounds up and Go rounds to even.
        let even = format!("{magnitude:.*e}", shortest.digits.len() - 1);
        if even.parse() == Ok(magnitude) { Self::from_scientific(&even) } else { shortest }
    }

    fn rounded(magnitude: f64, places: usize) -> Self {
        Self::from_scientific(&format!("{magnitude:.*e}", places.min(EXACT_DIGITS)))
    }

    fn from_scientific(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let mut digits: Vec<u8> = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        digits.truncate(digits.iter().rposition(|&digit| digit != b'0').unwrap_or(0) + 1);
        Self { digits, exponent: exponent.parse().unwrap_or(0) }
    }

    fn push_general(&self, out: &mut Vec<u8>, widest: usize) {
        if (-4..widest as i64).contains(&self.exponent.into()) {
            self.push_positional(out);
        } else {
            self.push_scientific(out, 0);
        }
    }

    fn push_positional(&self, out: &mut Vec<u8>) {
        let Ok(exponent) = usize::try_from(self.exponent) else {
            out.extend_from_slice(b"0.");
            out.extend(repeat_n(b'0', self.exponent.unsigned_abs() as usize - 1));
            return out.extend_from_slice(&self.digits);
        };
        let (whole, fraction) = self.digits.split_at(self.digits.len().min(exponent + 1));
        out.extend_from_slice(whole);
        out.extend(repeat_n(b'0', exponent + 1 - whole.len()));
        push_fraction(out, fraction, 0);
    }

    fn push_scientific(&self, out: &mut Vec<u8>, places: usize) {
        out.push(self.digits[0]);
        push_fraction(out, &self.digits[1..], places);
        out.extend_from_slice(format!("e{:+03}", self.exponent).as_bytes());
    }
}

/// Appends a point and at least `places` digits, or nothing when there are none.
fn push_fraction(out: &mut Vec<u8>, digits: &[u8], places: usize) {
    if places > 0 || !digits.is_empty() {
        out.push(b'.');
        out.extend_from_slice(digits);
        out.extend(repeat_n(b'0', places.saturating_sub(digits.len())));
    }
}

/// The integer and the power of two whose product is `magnitude`.
fn decompose(magnitude: f64) -> (u64, i32) {
    let bits = magnitude.to_bits();
    let fraction = bits & ((1 << FRACTION_BITS) - 1);
    match (bits >> FRACTION_BITS) as i32 {
        0 => (fraction, -1074),
        biased => (fraction | 1 << FRACTION_BITS, biased - 1075),
    }
}

fn push_binary(out: &mut Vec<u8>, magnitude: f64) {
    let (mantissa, exponent) = decompose(magnitude);
    out.extend_from_slice(format!("{mantissa}p{exponent:+}").as_bytes());
}

fn push_hexadecimal(out: &mut Vec<u8>, magnitude: f64, places: Option<usize>) {
    let (mut mantissa, mut exponent) = decompose(magnitude);
    if let Some(top) = mantissa.checked_ilog2() {
        mantissa <<= FRACTION_BITS - top;
        exponent += top as i32;
    } else {
        exponent = 0;
    }
    if let Some(places @ ..13) = places {
        let dropped = FRACTION_BITS - 4 * places as u32;
        let to_even = (1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1);
        mantissa = (mantissa + to_even) >> dropped << dropped;
        if mantissa >> FRACTION_BITS > 1 {
            mantissa >>= 1;
            exponent += 1;
        }
    }
    let digit = |place: u32| LOWER_HEX[(mantissa >> (4 * place)) as usize & 15];
    let fraction: Vec<u8> = (mantissa.trailing_zeros() / 4..13).rev().map(digit).collect();
    out.extend([b'0', b'x', digit(13)]);
    push_fraction(out, &fraction, places.unwrap_or(0));
    out.extend_from_slice(format!("p{exponent:+03}").as_bytes());
}

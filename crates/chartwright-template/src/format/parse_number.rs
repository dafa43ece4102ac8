//! Numbers as Go's source code spells them.

/// Reads a signed integer: decimal, or after `0x`, `0o`, `0b` or `0`, with `_` between digits.
pub fn parse_int(text: &[u8]) -> Option<i64> {
    let (negative, digits) = split_sign(text);
    let magnitude = parse_uint(digits)?;
    if negative { 0_i64.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
}

/// Reads an integer like [`parse_int`], but without a sign.
pub fn parse_uint(text: &[u8]) -> Option<u64> {
    let (radix, digits) = match text {
        [b'0', b'x' | b'X', digits @ ..] => (16, after_prefix(digits)),
        [b'0', b'o' | b'O', digits @ ..] => (8, after_prefix(digits)),
        [b'0', b'b' | b'B', digits @ ..] => (2, after_prefix(digits)),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    if digits.is_empty() || !underscores_separate_digits(digits, radix) {
        return None;
    }
    digits.iter().filter(|&&byte| byte != b'_').try_fold(0_u64, |total, &byte| {
        total.checked_mul(radix.into())?.checked_add(char::from(byte).to_digit(radix)?.into())
    })
}

/// Reads a decimal or hexadecimal float, `inf` or `nan`. A number too large to hold is `None`.
pub fn parse_float(text: &[u8]) -> Option<f64> {
    if text.eq_ignore_ascii_case(b"nan") {
        return Some(f64::NAN);
    }
    let (negative, unsigned) = split_sign(text);
    let magnitude = match unsigned {
        [b'0', b'x' | b'X', digits @ ..] => parse_hexadecimal(after_prefix(digits))?,
        [b'0'..=b'9' | b'.', ..] => {
            let number: f64 = without_underscores(unsigned, 10)?.parse().ok()?;
            number.is_finite().then_some(number)?
        }
        [b'i' | b'I', ..] => std::str::from_utf8(unsigned).ok()?.parse().ok()?,
        _ => return None,
    };
    Some(if negative { -magnitude } else { magnitude })
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// One underscore may stand between a prefix such as `0x` and the first digit.
fn after_prefix(digits: &[u8]) -> &[u8] {
    match digits {
        [b'_', next, ..] if next.is_ascii_hexdigit() => &digits[1..],
        _ => digits,
    }
}

fn underscores_separate_digits(text: &[u8], radix: u32) -> bool {
    let is_digit = |at: usize| text.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    memchr::memchr_iter(b'_', text).all(|at| at > 0 && is_digit(at - 1) && is_digit(at + 1))
}

fn without_underscores(text: &[u8], radix: u32) -> Option<String> {
    let kept = text.iter().filter(|&&byte| byte != b'_').map(|&byte| char::from(byte));
    underscores_separate_digits(text, radix).then(|| kept.collect())
}

/// Reads what follows `0x` in `0x1.8p3`.
fn parse_hexadecimal(text: &[u8]) -> Option<f64> {
    let text = without_underscores(text, 16)?;
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (negative, exponent) = split_sign(exponent.as_bytes());
    if whole.len() + fraction.len() == 0 || exponent.is_empty() {
        return None;
    }
    let exponent = exponent.iter().try_fold(0_i64, |total, &byte| {
        Some((total * 10 + i64::from(char::from(byte).to_digit(10)?)).min(i32::MAX.into()))
    })?;
    let mut exponent = if negative { -exponent } else { exponent } - 4 * fraction.len() as i64;
    let mut bits = 0_u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if bits >> 60 == 0 {
            bits = bits << 4 | digit;
        } else {
            // Digits past a float's precision matter only in breaking a tie.
            bits |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    nearest_float(bits, exponent)
}

/// `bits` times two to the `exponent`, rounded once.
fn nearest_float(bits: u64, exponent: i64) -> Option<f64> {
    let Some(top) = bits.checked_ilog2() else {
        return Some(0.0);
    };
    let last_place = (exponent + i64::from(top) - 52).max(-1074);
    let dropped = (last_place - exponent).min(100);
    let bits = u128::from(bits);
    let mantissa = if dropped > 0 {
        (bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped
    } else {
        bits << -dropped
    };
    // The mantissa's leading one carries into the exponent field, as a rounding overflow does.
    let encoded = (((last_place + 1074) as u128) << 52) + mantissa;
    (encoded < f64::INFINITY.to_bits().into()).then(|| f64::from_bits(encoded as u64))
}

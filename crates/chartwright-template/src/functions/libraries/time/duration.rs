//! Durations: `1h30m`, `-1.5s`.

use std::fmt;

pub(super) const MICROSECOND: i64 = 1000;
pub(super) const MILLISECOND: i64 = 1000 * MICROSECOND;
pub(super) const SECOND: i64 = 1000 * MILLISECOND;
pub(super) const MINUTE: i64 = 60 * SECOND;
pub(super) const HOUR: i64 = 60 * MINUTE;

/// A `time.Duration`, in nanoseconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Duration(pub i64);

/// The nanoseconds in a duration as Go writes it, such as `1h30m`.
pub fn parse_duration(text: &str) -> Option<i64> {
    Some(Duration::parse(text.as_bytes())?.0)
}

impl Duration {
    pub fn saturating(nanos: i128) -> Self {
        Self(nanos.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?;
        let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
        let mut total: i128 = 0;
        if rest == "0" {
            return Some(Self(0));
        }
        loop {
            let is_numeric = |c: char| c == '.' || c.is_ascii_digit();
            let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
            let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
            total = total.checked_add(read_term(number, unit)?)?;
            rest = after;
            if rest.is_empty() {
                let signed = if text.starts_with('-') { -total } else { total };
                return signed.try_into().ok().map(Self);
            }
        }
    }

    /// To the nearest multiple, with halves away from zero.
    pub fn round(self, multiple: Self) -> Self {
        if multiple.0 <= 0 {
            return self;
        }
        let (nanos, multiple) = (i128::from(self.0), i128::from(multiple.0));
        Self::saturating((nanos + nanos.signum() * (multiple / 2)) / multiple * multiple)
    }

    pub fn truncate(self, multiple: Self) -> Self {
        match multiple.0 {
            ..=0 => self,
            multiple => Self(self.0 - self.0 % multiple),
        }
    }

    /// The whole part is converted apart, to keep its digits.
    pub fn in_units(self, unit: i64) -> f64 {
        (self.0 / unit) as f64 + (self.0 % unit) as f64 / unit as f64
    }
}

fn read_term(number: &str, unit: &str) -> Option<i128> {
    let unit = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => MICROSECOND,
        "ms" => MILLISECOND,
        "s" => SECOND,
        "m" => MINUTE,
        "h" => HOUR,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if (whole.is_empty() && fraction.is_empty()) || fraction.contains('.') {
        return None;
    }
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
    // Go keeps the digits that fit in 63 bits and scales them as floats, which shows in the result.
    let (mut numerator, mut denominator) = (0_i64, 1.0);
    for digit in fraction.bytes() {
        let shifted = numerator.checked_mul(10);
        let Some(longer) = shifted.and_then(|n| n.checked_add((digit - b'0').into())) else {
            break;
        };
        (numerator, denominator) = (longer, denominator * 10.0);
    }
    let part = numerator as f64 * (unit as f64 / denominator);
    Some(i128::from(whole) * i128::from(unit) + part as i128)
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let nanos = self.0.unsigned_abs();
        let (hours, minutes) = (nanos / HOUR as u64, nanos / MINUTE as u64 % 60);
        match (hours, minutes) {
            (0, 0) => write!(f, "{sign}")?,
            (0, _) => write!(f, "{sign}{minutes}m")?,
            _ => write!(f, "{sign}{hours}h{minutes}m")?,
        }
        let (places, unit) = match nanos {
            1..1_000 => (0, "ns"),
            1_000..1_000_000 => (3, "\u{b5}s"),
            1_000_000..1_000_000_000 => (6, "ms"),
            _ => (9, "s"),
        };
        let (rest, scale) = (nanos % MINUTE as u64, 10_u64.pow(places as u32));
        let number = format!("{}.{:0places$}", rest / scale, rest % scale);
        let number = number.trim_end_matches('0').trim_end_matches('.');
        write!(f, "{number}{unit}")
    }
}

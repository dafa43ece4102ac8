//! The dates and times that go-yaml would not read as text.

use std::fmt;

use crate::{Node, Style};

/// Go keeps nanoseconds.
const FRACTION_DIGITS: usize = 9;

/// A date with a time of day. It displays as go-yaml writes it.
#[derive(Default)]
struct Timestamp<'t> {
    date: [u32; 3],
    time: [u32; 3],
    /// The digits after the seconds' point, without zeros at their end.
    fraction: &'t str,
    /// Such as `+01:00`, or empty for UTC.
    zone: &'t str,
}

/// Whether `text` is a valid date, alone or with a time of day.
pub(crate) fn is_timestamp(text: &str) -> bool {
    parse(text).is_some()
}

impl Node<'_> {
    /// If go-yaml 3 reads this as a time, the text that it writes for it: `2024-01-02T00:00:00Z`.
    pub fn timestamp(self) -> Option<String> {
        let is_resolved = match self.tag() {
            Some(tag) => tag == "tag:yaml.org,2002:timestamp",
            None => self.style() == Style::Plain,
        };
        Some(parse(self.text().filter(|_| is_resolved)?)?.to_string())
    }
}

fn parse(text: &str) -> Option<Timestamp<'_>> {
    let mut rest = Rest(text);
    let mut timestamp = Timestamp { date: rest.date()?, ..Timestamp::default() };
    let has_zone = rest.skip(['T', 't']).is_some();
    if has_zone || rest.0.starts_with(' ') {
        rest.0 = if has_zone { rest.0 } else { rest.0.trim_start_matches(' ') };
        timestamp.time = rest.time()?;
        timestamp.fraction = rest.fraction();
    }
    if has_zone {
        timestamp.zone = rest.zone()?;
    }
    rest.0.is_empty().then_some(timestamp)
}

impl fmt::Display for Timestamp<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([year, month, day], [hour, minute, second]) = (self.date, self.time);
        write!(f, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")?;
        if !self.fraction.is_empty() {
            write!(f, ".{}", self.fraction)?;
        }
        f.write_str(if self.zone.is_empty() { "Z" } else { self.zone })
    }
}

/// The text that is still to be read.
struct Rest<'t>(&'t str);

impl<'t> Rest<'t> {
    fn skip<const N: usize>(&mut self, any_of: [char; N]) -> Option<()> {
        self.0 = self.0.strip_prefix(any_of)?;
        Some(())
    }

    fn digits(&mut self, max_digits: usize) -> &'t str {
        let count = self.0.bytes().take(max_digits).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.0.split_at(count);
        self.0 = rest;
        digits
    }

    fn number(&mut self, min_digits: usize, max_digits: usize, max: u32) -> Option<u32> {
        let digits = self.digits(max_digits);
        digits.parse().ok().filter(|&value| digits.len() >= min_digits && value <= max)
    }

    fn date(&mut self) -> Option<[u32; 3]> {
        let year = self.number(4, 4, 9999)?;
        self.skip(['-'])?;
        let month = self.number(1, 2, 12)?;
        self.skip(['-'])?;
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            0 => return None,
            2 => 28 + u32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        let day = self.number(1, 2, days)?;
        (day > 0).then_some([year, month, day])
    }

    fn time(&mut self) -> Option<[u32; 3]> {
        let hour = self.number(1, 2, 23)?;
        let mut after_colon = || self.skip([':']).and_then(|()| self.number(1, 2, 59));
        Some([hour, after_colon()?, after_colon()?])
    }

    fn fraction(&mut self) -> &'t str {
        let [b'.' | b',', b'0'..=b'9', ..] = self.0.as_bytes() else {
            return "";
        };
        self.0 = &self.0[1..];
        let digits = self.digits(usize::MAX);
        digits[..digits.len().min(FRACTION_DIGITS)].trim_end_matches('0')
    }

    fn zone(&mut self) -> Option<&'t str> {
        let start = self.0;
        if self.skip(['Z']).is_some() {
            return Some("");
        }
        self.skip(['+', '-'])?;
        let hours = self.number(2, 2, 24)?;
        self.skip([':'])?;
        let minutes = self.number(2, 2, 60)?;
        Some(if hours + minutes == 0 { "" } else { &start[.."+01:00".len()] })
    }
}

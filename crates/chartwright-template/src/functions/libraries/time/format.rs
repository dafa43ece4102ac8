//! Writes a time by a layout.

use bstr::ByteVec;

use super::instant::{Reading, Time};
use super::layout::{self, MONTHS, Padding, Token, Unit, WEEKDAYS};

impl Time {
    pub(crate) fn format(&self, layout: impl AsRef<[u8]>) -> Vec<u8> {
        let reading = self.reading();
        let mut out = Vec::new();
        for token in layout::tokens(layout.as_ref()) {
            reading.write(token, &mut out);
        }
        out
    }
}

impl Reading {
    pub fn number(&self, unit: Unit) -> i64 {
        match unit {
            Unit::Year => self.year,
            Unit::YearOfCentury => (self.year % 100).abs(),
            Unit::Month => self.clock.month().into(),
            Unit::Day => self.clock.day().into(),
            Unit::DayOfYear => self.clock.day_of_year().into(),
            Unit::Hour => self.clock.hour().into(),
            Unit::Hour12 => ((self.clock.hour() + 11) % 12 + 1).into(),
            Unit::Minute => self.clock.minute().into(),
            Unit::Second => self.clock.second().into(),
        }
    }

    /// From 0 for Sunday.
    pub fn weekday(&self) -> usize {
        self.clock.weekday().to_sunday_zero_offset() as usize
    }

    fn write(&self, token: Token, out: &mut Vec<u8>) {
        let name = |name: &'static str, short: bool| if short { &name[..3] } else { name };
        let offset = self.offset.seconds;
        match token {
            Token::Literal(byte) => out.push(byte),
            Token::Number(unit, padding) => {
                write_number(self.number(unit), unit.width(), padding, out);
            }
            Token::MonthName { short } => {
                out.push_str(name(MONTHS[self.clock.month() as usize - 1], short));
            }
            Token::WeekdayName { short } => out.push_str(name(WEEKDAYS[self.weekday()], short)),
            Token::Meridiem(words) => out.push_str(words[usize::from(self.clock.hour() >= 12)]),
            Token::ZoneName if self.offset.name.is_empty() => write_offset(offset, 2, "", out),
            Token::ZoneName => out.push_str(&self.offset.name),
            Token::ZoneOffset { z_for_utc, .. } if z_for_utc && offset == 0 => out.push(b'Z'),
            Token::ZoneOffset { parts, separator, .. } => {
                write_offset(offset, parts, separator, out)
            }
            Token::Fraction { separator, digits, trimmed } => {
                let all = format!("{:09}", self.clock.subsec_nanosecond());
                let shown = &all[..digits.min(all.len())];
                let shown = shown.trim_end_matches(|digit| trimmed && digit == '0');
                if !shown.is_empty() {
                    out.push(separator);
                    out.push_str(shown);
                }
            }
        }
    }
}

/// A minus sign does not count towards the width.
fn write_number(number: i64, width: usize, padding: Padding, out: &mut Vec<u8>) {
    let width = width + usize::from(number < 0);
    out.push_str(match padding {
        Padding::None => number.to_string(),
        Padding::Zeros => format!("{number:0width$}"),
        Padding::Spaces => format!("{number:width$}"),
    });
}

/// Less than a minute west of UTC counts as east, with negative seconds.
fn write_offset(offset: i64, parts: usize, separator: &str, out: &mut Vec<u8>) {
    let (sign, size) = if offset <= -60 { (b'-', -offset) } else { (b'+', offset) };
    out.push(sign);
    write_number(size / 3600, 2, Padding::Zeros, out);
    for part in [size / 60 % 60, size % 60].into_iter().take(parts - 1) {
        out.push_str(separator);
        write_number(part, 2, Padding::Zeros, out);
    }
}

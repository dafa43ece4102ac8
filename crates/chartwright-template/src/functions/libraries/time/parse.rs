//! Reads a time by a layout.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::duration::{HOUR, MINUTE, SECOND};
use super::instant::Time;
use super::layout::{self, MONTHS, Padding, Token, Unit, WEEKDAYS};
use super::zone::Zone;

/// The text still to read, and what the text before it has said.
#[derive(Default)]
struct Reader<'t> {
    rest: &'t [u8],
    year: i64,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    hour: i64,
    minute: i64,
    second: i64,
    nanos: i64,
    /// Whether the text has said AM, and whether it has said PM.
    meridiems: [bool; 2],
    is_utc: bool,
    zone_name: &'t str,
    zone_offset: Option<i64>,
}

/// A text that names no zone is in `local` time.
pub(super) fn parse(layout: &[u8], text: &[u8], local: Zone) -> Option<Time> {
    let mut reader = Reader { rest: text, ..Reader::default() };
    let mut tokens: Vec<Token> = layout::tokens(layout).collect();
    tokens.dedup_by(|a, b| (*a, *b) == (Token::Literal(b' '), Token::Literal(b' ')));
    for (index, &token) in tokens.iter().enumerate() {
        reader.read(token)?;
        // Seconds may have a fraction that the layout does not mention.
        if matches!(token, Token::Number(Unit::Second, _)) {
            let mut later = tokens[index + 1..].iter();
            let next = later.find(|token| !matches!(token, Token::Literal(_)));
            if !matches!(next, Some(Token::Fraction { .. })) {
                reader.read_optional_fraction()?;
            }
        }
    }
    let shown = reader.shown_time().filter(|_| reader.rest.is_empty())?;
    Some(reader.place(shown, local))
}

impl<'t> Reader<'t> {
    fn read(&mut self, token: Token) -> Option<()> {
        match token {
            // A space stands for any number of spaces, or for the end of the text.
            Token::Literal(b' ') => {
                (self.eat(" ") || self.rest.is_empty()).then_some(())?;
                while self.eat(" ") {}
            }
            Token::Literal(byte) => self.eat([byte]).then_some(())?,
            Token::Number(unit, padding) => self.read_number(unit, padding)?,
            Token::MonthName { short } => self.month = Some(self.read_name(&MONTHS, short)? + 1),
            Token::WeekdayName { short } => _ = self.read_name(&WEEKDAYS, short)?,
            Token::Meridiem(words) => {
                let said = words.iter().position(|word| self.eat(word))?;
                self.meridiems[said] = true;
            }
            Token::ZoneName if self.eat("UTC") => self.is_utc = true,
            Token::ZoneName => {
                self.zone_name = self.take(zone_name_length(self.rest)?)?.to_str().ok()?;
            }
            Token::ZoneOffset { z_for_utc, .. } if z_for_utc && self.eat("Z") => self.is_utc = true,
            Token::ZoneOffset { parts, separator, .. } => {
                self.zone_offset = Some(self.read_offset(parts, separator)?)
            }
            Token::Fraction { trimmed: true, .. } => self.read_optional_fraction()?,
            Token::Fraction { digits, .. } => self.read_fraction(digits)?,
        }
        Some(())
    }

    fn eat(&mut self, prefix: impl AsRef<[u8]>) -> bool {
        let after = self.rest.strip_prefix(prefix.as_ref());
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn take(&mut self, length: usize) -> Option<&'t [u8]> {
        self.rest.split_off(..length)
    }

    fn take_digits(&mut self, count: RangeInclusive<usize>) -> Option<i64> {
        let length = leading_digits(self.rest.get(..*count.end()).unwrap_or(self.rest));
        integer(self.take(length)?).filter(|_| count.contains(&length))
    }

    fn read_number(&mut self, unit: Unit, padding: Padding) -> Option<()> {
        let width = unit.width();
        if padding == Padding::Spaces {
            (1..width).for_each(|_| _ = self.eat(" "));
        }
        let number = match (unit, padding) {
            (Unit::YearOfCentury, _) => integer(self.take(width)?)?,
            (Unit::Hour, _) | (_, Padding::None | Padding::Spaces) => {
                self.take_digits(1..=width)?
            }
            (_, Padding::Zeros) => self.take_digits(width..=width)?,
        };
        match (unit, number) {
            (Unit::Year, _) => self.year = number,
            (Unit::YearOfCentury, 69..) => self.year = 1900 + number,
            (Unit::YearOfCentury, _) => self.year = 2000 + number,
            (Unit::Month, 1..=12) => self.month = Some(number),
            (Unit::Day, _) => self.day = Some(number),
            (Unit::DayOfYear, _) => self.day_of_year = Some(number),
            (Unit::Hour, ..24) | (Unit::Hour12, ..=12) => self.hour = number,
            (Unit::Minute, ..60) => self.minute = number,
            (Unit::Second, ..60) => self.second = number,
            _ => return None,
        }
        Some(())
    }

    fn read_name(&mut self, names: &[&str], short: bool) -> Option<i64> {
        (0..).zip(names).find_map(|(index, name)| {
            let name = &name.as_bytes()[..if short { 3 } else { name.len() }];
            let (word, rest) = self.rest.split_at_checked(name.len())?;
            word.eq_ignore_ascii_case(name).then(|| {
                self.rest = rest;
                index
            })
        })
    }

    fn read_offset(&mut self, parts: usize, separator: &str) -> Option<i64> {
        let sign = match self.take(1)? {
            b"+" => 1,
            b"-" => -1,
            _ => return None,
        };
        let mut seconds = self.take_digits(2..=2).filter(|&hours| hours <= 24)? * 3600;
        for scale in [60, 1].into_iter().take(parts - 1) {
            self.eat(separator).then_some(())?;
            seconds += self.take_digits(2..=2).filter(|&part| part <= 60)? * scale;
        }
        Some(sign * seconds)
    }

    fn read_optional_fraction(&mut self) -> Option<()> {
        match self.rest {
            [b'.' | b',', b'0'..=b'9', ..] => self.read_fraction(leading_digits(&self.rest[1..])),
            _ => Some(()),
        }
    }

    fn read_fraction(&mut self, digits: usize) -> Option<()> {
        (self.eat(".") || self.eat(",")).then_some(())?;
        let kept = &self.take(digits)?[..digits.min(9)];
        self.nanos = integer(kept).filter(|&n| n >= 0)? * 10_i64.pow(9 - kept.len() as u32);
        Some(())
    }

    /// The date and time of day that the text shows, taken as UTC.
    fn shown_time(&self) -> Option<Time> {
        let midnight = match self.day_of_year {
            Some(day) => Time::from_date(self.year, 1, day),
            None => Time::from_date(self.year, self.month.unwrap_or(1), self.day.unwrap_or(1)),
        };
        // A day out of range has carried over, and so reads differently.
        let reading = midnight.reading();
        let said =
            [(Unit::Year, Some(self.year)), (Unit::Month, self.month), (Unit::Day, self.day)];
        let agrees =
            |&(unit, said): &(_, Option<_>)| said.is_none_or(|n| n == reading.number(unit));
        let hour = match (self.meridiems, self.hour) {
            ([_, true], ..12) => self.hour + 12,
            ([true, _], 12) => 0,
            _ => self.hour,
        };
        let nanos = hour * HOUR + self.minute * MINUTE + self.second * SECOND + self.nanos;
        said.iter().all(agrees).then(|| midnight.plus_nanos(nanos))
    }

    /// A zone that agrees with the local one is taken to be the local one.
    fn place(&self, shown: Time, local: Zone) -> Time {
        let name = self.zone_name;
        if self.is_utc {
            return shown;
        }
        if let Some(seconds) = self.zone_offset {
            let time = shown.reread_in(Zone::fixed(name, seconds));
            let here = local.offset_at(time.unix_seconds);
            let is_local = here.seconds == seconds && (name.is_empty() || name == here.name);
            return if is_local { time.in_zone(local) } else { time };
        }
        if name.is_empty() {
            return shown.reread_in(local);
        }
        if let Some(offset) = local.offset_called(name, shown.unix_seconds) {
            return shown.reread_in(Zone::Fixed(offset)).in_zone(local);
        }
        // Go shifts the clock for `GMT+3`, but not the instant.
        let hours = name.strip_prefix("GMT").and_then(|n| n.parse().ok());
        shown.in_zone(Zone::fixed(name, hours.unwrap_or(0) * 3600))
    }
}

fn leading_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// A sign is allowed.
fn integer(text: &[u8]) -> Option<i64> {
    text.to_str().ok()?.parse().ok()
}

/// The length of what passes for a zone's name: `CET`, `AEST`, `GMT+3`, `-03`.
fn zone_name_length(text: &[u8]) -> Option<usize> {
    let capitals = text.iter().take_while(|b| b.is_ascii_uppercase()).count();
    match (text.get(..3)?, capitals) {
        _ if text.starts_with(b"ChST") || text.starts_with(b"MeST") => Some(4),
        (b"GMT", _) => Some(3 + signed_hours_length(&text[3..]).unwrap_or(0)),
        (_, 3) => Some(3),
        (_, 4 | 5) if text[capitals - 1] == b'T' || &text[..capitals] == b"WITA" => Some(capitals),
        _ => signed_hours_length(text),
    }
}

fn signed_hours_length(text: &[u8]) -> Option<usize> {
    let [b'+' | b'-', digits @ ..] = text else {
        return None;
    };
    let length = leading_digits(digits);
    (integer(&digits[..length])? <= 23).then_some(1 + length)
}

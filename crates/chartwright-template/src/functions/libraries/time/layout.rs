//! Go's layouts, which spell a format by example: `Mon Jan 2 15:04:05 MST 2006`.

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

pub(super) const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Literal(u8),
    Number(Unit, Padding),
    MonthName {
        short: bool,
    },
    WeekdayName {
        short: bool,
    },
    /// The words for before and after noon.
    Meridiem([&'static str; 2]),
    ZoneName,
    /// `-07:00`, or `Z07:00`, which shows UTC as `Z`.
    ZoneOffset {
        z_for_utc: bool,
        /// How many of hours, minutes and seconds show.
        parts: usize,
        separator: &'static str,
    },
    /// `.000`, or `.999`, which drops trailing zeros.
    Fraction {
        separator: u8,
        digits: usize,
        trimmed: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Year,
    YearOfCentury,
    Month,
    Day,
    DayOfYear,
    Hour,
    Hour12,
    Minute,
    Second,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Padding {
    None,
    Zeros,
    Spaces,
}

impl Unit {
    pub fn width(self) -> usize {
        match self {
            Self::Year => 4,
            Self::DayOfYear => 3,
            _ => 2,
        }
    }
}

pub(super) fn tokens(mut layout: &[u8]) -> impl Iterator<Item = Token> {
    std::iter::from_fn(move || {
        let literal = (Token::Literal(*layout.first()?), 1);
        let (token, length) = number(layout)
            .or_else(|| word(layout))
            .or_else(|| zone_offset(layout))
            .or_else(|| fraction(layout))
            .unwrap_or(literal);
        layout = &layout[length..];
        Some(token)
    })
}

fn number(layout: &[u8]) -> Option<(Token, usize)> {
    const SPELLINGS: [(&str, Unit, Padding); 16] = [
        ("2006", Unit::Year, Padding::Zeros),
        ("002", Unit::DayOfYear, Padding::Zeros),
        ("__2", Unit::DayOfYear, Padding::Spaces),
        ("_2", Unit::Day, Padding::Spaces),
        ("01", Unit::Month, Padding::Zeros),
        ("02", Unit::Day, Padding::Zeros),
        ("03", Unit::Hour12, Padding::Zeros),
        ("04", Unit::Minute, Padding::Zeros),
        ("05", Unit::Second, Padding::Zeros),
        ("06", Unit::YearOfCentury, Padding::Zeros),
        ("15", Unit::Hour, Padding::Zeros),
        ("1", Unit::Month, Padding::None),
        ("2", Unit::Day, Padding::None),
        ("3", Unit::Hour12, Padding::None),
        ("4", Unit::Minute, Padding::None),
        ("5", Unit::Second, Padding::None),
    ];
    if layout.starts_with(b"_2006") {
        return None;
    }
    let &(spelling, unit, padding) =
        (SPELLINGS.iter()).find(|(spelling, ..)| layout.starts_with(spelling.as_bytes()))?;
    Some((Token::Number(unit, padding), spelling.len()))
}

fn word(layout: &[u8]) -> Option<(Token, usize)> {
    // `Month` and `Janet` are plain text.
    let word_goes_on = layout.get(3).is_some_and(u8::is_ascii_lowercase);
    Some(match layout {
        _ if layout.starts_with(b"January") => (Token::MonthName { short: false }, 7),
        _ if layout.starts_with(b"Monday") => (Token::WeekdayName { short: false }, 6),
        [b'J', b'a', b'n', ..] if !word_goes_on => (Token::MonthName { short: true }, 3),
        [b'M', b'o', b'n', ..] if !word_goes_on => (Token::WeekdayName { short: true }, 3),
        [b'M', b'S', b'T', ..] => (Token::ZoneName, 3),
        [b'P', b'M', ..] => (Token::Meridiem(["AM", "PM"]), 2),
        [b'p', b'm', ..] => (Token::Meridiem(["am", "pm"]), 2),
        _ => return None,
    })
}

fn zone_offset(layout: &[u8]) -> Option<(Token, usize)> {
    let [sign @ (b'-' | b'Z'), b'0', b'7', rest @ ..] = layout else {
        return None;
    };
    let (parts, separator) = match rest {
        _ if rest.starts_with(b"0000") => (3, ""),
        _ if rest.starts_with(b":00:00") => (3, ":"),
        _ if rest.starts_with(b"00") => (2, ""),
        _ if rest.starts_with(b":00") => (2, ":"),
        _ => (1, ""),
    };
    let token = Token::ZoneOffset { z_for_utc: *sign == b'Z', parts, separator };
    Some((token, 3 + (parts - 1) * (2 + separator.len())))
}

fn fraction(layout: &[u8]) -> Option<(Token, usize)> {
    let &[separator @ (b'.' | b','), digit @ (b'0' | b'9'), ..] = layout else {
        return None;
    };
    let digits = layout[1..].iter().take_while(|&&byte| byte == digit).count();
    let token = Token::Fraction { separator, digits, trimmed: digit == b'9' };
    let number_goes_on = layout.get(1 + digits).is_some_and(u8::is_ascii_digit);
    (!number_goes_on).then_some((token, 1 + digits))
}

//! Recognising the dates and times that go-yaml would not read as text.

/// Whether `text` is a valid date, alone or with a time of day.
pub(crate) fn is_timestamp(text: &str) -> bool {
    let mut fields = Fields(text.as_bytes());
    fields.date().is_some()
        && match fields.0.first() {
            None => true,
            Some(b'T' | b't') => {
                fields.0 = &fields.0[1..];
                fields.time().and_then(|()| fields.zone()).is_some() && fields.0.is_empty()
            }
            Some(b' ') => {
                while fields.skip(b' ').is_some() {}
                fields.time().is_some() && fields.0.is_empty()
            }
            Some(_) => false,
        }
}

/// The text that is still to be read.
struct Fields<'t>(&'t [u8]);

impl Fields<'_> {
    fn skip(&mut self, byte: u8) -> Option<()> {
        self.0 = self.0.strip_prefix(&[byte])?;
        Some(())
    }

    fn number(&mut self, min_digits: usize, max_digits: usize, max: u32) -> Option<u32> {
        let count = self.0.iter().take(max_digits).take_while(|b| b.is_ascii_digit()).count();
        let (digits, rest) = self.0.split_at(count);
        self.0 = rest;
        let value = digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
        (count >= min_digits && value <= max).then_some(value)
    }

    fn date(&mut self) -> Option<()> {
        let year = self.number(4, 4, 9999)?;
        self.skip(b'-')?;
        let month = self.number(1, 2, 12)?;
        self.skip(b'-')?;
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            0 => return None,
            2 => 28 + u32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        (self.number(1, 2, days)? > 0).then_some(())
    }

    fn time(&mut self) -> Option<()> {
        self.number(1, 2, 23)?;
        for _minutes_then_seconds in 0..2 {
            self.skip(b':')?;
            self.number(1, 2, 59)?;
        }
        if let [b'.' | b',', b'0'..=b'9', ..] = self.0 {
            let digits = self.0[1..].iter().take_while(|b| b.is_ascii_digit()).count();
            self.0 = &self.0[1 + digits..];
        }
        Some(())
    }

    fn zone(&mut self) -> Option<()> {
        if self.skip(b'Z').is_none() {
            self.skip(b'+').or_else(|| self.skip(b'-'))?;
            self.number(2, 2, 24)?;
            self.skip(b':')?;
            self.number(2, 2, 60)?;
        }
        Some(())
    }
}

//! The syntax of cron schedules.

use chartwright_template::parse_duration;

use crate::phrases::quoted;

struct Column {
    name: &'static str,
    least: u32,
    most: u32,
    /// The names of the values, from the least up.
    words: &'static [&'static str],
}

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const COLUMNS: [Column; 5] = [
    Column { name: "minute", least: 0, most: 59, words: &[] },
    Column { name: "hour", least: 0, most: 23, words: &[] },
    Column { name: "day of the month", least: 1, most: 31, words: &[] },
    Column { name: "month", least: 1, most: 12, words: &MONTHS },
    Column { name: "day of the week", least: 0, most: 6, words: &WEEKDAYS },
];
const SHORTHANDS: [&str; 7] =
    ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

/// Says what is wrong with a schedule, if anything.
pub(super) fn check(schedule: &str) -> Result<(), String> {
    let has_zone = schedule.starts_with("TZ=") || schedule.starts_with("CRON_TZ=");
    let schedule =
        schedule.split_once(' ').filter(|_| has_zone).map_or(schedule, |(_, rest)| rest.trim());
    if schedule.starts_with('@') {
        let is_known = SHORTHANDS.contains(&schedule)
            || schedule
                .strip_prefix("@every ")
                .is_some_and(|period| parse_duration(period).is_some());
        let reason =
            || format!("the shorthands are {} and the like of `@every 90m`", SHORTHANDS.join(", "));
        return is_known.then_some(()).ok_or_else(reason);
    }
    let parts: Vec<_> = schedule.split_whitespace().collect();
    if parts.len() != COLUMNS.len() {
        return Err(format!(
            "it has {} fields, and needs 5: minute, hour, day, month and weekday",
            parts.len()
        ));
    }
    for (part, column) in parts.into_iter().zip(&COLUMNS) {
        if let Some(term) = part.split(',').find(|term| !term.is_empty() && !column.admits(term)) {
            let Column { name, least, most, .. } = column;
            return Err(format!(
                "{} does not fit the {name}, which runs from {least} to {most}",
                quoted(term)
            ));
        }
    }
    Ok(())
}

impl Column {
    /// One term of a list: a value, a range or `*`, with an optional step.
    fn admits(&self, term: &str) -> bool {
        let (range, step) = term.split_once('/').unwrap_or((term, "1"));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let is_range = matches!(first, "*" | "?")
            || self.value(first).zip(self.value(last)).is_some_and(|(first, last)| first <= last);
        is_range && step.parse::<u64>().is_ok_and(|step| step > 0)
    }

    fn value(&self, text: &str) -> Option<u32> {
        let named = self.words.iter().position(|word| word.eq_ignore_ascii_case(text));
        let value = named.map(|index| self.least + index as u32).or(text.parse().ok())?;
        (self.least..=self.most).contains(&value).then_some(value)
    }
}

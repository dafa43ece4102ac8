//! Durations and timestamps.

use chartwright_template::parse_duration;
use jiff::tz::{Offset, TimeZone};

use super::{Answer, parsed};
use crate::cel::CelValue::{self, Duration, Int, Text, Time};
use crate::decode::is_time;

pub(super) fn call(function: &str, arguments: &[CelValue]) -> Answer {
    Some(Ok(match (function, arguments) {
        ("duration", [value @ Duration(_)]) | ("timestamp", [value @ Time(_)]) => value.clone(),
        ("duration", [Int(nanos)]) => Duration(*nanos),
        ("duration", [Text(text)]) => {
            return parsed(parse_duration(text).map(Duration), "a duration");
        }
        ("timestamp", [Text(text)]) => {
            return parsed(text.parse().ok().filter(|_| is_time(text)).map(Time), "a timestamp");
        }
        ("timestamp", [Int(seconds)]) => Time(jiff::Timestamp::from_second(*seconds).ok()?),
        ("getHours", [Duration(nanos)]) => Int(nanos / 3_600_000_000_000),
        ("getMinutes", [Duration(nanos)]) => Int(nanos / 60_000_000_000),
        ("getSeconds", [Duration(nanos)]) => Int(nanos / 1_000_000_000),
        ("getMilliseconds", [Duration(nanos)]) => Int(nanos / 1_000_000),
        (_, [Time(time)]) => Int(part(function, TimeZone::UTC.to_datetime(*time))?.into()),
        (_, [Time(time), Text(name)]) => match zone(name) {
            Some(zone) => Int(part(function, zone.to_datetime(*time))?.into()),
            None => return parsed(None, "a time zone"),
        },
        _ => return None,
    }))
}

/// Such as `Europe/Paris` or `-08:00`.
fn zone(name: &str) -> Option<TimeZone> {
    let Some((hours, minutes)) = name.split_once(':') else {
        return TimeZone::get(name).ok();
    };
    let minutes =
        i32::from(hours.parse::<i8>().ok()?).abs() * 60 + i32::from(minutes.parse::<u8>().ok()?);
    let sign = if name.starts_with('-') { -1 } else { 1 };
    Some(TimeZone::fixed(Offset::from_seconds(sign * 60 * minutes).ok()?))
}

fn part(function: &str, time: jiff::civil::DateTime) -> Option<i16> {
    Some(match function {
        "getFullYear" => time.year(),
        "getMonth" => i16::from(time.month()) - 1,
        "getDayOfYear" => time.day_of_year() - 1,
        "getDate" => time.day().into(),
        "getDayOfMonth" => i16::from(time.day()) - 1,
        "getDayOfWeek" => time.weekday().to_sunday_zero_offset().into(),
        "getHours" => time.hour().into(),
        "getMinutes" => time.minute().into(),
        "getSeconds" => time.second().into(),
        "getMilliseconds" => time.millisecond(),
        _ => return None,
    })
}

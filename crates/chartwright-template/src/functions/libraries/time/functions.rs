//! The template functions on dates and durations.

use std::num::IntErrorKind;

use bstr::ByteSlice;

use super::duration::{Duration, HOUR, MINUTE, SECOND};
use super::instant::Time;
use super::layout::Token;
use super::parse::parse;
use super::zone::Zone;
use crate::format::quoted;
use crate::{Context, Data, Error, Function, Result, Str, Value, function, types};

const DAY: i64 = 24 * HOUR;
const HTML_LAYOUT: &[u8] = b"2006-01-02";
const STEPS_PER_LAYOUT_BYTE: usize = 4;

pub(crate) static FUNCTIONS: &[Function] = &[
    function!("now", |cx| Time::now(cx).in_zone(Zone::local(cx))),
    function!("date", |cx, layout, date| in_zone(cx, layout, date, b"Local")),
    function!("dateInZone", in_zone),
    function!("date_in_zone", in_zone),
    function!("htmlDate", |cx, date| in_zone(cx, HTML_LAYOUT, date, b"Local")),
    function!("htmlDateInZone", |cx, date, zone| in_zone(cx, HTML_LAYOUT, date, zone)),
    function!("dateModify", modify),
    function!("date_modify", modify),
    function!("mustDateModify", must_modify),
    function!("must_date_modify", must_modify),
    function!("toDate", to_date),
    function!("mustToDate", must_to_date),
    function!("unixEpoch", |time: Time| time.unix_seconds.to_string()),
    function!("ago", ago),
    function!("duration", duration),
    function!("durationRound", duration_round),
];

/// A time, or whole seconds since 1970. Anything else, a float included, means now.
fn time_or_now(cx: Context<'_>, date: Value<'_>) -> Time {
    match date.data {
        Data::Int(seconds, go_type) if go_type == &types::INT || go_type == &types::INT64 => {
            Time::from_unix(seconds, Zone::utc())
        }
        _ => Time::from_value(cx, date).unwrap_or_else(|| Time::now(cx)),
    }
}

fn spend_on_layout(cx: Context<'_>, layout: Str<'_>) -> Result<()> {
    cx.spend(layout.len().saturating_mul(STEPS_PER_LAYOUT_BYTE))
}

pub(super) fn format(cx: Context<'_>, time: Time, layout: Str<'_>) -> Result<Vec<u8>> {
    spend_on_layout(cx, layout)?;
    // A parsed zone name may be of any length, and a layout may repeat it.
    cx.check_room(layout.len().saturating_mul(time.zone.name().len()))?;
    Ok(time.format(layout))
}

fn in_zone(cx: Context<'_>, layout: Str<'_>, date: Value<'_>, zone: Str<'_>) -> Result<Vec<u8>> {
    cx.spend_characters(zone.len())?;
    let zone = Zone::named(cx, &zone.to_str_lossy());
    format(cx, time_or_now(cx, date).in_zone(zone), layout)
}

/// A bad duration changes nothing.
fn modify(cx: Context<'_>, change: Str<'_>, time: Time) -> Result<Time> {
    cx.spend(change.len())?;
    Ok(time.plus_nanos(Duration::parse(change).unwrap_or_default().0))
}

fn must_modify(cx: Context<'_>, change: Str<'_>, time: Time) -> Result<Time> {
    cx.spend(change.len())?;
    let change = Duration::parse(change).ok_or_else(|| {
        Error::new(format!("invalid duration {}", quoted(change)))
            .with_help("write it like `-1.5h` or `2h45m`: the units are ns, us, ms, s, m and h")
    })?;
    Ok(time.plus_nanos(change.0))
}

fn read(cx: Context<'_>, layout: Str<'_>, text: Str<'_>) -> Result<Option<Time>> {
    spend_on_layout(cx, layout)?;
    cx.spend(text.len())?;
    cx.check_room(layout.len().saturating_mul(size_of::<Token>()))?;
    Ok(parse(layout, text, Zone::local(cx)))
}

/// A bad date gives the start of year 1.
fn to_date(cx: Context<'_>, layout: Str<'_>, text: Str<'_>) -> Result<Time> {
    Ok(read(cx, layout, text)?.unwrap_or_else(Time::zero))
}

fn must_to_date(cx: Context<'_>, layout: Str<'_>, text: Str<'_>) -> Result<Time> {
    read(cx, layout, text)?.ok_or_else(|| {
        let (text, layout) = (quoted(text), quoted(layout));
        Error::new(format!("cannot parse {text} as a time of the form {layout}"))
            .with_help("a layout shows how `Mon Jan 2 15:04:05 MST 2006` would be written")
    })
}

/// Reads a time for another function. A text without a zone is in local time, or, with
/// `zone_name`, in a zone of that name that has the present local offset.
#[cfg(feature = "toml")]
pub(crate) fn parse_time<'a>(
    cx: Context<'a>,
    layout: &str,
    text: &str,
    zone_name: Option<&str>,
) -> Option<Value<'a>> {
    let mut zone = Zone::local(cx);
    if let Some(name) = zone_name {
        zone = Zone::fixed(name, zone.offset_at(Time::now(cx).unix_seconds).seconds);
    }
    let time = parse(layout.as_bytes(), text.as_bytes(), zone)?;
    crate::Return::into_value(time, cx).ok()
}

fn ago(cx: Context<'_>, date: Value<'_>) -> String {
    let elapsed = Time::now(cx).since(&time_or_now(cx, date));
    elapsed.round(Duration(SECOND)).to_string()
}

/// Seconds as a string or an `int64`. Anything else, an `int` included, counts as 0.
fn duration(cx: Context<'_>, seconds: Value<'_>) -> Result<String> {
    cx.spend(seconds.as_str().map_or(0, <[u8]>::len))?;
    let seconds = match seconds.data {
        Data::Int(seconds, go_type) if go_type == &types::INT64 => seconds,
        Data::Str(text) => {
            text.to_str_lossy().parse::<i64>().unwrap_or_else(|error| match error.kind() {
                IntErrorKind::PosOverflow => i64::MAX,
                IntErrorKind::NegOverflow => i64::MIN,
                _ => 0,
            })
        }
        _ => 0,
    };
    Ok(Duration(seconds.wrapping_mul(SECOND)).to_string())
}

/// The count of the largest unit that the duration exceeds, so `1h` gives `60m`.
fn duration_round(cx: Context<'_>, duration: Value<'_>) -> Result<String> {
    const UNITS: [(i64, &str); 6] =
        [(365 * DAY, "y"), (30 * DAY, "mo"), (DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (SECOND, "s")];
    cx.spend(duration.as_str().map_or(0, <[u8]>::len))?;
    let duration = match duration.data {
        Data::Str(text) => Duration::parse(text),
        Data::Int(nanos, go_type) if go_type == &types::INT64 => Some(Duration(nanos)),
        _ => Time::from_value(cx, duration).map(|time| Time::now(cx).since(&time)),
    };
    let nanos = duration.unwrap_or_default().0.saturating_abs();
    Ok(match UNITS.iter().find(|(unit, _)| nanos > *unit) {
        Some((unit, name)) => format!("{}{name}", nanos / unit),
        None => "0s".to_owned(),
    })
}

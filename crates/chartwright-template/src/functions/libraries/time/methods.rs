//! Times, durations, months, weekdays and locations as template values, with their methods.

use std::cmp::Ordering;

use bstr::ByteSlice;

use super::duration::{Duration, HOUR, MICROSECOND, MILLISECOND, MINUTE, SECOND};
use super::functions::format;
use super::instant::{SECONDS_BEFORE_UNIX, Time};
use super::layout::{MONTHS, Unit, WEEKDAYS};
use super::zone::Zone;
use crate::{
    Access, Arguments, Context, Data, Error, Field, GoType, Int, Parameter, Result, Return, Struct,
    Value, function,
};

/// Reading a time on the calendar, and printing it.
const STEPS_PER_USE: usize = 24;

static TIME: GoType = GoType::new("time.Time").with_methods(&[
    function!("Year", |t| number(t, Unit::Year)),
    function!("Month", |t| Value::from(Data::Int(number(t, Unit::Month).0, &MONTH))),
    function!("Day", |t| number(t, Unit::Day)),
    function!("YearDay", |t| number(t, Unit::DayOfYear)),
    function!("Weekday", weekday),
    function!("Hour", |t| number(t, Unit::Hour)),
    function!("Minute", |t| number(t, Unit::Minute)),
    function!("Second", |t| number(t, Unit::Second)),
    function!("Nanosecond", |t: Time| Int(t.nanos)),
    function!("Unix", |t: Time| t.unix_seconds),
    function!("UnixMilli", |t| since_unix(t, MILLISECOND)),
    function!("UnixMicro", |t| since_unix(t, MICROSECOND)),
    function!("UnixNano", |t| since_unix(t, 1)),
    function!("IsZero", |t| order(t, Time::zero()).is_eq()),
    function!("IsDST", |t: Time| t.reading().offset.is_dst),
    function!("Before", |a, b| order(a, b).is_lt()),
    function!("After", |a, b| order(a, b).is_gt()),
    function!("Equal", |a, b| order(a, b).is_eq()),
    function!("Compare", |a, b| Int(order(a, b) as i64)),
    function!("Add", |t: Time, d: Duration| t.plus_nanos(d.0)),
    function!("AddDate", add_date),
    function!("Sub", |a: Time, b: Time| a.since(&b)),
    function!("Truncate", |t, d| to_multiple(t, d, 0)),
    function!("Round", |t, d: Duration| to_multiple(t, d, d.0 / 2)),
    function!("Location", |t: Time| t.zone),
    function!("In", Time::in_zone),
    function!("UTC", |t: Time| t.in_zone(Zone::utc())),
    function!("Local", |cx, t: Time| t.in_zone(Zone::local(cx))),
    function!("Format", format),
    function!("String", |t: Time| t.format("2006-01-02 15:04:05.999999999 -0700 MST")),
    function!("GoString", go_string),
    function!("MarshalText", |cx, t| marshal(cx, t, "")),
    function!("MarshalJSON", |cx, t| marshal(cx, t, "\"")),
]);

static DURATION: GoType = GoType::new("time.Duration").with_methods(&[
    function!("Hours", |d: Duration| d.in_units(HOUR)),
    function!("Minutes", |d: Duration| d.in_units(MINUTE)),
    function!("Seconds", |d: Duration| d.in_units(SECOND)),
    function!("Milliseconds", |d: Duration| d.0 / MILLISECOND),
    function!("Microseconds", |d: Duration| d.0 / MICROSECOND),
    function!("Nanoseconds", |d: Duration| d.0),
    function!("Abs", |d: Duration| Duration(d.0.saturating_abs())),
    function!("Round", Duration::round),
    function!("Truncate", Duration::truncate),
    function!("String", |d: Duration| d.to_string()),
]);

static MONTH: GoType = GoType::new("time.Month")
    .with_methods(&[function!("String", |month| name_of(month, 1, &MONTHS))]);

static WEEKDAY: GoType = GoType::new("time.Weekday")
    .with_methods(&[function!("String", |day| name_of(day, 0, &WEEKDAYS))]);

static LOCATION: GoType =
    GoType::new("time.Location").with_pointer_methods(&[function!("String", Zone::printed_name)]);

fn number(time: Time, unit: Unit) -> Int {
    Int(time.reading().number(unit))
}

fn weekday<'a>(time: Time) -> Value<'a> {
    Data::Int(time.reading().weekday() as i64, &WEEKDAY).into()
}

fn name_of(value: Value<'_>, first: i64, names: &[&'static str]) -> &'static str {
    let is_it = |number: i64| matches!(value.data, Data::Int(own, _) if own == number);
    let named = (first..).zip(names).find(|&(number, _)| is_it(number));
    named.map_or("", |(_, name)| name)
}

fn since_unix(time: Time, unit: i64) -> i64 {
    time.unix_nanos().div_euclid(unit.into()) as i64
}

fn order(a: Time, b: Time) -> Ordering {
    a.unix_nanos().cmp(&b.unix_nanos())
}

fn add_date(time: Time, Int(years): Int, Int(months): Int, Int(days): Int) -> Time {
    let reading = time.reading();
    let plus = |unit, count: i64| reading.number(unit).wrapping_add(count);
    let midnight =
        Time::from_date(plus(Unit::Year, years), plus(Unit::Month, months), plus(Unit::Day, days));
    let time_of_day = reading.clock.time().duration_since(jiff::civil::Time::MIN);
    let shown = midnight.plus_nanos(time_of_day.as_nanos() as i64);
    shown.reread_in(time.zone)
}

/// Adds `bias` and rounds down, counting from the zero time.
fn to_multiple(time: Time, multiple: Duration, bias: i64) -> Time {
    if multiple.0 <= 0 {
        return time;
    }
    let biased = time.unix_nanos() - Time::zero().unix_nanos() + i128::from(bias);
    time.plus_nanos(bias - biased.rem_euclid(multiple.0.into()) as i64)
}

fn go_string(time: Time) -> Vec<u8> {
    let reading = time.reading();
    let middle = time.format("January, 2");
    let [hour, minute, second] =
        [Unit::Hour, Unit::Minute, Unit::Second].map(|u| reading.number(u));
    let zone = match time.zone.name() {
        name @ ("UTC" | "Local") => name.to_owned(),
        name => format!("Location({name:?})"),
    };
    let (year, middle, nanos) = (reading.year, middle.as_bstr(), time.nanos);
    format!("time.Date({year}, time.{middle}, {hour}, {minute}, {second}, {nanos}, time.{zone})")
        .into()
}

fn marshal<'a>(cx: Context<'a>, time: Time, quote: &str) -> Result<Value<'a>> {
    let reading = time.reading();
    if !(0..=9999).contains(&reading.year) || reading.offset.seconds.abs() >= 24 * 3600 {
        return Err(Error::new("the time is outside the range of RFC 3339"));
    }
    let text = time.format(format!("{quote}2006-01-02T15:04:05.999999999Z07:00{quote}"));
    Ok(Data::Bytes(cx.copy(text)).into())
}

/// The fields of a value of that type.
fn fields_of<'a>(value: Value<'a>, go_type: &GoType) -> Option<&'a [Field<'a>]> {
    match value.data {
        Data::Struct(object, _) if object.go_type == go_type => Some(object.fields),
        _ => None,
    }
}

impl Zone {
    /// Only `dateInZone` has named zones, so a value needs no more than this.
    fn to_fields<'a>(&self, cx: Context<'a>) -> [Field<'a>; 2] {
        let offset = match self {
            Self::Fixed(offset) => offset.seconds,
            Self::Local(_) | Self::Named(_) => 0,
        };
        [Field::new("name", cx.copy(self.name())), Field::new("offset", offset)]
    }

    fn from_fields(cx: Context<'_>, fields: &[Field<'_>]) -> Option<Self> {
        let [name, offset] = fields else { return None };
        match (name.value.as_str()?, offset.value.data) {
            (b"Local", _) => Some(Self::local(cx)),
            (name, Data::Int(seconds, _)) => Some(Self::fixed(&name.to_str_lossy(), seconds)),
            _ => None,
        }
    }
}

impl Time {
    pub(super) fn from_value(cx: Context<'_>, value: Value<'_>) -> Option<Self> {
        let [wall, ext, zone @ ..] = fields_of(value, &TIME)? else {
            return None;
        };
        let (Data::Uint(nanos, _), Data::Int(seconds, _)) = (wall.value.data, ext.value.data)
        else {
            return None;
        };
        let zone = Zone::from_fields(cx, zone)?;
        cx.count_steps(STEPS_PER_USE + zone.name().len());
        Some(Self {
            unix_seconds: seconds.wrapping_sub(SECONDS_BEFORE_UNIX),
            nanos: nanos as i64,
            zone,
        })
    }
}

/// All of a time is in its fields, so that comparing and copying values need not know the type.
impl<'a> Return<'a> for Time {
    fn into_value(self, cx: Context<'a>) -> Result<Value<'a>> {
        let [name, offset] = self.zone.to_fields(cx);
        let fields = [
            Field::new("wall", self.nanos as u64),
            Field::new("ext", self.unix_seconds.wrapping_add(SECONDS_BEFORE_UNIX)),
            name,
            offset,
        ];
        Ok(Struct::new(cx, &TIME, &fields).into_value(cx, Access::Copy))
    }
}

impl Parameter<'_, '_> for Time {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        let cx = arguments.context();
        arguments.take("time.Time", |value, _| Self::from_value(cx, value))
    }
}

impl<'a> Return<'a> for Zone {
    fn into_value(self, cx: Context<'a>) -> Result<Value<'a>> {
        Ok(Struct::new(cx, &LOCATION, &self.to_fields(cx)).into_value(cx, Access::Pointer))
    }
}

impl Parameter<'_, '_> for Zone {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        let cx = arguments.context();
        arguments
            .take("*time.Location", |value, _| Self::from_fields(cx, fields_of(value, &LOCATION)?))
    }
}

impl<'a> Return<'a> for Duration {
    fn into_value(self, _: Context<'a>) -> Result<Value<'a>> {
        Ok(Data::Int(self.0, &DURATION).into())
    }
}

impl Parameter<'_, '_> for Duration {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        arguments.take_integer(&DURATION).map(Self)
    }
}

//! The values of `format`, which Helm enforces up to draft 7.

use std::net::{Ipv4Addr, Ipv6Addr};

use chartwright_template::functions::libraries::is_absolute_url;
use chartwright_template::regex::Regex;
use chartwright_template::{Context, Result};

use super::uri;
use crate::HelmVersion;
use crate::internal::semver::Version;

/// [`holds`], charged to the render.
pub(super) fn holds_within(cx: Context<'_>, format: &str, text: &[u8]) -> Result<bool> {
    cx.spend(text.len() / 4)?;
    let text = String::from_utf8_lossy(text);
    if format == "regex" {
        cx.spend(Regex::steps_to_read(&text))?;
    }
    Ok(holds(format, &text, cx.helm()))
}

/// An unknown format holds for any text.
fn holds(format: &str, text: &str, helm: HelmVersion) -> bool {
    match format {
        "date" => is_date(text),
        "time" => is_time(text),
        "date-time" => is_date_time(text),
        "duration" => is_duration(text),
        "period" => text.split_once('/').is_some_and(|(start, end)| {
            match (is_date_time(start), is_date_time(end)) {
                (true, true) => true,
                (true, false) => is_duration(end),
                (false, ends_at_time) => ends_at_time && is_duration(start),
            }
        }),
        "email" => is_email(text),
        "hostname" => is_hostname(text),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        "uri" | "iri" => is_absolute_url(text, helm) == Some(true),
        "uri-reference" | "iri-reference" => uri::is_reference(text),
        "uri-template" => {
            is_absolute_url(text, helm).is_some() && text.split('/').all(has_paired_braces)
        }
        "json-pointer" => is_pointer(text),
        "relative-json-pointer" => is_relative_pointer(text),
        "uuid" => {
            text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
        }
        "regex" => Regex::new(text).is_ok(),
        "semver" => Version::parse_strict(text).is_ok(),
        _ => true,
    }
}

/// The numbers of `text`, if it has exactly these many digits between its separators.
fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i16; N]> {
    let parts: [&str; N] = text.split(separator).collect::<Vec<_>>().try_into().ok()?;
    let fits = |(part, width): (&&str, usize)| part.len() == width && is_digits(part);
    parts.iter().zip(widths).all(fits).then(|| parts.map(|part| part.parse().unwrap_or(0)))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_date(text: &str) -> bool {
    numbers(text, '-', [4, 2, 2]).is_some_and(|[year, month, day]| {
        jiff::civil::Date::new(year, month as i8, day as i8).is_ok()
    })
}

/// A second of 60 is allowed in the last minute of a day in UTC.
fn is_time(text: &str) -> bool {
    let check = || {
        let (clock, zone) = text.split_at(text.find(['z', 'Z', '+', '-'])?);
        let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
        let [hour, minute, second] = numbers(clock, ':', [2, 2, 2])?;
        let offset = match zone.split_at(1) {
            ("z" | "Z", "") => 0,
            (sign @ ("+" | "-"), rest) => {
                let [hours, minutes] = numbers(rest, ':', [2, 2])
                    .filter(|&[hours, minutes]| hours < 24 && minutes < 60)?;
                (hours * 60 + minutes) * if sign == "+" { 1 } else { -1 }
            }
            _ => return None,
        };
        let is_last_minute = (hour * 60 + minute - offset + 1) % (24 * 60) == 0;
        Some(
            is_digits(fraction)
                && hour < 24
                && minute < 60
                && (second < 60 || (second == 60 && is_last_minute)),
        )
    };
    check() == Some(true)
}

fn is_date_time(text: &str) -> bool {
    text.split_once(['t', 'T']).is_some_and(|(date, time)| is_date(date) && is_time(time))
}

/// ISO 8601: `P1Y2M3DT4H5M6S` with any parts left out, or `P2W`.
fn is_duration(text: &str) -> bool {
    let has_units = |text: &str, units: &str| {
        let mut later_units = units.chars();
        let mut amounts = text.split_inclusive(|c: char| !c.is_ascii_digit());
        amounts
            .all(|amount| later_units.any(|unit| amount.strip_suffix(unit).is_some_and(is_digits)))
    };
    text.strip_prefix('P').is_some_and(|rest| match rest.split_once('T') {
        Some((date, time)) => !time.is_empty() && has_units(date, "YMD") && has_units(time, "HMS"),
        None => !rest.is_empty() && (has_units(rest, "YMD") || has_units(rest, "W")),
    })
}

fn is_hostname(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.chars().all(|c| c == '-' || c.is_ascii_alphanumeric())
    };
    let name = text.strip_suffix('.').unwrap_or(text);
    name.len() <= 253 && name.split('.').all(is_label)
}

fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@').filter(|_| text.len() <= 254) else {
        return false;
    };
    let is_atom_char = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(c);
    let is_local = match local.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => !inner.contains(['"', '\\']),
        None => {
            local.is_empty()
                || local.split('.').all(|atom| !atom.is_empty() && atom.chars().all(is_atom_char))
        }
    };
    let is_domain = match domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => match address.strip_prefix("IPv6:") {
            Some(address) => address.parse::<Ipv6Addr>().is_ok(),
            None => address.parse::<Ipv4Addr>().is_ok(),
        },
        None => is_hostname(domain),
    };
    local.len() <= 64 && is_local && is_domain
}

fn is_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/'))
        && text.split('~').skip(1).all(|after| after.starts_with(['0', '1']))
}

fn is_relative_pointer(text: &str) -> bool {
    let (levels, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    (levels == "0" || levels.starts_with(|c| c != '0')) && (rest == "#" || is_pointer(rest))
}

fn has_paired_braces(segment: &str) -> bool {
    let braces: String = segment.matches(['{', '}']).collect();
    braces.replace("{}", "").is_empty() && !braces.contains("{{")
}

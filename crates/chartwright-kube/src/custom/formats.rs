//! The `format`s of strings that the server checks.

use std::net::Ipv6Addr;

use chartwright_template::parse_duration;

use crate::decode::{base64_bytes, is_time};
use crate::rules::Format;

/// Whether `text` has the format, unless that is one which the server checks and we do not.
pub(crate) fn admits(format: &str, text: &str) -> Option<bool> {
    Some(match format {
        "byte" => base64_bytes(text).is_some(),
        "date" => text.len() == 10 && is_time(&format!("{text}T00:00:00Z")),
        "date-time" | "datetime" => is_time(&text.to_uppercase()),
        "duration" => parse_duration(text).is_some() || names_a_period(text),
        "ipv4" => text.contains('.') && Format::Ip.admits(text),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        "cidr" => Format::Cidr.admits(text),
        "uri" => text.starts_with('/') || text == "*" || has_scheme(text),
        "email" => {
            text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty())
        }
        "hostname" => {
            !text.is_empty()
                && text.chars().all(|it| it.is_alphanumeric() || "-.$+<=>^`|~".contains(it))
        }
        "uuid" => {
            let digits = text.replace('-', "");
            digits.len() == 32 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
        }
        "k8s-short-name" => Format::DnsLabel.admits(text),
        "k8s-long-name" => Format::DnsName.admits(text),
        "bsonobjectid" | "creditcard" | "hexcolor" | "isbn" | "isbn10" | "isbn13" | "mac"
        | "rgbcolor" | "ssn" | "uuid3" | "uuid4" | "uuid5" => return None,
        _ => true,
    })
}

/// Whether some number is followed by a unit of time, as in `5 days`.
fn names_a_period(text: &str) -> bool {
    const SYMBOLS: [&str; 11] = ["ns", "us", "µs", "ms", "s", "m", "h", "hr", "d", "w", "wk"];
    const WORDS: [&str; 8] = ["nano", "micro", "milli", "sec", "min", "hour", "day", "week"];
    text.to_lowercase().split(|it: char| it.is_ascii_digit()).skip(1).any(|after| {
        let unit =
            after.trim_start().split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        SYMBOLS.contains(&unit) || WORDS.iter().any(|word| unit.starts_with(word))
    })
}

fn has_scheme(text: &str) -> bool {
    text.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(char::is_alphabetic)
            && scheme.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it))
    })
}

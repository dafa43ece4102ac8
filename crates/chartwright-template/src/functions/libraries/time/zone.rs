//! Time zones. Named ones come from a built-in database, so every machine gives the same answer.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::instant::CYCLE_SECONDS;
use crate::Context;

/// The year 8770.
const FAR_FUTURE: i64 = 17 * CYCLE_SECONDS;
/// A zone has used all its names within this many changes.
const MAX_TRANSITIONS: usize = 400;

/// A `*time.Location`.
#[derive(Clone)]
pub(super) enum Zone {
    /// The system's zone if the caller allows it, and otherwise UTC.
    Local(TimeZone),
    Named(TimeZone),
    Fixed(Offset),
}

/// What a zone's clocks are set to at some instant.
#[derive(Clone, Default)]
pub(super) struct Offset {
    /// Such as `CET`. It may be empty.
    pub name: String,
    /// East of UTC.
    pub seconds: i64,
    pub is_dst: bool,
}

impl Zone {
    pub fn utc() -> Self {
        Self::fixed("UTC", 0)
    }

    pub fn fixed(name: &str, seconds: i64) -> Self {
        Self::Fixed(Offset { name: name.to_owned(), seconds, is_dst: false })
    }

    pub fn local(cx: Context<'_>) -> Self {
        let system = (cx.host().system_time_zone).then(|| TimeZone::try_system().ok());
        Self::Local(system.flatten().unwrap_or(TimeZone::UTC))
    }

    /// An unknown name, or one in the wrong case, means UTC.
    pub fn named(cx: Context<'_>, name: &str) -> Self {
        match name {
            "Local" => Self::local(cx),
            "" | "UTC" => Self::utc(),
            _ => (TimeZone::get(name).ok())
                .filter(|zone| zone.iana_name() == Some(name))
                .map_or_else(Self::utc, Self::Named),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Local(_) => "Local",
            Self::Named(zone) => zone.iana_name().unwrap_or_default(),
            Self::Fixed(offset) => &offset.name,
        }
    }

    /// The local zone goes by the name that `TZ` gives it, if any.
    pub fn printed_name(cx: Context<'_>, zone: Self) -> String {
        let is_named = || !cx.host().system_time_zone || std::env::var_os("TZ").is_some();
        match &zone {
            Self::Local(local) if is_named() => local.iana_name().unwrap_or("UTC").to_owned(),
            _ => zone.name().to_owned(),
        }
    }

    /// What a name such as `CEST` means in this zone: at that instant, or else at its latest use.
    pub fn offset_called(&self, name: &str, unix_seconds: i64) -> Option<Offset> {
        let current = Some(self.offset_at(unix_seconds)).filter(|offset| offset.name == name);
        let (None, Self::Local(zone) | Self::Named(zone)) = (&current, self) else {
            return current;
        };
        let changes = zone.following(Timestamp::MIN).take(MAX_TRANSITIONS);
        let change = changes.filter(|to| to.abbreviation() == name).last()?;
        Some(self.offset_at(change.timestamp().as_second()))
    }

    pub fn offset_at(&self, unix_seconds: i64) -> Offset {
        let zone = match self {
            Self::Local(zone) | Self::Named(zone) => zone,
            Self::Fixed(offset) => return offset.clone(),
        };
        // Past the last year that `jiff` has, the rules repeat with the calendar.
        let seconds = match unix_seconds {
            FAR_FUTURE.. => FAR_FUTURE + (unix_seconds - FAR_FUTURE) % CYCLE_SECONDS,
            _ => unix_seconds,
        };
        let info = zone.to_offset_info(Timestamp::from_second(seconds).unwrap_or(Timestamp::MIN));
        Offset {
            name: info.abbreviation().to_owned(),
            seconds: info.offset().seconds().into(),
            is_dst: info.dst().is_dst(),
        }
    }
}

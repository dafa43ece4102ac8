//! A point in time, and its reading on a calendar.

use std::time::UNIX_EPOCH;

use jiff::SignedDuration;
use jiff::civil::{self, Date, DateTime};

use super::duration::{Duration, SECOND};
use super::zone::{Offset, Zone};
use crate::Context;

/// From the start of year 1, which is Go's zero time, to the Unix epoch.
pub(super) const SECONDS_BEFORE_UNIX: i64 = 62_135_596_800;

const UNIX: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// The calendar repeats every 400 years, which carries `jiff` past its limit of year 9999.
const CYCLE_YEARS: i64 = 400;
pub(super) const CYCLE_SECONDS: i64 = 146_097 * 86_400;

/// A `time.Time`.
#[derive(Clone)]
pub(crate) struct Time {
    pub(super) unix_seconds: i64,
    pub(super) nanos: i64,
    pub(super) zone: Zone,
}

/// What a zone's clock and calendar show.
pub(super) struct Reading {
    pub year: i64,
    /// Right in everything but the year.
    pub clock: DateTime,
    pub offset: Offset,
}

impl Time {
    pub(super) fn from_unix_nanos(nanos: i128, zone: Zone) -> Self {
        Self {
            // Wraps, as Go does.
            unix_seconds: nanos.div_euclid(SECOND.into()) as i64,
            nanos: nanos.rem_euclid(SECOND.into()) as i64,
            zone,
        }
    }

    pub(super) fn from_unix(unix_seconds: i64, zone: Zone) -> Self {
        Self { unix_seconds, nanos: 0, zone }
    }

    pub(super) fn zero() -> Self {
        Self::from_unix(-SECONDS_BEFORE_UNIX, Zone::utc())
    }

    /// The render's time, in UTC.
    pub(crate) fn now(cx: Context<'_>) -> Self {
        let nanos = match cx.now().duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        Self::from_unix_nanos(nanos, Zone::utc())
    }

    /// Midnight UTC of a date. A month or day out of range carries over.
    pub(super) fn from_date(year: i64, month: i64, day: i64) -> Self {
        let months = month.wrapping_sub(1);
        let year = year.wrapping_add(months.div_euclid(12));
        let first =
            civil::date(year.rem_euclid(CYCLE_YEARS) as i16, months.rem_euclid(12) as i8 + 1, 1);
        let seconds = Date::duration_since(first, UNIX.date())
            .as_secs()
            .wrapping_add(year.div_euclid(CYCLE_YEARS).wrapping_mul(CYCLE_SECONDS))
            .wrapping_add(day.wrapping_sub(1).wrapping_mul(86_400));
        Self::from_unix(seconds, Zone::utc())
    }

    /// The instant at which clocks in `zone` show what clocks in UTC show at this one.
    pub(super) fn reread_in(self, zone: Zone) -> Self {
        let shifted = |guess| self.unix_seconds.wrapping_sub(zone.offset_at(guess).seconds);
        Self { unix_seconds: shifted(shifted(self.unix_seconds)), nanos: self.nanos, zone }
    }

    pub(super) fn in_zone(self, zone: Zone) -> Self {
        Self { zone, ..self }
    }

    pub(super) fn unix_nanos(&self) -> i128 {
        i128::from(self.unix_seconds) * i128::from(SECOND) + i128::from(self.nanos)
    }

    pub(crate) fn plus_nanos(self, nanos: i64) -> Self {
        Self::from_unix_nanos(self.unix_nanos() + i128::from(nanos), self.zone)
    }

    pub(super) fn since(&self, earlier: &Self) -> Duration {
        Duration::saturating(self.unix_nanos() - earlier.unix_nanos())
    }

    pub(super) fn reading(&self) -> Reading {
        let offset = self.zone.offset_at(self.unix_seconds);
        let shown = self.unix_seconds.wrapping_add(offset.seconds);
        let in_cycle = SignedDuration::new(shown.rem_euclid(CYCLE_SECONDS), self.nanos as i32);
        let clock = UNIX.saturating_add(in_cycle);
        Reading {
            year: i64::from(clock.year()) + shown.div_euclid(CYCLE_SECONDS) * CYCLE_YEARS,
            clock,
            offset,
        }
    }
}

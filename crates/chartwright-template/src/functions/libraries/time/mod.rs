//! Dates and durations, with Go's layouts.

mod duration;
mod format;
mod functions;
mod instant;
mod layout;
mod methods;
mod parse;
mod zone;

pub use duration::parse_duration;
pub(super) use functions::FUNCTIONS;
#[cfg(feature = "toml")]
pub(crate) use functions::parse_time;
#[cfg(feature = "crypto")]
pub(super) use instant::Time;

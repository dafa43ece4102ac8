//! Work on many releases at once.

mod by_chart;
mod charts;
mod ordered;

pub(crate) use self::by_chart::map_by_chart;
pub(crate) use self::charts::Charts;
pub(crate) use self::ordered::{map, map_ahead};

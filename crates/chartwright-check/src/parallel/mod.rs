//! Work on many releases at once.

mod charts;
mod ordered;

pub(crate) use self::charts::Charts;
pub(crate) use self::ordered::map;

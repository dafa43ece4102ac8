//! Tells whether files have changed on disk since they were read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The times of files come from a clock that lags by up to this much.
const CLOCK_LAG: Duration = Duration::from_millis(20);

/// The time and the size of a file or folder that exists.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct Stamps {
    by_path: BTreeMap<PathBuf, Stamp>,
    /// Whether one was written while it may have been read.
    is_in_doubt: bool,
}

impl Stamps {
    /// Adds a file that was read, or found missing, after `started`. A folder changes when it
    /// gains or loses an entry.
    pub fn add(&mut self, path: &Path, started: SystemTime) {
        if !self.by_path.contains_key(path) {
            let stamp = stamp(path);
            let reading = started - CLOCK_LAG..=SystemTime::now();
            self.is_in_doubt |= stamp.is_some_and(|(time, _)| reading.contains(&time));
            self.by_path.insert(path.to_owned(), stamp);
        }
    }

    pub fn have_changed(&self) -> bool {
        self.is_in_doubt || self.by_path.iter().any(|(path, known)| stamp(path) != *known)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

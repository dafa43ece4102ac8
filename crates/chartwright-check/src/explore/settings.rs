//! What a caller can say about an exploration.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use chartwright::Values;

use crate::report::Reach;

type Progress = Arc<dyn Fn(&Reach) + Send + Sync>;

/// The settings of [`Checker::explore`](crate::Checker::explore).
#[derive(Clone)]
#[must_use]
pub struct Exploration {
    pub(super) budget: u32,
    pub(super) examples: Vec<Values>,
    pub(super) progress: Option<Progress>,
}

impl Exploration {
    /// The budget, unless another is set.
    pub const DEFAULT_BUDGET: u32 = 200;

    /// An exploration with the default budget.
    pub fn new() -> Exploration {
        Exploration { budget: Exploration::DEFAULT_BUDGET, examples: Vec::new(), progress: None }
    }

    /// Bounds the work, in millions of [steps](chartwright::Limits::steps).
    pub fn budget(mut self, budget: u32) -> Exploration {
        self.budget = budget;
        self
    }

    /// Adds values that the chart is meant to work with, to be checked and to serve as examples.
    ///
    /// The chart's own `ci/*.yaml` are used anyway, unless `.helmignore` leaves them out.
    pub fn example(mut self, values: Values) -> Exploration {
        self.examples.push(values);
        self
    }

    /// Adds the values in a chart folder's `ci/`, which `.helmignore` often keeps out of the chart
    /// itself. Links are not followed, and a file that is not values is left out.
    pub fn examples_of(self, chart: &Path) -> Exploration {
        let folder = chart.join("ci");
        let entries = folder.read_dir().into_iter().filter(|_| !folder.is_symlink()).flatten();
        let files = entries.flatten().filter(|it| it.file_type().is_ok_and(|it| it.is_file()));
        let mut paths: Vec<_> = files.map(|it| it.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it == "yaml"));
        paths.sort();
        paths.iter().filter_map(|path| Values::from_file(path).ok()).fold(self, Self::example)
    }

    /// Has `show` called after each render.
    pub fn progress(mut self, show: impl Fn(&Reach) + Send + Sync + 'static) -> Exploration {
        self.progress = Some(Arc::new(show));
        self
    }
}

impl Default for Exploration {
    fn default() -> Exploration {
        Exploration::new()
    }
}

impl fmt::Debug for Exploration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exploration").field("budget", &self.budget).finish_non_exhaustive()
    }
}

//! The client, with its settings and its connections.

use std::fmt;

use chartwright::Loader;
use chartwright_template::threads;

use crate::cache::Fetched;
use crate::http::Connections;
use crate::{Event, Settings};

/// How many downloads run at once.
const PARALLEL_DOWNLOADS: usize = 8;

/// Fetches charts and manages Helm's settings. Making one opens no file and no connection.
pub struct Client {
    pub(crate) settings: Settings,
    pub(crate) connections: Connections,
    pub(crate) loader: Loader,
    pub(crate) fetched: Fetched,
    observer: Box<dyn Fn(Event<'_>) + Send + Sync>,
}

impl Client {
    /// A client that works silently.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            connections: Connections::default(),
            loader: Loader::new(),
            fetched: Fetched::default(),
            observer: Box::new(|_| {}),
        }
    }

    /// Reads charts and their dependencies under the limits and the link policy of `loader`.
    ///
    /// With [`Loader::confine_links`], a `file://` dependency must lie inside its chart.
    #[must_use]
    pub fn with_loader(mut self, loader: Loader) -> Self {
        self.loader = loader;
        self
    }

    /// Reports progress to `observer`, possibly from several threads.
    #[must_use]
    pub fn observed_by(mut self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Box::new(observer);
        self
    }

    /// Runs `fetch` for each item, several at a time, and returns the results in their order.
    pub fn side_by_side<T: Sync, U: Send + Sync>(
        &self,
        items: &[T],
        fetch: impl Fn(&T) -> U + Sync,
    ) -> Vec<U> {
        in_parallel(items, fetch, |_| false).collect()
    }

    pub(crate) fn notify(&self, event: Event<'_>) {
        (self.observer)(event);
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Client").field("settings", &self.settings).finish_non_exhaustive()
    }
}

/// Maps `items` in order, a few at a time, up to and including the first result that `is_last`.
pub(crate) fn in_parallel<'a, T: Sync, U: Send + Sync>(
    items: &'a [T],
    work: impl Fn(&'a T) -> U + Sync,
    is_last: impl Fn(&U) -> bool + Sync,
) -> impl Iterator<Item = U> {
    threads::map_until(PARALLEL_DOWNLOADS, items.len(), |at| work(&items[at]), is_last).into_iter()
}

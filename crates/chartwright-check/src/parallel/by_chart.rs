//! Gives the releases of one chart to one thread, so that none waits for what another works out.

use std::collections::HashMap;
use std::convert::Infallible;
use std::num::NonZeroUsize;

use chartwright_project::ReleaseSpec;

use super::ordered::{map_ahead, thread_count};

/// A thread takes at most so many releases at once. Their results wait in memory.
const LONGEST_RUN: usize = 8;
/// With fewer runs for each thread, some would be idle at the end.
const RUNS_PER_THREAD: usize = 4;
/// One chart can take as long as fifty others, and reports are small.
const RUNS_AHEAD: usize = 64;

/// Calls `receive` with `work(at)` for each of `selected`, which are indexes into `releases`: chart
/// by chart, in an order that does not depend on the threads.
pub(crate) fn map_by_chart<T: Send>(
    releases: &[ReleaseSpec],
    selected: &[usize],
    threads: Option<NonZeroUsize>,
    work: impl Fn(usize) -> T + Sync,
    mut receive: impl FnMut(usize, T),
) {
    let (mut numbers, mut charts) = (HashMap::new(), Vec::<Vec<usize>>::new());
    for &at in selected {
        let number = *numbers.entry(&releases[at].chart).or_insert(charts.len());
        charts.resize_with(numbers.len(), Vec::new);
        charts[number].push(at);
    }
    let length = (selected.len() / (thread_count(threads) * RUNS_PER_THREAD)).clamp(1, LONGEST_RUN);
    let runs = Vec::from_iter(charts.iter().flat_map(|chart| chart.chunks(length)));
    let run = |number: usize| Vec::from_iter(runs[number].iter().map(|&at| (at, work(at))));
    let Ok(()) = map_ahead(RUNS_AHEAD, runs.len(), threads, run, |_, results| {
        results.into_iter().for_each(|(at, result)| receive(at, result));
        Ok::<(), Infallible>(())
    });
}

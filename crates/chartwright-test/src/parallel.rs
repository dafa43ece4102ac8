//! Work spread over all cores, with results in the order of the input.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Maps `items`, up to and including the first whose result `is_last`.
pub(crate) fn map_until<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    is_last: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let end = AtomicUsize::new(items.len());
    let worker = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                return done;
            }
            let result = work(&items[index]);
            if is_last(&result) {
                end.fetch_min(index + 1, Ordering::Relaxed);
            }
            done.push((index, result));
        }
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = thread::scope(|scope| {
        let others: Vec<_> = (1..cores.min(items.len())).map(|_| scope.spawn(worker)).collect();
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.truncate(end.into_inner());
    results.into_iter().map(|(_, result)| result).collect()
}

pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_until(items, work, |_| false)
}

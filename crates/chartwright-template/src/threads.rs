//! Shares short work among scoped threads. No pool is left running in the caller's process, and
//! if a thread cannot be started the others do its part.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Builder};

/// Less YAML than this is read in about the time that a thread takes to start and to end.
const MIN_BYTES_FOR_THREAD: usize = 256 << 10;

/// How many threads can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// `work` for each index below `count`, on two threads if together they read many `bytes`.
pub fn map<T: Send + Sync>(count: usize, bytes: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if bytes < MIN_BYTES_FOR_THREAD {
        return (0..count).map(work).collect();
    }
    map_until(2, count, work, |_| false)
}

/// `work` for each index below `count`, up to and including the first whose result `is_last`.
/// It is shared among at most `threads`, of which the caller's is one.
pub fn map_until<T: Send + Sync>(
    threads: usize,
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let results = Vec::from_iter((0..count).map(|_| OnceLock::new()));
    let worker = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && index < end.load(Ordering::Relaxed)
        {
            if is_last(results[index].get_or_init(|| work(index))) {
                end.fetch_min(index + 1, Ordering::Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(count) {
            _ = Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    results.into_iter().take(end.into_inner()).filter_map(OnceLock::into_inner).collect()
}

#[test]
fn shared_work_keeps_its_order() {
    assert_eq!(map(1000, MIN_BYTES_FOR_THREAD, |index| index), Vec::from_iter(0..1000));
    let until_first = map_until(4, 1000, |index| index, |index| index % 100 == 99);
    assert_eq!(until_first, Vec::from_iter(0..100));
}

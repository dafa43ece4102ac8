//! Work on several threads, with results in order and a bounded number of them waiting.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

/// How far each thread may run ahead of a slow item.
const AHEAD_PER_THREAD: usize = 16;

/// Calls `receive` with `work(0)`, `work(1)` and so on, until it fails or `count` is reached.
///
/// Without a number, there is a thread for each core. The threads are a pool of their own, so
/// the size of an embedder's global pool plays no part.
pub(crate) fn map<T: Send, E>(
    count: usize,
    threads: Option<NonZeroUsize>,
    work: impl Fn(usize) -> T + Sync,
    receive: impl FnMut(usize, T) -> Result<(), E>,
) -> Result<(), E> {
    map_ahead(AHEAD_PER_THREAD, count, threads, work, receive)
}

/// The same, where each thread may run `ahead` of a slow item by so many.
pub(crate) fn map_ahead<T: Send, E>(
    ahead: usize,
    count: usize,
    threads: Option<NonZeroUsize>,
    work: impl Fn(usize) -> T + Sync,
    mut receive: impl FnMut(usize, T) -> Result<(), E>,
) -> Result<(), E> {
    let threads = thread_count(threads).min(count).max(1);
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok();
    let Some(pool) = (count > 1).then(pool).flatten() else {
        // One item is not worth a thread, or the system has none to spare.
        return (0..count).try_for_each(|index| receive(index, work(index)));
    };
    let (work, stopped) = (&work, &AtomicBool::new(false));
    pool.in_place_scope_fifo(|scope| {
        let mut started = (0..count).map(|index| {
            let (sender, result) = mpsc::channel();
            scope.spawn_fifo(move |_| {
                if !stopped.load(Ordering::Relaxed) {
                    sender.send(work(index)).ok();
                }
            });
            (index, result)
        });
        let mut waiting = VecDeque::from_iter(started.by_ref().take(threads * ahead));
        while let Some((index, result)) = waiting.pop_front() {
            // Only work that panics sends nothing, and the scope passes that on.
            let Ok(result) = result.recv() else { break };
            waiting.extend(started.next());
            receive(index, result).inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
        }
        Ok(())
    })
}

pub(super) fn thread_count(given: Option<NonZeroUsize>) -> usize {
    given.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

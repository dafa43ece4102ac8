//! Threads for work that is over in milliseconds. One that cannot be had is done without, so a
//! caller must be ready to do all the work itself.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Builder, Scope};

/// Less YAML than this is read in about the time that a thread takes to start and to end.
const WORTH_A_THREAD: usize = 256 << 10;

/// How many threads can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// `work` for each index below `count`, on two threads if together they read many `bytes`.
pub fn map<T: Send + Sync>(count: usize, bytes: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if bytes < WORTH_A_THREAD {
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
    let serve = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && index < end.load(Ordering::Relaxed)
        {
            if is_last(results[index].get_or_init(|| work(index))) {
                end.fetch_min(index + 1, Ordering::Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        (1..threads.min(count)).for_each(|_| spawn_scoped(scope, serve));
        serve();
    });
    results.into_iter().take(end.into_inner()).filter_map(OnceLock::into_inner).collect()
}

/// Starts `work` on another core.
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    _ = Builder::new().spawn(elsewhere(work));
    thread::yield_now();
}

/// Starts `work` on another core, within `scope`.
pub fn spawn_scoped<'s>(scope: &'s Scope<'s, '_>, work: impl FnOnce() + Send + 's) {
    _ = Builder::new().spawn_scoped(scope, elsewhere(work));
    thread::yield_now();
}

/// Linux may queue a new thread behind its parent for milliseconds although another core is idle,
/// above all in a virtual machine. So the parent yields, and the thread moves itself.
#[cfg(target_os = "linux")]
fn elsewhere(work: impl FnOnce() + Send) -> impl FnOnce() + Send {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    let parents_core = sched_getcpu();
    move || {
        if let Ok(allowed) = sched_getaffinity(None)
            && parents_core < CpuSet::MAX_CPU
        {
            let mut others = allowed;
            others.unset(parents_core);
            _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
        // glibc would otherwise open this thread's heap page by page, with a system call for each.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
        work();
    }
}

#[cfg(not(target_os = "linux"))]
fn elsewhere(work: impl FnOnce() + Send) -> impl FnOnce() + Send {
    work
}

#[test]
fn shared_work_keeps_its_order() {
    assert_eq!(map(1000, WORTH_A_THREAD, |index| index), Vec::from_iter(0..1000));
    let until_first = map_until(4, 1000, |index| index, |index| index % 100 == 99);
    assert_eq!(until_first, Vec::from_iter(0..100));
}

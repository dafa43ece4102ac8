//! Threads for work that is over in milliseconds. One that cannot be had is done without, so a
//! caller must be ready to do all the work itself.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Builder, Scope};

/// Less YAML than this is read in about the time that a thread takes to start and to end.
const WORTH_A_THREAD: usize = 256 << 10;

/// `work` for each index below `count`, on two threads if together they read many `bytes`.
pub fn map<T: Send + Sync>(count: usize, bytes: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if count < 2 || bytes < WORTH_A_THREAD {
        return (0..count).map(work).collect();
    }
    let (next, results) =
        (AtomicUsize::new(0), Vec::from_iter((0..count).map(|_| OnceLock::new())));
    let serve = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(result) = results.get(index)
        {
            result.get_or_init(|| work(index));
        }
    };
    thread::scope(|scope| {
        spawn_scoped(scope, serve);
        serve();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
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
}

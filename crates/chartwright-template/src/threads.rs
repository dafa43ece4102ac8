//! Threads for work that is over in milliseconds. If none can be had, the work is not done, so the
//! caller must be ready to do all of it itself.

use std::thread::{self, Builder, Scope};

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

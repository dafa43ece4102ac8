//! Recursion that follows the input's nesting without overflowing the caller's stack.

const RED_ZONE: usize = 128 * 1024;
const SEGMENT: usize = 1024 * 1024;

/// Runs one level of a recursion, on a fresh stack segment if this one is nearly used up.
#[inline]
pub(crate) fn guarded<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, level)
}

/// Runs the level of a recursion at `depth`, on a fresh stack segment if need be. It is free at
/// ordinary depths, since finding a thread's stack costs system calls.
#[inline]
pub fn guarded_at<T>(depth: usize, level: impl FnOnce() -> T) -> T {
    if depth < 32 { level() } else { guarded(level) }
}

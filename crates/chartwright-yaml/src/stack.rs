//! Recursion that follows the input's nesting without overflowing the caller's stack.

const RED_ZONE: usize = 128 * 1024;
const SEGMENT: usize = 1024 * 1024;

/// Whether the stack can grow. If not, input must be refused before it nests deeply.
pub const GROWS: bool = cfg!(feature = "deep-nesting");

/// What to say of input that is refused because the stack cannot grow.
pub const GROWTH_ADVICE: &str = "more needs the Cargo feature `deep-nesting`";

/// The levels of data that fit on a stack that cannot grow.
pub const FIXED_DATA_DEPTH: usize = 100;

/// The depth that is `wanted`, or at most the one that `fits` if the stack cannot grow.
pub const fn allowed_depth(wanted: usize, fits: usize) -> usize {
    if GROWS || wanted < fits { wanted } else { fits }
}

/// Runs `work` on a new `segment` of stack if fewer than `needed` bytes are left on this one.
#[inline]
#[cfg_attr(not(feature = "deep-nesting"), expect(unused_variables))]
pub fn with_room<T>(needed: usize, segment: usize, work: impl FnOnce() -> T) -> T {
    #[cfg(feature = "deep-nesting")]
    return stacker::maybe_grow(needed, segment, work);
    #[cfg(not(feature = "deep-nesting"))]
    work()
}

/// Runs one level of a recursion, on a fresh stack segment if this one is nearly used up.
#[inline]
pub(crate) fn guarded<T>(level: impl FnOnce() -> T) -> T {
    with_room(RED_ZONE, SEGMENT, level)
}

/// Runs the level of a recursion at `depth`, on a fresh stack segment if need be. It is free at
/// ordinary depths, since finding a thread's stack costs system calls.
#[inline]
pub fn guarded_at<T>(depth: usize, level: impl FnOnce() -> T) -> T {
    if depth < 32 { level() } else { guarded(level) }
}

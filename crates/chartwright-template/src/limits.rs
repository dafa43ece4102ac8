//! Bounds on what a chart may cost.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use chartwright_yaml::stack;

const MIB: usize = 1 << 20;
/// The levels of blocks and calls that fit on a stack that cannot grow.
const FIXED_DEPTH: usize = 200;

/// Bounds on what loading and rendering a chart may cost.
///
/// The defaults are far above what real charts use. Start from them, and set the fields to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deep lists and maps may nest.
    pub data_depth: usize,
    /// How deep blocks, parentheses and calls of `include`, `template` and `tpl` may nest, together.
    pub depth: usize,
    /// How much work one render may do. A step is about one action, or 64 bytes handled.
    pub steps: u64,
    /// How many bytes of values one render may create.
    pub memory: usize,
    /// How many bytes one render may print.
    pub output: usize,
    /// How many bytes one file of a chart may have. Helm has the same default.
    pub file_size: usize,
    /// How many bytes a chart may have in all: its folder's files and what its archives unpack to.
    pub archive_size: usize,
    /// How many different questions one render may put to the caller's `lookup`.
    pub lookups: usize,
    /// How long one render may take, with its waits for the caller. There is no bound by default.
    pub timeout: Option<Duration>,
}

impl Limits {
    /// For charts from strangers: enough for large public charts, and a fraction of the defaults.
    pub fn untrusted() -> Self {
        Self {
            data_depth: 200,
            depth: 2000,
            steps: 20_000_000,
            memory: 128 * MIB,
            output: 16 * MIB,
            file_size: 5 * MIB,
            archive_size: 25 * MIB,
            lookups: 200,
            timeout: Some(Duration::from_secs(10)),
        }
    }

    /// The same, but no deeper than the stack allows.
    pub(crate) fn within_stack(self) -> Self {
        Self {
            data_depth: stack::allowed_depth(self.data_depth, stack::FIXED_DATA_DEPTH),
            depth: stack::allowed_depth(self.depth, FIXED_DEPTH),
            ..self
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            data_depth: 1000,
            depth: 20_000,
            steps: 50_000_000,
            memory: 256 * MIB,
            output: 64 * MIB,
            file_size: 5 * MIB,
            archive_size: 100 * MIB,
            lookups: 10_000,
            timeout: None,
        }
    }
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::data_depth`]
    DataDepth,
    /// [`Limits::depth`]
    Depth,
    /// [`Limits::steps`]
    Steps,
    /// [`Limits::memory`]
    Memory,
    /// [`Limits::output`]
    Output,
    /// [`Limits::file_size`]
    FileSize,
    /// [`Limits::archive_size`]
    ArchiveSize,
    /// [`Limits::lookups`]
    Lookups,
    /// [`Limits::timeout`]
    Timeout,
}

impl Limit {
    /// What went past this limit, and how to raise it.
    pub fn refusal(self, limits: &Limits) -> String {
        let (what, field) = match self {
            Self::DataDepth => (
                format!("data nests more than {} deep, or holds itself", limits.data_depth),
                "data_depth",
            ),
            Self::Depth => {
                (format!("blocks and calls nest more than {} deep", limits.depth), "depth")
            }
            Self::Steps => (format!("the render takes more than {} steps", limits.steps), "steps"),
            Self::Memory => {
                (format!("the render needs more than {} of memory", Size(limits.memory)), "memory")
            }
            Self::Output => {
                (format!("the render prints more than {}", Size(limits.output)), "output")
            }
            Self::FileSize => {
                (format!("the file is larger than {}", Size(limits.file_size)), "file_size")
            }
            Self::ArchiveSize => (
                format!(
                    "the chart, with its archives unpacked, is larger than {}",
                    Size(limits.archive_size)
                ),
                "archive_size",
            ),
            Self::Lookups => {
                (format!("the render makes more than {} lookups", limits.lookups), "lookups")
            }
            Self::Timeout => {
                let time = limits.timeout.unwrap_or_default();
                return format!(
                    "the render takes more than {time:?}; raise the limit with `timeout`"
                );
            }
        };
        if !stack::GROWS && matches!(self, Self::DataDepth | Self::Depth) {
            return format!("{what}; {}", stack::GROWTH_ADVICE);
        }
        let flag = field.replace('_', "-");
        format!("{what}; raise the limit with --max-{flag} or `Limits::{field}`")
    }
}

struct Size(usize);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            bytes if bytes > 0 && bytes % MIB == 0 => write!(f, "{} MiB", bytes / MIB),
            bytes => write!(f, "{bytes} bytes"),
        }
    }
}

/// Stops renders from another thread. Cancelling one clone cancels all.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// One that is not cancelled yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every render that was given it end with an error, now or when it starts.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

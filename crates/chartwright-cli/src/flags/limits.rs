//! The flags that bound what a chart may cost.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use chartwright::{Cancellation, Limits};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Limits (a SIZE is bytes, or ends in K, M or G)")]
pub struct LimitFlags {
    /// How deep blocks and calls of include, template and tpl may nest
    #[arg(long, value_name = "LEVELS", default_value_t = Self::default().max_depth, hide_short_help = true)]
    max_depth: usize,

    /// How deep lists and maps may nest
    #[arg(long, value_name = "LEVELS", default_value_t = Self::default().max_data_depth, hide_short_help = true)]
    max_data_depth: usize,

    /// How much work a render may do; a step is about one action
    #[arg(long, value_name = "STEPS", default_value_t = Self::default().max_steps, hide_short_help = true)]
    max_steps: u64,

    /// How much memory the values of a render may take
    #[arg(long, value_name = "SIZE", default_value_t = Self::default().max_memory, hide_short_help = true)]
    max_memory: Size,

    /// How much a render may print
    #[arg(long, value_name = "SIZE", default_value_t = Self::default().max_output, hide_short_help = true)]
    max_output: Size,

    /// How large a chart's file may be
    #[arg(long, value_name = "SIZE", default_value_t = Self::default().max_file_size, hide_short_help = true)]
    max_file_size: Size,

    /// How large a chart may be in all, as a folder or unpacked
    #[arg(long, value_name = "SIZE", default_value_t = Self::default().max_archive_size, hide_short_help = true)]
    max_archive_size: Size,

    /// How many different questions a render may put to `lookup`, if anything answers
    #[arg(long, value_name = "COUNT", default_value_t = Self::default().max_lookups, hide_short_help = true)]
    max_lookups: usize,

    /// Cancel rendering, and any post-renderer, after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, hide_short_help = true)]
    max_time: Option<Duration>,

    /// Refuse symbolic links that lead out of the chart
    #[arg(long, hide_short_help = true)]
    confine_links: bool,

    /// Follow symbolic links wherever they lead, not only within the chart and its git work tree
    #[arg(long, hide_short_help = true, conflicts_with = "confine_links")]
    follow_links: bool,

    #[arg(skip)]
    deadline: OnceLock<Cancellation>,
}

impl Default for LimitFlags {
    fn default() -> Self {
        let limits = Limits::default();
        Self {
            max_depth: limits.depth,
            max_data_depth: limits.data_depth,
            max_steps: limits.steps,
            max_memory: Size(limits.memory),
            max_output: Size(limits.output),
            max_file_size: Size(limits.file_size),
            max_archive_size: Size(limits.archive_size),
            max_lookups: limits.lookups,
            max_time: None,
            confine_links: false,
            follow_links: false,
            deadline: OnceLock::new(),
        }
    }
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.depth = self.max_depth;
        limits.data_depth = self.max_data_depth;
        limits.steps = self.max_steps;
        limits.memory = self.max_memory.0;
        limits.output = self.max_output.0;
        limits.file_size = self.max_file_size.0;
        limits.archive_size = self.max_archive_size.0;
        limits.lookups = self.max_lookups;
        limits
    }

    pub fn loader(&self) -> chartwright::Loader {
        chartwright::Loader::new()
            .limits(self.limits())
            .confine_links(self.confine_links)
            .follow_links(self.follow_links)
    }

    /// Is cancelled when `--max-time` has passed, counted from the first call.
    pub fn deadline(&self) -> Cancellation {
        let start = || {
            let deadline = Cancellation::new();
            if let Some(time) = self.max_time {
                let switch = deadline.clone();
                thread::spawn(move || {
                    thread::sleep(time);
                    switch.cancel();
                });
            }
            deadline
        };
        self.deadline.get_or_init(start).clone()
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.ok_or("give a number of seconds, such as 30 or 0.5")
}

#[derive(Clone, Copy, Debug)]
struct Size(usize);

impl std::str::FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (digits, unit) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let units = ["", "K", "M", "G"];
        let power = units
            .iter()
            .position(|known| unit.trim_end_matches(['i', 'B']).eq_ignore_ascii_case(known));
        let bytes =
            power.and_then(|power| digits.parse::<usize>().ok()?.checked_mul(1 << (10 * power)));
        bytes.map(Self).ok_or("give a size such as 500M")
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            bytes if bytes.is_multiple_of(1 << 20) => write!(f, "{}M", bytes >> 20),
            bytes => write!(f, "{bytes}"),
        }
    }
}

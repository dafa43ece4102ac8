//! `--fix`, `--unsafe-fixes` and `--diff`.

#[derive(clap::Args)]
#[command(next_help_heading = "Fix", group = clap::ArgGroup::new("fixing").multiple(true))]
pub struct FixFlags {
    /// Edit the files to cure what can be cured, and report what is left
    #[arg(long, group = "fixing")]
    pub fix: bool,

    /// Print those edits as a diff in place of the report, and write nothing
    #[arg(long, group = "fixing", conflicts_with = "output")]
    pub diff: bool,

    /// Also make the edits that guess at what was meant, such as the nearest spelling of a key
    #[arg(long, requires = "fixing")]
    pub unsafe_fixes: bool,
}

impl FixFlags {
    pub fn is_asked_for(&self) -> bool {
        self.fix || self.diff
    }
}

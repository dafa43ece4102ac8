//! The rules of a `.helmignore` file.

use crate::glob::Glob;
use crate::{Error, ErrorKind, Location, Result};

/// Helm tries each pattern on this name, and notices only the faults that the match runs into.
const TRIAL_NAME: &str = "abc";
/// Keeps editors' swap files from being rendered.
const BUILT_IN_RULE: &str = "templates/.?*";
/// Bounds the length of the rules times that of all names, which is the work of matching them.
const MAX_WORK: u64 = 1_000_000_000;
/// Added to the length of each name, for the work that does not depend on it.
const OVERHEAD: usize = 16;

pub(super) struct IgnoreRules {
    rules: Vec<Rule>,
    /// The file that they come from.
    path: String,
    length: usize,
    work: u64,
}

struct Rule {
    glob: Glob,
    /// Unlike git's, a negated rule ignores everything that it does not match.
    negated: bool,
    folders_only: bool,
    whole_path: bool,
}

impl IgnoreRules {
    /// Reads the file at `path`, whose BOM is already cut.
    pub fn parse(path: &str, text: &[u8]) -> Result<Self> {
        let mut rules = vec![Rule::new(BUILT_IN_RULE)];
        let (mut offset, mut length) = (0, 0);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let rule = String::from_utf8_lossy(line);
            let rule = rule.trim();
            if !rule.is_empty() && !rule.starts_with('#') {
                if let Some(fault) = fault_in(rule) {
                    let location = Location::new(path, text, offset, line.len());
                    return Err(Error::new(ErrorKind::Chart, fault).at(location));
                }
                rules.push(Rule::new(rule));
                length += rule.len() + 1;
            }
            offset += line.len();
        }
        Ok(Self { rules, path: path.to_owned(), length, work: 0 })
    }

    /// Whether the entry at `path`, relative to the chart, is left out.
    pub fn ignore(&mut self, path: &str, is_folder: bool) -> Result<bool> {
        self.work += self.length as u64 * (path.len() + OVERHEAD) as u64;
        if self.work > MAX_WORK {
            let message = format!("{} is too long to match against so many files", self.path);
            return Err(Error::new(ErrorKind::Chart, message));
        }
        let base = path.rsplit('/').next().unwrap_or(path);
        Ok(self.rules.iter().any(|rule| {
            let name = if rule.whole_path { path } else { base };
            ((is_folder || !rule.folders_only) && rule.glob.matches(name)) != rule.negated
        }))
    }
}

/// The offset of the first line of a `.helmignore` that leaves out a file, or a folder above it.
pub(crate) fn ignoring_line(text: &[u8], path: &str) -> Option<usize> {
    let folders = || path.match_indices('/').map(|(end, _)| (&path[..end], true));
    let mut end = 0;
    text.split_inclusive(|&byte| byte == b'\n').find_map(|line| {
        end += line.len();
        let mut rules = IgnoreRules::parse("", line).ok()?;
        let mut entries = folders().chain([(path, false)]);
        let ignores =
            entries.any(|(name, is_folder)| rules.ignore(name, is_folder).is_ok_and(|it| it));
        ignores.then_some(end - line.len())
    })
}

fn fault_in(rule: &str) -> Option<&'static str> {
    if rule.contains("**") {
        return Some("`**` is not supported in .helmignore");
    }
    Glob::shell(rule)
        .is_err_and(|sound_part| sound_part.matches(TRIAL_NAME))
        .then_some("this pattern is malformed")
}

impl Rule {
    fn new(rule: &str) -> Self {
        let pattern = rule.strip_prefix('!').unwrap_or(rule);
        let folders_only = pattern.ends_with('/');
        let pattern = pattern.strip_suffix('/').unwrap_or(pattern);
        Self {
            glob: Glob::shell(pattern.strip_prefix('/').unwrap_or(pattern))
                .unwrap_or_else(|_| Glob::nothing()),
            negated: rule.starts_with('!'),
            folders_only,
            whole_path: pattern.contains('/'),
        }
    }
}

#[test]
fn long_rules_are_refused_once_they_have_met_many_files() {
    let rules = format!("x{}", "*a".repeat(500_000));
    let mut rules = IgnoreRules::parse(".helmignore", rules.as_bytes()).unwrap();
    assert!(!rules.ignore("templates/a.yaml", false).unwrap());
    assert!((0..100).any(|_| rules.ignore("templates/a.yaml", false).is_err()));
}

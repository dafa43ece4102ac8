//! The rules of a `.helmignore` file.

use crate::glob::Glob;
use crate::{Error, ErrorKind, Location, Result};

/// Helm tries each pattern on this name, and notices only the faults that the match runs into.
const TRIAL_NAME: &str = "abc";
/// Keeps editors' swap files from being rendered.
const BUILT_IN_RULE: &str = "templates/.?*";

pub(super) struct IgnoreRules(Vec<Rule>);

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
        let mut offset = 0;
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let rule = String::from_utf8_lossy(line);
            let rule = rule.trim();
            if !rule.is_empty() && !rule.starts_with('#') {
                if let Some(fault) = fault_in(rule) {
                    let location = Location::new(path, text, offset, line.len());
                    return Err(Error::new(ErrorKind::Chart, fault).at(location));
                }
                rules.push(Rule::new(rule));
            }
            offset += line.len();
        }
        Ok(Self(rules))
    }

    /// Whether the entry at `path`, relative to the chart, is left out.
    pub fn ignore(&self, path: &str, is_folder: bool) -> bool {
        let base = path.rsplit('/').next().unwrap_or(path);
        self.0.iter().any(|rule| {
            let name = if rule.whole_path { path } else { base };
            ((is_folder || !rule.folders_only) && rule.glob.matches(name)) != rule.negated
        })
    }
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

//! Which findings are reported, and at what level. It is applied once, after all rules.

mod comments;
mod levels;

use foldhash::HashSet;

pub(crate) use self::comments::{heed_comments_on_disk, read_comments};
pub(crate) use self::levels::Levels;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::report::{Allowance, Report};

#[derive(Clone, Debug, Default)]
pub(crate) struct Policy {
    pub allowed: Vec<Code>,
    pub deny_warnings: bool,
    pub levels: Levels,
}

impl Policy {
    pub fn apply(&self, mut report: Report) -> Report {
        let comments = HashSet::from_iter(std::mem::take(&mut report.allowances));
        let main_file = report.files.first().map(String::as_str);
        let kept =
            report.diagnostics.into_iter().filter_map(|it| self.reported(it, main_file, &comments));
        Report { diagnostics: kept.collect(), ..report }.finished()
    }

    /// Allowing one code must not hide a finding of another that it stood for.
    fn reported(
        &self,
        mut diagnostic: Diagnostic,
        main_file: Option<&str>,
        comments: &HashSet<Allowance>,
    ) -> Option<Diagnostic> {
        let consequences = std::mem::take(&mut diagnostic.consequences);
        let candidates = [diagnostic].into_iter().chain(consequences);
        candidates
            .filter(|it| !comments::allow(comments, it))
            .find_map(|it| Some(Diagnostic { severity: self.severity(&it, main_file)?, ..it }))
    }

    fn severity(&self, diagnostic: &Diagnostic, main_file: Option<&str>) -> Option<Severity> {
        let severity = match diagnostic.is_failure {
            true => diagnostic.severity,
            false if self.allowed.contains(&diagnostic.code) => return None,
            false => self.levels.severity(diagnostic, main_file)?,
        };
        let is_denied = self.deny_warnings && severity == Severity::Warning;
        Some(if is_denied { Severity::Error } else { severity })
    }
}

//! Keeps one of the findings that several reports share.

use foldhash::HashMap;

use crate::code::Code;
use crate::diagnostic::Diagnostic;

/// Findings in the order in which they first came, each with the reports that have it.
#[derive(Default)]
pub(super) struct Merged {
    pub findings: Vec<(Diagnostic, Vec<usize>)>,
    known: HashMap<Key, Vec<usize>>,
}

/// What makes two findings the same: one edit cures both.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    code: Code,
    place: Option<(String, usize, usize)>,
    message: String,
}

impl Merged {
    /// Adds the findings of the report with this number. `names` are the words, such as the
    /// release's name, by which the same finding differs from one report to the next.
    pub fn add(&mut self, report: usize, names: &[&str], diagnostics: Vec<Diagnostic>) {
        for diagnostic in diagnostics {
            let alike = self.known.entry(Key::of(&diagnostic, names)).or_default();
            // Those of one report are never the same.
            let same = alike.iter().find(|&&at| self.findings[at].1.last() != Some(&report));
            let Some(&at) = same else {
                alike.push(self.findings.len());
                self.findings.push((diagnostic, vec![report]));
                continue;
            };
            let (kept, reports) = &mut self.findings[at];
            let needs_flags =
                |it: &Diagnostic| it.reproduce.as_ref().is_some_and(|it| !it.is_empty());
            let rank = |it: &Diagnostic| (it.severity, needs_flags(it));
            if diagnostic.severity == kept.severity {
                reports.push(report);
            }
            // A fault that is harmless with some values counts for the releases that it harms.
            if diagnostic.severity < kept.severity {
                *reports = vec![report];
            }
            let mut other = diagnostic;
            if rank(&other) < rank(kept) {
                std::mem::swap(kept, &mut other);
            }
            kept.other_objects.extend(other.object.into_iter().chain(other.other_objects));
        }
    }
}

impl Key {
    fn of(diagnostic: &Diagnostic, names: &[&str]) -> Key {
        let place = diagnostic.location.as_ref().map(|it| (it.file.clone(), it.line, it.column));
        let object = diagnostic.object.as_deref().unwrap_or_default();
        let message = match (&place, object.split_once('/')) {
            (Some(_), Some((_, name))) => without(&diagnostic.message, name),
            (Some(_), None) => diagnostic.message.clone(),
            (None, _) => format!("{object} {}", diagnostic.message),
        };
        let message = names.iter().fold(message, |message, name| without(&message, name));
        Key { code: diagnostic.code, place, message }
    }
}

/// `text` with a mark for `name` wherever that is not a part of a longer word.
fn without(text: &str, name: &str) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(name).filter(|_| !name.is_empty()) {
        let end = start + name.len();
        if !text[..start].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            kept.extend([&text[done..start], "\0"]);
            done = end;
        }
    }
    kept + &text[done..]
}

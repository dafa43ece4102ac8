//! What a finding rests on, and which of two findings on one line is kept.

use foldhash::{HashMap, HashSet};

use super::Diagnostic;
use crate::code::{Code, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// What the release rendered to, or its values.
    Release,
    /// A reading of the templates. The fault affects this release.
    Templates,
    /// The same, but only other values would show the fault.
    OtherValues,
}

impl Diagnostic {
    /// Marks a finding that comes from reading the templates. It is a note if it does no harm yet.
    pub(crate) fn in_templates(mut self, affects_release: bool) -> Diagnostic {
        self.basis = Basis::Templates;
        if !affects_release {
            (self.basis, self.severity) = (Basis::OtherValues, Severity::Note);
            self.notes.push(HARMLESS.to_owned());
        }
        self
    }

    /// Whether only other values would show the fault.
    pub(crate) fn is_latent(&self) -> bool {
        self.basis == Basis::OtherValues
    }

    /// A latent finding as an exploration reports it, for which any values count.
    pub(crate) fn for_any_values(mut self) -> Diagnostic {
        self.notes.retain(|it| it != HARMLESS);
        Diagnostic { severity: self.code.severity(), ..self }
    }
}

const HARMLESS: &str = "it does no harm with these values; `--explore` makes it a warning";

/// Drops what a reading of the templates found on the line of another fault. What a render shows is
/// more certain.
pub(crate) fn drop_repeats(diagnostics: &mut Vec<Diagnostic>) {
    let line = |it: &Diagnostic| it.location.as_ref().map(|it| (it.file.clone(), it.line));
    let shown = diagnostics.iter().filter(|it| it.basis == Basis::Release);
    let shown = HashSet::from_iter(shown.filter(|it| it.severity != Severity::Note).map(line));
    let mut taken = shown.clone();
    let repeats = diagnostics.extract_if(.., |it| {
        // A lost line break shows on the next line.
        let is_of_break = matches!(it.code, Code::JoinedLines | Code::MissingSeparator);
        let below = line(it).map(|(file, line)| (file, line + 1)).filter(|_| is_of_break);
        let shows_below = below.is_some() && shown.contains(&below);
        it.basis != Basis::Release && (shows_below || !taken.insert(line(it)))
    });
    let repeats = HashMap::from_iter(repeats.map(|it| (line(&it), it)));
    for kept in diagnostics.iter_mut().filter(|it| it.basis == Basis::Release) {
        repeats.get(&line(kept)).into_iter().for_each(|repeat| kept.borrow_fix(repeat));
    }
}

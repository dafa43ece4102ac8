//! A finding of `check` in the protocol's terms, in a file that the editor can open.

use std::collections::HashMap;
use std::path::PathBuf;

use chartwright_check::{Code, Diagnostic, Location, Severity};
use chartwright_project::Place;
use chartwright_test::internal::{FaultKind, SuiteFault};
use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, NumberOrString, Url,
};

use crate::documents::Documents;
use crate::text::Text;
use crate::workspace::{Checked, NOT_FETCHED};

const SOURCE: &str = "chartwright";

pub(crate) struct Finding {
    pub uri: Url,
    pub shown: lsp_types::Diagnostic,
    /// Whether its code is an error by default, and so is found by the first pass.
    pub is_of_first_pass: bool,
    /// As `check` gave it, if it has edits to try.
    pub fixable: Option<Box<Diagnostic>>,
}

pub(super) struct Converter<'c> {
    documents: &'c Documents,
    /// Where a finding goes that has no file of its own.
    home: Place,
    files: HashMap<PathBuf, Option<(Url, Text)>>,
}

impl<'c> Converter<'c> {
    pub fn new(documents: &'c Documents, home: Place) -> Converter<'c> {
        Converter { documents, home, files: HashMap::new() }
    }

    pub fn all(mut self, checked: &Checked) -> Vec<Finding> {
        match checked {
            Checked::Report(report) => {
                report.diagnostics().iter().filter_map(|it| self.finding(it)).collect()
            }
            Checked::Suite(faults) => faults.iter().filter_map(|it| self.suite_fault(it)).collect(),
        }
    }

    fn finding(&mut self, found: &Diagnostic) -> Option<Finding> {
        if self.is_note_on_closed_declaration(found) {
            return None;
        }
        let own = found.location.as_ref().and_then(|it| self.place(it));
        let mut lines = vec![found.message.clone()];
        // As in an archive.
        let elsewhere = found.location.as_ref().filter(|_| own.is_none());
        lines.extend(elsewhere.map(|location| format!("at {location}")));
        let mut related = Vec::new();
        for remark in &found.related {
            match self.place(&remark.location) {
                Some(location) => related
                    .push(DiagnosticRelatedInformation { location, message: remark.note.clone() }),
                None => lines.push(format!("note: {remark}")),
            }
        }
        lines.extend(found.notes.iter().map(|note| format!("note: {note}")));
        lines.extend(found.help.iter().map(|help| format!("help: {help}")));

        let nearest = || related.first().map(|it| it.location.clone());
        let lsp_types::Location { uri, range } =
            own.or_else(nearest).or_else(|| self.line_of_home(self.home.line))?;
        let is_unused = found.code == Code::UnusedDefault;
        let shown = lsp_types::Diagnostic {
            range,
            severity: Some(match found.severity {
                _ if found.message.contains(NOT_FETCHED) => DiagnosticSeverity::INFORMATION,
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                _ if is_unused => DiagnosticSeverity::HINT,
                _ => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(found.code.name().to_owned())),
            source: Some(SOURCE.to_owned()),
            message: self.documents.with_short_paths(&lines.join("\n")),
            related_information: Some(related).filter(|it| !it.is_empty()),
            tags: is_unused.then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Default::default()
        };
        let is_of_first_pass = found.code.severity() == Severity::Error;
        let fixable = found.fix.is_some().then(|| found.clone().into());
        Some(Finding { uri, shown, is_of_first_pass, fixable })
    }

    /// Every report has those of the whole project, which would bury the findings.
    fn is_note_on_closed_declaration(&self, found: &Diagnostic) -> bool {
        let is_open = |it: &Location| self.documents.at(it.file.as_ref()).is_some();
        found.severity == Severity::Note
            && found.releases.as_ref().is_some_and(Vec::is_empty)
            && !found.location.as_ref().is_some_and(is_open)
    }

    /// A fault in the suite that is the home.
    fn suite_fault(&mut self, fault: &SuiteFault) -> Option<Finding> {
        let (severity, code) = match fault.kind {
            FaultKind::Error => (DiagnosticSeverity::ERROR, "invalid-suite"),
            FaultKind::IgnoredKey => (DiagnosticSeverity::WARNING, "invalid-suite"),
            FaultKind::FailedAssertion => (DiagnosticSeverity::ERROR, "failed-assertion"),
        };
        let lsp_types::Location { uri, range } = self.line_of_home(fault.line)?;
        let shown = lsp_types::Diagnostic {
            range,
            severity: Some(severity),
            code: Some(NumberOrString::String(code.to_owned())),
            source: Some(SOURCE.to_owned()),
            message: self.documents.with_short_paths(&fault.message),
            ..Default::default()
        };
        Some(Finding { uri, shown, is_of_first_pass: false, fixable: None })
    }

    fn place(&mut self, location: &Location) -> Option<lsp_types::Location> {
        let (uri, text) = self.file(location.file.as_str().into())?;
        let mut bytes = text.columns(location.line, location.column..location.end_column);
        // One character is hard to see, and only says where the fault starts.
        if location.end_column <= location.column + 1 {
            bytes.end = text.line(location.line).end;
        }
        Some(lsp_types::Location::new(uri.clone(), text.range(bytes)))
    }

    fn line_of_home(&mut self, line: usize) -> Option<lsp_types::Location> {
        let (uri, text) = self.file(self.home.file.clone())?;
        let bytes = text.line(line);
        let start = bytes.end - text.as_str()[bytes.clone()].trim_start().len();
        Some(lsp_types::Location::new(uri.clone(), text.range(start..bytes.end)))
    }

    fn file(&mut self, path: PathBuf) -> Option<&(Url, Text)> {
        self.files.entry(path).or_insert_with_key(|path| self.documents.file(path)).as_ref()
    }
}

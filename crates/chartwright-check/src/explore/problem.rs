//! A finding in one render. The chart or the changed values may have caused it.

use std::collections::HashSet;

use chartwright::{Error, ErrorKind, Tree};

use super::scenario::Scenario;
use super::trees::json;
use super::trial::{Scope, TemplateName};
use crate::analysis::Analysis;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::finding::{Finding, SourceOfFault, coded};
use crate::rules;

#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub key: ProblemKey,
    /// There is none if the render failed, or if a rule named the source line itself.
    pub finding: Option<Finding>,
    /// Whether only a check of the whole release by all rules shows it.
    pub needs_all_rules: bool,
}

/// What makes two problems the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ProblemKey {
    pub template: TemplateName,
    pub code: Code,
    /// The field without its indexes, or the place in the sources.
    pub place: String,
    /// The line of output. It tells apart the branches that write one field.
    pub line: String,
}

/// A problem that is not yet confirmed, with the smallest scenario that showed it.
pub(super) struct Candidate {
    pub scenario: Scenario,
    pub problem: Problem,
}

impl Candidate {
    /// How many charts lie above that of its template.
    pub fn depth(&self) -> usize {
        self.problem.key.template.matches("/charts/").count()
    }
}

impl ProblemKey {
    /// Whether both are the same but for the text that was printed.
    pub fn is_like(&self, other: &ProblemKey) -> bool {
        (&self.template, self.code, &self.place) == (&other.template, other.code, &other.place)
    }
}

impl Problem {
    /// What the API server says to each object.
    pub fn of_validation(analysis: &Analysis) -> Vec<Problem> {
        let findings = analysis.validation().iter().cloned().map(coded);
        findings.filter_map(|it| Problem::of_finding(it, analysis)).collect()
    }

    /// What the other rules find in each object by itself.
    pub fn of_each_object(analysis: &Analysis) -> Vec<Problem> {
        Problem::beyond_validation(rules::run_on_each_object(analysis), analysis)
    }

    /// What the rest of the registry finds.
    pub fn of_other_rules(analysis: &Analysis) -> Vec<Problem> {
        let (placed, findings) = rules::run(analysis);
        let mut problems = Problem::beyond_validation(findings, analysis);
        problems.iter_mut().for_each(|it| it.needs_all_rules = !it.is_in_one_object());
        problems.extend(placed.iter().filter_map(Problem::of_diagnostic));
        problems
    }

    fn beyond_validation(findings: Vec<Finding>, analysis: &Analysis) -> Vec<Problem> {
        let identity = |it: &Finding| (it.code, it.object.clone(), it.field.clone());
        let validated = analysis.validation().iter().map(|it| identity(&coded(it.clone())));
        let validated: HashSet<_> = validated.collect();
        let findings = findings.into_iter().filter(|it| !validated.contains(&identity(it)));
        findings.filter_map(|it| Problem::of_finding(it, analysis)).collect()
    }

    /// A variable may come from another object.
    fn is_in_one_object(&self) -> bool {
        let code = self.key.code;
        self.is_misprint() || code.is_runtime() && code != Code::UnexpandedVariable
    }

    /// Whether a value was printed in a form that nobody wants.
    pub fn is_misprint(&self) -> bool {
        use Code::*;
        matches!(self.key.code, ExponentNumber | GoNotation | FormatError | UnexpandedTemplate)
    }

    fn of_finding(finding: Finding, analysis: &Analysis) -> Option<Problem> {
        let span = finding.span.filter(|_| is_reported(finding.code))?;
        let manifest = analysis.rendering()?.manifest(span.input)?;
        let text = manifest.text();
        let start = text.get(..span.start)?.rfind('\n').map_or(0, |newline| newline + 1);
        let key = ProblemKey {
            template: manifest.source().into(),
            code: finding.code,
            place: finding.field.as_deref().unwrap_or_default().replace(char::is_numeric, ""),
            line: text[start..].lines().next().unwrap_or_default().to_owned(),
        };
        Some(Problem { key, finding: Some(finding), needs_all_rules: false })
    }

    /// `None` for one that is about a flag.
    pub fn of_diagnostic(diagnostic: &Diagnostic) -> Option<Problem> {
        let is_wanted = is_reported(diagnostic.code) && !diagnostic.is_failure;
        let at = diagnostic.location.as_ref().filter(|it| is_wanted && !it.is_flag)?;
        let place = format!("{}:{}", at.file, at.line);
        let key =
            ProblemKey { template: "".into(), code: diagnostic.code, place, line: String::new() };
        Some(Problem { key, finding: None, needs_all_rules: true })
    }

    /// `None` if the chart or its schema refused the values, or if a limit was reached.
    pub fn of_error(error: &Error) -> Option<Problem> {
        let (code, place, line) = match error.kind() {
            ErrorKind::Template => (Code::RenderFailed, error.location()?.to_string(), ""),
            ErrorKind::Manifest => {
                let line = error.location().map_or("", |it| it.excerpt.as_str());
                (Code::InvalidYaml, String::new(), line)
            }
            _ => return None,
        };
        let key =
            ProblemKey { template: error.template()?.into(), code, place, line: line.to_owned() };
        Some(Problem { key, finding: None, needs_all_rules: false })
    }

    /// The cheapest trial that shows it.
    pub fn scope(&self) -> Scope {
        if self.needs_all_rules { Scope::AllRules } else { Scope::of(&self.key.template) }
    }

    /// Whether the render failed.
    pub fn is_failure(&self) -> bool {
        self.finding.is_none() && !self.needs_all_rules
    }

    /// Whether it only says what could not be checked.
    pub fn is_note(&self) -> bool {
        self.key.code.severity() == Severity::Note
    }

    /// Whether it is about the form of the output, which no choice of values should be able to break.
    pub fn is_structural(&self) -> bool {
        use Code::*;
        matches!(
            self.key.code,
            RenderFailed
                | InvalidYaml
                | NotAnObject
                | UnservedApi
                | UnknownField
                | DuplicateKey
                | WrongType
                | JoinedItems
        )
    }

    pub fn is_misplaced(&self) -> bool {
        self.finding
            .as_ref()
            .is_some_and(|it| matches!(it.at_fault, SourceOfFault::Misplaced { .. }))
    }

    /// Whether a map was printed in Go's notation because `toYaml` is missing.
    pub fn is_raw_map(&self) -> bool {
        self.key.code == Code::WrongType && self.key.line.contains("map[")
    }

    /// Whether a list of two was printed as `[a b]`, which YAML reads as one item.
    pub fn is_raw_list(&self) -> bool {
        let list = self.key.line.split_once(": [").and_then(|it| it.1.strip_suffix(']'));
        list.is_some_and(|it| it.trim().contains(' ') && !it.contains([',', '"', '\'', '{']))
    }

    /// Whether the error of `fromYaml` was printed as if it were the map.
    pub fn is_unread_map(&self) -> bool {
        self.key.code == Code::FormatError && self.key.place.ends_with(".Error")
    }

    pub fn starts_with_raw_map(&self) -> bool {
        self.key.line.trim_start().starts_with("map[")
    }

    /// Whether a number or a boolean was made into text.
    pub fn quotes(&self, value: &Tree) -> bool {
        let is_scalar = value.as_f64().is_some() || value.as_bool().is_some();
        let text = json(value);
        is_scalar
            && ['"', '\'']
                .iter()
                .any(|mark| self.key.line.ends_with(&format!("{mark}{text}{mark}")))
    }

    /// Whether a switch was printed without quotes where any text would do.
    pub fn is_unquoted_switch(&self) -> bool {
        let ProblemKey { code, place, line, .. } = &self.key;
        let is_free_text = place.ends_with("].value")
            || ["annotations", "labels", "data", "stringData"].iter().any(|it| place.contains(it));
        *code == Code::WrongType
            && is_free_text
            && (line.ends_with(" true") || line.ends_with(" false"))
    }
}

/// Of the notes, only those count that name an object or a rule that was left unchecked.
fn is_reported(code: Code) -> bool {
    match code {
        // Whoever switches an autoscaler on also sets the requests.
        Code::MissingRequest => false,
        // These depend on the cluster's volumes.
        Code::IgnoredVolume | Code::StrandedVolume => false,
        Code::MissingCrd | Code::UncheckedRule => true,
        _ => code.severity() != Severity::Note,
    }
}

//! Findings as a compiler prints them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use chartwright_kube::phrases::counted;
use chartwright_yaml::terminal::{escape_controls, escape_excerpt, escape_line};

use super::{Report, fixes};
use crate::code::Severity;
use crate::diagnostic::{Diagnostic, Location, Related};

/// More notes than this would push a repository's errors out of sight.
const MOST_FULL_NOTES: usize = 10;

pub(super) fn report(report: &Report, styled: bool) -> String {
    let has_many_notes =
        report.releases.is_some() && report.count(Severity::Note) > MOST_FULL_NOTES;
    let findings = report.diagnostics.iter().map(|it| match it.severity {
        Severity::Note if has_many_notes => in_one_line(it, styled) + "\n",
        _ => it.with_hint(fixes::hint(it), styled) + "\n\n",
    });
    let hint = "each note is in full in `--output json`, and when you check its chart alone\n\n";
    let findings = findings.chain(has_many_notes.then(|| hint.to_owned()));
    let coverage = report.coverage.iter().map(|reach| format!("; {reach}"));
    let fixable = fixes::summary(report).map(|fixable| format!("; {fixable}"));
    findings
        .chain([format!("{}\n{}", extent(report), summary(report))])
        .chain(coverage)
        .chain(fixable)
        .chain(["\n".to_owned()])
        .collect()
}

fn in_one_line(note: &Diagnostic, styled: bool) -> String {
    let place = match &note.location {
        Some(it) if !it.is_flag => Some(format!("{}:{}:{}", it.file, it.line, it.column)),
        _ => releases(note),
    };
    let text = place.into_iter().chain([note.message.clone()]).collect::<Vec<_>>().join(": ");
    let title = Level::NOTE.primary_title(escape_line(&text)).id(note.code.name());
    renderer(styled).render(&[Group::with_title(title)])
}

fn renderer(styled: bool) -> Renderer {
    if styled { Renderer::styled() } else { Renderer::plain() }
}

/// Such as "2 releases, 9 objects checked".
pub(super) fn extent(report: &Report) -> String {
    let releases = report.releases.as_ref().map(|it| counted(it.len(), "release") + ", ");
    format!("{}{}", releases.unwrap_or_default(), report.objects)
}

pub(super) fn summary(report: &Report) -> String {
    let counts =
        [Severity::Error, Severity::Warning, Severity::Note].map(|it| (report.count(it), it));
    let found = counts.into_iter().filter(|(count, _)| *count > 0);
    let found: Vec<_> = found.map(|(count, level)| counted(count, &level.to_string())).collect();
    let found = if found.is_empty() { "nothing found".to_owned() } else { found.join(", ") };
    match report.in_baseline() {
        0 => found,
        count => format!("{found}; {count} in the baseline"),
    }
}

impl Diagnostic {
    /// The finding as a compiler would print it. With `styled`, the text has ANSI colours.
    pub fn to_text(&self, styled: bool) -> String {
        self.with_hint(None, styled)
    }

    fn with_hint(&self, hint: Option<String>, styled: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(
            level.primary_title(escape_controls(&self.message)).id(self.code.name()),
        );
        if let Some(location) = &self.location {
            group = with_place(group, location, self.label.as_deref());
        }
        let object = self.object.iter().map(|object| format!("in {object}"));
        let related = self.related.iter().map(Related::to_string);

        let notes =
            object.chain(related).chain(self.notes.iter().cloned()).chain(reproduction(self));
        let notes = notes.chain(releases(self));
        let plain = |text: &str| escape_controls(text).into_owned();
        group = group.elements(notes.map(|note| Level::NOTE.message(plain(&note))));
        group = group.elements(self.help.iter().map(|help| Level::HELP.message(plain(help))));
        group = group.elements(hint.map(|hint| Level::NOTE.message(hint)));
        renderer(styled).render(&[group])
    }
}

pub(super) fn reproduction(diagnostic: &Diagnostic) -> Option<String> {
    let flags = diagnostic.reproduce.as_ref().filter(|flags| !flags.is_empty())?;
    let words: Vec<_> = flags.iter().map(|word| for_a_shell(word)).collect();
    Some(format!("reproduce it with {}", words.join(" ")))
}

/// Names the first few releases that have a finding.
pub(super) fn releases(diagnostic: &Diagnostic) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let all = diagnostic.releases.as_deref()?;
    let named = all[..all.len().min(MOST_NAMED)].join(", ");
    match all.len() {
        0 => None,
        1 => Some(format!("in the release {named}")),
        count @ ..=MOST_NAMED => Some(format!("in {count} releases: {named}")),
        count => Some(format!("in {count} releases: {named} and {} more", count - MOST_NAMED)),
    }
}

fn for_a_shell(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_ascii_alphanumeric() || "-_=./:".contains(it));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn with_place<'a>(group: Group<'a>, location: &'a Location, label: Option<&'a str>) -> Group<'a> {
    let file = escape_line(&location.file);
    if location.is_flag {
        return group.element(Origin::path(file));
    }
    let Some(excerpt) = &location.excerpt else {
        return group.element(Origin::path(file).line(location.line).char_column(location.column));
    };
    let (text, underline) = escape_excerpt(&excerpt.text, excerpt.underline.clone());
    let annotation = AnnotationKind::Primary.span(underline).label(label.map(escape_line));
    group.element(Snippet::source(text).path(file).line_start(location.line).annotation(annotation))
}

//! Definitions and references.

use std::ops::Range;

use chartwright_yaml::PathStep;

use super::index::{FileKind, Index, Role, Span, Symbol, fits_pattern};
use super::syntax::actions::actions;
use super::syntax::variables::Variables;
use super::{Location, Snapshot};

/// For a value, its default and then the keys that override that in the chosen release.
pub fn definition(snapshot: &Snapshot<'_>, cursor: usize) -> Vec<Location> {
    let Some(index) = Index::new(snapshot) else { return Vec::new() };
    let spans = match index.symbol_at(cursor) {
        Some((_, Symbol::Template(names))) => names
            .iter()
            .flat_map(|it| index.template_names(it, Role::Defines).into_iter().next())
            .collect(),
        Some((own, Symbol::Value(paths))) => {
            let declared = |path: &[PathStep]| declarations(&index, path, own);
            // What no file declares may belong in a map that one does.
            let mut nearest = (0..paths[0].len()).map(|cut| {
                Vec::from_iter(
                    paths.iter().flat_map(|it| declared(&it[..it.len().saturating_sub(cut)])),
                )
            });
            nearest.find(|it| !it.is_empty()).unwrap_or_default()
        }
        None => variable(snapshot.text, cursor)
            .into_iter()
            .take(1)
            .map(|it| Span::new(index.current, it))
            .collect(),
    };
    locate(&index, spans)
}

fn declarations(index: &Index, path: &[PathStep], own: Span) -> Vec<Span> {
    let mut spans = index.declarations(path);
    if spans.contains(&own) {
        // From an override the way leads to the default, and from that to nothing further.
        spans.retain(|it| index.files[it.file].kind == FileKind::Defaults);
        if spans.len() > 1 {
            spans.retain(|it| *it != own);
        }
    } else if spans.iter().any(|it| index.files[it.file].kind != FileKind::OtherValues) {
        spans.retain(|it| index.files[it.file].kind != FileKind::OtherValues);
    }
    if spans.is_empty() {
        spans
            .extend(index.mentions(path).filter(|it| it.role == Role::Describes).map(|it| it.span));
    }
    spans
}

/// In the order of the files.
pub fn references(snapshot: &Snapshot<'_>, cursor: usize, with_definitions: bool) -> Vec<Location> {
    let Some(index) = Index::new(snapshot) else { return Vec::new() };
    let is_wanted = |role| with_definitions || !matches!(role, Role::Defines | Role::Describes);
    let mut spans: Vec<Span> = match index.symbol_at(cursor) {
        Some((_, Symbol::Template(names))) => {
            let written =
                index.facts.names.iter().filter(|it| names.contains(&it.1) && is_wanted(it.2));
            let is_specific = |pattern: &str| {
                pattern.len() > 3 && names.iter().any(|it| fits_pattern(it, pattern))
            };
            let computed = index.facts.computed_names.iter().filter(|it| is_specific(&it.1));
            written.map(|it| it.0).chain(computed.map(|it| it.0)).collect()
        }
        Some((_, Symbol::Value(paths))) => {
            let mentions = paths.iter().flat_map(|it| index.mentions(it));
            mentions.filter(|it| is_wanted(it.role)).map(|it| it.span).collect()
        }
        None => {
            let mentions =
                variable(snapshot.text, cursor).into_iter().skip(usize::from(!with_definitions));
            mentions.map(|it| Span::new(index.current, it)).collect()
        }
    };
    spans.sort_by_key(|it| (&index.files[it.file].path, it.start));
    locate(&index, spans)
}

/// The declaration of the variable at a cursor, and then its uses. None has its `$`.
pub(super) fn variable(text: &str, cursor: usize) -> Vec<Range<usize>> {
    let variables = Variables::new(text, &actions(text), cursor);
    let found = variables.at(cursor).or_else(|| variables.at(cursor.checked_sub(1)?));
    let Some((_, declaration)) = found else { return Vec::new() };
    variables.mentions_of(&declaration).map(|it| it.start + 1..it.end).collect()
}

fn locate(index: &Index, mut spans: Vec<Span>) -> Vec<Location> {
    let mut seen = std::collections::HashSet::new();
    spans.retain(|it| seen.insert(*it));
    spans.into_iter().map(|it| index.locate(it)).collect()
}

//! Definitions and references.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use chartwright_yaml::PathStep;

use super::index::{FileKind, Index, Role, Span, Symbol, fits_pattern};
use super::syntax::actions::actions;
use super::syntax::variables::Variables;
use super::{Location, Snapshot};

/// For a value, its default and then the keys that override that in the chosen release.
pub fn definition(snapshot: &Snapshot<'_>) -> Vec<Location> {
    let Some(index) = Index::new(snapshot) else { return Vec::new() };
    let spans: Vec<Span> = match index.symbol_at(snapshot.cursor) {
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
        None => variable(snapshot.text, snapshot.cursor)
            .into_iter()
            .take(1)
            .map(|it| Span::new(index.current, it))
            .collect(),
    };
    let mut seen = HashSet::new();
    spans.into_iter().filter(|it| seen.insert(*it)).map(|it| index.locate(it)).collect()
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

pub struct Reference {
    pub location: Location,
    /// Whether it is a key of a values file or a schema, a `define`, or a variable's declaration.
    pub is_declaration: bool,
}

pub fn references(snapshot: &Snapshot<'_>) -> Vec<Reference> {
    let Some(index) = Index::new(snapshot) else { return Vec::new() };
    let mentions: BTreeMap<Span, Role> = match index.symbol_at(snapshot.cursor) {
        Some((_, Symbol::Template(names))) => {
            let written = index.facts.names.iter().filter(|it| names.contains(&it.1));
            let is_specific = |pattern: &str| {
                pattern.len() > 3 && names.iter().any(|it| fits_pattern(it, pattern))
            };
            let computed = index.facts.computed_names.iter().filter(|it| is_specific(&it.1));
            let computed = computed.map(|it| (it.0, Role::UsesIndirectly));
            written.map(|it| (it.0, it.2)).chain(computed).collect()
        }
        Some((_, Symbol::Value(paths))) => {
            paths.iter().flat_map(|it| index.mentions(it)).map(|it| (it.span, it.role)).collect()
        }
        None => {
            let mentions = variable(snapshot.text, snapshot.cursor).into_iter();
            let roles = [Role::Defines].into_iter().chain(std::iter::repeat(Role::Uses));
            mentions.map(|it| Span::new(index.current, it)).zip(roles).collect()
        }
    };
    let reference = |(span, role)| Reference {
        location: index.locate(span),
        is_declaration: matches!(role, Role::Defines | Role::Describes),
    };
    mentions.into_iter().map(reference).collect()
}

/// The declaration of the variable at a cursor, and then its uses. None has its `$`.
pub(super) fn variable(text: &str, cursor: usize) -> Vec<Range<usize>> {
    let variables = Variables::new(text, &actions(text), cursor);
    let found = variables.at(cursor).or_else(|| variables.at(cursor.checked_sub(1)?));
    let Some((_, declaration)) = found else { return Vec::new() };
    variables.mentions_of(&declaration).map(|it| it.start + 1..it.end).collect()
}

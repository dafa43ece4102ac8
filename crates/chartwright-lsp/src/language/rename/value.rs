//! Which keys go together when a value is renamed, and what forbids that.

use std::collections::BTreeSet;

use chartwright_yaml::{Document, KeyPath, PathStep};

use super::{Refusal, check_editable, indirect};
use crate::language::index::paths::{dotted, is_same_key, is_within, overlap};
use crate::language::index::{Index, KeyMention, Role, Span, Use};
use crate::language::syntax::is_field_name;
use crate::language::syntax::outline::ANY;

/// At the top of a chart's values these mean something to Helm.
const RESERVED: [&str; 7] = ["global", "tags", "exports", "AsMap", "PathValue", "Table", "YAML"];

pub(super) fn mentions(
    index: &Index,
    paths: Vec<KeyPath>,
    old: &str,
    new: Option<&str>,
) -> Result<BTreeSet<Span>, Refusal> {
    let all = &index.facts.paths;
    let named = Vec::from_iter(index.facts.keys.iter().filter(|it| all[it.path].last_key() == old));
    let paths = together(index, &named, paths);
    let is_renamed = |it: &KeyMention| paths.iter().any(|path| is_same_key(&all[it.path], path));
    let spans = BTreeSet::from_iter(named.iter().filter(|it| is_renamed(it)).map(|it| it.span));
    for path in &paths {
        check_name(index, path, old)?;
        check_uses(index, path)?;
    }
    let mentions = || index.facts.keys.iter().filter(|it| spans.contains(&it.span));
    if let Some(mention) = mentions().find(|it| it.role == Role::UsesIndirectly) {
        return Err(indirect(index, old, mention.span));
    }
    check_editable(index, &spans, old)?;
    for mention in mentions() {
        let place = || index.place(mention.span);
        if !is_renamed(mention) {
            let other = dotted(&all[mention.path]);
            return Err(format!(
                "`{old}` at {} also stands for `{other}`: rename it there to change both",
                place()
            ));
        }
        if index.facts.foreign_keys.contains(&mention.span) {
            return Err(format!(
                "`{old}` at {} also reads a map that is no part of the values",
                place()
            ));
        }
    }
    if let Some(new) = new {
        check_spelling(index, &spans, new)?;
        for path in &paths {
            let renamed = KeyPath::from(&path[..path.len() - 1]).with_keys([new]);
            check_name(index, &renamed, new)?;
            if let Some(clash) = index.mentions(&renamed).next() {
                return Err(format!(
                    "`{}` is in use already, at {}",
                    dotted(&renamed),
                    index.place(clash.span)
                ));
            }
        }
    }
    Ok(spans)
}

/// Adds the same key in each item that one loop reads, and under each alias of its chart.
fn together(index: &Index, named: &[&KeyMention], paths: Vec<KeyPath>) -> BTreeSet<KeyPath> {
    let (all, mut found, mut pending) = (&index.facts.paths, BTreeSet::new(), paths);
    let looped =
        BTreeSet::from_iter(named.iter().map(|it| &all[it.path]).filter(|it| it.contains(&ANY)));
    let charts = || index.charts.iter().zip(&all.sections);
    while let Some(path) = pending.pop() {
        if found.contains(&path) {
            continue;
        }
        pending.extend(looped.iter().filter(|it| overlap(it, &path)).map(|it| (*it).clone()));
        for (chart, section) in charts() {
            let Some(below) = path.below(&all[*section]).filter(|it| !it.is_empty()) else {
                continue;
            };
            let aliases = charts().filter(|(it, _)| it.chart.path() == chart.chart.path());
            pending.extend(aliases.map(|(_, section)| all.join(*section, below)));
        }
        found.insert(path);
    }
    found
}

fn check_name(index: &Index, path: &[PathStep], name: &str) -> Result<(), Refusal> {
    for section in index.facts.paths.sections.iter().map(|it| &index.facts.paths[*it]) {
        if is_same_key(section, path) {
            return Err(format!(
                "`{name}` is the name of a subchart: change its `alias` in Chart.yaml"
            ));
        }
        let first = path
            .strip_prefix(&section[..])
            .and_then(|below| Some((below.first()?.key()?, below.len())));
        if let Some((key, length)) = first
            && (RESERVED.contains(&key) && length == 1
                || key == "tags" && length == 2 && index.charts.len() > 1)
        {
            return Err(format!("Helm gives `{key}` a meaning of its own"));
        }
    }
    Ok(())
}

/// The key must not reach the output, nor be found by a name that is not written out.
fn check_uses(index: &Index, path: &KeyPath) -> Result<(), Refusal> {
    let (all, name) = (&index.facts.paths, dotted(path));
    // Each subchart's values hold the globals too.
    let is_global = path.first().and_then(PathStep::key) == Some("global");
    for &(outer, usage, span) in &index.facts.uses {
        let is_around = all[outer].len() < path.len() && is_within(path, &all[outer]);
        let is_parent = is_around && all[outer].len() + 1 == path.len();
        let what = match usage {
            Use::Whole if is_around || is_global && all.sections.contains(&outer) => {
                "is printed or passed on whole"
            }
            Use::Keys if is_parent => "is looped over with its keys",
            Use::ComputedKey if is_parent => "is asked for a computed key",
            Use::Imported if is_within(path, &all[outer]) || is_within(&all[outer], path) => {
                "is imported"
            }
            _ => continue,
        };
        let (outer, place) = (dotted(&all[outer]), index.place(span));
        return Err(format!(
            "renaming `{name}` may change the output: `{outer}` {what}, at {place}"
        ));
    }
    Ok(())
}

fn check_spelling(index: &Index, spans: &BTreeSet<Span>, new: &str) -> Result<(), Refusal> {
    let is_plain = new.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
    if !is_plain || !Document::parse(new).is_ok_and(|it| it.root().as_str() == Some(new)) {
        return Err(format!("YAML would not read `{new}` as a plain key"));
    }
    let mut after_dot =
        spans.iter().filter(|it| index.files[it.file].text[..it.start].ends_with('.'));
    match after_dot.next().filter(|_| !is_field_name(new)) {
        Some(span) => {
            Err(format!("`{new}` cannot follow a dot, as it would at {}", index.place(*span)))
        }
        None => Ok(()),
    }
}

//! Renaming a value, a named template or a variable, so that the output stays the same.
//!
//! The index shows that for every branch, or the rename is refused with the reason. The caller then
//! holds the edits against real renders, with [`changed_output`].

mod unread;
mod value;

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::SystemTime;

use chartwright::ReleaseBuilder;
use chartwright::internal::ReleaseBuilderInternals;

pub use self::unread::may_set_key;
use super::index::{Index, Role, Span, Symbol, TemplateKind, fits_pattern};
use super::navigation::variable;
use super::syntax::actions::{TokenKind, actions};
use super::syntax::variables::Variables;
use super::syntax::{is_field_name, touches};
use super::{Location, Snapshot};

/// What to tell the user.
type Refusal = String;

pub struct Renaming {
    /// The name at the cursor.
    pub name: Range<usize>,
    pub is_value: bool,
    /// Where to write the new name.
    pub places: Vec<Location>,
}

/// The name at the cursor, if some other name could take its place.
pub fn renamable(snapshot: &Snapshot<'_>) -> Result<Range<usize>, Refusal> {
    Ok(plan(snapshot, None)?.name)
}

pub fn rename(snapshot: &Snapshot<'_>, new: &str) -> Result<Renaming, Refusal> {
    plan(snapshot, Some(new))
}

fn plan(snapshot: &Snapshot<'_>, new: Option<&str>) -> Result<Renaming, Refusal> {
    let (index, cursor) =
        (Index::new(snapshot).ok_or("the chart cannot be read")?, snapshot.cursor);
    let Some((own, symbol)) = index.symbol_at(cursor) else {
        let mentions = variable(snapshot.text, cursor);
        let own = mentions.iter().find(|it| touches(&(it.start - 1..it.end), cursor));
        let own = own.ok_or("only a value, a named template or a variable can be renamed")?.clone();
        new.map_or(Ok(()), |new| check_variable(snapshot.text, &mentions, new))?;
        let places = mentions.into_iter().map(|it| index.locate(Span::new(index.current, it)));
        return Ok(Renaming { name: own, is_value: false, places: places.collect() });
    };
    if let Some(file) = index.facts.unread_file {
        let path = index.short_path(&index.files[file].path);
        return Err(format!(
            "{path} cannot be read to its end, and may use the name: mend it first"
        ));
    }
    if snapshot.release.chart().check_dependencies().is_err() {
        return Err("the chart lacks a dependency, which may use the name".to_owned());
    }
    let old = &snapshot.text[own.range()];
    let new = new.filter(|it| *it != old);
    let is_value = matches!(symbol, Symbol::Value(_));
    let spans = match symbol {
        Symbol::Value(paths) => value::mentions(&index, paths, old, new)?,
        Symbol::Template(_) => template_mentions(&index, old, new)?,
    };
    check_strings(&index, old)?;
    let places = spans.into_iter().map(|it| index.locate(it)).collect();
    Ok(Renaming { name: own.range(), is_value, places })
}

fn template_mentions(
    index: &Index,
    old: &str,
    new: Option<&str>,
) -> Result<BTreeSet<Span>, Refusal> {
    let names = &index.facts.names;
    if let Some((span, ..)) = names.iter().find(|it| it.1 == old && it.2 == Role::UsesIndirectly) {
        return Err(indirect(index, old, *span));
    }
    if !names.iter().any(|it| it.1 == old && it.2 == Role::Defines) {
        return Err(format!("no `define` has the name `{old}`"));
    }
    for name in [Some(old), new].into_iter().flatten() {
        if let Some((span, _)) =
            index.facts.computed_names.iter().find(|it| fits_pattern(name, &it.1))
        {
            let place = index.place(*span);
            return Err(format!("a template's name is computed at {place}, and may be `{name}`"));
        }
    }
    if let Some(new) = new {
        if new.is_empty() || !new.chars().all(|it| it.is_alphanumeric() || "._-/".contains(it)) {
            return Err("a template's name should have only letters, digits and `._-/`".to_owned());
        }
        if let Some((span, ..)) = names.iter().find(|it| it.1 == new) {
            return Err(format!("`{new}` is in use already, at {}", index.place(*span)));
        }
    }
    let spans = names.iter().filter(|it| it.1 == old).map(|it| it.0).collect();
    check_editable(index, &spans, old)?;
    Ok(spans)
}

fn check_editable(index: &Index, spans: &BTreeSet<Span>, old: &str) -> Result<(), Refusal> {
    for span in spans {
        let (file, place) = (&index.files[span.file], || index.place(*span));
        if file.is_in_archive() {
            return Err(format!(
                "`{old}` is also in an archive, which cannot be edited: {}",
                place()
            ));
        }
        if file.text.get(span.range()) != Some(old) {
            return Err(format!("`{old}` is spelt in another way at {}", place()));
        }
    }
    Ok(())
}

fn indirect(index: &Index, old: &str, span: Span) -> Refusal {
    format!(
        "the name `{old}` is made from a string at {}, which may serve other ends too",
        index.place(span)
    )
}

/// The index does not look into a template that is written as a string in another.
fn check_strings(index: &Index, old: &str) -> Result<(), Refusal> {
    let forms = [format!(".{old}"), format!("\"{old}")];
    for template in index.templates.iter().filter(|it| matches!(it.kind, TemplateKind::File { .. }))
    {
        let text = &*index.files[template.file].text;
        let tokens = text
            .contains(old)
            .then(|| actions(text))
            .into_iter()
            .flatten()
            .flat_map(|it| it.tokens);
        for range in tokens.filter(|it| it.kind == TokenKind::String).map(|it| it.content()) {
            let string = &text[range.clone()];
            if super::index::is_for_tpl(string) && forms.iter().any(|it| string.contains(it)) {
                let place = index.place(Span::new(template.file, range));
                return Err(format!("a template inside a string may use `{old}`, at {place}"));
            }
        }
    }
    Ok(())
}

/// Every variable must mean afterwards what it means now.
fn check_variable(text: &str, mentions: &[Range<usize>], new: &str) -> Result<(), Refusal> {
    if !is_field_name(new) {
        return Err(
            "a variable's name has only letters, digits and `_`: leave out the `$`".to_owned()
        );
    }
    let mut renamed = text.to_owned();
    mentions.iter().rev().for_each(|it| renamed.replace_range(it.clone(), new));
    let bindings = |text: &str| Variables::new(text, &actions(text), 0).bindings();
    match bindings(text) == bindings(&renamed) {
        true => Ok(()),
        false => Err(format!("`${new}` is in use already")),
    }
}

/// What differs between the renders of a release before and after some edits, if anything does.
pub fn changed_output(before: &ReleaseBuilder, after: &ReleaseBuilder) -> Option<String> {
    let fixed =
        |it: &ReleaseBuilder| it.clone().quick_secrets().seed(0).now(SystemTime::UNIX_EPOCH);
    // A chart that needs values which this release lacks can still be compared.
    let lenient = |it| fixed(it).skip_schema_validation(true).ignore_failures(true).render_files();
    let (old, new) = match fixed(before).render_files() {
        Ok(old) => (old, fixed(after).render_files()),
        Err(_) => (lenient(before).ok()?, lenient(after)),
    };
    let new = match new {
        Ok(new) if new.len() == old.len() => new,
        Ok(_) => return Some("other templates would run".to_owned()),
        Err(error) => return Some(format!("the render would fail: {}", error.message())),
    };
    let (file, _) = old.iter().zip(&new).find(|(old, new)| old.bytes() != new.bytes())?;
    Some(format!("the output of {} would change", file.name()))
}

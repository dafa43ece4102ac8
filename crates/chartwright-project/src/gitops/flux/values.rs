//! The values of a HelmRelease: those of `valuesFrom` in their order, then its own.

use std::path::PathBuf;

use chartwright::Values;
use chartwright::internal::ValuesInternals;
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::spelling::suggestion;
use chartwright_yaml::{Origin, Tree};

use super::data::{Content, entries};
use super::index::Declared;
use super::placeholders;
use super::sources::Resolver;
use crate::gitops::Field;
use crate::gitops::trees::{at, copy_origins, merge};
use crate::{Gap, Problem, Unknown};

pub(super) struct Merged {
    pub tree: Tree,
    /// The files of the ConfigMaps and Secrets.
    pub files: Vec<PathBuf>,
    pub gaps: Vec<Gap>,
}

/// What a reference leads to.
enum Supplied {
    Text(Tree),
    /// With the reason.
    Unknown(String),
    Nothing,
}

pub(super) fn read(resolver: &Resolver<'_>, release: &Declared) -> Result<Merged, Problem> {
    let own = release.get("spec.values");
    if let Some(other) = own.tree().filter(|it| !it.is_map()) {
        return Err(own.problem(format!("`values` must be a map, not {}", other.describe())));
    }
    let mut own = own.values_tree()?;
    let mut merged = Merged { tree: Tree::empty_map(), files: Vec::new(), gaps: Vec::new() };
    for reference in release.get("spec.valuesFrom").items() {
        let supplied = supplied(resolver, release, reference, &mut merged.files)?;
        let text = match (supplied, reference.get("targetPath").text()) {
            (Supplied::Nothing, _) => continue,
            (Supplied::Text(text), None) => {
                merge(&mut merged.tree, Field::new(&text, &release.files).values_tree()?);
                continue;
            }
            (Supplied::Unknown(reason), None) => {
                let message = format!("{reason}, so the values from it are not known");
                merged.gaps.push(reference.gap(Unknown::Values, message));
                continue;
            }
            (Supplied::Text(text), Some(_)) => text,
            (Supplied::Unknown(reason), Some(path)) => {
                let placeholder = placeholders::text_for(path);
                let message = format!("{reason}, so `{path}` is not known");
                merged.gaps.push(reference.gap(Unknown::Placeholder(placeholder.clone()), message));
                at(reference.origin(), placeholder)
            }
        };
        set_target(&mut merged.tree, &mut own, reference, &text)?;
    }
    merge(&mut merged.tree, own);
    Ok(merged)
}

fn supplied(
    resolver: &Resolver<'_>,
    release: &Declared,
    reference: Field<'_>,
    files: &mut Vec<PathBuf>,
) -> Result<Supplied, Problem> {
    let (kind, name) = (reference.required("kind")?, reference.required("name")?);
    let is_optional = reference.get("optional").is_true();
    let Some(holder) = resolver.index.get(&release.key_of(kind, name)) else {
        let holder = format!("{kind} {}/{name}", release.home());
        return Ok(match resolver.index.maker_of(release, kind, name) {
            Some(maker) => Supplied::Unknown(format!("{holder} is made by its {}", maker.kind())),
            None if is_optional => Supplied::Nothing,
            None => Supplied::Unknown(format!("{holder} is not in the repository")),
        });
    };
    files.extend(holder.files());
    let key = reference.get("valuesKey").text().unwrap_or("values.yaml");
    match entries(holder).filter(|entry| entry.0 == key).last() {
        Some((_, field, Content::Plain(bytes))) => {
            Ok(Supplied::Text(at(field.origin(), &*String::from_utf8_lossy(&bytes))))
        }
        Some(_) => Ok(Supplied::Unknown(format!("{} is encrypted", holder.object))),
        // Another controller fills an object that is applied without data.
        None if entries(holder).next().is_none() => {
            Ok(Supplied::Unknown(format!("{} has no data here", holder.object)))
        }
        None if is_optional => Ok(Supplied::Nothing),
        None => {
            let meant = suggestion(key, entries(holder).map(|entry| entry.0));
            Err(reference
                .get("valuesKey")
                .problem(format!("{} has no key `{key}`{meant}", holder.object)))
        }
    }
}

/// Acts as `--set targetPath=text` on the values so far with the release's `own` over them.
fn set_target(
    merged: &mut Tree,
    own: &mut Tree,
    reference: Field<'_>,
    text: &Tree,
) -> Result<(), Problem> {
    let mut before = merged.clone();
    merge(&mut before, own.clone());
    let (path, content) = (reference.required("targetPath")?, text.as_str().unwrap_or_default());
    let is_quoted = |quote: &char| content.starts_with(*quote) && content.ends_with(*quote);
    let values = Values::new().tree("", [], before.clone()).and_then(|values| {
        if reference.get("literal").is_true() {
            values.set_literal(&format!("{path}={content}"))
        } else if ['"', '\''].iter().any(is_quoted) {
            values.set_string(&format!("{path}={}", content.trim_matches(['"', '\''])))
        } else {
            values.set(&format!("{path}={content}"))
        }
    });
    let values = values.map_err(|_| Problem {
        help: Some(
            "write a comma in the value as `\\,`, or set `literal: true` in Flux 2.9".into(),
        ),
        ..reference
            .get("targetPath")
            .problem(format!("Flux cannot set `{path}`: it reads path and value as `--set` does"))
    })?;
    let mut after = at(Origin::NONE, values.as_map().clone());
    copy_origins(&mut after, &before, Some(text.origin));
    write_through(own, Some(merged), &after);
    *merged = after;
    Ok(())
}

/// Flux's merge shares the maps and lists that only the release's own values have. So there, and
/// only there, a `targetPath` changes those values too, and wins in the end.
fn write_through(own: &mut Tree, earlier: Option<&Tree>, after: &Tree) {
    for (key, value) in own.as_map_mut().into_iter().flatten() {
        let Some(after) = after.get(key) else { continue };
        let earlier = earlier.and_then(|it| it.get(key)).filter(|it| it.is_map());
        let length = |it: &Tree| it.as_list().map(<[Tree]>::len);
        if value.is_map() && earlier.is_some() {
            write_through(value, earlier, after);
        } else if value.is_map() && after.is_map()
            || length(value).is_some_and(|it| Some(it) == length(after))
        {
            *value = after.clone();
        }
    }
}

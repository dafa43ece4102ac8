//! Keys that a Secret or a ConfigMap of the release does not have.

use std::collections::HashMap;

use super::index::Index;
use super::labels::Labelled;
use super::likeness::is_misspelt;
use super::table::{Reference, fields_at};
use super::{BrokenLink, Holds, MOST_EXPLAINED, at_link, name_of};
use crate::containers::containers;
use crate::field::Field;
use crate::finding::{Finding, Remark};
use crate::object::Object;
use crate::phrases::{listed, quoted};
use crate::reason::Reason;
use crate::spelling::nearest;

const DATA: [&str; 3] = ["data", "stringData", "binaryData"];

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let references = index.references.iter().filter(|it| matches!(it.kind, "Secret" | "ConfigMap"));
    let wanted =
        references.filter_map(|it| Some((it, index.target(it)?))).flat_map(|(it, target)| {
            let items = it.beside("items").items().map(|item| item.get("key"));
            items.chain([it.beside("key")]).map(move |key| (it, target, key))
        });
    let absent = wanted.filter(|(_, target, key)| key.is_set() && !has_key(target, key.text()));
    let absent = absent.take(MOST_EXPLAINED).filter(|(it, ..)| !it.is_in_unused_volume());
    let keys =
        absent.filter_map(|(reference, target, key)| missing_key(index, reference, target, key));
    let paths = index.pods.all.iter().flat_map(|pods| sub_paths(index, pods));
    keys.chain(paths.take(MOST_EXPLAINED)).collect()
}

pub(super) fn has_key(object: &Object<'_>, key: &str) -> bool {
    DATA.iter().any(|data| object.root.get(data).entry(key).is_some())
}

fn entries<'a>(object: &Object<'a>) -> Vec<(&'a str, Field<'a>)> {
    DATA.iter().flat_map(|data| object.root.get(data).entries()).collect()
}

/// Whether a controller or one of the release's programs puts keys in it.
fn is_filled_later(index: &Index<'_>, object: &Object<'_>) -> bool {
    let metadata = object.root.get("metadata");
    let mut marks = metadata.get("annotations").entries().chain(metadata.get("labels").entries());
    let resource = if object.kind == "Secret" { "secrets" } else { "configmaps" };
    object.root.get("type").text() == "kubernetes.io/service-account-token"
        || marks.any(|(key, _)| {
            key.contains("inject")
                || key.contains("secret-generator")
                || key.contains("replicate-from")
                || key.ends_with("/reflects")
        })
        || index.run_time.may_change(resource)
            && (entries(object).is_empty() || index.run_time.is_told_of(object.name))
}

fn missing_key<'a>(
    index: &Index<'a>,
    reference: &Reference<'a>,
    target: &Object<'a>,
    key: Field<'a>,
) -> Option<BrokenLink<'a>> {
    let known = entries(target);
    let has_twin = known.iter().any(|(known, _)| is_misspelt(key.text(), known));
    if !has_twin && (reference.is_optional() || is_filled_later(index, target)) {
        return None;
    }
    let outcome = match (reference.is_optional(), reference.from.pod_template()) {
        (false, Some(_)) => "the pods cannot start",
        _ => "nothing is read",
    };
    let message = format!("{} has no key {}, so {outcome}", target.id(), quoted(key.text()));
    let finding =
        with_choices(at_link(Reason::MissingKey, key, message), key, &known, name_of(target));
    Some(BrokenLink::new(reference.from, Holds::Always, finding))
}

/// Names the nearest of `known`, or else all of them. A key is no secret, and its value is not shown.
fn with_choices(
    mut finding: Finding,
    written: Field<'_>,
    known: &[(&str, Field<'_>)],
    holder: Field<'_>,
) -> Finding {
    let names = || known.iter().map(|(name, _)| *name);
    let meant = nearest(written.text(), names());
    match known.iter().find(|(name, _)| Some(*name) == meant) {
        Some((name, field)) => {
            let note = format!("{} is written here", quoted(name));
            finding.related.push(Remark { span: field.key_span(), note });
            finding.suggest(name)
        }
        None if known.is_empty() => {
            finding.related(holder, "it is defined here").help("add the key whenever it is used")
        }
        None => finding.related(holder, "it is defined here").help(format!(
            "add the key whenever it is used, or use one that it has: {}",
            listed(names())
        )),
    }
}

fn sub_paths<'a>(index: &Index<'a>, pods: &Labelled<'a>) -> Vec<BrokenLink<'a>> {
    let mounts = containers(pods.spec).flat_map(|it| fields_at(it, "volumeMounts.*.subPath"));
    let volumes = pods.spec.get("volumes").items();
    let volumes: HashMap<_, _> = volumes.map(|it| (it.get("name").text(), it)).collect();
    let broken = mounts.filter_map(|path| {
        let first = path.text().split('/').find(|it| !matches!(*it, "" | "." | "..data"))?;
        let volume = *volumes.get(path.parent()?.get("name").text())?;
        let sources = sources(index, pods, volume)?;
        if sources.iter().any(|it| it.has(first) || is_filled_later(index, it.object)) {
            return None;
        }
        let files: Vec<_> = sources.iter().flat_map(Source::files).collect();
        let message = format!(
            "the volume {} has no file {}, so an empty folder is mounted in its place",
            volume.get("name"),
            quoted(path.text())
        );
        let holder = sources
            .first()
            .map(|it| if it.items.is_set() { it.items } else { name_of(it.object) })?;
        let finding =
            with_choices(at_link(Reason::MissingKey, path, message), path, &files, holder);
        Some(BrokenLink::new(pods.object, Holds::Always, finding))
    });
    broken.take(MOST_EXPLAINED).collect()
}

/// A Secret or a ConfigMap in a volume.
struct Source<'a> {
    object: &'a Object<'a>,
    items: Field<'a>,
}

impl<'a> Source<'a> {
    fn files(&self) -> Vec<(&'a str, Field<'a>)> {
        let paths = self.items.items().map(|it| (it.get("path").text(), it.get("path")));
        if self.items.is_set() { paths.collect() } else { entries(self.object) }
    }

    fn has(&self, name: &str) -> bool {
        let is_first = |path: &str| path.trim_start_matches("./").split('/').next() == Some(name);
        match self.items.is_set() {
            true => self.items.items().any(|it| is_first(it.get("path").text())),
            false => has_key(self.object, name),
        }
    }
}

/// There are none unless all that the volume holds is known.
fn sources<'a>(
    index: &Index<'a>,
    pods: &Labelled<'a>,
    volume: Field<'a>,
) -> Option<Vec<Source<'a>>> {
    let source = |holder: Field<'a>| {
        let (kind, source) = match holder.entry("secret") {
            Some(secret) => ("Secret", secret),
            None => ("ConfigMap", holder.entry("configMap")?),
        };
        let name = source.get("secretName").text_or(source.get("name").text());
        let object = index.get(kind, pods.namespace, name).filter(|it| !index.is_refused(it))?;
        (!source.get("optional").is_true()).then(|| Source { object, items: source.get("items") })
    };
    match volume.entry("projected") {
        Some(projected) => projected.get("sources").items().map(source).collect(),
        None => Some(vec![source(volume)?]),
    }
}

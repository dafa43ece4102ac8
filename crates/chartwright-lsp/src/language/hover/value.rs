//! A value: what it is in the chosen release, who set it, and its comment.

use chartwright::{MergedValues, SourceKind};
use chartwright_yaml::secrets::{MASK, SecretValues, mask_tree};
use chartwright_yaml::{KeyPath, Origin, PathStep};

use crate::language::index::paths::dotted;
use crate::language::index::{FileKind, Index, Span};
use crate::language::markdown::{block, code, paragraphs};
use crate::language::output::kubernetes;
use crate::language::{Snapshot, values};

/// A helper may be given any number of values, and a list may have any number of items.
const MOST_SHOWN: usize = 4;

/// With `is_secret`, it is one whatever its key says.
pub(super) fn describe(
    snapshot: &Snapshot<'_>,
    index: &Index,
    secrets: &SecretValues,
    paths: &[KeyPath],
    is_secret: bool,
) -> String {
    let mask = |yaml: String| match &*yaml {
        "\"\"" | "''" | "null" | "{}" | "[]" | "true" | "false" => yaml,
        _ if is_secret => MASK.to_owned(),
        _ => secrets.mask(&yaml),
    };
    let mut merged = snapshot.release.merged_values().ok();
    // A key's neighbours can make it a secret, so all are masked at once.
    merged.iter_mut().for_each(|it| it.values = mask_tree(&it.values));
    let mut paths = Vec::from_iter(paths);
    paths.sort_by_cached_key(|it| index.declarations(it).is_empty());
    let mut parts = Vec::from_iter(
        paths.iter().take(MOST_SHOWN).map(|it| one(index, merged.as_ref(), it, mask)),
    );
    if paths.len() > MOST_SHOWN {
        parts.push(format!("It also reads {} other values.", paths.len() - MOST_SHOWN));
    }
    if snapshot.has_unknown_values {
        parts.push(
            "A patch, a ConfigMap or a Secret may set it too: those are not read here.".to_owned(),
        );
    }
    if let [path] = paths[..]
        && index.file().kind != FileKind::Template
        && let Some(field) = kubernetes::field_of_value(snapshot, index, path)
    {
        parts.extend([format!("In the output it is {}.", field.type_name), field.to_markdown()]);
    }
    paragraphs(parts)
}

fn one(
    index: &Index,
    merged: Option<&MergedValues>,
    path: &[PathStep],
    mask: impl Fn(String) -> String,
) -> String {
    let found = merged.map(|it| values::values_at(&it.values, path)).unwrap_or_default();
    let default = index
        .declarations(path)
        .into_iter()
        .find(|it| index.files[it.file].kind == FileKind::Defaults);
    let mut parts = Vec::new();
    let mut shows_default = false;
    for (own_path, value) in found.iter().take(MOST_SHOWN) {
        let (name, yaml) =
            (code(&KeyPath::from(&own_path[..]).to_string()), mask(values::to_yaml(value)));
        let place = merged.and_then(|it| place(index, it, value.origin));
        shows_default |= place == default.map(|it| index.place(it));
        let source = place.map(|it| format!(", from {}", code(&it))).unwrap_or_default();
        parts.push(match yaml.contains('\n') {
            true => format!("{name}{source}:\n{}", block("yaml", &yaml)),
            false => format!("{name} is {}{source}.", code(&yaml)),
        });
    }
    match found.len() {
        0 if merged.is_some() => parts.push(format!("{} is not set.", code(&dotted(path)))),
        0 => parts.push(code(&dotted(path))),
        count if count > MOST_SHOWN => {
            parts.push(format!("There are {} more.", count - MOST_SHOWN))
        }
        _ => {}
    }
    if let Some(default) = default.filter(|_| !shows_default) {
        let (value, place) = (mask(values::summary(index, default)), index.place(default));
        parts.push(format!("The default is {}, in {}.", code(&value), code(&place)));
    }
    let description = values::description(index, &Vec::from_iter(index.mentions(path)));
    parts.extend((!description.is_empty()).then(|| block("text", &description)));
    let choices = Vec::from_iter(values::choices(index, path).iter().map(|it| code(it)));
    parts.extend((!choices.is_empty()).then(|| format!("One of {}.", choices.join(", "))));
    paragraphs(parts)
}

fn place(index: &Index, merged: &MergedValues, origin: Origin) -> Option<String> {
    let (source, offset) = (merged.sources.get(origin.source)?, origin.offset as usize);
    match index.find_file(source.path()) {
        Some(file) => Some(index.place(Span::new(file, offset..offset))),
        None => (source.kind() == SourceKind::Flag).then(|| source.path().to_owned()),
    }
}

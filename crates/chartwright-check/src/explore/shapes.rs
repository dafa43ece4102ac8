//! The shapes that a blank value might take, before any render has shown where it is printed.

use chartwright::Tree;
use chartwright::internal::TreeData;
use chartwright_yaml::KeyPath;

use super::charts::Charts;
use super::trees::{block, map_of};

/// The likeliest first, and never none. Any free text in them is `marker`.
pub(super) fn candidates(charts: &Charts, path: &KeyPath, marker: &str) -> Vec<Tree> {
    let schema = charts.schema(path);
    let mut candidates = schema.map(|it| it.examples(marker)).unwrap_or_default();
    if !candidates.is_empty() && schema.is_some_and(|it| !it.choices().is_empty()) {
        return candidates;
    }
    let name = path.last_key().to_ascii_lowercase();
    let text = Tree::from(marker);
    let map = map_of([(marker, format!("{marker}-value").into())]);
    let list = Tree::from(vec![text.clone()]);
    let number = Tree::from(match &name {
        name if name.contains("nodeport") => 30765,
        name if name.ends_with("port") => 8765,
        _ => 1,
    });
    let is_switch = name.starts_with("enable") || name.ends_with("enabled") || name == "create";
    let first = match charts.default(path).map(|it| &it.data) {
        Some(TreeData::Map(_)) => &map,
        Some(TreeData::List(_)) => &list,
        Some(TreeData::Int(_) | TreeData::Float(_)) => &number,
        Some(TreeData::Bool(_)) => &true.into(),
        _ if is_switch => &true.into(),
        _ if name.ends_with("port") => &number,
        _ => &text,
    };
    // Of the types that a schema allows, the default's is the likeliest.
    let is_alike =
        |it: &Tree| std::mem::discriminant(&it.data) == std::mem::discriminant(&first.data);
    candidates.sort_by_key(|it| !is_alike(it));
    let is_map = ["labels", "annotations", "selector"].iter().any(|word| name.ends_with(word));
    // Any other shape could pass for the next line of a text above it, and hide wrong indentation.
    if is_map && charts.default(path).is_some_and(Tree::is_map) {
        candidates.retain(is_alike);
        candidates.extend([map.clone(), block(&map)]);
        candidates.dedup();
        return candidates;
    }
    let collections = if is_map { [&map, &list] } else { [&list, &map] };
    let others = [
        text.clone(),
        block(&map),
        block(&list),
        vec![map.clone()].into(),
        vec![block(&map)].into(),
        number.clone(),
        true.into(),
    ];
    for shape in [first].into_iter().chain(collections).chain(&others) {
        if !candidates.contains(shape) {
            candidates.push(shape.clone());
        }
    }
    candidates
}

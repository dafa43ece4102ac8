//! JSON as values.

use chartwright_yaml::{Origin, Tree, TreeData};

/// Parses the value of a `--set-json` flag, which starts at `origin`.
pub(super) fn parse(text: &str, origin: Origin) -> Result<Tree, String> {
    let mut tree = serde_json::from_str(text).map_err(|cause| format!("not JSON: {cause}"))?;
    adopt(&mut tree, origin);
    Ok(tree)
}

/// Makes a tree what a values file would give: every number a float, and all of it from `origin`.
pub(super) fn adopt(tree: &mut Tree, origin: Origin) {
    let mut pending = vec![tree];
    while let Some(tree) = pending.pop() {
        tree.origin = origin;
        match &mut tree.data {
            TreeData::List(items) => pending.extend(items),
            TreeData::Map(map) => pending.extend(map.values_mut()),
            data => {
                if let TreeData::Int(number) = *data {
                    *data = TreeData::Float(number as f64);
                }
            }
        }
    }
}

//! The objects that Helm gives a template beside `.Values`.

use super::value::Value;

/// The fields of the top context.
pub(super) const CONTEXT_KEYS: [&str; 7] =
    ["Values", "Release", "Chart", "Capabilities", "Files", "Template", "Subcharts"];

const RELEASE_KEYS: [&str; 6] =
    ["Name", "Namespace", "Service", "Revision", "IsInstall", "IsUpgrade"];

const CHART_KEYS: [&str; 19] = [
    "Name",
    "Version",
    "AppVersion",
    "APIVersion",
    "Annotations",
    "Condition",
    "Dependencies",
    "Deprecated",
    "Description",
    "Home",
    "Icon",
    "IsRoot",
    "Keywords",
    "KubeVersion",
    "Maintainers",
    "Metadata",
    "Sources",
    "Tags",
    "Type",
];

/// The fields of a value, if Helm fixes them.
pub(super) fn keys_of(owner: Value<'_>) -> Option<&'static [&'static str]> {
    match owner {
        Value::Root => Some(&CONTEXT_KEYS),
        Value::Release => Some(&RELEASE_KEYS),
        Value::Chart => Some(&CHART_KEYS),
        _ => None,
    }
}

pub(super) fn is_among(key: &[u8], keys: &[&str]) -> bool {
    keys.iter().any(|it| it.as_bytes() == key)
}

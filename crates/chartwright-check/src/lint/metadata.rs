//! The rules for Chart.yaml.

use std::collections::HashSet;

use chartwright::internal::CommandDifferences;
use chartwright::internal::semver::Version;
use chartwright::{HelmVersion, Maintainer, Metadata};
use chartwright_yaml::{Document, Entry, Node, Position};

use super::Outcome;
use super::addresses::{is_absolute_url, is_email, is_web_address};

const FILE: &str = "Chart.yaml";
const CHART_KEYS: &str = "annotations apiVersion appVersion condition dependencies deprecated \
    description home icon keywords kubeVersion maintainers name sources tags type version";
const MAINTAINER_KEYS: &str = "email name url";
const DEPENDENCY_KEYS: &str = "alias condition enabled import-values name repository tags version";

pub(super) fn lint(text: &[u8], helm: HelmVersion, outcome: &mut Outcome) {
    let (metadata, document) = match (Metadata::from_yaml(text), Document::parse(text)) {
        (Ok(metadata), Ok(document)) => (metadata, document),
        (Err(error), _) => return outcome.error(FILE, error),
        (_, Err(error)) => return outcome.error(FILE, error),
    };
    let errors = [
        name_fault(&metadata.name),
        api_version_fault(&metadata.api_version),
        unquoted(&document, "version"),
        version_fault(&metadata.version),
        unquoted(&document, "appVersion"),
        metadata.maintainers.iter().find_map(maintainer_fault),
        metadata
            .sources
            .iter()
            .find(|url| !is_absolute_url(url))
            .map(|url| format!("invalid source URL '{url}'")),
        (!metadata.icon.is_empty() && !is_absolute_url(&metadata.icon))
            .then(|| format!("invalid icon URL '{}'", metadata.icon)),
        needs_v2(&metadata, "type", !metadata.chart_type.is_empty()),
        needs_v2(&metadata, "dependencies", !metadata.dependencies.is_empty()),
    ];
    for error in errors.into_iter().flatten() {
        outcome.error(FILE, error);
    }
    if metadata.icon.is_empty() {
        outcome.advise(FILE, "icon is recommended");
    }
    if helm.lints_metadata_strictly() {
        for warning in stray_keys(&document).into_iter().chain(loose_version(&metadata.version)) {
            outcome.warn(FILE, warning);
        }
    }
}

fn name_fault(name: &str) -> Option<String> {
    match name {
        "" => Some("name is required".into()),
        _ => name.contains('/').then(|| format!("the name {name:?} must not have a slash")),
    }
}

fn api_version_fault(version: &str) -> Option<String> {
    match version {
        "v1" | "v2" => None,
        "" => Some("apiVersion is required: v2, or v1 for a chart of Helm 2".into()),
        other => Some(format!("apiVersion must be v1 or v2, not '{other}'")),
    }
}

fn version_fault(text: &str) -> Option<String> {
    match Version::parse(text) {
        _ if text.is_empty() => Some("version is required".into()),
        Err(_) => Some(format!("version '{text}' is not a valid SemVer")),
        Ok(version) => (Version::parse("0.0.0-0") == Ok(version))
            .then(|| "version must be above 0.0.0-0".into()),
    }
}

fn loose_version(text: &str) -> Option<String> {
    let is_loose = Version::parse(text).is_ok() && Version::parse_strict(text).is_err();
    is_loose.then(|| format!("version '{text}' is not a valid SemVerV2: three numbers, with no `v` and no leading zeros"))
}

fn unquoted(document: &Document<'_>, key: &str) -> Option<String> {
    let entry = document.root().entry(key).filter(|entry| entry.value.as_str().is_none())?;
    Some(format!(
        "line {}: {key} should be of type string: put it in quotes",
        line(document, entry)
    ))
}

fn maintainer_fault(Maintainer { name, email, url, .. }: &Maintainer) -> Option<String> {
    if name.is_empty() {
        Some("each maintainer requires a name".into())
    } else if !email.is_empty() && !is_email(email) {
        Some(format!("invalid email '{email}' for maintainer '{name}'"))
    } else if !url.is_empty() && !is_web_address(url) {
        Some(format!("invalid url '{url}' for maintainer '{name}'"))
    } else {
        None
    }
}

fn needs_v2(metadata: &Metadata, key: &str, is_used: bool) -> Option<String> {
    (is_used && metadata.api_version != "v2").then(|| format!("`{key}` needs apiVersion v2"))
}

/// Keys that Helm does not know, or that a later one overrides.
fn stray_keys(document: &Document<'_>) -> Vec<String> {
    let root = document.root();
    let items = |key| root.get(key).into_iter().flat_map(Node::items);
    let mut maps = vec![(root, Some(CHART_KEYS))];
    maps.extend(root.get("annotations").map(|map| (map, None)));
    maps.extend(items("maintainers").map(|map| (map, Some(MAINTAINER_KEYS))));
    maps.extend(items("dependencies").map(|map| (map, Some(DEPENDENCY_KEYS))));
    let mut warnings = Vec::new();
    for (map, known) in maps {
        let mut seen = HashSet::new();
        for entry in map.raw_entries().filter(|entry| !entry.is_merge()) {
            let name = entry.name();
            let is_known = |keys: &str| keys.split(' ').any(|key| key.eq_ignore_ascii_case(&name));
            let fault = match known.is_none_or(is_known) {
                false => "unknown",
                true if !seen.insert(name.clone()) => "repeated",
                true => continue,
            };
            warnings.push(format!("line {}: {fault} field {name:?}", line(document, entry)));
        }
    }
    warnings
}

fn line(document: &Document<'_>, entry: Entry<'_>) -> usize {
    Position::of(document.source().as_bytes(), entry.key.offset()).line
}

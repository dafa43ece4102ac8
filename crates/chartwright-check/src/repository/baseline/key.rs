//! What the baseline keeps of a finding. It has no line, no version, no message and no value.

use std::path::Path;

use chartwright_project::baseline::Key;
use chartwright_project::{ReleaseSpec, Settings};

use crate::diagnostic::{Diagnostic, Excerpt, Location};

/// The owner of the findings that are in no release.
const REPOSITORY: &str = "(repository)";

/// A chart's defaults and its test values share their entries, so a further file of test values
/// brings no old finding back. The name is the same from any working folder.
pub(super) fn owner(release: Option<&ReleaseSpec>, settings: &Settings) -> String {
    let Some(release) = release else { return REPOSITORY.to_owned() };
    let name = match release.declared_at {
        Some(_) => release.to_string(),
        None => from_root(&release.chart.path, settings),
    };
    match release.environment.as_ref().or(release.cluster.as_ref()) {
        Some(place) => format!("{name} in {place}"),
        None => name,
    }
}

pub(super) fn of(finding: &Diagnostic, release: Option<&ReleaseSpec>, settings: &Settings) -> Key {
    let place = finding.location.as_ref().filter(|it| !it.is_flag);
    let at = finding.field.as_deref().or_else(|| subject(place?)).unwrap_or_default();
    Key {
        owner: owner(release, settings),
        file: place.map(|it| file(&it.file, release, settings)).unwrap_or_default(),
        code: finding.code.name().to_owned(),
        kind: object(finding).0.to_owned(),
        at: without_numbers(at),
    }
}

/// The kind and the name. A name may hold a version or random text, and so is no part of a key.
pub(super) fn object(finding: &Diagnostic) -> (&str, &str) {
    let object = finding.object.as_deref().unwrap_or_default();
    object.split_once('/').unwrap_or((object, ""))
}

/// The value that a template reads there, or else the line's key.
fn subject(place: &Location) -> Option<&str> {
    let Excerpt { text, underline } = place.excerpt.as_ref()?;
    let is_in_name = |it: char| it.is_alphanumeric() || "-_./".contains(it);
    let value = text.get(underline.clone())?.split(|it| !is_in_name(it));
    let value = value.into_iter().find_map(|word| word.strip_prefix(".Values."));
    let key = || Some(text.trim_start_matches([' ', '-']).split_once(':')?.0);
    value.or_else(|| key().filter(|it| it.chars().all(is_in_name)))
}

/// A file of a chart from elsewhere goes by its name in that chart.
fn file(file: &str, release: Option<&ReleaseSpec>, settings: &Settings) -> String {
    let is_own = |path: &Path| path.exists() && settings.bounds.check(path).is_ok();
    let chart = release.map(|it| &it.chart).filter(|it| !is_own(&it.path));
    let folders = chart.iter().flat_map(|it| [Path::new(&it.reference), &it.path]);
    let mut folders = folders.filter(|it| !it.as_os_str().is_empty());
    let path = match folders.find_map(|it| Path::new(file).strip_prefix(it).ok()) {
        Some(inside) if !is_own(Path::new(file)) => with_slashes(inside),
        _ => from_root(Path::new(file), settings),
    };
    let Some((folders, name)) = path.rsplit_once('/') else { return path };
    folders.split('/').map(without_version).chain([name]).collect::<Vec<_>>().join("/")
}

/// Of a path outside the settings' folder, only the end is the same on all machines.
fn from_root(path: &Path, settings: &Settings) -> String {
    match settings.below_root(path).filter(|_| !path.to_string_lossy().contains("://")) {
        Some(below) if below.as_os_str().is_empty() => ".".to_owned(),
        Some(below) => with_slashes(&below),
        None => with_slashes(Path::new(path.file_name().unwrap_or_default())),
    }
}

fn with_slashes(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|it| it.to_string_lossy())).join("/")
}

/// `redis` for `redis-1.2.3-rc.1.tgz`.
fn without_version(folder: &str) -> &str {
    let is_version = |text: &str| {
        let (major, rest) = text.trim_start_matches('v').split_once('.').unwrap_or_default();
        major.parse::<u64>().is_ok() && rest.starts_with(|it: char| it.is_ascii_digit())
    };
    let start = folder.match_indices('-').find(|(at, _)| is_version(&folder[at + 1..]));
    start.map_or(folder, |(at, _)| &folder[..at])
}

/// Indexes move when an item is added, and a key may hold a version: `env[].value`, `app-*.conf`.
fn without_numbers(path: &str) -> String {
    let (mut kept, mut rest) = (String::new(), path);
    while let Some(start) = rest.find(|it: char| it.is_ascii_digit()) {
        let (before, from) = rest.split_at(start);
        let length = from.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(from.len());
        let (number, after) = from.split_at(from[..length].trim_end_matches('.').len());
        let is_index = before.ends_with('[') && after.starts_with(']');
        let number = if number.contains('.') { "*" } else { number };
        kept.extend([before, if is_index { "" } else { number }]);
        rest = after;
    }
    kept + rest
}

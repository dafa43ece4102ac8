//! A null deletes a default, except where it does not.

use chartwright::internal::{ChartInstance, TreeInternals, ValuesInternals};
use chartwright::{Origin, Sources, Tree};
use chartwright_kube::phrases::quoted;

use super::Findings;
use super::values::{at_key, each_entry, written_at};
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::{Finding, Span};

/// A null, and the path from the root at which it is meant to delete a value.
struct Null {
    path: Vec<String>,
    origin: Origin,
    is_users: bool,
}

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    findings.add_placed(analysis.rendering().into_iter().flat_map(ignored));
}

fn ignored(rendering: &Rendering) -> Vec<Diagnostic> {
    let nulls = nulls(rendering);
    let Some(Ok(merged)) = (!nulls.is_empty()).then(|| rendering.settings.merged_values()) else {
        return Vec::new();
    };
    let judge = |null: &Null| {
        let at = |section: &[String]| {
            merged.values.get_path(section.iter().chain(&null.path).map(String::as_str))
        };
        // A global that is deleted at the top may live on in a subchart.
        let is_global = null.path.first().is_some_and(|key| key == "global");
        let charts = rendering.charts().iter().filter(|it| is_global || it.section.is_empty());
        let mut left = charts.filter_map(|it| at(&it.section));
        match left.clone().find(|value| is_from_below(value, null, rendering)) {
            Some(survivor) => Some(survives(null, survivor, &merged.sources)),
            None if left.any(Tree::is_null) && is_printed(null, rendering) => {
                Some(stays(null, &merged.sources))
            }
            None => None,
        }
    };
    nulls.iter().filter_map(judge).collect()
}

/// The user's nulls, and those of a chart in the values of its subcharts.
fn nulls(rendering: &Rendering) -> Vec<Null> {
    let mut nulls = Vec::new();
    let owned = |path: &[&str]| path.iter().map(|key| (*key).to_owned()).collect::<Vec<_>>();
    each_entry(rendering.settings.user_values().as_map(), |path, value| {
        let null = || Null { path: owned(path), origin: value.origin, is_users: true };
        nulls.extend(value.is_null().then(null));
    });
    for instance in rendering.charts() {
        let parent = instance.parent.map(|parent| &rendering.charts()[parent].chart);
        let defaults =
            parent.and_then(|it| it.default_values(rendering.release.helm_version()).ok());
        let section =
            defaults.zip(instance.section.last()).and_then(|(it, name)| it.get(name)?.as_map());
        if let Some(section) = section {
            each_entry(section, |path, value| {
                let path = || [&instance.section[..], &owned(path)].concat();
                nulls.extend(value.is_null().then(|| Null {
                    path: path(),
                    origin: value.origin,
                    is_users: false,
                }));
            });
        }
    }
    nulls
}

/// Whether a value comes from below the null. One from the user or from a chart further up may win.
fn is_from_below(value: &Tree, null: &Null, rendering: &Rendering) -> bool {
    let depth = |origin: Origin| {
        let is_there = |it: &&ChartInstance| {
            it.chart.file("values.yaml").is_some_and(|file| file.source_number() == origin.source)
        };
        rendering.charts().iter().find(is_there).map(|it| it.section.len())
    };
    !value.is_null() && depth(value.origin) > depth(null.origin)
}

fn survives(null: &Null, survivor: &Tree, sources: &Sources) -> Diagnostic {
    let message =
        format!("Helm ignores this null: {} keeps its default", quoted(&null.path.join(".")));
    let help = match null.is_users {
        true => "a subchart keeps its own copy: set an empty value in place of the null",
        false => "set an empty value in place of the null, or give the null with --set or -f",
    };
    let finding = Finding::general(Code::IgnoredNull, message).help(help);
    let mut diagnostic = at_key(&finding, null.origin, sources);
    let default = sources.locate(survivor.origin).map(Location::from_source);
    let note = "the default is set here".to_owned();
    diagnostic.related.extend(default.map(|it| Related { location: it.without_excerpt(), note }));
    diagnostic
}

fn stays(null: &Null, sources: &Sources) -> Diagnostic {
    let path = quoted(&null.path.join("."));
    let message = format!("{path} has no default to delete, so it is printed as `null`");
    let help =
        "leave the key out: in a map such as `limits` or `labels`, null counts as 0 or as \"\"";
    at_key(&Finding::general(Code::IgnoredNull, message).help(help), null.origin, sources)
}

/// Whether the user wrote a null out, and a serialiser printed it.
fn is_printed(null: &Null, rendering: &Rendering) -> bool {
    let line = written_at(null.origin, rendering.release.sources());
    let Some(key) =
        null.path.last().filter(|_| null.is_users && !line.trim_ascii_end().ends_with(b":"))
    else {
        return false;
    };
    let printed = format!("{key}: null");
    rendering.release.manifests().iter().enumerate().any(|(input, manifest)| {
        manifest.text().match_indices(&printed).any(|(at, _)| {
            let span = Span::new(input, at..at + 1);
            rendering.traced(span).is_some_and(|traced| traced.site(span).origin() == null.origin)
        })
    })
}

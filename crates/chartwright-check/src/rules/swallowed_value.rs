//! `default` takes `false` and `0` for "not set".

use std::cell::LazyCell;

use chartwright::internal::{TreeData, ValuesInternals};
use chartwright::trace::Site;
use chartwright::{Origin, Sources, Tree, Values};
use chartwright_kube::phrases::quoted;
use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::Findings;
use super::sites::{at_site, distinct, related_key, text};
use super::values::descendants;
use crate::analysis::{Analysis, DefaultKind, Rendering, Written};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::edits::line_at;
use crate::finding::Finding;

const HELP: &str = "put the fallback in values.yaml and drop `default`, or use it only if `kindIs \"invalid\"` says that nothing is set";

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.written() else {
        return;
    };
    let sources = written.settings.sources();
    let given = analysis.rendering().map(|it| given_in_vain(it, &sources)).unwrap_or_default();
    findings.add_placed(given);
    let latent = analysis.own_chart().into_iter().flat_map(|it| never_false(it, &sources));
    latent.for_each(|it| findings.add_written(it, false, analysis));
}

/// `default true` gives `true` for both booleans.
fn never_false<'w>(written: Written<'w>, sources: &'w Sources) -> impl Iterator<Item = Diagnostic> {
    let paths = &written.usage.paths;
    distinct(&written.usage.true_fallbacks, |it| it.0).filter_map(move |&(site, path)| {
        let is_boolean =
            paths[path].default == DefaultKind::Bool || text(site, sources).ends_with(b" true");
        let message = format!(
            "{} cannot be turned off: `default` replaces `false` too",
            quoted(&paths.dotted(path))
        );
        let finding = Finding::general(Code::SwallowedValue, message).help(HELP);
        is_boolean.then(|| at_site(&finding, site, sources))
    })
}

/// The user's `false` and `0` that a call replaced in this render.
fn given_in_vain(rendering: &Rendering, sources: &Sources) -> Vec<Diagnostic> {
    let given = descendants(rendering.settings.user_values().as_map());
    let given = HashMap::from_iter(
        given.filter(|(key, value)| !key.is_empty() && is_zero(value)).map(|it| (it.1.origin, it)),
    );
    if given.is_empty()
        || !may_have_fallback(&given.values().map(|(key, _)| *key).collect(), rendering)
    {
        return Vec::new();
    }
    let replaced =
        rendering.execution().replaced.iter().filter(|(_, origin)| given.contains_key(origin));
    let mut replaced: Vec<(Site, Origin)> = replaced.copied().collect();
    replaced.sort_by_key(|(call, origin)| (*origin, call.origin()));
    replaced.dedup_by_key(|(_, origin)| *origin);
    let defaults =
        LazyCell::new(|| rendering.settings.clone().values(Values::new()).merged_values());
    let describe = |(call, origin): (Site, Origin)| {
        let path = &rendering.merged().at(origin)?.path;
        // Where the chart's own default is `false` or `0`, that stands for "not set".
        if defaults
            .as_ref()
            .ok()
            .and_then(|it| it.values.get_path(path.split('.')))
            .is_some_and(is_zero)
        {
            return None;
        }
        let zero = if given[&origin].1.as_bool().is_some() { "false" } else { "0" };
        let message =
            format!("{} is set to `{zero}`, which the template takes for not set", quoted(path));
        let finding = Finding::general(Code::SwallowedValue, message)
            .label("the fallback is used")
            .help(HELP);
        let mut diagnostic = at_site(&finding, call, sources);
        diagnostic.related.extend(related_key(origin, "it is set here", sources));
        Some(diagnostic)
    };
    replaced.into_iter().filter_map(describe).collect()
}

fn is_zero(value: &Tree) -> bool {
    matches!(value.data, TreeData::Bool(false) | TreeData::Int(0) | TreeData::Float(0.0))
}

/// Whether one of the keys is on a line with `default` or `coalesce`.
fn may_have_fallback(keys: &HashSet<&str>, rendering: &Rendering) -> bool {
    let has_key = |line: &[u8]| {
        let words = line.split(|it| !it.is_ascii_alphanumeric() && !b"_-".contains(it));
        words.flat_map(str::from_utf8).any(|word| keys.contains(word))
    };
    let finders = [memmem::Finder::new("default "), memmem::Finder::new("coalesce ")];
    rendering.charts().iter().flat_map(|it| it.chart.templates()).any(|file| {
        let text = file.bytes();
        finders.iter().flat_map(|it| it.find_iter(text)).any(|at| has_key(&text[line_at(text, at)]))
    })
}

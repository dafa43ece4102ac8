//! A template reads a key that the chart does not declare: as a rule, a misspelt or a moved one.

use std::cell::LazyCell;

use chartwright::internal::{TreeData, TreeInternals};
use chartwright::trace::Site;
use chartwright::{Chart, Sources, Tree};
use chartwright_kube::phrases::quoted;
use chartwright_kube::spelling::{did_you_mean, nearest};
use foldhash::HashSet;
use memchr::memmem;

use super::Findings;
use super::documented::{commented_keys, is_documented, is_mentioned, is_shared, written_keys};
use super::sites::{at_site, line_around, related_key, replace_path};
use super::values::{each_entry, is_one_level_apart, shares_stem};
use crate::analysis::{Analysis, DefaultKind, PathId, Read, Role, Usage, Written};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

/// Each is compared with the defaults and with all reads, and looked for in the documentation.
const MOST_EXAMINED: usize = 300;

/// A read of a key that a declared map lacks, or of something below that key.
struct Suspect<'u> {
    read: &'u Read,
    missing: PathId,
    /// Whether the render fails there.
    fails: bool,
}

/// A suspect that is at fault, unless a release supplies the key.
struct Mistake {
    diagnostic: Diagnostic,
    missing: PathId,
    site: Site,
    matters_if_run: bool,
}

type Keys<'k> = Vec<&'k str>;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart() else {
        return;
    };
    let Written { chart, usage, settings, .. } = written;
    let merged = LazyCell::new(|| settings.merged_values().map(|it| it.values).unwrap_or_default());
    let has_imports = chart.metadata().dependencies.iter().any(|it| !it.import_values.is_empty());
    let mut reported = HashSet::default();
    for mistake in analysis.once_per_chart("undeclared-value", || mistakes(written)).iter() {
        let keys = usage.paths.keys(mistake.missing);
        if written.value(&keys).is_none()
            && !(has_imports && merged.get_path(keys.iter().copied()).is_some())
            && reported.insert((mistake.missing, mistake.site.source))
        {
            let matters = mistake.matters_if_run && analysis.has_run(mistake.site);
            findings.add_written(mistake.diagnostic.clone(), matters, analysis);
        }
    }
}

fn mistakes(written: Written<'_>) -> Vec<Mistake> {
    let Written { chart, usage, defaults, settings, .. } = written;
    let unnamed = LazyCell::new(|| usage.paths.unnamed(defaults));
    let (sources, mut mistakes) = (settings.sources(), Vec::new());
    let written_keys = LazyCell::new(|| written_keys(chart));
    for suspect in suspects(usage, chart).take(MOST_EXAMINED) {
        let Suspect { read, missing, fails } = suspect;
        let (keys, path) = (usage.paths.keys(missing), usage.paths.keys(read.path));
        let is_bare = is_bare(read, usage, &sources);
        let meant = match read.is_in_subchart {
            true => inner_map(read, written),
            false => misspelt(&suspect, is_bare, written, &written_keys)
                .or_else(|| moved(&path, chart, &unnamed))
                .or_else(|| namesake(&path, defaults).filter(|_| fails)),
        };
        let is_mistake = match &meant {
            Some(_) if fails => true,
            Some(_) => !is_documented(chart, defaults, &keys),
            None if read.is_in_subchart => false,
            None if fails || is_dead_switch(&suspect, usage) => {
                !is_documented(chart, defaults, &keys)
            }
            None => is_bare && !is_mentioned(chart, defaults, &keys),
        };
        if is_mistake
            && !serves_other_maps(read, usage)
            && !serves_a_subchart(read, &path, written, &sources)
        {
            let meant = meant.or_else(|| namesake(&path, defaults).filter(|_| is_bare));
            let diagnostic = describe(&suspect, meant, written, &sources);
            let matters_if_run = !fails && !read.is_in_notes;
            mistakes.push(Mistake { diagnostic, missing, site: read.site, matters_if_run });
        }
    }
    mistakes
}

/// The first read of each key in each file, for each way to read it.
fn suspects<'u>(usage: &'u Usage, chart: &'u Chart) -> impl Iterator<Item = Suspect<'u>> {
    let (paths, mut seen) = (&usage.paths, HashSet::default());
    usage.reads.iter().filter_map(move |read| {
        let undeclared =
            paths.upwards(read.path).take_while(|&id| paths[id].default == DefaultKind::Undeclared);
        let missing = undeclared.last()?;
        let is_open = !paths[paths[missing].parent?].has_entries()
            || paths[missing].key.is_empty()
            || paths.upwards(missing).any(|id| paths[id].is_changed);
        let fails = missing != read.path
            && !paths[missing].is_named
            && !paths.is_within(read.base, missing);
        let is_suspect = !is_open
            && seen.insert((missing, read.site.source, fails, read.role == Role::Printed))
            && !is_shared(chart, paths.keys(missing).first()?);
        is_suspect.then_some(Suspect { read, missing, fails })
    })
}

/// Whether a value is printed, and nothing allows for it or a map around it being absent.
fn is_bare(read: &Read, usage: &Usage, sources: &Sources) -> bool {
    let paths = &usage.paths;
    let is_allowed_for = |id: PathId| {
        paths[id].is_tested || paths[id].is_tested_in_notes && read.is_in_notes || paths.is_item(id)
    };
    let mut undeclared =
        paths.upwards(read.path).take_while(|&id| paths[id].default == DefaultKind::Undeclared);
    // `toYaml` prints a null, which is as good as no field.
    let is_harmless = || {
        let line = line_around(read.site, sources);
        line.trim_ascii().starts_with(b"#") || memmem::find(line, b"toYaml").is_some()
    };
    read.role == Role::Printed
        && !read.is_fallback
        && !undeclared.any(is_allowed_for)
        && !is_harmless()
}

/// A definition for several maps may read a key that only some of them have.
fn serves_other_maps(read: &Read, usage: &Usage) -> bool {
    let is_other = |it: &Read| it.site == read.site && it.path != read.path;
    !read.is_in_subchart && usage.reads.iter().any(is_other)
}

/// A subchart may use a definition of its parent, which then reads the subchart's values.
fn serves_a_subchart(read: &Read, path: &[&str], written: Written<'_>, sources: &Sources) -> bool {
    let is_partial = sources.get(read.site.source).is_some_and(|it| it.path().ends_with(".tpl"));
    let mut subcharts = written.family[1..].iter().flat_map(|it| it.default_values(written.helm));
    is_partial
        && !read.is_in_subchart
        && subcharts.any(|it| it.get_path(path.iter().copied()).is_some())
}

/// A chart that reads both spellings with care keeps an old one working.
fn misspelt<'w>(
    suspect: &Suspect<'_>,
    is_bare: bool,
    written: Written<'w>,
    written_keys: &[&str],
) -> Option<Keys<'w>> {
    let paths = &written.usage.paths;
    let (keys, path) = (paths.keys(suspect.missing), paths.keys(suspect.read.path));
    let (key, above) = keys.split_last()?;
    let with = |key| [above, &[key], &path[keys.len()..]].concat();
    let is_named = |sibling: &str| paths.follow(&[above, &[sibling]].concat()).1;
    let siblings = written.defaults.get_path(above.iter().copied())?.entries().map(|(key, _)| key);
    let candidates = siblings.filter(|&sibling| {
        let is_read = is_named(sibling) || paths.is_passed_on(paths.follow(&with(sibling)).0);
        suspect.fails || is_bare || !is_read
    });
    let candidates = Vec::from_iter(candidates);
    let same_stem = || {
        let mut unread = candidates.iter().filter(|it| !is_named(it) && (is_bare || suspect.fails));
        unread.find(|it| shares_stem(key, it)).copied()
    };
    let meant = nearest(key, candidates.iter().copied()).or_else(same_stem).or_else(|| {
        // Few charts have one, and reading the comments takes longer.
        if !written_keys.iter().any(|it| it != key && it.eq_ignore_ascii_case(key)) {
            return None;
        }
        let commented = commented_keys(written.chart, written.defaults, above).into_iter();
        commented.filter(|it| it != key && it.eq_ignore_ascii_case(key)).find(|it| !is_named(it))
    })?;
    Some(with(meant))
}

/// A default that nothing reads, with the same last key and a level more or less.
fn moved<'w>(path: &[&str], chart: &Chart, unnamed: &[(Keys<'w>, &'w Tree)]) -> Option<Keys<'w>> {
    let mut found = None;
    let mut consider = |other: &[&'w str]| {
        if found.is_none() && is_one_level_apart(path, other) && !is_shared(chart, other[0]) {
            found = Some(other.to_vec());
        }
    };
    for (keys, value) in unnamed {
        consider(keys);
        if let TreeData::Map(map) = &value.data {
            each_entry(map, |below, _| {
                if below.last() == path.last() {
                    consider(&[keys, below].concat());
                }
            });
        }
    }
    found
}

/// The only default with the same last key and a level more or less.
fn namesake<'w>(path: &[&str], defaults: &'w Tree) -> Option<Keys<'w>> {
    let mut found = Vec::new();
    each_entry(defaults.as_map()?, |other, _| {
        if is_one_level_apart(path, other) {
            found.push(other.to_vec());
        }
    });
    found.pop().filter(|_| found.is_empty())
}

/// A subchart's definition finds nothing in the map that it is given, and the key is a level down.
fn inner_map<'w>(read: &Read, written: Written<'w>) -> Option<Keys<'w>> {
    let (usage, paths) = (written.usage, &written.usage.paths);
    let map = paths[read.path].parent.filter(|&it| it != PathId::ROOT)?;
    let in_map = |it: &&Read| it.frame == read.frame && paths[it.path].parent == Some(map);
    let is_undeclared = |it: &Read| paths[it.path].default == DefaultKind::Undeclared;
    let (above, path) = (paths.keys(map), paths.keys(read.path));
    namesake(&path, written.defaults).filter(|meant| {
        read.role != Role::Optional
            && meant.starts_with(&above)
            && usage.reads.iter().filter(in_map).all(is_undeclared)
    })
}

/// `and .Values.a.enabled .Values.a.b.enabled`, where only the second exists, is never true.
fn is_dead_switch(suspect: &Suspect<'_>, usage: &Usage) -> bool {
    let (read, paths) = (suspect.read, &usage.paths);
    let is_switch = read.role == Role::Conjunct
        && read.path == suspect.missing
        && paths[read.path].key == "enabled";
    let is_declared_switch = |other: &Read| {
        (other.frame, other.role) == (read.frame, Role::Conjunct)
            && (other.site.end + 1 == read.site.start || read.site.end + 1 == other.site.start)
            && paths[other.path].default == DefaultKind::Bool
    };
    is_switch && usage.reads.iter().any(is_declared_switch)
}

fn describe(
    suspect: &Suspect<'_>,
    meant: Option<Keys<'_>>,
    written: Written<'_>,
    sources: &Sources,
) -> Diagnostic {
    let (read, paths) = (suspect.read, &written.usage.paths);
    let (missing, path) = (paths.dotted(suspect.missing), paths.dotted(read.path));
    let effect = match (suspect.fails, read.role) {
        (true, _) => "the render fails when it gets here",
        (false, Role::Conjunct) => "this is never true",
        (false, _) if read.is_in_subchart => "this definition reads it, and finds nothing",
        (false, _) => "this is always empty",
    };
    let dotted = meant.as_ref().map(|it| it.join(".").replace("..", "[]."));
    let help = dotted.as_deref().map(did_you_mean);
    let help = help.unwrap_or_else(|| "declare it in values.yaml, or stop reading it".to_owned());
    let message =
        format!("the template reads {}, which the chart does not declare", quoted(&missing));
    let finding = Finding::general(Code::UndeclaredValue, message).label(effect).help(help);
    let mut diagnostic = at_site(&finding, read.site, sources);
    if let Some((meant, dotted)) = meant.zip(dotted) {
        let note = format!("{} is declared here", quoted(&dotted));
        let default = written.defaults.get_path(meant);
        diagnostic.related.extend(default.and_then(|it| related_key(it.origin, note, sources)));
        diagnostic.fix = replace_path(read.site, &path, &dotted, sources);
    }
    diagnostic
}

//! Values that several charts are given. It is no mistake that only some of them read a key.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use chartwright::internal::ValuesInternals;
use chartwright::{Chart, Values};
use chartwright_project::{ChartSource, ReleaseSpec, ValuesLayer};

use crate::code::Code;
use crate::diagnostic::{Diagnostic, Location};
use crate::rules::each_entry;

/// Drops each `unread-value` that some chart with the same values does not have. A chart that was
/// not checked may read the key. `given` are the values that all `releases` get.
pub(super) fn drop_those_read_elsewhere(
    findings: &mut Vec<(Diagnostic, Vec<usize>)>,
    releases: &[ReleaseSpec],
    given: &Values,
) {
    let is_unread = |it: &Diagnostic| it.code == Code::UnreadValue;
    let mut reporters = HashMap::<_, HashSet<_>>::new();
    for (diagnostic, numbers) in findings.iter().filter(|(it, _)| is_unread(it)) {
        let charts = numbers.iter().map(|&at| &*releases[at].chart);
        reporters.entry(diagnostic.location.as_ref().map(key)).or_default().extend(charts);
    }
    if reporters.is_empty() {
        return;
    }
    let users = Users::of(releases, given);
    findings.retain(|(diagnostic, _)| {
        let location = diagnostic.location.as_ref().filter(|_| is_unread(diagnostic));
        location.is_none_or(|it| {
            users.at(it).is_none_or(|charts| charts.is_subset(&reporters[&Some(key(it))]))
        })
    });
}

/// A file, a line and a column.
type Key = (String, usize, usize);
type Charts<'r> = HashSet<&'r ChartSource>;

fn key(location: &Location) -> Key {
    (location.file.clone(), location.line, location.column)
}

/// The charts that get each values file, and each key of the maps that several charts get.
#[derive(Default)]
struct Users<'r> {
    files: HashMap<&'r Path, Charts<'r>>,
    keys: HashMap<Key, usize>,
    of_maps: Vec<Charts<'r>>,
}

impl<'r> Users<'r> {
    fn of(releases: &'r [ReleaseSpec], given: &Values) -> Self {
        let (mut users, mut maps) = (Self::default(), HashMap::<_, (&Values, Charts<'r>)>::new());
        for spec in releases {
            let inline = spec.values.iter().filter_map(|layer| match &**layer {
                ValuesLayer::Inline(values) => Some(values),
                _ => None,
            });
            for values in inline.chain([given]) {
                let (_, charts) =
                    maps.entry(std::ptr::from_ref(values)).or_insert((values, Charts::new()));
                charts.insert(&spec.chart);
            }
            for path in spec.values_files() {
                users.files.entry(path).or_default().insert(&spec.chart);
            }
        }
        for (values, charts) in maps.into_values().filter(|(_, charts)| charts.len() > 1) {
            users.keys.extend(keys_of(values).into_iter().map(|key| (key, users.of_maps.len())));
            users.of_maps.push(charts);
        }
        users
    }

    fn at(&self, location: &Location) -> Option<&Charts<'r>> {
        let of_map = self.keys.get(&key(location)).map(|&at| &self.of_maps[at]);
        of_map.or_else(|| self.files.get(Path::new(&location.file)))
    }
}

fn keys_of(values: &Values) -> Vec<Key> {
    // Only a release can say where values stand.
    let any_chart =
        Chart::from_files([("Chart.yaml", "apiVersion: v2\nname: any\nversion: 1.0.0")]);
    let Ok(release) = any_chart.map(|it| it.release("").values(values.clone())) else {
        return Vec::new();
    };
    let (sources, mut keys) = (release.sources(), Vec::new());
    each_entry(release.user_values().as_map(), |_, value| {
        keys.extend(sources.locate(value.origin).map(|it| (it.file, it.line, it.column)));
    });
    keys
}

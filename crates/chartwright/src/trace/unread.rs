//! The user's values that no template of the chart can read.

use chartwright_template::Template;
use chartwright_template::trace::Reach;
use chartwright_yaml::internal::TreeInternals;
use memchr::memmem;

use super::UnreadValue;
use crate::internal::{TreeData, TreeMap};
use crate::merge::ChartInstance;
use crate::{Chart, ReleaseBuilder, Tree};

/// Aliases of aliases multiply. With more charts than this, nothing is reported.
const MOST_CHARTS: usize = 1000;

/// Analysis without rendering.
impl ReleaseBuilder {
    /// The user's values that no template names, loops over or prints, in any branch.
    ///
    /// Nothing is rendered. A value that the templates use in a way that cannot be followed counts
    /// as read, and so does one that only repeats the chart's default.
    pub fn unread_values(&self) -> Vec<UnreadValue> {
        self.search(self.values.as_map(), |reach| self.without_defaults(reach))
    }

    /// Those of `values` that no template can read. None are, if that would be a guess.
    pub(crate) fn unread_among(&self, values: &TreeMap) -> Vec<UnreadValue> {
        self.search(values, |reach| if reach.has_guessed() { Vec::new() } else { reach.finish() })
    }

    fn search(
        &self,
        values: &TreeMap,
        finish: impl FnOnce(Reach<'_>) -> Vec<UnreadValue>,
    ) -> Vec<UnreadValue> {
        if values.is_empty() {
            return Vec::new();
        }
        let mut reach = Reach::new(values);
        let Some(instances) = self.all_charts().ok().filter(|all| all.len() <= MOST_CHARTS) else {
            return Vec::new();
        };
        let charts = add_charts(instances, &mut reach);
        let mut files = Vec::new();
        for (number, chart) in &charts {
            for (file, parse) in chart.templates().zip(&chart.unit().templates) {
                let Ok(template) = parse.parse() else {
                    return Vec::new();
                };
                reach.define(template, file.bytes());
                files.push((*number, template, file.bytes()));
            }
        }
        for (number, template, text) in files {
            reach.run(number, template, text);
        }
        let defaults = charts.iter().map(|(_, chart)| chart.default_values(self.host.helm));
        let maps =
            defaults.filter_map(|defaults| defaults.ok()?.as_map()).chain([self.values.as_map()]);
        for text in maps.flat_map(strings) {
            reach.add_word(text);
            run_as_template(&mut reach, text, charts.iter().map(|(number, _)| *number));
        }
        for (number, chart) in &charts {
            for &file in &chart.unit().plain_files {
                let text = chart.store().file(chart.unit(), file).bytes();
                run_as_template(&mut reach, text, [*number]);
            }
        }
        finish(reach)
    }

    fn without_defaults(&self, reach: Reach<'_>) -> Vec<UnreadValue> {
        let has_guessed = reach.has_guessed();
        let mut unread = reach.finish();
        if unread.is_empty() {
            return Vec::new();
        }
        let defaults = self.default_values().unwrap_or_default();
        unread.retain(|it| {
            let keys = || it.path.iter().map(String::as_str);
            let given = keys().next().and_then(|first| self.values.as_map().get(first));
            match (given.and_then(|it| it.get_path(keys().skip(1))), defaults.get_path(keys())) {
                (Some(given), Some(default)) => {
                    !has_guessed && !given.is_null() && given != default
                }
                _ => true,
            }
        });
        unread.sort_by_key(|it| it.origin);
        unread
    }
}

/// Makes the charts, their conditions and their tags known. Returns each chart with its number.
fn add_charts(instances: Vec<ChartInstance>, reach: &mut Reach<'_>) -> Vec<(usize, Chart)> {
    let mut charts = Vec::<(usize, Chart)>::new();
    for instance in instances {
        let parent = instance.parent.map(|parent| charts[parent].0);
        let number =
            parent.map_or(Reach::ROOT, |parent| reach.add_subchart(parent, instance.name()));
        for dependency in &instance.chart.metadata().dependencies {
            for path in dependency.condition.split(',') {
                reach.read_path(number, path.trim().as_bytes());
            }
            for tag in &dependency.tags {
                reach.read_path(Reach::ROOT, format!("tags.{tag}").as_bytes());
            }
        }
        charts.push((number, instance.chart));
    }
    charts
}

fn strings(map: &TreeMap) -> Vec<&[u8]> {
    let (mut strings, mut pending) = (Vec::new(), Vec::from_iter(map.values()));
    while let Some(Tree { data, .. }) = pending.pop() {
        match data {
            TreeData::String(text) => strings.push(text.as_slice()),
            TreeData::List(items) => pending.extend(items),
            TreeData::Map(entries) => pending.extend(entries.values()),
            _ => {}
        }
    }
    strings
}

/// Any text may be given to `tpl`.
fn run_as_template(reach: &mut Reach<'_>, text: &[u8], charts: impl IntoIterator<Item = usize>) {
    let has = |word: &str| memmem::find(text, word.as_bytes()).is_some();
    let may_read = has("{{") && (has("Values") || has("include") || has("template"));
    if let Some(Ok(template)) = may_read.then(|| Template::parse(text)) {
        charts.into_iter().for_each(|chart| reach.run(chart, &template, text));
    }
}

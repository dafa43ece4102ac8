//! A chart and its subcharts: where the values of each lie, and what switches it on.

use chartwright::{Chart, HelmVersion, ReleaseBuilder, Tree};
use chartwright_yaml::TreeOptions;

use super::path::{self, Path, Step};
use super::scenario::{Change, RequiredValue};
use super::values_schema::Schema;

/// Aliases of aliases multiply. No budget would reach further than this.
const MOST_MEMBERS: usize = 1000;

pub(super) struct Charts {
    /// Each chart before its subcharts.
    pub members: Vec<Member>,
    helm: HelmVersion,
    /// The values that the user's release sees.
    merged: Tree,
}

pub(super) struct Member {
    chart: Chart,
    /// Such as `app/charts/db`.
    name: String,
    pub section: Path,
    /// What switches it on, if the user's values leave it off.
    pub switches: Vec<Change>,
    schema: Option<Tree>,
}

impl Charts {
    pub fn new(given: &ReleaseBuilder) -> chartwright::Result<Charts> {
        let enabled = given.enabled_subcharts()?;
        let chart = given.chart().clone();
        let mut members =
            vec![Member::new(chart.name().to_owned(), chart, Path::default(), vec![])];
        let mut next = 0;
        while next < members.len() && members.len() < MOST_MEMBERS {
            members.extend(members[next].children(&enabled));
            next += 1;
        }
        let helm = given.watched(|render| render.context().helm());
        Ok(Charts { members, helm, merged: given.merged_values()?.values })
    }

    /// What a value is if no scenario changes it.
    pub fn default(&self, path: &Path) -> Option<&Tree> {
        path::find(&self.merged, &path.0).or_else(|| {
            self.members.iter().find_map(|member| {
                let steps = path.below(&member.section)?;
                path::find(member.chart.default_values(self.helm).ok()?, steps)
            })
        })
    }

    /// What a `values.schema.json` says of a value, the innermost chart's by preference.
    pub fn schema(&self, path: &Path) -> Option<Schema<'_>> {
        self.members.iter().rev().find_map(|member| {
            Schema::new(member.schema.as_ref()?).at(path.below(&member.section)?)
        })
    }

    /// Whether a default or a schema says what kind of value belongs at `path`.
    pub fn has_type(&self, path: &Path) -> bool {
        self.default(path).is_some_and(|it| !it.is_null()) || self.schema(path).is_some()
    }

    /// Where the values of the chart with this name or alias lie.
    pub fn section_of(&self, name: &str) -> Path {
        let member = self.members.iter().find(|it| it.name.rsplit('/').next() == Some(name));
        member.map(|member| member.section.clone()).unwrap_or_default()
    }

    /// The path at which a user sets a value: a subchart's globals are those of the root.
    pub fn as_set_by_user(&self, mut path: Path) -> Path {
        let global = path.0.iter().rposition(|it| matches!(it, Step::Key(key) if key == "global"));
        if let Some(depth) = global
            && self.members.iter().any(|member| member.section.0 == path.0[..depth])
        {
            path.0.drain(..depth);
        }
        path
    }
}

impl Member {
    fn new(name: String, chart: Chart, section: Path, switches: Vec<Change>) -> Member {
        let file = chart.file("values.schema.json");
        let schema = file.and_then(|file| Tree::from_json(file.bytes(), TreeOptions::new()).ok());
        Member { chart, name, section, switches, schema }
    }

    /// The names, in a release, of the templates that run.
    pub fn templates(&self) -> impl Iterator<Item = String> {
        let runs = |name: &&str| {
            !self.chart.metadata().is_library()
                && !name.rsplit('/').next().is_some_and(|base| base.starts_with('_'))
        };
        let names = self.chart.templates().map(|file| file.name()).filter(runs);
        names.map(|name| format!("{}/{name}", self.name))
    }

    fn children(&self, enabled: &[String]) -> Vec<Member> {
        let mut children = Vec::new();
        for chart in self.chart.subcharts() {
            let listed = self.chart.metadata().dependencies.iter();
            let mut entries: Vec<_> =
                listed.filter(|it| it.name == chart.name()).map(Some).collect();
            entries.resize(entries.len().max(1), None);
            for entry in entries {
                let key = entry.map_or(chart.name(), |entry| entry.effective_name());
                let name = format!("{}/charts/{key}", self.name);
                let switch =
                    entry.filter(|_| !enabled.contains(&name)).and_then(|entry| {
                        match entry.condition.trim().split(',').find(|it| !it.is_empty()) {
                            Some(condition) => Some(self.section.with_keys(condition.split('.'))),
                            None => Some(Path::default().with_keys(["tags", entry.tags.first()?])),
                        }
                    });
                let mut switches = self.switches.clone();
                switches
                    .extend(switch.map(|it| Change::Value(it, RequiredValue::Exact(true.into()))));
                children.push(Member::new(
                    name,
                    chart.clone(),
                    self.section.with_keys([key]),
                    switches,
                ));
            }
        }
        children
    }
}

//! A chart and its subcharts: where the values of each lie, and what switches it on.

use std::collections::HashSet;

use chartwright::internal::{ChartInstance, ReleaseBuilderInternals, TreeInternals, all_charts};
use chartwright::{Chart, Dependency, HelmVersion, ReleaseBuilder, Tree};
use chartwright_yaml::{KeyPath, PathStep, TreeOptions, value_at};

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
    pub chart: Chart,
    /// Such as `app/charts/db`.
    name: String,
    pub section: KeyPath,
    /// What switches it on, if the user's values leave it off.
    pub switches: Vec<Change>,
    schema: Option<Tree>,
}

impl Charts {
    pub fn new(given: &ReleaseBuilder) -> chartwright::Result<Charts> {
        let enabled = HashSet::<_>::from_iter(given.enabled_subcharts()?);
        let instances = all_charts(given)?;
        let mut members = Vec::<Member>::new();
        for instance in instances.iter().take(MOST_MEMBERS) {
            let mut switches = Vec::new();
            if let Some(parent) = instance.parent.map(|parent| &members[parent]) {
                let entry = instance.dependency(&instances);
                let entry = entry.filter(|_| !enabled.contains(&instance.path));
                switches.clone_from(&parent.switches);
                switches.extend(entry.and_then(|entry| parent.enabling(entry)));
            }
            members.push(Member::new(instance, switches));
        }
        members.sort_by_key(|member| member.section.len());
        let helm = given.watched(|render| render.context().helm());
        Ok(Charts { members, helm, merged: given.merged_values()?.values })
    }

    /// What a value is if no scenario changes it.
    pub fn default(&self, path: &KeyPath) -> Option<&Tree> {
        value_at(&self.merged, path).or_else(|| {
            self.members.iter().find_map(|member| {
                let steps = path.below(&member.section)?;
                value_at(member.chart.default_values(self.helm).ok()?, steps)
            })
        })
    }

    /// What a `values.schema.json` says of a value, the innermost chart's by preference.
    pub fn schema(&self, path: &KeyPath) -> Option<Schema<'_>> {
        self.members.iter().rev().find_map(|member| {
            Schema::new(member.schema.as_ref()?).at(path.below(&member.section)?)
        })
    }

    /// Whether a default or a schema says what kind of value belongs at `path`.
    pub fn has_type(&self, path: &KeyPath) -> bool {
        self.default(path).is_some_and(|it| !it.is_null()) || self.schema(path).is_some()
    }

    /// Whether a chart's README or `values.yaml` spells out the path of a value.
    pub fn mentions(&self, path: &KeyPath) -> bool {
        self.members.iter().any(|member| {
            let Some(steps) = path.below(&member.section) else { return false };
            let spelt = KeyPath::from(steps).to_string();
            let files = ["README.md", "values.yaml"].map(|name| member.chart.file(name));
            let mut texts = files.iter().flatten().filter_map(|it| str::from_utf8(it.bytes()).ok());
            texts.any(|text| text.contains(&spelt))
        })
    }

    /// Where the values of the chart with this name or alias lie.
    pub fn section_of(&self, name: &str) -> KeyPath {
        let member = self.members.iter().find(|it| it.name.rsplit('/').next() == Some(name));
        member.map(|member| member.section.clone()).unwrap_or_default()
    }

    /// The path at which a user sets a value: a subchart's globals are those of the root.
    pub fn as_set_by_user(&self, path: KeyPath) -> KeyPath {
        let global =
            path.iter().rposition(|it| matches!(it, PathStep::Key(key) if key == "global"));
        if let Some(depth) = global
            && self.members.iter().any(|member| member.section[..] == path[..depth])
        {
            return path[depth..].into();
        }
        path
    }
}

impl Member {
    fn new(instance: &ChartInstance, switches: Vec<Change>) -> Member {
        let (chart, name) = (instance.chart.clone(), instance.path.clone());
        let section = KeyPath::default().with_keys(instance.section.iter().map(String::as_str));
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

    /// The change that enables one of this chart's dependencies.
    fn enabling(&self, entry: &Dependency) -> Option<Change> {
        let path = match entry.condition.trim().split(',').find(|it| !it.is_empty()) {
            Some(condition) => self.section.with_keys(condition.split('.')),
            None => KeyPath::default().with_keys(["tags", entry.tags.first()?]),
        };
        Some(Change::Value(path, RequiredValue::Exact(true.into())))
    }
}

//! Values in the place of those that only the cluster has, so that the rest of a release renders.

use chartwright::internal::{self, ErrorInternals, ReleaseBuilderInternals, ValuesInternals};
use chartwright::{Error, ErrorKind, ReleaseBuilder, Tree, Values};
use chartwright_yaml::{KeyPath, PathStep};

use super::Exploration;
use super::charts::Charts;
use super::error_causes::schema_faults;
use super::explorer::Explorer;
use super::flags::{Flags, value_in};
use super::scenario::{Change, RequiredValue, Scenario};
use super::trees::is_blank;
use super::trial::Scope;
use crate::analysis::{Analysis, Options, STAND_IN};
use crate::checker::Checker;
use crate::diagnostic::Diagnostic;

impl Checker {
    /// The release with values that the chart accepts for its placeholders and, if some of its
    /// values are unknown, with those that the chart requires.
    pub(crate) fn with_stand_ins(&self, release: ReleaseBuilder) -> ReleaseBuilder {
        let paths = placeholders(release.user_values(), &self.options);
        let lacks_values = self.options.lacks_values();
        if paths.is_empty() && !lacks_values {
            return release;
        }
        let Ok(defaults) = Charts::new(&release.clone().values(Values::new())) else {
            return release;
        };
        // A placeholder is text, which is wrong where the chart has a number or a switch.
        let typed = Scenario::default().with_all(paths.iter().filter_map(|path| {
            let is_typed = |it: &&Tree| it.as_f64().is_some() || it.as_bool().is_some();
            Some(set(path, defaults.default(path).filter(is_typed)?))
        }));
        let plain = release.clone().seed(0).quick_secrets();
        if typed.changes.is_empty() && plain.render().is_ok() {
            return release;
        }
        let (settings, analysis) =
            (Exploration::new(), Analysis::of_install(&self.options, &plain));
        let Some(mut explorer) = Explorer::new(self, plain, &analysis, &settings) else {
            return release;
        };
        explorer.budget.allow(100);
        let mut scenario = typed;
        // The second round leaves out the templates that no value has mended.
        for broken in [Vec::new(), std::mem::take(&mut explorer.broken)] {
            explorer.broken = broken;
            scenario = explorer.replace_placeholders(scenario, &paths, &defaults);
            if lacks_values {
                scenario = explorer.supply_required(scenario);
            }
            if explorer.error_of(&scenario).is_none() {
                break;
            }
        }
        let error = explorer.error_of(&scenario);
        let is_unknown = |path: &KeyPath| {
            let own = value_in(release.user_values(), path);
            paths.contains(path) || lacks_values && own.is_none()
        };
        let skips_schema = error.is_some_and(|it| only_breaks_schema(&it, &defaults, is_unknown));
        let flags = Flags::new(&scenario, &mut explorer.generator, &explorer.given);
        let given = release.user_values().clone();
        let release = flags.iter().fold(release, |release, flags| flags.applied_to(&release));
        let values = internal::mark_later_flags(release.user_values().clone(), &given, STAND_IN);
        let release = release.values(values);
        if skips_schema { release.skip_schema_validation(true) } else { release }
    }
}

impl Explorer<'_> {
    fn error_of(&mut self, scenario: &Scenario) -> Option<Error> {
        self.run(scenario, &Scope::Release)?.outcome.err()
    }

    /// Replaces those that a template or the schema cannot take.
    fn replace_placeholders(
        &mut self,
        mut scenario: Scenario,
        paths: &[KeyPath],
        defaults: &Charts,
    ) -> Scenario {
        while let Some(error) = self.error_of(&scenario) {
            let open = paths.iter().filter(|path| !scenario.sets(path));
            let mut candidates = open.flat_map(|path| {
                let default = defaults.default(path).filter(|it| !is_blank(it)).cloned();
                let allowed = defaults.schema(path).map(|it| it.examples("example"));
                let values = default.into_iter().chain(allowed.into_iter().flatten().take(2));
                values.chain([1.0.into(), "1.0.0".into()]).map(|it| scenario.with(set(path, &it)))
            });
            let helps = |it: &Scenario| self.error_of(it).is_none_or(|it| is_later(&it, &error));
            let Some(better) = candidates.find(helps) else { break };
            drop(candidates);
            scenario = better;
        }
        scenario
    }

    /// The values that are known win over the others, so none of them may change.
    fn supply_required(&mut self, scenario: Scenario) -> Scenario {
        let Some(repaired) = self.repair(scenario.clone(), &Scope::Release, &scenario.changes)
        else {
            return scenario;
        };
        let is_free = |change: &Change| {
            let is_unset = |path| value_in(self.given.user_values(), path).is_none();
            scenario.changes.contains(change) || change.path().is_some_and(is_unset)
        };
        Scenario { changes: repaired.scenario.changes.into_iter().filter(is_free).collect() }
    }
}

fn set(path: &KeyPath, value: &Tree) -> Change {
    Change::Value(path.clone(), RequiredValue::Exact(value.clone()))
}

/// Whether a render got further than the one that ended with `before`.
fn is_later(after: &Error, before: &Error) -> bool {
    let is_at_flag = || Diagnostic::of_error(after).location.is_some_and(|it| it.is_flag);
    match (before.kind(), after.kind()) {
        (ErrorKind::Schema, _) => after.violations().len() < before.violations().len(),
        (_, ErrorKind::Schema) => false,
        _ => internal::failed_at(after) != internal::failed_at(before) && !is_at_flag(),
    }
}

fn only_breaks_schema(
    error: &Error,
    charts: &Charts,
    is_unknown: impl Fn(&KeyPath) -> bool,
) -> bool {
    let mut faults = error.violations().iter().zip(schema_faults(error, charts));
    !error.violations().is_empty() && faults.all(|(it, path)| it.has_causes || is_unknown(&path))
}

/// The paths of the values that have a placeholder in them.
fn placeholders(values: &Values, options: &Options) -> Vec<KeyPath> {
    if options.gaps.is_empty() {
        return Vec::new();
    }
    let top = values.as_map().iter().map(|(key, it)| (KeyPath::default().with_keys([&**key]), it));
    let (mut pending, mut paths) = (Vec::from_iter(top), Vec::new());
    while let Some((path, value)) = pending.pop() {
        pending.extend(value.entries().map(|(key, it)| (path.with_keys([key]), it)));
        let items = value.as_list().unwrap_or_default().iter().enumerate();
        pending.extend(items.map(|(index, it)| (path.join(&[PathStep::Index(index)]), it)));
        paths.extend(value.as_str().is_some_and(|it| options.has_placeholder(it)).then_some(path));
    }
    paths
}

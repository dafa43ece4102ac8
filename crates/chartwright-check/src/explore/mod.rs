//! Finds values that reach the branches that the given values miss, and checks each result.
//!
//! `tracer` records which values each condition read, and `solver` which change would flip it.
//! `search` tries those changes on one template at a time, with the values of `examples` and
//! `generator`, which `repair` adjusts until the template renders. `releases` joins what worked into
//! whole releases for all rules. `confirm` keeps the problems that the chart causes.

mod admission;
mod authorship;
mod budget;
mod charts;
pub(crate) mod comments;
mod confirm;
mod error_causes;
mod examples;
mod explorer;
mod faults;
mod flags;
mod generated_value;
mod generator;
mod goals;
mod plausibility;
mod problem;
mod releases;
mod repair;
mod samples;
mod scenario;
mod search;
mod seen_objects;
mod settings;
mod shapes;
mod shrink;
mod solver;
mod stand_ins;
mod target_field;
mod terms;
mod tracer;
mod trees;
mod trial;
mod uses;
mod values_schema;

use std::collections::HashSet;

use chartwright::internal::{ReleaseBuilderInternals, ValuesInternals};
use chartwright::{ErrorKind, ReleaseBuilder, internal};

use self::budget::Budget;
use self::charts::Charts;
use self::confirm::Confirmed;
use self::examples::Examples;
use self::explorer::Explorer;
use self::generator::ValueGenerator;
use self::releases::Releases;
use self::scenario::Scenario;
use self::search::Search;
use self::seen_objects::SeenObjects;
pub use self::settings::Exploration;
use self::trial::Scope;
use crate::analysis::{Analysis, Options};
use crate::checker::Checker;
use crate::code::{Code, Severity};
use crate::diagnostic::{Diagnostic, drop_repeats};
use crate::report::{ObjectCounts, Report};

/// The share of the budget, in percent, at which each phase ends: the search, the confirmation of
/// its candidates, and the checks of whole releases. The rest confirms their candidates.
const SHARES: [u64; 3] = [45, 60, 80];

impl Checker {
    /// Checks a release, and then the releases that other values would make of its chart.
    ///
    /// Each fault comes once, with the flags that [reproduce](Diagnostic::reproduce) it. The same
    /// chart, values and budget always give the same report.
    ///
    /// ```
    /// use chartwright::Chart;
    /// use chartwright_check::{Checker, Exploration};
    ///
    /// let account = "\
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata:
    ///   name: app
    /// {{- if .Values.mountToken }}
    ///   automountServiceAccountToken: true
    /// {{- end }}";
    /// let chart = Chart::from_files([
    ///     ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
    ///     ("values.yaml", "mountToken: false"),
    ///     ("templates/account.yaml", account),
    /// ])?;
    /// let report = Checker::new().explore(&chart.release("shop"), &Exploration::new());
    ///
    /// let flags = report.diagnostics()[0].reproduce.as_deref().unwrap();
    /// assert_eq!(flags, ["--set", "mountToken=true"]);
    /// assert_eq!(report.coverage().unwrap().reached, 2);
    /// # Ok::<(), chartwright::Error>(())
    /// ```
    pub fn explore(&self, release: &ReleaseBuilder, settings: &Exploration) -> Report {
        let plain = release.clone().seed(0).quick_secrets();
        let analysis = Analysis::of_install(&self.options, &plain);
        let mut report = self.examine(&analysis);
        for diagnostic in &mut report.diagnostics {
            diagnostic.reproduce = Some(Vec::new());
        }
        let latent = Vec::from_iter(report.diagnostics.extract_if(.., |it| it.is_latent()));
        // If the chart's values cannot be read, the report says so already.
        if let Some(mut explorer) = Explorer::new(self, plain, &analysis, settings) {
            explorer.explore(&mut report.diagnostics);
            let cancellation = explorer.cancellation.iter().map(Diagnostic::of_error);
            report.diagnostics.extend(cancellation);
            report.objects = explorer.objects.counts;
            if report.objects != ObjectCounts::default() {
                report.diagnostics.retain(|it| it.code != Code::NoObjects);
            }
            report.coverage = explorer.budget.finish(&release.sources());
        }
        report.diagnostics.extend(latent.into_iter().map(Diagnostic::for_any_values));
        drop_repeats(&mut report.diagnostics);
        self.policy.apply(report)
    }
}

impl<'l> Explorer<'l> {
    /// `analysis` is that of the user's release.
    fn new(
        checker: &'l Checker,
        plain: ReleaseBuilder,
        analysis: &Analysis,
        settings: &'l Exploration,
    ) -> Option<Explorer<'l>> {
        let mut given = analysis.settings()?.clone().pinned().ok()?;
        let errors = analysis.failures().iter().map(|it| &it.error);
        let unparsed = errors.clone().filter(|it| it.kind() == ErrorKind::Syntax);
        unparsed.filter_map(|it| it.template()).for_each(|it| internal::leave_out(&mut given, it));
        let is_broken =
            |kind| matches!(kind, ErrorKind::Syntax | ErrorKind::Template | ErrorKind::Manifest);
        let broken = errors.filter(|it| is_broken(it.kind())).cloned();

        let charts = Charts::new(&given).ok()?;
        let examples = Examples::new(&charts, &settings.examples);
        // Where pods would run says nothing of generated values.
        let options = Options { no_placement: true, ..checker.options.clone() };
        let mut explorer = Explorer {
            checker,
            plain,
            given,
            generator: ValueGenerator::new(charts, examples),
            budget: Budget::new(settings),
            release_options: options.clone(),
            template_options: options,
            broken: broken.collect(),
            objects: SeenObjects::of_users_release(analysis),
            given_parts: admission::GivenParts::of(analysis),
            optional: HashSet::new(),
            is_searching: false,
            done: HashSet::new(),
            route: Vec::new(),
            cancellation: None,
        };
        explorer.share_crds(analysis);
        Some(explorer)
    }

    /// Parses the CRDs of the chart and all its subcharts once, for every trial.
    fn share_crds(&mut self, analysis: &Analysis) {
        let switches = self.generator.charts.members.iter().flat_map(|it| it.switches.clone());
        let all_on = Scenario::default().with_all(switches);
        let flags = flags::Flags::new(&all_on, &mut self.generator, &self.given);
        let release = flags.map_or(self.given.clone(), |it| it.applied_to(&self.given));
        let (_, crds) = self.release_options.with_served_apis(&release);
        self.release_options.crds.extend(crds.into_iter().filter(|it| it.is_yaml()));

        self.template_options = self.release_options.clone();
        let manifests = analysis.rendering().into_iter().flat_map(|it| it.release.manifests());
        for crd in manifests.filter(|it| it.kind() == "CustomResourceDefinition") {
            self.template_options.add_crds(crd.source(), crd.text().as_bytes());
        }
    }

    /// Adds to the findings of the plain check.
    fn explore(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let [search_share, confirm_share, release_share] = SHARES;
        self.budget.allow(search_share);
        let Some(start) = self.start(diagnostics) else { return };
        self.is_searching = true;
        let mut search = Search::run(self, &start);
        self.is_searching = false;

        self.budget.allow(confirm_share);
        let (candidates, mut confirmed) = (search.take_candidates(), Confirmed::after(diagnostics));
        self.confirm_all(&candidates, &start, &mut confirmed);

        self.budget.allow(release_share);
        let known = candidates.into_iter().map(|it| it.problem.key).collect();
        let start = self.start_for_releases(start);
        let candidates = Releases::check(self, &start, &search, known);
        self.budget.allow(100);
        self.confirm_all(&candidates, &start, &mut confirmed);
        faults::add_distinct(confirmed.faults, diagnostics);
    }

    /// The changes without which the chart refuses to render, or `None` if no values can help.
    fn start(&mut self, diagnostics: &mut [Diagnostic]) -> Option<Scenario> {
        let unchanged = Scenario::default();
        let first = self.run(&unchanged, &Scope::Release)?;
        let defaulted = first.uses.iter().filter(|(_, uses)| uses.is_defaulted());
        self.optional.extend(defaulted.map(|(path, _)| path.clone()));
        match first.error().map(|error| error.kind()) {
            None | Some(ErrorKind::Template | ErrorKind::Manifest) => return Some(unchanged),
            Some(ErrorKind::Refused | ErrorKind::Schema) => {}
            Some(_) => return None,
        }
        let broken = std::mem::take(&mut self.broken);
        let repaired = self.repair(unchanged, &Scope::Release, &[])?;
        if repaired.trial.outcome.is_err() {
            self.broken = broken;
        } else if self.given.user_values().as_map().is_empty() {
            // A chart may ask for values. It is an error only that the user's own are refused.
            for refusal in diagnostics.iter_mut().filter(|it| it.code == Code::RenderFailed) {
                refusal.severity = Severity::Note;
                refusal.notes.push("exploration went on with values of its own".to_owned());
            }
        }
        Some(repaired.scenario)
    }

    /// Adds the values with which broken templates render, if there are any. The rules on links
    /// between objects say nothing of a release that lacks a template.
    fn start_for_releases(&mut self, start: Scenario) -> Scenario {
        if self.broken.is_empty() || self.broken.iter().any(|it| it.kind() == ErrorKind::Syntax) {
            return start;
        }
        let broken = std::mem::take(&mut self.broken);
        let repaired = self.repair(start.clone(), &Scope::Release, &start.changes);
        let working = repaired.filter(|it| it.trial.outcome.is_ok());
        working.map_or_else(
            || {
                self.broken = broken;
                start
            },
            |it| it.scenario,
        )
    }
}

//! Finds values that reach the branches that the given values miss, and checks each result.
//!
//! `tracer` records which values each condition read, and `solver` which change would flip it.
//! `search` tries those changes one by one. `generator` makes up the values that they need, and
//! `repair` adjusts them until the chart renders. `confirm` keeps the problems that the chart causes.

mod budget;
mod charts;
mod confirm;
mod error_causes;
mod explorer;
mod faults;
mod flags;
mod generated_value;
mod generator;
mod problem;
mod repair;
mod samples;
mod scenario;
mod search;
mod settings;
mod shapes;
mod solver;
mod target_field;
mod terms;
mod tracer;
mod trees;
mod values_schema;

use std::collections::HashSet;

use chartwright::{ErrorKind, ReleaseBuilder};

use self::budget::Budget;
use self::charts::Charts;
use self::explorer::Explorer;
use self::generator::ValueGenerator;
use self::scenario::Scenario;
use self::search::Search;
pub use self::settings::Exploration;
use crate::analysis::Analysis;
use crate::checker::Checker;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::report::Report;
use chartwright_kube::Content;

/// The share of the budget, in percent, after which only the faults found so far are looked into.
const SEARCH_SHARE: u64 = 70;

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
        let given = self.options.with_served_apis(&release.clone().seed(0).quick_secrets()).0;
        let mut report = self.examine(&Analysis::of_install(&self.options, &given));
        for diagnostic in &mut report.diagnostics {
            diagnostic.reproduce = Some(Vec::new());
        }
        // If the chart's values cannot be read, the report says so already.
        let (Ok(charts), Ok(given)) = (Charts::new(&given), given.repeatable()) else {
            return self.policy.apply(report);
        };
        let texts = self.crd_texts(&given);
        let contents: Vec<_> = texts.iter().filter_map(|it| Content::read(0, it).ok()).collect();
        let mut explorer = Explorer {
            checker: self,
            given,
            generator: ValueGenerator::new(charts),
            budget: Budget::new(settings),
            crds: contents.iter().flat_map(Content::objects).collect(),
            solves_conditions: false,
            done: HashSet::new(),
            route: Vec::new(),
            cancellation: None,
        };
        explorer.explore(&mut report.diagnostics);
        report
            .diagnostics
            .extend(explorer.cancellation.iter().flat_map(|it| Report::from(it).diagnostics));
        report.coverage = explorer.budget.finish(&release.sources());
        self.policy.apply(report)
    }

    /// The CRDs of the cluster and of the release, which a render of one template lacks.
    fn crd_texts(&self, given: &ReleaseBuilder) -> Vec<String> {
        let mut texts: Vec<_> =
            self.options.crds.iter().map(|file| file.as_str().to_owned()).collect();
        if let Ok(release) = given.render() {
            let rendered =
                release.manifests().iter().filter(|it| it.kind() == "CustomResourceDefinition");
            texts.extend(rendered.map(|manifest| manifest.text().to_owned()));
            texts
                .extend(release.crds().iter().map(|it| String::from_utf8_lossy(it.bytes()).into()));
        }
        texts
    }
}

impl Explorer<'_> {
    /// Adds to the findings of the plain check.
    fn explore(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        self.budget.allow(SEARCH_SHARE);
        let Some(start) = self.start(diagnostics) else { return };
        self.solves_conditions = true;
        let candidates = Search::run(self, &start);
        self.solves_conditions = false;
        self.budget.allow(100);
        let found = faults::distinct(self.confirm_all(&candidates, &start), diagnostics);
        diagnostics.extend(found);
    }

    /// The changes without which the chart refuses to render, or `None` if no values can help.
    fn start(&mut self, diagnostics: &mut [Diagnostic]) -> Option<Scenario> {
        let unchanged = Scenario::default();
        match self.run(&unchanged, None)?.outcome.err().map(|error| error.kind()) {
            None | Some(ErrorKind::Template | ErrorKind::Manifest) => return Some(unchanged),
            Some(ErrorKind::Refused | ErrorKind::Schema) => {}
            Some(_) => return None,
        }
        let repaired = self.repair(unchanged, None, &[])?;
        // A chart may ask for values. It is an error only that the user's own are refused.
        if repaired.trial.outcome.is_ok() && self.given.user_values().as_map().is_empty() {
            for refusal in diagnostics.iter_mut().filter(|it| it.code == Code::RenderFailed) {
                refusal.severity = Severity::Note;
                refusal.notes.push("exploration went on with values of its own".to_owned());
            }
        }
        Some(repaired.scenario)
    }
}

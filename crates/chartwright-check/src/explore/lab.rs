//! Renders a scenario, checks the output, and keeps the accounts of work and coverage.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use chartwright::{Error, ErrorKind, Release, ReleaseBuilder};

use super::flags::Flags;
use super::inventor::Inventor;
use super::landing::{self, Landing};
use super::meter::Meter;
use super::path::Path;
use super::scenario::{Change, Scenario};
use super::solver::Solver;
use super::symptom::Symptom;
use super::watcher::{Branch, Uses, Watcher};
use crate::checker::Checker;
use crate::code::Severity;
use crate::finding::coded;
use chartwright_kube::Content;
use chartwright_kube::Object;
use chartwright_kube::schema::Catalog;
use chartwright_kube::validate;

/// A helper's condition depends on other values at each call. So many calls are looked at.
const CALLS_PER_BRANCH: usize = 3;
/// So many of the blocks around a branch are known to lead to it.
const MOST_GUARDS: usize = 16;

pub(super) struct Lab<'l> {
    pub checker: &'l Checker,
    pub given: ReleaseBuilder,
    pub inventor: Inventor,
    pub meter: Meter<'l>,
    /// The CRDs that the user's release and the cluster have.
    pub crds: Vec<Object<'l>>,
    /// Whether a trial is to say how its conditions could be turned.
    pub steers: bool,
    /// The branches that need no more steering, but for those in `route`.
    pub done: HashSet<Branch>,
    pub route: Vec<Branch>,
    pub cancellation: Option<Error>,
}

/// What one render showed.
pub(super) struct Trial {
    pub flags: Flags,
    pub outcome: Result<Release, Error>,
    pub symptoms: Vec<Symptom>,
    pub taken: BTreeSet<Branch>,
    pub turns: Vec<Turn>,
    /// The changes that may lead out of the blocks in which the chart refused its values.
    pub escapes: Vec<Change>,
    pub uses: BTreeMap<Path, Uses>,
    /// The values of which one caused the error.
    pub suspects: Vec<Suspect>,
    pub texts: HashSet<(u32, u32)>,
    pub lacking_apis: Vec<String>,
    pub landings: Vec<(Path, Vec<Landing>)>,
    /// What the render cost.
    pub work: u64,
}

pub(super) struct Suspect {
    pub path: Path,
    pub is_blank: bool,
}

/// A branch that was passed by, and how it might be taken.
pub(super) struct Turn {
    /// The branch, then those that it lies in.
    pub route: Vec<Branch>,
    pub changes: Vec<Change>,
}

impl Lab<'_> {
    /// Runs one template, or all. There is no trial once the budget is spent.
    pub fn run(&mut self, scenario: &Scenario, template: Option<&str>) -> Option<Trial> {
        if self.meter.is_spent() || self.cancellation.is_some() {
            return None;
        }
        let mut flags = Flags::new(scenario, &mut self.inventor, &self.given)?;
        if let Some(template) = template.map(str::to_owned) {
            flags.release = flags.release.only_templates(move |name| name == template);
        }
        let mut trial = flags.release.clone().watched(|render| {
            let mut watcher = Watcher::default();
            let outcome = render.run(&mut watcher);
            self.read(watcher, flags, outcome, render.context().steps())
        });
        match &trial.outcome {
            Ok(release) => {
                trial.work += Meter::price_of_output(release);
                (trial.symptoms, trial.landings) = self.examine(release, scenario);
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => {
                self.cancellation = Some(error.clone())
            }
            Err(error) => trial.symptoms.extend(Symptom::of_error(error)),
        }
        self.meter.count(trial.work, &trial.taken);
        Some(trial)
    }

    fn read(
        &mut self,
        watcher: Watcher<'_>,
        flags: Flags,
        outcome: Result<Release, Error>,
        steps: u64,
    ) -> Trial {
        self.meter.learn(&watcher.templates);
        let family = &self.inventor.family;
        let path = |id| family.as_set_by_user(watcher.terms.path(id));
        let mut uses = BTreeMap::<_, Uses>::new();
        for (&id, more) in &watcher.uses {
            uses.entry(path(id)).or_default().add(*more, watcher.terms.held(id));
        }
        let suspects = watcher
            .suspects
            .iter()
            .map(|&id| Suspect { path: path(id), is_blank: !watcher.terms.held(id).is_true() });
        let suspects = suspects.filter(|it| !it.path.0.is_empty()).collect();
        for &(id, text) in &watcher.compared {
            let texts = self.inventor.compared.entry(path(id)).or_default();
            texts.insert(String::from_utf8_lossy(text).into());
        }

        let taken: BTreeSet<_> = watcher.decisions.iter().map(|it| it.taken).collect();
        let (turns, solved) = if self.steers { self.turns(&watcher, &taken) } else { (vec![], 0) };
        let open = watcher.open.iter().rev().flatten().take(MOST_GUARDS);
        let escapes = open.flat_map(|&it| Solver::turn(&watcher, &self.inventor, it).0).collect();
        let work = Meter::price_of_render(steps, watcher.terms.len() + solved, watcher.uses.len());
        let lacking_apis =
            watcher.lacking_apis.iter().map(|it| String::from_utf8_lossy(it).into()).collect();
        let (symptoms, landings, texts) = (Vec::new(), Vec::new(), watcher.texts);
        Trial {
            flags,
            outcome,
            symptoms,
            taken,
            turns,
            escapes,
            uses,
            suspects,
            texts,
            lacking_apis,
            landings,
            work,
        }
    }

    /// Also gives the number of terms that were visited.
    fn turns(&self, watcher: &Watcher<'_>, taken: &BTreeSet<Branch>) -> (Vec<Turn>, usize) {
        let (mut turns, mut visited) = (Vec::<Turn>::new(), 0);
        let mut offered = BTreeMap::<Branch, Vec<usize>>::new();
        for (index, decision) in watcher.decisions.iter().enumerate() {
            let branch = decision.taken.opposite();
            let is_wanted = !self.done.contains(&branch) || self.route.contains(&branch);
            if !is_wanted || taken.contains(&branch) || !self.meter.knows(branch) {
                continue;
            }
            let earlier = offered.entry(branch).or_default();
            if earlier.len() == CALLS_PER_BRANCH || !self.meter.affords(visited) {
                continue;
            }
            let (changes, terms) = Solver::turn(watcher, &self.inventor, index);
            visited += terms;
            if !changes.is_empty() && earlier.iter().all(|&it| turns[it].changes != changes) {
                let outer =
                    std::iter::successors(decision.outer, |&it| watcher.decisions[it].outer);
                let guards = outer.take(MOST_GUARDS).map(|it| watcher.decisions[it].taken);
                earlier.push(turns.len());
                turns.push(Turn { route: [branch].into_iter().chain(guards).collect(), changes });
            }
        }
        (turns, visited)
    }

    /// Objects are judged one by one: where pods would run says nothing of invented values.
    fn examine(
        &self,
        release: &Release,
        scenario: &Scenario,
    ) -> (Vec<Symptom>, Vec<(Path, Vec<Landing>)>) {
        let options = &self.checker.options;
        let manifests = release.manifests().iter().enumerate().filter(|(_, it)| !options.skips(it));
        let contents: Vec<_> = manifests
            .filter_map(|(input, manifest)| Content::read(input, manifest.text()).ok())
            .collect();
        let objects: Vec<_> = contents.iter().flat_map(Content::objects).collect();
        let version = release.kube_version();
        let mut catalog = Catalog::new(version.major(), version.minor(), &options.api_versions);
        catalog.add_crds(&self.crds);
        catalog.add_crds(&objects);

        let findings = validate::objects(&objects, &catalog).into_iter().map(coded);
        let errors = findings.filter(|it| it.code.severity() == Severity::Error);
        let landings = scenario.filled().filter_map(|path| {
            Some((path.clone(), landing::find(&self.inventor.marker(path)?, &objects, &catalog)))
        });
        (errors.filter_map(|it| Symptom::of_finding(it, release)).collect(), landings.collect())
    }
}

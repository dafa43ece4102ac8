//! Tries the edits of a report, file by file, until none is left that can be proved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chartwright::internal::real_path;
use foldhash::{HashMap, HashSet};

use super::objects::Objects;
use super::proof::{Comparison, Key, Refusal, Step, missing_from};
use super::subject::{Checked, SEED, Subject};
use super::{Files, FixedFile, Fixer, Fixes, text};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Fix};
use crate::report::Report;

/// Ends a search in which edits undo each other.
const MOST_ROUNDS: usize = 64;
/// How many faults one behind the other are fixed to prove the edit for the first.
const MOST_UNCOVERED: usize = 32;

/// Tells a finding from the others of its file.
type Attempt = (Key, Option<(String, usize)>);

struct Search<'s> {
    fixer: &'s Fixer,
    subject: &'s dyn Subject,
    /// With the edits that are proved.
    files: Files,
    /// Each file that may be edited, by its real path: its path in reports, and its first content.
    opened: BTreeMap<PathBuf, (String, Vec<u8>)>,
    fixed: Vec<Diagnostic>,
    /// Why the findings of this round are not fixed.
    refused: HashMap<Attempt, Refusal>,
}

/// The releases that read some files, as they are with some texts.
struct State {
    files: Files,
    edited: Vec<PathBuf>,
    checked: Vec<Checked>,
    objects: Option<Vec<Objects>>,
}

pub(super) fn run(fixer: &Fixer, subject: &dyn Subject) -> Fixes {
    let (opened, fixed, refused) = Default::default();
    let mut search = Search { fixer, subject, files: fixer.files.clone(), opened, fixed, refused };
    let first = subject.report(&search.files);
    let mut report = first.clone();
    for _ in 0..MOST_ROUNDS {
        if !search.round(&report) {
            break;
        }
        report = subject.report(&search.files);
    }
    search.finish(first, report)
}

fn attempt(finding: &Diagnostic) -> Attempt {
    (Key::of(finding), finding.location.as_ref().map(|it| (it.file.clone(), it.line)))
}

impl Search<'_> {
    /// Whether it has fixed anything.
    fn round(&mut self, report: &Report) -> bool {
        self.refused.clear();
        let (count, mut seen) = (self.fixed.len(), HashSet::default());
        for finding in &report.diagnostics {
            let Some(fix) = self.permitted(finding).next().filter(|_| self.is_wanted(finding))
            else {
                continue;
            };
            match self.open(fix) {
                Some(file) if seen.insert(file.clone()) => self.fix_file(fix.file(), file),
                Some(_) => {}
                None => drop(self.refused.insert(attempt(finding), Refusal::OutOfBounds)),
            }
        }
        self.fixed.len() > count
    }

    fn is_wanted(&self, finding: &Diagnostic) -> bool {
        let is_it =
            |only: &Diagnostic| (only.code, &only.location) == (finding.code, &finding.location);
        self.fixer.only.as_ref().is_none_or(|only| self.fixed.is_empty() && is_it(only))
    }

    fn permitted<'d>(&self, finding: &'d Diagnostic) -> impl Iterator<Item = &'d Fix> + use<'d> {
        let allows_unsafe = self.fixer.allows_unsafe;
        finding.fix.iter().flat_map(Fix::choices).filter(move |it| it.is_safe || allows_unsafe)
    }

    /// The real path of a fix's file, if that may change. From now on the file is not read again,
    /// so that all trials see one text.
    fn open(&mut self, fix: &Fix) -> Option<PathBuf> {
        let file = Some(real_path(Path::new(fix.file()))).filter(|it| self.fixer.may_change(it))?;
        if !self.opened.contains_key(&file) {
            let is_readable = file.is_file() || self.files.overlay().get(&file).is_some();
            let text = is_readable.then(|| self.files.read(&file).ok())??;
            self.files.insert(&file, text.clone());
            self.opened.insert(file.clone(), (fix.file().to_owned(), text));
        }
        Some(file)
    }

    fn observe(&self, files: Files, edited: Vec<PathBuf>) -> State {
        let mut checked = self.subject.findings(&files, &edited);
        // An edit may well cure a finding that is in the baseline too.
        checked.iter_mut().for_each(|it| it.findings.retain(|it| it.code != Code::StaleBaseline));
        State { checked, files, edited, objects: None }
    }

    /// Fixes the findings whose first edits are in the file that reports call `name`.
    fn fix_file(&mut self, name: &str, file: PathBuf) {
        let mut state = self.observe(self.files.clone(), vec![file]);
        let (mut tried, mut most) = (HashSet::default(), usize::MAX);
        loop {
            let findings = state.checked.iter().filter(|it| it.is_selected);
            let findings = findings.flat_map(|it| &it.findings);
            let findings =
                findings.filter(|it| self.is_wanted(it) && !tried.contains(&attempt(it)));
            let steps = findings.filter_map(|finding| {
                let fix = self.permitted(finding).next().filter(|it| it.file() == name)?;
                Some(Step { finding: finding.clone(), fix: fix.clone() })
            });
            let steps = Vec::from_iter(steps);
            let Some(first) = steps.first() else { return };

            let mut group = self.independent(&steps, &mut state);
            group.truncate(most);
            let outcome = match group.len() {
                0 | 1 => self.fix_one(&first.finding, &mut state),
                _ => self.prove(group.clone(), &mut state, false),
            };
            match outcome {
                Ok((steps, after)) => {
                    tried.extend(steps.iter().map(|it| attempt(&it.finding)));
                    self.fixed.extend(
                        steps.into_iter().map(|it| Diagnostic { fix: Some(it.fix), ..it.finding }),
                    );
                    (self.files, state, most) =
                        (after.files.clone(), after, most.saturating_mul(2));
                }
                Err(_) if group.len() > 1 => most = group.len() / 2,
                Err(refusal) => {
                    tried.insert(attempt(&first.finding));
                    self.refused.insert(attempt(&first.finding), refusal);
                }
            }
        }
    }

    /// The steps that one check can prove together, so that a file with many faults takes few:
    /// each edits lines of its own, in the file that holds its object.
    fn independent(&self, steps: &[Step], state: &mut State) -> Vec<Step> {
        if steps.len() < 2 {
            return Vec::new();
        }
        let objects = self.objects(state).iter().flat_map(Objects::identities);
        let objects = HashSet::from_iter(objects.map(|it| (it.file.as_str(), it.id.as_str())));
        let mut lines = HashSet::default();
        let is_independent = |Step { finding, fix }: &&Step| {
            let own = HashSet::from_iter(fix.edits.iter().map(|it| it.location.line));
            finding.object.as_deref().is_some_and(|id| objects.contains(&(fix.file(), id)))
                && own.into_iter().all(|line| lines.insert(line))
        };
        steps.iter().filter(is_independent).cloned().collect()
    }

    fn objects<'o>(&self, state: &'o mut State) -> &'o [Objects] {
        state.objects.get_or_insert_with(|| self.subject.objects(&state.files, &state.edited, SEED))
    }

    /// An edit that is right by itself goes before one that needs others.
    fn fix_one(
        &mut self,
        finding: &Diagnostic,
        state: &mut State,
    ) -> Result<(Vec<Step>, State), Refusal> {
        let (mut first_refusal, mut uncovering) = (None, Vec::new());
        for fix in self.permitted(finding) {
            let step = Step { finding: finding.clone(), fix: fix.clone() };
            let refusal = match self.prove(vec![step.clone()], state, false) {
                Err(refusal) => refusal,
                proved => return proved,
            };
            uncovering.extend(matches!(refusal, Refusal::Causes(..)).then_some(step));
            first_refusal.get_or_insert(refusal);
        }
        let mut proofs = uncovering.into_iter().map(|step| self.prove(vec![step], state, true));
        proofs.find(Result::is_ok).unwrap_or(Err(first_refusal.unwrap_or(Refusal::Stays)))
    }

    /// The state after the steps, if they are right. With `goes_on`, they may take further steps
    /// for the findings that they bring to light.
    fn prove(
        &mut self,
        mut steps: Vec<Step>,
        before: &mut State,
        goes_on: bool,
    ) -> Result<(Vec<Step>, State), Refusal> {
        let mut after = self.take(&steps, before)?;
        loop {
            if after.edited != before.edited {
                *before = self.observe(self.files.clone(), after.edited.clone());
            }
            let comparison =
                Comparison { before: &before.checked, after: &after.checked, steps: &steps };
            let Err(refusal) = comparison.causes_no_finding() else { break };
            let may_go_on = goes_on && steps.len() <= MOST_UNCOVERED;
            let next = may_go_on.then(|| self.next_step(before, &mut after)).flatten();
            let (step, state) = next.ok_or(refusal)?;
            steps.push(step);
            after = state;
        }
        self.objects(before);
        self.objects(&mut after);
        let [old, new] = [&*before, &after].map(|it| it.objects.as_deref().unwrap_or_default());
        let reseeded = || self.subject.objects(&before.files, &before.edited, SEED + 1);
        Comparison { before: &before.checked, after: &after.checked, steps: &steps }
            .changes_no_other_object(old, new, reseeded)?;
        Ok((steps, after))
    }

    /// A step for a finding that is new since `first`.
    fn next_step(&mut self, first: &State, state: &mut State) -> Option<(Step, State)> {
        let releases = first.checked.iter().zip(&state.checked).filter(|(it, _)| it.is_selected);
        let new = releases.flat_map(|(first, last)| missing_from(&first.findings, &last.findings));
        let steps = new.flat_map(|finding| {
            self.permitted(finding).map(|fix| Step { finding: finding.clone(), fix: fix.clone() })
        });
        Vec::from_iter(steps).into_iter().find_map(|step| {
            let after = self.take(std::slice::from_ref(&step), state).ok()?;
            Some((step, after))
        })
    }

    /// The state after some steps in one file, if their findings are gone in it.
    fn take(&mut self, steps: &[Step], before: &mut State) -> Result<State, Refusal> {
        let file = steps.first().and_then(|it| self.open(&it.fix)).ok_or(Refusal::OutOfBounds)?;
        if before.files.overlay().get(&file).is_none() {
            before.files.insert(&file, self.files.read(&file).map_err(|_| Refusal::Stays)?);
        }
        if !before.edited.contains(&file) {
            let edited = before.edited.iter().chain([&file]).cloned().collect();
            *before = self.observe(before.files.clone(), edited);
        }
        let edits = Vec::from_iter(steps.iter().flat_map(|it| &it.fix.edits));
        let old = before.files.overlay().get(&file);
        let mut files = before.files.clone();
        files.insert(&file, old.and_then(|it| text::edit(it, &edits)).ok_or(Refusal::Stays)?);
        let after = self.observe(files, before.edited.clone());
        let comparison = Comparison { before: &before.checked, after: &after.checked, steps };
        if comparison.cures_its_findings() { Ok(after) } else { Err(Refusal::Stays) }
    }

    fn finish(self, first: Report, mut report: Report) -> Fixes {
        for finding in &mut report.diagnostics {
            if let Some(refusal) = self.refused.get(&attempt(finding)) {
                finding.notes.push(refusal.to_string());
                let is_untried = |it: &&Fix| !it.is_safe && !self.fixer.allows_unsafe;
                let guess =
                    finding.fix.iter().flat_map(Fix::choices).find(is_untried).map(Fix::alone);
                finding.fix = guess;
            }
        }
        let files = self.opened.into_iter().filter_map(|(real_path, (path, old))| {
            let new = self.files.overlay().get(&real_path).filter(|new| *new != old)?.to_vec();
            Some(FixedFile { path: path.into(), real_path, old, new })
        });
        Fixes { files: files.collect(), fixed: self.fixed, before: first, after: report }
    }
}

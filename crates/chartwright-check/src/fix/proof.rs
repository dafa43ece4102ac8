//! Whether edits are right: their findings go, none appears, and no other object changes.

use std::cell::LazyCell;
use std::fmt;

use foldhash::{HashMap, HashSet};

use super::objects::{Identity, Objects, is_same};
use super::subject::Checked;
use crate::code::{Code, Severity};
use crate::diagnostic::{Diagnostic, Edit, Fix, Location};

/// A finding of one of the releases, and the edits that are tried for it.
#[derive(Clone)]
pub(super) struct Step {
    pub finding: Diagnostic,
    pub fix: Fix,
}

/// Why edits are not made. It displays as a note for their finding.
#[derive(Clone)]
pub(super) enum Refusal {
    /// The file is in an archive or a cache, or outside what the user named.
    OutOfBounds,
    Stays,
    /// With the message of a new finding, and the name of its release.
    Causes(String, Option<String>),
    /// With an object, and the name of its release.
    Changes(String, Option<String>),
}

/// What stays the same in a finding while its file is edited elsewhere.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    code: Code,
    is_note: bool,
    message: String,
    /// A template shows one failure at a time, and the next often reads the same.
    place: Option<(usize, usize)>,
}

impl Key {
    pub fn of(finding: &Diagnostic) -> Key {
        let place = finding.location.as_ref().filter(|_| hides_objects(finding));
        Key {
            code: finding.code,
            is_note: finding.severity == Severity::Note,
            message: finding.message.replace(|it: char| it.is_ascii_digit(), ""),
            place: place.map(|it| (it.line, it.column)),
        }
    }
}

/// Whether some objects could not be read, and so were not checked.
fn hides_objects(finding: &Diagnostic) -> bool {
    finding.is_failure || finding.code == Code::InvalidYaml
}

/// Those of `findings` that `others` lacks.
pub(super) fn missing_from<'d>(
    others: &[Diagnostic],
    findings: &'d [Diagnostic],
) -> Vec<&'d Diagnostic> {
    let (mut missing, mut others) = (Vec::from_iter(findings), Vec::from_iter(others));
    // An edit can rename an object, so the name only decides between findings that read the same.
    for by_object in [true, false] {
        let key = |it: &Diagnostic| (Key::of(it), it.object.clone().filter(|_| by_object));
        let mut unmatched = HashMap::<_, Vec<_>>::default();
        others.into_iter().for_each(|it| unmatched.entry(key(it)).or_default().push(it));
        missing.retain(|it| unmatched.get_mut(&key(it)).and_then(Vec::pop).is_none());
        others = unmatched.into_values().flatten().collect();
    }
    missing
}

/// The findings of the same releases, before and after some edits.
pub(super) struct Comparison<'c> {
    pub before: &'c [Checked],
    pub after: &'c [Checked],
    pub steps: &'c [Step],
}

impl<'c> Comparison<'c> {
    fn releases(&self) -> impl Iterator<Item = (&'c Checked, &'c Checked)> {
        self.before.iter().zip(self.after)
    }

    fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.steps.iter().flat_map(|step| &step.fix.edits)
    }

    pub fn cures_its_findings(&self) -> bool {
        let mut gone = HashMap::<_, Vec<_>>::default();
        for (before, after) in self.releases().filter(|(before, _)| before.is_selected) {
            for finding in missing_from(&after.findings, &before.findings) {
                gone.entry(Key::of(finding)).or_default().push(());
            }
        }
        let has_gone = |it: &Step| gone.get_mut(&Key::of(&it.finding)).and_then(Vec::pop).is_some();
        self.before.len() == self.after.len() && self.steps.iter().all(has_gone)
    }

    pub fn causes_no_finding(&self) -> Result<(), Refusal> {
        for (before, after) in self.releases() {
            let new = missing_from(&before.findings, &after.findings);
            let may_uncover = self.may_uncover(before, after, &new);
            let is_caused = |new: &&Diagnostic| match is_note(new) {
                true => new.is_latent() && self.has_edited(new),
                false => !may_uncover || self.has_edited(new) || self.may_have_misplaced(new),
            };
            if let Some(new) = new.into_iter().find(is_caused) {
                return Err(Refusal::Causes(new.message.clone(), after.name.clone()));
            }
        }
        Ok(())
    }

    /// Whether a fault may have hidden the `new` findings of a release. There must be no more of
    /// them than have gone, but for warnings that have no place in an edited file.
    fn may_uncover(&self, before: &Checked, after: &Checked, new: &[&Diagnostic]) -> bool {
        let mut gone = missing_from(&after.findings, &before.findings);
        gone.retain(|it| !is_note(it) || it.is_failure);
        // An object that does not decode is held against no other.
        let hides_links = |it: &&Diagnostic| {
            matches!(it.code, Code::UnknownField | Code::DuplicateKey | Code::WrongType)
        };
        let counts = |new: &&&Diagnostic| {
            let is_edited =
                |place: &Location| self.edits().any(|it| it.location.file == place.file);
            !is_note(new) && (new.code.severity() == Severity::Error || places(new).any(is_edited))
        };
        (before.findings.iter().any(hides_objects) || gone.iter().any(hides_links))
            && new.iter().filter(counts).count() <= gone.len()
    }

    /// Whether one of a finding's places is on an edited line.
    fn has_edited(&self, finding: &Diagnostic) -> bool {
        let is_edited = |place: &Location| {
            self.edits().any(|Edit { location, replacement, .. }| {
                let lines = location.line..=location.line + replacement.matches('\n').count();
                location.file == place.file && lines.contains(&place.line)
            })
        };
        places(finding).any(is_edited)
    }

    /// A wrong repair of YAML shows as an error at any line of the object.
    fn may_have_misplaced(&self, finding: &Diagnostic) -> bool {
        finding.code.severity() == Severity::Error
            && self.steps.iter().any(|it| it.finding.code != Code::RenderFailed)
    }

    /// `reseeded` is `before` under other random numbers.
    pub fn changes_no_other_object(
        &self,
        before: &[Objects],
        after: &[Objects],
        reseeded: impl FnOnce() -> Vec<Objects>,
    ) -> Result<(), Refusal> {
        let reseeded = LazyCell::new(reseeded);
        let pairs = self.releases().zip(before.iter().zip(after));
        for (index, ((old, new), (before, after))) in pairs.enumerate() {
            let holds_values = old.declares_releases && self.cures_a_release();
            let own = Own { holds_values, ..self.own_objects(old, new, before) };
            let has_changed = |it: &&Identity| match (before.get(it), after.get(it)) {
                (Some(before), Some(after)) => {
                    let other = || reseeded.get(index).and_then(|objects| objects.get(it));
                    before.source() != after.source()
                        && !is_same(before, after, None)
                        && !is_same(before, after, other())
                }
                _ => true,
            };
            // A finding also goes when its object does.
            let has_lost = after.identities().len() < before.identities().len();
            let is_lost = |it: &&Identity| has_lost && after.get(it).is_none();
            let changed = before
                .identities()
                .find(|it| !own.is_any && (is_lost(it) || !own.includes(it) && has_changed(it)));
            let added = || {
                let mut added = after.identities().filter(|it| before.get(it).is_none());
                added.find(|it| !own.may_add(it))
            };
            if let Some(other) = changed.or_else(added) {
                return Err(Refusal::Changes(other.id.clone(), new.name.clone()));
            }
        }
        Ok(())
    }

    fn cures_a_release(&self) -> bool {
        let mut releases = self.releases().filter(|(before, _)| !before.declares_releases);
        releases.any(|(before, after)| !missing_from(&after.findings, &before.findings).is_empty())
    }

    /// The objects of a release that have had the findings that are gone.
    fn own_objects(&self, before: &'c Checked, after: &Checked, objects: &Objects) -> Own<'c> {
        // A chart whose defaults are refused has no objects, and only a note.
        let was_incomplete = objects.is_unrendered() && !before.declares_releases;
        let mut own = Own { was_incomplete, ..Own::default() };
        let gone = missing_from(&after.findings, &before.findings);
        for finding in gone.into_iter().filter(|it| !is_note(it) && !it.is_latent()) {
            let file = finding.location.as_ref().map(|it| it.file.as_str());
            own.was_incomplete |= hides_objects(finding) || finding.code == Code::NotAnObject;
            own.ids.extend(finding.object.iter().chain(&finding.other_objects).map(String::as_str));
            if finding.object.is_none() && !hides_objects(finding) {
                // A value or a definition is there for whatever reads it.
                match file.filter(|file| objects.identities().any(|it| it.file == *file)) {
                    Some(file) => drop(own.whole_files.insert(file)),
                    None => own.is_any |= finding.code != Code::NotAnObject,
                }
            }
        }
        let files = objects.identities().filter(|it| own.includes(it)).map(|it| it.file.clone());
        own.files = files.collect();
        own
    }
}

/// The objects that an edit is meant to change.
#[derive(Default)]
struct Own<'c> {
    is_any: bool,
    was_incomplete: bool,
    /// Whether the edited values of a release may be written in one of the objects.
    holds_values: bool,
    ids: HashSet<&'c str>,
    /// The templates with a finding that names no object.
    whole_files: HashSet<&'c str>,
    /// The templates of all these objects.
    files: HashSet<String>,
}

impl Own<'_> {
    fn includes(&self, object: &Identity) -> bool {
        self.ids.contains(object.id.as_str())
            || self.whole_files.contains(object.file.as_str())
            || self.holds_values && object.may_hold_values()
    }

    fn may_add(&self, object: &Identity) -> bool {
        self.is_any
            || self.was_incomplete
            || self.files.contains(&object.file)
            || self.includes(object)
    }
}

fn places(finding: &Diagnostic) -> impl Iterator<Item = &Location> {
    finding.location.iter().chain(finding.related.iter().map(|it| &it.location))
}

fn is_note(finding: &Diagnostic) -> bool {
    finding.severity == Severity::Note
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of = |name: &Option<String>| name.as_ref().map(|it| format!(" in the release {it}"));
        f.write_str("not fixed: ")?;
        match self {
            Refusal::OutOfBounds => {
                f.write_str("the file is in an archive or a cache, or outside what was named")
            }
            Refusal::Stays => f.write_str("the edit is not enough"),
            Refusal::Causes(message, name) => {
                let release = of(name).unwrap_or_default();
                write!(f, "after the edit there would be another finding{release}: {message}")
            }
            Refusal::Changes(object, name) => {
                write!(f, "the edit would also change {object}{}", of(name).unwrap_or_default())
            }
        }
    }
}

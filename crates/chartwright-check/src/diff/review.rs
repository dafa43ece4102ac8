//! Turns the differences between two sets of objects into changes that a person can review.

use std::collections::{BTreeMap, HashSet};

use chartwright_kube::update::{self, ObjectChange, Shown, Step};
use chartwright_kube::{Field, Object};
use serde_json::Value;

use super::causes::{Causes, Difference};
use super::change::{Action, Cause, Change, FieldChange, Line, Restart};
use super::changed_values::{NEW, OLD};
use super::generated::{GENERATED, is_same_but_generated, mask_value, masked};
use super::masking::{HIDDEN, Secrets};
use super::sides::Side;

const VERSION_LABELS: [&str; 3] = ["helm.sh/chart", "app.kubernetes.io/version", "chart"];
/// The shortest that a digest is usually cut to.
const SHORTEST_CHECKSUM: usize = 8;
/// Finding a line's number costs a pass over its file, so a rewritten file is explained in part.
const MOST_EXPLAINED_LINES: usize = 200;

/// The objects that only the old side has, by kind and name.
type Gone<'a> = BTreeMap<(&'a str, &'a str), &'a Object<'a>>;

pub(super) struct Review<'a> {
    pub old: &'a Side,
    pub new: &'a Side,
    pub causes: &'a Causes<'a>,
    pub secrets: &'a Secrets<'a>,
}

impl Review<'_> {
    pub fn changes(&self, differences: &[ObjectChange<'_>]) -> Vec<Change> {
        let gone =
            differences.iter().filter(|it| it.step.new.is_none()).filter_map(|it| it.step.old);
        let mut gone = Gone::from_iter(gone.map(|it| ((it.kind, it.name), it)));
        let mut renamed = HashSet::new();
        let mut changes = Vec::new();
        for difference in differences {
            let step = &difference.step;
            let predecessor = self.predecessor(step, &mut gone);
            let action = match (step.action, step.old) {
                _ if predecessor.is_some() => Action::Replace,
                (update::Action::Create, None) => Action::Create,
                (update::Action::Create | update::Action::Recreate, _) => Action::Replace,
                (update::Action::Update, _) => Action::Update,
                (update::Action::Delete, _) => Action::Delete,
                (update::Action::Keep, _) => Action::Keep,
                (update::Action::Skip, _) => continue,
            };
            renamed.extend(predecessor.map(|it| it.root.span()));
            changes.push((step, self.change(difference, action)));
        }
        changes.retain(|(step, _)| step.old.is_none_or(|it| !renamed.contains(&it.root.span())));
        changes.iter_mut().for_each(|(_, change)| self.secrets.mask_names(change));
        changes.into_iter().map(|(_, change)| change).collect()
    }

    /// Takes from `gone` the object that a new one differs from only in generated text, its name
    /// included.
    fn predecessor<'d>(&self, step: &Step<'d>, gone: &mut Gone<'d>) -> Option<&'d Object<'d>> {
        let new = step.new.filter(|_| step.old.is_none())?;
        let name = masked(new.name, self.new.regenerated(new.root.at("metadata.name"))?.text());
        let start = new.name.get(..name.find(GENERATED)?)?;
        let other = self.new.regenerated(new.root)?.source();
        let (&key, _) = (gone.range((new.kind, start)..))
            .take_while(|((kind, name), _)| *kind == new.kind && name.starts_with(start))
            .find(|(_, old)| is_same_but_generated(old.root.source(), new.root.source(), other))?;
        gone.remove(&key)
    }

    fn change(&self, difference: &ObjectChange<'_>, action: Action) -> Change {
        let (step, object) = (&difference.step, difference.step.object());
        let side = if step.new.is_some() { self.new } else { self.old };
        let name = match step.old.zip(step.new) {
            Some(_) => None,
            None => side.regenerated(object.root.at("metadata.name")),
        };
        let name = name.map_or(object.name.to_owned(), |other| masked(object.name, other.text()));
        let (cause, fields) = match (action, step.old) {
            (Action::Create, _) => (self.causes.of_object(NEW, object), self.content(object)),
            (Action::Delete | Action::Keep, Some(old)) => (self.causes.of_object(OLD, old), vec![]),
            _ => (None, difference.fields.iter().map(|it| self.field(it)).collect()),
        };
        let release_namespace = self.new.analysis.objects().namespace();
        Change {
            action,
            object: format!("{}/{name}", object.kind),
            namespace: step.namespace.filter(|it| *it != release_namespace).map(str::to_owned),
            is_hook: object.hook.is_some() && !matches!(action, Action::Delete),
            restart: difference.restart.as_ref().map(|restart| match restart {
                update::Restart::Rolling => Restart::Rolling,
                update::Restart::AllAtOnce => Restart::AllAtOnce,
                update::Restart::Deferred => Restart::Deferred,
            }),
            cause,
            fields,
        }
    }

    /// All of a new object but what names it.
    fn content(&self, object: &Object<'_>) -> Vec<FieldChange> {
        self.causes.note_values_in(object);
        let sections = object.root.entries().flat_map(|(key, section)| match key {
            "apiVersion" | "kind" => Vec::new(),
            "metadata" => vec![section.get("annotations")],
            _ => vec![section],
        });
        let added = |section: Field<'_>| FieldChange {
            path: section.path(),
            new: Some(self.value(self.new, section, &update::shown(section))),
            ..FieldChange::default()
        };
        sections.filter(|it| it.is_present()).map(added).collect()
    }

    fn field(&self, difference: &update::FieldChange<'_>) -> FieldChange {
        let update::FieldChange { path, old, new, old_field, new_field, .. } = difference;
        let is_default = |it: &Option<Shown>| matches!(it, Some(Shown::Default(_)));
        let change = FieldChange {
            path: path.clone(),
            old_is_default: is_default(old),
            new_is_default: is_default(new),
            ..FieldChange::default()
        };
        if is_folded(difference) {
            let folded = Some(difference.key.clone());
            if VERSION_LABELS.contains(&&*difference.key) {
                let [old, new] = [old_field, new_field].map(|it| Some(it.text().into()));
                return FieldChange { old, new, folded, ..change };
            }
            // A chart may draw a password for the checksum, and another for the Secret.
            let is_regenerated = self.new.regenerated(*new_field).is_some()
                || self.old.regenerated(*old_field).is_some();
            // The checksum of a weak password would give the password away.
            let (old, new) = (Some(HIDDEN.into()), Some(HIDDEN.into()));
            return FieldChange { old, new, folded, is_regenerated, ..change };
        }
        let other = self.new.regenerated(*new_field).filter(|_| old.is_some() && new.is_some());
        let is_regenerated = other.is_some_and(|other| {
            is_same_but_generated(scalar(*old_field), scalar(*new_field), scalar(other))
        });
        let hides_old = self.secrets.may_be_in_old(*new_field);
        if !is_regenerated && !difference.lines.is_empty() {
            let mut lines = self.lines(difference);
            let removed = lines.iter_mut().filter(|it| hides_old && it.new.is_none());
            removed.for_each(|line| line.text = HIDDEN.to_owned());
            let cause = lines.iter().find_map(|it| it.cause.clone());
            let cause = cause.or_else(|| self.causes.of_fields(Some(*old_field), Some(*new_field)));
            return FieldChange { lines, cause, ..change };
        }
        let [old_place, new_place] = [(old, old_field), (new, new_field)]
            .map(|(value, field)| value.as_ref().map(|_| *field));
        let cause = match is_regenerated {
            true => self.causes.of_printing(*new_field),
            false => self.causes.of_fields(old_place, new_place),
        };
        let change = FieldChange { is_regenerated, cause, ..change };
        let new = new.as_ref().map(|it| self.value(self.new, *new_field, it));
        let old = match is_regenerated {
            true => new.clone(),
            false if hides_old => old.as_ref().map(|_| HIDDEN.into()),
            false => old.as_ref().map(|it| self.value(self.old, *old_field, it)),
        };
        FieldChange { old, new, ..change }
    }

    fn value(&self, side: &Side, field: Field<'_>, shown: &Shown) -> Value {
        let mut value = match shown {
            Shown::Hidden => return HIDDEN.into(),
            Shown::Default(value) => return value.clone(),
            Shown::Value(value) => value.clone(),
        };
        if let Some(Shown::Value(other)) = side.regenerated(field).map(update::shown) {
            mask_value(&mut value, &other);
        }
        self.secrets.mask_value(&mut value);
        value
    }

    fn lines(&self, difference: &update::FieldChange<'_>) -> Vec<Line> {
        let others = [(self.old, difference.old_field), (self.new, difference.new_field)].map(
            |(side, field)| {
                let other = side.regenerated(field)?;
                Some(Vec::from_iter(field.text().lines().zip(other.text().lines())))
            },
        );
        let line = |(line, cause): (&update::Line, Option<Cause>)| {
            let (side, number) =
                line.new_number.map_or((OLD, line.old_number), |it| (NEW, Some(it)));
            let pair = others[side].as_ref().and_then(|it| it.get(number?.checked_sub(1)?));
            // A line that has a secret hidden is no longer the one that was written.
            let text = match pair.filter(|(written, _)| *written == line.text) {
                Some((written, other)) => masked(written, other),
                None => line.text.clone(),
            };
            Line {
                old: line.old_number,
                new: line.new_number,
                text: self.secrets.mask(&text),
                cause,
            }
        };
        difference.lines.iter().zip(self.causes_of_lines(difference)).map(line).collect()
    }

    /// An added line is held against the removed one whose place it takes.
    fn causes_of_lines(&self, difference: &update::FieldChange<'_>) -> Vec<Option<Cause>> {
        let shared = [difference.old_field, difference.new_field].map(Field::key_span);
        let text = |side: usize, line: Option<&update::Line>| {
            Some(Difference { span: line?.span?, shared: shared[side] })
        };
        let is_changed =
            |line: &update::Line| line.old_number.is_none() || line.new_number.is_none();
        let mut causes = Vec::new();
        for run in difference.lines.chunk_by(|one, next| is_changed(one) && is_changed(next)) {
            let (removed, added) = run.split_at(run.partition_point(|it| it.new_number.is_none()));
            let is_wanted = is_changed(&run[0]) && causes.len() < MOST_EXPLAINED_LINES;
            let cause = |at: usize| {
                let texts = [text(OLD, removed.get(at)), text(NEW, added.get(at))];
                (is_wanted && at < MOST_EXPLAINED_LINES).then(|| self.causes.of_text(texts))?
            };
            causes.extend((0..removed.len()).map(|at| (at >= added.len()).then(|| cause(at))?));
            causes.extend((0..added.len()).map(cause));
        }
        causes
    }
}

fn scalar(field: Field<'_>) -> &str {
    field.str().unwrap_or(field.source())
}

/// Whether it is a version label or a checksum that has another value. In a selector or a claim
/// template it is a change to look at.
pub(super) fn is_folded(difference: &update::FieldChange<'_>) -> bool {
    let update::FieldChange { path, key, old, new, new_field, .. } = difference;
    let section = new_field.parent().map_or("", Field::key);
    let is_checksum = || {
        let (key, digest) = (key.to_ascii_lowercase(), new_field.text());
        ["checksum", "hash", "sha256"].iter().any(|word| key.contains(word))
            && digest.len() >= SHORTEST_CHECKSUM
            && digest.bytes().all(|it| it.is_ascii_hexdigit())
    };
    old.is_some()
        && new.is_some()
        && matches!(section, "labels" | "annotations")
        && !path.contains("volumeClaimTemplates")
        && (VERSION_LABELS.contains(&key.as_str()) || is_checksum())
}

//! What is found of an upgrade.

use super::compare::Pair;
use super::data::Cursor;
use super::plan::Member;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::quoted;
use crate::reason::Reason;

/// The kinds of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    /// A field that cannot change does, by Kubernetes' rules or a CRD's.
    ImmutableField,
    /// An object exists, and is not the release's to change.
    OwnershipClash,
    /// Any other certain refusal that comes of upgrading.
    UpgradeFails,
    /// The new object is at fault by itself, or was not checked.
    Invalid(Reason),
    /// The cluster's state decides. The message names the condition.
    MayBeRefused,
    /// The upgrade succeeds, and a change does not reach the cluster.
    IgnoredChange,
    /// Pods restart only because a list has another order.
    RestartByOrder,
    /// Data is deleted.
    DataDestroyed,
    /// Data stays, and nothing uses it any more.
    DataStranded,
}

impl Problem {
    /// Whether the upgrade is certain to fail.
    pub fn is_refusal(self) -> bool {
        match self {
            Problem::ImmutableField | Problem::OwnershipClash | Problem::UpgradeFails => true,
            Problem::Invalid(reason) => {
                reason.is_refusal() || matches!(reason, Reason::InstallFails | Reason::ApplyFails)
            }
            _ => false,
        }
    }
}

/// A finding, and the side that it points into.
#[derive(Clone, Debug)]
pub struct UpdateFinding<'a> {
    /// What is wrong, where, and the way out.
    pub finding: Finding<Problem>,
    /// Its spans are in the old side's texts, and not in the new side's.
    pub in_old: bool,
    /// The old and the new place of the field that changed, if one did.
    pub change: Option<(Field<'a>, Field<'a>)>,
}

pub(super) const REFUSED: &str = "the upgrade will be refused";
pub(super) const REPEATED_KEYS: &str =
    "a three-way patch cannot tell apart two items of a list that share a name or a port";

impl<'a> UpdateFinding<'a> {
    /// `finding` points into `member`.
    pub(super) fn about(member: Member<'a>, finding: Finding<Problem>) -> UpdateFinding<'a> {
        UpdateFinding { finding: finding.about(member.object), in_old: member.is_old, change: None }
    }

    /// A finding at the name of an object.
    pub(super) fn at_name(member: Member<'a>, problem: Problem, message: String) -> Self {
        let name = member.object.root.at("metadata.name");
        UpdateFinding::about(member, Finding::new(problem, name, message))
    }

    /// A finding at the first place where a pair differs, which says what was and is there.
    pub(super) fn at_change(
        member: Member<'a>,
        pair: Pair<'_, 'a>,
        problem: Problem,
        message: String,
    ) -> Self {
        const MOST_OTHERS: usize = 3;
        let mut differences = pair.differences();
        differences.sort_by_key(|it| !it.pair.new.is_written() && !it.pair.old.is_written());
        let mut places = differences.iter().map(|it| (it.pair, it.is_order));
        let (first, is_order) = places.next().unwrap_or((pair, false));
        let mut finding =
            Finding::new(problem, first.new.field, message).label(label(first, is_order));
        finding.confidential |= first.old.field.is_confidential();
        let others =
            places.filter(|(it, _)| it.new.is_written() && !it.new.field.is_confidential());
        for (other, is_order) in others.take(MOST_OTHERS) {
            finding = finding.related(other.new.field, label(other, is_order));
        }
        let change = Some((first.old.field, first.new.field));
        UpdateFinding { change, ..UpdateFinding::about(member, finding) }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        UpdateFinding { finding: self.finding.help(help), ..self }
    }

    pub(super) fn note(self, note: impl Into<String>) -> Self {
        UpdateFinding { finding: self.finding.note(note), ..self }
    }
}

/// Such as "was `1.4`, is `1.5`".
fn label(Pair { old, new }: Pair<'_, '_>, is_order: bool) -> String {
    let is_secret = old.field.is_confidential() || new.field.is_confidential();
    let shown = |side: Cursor<'_, '_>| side.spelling().filter(|_| !is_secret).map(|it| quoted(&it));
    let name = if old.field.is_item() { "an item".to_owned() } else { old.field.name() };
    match (shown(old), shown(new)) {
        _ if is_order => "has another order".to_owned(),
        _ if old.is_assigned() && !new.is_present() => format!("removes the cluster's {name}"),
        _ if old.is_assigned() => "was chosen by the cluster".to_owned(),
        (Some(old), Some(is)) if new.is_written() => format!("was {old}, is {is}"),
        (Some(old), Some(is)) => format!("{name} was {old}, and now defaults to {is}"),
        (Some(old), _) if !new.is_present() => format!("{name} was {old}, and is gone"),
        _ if !new.is_present() => format!("{name} is gone"),
        _ if !old.is_present() => "was not there".to_owned(),
        _ => "has changed".to_owned(),
    }
}

/// Such as `kubectl delete deployment web`, in backticks.
pub(super) fn kubectl(verb: &str, member: Member<'_>, flags: &str) -> String {
    let object = member.object;
    let namespace =
        member.identity.namespace.filter(|it| *it != "default" || object.namespace.is_some());
    let namespace = namespace.map(|it| format!(" -n {it}"));
    let (kind, namespace) = (object.kind.to_lowercase(), namespace.unwrap_or_default());
    format!("`kubectl {verb} {kind} {}{namespace}{flags}`", object.name)
}

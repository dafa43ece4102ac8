//! Whether the server takes the object that a request leaves, as far as that ends the upgrade.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::merging::left_over_fault;
use super::{Found, Update};
use crate::content::Content;
use crate::finding::{Finding, Span};
use crate::object::Object;
use crate::reason::Reason;
use crate::schema::Type;
use crate::update::compare::joined;
use crate::update::data::{Data, Value};
use crate::update::plan::Member;
use crate::update::server::{UnknownFields, decoded, type_of};
use crate::update::{Method, Problem, UpdateFinding, Upgrade};
use crate::validate;

/// Since this version, a custom resource may keep a value that its CRD has come to refuse.
const FIRST_WITH_RATCHETING: u32 = 30;

/// What the server would say to each object that is sent, if it were created as it is written.
#[derive(Default)]
pub(in crate::update) struct Verdicts(BTreeMap<Span, Vec<Finding>>);

impl Verdicts {
    pub fn new(upgrade: &Upgrade<'_>) -> Verdicts {
        let sent = upgrade.plan.sent().map(|(_, sent)| (sent.object.root.span(), sent.object));
        let sent = BTreeMap::from_iter(sent);
        let by_id = HashMap::<_, _>::from_iter(sent.values().map(|it| (it.id(), *it)));
        let objects = Vec::from_iter(sent.values().copied().cloned());
        let mut verdicts = BTreeMap::<_, Vec<_>>::new();
        for mut fault in validate::objects(&objects, &upgrade.catalog) {
            let span = fault.span.unwrap_or_default();
            let around =
                sent.range(..=Span { end: usize::MAX, ..span }).next_back().map(|(_, it)| *it);
            let around = around.filter(|it| {
                is_inside(span, it.root.span())
                    && fault.object.as_ref().is_none_or(|id| *id == it.id())
            });
            let Some(object) = around.or_else(|| by_id.get(fault.object.as_ref()?).copied()) else {
                continue;
            };
            // What points into a CRD may point into the old side.
            if around.is_none() {
                (fault.span, fault.body) = (Some(object.root.key_span()), None);
            }
            fault.related.retain(|it| is_inside(it.span, object.root.span()));
            verdicts.entry(object.root.span()).or_default().push(fault);
        }
        Verdicts(verdicts)
    }

    pub fn take(&mut self, sent: Member<'_>) -> Vec<Finding> {
        self.0.remove(&sent.object.root.span()).unwrap_or_default()
    }
}

pub(super) fn is_inside(part: Span, whole: Span) -> bool {
    part.input == whole.input && (whole.start..=whole.end).contains(&part.start)
}

/// For an object that is created, or sent as it was.
pub(super) fn of_object<'a>(
    upgrade: &Upgrade<'a>,
    sent: Member<'a>,
    own: Vec<Finding>,
) -> Found<'a> {
    let own = past_unknown_fields(upgrade, sent.object, own);
    own.into_iter().filter_map(|fault| outcome(upgrade, sent, fault)).collect()
}

fn has_ratcheting<'a>(upgrade: &Upgrade<'a>, sent: Member<'a>) -> bool {
    upgrade.catalog.minor >= FIRST_WITH_RATCHETING && upgrade.catalog.crd_of(sent.object).is_some()
}

pub(super) fn of_update<'a>(update: &Update<'_, 'a>, own: Vec<Finding>) -> Found<'a> {
    let Update { upgrade, new, .. } = *update;
    let mut own = past_unknown_fields(upgrade, new.object, own);
    if matches!(update.of, Type::CustomResource { .. }) {
        // A null does not remove the defaults under it, and is then no null any more.
        let nulls = HashSet::<_>::from_iter(update.nulls.iter().map(|it| Some(it.path())));
        let is_in_metadata =
            |it: &Finding| it.field.as_ref().is_some_and(|path| path.starts_with("metadata"));
        own.retain(|it| {
            it.code != Reason::ApplyFails || is_in_metadata(it) || nulls.contains(&it.field)
        });
    }
    let mut left_over = Vec::new();
    if has_ratcheting(upgrade, new) {
        let unchanged = unchanged_paths(update);
        own.retain(|it| {
            !is_rule(it) || !it.field.as_ref().is_some_and(|path| unchanged.contains(path))
        });
    } else if update.updated != update.wanted
        && !own.iter().any(|it| is_fatal_to_decoding(upgrade, it))
    {
        let [wanted, updated] = [&update.wanted, &update.updated].map(|it| faults_of(upgrade, it));
        let places = |faults: &[Finding]| HashSet::<_>::from_iter(faults.iter().map(place));
        let (before, after) = (places(&wanted), places(&updated));
        own.retain(|it| !before.contains(&place(it)) || after.contains(&place(it)));
        let added = updated.into_iter().filter(|it| is_rule(it) && !before.contains(&place(it)));
        left_over.extend(added.take(1).map(|fault| left_over_fault(update, fault)));
    }
    own.into_iter().filter_map(|fault| outcome(upgrade, new, fault)).chain(left_over).collect()
}

fn place(fault: &Finding) -> (Reason, Option<String>) {
    (fault.code, fault.field.clone())
}

fn is_rule(fault: &Finding) -> bool {
    fault.code.is_refusal() && !fault.code.is_undecodable() && !fault.code.is_unknown_kind()
}

fn is_fatal_to_decoding(upgrade: &Upgrade<'_>, fault: &Finding) -> bool {
    match fault.code {
        // Helm reads the YAML itself, and keeps the later key.
        Reason::DuplicateKey => false,
        Reason::UnknownField => upgrade.options.method == Method::ServerSideApply,
        code => code.is_undecodable() || code.is_unknown_kind(),
    }
}

/// Validation stops at an unknown field. The server drops it from a patch, and goes on.
fn past_unknown_fields<'a>(
    upgrade: &Upgrade<'a>,
    object: &Object<'a>,
    mut faults: Vec<Finding>,
) -> Vec<Finding> {
    let has_stopped = faults.iter().any(|it| it.code == Reason::UnknownField);
    if has_stopped && !faults.iter().any(|it| is_fatal_to_decoding(upgrade, it)) {
        let of = type_of(object, &upgrade.catalog);
        let data = decoded(Data::read(object.root), of, UnknownFields::Dropped);
        let places = places(&data);
        for fault in faults_of(upgrade, &data).into_iter().filter(is_rule) {
            let field = nearest(&places, &fault).map_or(object.root, |it| it.field);
            faults.push(Finding {
                help: fault.help,
                ..Finding::new(fault.code, field, fault.message)
            });
        }
    }
    faults
}

/// The spans of these faults mean nothing: only their paths do.
fn faults_of(upgrade: &Upgrade<'_>, data: &Data<'_>) -> Vec<Finding> {
    let text = data.to_json().to_string();
    let validate = |content: Content<'_>| validate::objects(&content.objects(), &upgrade.catalog);
    Content::read(0, &text).map(validate).unwrap_or_default()
}

/// Every node by the path that a finding would give it.
pub(super) fn places<'d, 'a>(root: &'d Data<'a>) -> HashMap<String, &'d Data<'a>> {
    let (mut places, mut pending) = (HashMap::new(), vec![(String::new(), root)]);
    while let Some((path, data)) = pending.pop() {
        match &data.value {
            Value::List(items) => {
                pending
                    .extend(items.iter().enumerate().map(|(at, it)| (format!("{path}[{at}]"), it)));
            }
            Value::Map(entries) => {
                pending.extend(entries.iter().map(|(key, it)| (joined(&path, key), it)))
            }
            _ => {}
        }
        places.insert(path, data);
    }
    places
}

pub(super) fn nearest<'d, 'a>(
    places: &HashMap<String, &'d Data<'a>>,
    fault: &Finding,
) -> Option<&'d Data<'a>> {
    let path = fault.field.as_deref()?;
    let mut ends =
        std::iter::once(path.len()).chain(path.rmatch_indices(['.', '[']).map(|(at, _)| at));
    ends.find_map(|end| places.get(&path[..end]).copied())
}

/// The paths at which a fault is let pass: those of unchanged values, and of what they lack.
fn unchanged_paths(update: &Update<'_, '_>) -> HashSet<String> {
    let (before, after) = (places(&update.live), places(&update.updated));
    let mut paths = HashSet::new();
    for (path, data) in after.into_iter().filter(|(path, data)| before.get(path) == Some(data)) {
        let required = match update.of.at(data.field) {
            Some(Type::Custom(schema)) => Vec::from_iter(schema.get("required").strings()),
            _ => Vec::new(),
        };
        paths.extend(required.into_iter().map(|key| joined(&path, key)));
        paths.insert(path);
    }
    paths
}

/// What a fault of the object itself means for this upgrade.
fn outcome<'a>(
    upgrade: &Upgrade<'a>,
    sent: Member<'a>,
    mut fault: Finding,
) -> Option<UpdateFinding<'a>> {
    let is_applied = upgrade.options.of(sent.object).method == Method::ServerSideApply;
    let problem = match fault.code {
        Reason::DuplicateKey => return None,
        _ if upgrade.options.avoids(&fault, Some(sent.object)) => return None,
        Reason::UnknownField if !is_applied => {
            fault = fault.note("the server drops it, and Helm prints a warning");
            Problem::IgnoredChange
        }
        Reason::PodsRefused => {
            fault = fault.note("the upgrade fails only if Helm waits for the pods");
            Problem::MayBeRefused
        }
        code => Problem::Invalid(code),
    };
    let found = UpdateFinding { finding: fault.with_code(problem), in_old: false, change: None };
    Some(if sent.object.kind.is_empty() {
        found
    } else {
        UpdateFinding::about(sent, found.finding)
    })
}

//! Goes through Helm's requests, and finds those that Helm or the server refuses.

mod claim;
mod collisions;
mod conflicts;
mod immutable;
mod kinds;
mod merging;
mod old_self;
mod ownership;
mod pods;
mod service;
mod validity;

use std::collections::HashSet;

pub(super) use immutable::fixed_paths;
pub(super) use validity::Verdicts;

use super::compare::Pair;
use super::data::Data;
use super::findings::REFUSED;
use super::plan::{Identity, Member, Request, Role, Stage};
use super::server::{self, PatchError, UnknownFields, decoded, type_of};
use super::{Action, Method, Options, Problem, UpdateFinding, Upgrade, ignored, may_refuse_itself};
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::counted;
use crate::schema::Type;

type Found<'a> = Vec<UpdateFinding<'a>>;

/// One object's update.
pub(super) struct Update<'u, 'a> {
    pub upgrade: &'u Upgrade<'a>,
    /// Those that hold for this object.
    pub options: Options<'a>,
    pub old: Member<'a>,
    pub new: Member<'a>,
    pub of: Type<'a>,
    /// The object in the cluster.
    pub live: Data<'a>,
    /// What the new manifest would give if it were created.
    pub wanted: Data<'a>,
    /// What the update gives.
    pub updated: Data<'a>,
    /// Where an apply leaves a null that the object's CRD refuses.
    pub nulls: Vec<Field<'a>>,
}

impl<'u, 'a> Update<'u, 'a> {
    pub fn new(
        upgrade: &'u Upgrade<'a>,
        old: Member<'a>,
        new: Member<'a>,
    ) -> Result<Self, Box<PatchError<'a>>> {
        let of = type_of(new.object, &upgrade.catalog);
        let options = upgrade.options.of(new.object);
        let (live, written) = (upgrade.live(old), Data::read(new.object.root));
        let wanted = decoded(written.clone(), of, UnknownFields::Dropped);
        let is_replaced = options.force && new.role == Role::Ordinary;
        let mut nulls = None;
        let mut updated = if is_replaced || old.object.api_version != new.object.api_version {
            wanted.clone()
        } else {
            // Helm patches an object that it adopts as if the new manifest had been the old one too.
            let is_adopted = old.role != Role::Ordinary && options.method == Method::ThreeWayPatch;
            let earlier = Data::read(if is_adopted { new } else { old }.object.root);
            let merged = server::merged([&earlier, &written, &live], of, options.method)?;
            nulls = Some(merging::refused_nulls(&merged, of));
            decoded(merged, of, UnknownFields::Dropped)
        };
        server::carry_over(&live, &mut updated, new.object);
        let nulls = nulls.unwrap_or_else(|| merging::refused_nulls(&written, of));
        Ok(Update { upgrade, options, old, new, of, live, wanted, updated, nulls })
    }

    /// The object before and after.
    pub fn pair(&self) -> Pair<'_, 'a> {
        Pair { old: self.live.cursor(), new: self.updated.cursor() }
    }

    pub fn at(&self, path: &'a str) -> Pair<'_, 'a> {
        self.pair().at(path)
    }

    /// `what` ends the sentence "a Deployment's …".
    fn immutable(&self, pair: Pair<'_, 'a>, what: &str) -> UpdateFinding<'a> {
        let kind = self.new.object.kind;
        let article = if kind.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" };
        let message = format!("{REFUSED}: {article} {kind}'s {what}");
        UpdateFinding::at_change(self.new, pair, Problem::ImmutableField, message)
    }

    /// `condition` starts with "if" or "unless".
    fn depends(&self, pair: Pair<'_, 'a>, condition: &str) -> UpdateFinding<'a> {
        let message = format!("{REFUSED} {condition}");
        UpdateFinding::at_change(self.new, pair, Problem::MayBeRefused, message)
    }
}

pub(super) fn all<'a>(upgrade: &Upgrade<'a>, mut verdicts: Verdicts) -> Found<'a> {
    let mut early = kinds::unserved_old_objects(upgrade);
    // Argo CD keeps no manifest of what it has applied.
    early.retain(|_| upgrade.options.runs_helm());
    early.extend(force_with_apply(upgrade));
    let mut late = Vec::new();
    let mut holders = collisions::Holders::new(upgrade);
    for request in &upgrade.plan.requests {
        let Some(sent) = request.sent else {
            request.live.into_iter().for_each(|live| holders.release(live));
            continue;
        };
        let mut found = Vec::from_iter(kinds::unserved(upgrade, request.stage, sent));
        found.extend(ownership::clash(upgrade, *request, sent));
        if found.iter().any(|it| it.finding.code.is_refusal()) {
            // Helm reads the whole manifest, and checks who owns its objects, before it sends any.
            if sent.role == Role::Ordinary && request.live.is_none_or(|it| it.is_old) {
                early.append(&mut found);
            }
        } else {
            found.extend(judge(upgrade, request.live, sent, verdicts.take(sent)));
            found.extend(holders.take(upgrade, request.live, sent));
        }
        late.extend(found.into_iter().map(|found| (*request, found)));
    }
    let progress = Progress::new(upgrade, &early, &late);
    let is_helm = upgrade.options.runs_helm();
    let stops = is_helm.then_some("Helm stops before it changes anything");
    let early = early.into_iter().map(|it| stops.into_iter().fold(it, UpdateFinding::note));
    let late = late.into_iter().map(|(request, found)| match progress.note(request) {
        Some(note) if is_helm && found.finding.code.is_refusal() => found.note(note),
        _ => found,
    });
    let mut noted = HashSet::new();
    let is_first = |it: &UpdateFinding<'a>| {
        // A note on what was not checked is given once, and not for each object.
        let is_note =
            matches!(it.finding.code, Problem::Invalid(_)) && !it.finding.code.is_refusal();
        noted.insert((it.finding.message.clone(), it.finding.span.filter(|_| !is_note)))
    };
    early.chain(late).filter(is_first).collect()
}

/// The objects whose update is refused, and which `Force=true` then deletes.
pub(super) fn cured_by_recreating<'a>(upgrade: &Upgrade<'a>) -> HashSet<Identity<'a>> {
    let forced = upgrade.plan.sent().filter(|(_, it)| upgrade.options.of(it.object).recreate);
    let refused = forced.filter(|(request, sent)| {
        let found = request.live.map(|live| judge(upgrade, Some(live), *sent, Vec::new()));
        found.iter().flatten().any(|it| it.finding.code.is_refusal())
    });
    refused.map(|(_, sent)| sent.identity).collect()
}

/// The objects that Argo CD cannot apply on the client's side.
pub(super) fn too_large<'a>(upgrade: &Upgrade<'a>) -> Found<'a> {
    let large =
        upgrade.plan.sent().filter(|(_, it)| upgrade.options.overflows_last_applied(it.object));
    let message = format!("{REFUSED}: this object is too large for a client-side apply");
    let finding = |(_, sent)| {
        UpdateFinding::at_name(sent, Problem::UpgradeFails, message.clone())
            .help("add `ServerSideApply=true` to the Application's `syncPolicy.syncOptions`")
    };
    large.map(finding).collect()
}

fn force_with_apply<'a>(upgrade: &Upgrade<'a>) -> Option<UpdateFinding<'a>> {
    let options = upgrade.options;
    let message = format!("{REFUSED}: `--force` does not go with server-side apply");
    let finding = Finding::general(Problem::UpgradeFails, message)
        .help("leave `--force` out, or add `--server-side=false`; immutable fields stay immutable either way");
    let found = UpdateFinding { finding, in_old: false, change: None };
    (options.force && options.method == Method::ServerSideApply && !options.is_argo())
        .then_some(found)
}

/// `own` are the faults that `sent` has by itself.
fn judge<'a>(
    upgrade: &Upgrade<'a>,
    live: Option<Member<'a>>,
    sent: Member<'a>,
    own: Vec<Finding>,
) -> Found<'a> {
    let Some(old) = live else {
        return validity::of_object(upgrade, sent, own);
    };
    let is_same = old.object.root.source() == sent.object.root.source();
    if is_same
        && !upgrade.options.of(sent.object).force
        && upgrade.catalog.crd_of(sent.object).is_none()
        && !may_refuse_itself(sent.object)
    {
        let mut found = validity::of_object(upgrade, sent, own);
        found.extend(conflicts::with_controllers(upgrade, old, sent));
        return found;
    }
    let update = match Update::new(upgrade, old, sent) {
        Ok(update) => update,
        Err(error) => {
            return vec![merging::unpatchable(sent, *error, upgrade.options.force_setting())];
        }
    };
    let mut found = validity::of_update(&update, own);
    let is_unreadable = |it: &UpdateFinding<'a>| matches!(it.finding.code, Problem::Invalid(reason) if reason.is_undecodable() || reason.is_unknown_kind());
    if found.iter().any(is_unreadable) {
        return found;
    }
    let fixed = immutable::fields(&update);
    // A field that cannot change may also clash with those that stay, which is no news.
    if fixed.iter().any(|it| it.finding.code.is_refusal()) {
        found.retain(|it| it.finding.code != Problem::UpgradeFails);
    }
    found.extend(fixed);
    found.extend(merging::emptied_maps(&update));
    found.extend(old_self::broken_rules(&update));
    found.extend(conflicts::with_controllers(upgrade, old, sent));
    if !found.iter().any(|it| it.finding.code.is_refusal()) {
        found.extend(ignored::in_update(&update));
    }
    found
}

/// How far Helm gets.
struct Progress {
    /// The first stage with a refusal, unless Helm stops before any.
    last_stage: Option<Stage>,
    /// The ordinary objects that change and are not refused.
    changed: usize,
    /// Helm goes on after a refused update, and stops at a refused create.
    stops: bool,
}

impl Progress {
    fn new<'a>(
        upgrade: &Upgrade<'a>,
        early: &[UpdateFinding<'a>],
        late: &[(Request<'a>, UpdateFinding<'a>)],
    ) -> Progress {
        let refused = late.iter().filter(|(_, it)| it.finding.code.is_refusal()).map(|(it, _)| it);
        let last_stage = refused.clone().next().map(|it| it.stage).filter(|_| early.is_empty());
        let mut progress = Progress { last_stage, changed: 0, stops: false };
        if last_stage != Some(Stage::Manifest) {
            return progress;
        }
        let refused =
            HashSet::<_>::from_iter(refused.filter_map(|it| Some(it.sent?.object.root.span())));
        for step in upgrade.steps.iter().filter(|step| step.new.is_some_and(|it| it.hook.is_none()))
        {
            let is_refused = refused.contains(&step.object().root.span());
            match step.action {
                Action::Create if is_refused => return Progress { stops: true, ..progress },
                Action::Create | Action::Update if !is_refused => {
                    progress.changed += usize::from(upgrade.change(*step).is_some());
                }
                _ => {}
            }
        }
        progress
    }

    fn note(&self, request: Request<'_>) -> Option<String> {
        let others = counted(self.changed, "other object");
        Some(match self.last_stage.filter(|stage| *stage == request.stage)? {
            Stage::PreHooks => {
                "Helm stops at this hook, before it changes the release's objects".to_owned()
            }
            Stage::PostHooks => "Helm has made all other changes by then".to_owned(),
            Stage::Manifest if self.changed == 0 => return None,
            Stage::Manifest if self.stops => {
                format!("Helm changes {others} before it stops, and does not undo that")
            }
            Stage::Manifest => {
                format!("Helm changes {others} all the same, and does not undo that")
            }
        })
    }
}

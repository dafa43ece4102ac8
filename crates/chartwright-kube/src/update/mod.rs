//! What `helm upgrade` does with two sets of objects: what changes, what is refused, and what data
//! is lost.
//!
//! `plan` lists Helm's requests, and `server` works out the object that each leaves. `refusals`,
//! `ignored` and `losses` judge the outcome. They follow Kubernetes 1.34, and
//! `.ci/checks/updates` compares them with real upgrades.

mod align;
mod changes;
mod claim_sets;
mod compare;
pub(crate) mod data;
mod findings;
mod frozen;
mod ignored;
mod index;
mod installer;
mod lines;
mod losses;
mod plan;
mod refusals;
pub(crate) mod server;
mod surroundings;

use std::collections::HashSet;

pub use changes::{FieldChange, ObjectChange, Restart, Shown, shown};
use data::Data;
pub use findings::{Problem, UpdateFinding};
pub use frozen::{frozen_fields, may_refuse_itself};
use index::Index;
pub use installer::{Crds, Installer, Pruning};
pub use lines::Line;
use plan::{Identity, Member, Plan, Role};
use refusals::Verdicts;
use server::{UnknownFields, decoded, type_of};
use surroundings::Surroundings;

use crate::object::Object;
use crate::object_set::ObjectSet;
use crate::placement::Cluster;
use crate::schema::Catalog;

/// One side of an upgrade.
#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    /// The ordinary objects in Helm's order, the hooks, and the objects of `crds/`.
    pub objects: &'a ObjectSet,
    /// The [number](crate::Text::number) of each text that is a file of `crds/`.
    pub crds_folder: &'a [usize],
}

/// How Helm sends an update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Helm 3, and Helm 4 with `--server-side=false`.
    ThreeWayPatch,
    /// Helm 4.
    #[default]
    ServerSideApply,
}

/// How the upgrade is made. The old side is taken to have been installed with its hooks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// How updates are sent.
    pub method: Method,
    /// It is Helm 3, and not Helm 4 with `--server-side=false`.
    pub is_helm3: bool,
    /// `--force`: objects are replaced, not patched.
    pub force: bool,
    /// `--force-conflicts`.
    pub force_conflicts: bool,
    /// `--take-ownership`.
    pub take_ownership: bool,
    /// `--no-hooks`.
    pub no_hooks: bool,
    /// What sends the objects.
    pub installer: Installer,
    /// What comes of `crds/`.
    pub crds: Crds,
    /// Argo CD's `Force=true`: what cannot be updated is deleted and created again.
    pub recreate: bool,
    /// When Argo CD deletes objects.
    pub pruning: Pruning,
    /// The name of the release.
    pub release: &'a str,
    /// The cluster, as far as it is known.
    pub cluster: Option<&'a Cluster>,
}

/// What the upgrade does with one object.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// What it does.
    pub action: Action,
    /// The object of the old side.
    pub old: Option<&'a Object<'a>>,
    /// The object of the new side.
    pub new: Option<&'a Object<'a>>,
    /// `None` for a kind without namespaces.
    pub namespace: Option<&'a str>,
    object: &'a Object<'a>,
}

impl<'a> Step<'a> {
    /// The new object, or else the old.
    pub fn object(&self) -> &'a Object<'a> {
        self.object
    }
}

/// What comes of an object in the cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Nothing of its name is there. An old hook may have been deleted after it ran.
    Create,
    /// It is patched or applied, which may change nothing.
    Update,
    /// It is deleted and created again, as hooks are. Its contents are lost.
    Recreate,
    /// It is there before and gone afterwards. It may have become a hook, or moved to `crds/`.
    Delete,
    /// It leaves the chart and stays in the cluster.
    Keep,
    /// The upgrade does not send it: it is in `crds/`, or is a hook that does not run.
    Skip,
}

/// An upgrade from one set of objects to another.
pub struct Upgrade<'a> {
    plan: Plan<'a>,
    index: Index<'a>,
    steps: Vec<Step<'a>>,
    options: Options<'a>,
    around: Surroundings<'a>,
    namespace: &'a str,
    /// The kinds that are served when the upgrade starts.
    catalog_before: Catalog<'a>,
    /// The same once the CRDs among the templates are updated.
    catalog: Catalog<'a>,
}

impl<'a> Upgrade<'a> {
    /// `catalog` is the cluster without the release's own CRDs.
    pub fn new(old: Side<'a>, new: Side<'a>, catalog: Catalog<'a>, options: Options<'a>) -> Self {
        let first = Self::recreating(old, new, &catalog, options, &HashSet::new());
        let refused = refusals::cured_by_recreating(&first);
        if refused.is_empty() {
            first
        } else {
            Self::recreating(old, new, &catalog, options, &refused)
        }
    }

    /// The upgrade in which the `refused` objects are deleted before they are sent.
    fn recreating(
        old: Side<'a>,
        new: Side<'a>,
        catalog: &Catalog<'a>,
        options: Options<'a>,
        refused: &HashSet<Identity<'a>>,
    ) -> Self {
        let mut all_kinds = catalog.clone();
        [old, new].iter().for_each(|side| all_kinds.add_crds(side.objects.all()));
        let [old_members, new_members] = [(old, true), (new, false)]
            .map(|(side, is_old)| plan::members(side, is_old, &all_kinds, options));
        let plan = Plan::new(old_members, new_members, options, refused);

        let mut catalog_before = catalog.clone();
        for member in plan.installed() {
            // A CRD that is given was applied by hand, which is how those of `crds/` are upgraded.
            if member.role != Role::CrdsFolder || !catalog.has_crd(member.object) {
                catalog_before.add_crds(std::slice::from_ref(member.object));
            }
        }
        // The controllers apply CRDs before they look up the other kinds. With `skipCrds`, something
        // else does.
        let sent_first = plan.sent().map(|(_, it)| it).filter(|it| it.role == Role::CrdsFolder);
        for member in sent_first.chain(plan.new.iter().copied().filter(|_| options.is_argo())) {
            catalog_before.add_crds(std::slice::from_ref(member.object));
        }
        let mut catalog = catalog_before.clone();
        plan.sent().for_each(|(_, sent)| catalog.add_crds(std::slice::from_ref(sent.object)));
        Upgrade {
            index: Index::new(&plan),
            steps: plan.steps(),
            around: Surroundings::new(options.cluster, &plan),
            namespace: new.objects.namespace(),
            plan,
            options,
            catalog_before,
            catalog,
        }
    }

    /// What happens to each object of either side, in Helm's order. What it ignores comes last.
    pub fn steps(&self) -> &[Step<'a>] {
        &self.steps
    }

    /// What is refused, ignored or lost. This includes the API server's verdict on the new objects,
    /// as far as it ends the upgrade.
    pub fn findings(&self) -> Vec<UpdateFinding<'a>> {
        let mut found = refusals::all(self, Verdicts::new(self));
        found.extend(refusals::too_large(self));
        found.extend(ignored::crds_folder(self));
        found.extend(losses::all(self));
        found
    }

    /// The certain refusals, without those that the new objects would meet in an install too.
    pub fn refused_updates(&self) -> Vec<UpdateFinding<'a>> {
        let mut found = refusals::all(self, Verdicts::default());
        found.retain(|it| it.finding.code.is_refusal());
        found
    }

    /// What the cluster holds of a step's object after the upgrade. It may hold secrets.
    pub fn after(&self, step: &Step<'a>) -> Option<serde_json::Value> {
        let identity = Identity::new(step.object, step.namespace);
        let after = *self.plan.after.get(&identity)?;
        let before = self.plan.before.get(&identity).filter(|_| step.action == Action::Update);
        let update = before.and_then(|before| refusals::Update::new(self, *before, after).ok());
        Some(update.map_or_else(|| stored(after.object, &self.catalog), |it| it.updated.to_json()))
    }

    /// The object as it is in the cluster.
    fn live(&self, member: Member<'a>) -> Data<'a> {
        let Member { object, identity, .. } = member;
        let of = type_of(object, &self.catalog);
        let mut live = decoded(Data::read(object.root), of, UnknownFields::Dropped);
        server::assign(&mut live, object, identity.namespace, &self.around);
        live
    }
}

/// The objects that are in the cluster after `side` is installed, in the order written.
pub fn installed<'a>(side: Side<'a>) -> Vec<&'a Object<'a>> {
    let members = plan::members(side, true, &Catalog::new(1, 0, &[]), Options::default());
    let live = plan::install(&members);
    plan::among(&members, &live).map(|member| member.object).collect()
}

/// An object as the server stores it: with defaults, and with `stringData` moved to `data`. It may
/// hold secrets.
pub fn stored(object: &Object<'_>, catalog: &Catalog<'_>) -> serde_json::Value {
    let mut data = decoded(Data::read(object.root), type_of(object, catalog), UnknownFields::Kept);
    if let Some((metadata, namespace)) = data.at_mut("metadata").zip(object.namespace) {
        metadata.default("namespace", data::Value::text(namespace));
    }
    data.to_json()
}

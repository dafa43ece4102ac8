//! What a cluster's own admission refuses: Pod Security, limit ranges, validating admission
//! policies and quotas.
//!
//! `requests` lists what Helm and the controllers ask the API server to create, each object as
//! the validating steps see it. The four others judge those requests by the cluster's `contents`.
//! They follow Kubernetes 1.34, and `.ci/checks/admission` compares them with the real server.

mod amounts;
mod contents;
mod limit_range;
mod neighbours;
mod pod_security;
mod policy;
mod quota;
mod requests;

use std::collections::HashSet;

use contents::Contents;
pub(crate) use contents::faults_of_description;
pub use neighbours::borrowed_objects;
pub use pod_security::{PodSecurity, UnknownPodSecurity};
use requests::Request;

use crate::finding::Finding;
use crate::object::Object;
use crate::object_set::ObjectSet;
use crate::placement::Cluster;
use crate::schema::Catalog;
use crate::update::{Action, Step};

/// A release, and the cluster that is to admit it.
#[derive(Clone, Copy)]
pub struct Admission<'a> {
    /// The release's objects. Its own policies, quotas and namespaces count too.
    pub release: &'a ObjectSet,
    /// Its name, if Helm installs it and so marks its objects as its own.
    pub helm_release: Option<&'a str>,
    /// The cluster, as far as it is described.
    pub cluster: Option<&'a Cluster>,
    /// What other releases install in the same cluster: see [`borrowed_objects`].
    pub neighbours: Option<&'a ObjectSet>,
    /// The level of the namespaces that have no label for it.
    pub pod_security: Option<PodSecurity>,
}

impl<'a> Admission<'a> {
    /// Whether there is anything to judge by. Most releases need no more work than this.
    pub fn has_rules(&self) -> bool {
        let sets = self.neighbours.into_iter().chain(self.cluster.map(Cluster::set));
        self.pod_security.is_some()
            || self.cluster.is_some_and(|it| !it.faults().is_empty())
            || sets.chain([self.release]).flat_map(ObjectSet::all).any(is_rule)
    }

    /// What a first install meets. `faults` are what [`validate`](crate::validate) found in the release.
    pub fn install(&self, catalog: &Catalog<'a>, faults: &[Finding]) -> Vec<Finding> {
        let contents = Contents::new(self, catalog);
        let objects = decodable(self.release.all().iter(), faults);
        let requests = Vec::from_iter(objects.flat_map(|it| requests::of(it, None, &contents)));
        judge(&contents, &requests, None)
    }

    /// What the steps of an upgrade meet. Only server-side apply `sends_unchanged` objects.
    pub fn upgrade(
        &self,
        steps: &[Step<'a>],
        sends_unchanged: bool,
        catalog: &Catalog<'a>,
        faults: &[Finding],
    ) -> Vec<Finding> {
        let contents = Contents::new(self, catalog);
        let sound = decodable(steps.iter().filter_map(|it| it.new), faults);
        let sound = HashSet::<_>::from_iter(sound.map(|it| it.root.span()));
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for step in steps.iter().filter(|it| !matches!(it.action, Action::Skip | Action::Keep)) {
            let old = step.old.filter(|_| matches!(step.action, Action::Update | Action::Delete));
            let earlier = old.map(|it| requests::of(it, None, &contents)).unwrap_or_default();
            let new = step.new.filter(|it| sound.contains(&it.root.span()));
            if let Some(new) = new.filter(|_| step.action != Action::Delete) {
                let mut later = requests::of(new, old, &contents);
                requests::mark_unsent(&mut later, &earlier, sends_unchanged);
                after.extend(later);
            }
            before.extend(earlier);
        }
        judge(&contents, &after, Some(&before))
    }
}

/// Whether admission judges other objects by this one.
fn is_rule(object: &Object<'_>) -> bool {
    match object.kind {
        "Namespace" => pod_security::is_labelled(object.root),
        "LimitRange" | "ResourceQuota" => object.group().is_empty(),
        policy::POLICY | policy::BINDING => object.group() == policy::GROUP,
        _ => false,
    }
}

/// An object that does not decode has a finding already, and never gets as far as admission.
fn decodable<'a>(
    objects: impl Iterator<Item = &'a Object<'a>>,
    faults: &[Finding],
) -> impl Iterator<Item = &'a Object<'a>> {
    let faults = faults.iter().filter(|it| it.code.is_undecodable() || it.code.is_unknown_kind());
    let undecoded = HashSet::<_>::from_iter(faults.filter_map(|it| it.object.as_deref()));
    objects.filter(move |it| !it.kind.is_empty() && !undecoded.contains(&*it.id()))
}

/// The server stops at the first refusal. All are reported, since each has to be cured.
fn judge<'a>(
    contents: &Contents<'_, 'a>,
    requests: &[Request<'a>],
    before: Option<&[Request<'a>]>,
) -> Vec<Finding> {
    let sent = || requests.iter().filter(|it| it.is_sent);
    let mut findings = Vec::new();
    findings.extend(sent().flat_map(|it| limit_range::faults(it, contents)));
    findings.extend(sent().flat_map(|it| pod_security::faults(it, contents)));
    findings.extend(policy::faults(sent(), contents));
    findings.extend(quota::faults(requests, before, contents));
    findings.extend(contents.gaps(requests));
    findings
}

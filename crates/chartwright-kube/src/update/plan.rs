//! The requests that Helm makes for an upgrade, in its order, and what comes of each object.

use std::collections::{HashMap, HashSet};

use super::installer::{argo_phases, runs_in_sync};
use super::{Action, Crds, Installer, Options, Side, Step};
use crate::object::{AFTER_SUCCESS, BEFORE_CREATION, DELETE_POLICY, Object};
use crate::schema::{Catalog, Resource};

/// What Helm matches objects by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Identity<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
}

impl<'a> Identity<'a> {
    pub fn new(object: &Object<'a>, namespace: Option<&'a str>) -> Identity<'a> {
        Identity { group: object.group(), kind: object.kind, namespace, name: object.name }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Ordinary,
    Hook,
    CrdsFolder,
}

/// An object of one side.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub object: &'a Object<'a>,
    pub identity: Identity<'a>,
    pub role: Role,
    pub is_old: bool,
    /// Whether Argo CD's rules on hooks hold for it.
    is_synced: bool,
}

impl<'a> Member<'a> {
    pub fn annotation(self, key: &'a str) -> &'a str {
        self.object.root.at("metadata.annotations").get(key).text()
    }

    pub fn runs_at(self, event: &str) -> bool {
        if self.is_synced {
            return self.role == Role::Hook && runs_in_sync(self.object, event.starts_with("pre-"));
        }
        let events = self.object.hook.iter().flat_map(|hook| &hook.events);
        self.role == Role::Hook && events.into_iter().any(|it| it.eq_ignore_ascii_case(event))
    }

    /// Whether Helm deletes this hook at that moment. It never deletes a CRD.
    pub fn is_deleted(self, moment: &str) -> bool {
        let annotations = self.object.root.at("metadata.annotations");
        let argos = annotations
            .get("argocd.argoproj.io/hook-delete-policy")
            .str()
            .filter(|_| self.is_synced);
        let follows_helm = argos.is_none() || annotations.get(DELETE_POLICY).str().is_some();
        // Argo CD spells them `BeforeHookCreation` and `HookSucceeded`.
        let mut argos = argos.unwrap_or_default().split(',');
        self.object.kind != "CustomResourceDefinition"
            && (follows_helm && self.object.has_delete_policy(moment)
                || argos.any(|policy| policy.trim().eq_ignore_ascii_case(&moment.replace('-', ""))))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    PreHooks,
    Manifest,
    PostHooks,
}

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub stage: Stage,
    /// What the cluster holds under that name.
    pub live: Option<Member<'a>>,
    /// What is sent. A deletion has nothing.
    pub sent: Option<Member<'a>>,
}

pub(super) struct Plan<'a> {
    pub old: Vec<Member<'a>>,
    pub new: Vec<Member<'a>>,
    pub before: Live<'a>,
    pub after: Live<'a>,
    pub requests: Vec<Request<'a>>,
}

pub(super) type Live<'a> = HashMap<Identity<'a>, Member<'a>>;

/// `catalog` tells which custom kinds have no namespace.
pub(super) fn members<'a>(
    side: Side<'a>,
    is_old: bool,
    catalog: &Catalog<'a>,
    options: Options<'_>,
) -> Vec<Member<'a>> {
    let crds_folder = HashSet::<_>::from_iter(side.crds_folder);
    let mut namespaced = HashMap::new();
    let member = |object: &'a Object<'a>| {
        let is_namespaced = *namespaced.entry((object.group(), object.kind)).or_insert_with(|| {
            let builtin = Resource::of_kind(object.kind).find(|it| it.group() == object.group());
            let custom =
                || catalog.crd_of(object).is_none_or(|it| it.get("scope").text() != "Cluster");
            builtin.map_or_else(custom, |it| it.namespaced)
        });
        let (is_synced, is_in_folder) =
            (options.is_argo(), crds_folder.contains(&object.root.span().input));
        let role = match &object.hook {
            _ if options.installer == Installer::Kustomization => Role::Ordinary,
            _ if is_in_folder && (!is_synced || options.crds == Crds::Skip) => Role::CrdsFolder,
            _ if is_synced && argo_phases(object).is_some() => Role::Hook,
            Some(hook) if is_synced && hook.events == ["crd-install"] => Role::Ordinary,
            Some(_) => Role::Hook,
            None => Role::Ordinary,
        };
        let namespace = is_namespaced.then(|| side.objects.namespace_of(object));
        Member { object, identity: Identity::new(object, namespace), role, is_old, is_synced }
    };
    side.objects.all().iter().map(member).collect()
}

pub(super) fn with_role<'m, 'a>(
    members: &'m [Member<'a>],
    role: Role,
) -> impl Iterator<Item = Member<'a>> + 'm {
    members.iter().copied().filter(move |member| member.role == role)
}

/// What is in the cluster after a first install.
pub(super) fn install<'a>(members: &[Member<'a>]) -> Live<'a> {
    let mut run = Run { live: Live::new(), requests: Vec::new(), stage: Stage::Manifest };
    with_role(members, Role::CrdsFolder).for_each(|member| run.send(member));
    run.hooks(members, "pre-install");
    with_role(members, Role::Ordinary).for_each(|member| run.send(member));
    run.hooks(members, "post-install");
    run.live
}

/// Those of `members` that are in the cluster.
pub(super) fn among<'a>(
    members: &[Member<'a>],
    live: &Live<'a>,
) -> impl Iterator<Item = Member<'a>> {
    let is_live = |member: &Member<'a>| {
        live.get(&member.identity).is_some_and(|live| std::ptr::eq(live.object, member.object))
    };
    members.iter().copied().filter(is_live)
}

struct Run<'a> {
    live: Live<'a>,
    requests: Vec<Request<'a>>,
    stage: Stage,
}

impl<'a> Run<'a> {
    fn send(&mut self, member: Member<'a>) {
        // An object with `generateName` gets another name each time.
        let is_named = member.object.root.at("metadata.name").is_set();
        let live = is_named.then(|| self.live.insert(member.identity, member)).flatten();
        self.requests.push(Request { stage: self.stage, live, sent: Some(member) });
    }

    fn delete(&mut self, identity: Identity<'a>) {
        if let Some(live) = self.live.remove(&identity) {
            self.requests.push(Request { stage: self.stage, live: Some(live), sent: None });
        }
    }

    fn hooks(&mut self, members: &[Member<'a>], event: &str) {
        let mut hooks = Vec::from_iter(members.iter().filter(|member| member.runs_at(event)));
        hooks.sort_by_key(|it| (it.object.hook.as_ref().map(|hook| hook.weight), it.object.name));
        for hook in &hooks {
            if hook.is_deleted(BEFORE_CREATION) {
                self.delete(hook.identity);
            }
            self.send(**hook);
        }
        for hook in hooks.iter().filter(|hook| hook.is_deleted(AFTER_SUCCESS)) {
            self.delete(hook.identity);
        }
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        old: Vec<Member<'a>>,
        new: Vec<Member<'a>>,
        options: Options<'_>,
        refused: &HashSet<Identity<'a>>,
    ) -> Plan<'a> {
        let before = install(&old);
        let mut run = Run { live: before.clone(), requests: Vec::new(), stage: Stage::PreHooks };
        for member in with_role(&new, Role::CrdsFolder) {
            let is_new = !before.contains_key(&member.identity);
            if options.crds == Crds::CreateReplace || options.crds == Crds::Create && is_new {
                run.send(member);
            }
        }
        let hooks = if options.no_hooks { &[][..] } else { &new };
        run.hooks(hooks, "pre-upgrade");
        run.stage = Stage::Manifest;
        for member in with_role(&new, Role::Ordinary) {
            let own = options.of(member.object);
            // Argo CD updates these two in place, since their deletion takes much else along.
            let is_replaced = own.force
                && !matches!(member.object.kind, "CustomResourceDefinition" | "Namespace");
            if own.recreate && is_replaced || refused.contains(&member.identity) {
                run.delete(member.identity);
            }
            run.send(member);
        }
        let staying =
            HashSet::<_>::from_iter(with_role(&new, Role::Ordinary).map(|it| it.identity));
        for member in with_role(&old, Role::Ordinary).filter(|it| !staying.contains(&it.identity)) {
            let live = run.live.get(&member.identity);
            if live.is_some_and(|live| !options.keeps(live.object)) {
                run.delete(member.identity);
            }
        }
        run.stage = Stage::PostHooks;
        run.hooks(hooks, "post-upgrade");
        Plan { old, new, before, after: run.live, requests: run.requests }
    }

    /// One step for each identity.
    pub fn steps(&self) -> Vec<Step<'a>> {
        let mut sides = HashMap::<_, [Vec<Member<'a>>; 2]>::new();
        for member in self.old.iter().chain(&self.new) {
            sides.entry(member.identity).or_default()[usize::from(!member.is_old)].push(*member);
        }
        let sent: Live<'a> = self.sent().map(|(_, it)| (it.identity, it)).collect();
        let deleted = HashSet::<_>::from_iter(self.deleted().map(|it| it.identity));
        let requested = self.requests.iter().filter_map(|it| it.sent.or(it.live));
        let in_order = requested.chain(self.new.iter().chain(&self.old).copied());
        let step = |Member { identity, .. }| {
            let [old, new] = sides.remove(&identity)?;
            let (before, sent) = (self.before.get(&identity), sent.get(&identity));
            let new = sent.or(new.last());
            // A chart may have one hook for the install and another of the same name for upgrades.
            let events = |member: &Member<'a>| member.annotation("helm.sh/hook");
            let same_hook = old.iter().rfind(|old| Some(events(old)) == new.map(events));
            let action = match (before, sent, self.after.contains_key(&identity)) {
                (None, Some(_), _) => Action::Create,
                (None, None, _) => Action::Skip,
                (Some(_), _, false) => Action::Delete,
                (Some(_), Some(_), true) if deleted.contains(&identity) => Action::Recreate,
                (Some(_), Some(_), true) => Action::Update,
                (Some(old), None, true) if new.is_some_and(|new| new.role == old.role) => {
                    Action::Skip
                }
                (Some(_), None, true) => Action::Keep,
            };
            let old = same_hook.or(before).or(old.last());
            let [old, new] = [old, new].map(|member| member.map(|it| it.object));
            Some(Step { action, old, new, namespace: identity.namespace, object: new.or(old)? })
        };
        in_order.filter_map(step).collect()
    }

    /// What is in the cluster before the upgrade, in the order written.
    pub fn installed(&self) -> impl Iterator<Item = Member<'a>> {
        among(&self.old, &self.before)
    }

    /// The requests that create or update.
    pub fn sent(&self) -> impl Iterator<Item = (Request<'a>, Member<'a>)> {
        self.requests.iter().filter_map(|request| Some((*request, request.sent?)))
    }

    /// The objects of the old side that are deleted, even if they are created again.
    pub fn deleted(&self) -> impl Iterator<Item = Member<'a>> {
        let deletions = self.requests.iter().filter(|request| request.sent.is_none());
        deletions.filter_map(|request| request.live).filter(|live| live.is_old)
    }
}

//! Follows the Kustomizations of one cluster, from its folder on.
//!
//! A Kustomization may need a source or variables that another one applies. So they are built in
//! rounds, side by side, and one goes on without what it needs only when no other can go on.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::data::without_encryption;
use super::entries::ClusterFolder;
use super::index::{Declared, Elsewhere, Index, Key};
use super::placeholders::Placeholders;
use super::sources::{Resolver, path_in_source};
use super::variables::Variables;
use super::{BOOTSTRAP_NAME, HELM, KUSTOMIZE, OPERATOR, Unread, cycles, folder, release, spelling};
use crate::gitops::kustomize::Built;
use crate::gitops::post_rendering::add_common_metadata;
use crate::gitops::{Object, Reader};
use crate::{ApplyOptions, Found, Installer, ManifestSet, Unknown};

struct Cluster<'r> {
    reader: &'r Reader<'r>,
    is_bootstrapped: bool,
    index: Index,
    placeholders: Placeholders,
    /// Each Kustomization that has been met, with the one that applies it.
    parents: HashMap<Key, Option<Arc<Declared>>>,
    unbuilt: Vec<Declared>,
    unapplied: Vec<(Declared, Built)>,
    found: Found,
}

pub(super) fn read(reader: &Reader<'_>, start: &ClusterFolder, elsewhere: &Elsewhere) -> Found {
    let mut cluster = Cluster {
        reader,
        is_bootstrapped: start.is_bootstrapped,
        index: if start.is_bootstrapped {
            Index::default()
        } else {
            Index::over(elsewhere.clone())
        },
        placeholders: Placeholders::default(),
        parents: HashMap::new(),
        unbuilt: Vec::new(),
        unapplied: Vec::new(),
        found: Found::default(),
    };
    match start.build(reader) {
        Ok(built) => cluster.begin(start, built),
        Err(problem) => cluster.found.problems.push(problem),
    }
    while cluster.build(false)
        || cluster.apply_ready()
        || cluster.apply_early()
        || cluster.build(true)
    {}
    cluster.finish()
}

impl Cluster<'_> {
    /// If the folder has a Kustomization that applies it, that one's build counts.
    fn begin(&mut self, start: &ClusterFolder, mut built: Built) {
        let (cluster, context) = (start.name(), Arc::from(&built.shared[..]));
        let applies_folder = |object: &&Object| {
            let is_own = start.is_bootstrapped
                || object.get("spec.sourceRef.name").text() == Some(BOOTSTRAP_NAME);
            is_own
                && object.is(KUSTOMIZE, "Kustomization")
                && path_in_source(object.get("spec.path")).is_ok_and(|it| it == start.folder)
        };
        let Some(object) = built
            .objects
            .iter()
            .filter(applies_folder)
            .min_by_key(|it| it.name() != BOOTSTRAP_NAME)
        else {
            if !start.has_kustomizations {
                let variables = Variables::unknown();
                // These files may be applied with no substitution at all, so none can be wrong.
                built
                    .objects
                    .iter_mut()
                    .for_each(|it| drop(variables.substitute(it, &mut self.placeholders)));
            }
            let set = ManifestSet {
                name: cluster.to_string(),
                cluster: Some(cluster),
                ..Default::default()
            };
            return self.add(set, built, None);
        };
        let own = Declared { object: object.clone(), cluster, context };
        built.objects.iter().for_each(|it| self.index.add(it, &own.cluster, &own.context));
        let source = self.index.get(&own.key_at(own.get("spec.sourceRef"), "GitRepository"));
        let urls = source.and_then(|source| source.get("spec.url").text());
        urls.into_iter().for_each(|url| self.reader.sources.adopt(url));
        self.parents.insert(own.key(), None);
        match folder::changes_files(&own) {
            true => self.unbuilt.push(own),
            false => self.unapplied.push((own, built)),
        }
    }

    /// Builds those whose source is known, or with `all` the rest too. False means that there is none.
    fn build(&mut self, all: bool) -> bool {
        let has_source = |it: &Declared| {
            let key = it.key_at(it.get("spec.sourceRef"), "GitRepository");
            key.3 == BOOTSTRAP_NAME || self.index.get(&key).or(self.index.maker(&key)).is_some()
        };
        let (ready, waiting): (Vec<_>, _) =
            take(&mut self.unbuilt).into_iter().partition(|it| all || has_source(it));
        self.unbuilt = waiting;
        let resolver = Resolver::new(self.reader, &self.index, &self.placeholders);
        let results = Vec::from_par_iter(ready.par_iter().map(|it| folder::build(&resolver, it)));
        let mut has_progress = all && !ready.is_empty();
        let mut unknown_sources = Vec::new();
        for (kustomization, result) in ready.into_iter().zip(results) {
            match result {
                Ok(built) => self.unapplied.push((kustomization, built)),
                Err(Unread::Gap(gap)) => {
                    unknown_sources.push((kustomization, gap));
                    continue;
                }
                Err(Unread::Problem(problem)) => self.found.problems.push(problem),
            }
            has_progress = true;
        }
        // One that has just been built may yet apply the source that another lacks.
        for (kustomization, gap) in unknown_sources {
            match all && self.unapplied.is_empty() {
                true => self.found.gaps.push(gap),
                false => self.unbuilt.push(kustomization),
            }
        }
        has_progress
    }

    /// Applies those that have all their variables.
    fn apply_ready(&mut self) -> bool {
        let is_ready = |(it, _): &(Declared, Built)| {
            let mut references = it.get("spec.postBuild.substituteFrom").items();
            references.all(|reference| self.index.get(&it.key_at(reference, "")).is_some())
        };
        let (ready, waiting): (Vec<_>, _) =
            take(&mut self.unapplied).into_iter().partition(is_ready);
        self.unapplied = waiting;
        self.apply(ready, &Index::default())
    }

    /// Applies those that wait, with the variables that they or their like would apply. Those that
    /// lead to further Kustomizations go first, since these may bring what the others lack.
    fn apply_early(&mut self) -> bool {
        let mut coming = Index::default();
        for (kustomization, built) in &self.unapplied {
            let (cluster, context) = (kustomization.target_cluster(), Arc::from(&built.shared[..]));
            let data = built.objects.iter().filter(|it| it.kind() != "HelmRelease");
            data.for_each(|object| coming.add(object, &cluster, &context));
        }
        let leads_on = |(_, built): &(Declared, Built)| {
            built.objects.iter().any(|it| it.is(KUSTOMIZE, "Kustomization"))
        };
        let (first, later): (Vec<_>, Vec<_>) =
            take(&mut self.unapplied).into_iter().partition(leads_on);
        if first.is_empty() {
            return self.apply(later, &coming);
        }
        self.unapplied = later;
        self.apply(first, &coming)
    }

    fn apply(&mut self, ready: Vec<(Declared, Built)>, coming: &Index) -> bool {
        let has_any = !ready.is_empty();
        for (kustomization, mut built) in ready {
            self.substitute(&kustomization, &mut built, coming);
            let common = kustomization.get("spec.commonMetadata").tree();
            for (object, common) in built.objects.iter_mut().zip(common.into_iter().cycle()) {
                add_common_metadata(&mut object.tree, common);
            }
            built.shared.extend(kustomization.files());
            let set = ManifestSet {
                name: format!("{}/{}", kustomization.home(), kustomization.name()),
                cluster: Some(kustomization.target_cluster()),
                declared_at: kustomization.place(),
                ..ManifestSet::default()
            };
            self.add(set, built, Some(kustomization.into()));
        }
        has_any
    }

    fn substitute(&mut self, kustomization: &Declared, built: &mut Built, coming: &Index) {
        let find = |kind: &str, name: &str| {
            let key = kustomization.key_of(kind, name);
            self.index.get(&key).or_else(|| coming.get(&key))
        };
        let mut variables = match Variables::of(kustomization, &self.index, find) {
            Ok(Some(variables)) => variables,
            Ok(None) => return,
            Err(problem) => {
                self.found.problems.push(problem);
                return built.objects.clear();
            }
        };
        variables.empties_undefined = self.reader.inputs.prints_releases();
        built.objects.retain_mut(|object| {
            let result = variables.substitute(object, &mut self.placeholders);
            result.map_err(|problem| self.found.problems.push(problem)).is_ok()
        });
        built.shared.append(&mut variables.files);
    }

    /// Takes in the objects that `by` applies.
    fn add(&mut self, mut set: ManifestSet, built: Built, by: Option<Arc<Declared>>) {
        let context: Arc<[PathBuf]> = distinct(built.shared);
        let cluster = set.cluster.clone().unwrap_or_default();
        (set.installer, set.apply) = (Installer::Flux, apply_options(by.as_deref()));
        self.found.gaps.extend(built.gaps);
        set.files = distinct([&built.read[..], &context].concat());
        for object in built.objects {
            let plain = without_encryption(&object, &mut self.placeholders);
            let holds_data = matches!(object.kind(), "Secret" | "ConfigMap");
            self.index.add(if holds_data { &object } else { &plain }, &cluster, &context);
            if plain.is(KUSTOMIZE, "Kustomization") {
                let (cluster, context) = (cluster.clone(), context.clone());
                self.meet(Declared { object: plain.clone(), cluster, context }, by.as_ref());
            } else if plain.is(OPERATOR, "ResourceSet") {
                let message = format!("what {plain} generates is not checked");
                self.found.gaps.push(plain.root().gap(Unknown::Releases, message));
            }
            let gaps = self.placeholders.gaps_in(&plain.tree);
            set.gaps.extend(Vec::from_iter(gaps.into_iter().filter(|it| !set.gaps.contains(it))));
            set.objects.push(plain);
        }
        if !set.objects.is_empty() {
            self.found.manifests.push(set);
        }
    }

    fn meet(&mut self, kustomization: Declared, by: Option<&Arc<Declared>>) {
        if let Entry::Vacant(parent) = self.parents.entry(kustomization.key()) {
            parent.insert(by.cloned());
            return self.unbuilt.push(kustomization);
        }
        let parent = |it: &&Arc<Declared>| self.parents.get(&it.key())?.as_ref();
        let ancestors = Vec::from_iter(std::iter::successors(by, parent).map(|it| &**it));
        self.found.problems.extend(cycles::applied_by_descendant(&kustomization, &ancestors));
    }

    fn finish(mut self) -> Found {
        let mut resolver = Resolver::new(self.reader, &self.index, &self.placeholders);
        let has_all = self.found.problems.is_empty() && self.found.gaps.is_empty();
        resolver.is_complete = self.is_bootstrapped && has_all;
        let mut found = Found::default();
        let objects = Vec::from_iter(self.index.of_kind("HelmRelease"));
        for release in Vec::from_par_iter(objects.par_iter().map(|it| release::read(&resolver, it)))
        {
            match release {
                Ok(release) => found.releases.push(release),
                Err(unread) => unread.add_to(&mut found),
            }
        }
        for kind in ["Kustomization", "HelmRelease"] {
            found.problems.extend(cycles::of_dependencies(&self.index, kind));
        }
        let applied = || self.found.manifests.iter().flat_map(|set| &set.objects);
        if !applied().any(|it| it.kind() == "CustomResourceDefinition" && it.name().ends_with(HELM))
        {
            found.problems.extend(applied().flat_map(spelling::misspelt_keys));
        }
        self.found.extend(found);
        self.found
    }
}

pub(super) fn distinct<C: FromIterator<PathBuf>>(paths: Vec<PathBuf>) -> C {
    let mut seen = HashSet::new();
    paths.into_iter().filter(|path| seen.insert(path.clone())).collect()
}

/// A cluster's own folder may have no Kustomization. The one that `flux bootstrap` writes prunes.
fn apply_options(kustomization: Option<&Declared>) -> ApplyOptions {
    let spec = kustomization.map(|it| it.get("spec"));
    let prune = spec.is_none_or(|it| it.get("prune").is_true());
    let cascade = match spec.and_then(|it| it.get("deletionPolicy").text()) {
        None | Some("MirrorPrune") => prune,
        Some(policy) => policy != "Orphan",
    };
    let recreate = spec.is_some_and(|it| it.get("force").is_true());
    ApplyOptions { server_side: Some(true), prune, cascade, recreate, ..ApplyOptions::default() }
}

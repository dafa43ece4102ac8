//! The objects that one cluster gets, by kind, namespace and name.

use std::collections::HashMap;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use super::{EXTENSIONS, HELM, KUSTOMIZE, SOURCE};
use crate::gitops::trees::find_text;
use crate::gitops::{Field, Object};

/// An object, with what led to it.
#[derive(Clone)]
pub(super) struct Declared {
    pub object: Object,
    /// The cluster that it is applied to.
    pub cluster: Arc<str>,
    /// The files that can change it beside its own: kustomizations, patches and variables.
    pub context: Arc<[PathBuf]>,
}

/// The cluster, the kind, the namespace and the name.
pub(super) type Key = (Arc<str>, String, String, String);

/// Holds only the kinds that Flux's objects refer to.
#[derive(Default)]
pub(super) struct Index {
    objects: Vec<Declared>,
    by_key: HashMap<Key, usize>,
    /// For each object that a controller makes, the one that asks for it.
    makers: HashMap<Key, usize>,
    elsewhere: Elsewhere,
}

/// The sources that are written anywhere in the repository, by kind and name. They stand in where
/// it is not known what else a cluster has.
#[derive(Clone, Default)]
pub(super) struct Elsewhere(Arc<HashMap<(String, String), Declared>>);

impl Elsewhere {
    pub fn of(objects: &[Object]) -> Self {
        let is_whole = |it: &&Object| it.get("spec.url").is_set() || it.get("spec.chart").is_set();
        let sources = objects.iter().rev().filter(|it| it.group() == SOURCE).filter(is_whole);
        let entries = sources.filter(|it| find_text(&it.tree, "${").is_none()).map(|it| {
            let declared =
                Declared { object: it.clone(), cluster: Arc::default(), context: Arc::default() };
            ((it.kind().to_owned(), it.name().to_owned()), declared)
        });
        Self(Arc::new(entries.collect()))
    }
}

impl Declared {
    /// Every file that can change it.
    pub fn files(&self) -> Vec<PathBuf> {
        [&self.object.paths()[..], &self.context].concat()
    }

    pub fn home(&self) -> &str {
        self.namespace().unwrap_or("default")
    }

    pub fn key(&self) -> Key {
        self.key_of(self.kind(), self.name())
    }

    /// The key of an object beside this one.
    pub fn key_of(&self, kind: &str, name: &str) -> Key {
        (self.cluster.clone(), kind.to_owned(), self.home().to_owned(), name.to_owned())
    }

    /// The key that one of its references names.
    pub fn key_at(&self, reference: Field<'_>, default_kind: &str) -> Key {
        let part = |key, default: &str| reference.get(key).text().unwrap_or(default).to_owned();
        let (kind, namespace) = (part("kind", default_kind), part("namespace", self.home()));
        (self.cluster.clone(), kind, namespace, part("name", ""))
    }

    /// The cluster that a Kustomization or a HelmRelease applies to: with `kubeConfig`, another.
    pub fn target_cluster(&self) -> Arc<str> {
        let config = self.get("spec.kubeConfig");
        match config.get("secretRef.name").text().or(config.get("configMapRef.name").text()) {
            Some(name) => format!("{}/{name}", self.cluster).into(),
            None => self.cluster.clone(),
        }
    }
}

impl Deref for Declared {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.object
    }
}

impl Index {
    pub fn over(elsewhere: Elsewhere) -> Self {
        Self { elsewhere, ..Self::default() }
    }

    /// An object that is applied twice is as the later one says.
    pub fn add(&mut self, object: &Object, cluster: &Arc<str>, context: &Arc<[PathBuf]>) {
        let made = made_by(object);
        let is_data = object.group().is_empty() && matches!(object.kind(), "ConfigMap" | "Secret");
        if !is_data && made.is_empty() && ![HELM, KUSTOMIZE, SOURCE].contains(&object.group()) {
            return;
        }
        let declared =
            Declared { object: object.clone(), cluster: cluster.clone(), context: context.clone() };
        let at = *self.by_key.entry(declared.key()).or_insert(self.objects.len());
        self.makers.extend(made.into_iter().map(|(kind, name)| (declared.key_of(kind, name), at)));
        match self.objects.get_mut(at) {
            Some(earlier) => *earlier = declared,
            None => self.objects.push(declared),
        }
    }

    pub fn get(&self, key: &Key) -> Option<&Declared> {
        self.by_key.get(key).map(|&at| &self.objects[at])
    }

    /// The source that the cluster has, or else one of that kind and name from elsewhere.
    pub fn source(&self, key: &Key) -> Option<&Declared> {
        self.get(key).or_else(|| self.elsewhere.0.get(&(key.1.clone(), key.3.clone())))
    }

    pub fn maker(&self, key: &Key) -> Option<&Declared> {
        self.makers.get(key).map(|&at| &self.objects[at])
    }

    /// What makes the object of this kind and name beside `user`, such as an ExternalSecret.
    pub fn maker_of(&self, user: &Declared, kind: &str, name: &str) -> Option<&Declared> {
        self.maker(&user.key_of(kind, name))
    }

    pub fn of_kind<'i>(&'i self, kind: &'i str) -> impl Iterator<Item = &'i Declared> {
        self.objects.iter().filter(move |it| it.kind() == kind)
    }
}

/// The kinds and names of the objects that an object's controller makes beside it.
fn made_by(object: &Object) -> Vec<(&'static str, &str)> {
    let name = |path| object.get(path).text().unwrap_or(object.name());
    match object.kind() {
        "ExternalSecret" => vec![("Secret", name("spec.target.name"))],
        "SealedSecret" | "OnePasswordItem" => vec![("Secret", object.name())],
        "VaultStaticSecret" => vec![("Secret", name("spec.destination.name"))],
        "ArtifactGenerator" if object.group() == EXTENSIONS => {
            let names = object.get("spec.artifacts").items().filter_map(|it| it.get("name").text());
            names.map(|name| ("ExternalArtifact", name)).collect()
        }
        _ => Vec::new(),
    }
}

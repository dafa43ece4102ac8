//! The kinds that a cluster serves: Kubernetes' own, and those that CRDs add.

use std::collections::HashMap;

use chartwright_yaml::spelling::is_one_edit_apart;

use super::{MINORS, Resource, Type, newer};
use crate::field::Field;
use crate::finding::{Cure, Finding};
use crate::object::Object;
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::spelling::nearest;

/// The kinds that one cluster serves.
#[derive(Clone)]
pub struct Catalog<'a> {
    /// A minor version that the table describes.
    pub minor: u32,
    /// Whether the cluster is newer than the table, and so may have kinds and fields that it lacks.
    pub(crate) is_newer: bool,
    /// The API versions that the cluster has beyond the default ones.
    pub(super) extra_api_versions: &'a [String],
    /// The `spec` of each CRD, by group and kind.
    pub(super) crds: HashMap<(&'a str, &'a str), Field<'a>>,
    /// The same for those that stand for the schema of one version, by that version too.
    schemas: HashMap<(&'a str, &'a str, &'a str), Field<'a>>,
}

/// What defines an object's kind.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// The type of the whole object.
    pub root: Type<'a>,
    /// Whether the object is in a namespace.
    pub namespaced: bool,
}

impl<'a> Catalog<'a> {
    /// For the version in the table that is nearest to the one given.
    pub fn new(major: u64, minor: u64, extra_api_versions: &'a [String]) -> Catalog<'a> {
        let nearest = MINORS.into_iter().rfind(|&known| (1, known.into()) <= (major, minor));
        let is_newer = (major, minor) > (1, (*MINORS.end()).into());
        let minor = nearest.unwrap_or(*MINORS.start());
        Catalog {
            minor,
            is_newer,
            extra_api_versions,
            crds: HashMap::new(),
            schemas: HashMap::new(),
        }
    }

    /// Learns the CRDs among `objects`. A later one replaces an earlier.
    pub fn add_crds(&mut self, objects: &[Object<'a>]) {
        let crds = objects.iter().filter(|object| object.kind == "CustomResourceDefinition");
        for spec in crds.map(|crd| crd.root.get("spec")) {
            self.crds.insert((spec.get("group").text(), spec.at("names.kind").text()), spec);
        }
    }

    /// Learns CRDs that say nothing of other versions than their own, nor of what is installed.
    pub fn add_schemas(&mut self, crds: &[Object<'a>]) {
        for spec in crds.iter().map(|crd| crd.root.get("spec")) {
            let (group, kind) = (spec.get("group").text(), spec.at("names.kind").text());
            for version in spec.get("versions").items() {
                self.schemas.insert((group, version.get("name").text(), kind), spec);
            }
        }
    }

    /// Whether a CRD defines an object's kind.
    pub fn has_crd_of(&self, object: &Object<'a>) -> bool {
        self.crd_of(object).is_some()
    }

    /// The `spec` of the CRD that defines an object's kind.
    pub(crate) fn crd_of(&self, object: &Object<'a>) -> Option<Field<'a>> {
        self.crd(object.group(), object.kind)
    }

    pub(crate) fn crd(&self, group: &'a str, kind: &'a str) -> Option<Field<'a>> {
        self.crds.get(&(group, kind)).copied()
    }

    /// Whether it knows a CRD of the same kind as `crd` defines.
    pub fn has_crd(&self, crd: &Object<'a>) -> bool {
        let spec = crd.root.get("spec");
        self.crds.contains_key(&(spec.get("group").text(), spec.at("names.kind").text()))
    }

    /// Whether the cluster is said to have an API version, or a kind in it.
    pub(crate) fn has_extra_api(&self, api_version: &str, kind: &str) -> bool {
        self.extra_api_versions.iter().any(|extra| {
            let rest = extra.strip_prefix(api_version);
            rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('/') == Some(kind))
        })
    }

    /// The definition of an object's kind, or a finding that says why there is none.
    pub fn define(&self, object: &Object<'a>) -> Result<Definition<'a>, Box<Finding>> {
        let schema = || self.schemas.get(&(object.group(), object.version(), object.kind)).copied();
        if let Some(crd) = self.crd_of(object).or_else(schema) {
            return self.define_custom(object, crd);
        }
        match Resource::find(object.api_version, object.kind) {
            Some(resource) if self.serves(resource) => Ok(Definition {
                root: Type::Builtin(resource.shape(self.minor)),
                namespaced: resource.namespaced,
            }),
            Some(resource) => Err(Box::new(self.unserved_version(object, Some(resource)))),
            None => Err(Box::new(self.unknown_kind(object))),
        }
    }

    /// The kinds of Kubernetes' own that the cluster serves.
    pub(super) fn served_resources(&self) -> impl Iterator<Item = Resource> {
        Resource::all().filter(|resource| self.serves(*resource))
    }

    fn serves(&self, resource: Resource) -> bool {
        resource.served.contains(self.minor)
            || resource.known.contains(self.minor)
                && self.has_extra_api(resource.api_version(), resource.kind())
    }

    /// The type of every object's `metadata`.
    pub(crate) fn metadata(&self) -> Option<super::Shape> {
        Resource::find("v1", "Pod")?.shape(self.minor).member("metadata")
    }

    fn define_custom(
        &self,
        object: &Object<'a>,
        crd: Field<'a>,
    ) -> Result<Definition<'a>, Box<Finding>> {
        let served =
            || crd.get("versions").items().filter(|version| version.get("served").is_true());
        let version = served().find(|version| version.get("name").text() == object.version());
        if version.is_none() && crd.get("version").text() != object.version() {
            let names: Vec<_> = served().map(|version| version.get("name").text()).collect();
            let message =
                format!("the CRD of {} does not serve {}", object.kind, quoted(object.version()));
            let finding = Finding::new(Reason::UnservedApi, object.root.get("apiVersion"), message);
            return Err(Box::new(finding.help(format!("it serves: {}", names.join(", ")))));
        }
        // A CRD in `v1beta1` has one schema for all versions, and keeps unknown keys by default.
        let is_pruned = crd.root().get("apiVersion").text().ends_with("/v1");
        let schema = version.map(|version| version.at("schema.openAPIV3Schema"));
        let root = match (schema, self.metadata()) {
            (Some(schema), Some(metadata)) if is_pruned && schema.is_map() => {
                Type::CustomResource { schema, metadata }
            }
            _ => {
                return Err(Box::new(unchecked(object, "its CRD has no structural schema")));
            }
        };
        Ok(Definition { root, namespaced: crd.get("scope").text() != "Cluster" })
    }

    fn unserved_version(&self, object: &Object<'_>, resource: Option<Resource>) -> Finding {
        let served = resource.map(|resource| resource.served);
        let history = match (served.and_then(|it| it.first()), served.and_then(|it| it.last())) {
            (Some(first), _) if first > self.minor => format!(": it arrives in 1.{first}"),
            (_, Some(last)) => format!(": it was removed in 1.{}", last + 1),
            _ if resource.is_some_and(|it| it.known.contains(self.minor)) => {
                " by default".to_owned()
            }
            _ => String::new(),
        };
        let (kind, version) = (object.kind, quoted(object.api_version));
        let message =
            format!("Kubernetes 1.{} does not serve {kind} in {version}{history}", self.minor);
        let finding = Finding::new(Reason::UnservedApi, object.root.get("apiVersion"), message);
        match self.replacement(kind) {
            Some(api_version) => {
                let is_removed = match resource {
                    Some(it) => it.served.last().is_some_and(|last| last < self.minor),
                    // Those that were removed before the oldest known Kubernetes.
                    None => ["beta1", "beta2"].iter().any(|it| object.api_version.ends_with(it)),
                };
                let cure = if is_removed { Cure::Rename } else { Cure::Replace };
                finding.help(format!("use `{api_version}`")).cure(cure(api_version.into()))
            }
            None if kind == "PodSecurityPolicy" => {
                finding.help("label the namespace for Pod Security Admission instead")
            }
            None => finding.help("if the cluster does serve it, say so with --api-versions"),
        }
    }

    /// The newest served version of a kind, a stable one if there is any.
    fn replacement(&self, kind: &str) -> Option<&'static str> {
        let served = Resource::of_kind(kind).filter(|resource| self.serves(*resource));
        served.map(Resource::api_version).max_by_key(|name| (!name.contains("beta"), *name))
    }

    fn unknown_kind(&self, object: &Object<'_>) -> Finding {
        let group = object.group();
        // The group of a CRD must have a dot.
        let is_builtin = !group.contains('.') || Resource::all().any(|it| it.group() == group);
        let is_misspelt =
            || Resource::of_kind(object.kind).any(|it| is_one_edit_apart(it.group(), group));
        if !is_builtin && !is_misspelt() {
            return unchecked(object, "its CRD is not at hand")
                .help("pass the CRD with --crds, or its schema with --schema-location");
        }
        let finding = self.unknown_builtin_kind(object);
        if self.is_newer && newer::may_be_new_kind(object) {
            let subject = format!("{} in {}", quoted(object.kind), quoted(object.api_version));
            return newer::not_checked(finding, &subject);
        }
        finding
    }

    fn unknown_builtin_kind(&self, object: &Object<'_>) -> Finding {
        if Resource::of_kind(object.kind).next().is_some() {
            return self.unserved_version(object, None);
        }
        let (kind, version) = (quoted(object.kind), quoted(object.api_version));
        let message = format!("Kubernetes has no kind {kind} in {version}");
        let finding = Finding::new(Reason::UnservedApi, object.root.get("kind"), message);
        match nearest(object.kind, Resource::all().map(Resource::kind)) {
            Some(kind) => finding.suggest(kind),
            None => finding,
        }
    }
}

fn unchecked(object: &Object<'_>, reason: &str) -> Finding {
    let message =
        format!("{} in {} was not checked: {reason}", object.kind, quoted(object.api_version));
    Finding::new(Reason::MissingCrd, object.root.get("kind"), message)
}

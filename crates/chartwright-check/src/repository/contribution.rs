//! What one release, or one set of manifests, installs that others may need.

use std::sync::Arc;

use chartwright::{Chart, Release};
use chartwright_kube::Text;
use chartwright_kube::references::Neighbour;
use chartwright_kube::schema::LazyCrd;
use chartwright_project::gitops::Object;
use chartwright_project::{Inputs, ManifestSet, ReleaseSpec};

use super::Repository;
use crate::analysis::{CRD, Installed, Rewritten};

/// Something that puts objects in a cluster.
#[derive(Clone, Copy)]
pub(crate) enum Member<'p> {
    Release(&'p ReleaseSpec),
    Set(&'p ManifestSet),
}

#[derive(Default)]
pub(super) struct Contribution {
    pub crds: Vec<Arc<LazyCrd>>,
    pub objects: Vec<Neighbour>,
    /// Those of them that come from no chart, each with its text.
    pub plain: Vec<(String, Object)>,
}

impl<'p> Member<'p> {
    pub fn spec(self) -> Option<&'p ReleaseSpec> {
        if let Member::Release(spec) = self { Some(spec) } else { None }
    }

    pub fn cluster(self) -> Option<&'p Arc<str>> {
        match self {
            Member::Release(spec) => spec.cluster.as_ref(),
            Member::Set(set) => set.cluster.as_ref(),
        }
    }

    /// Tells it from the others of its cluster. The sources of one Application share a name.
    pub fn id(self) -> Arc<str> {
        match self {
            Member::Release(spec) => format!("{spec} of {}", spec.chart.reference).into(),
            Member::Set(set) => format!("{} in {:?}", set.name, set.namespace).into(),
        }
    }
}

impl Contribution {
    /// What does not load or render gives nothing: its own check says why.
    pub fn of(
        member: Member<'_>,
        with_objects: bool,
        chart: Option<&Chart>,
        repository: &Repository,
        inputs: &dyn Inputs,
    ) -> Contribution {
        let spec = match member {
            Member::Set(set) => return Contribution::of_set(set, with_objects),
            Member::Release(spec) => spec,
        };
        let Some(Ok((checker, settings))) = chart.map(|it| repository.prepare(spec, it, inputs))
        else {
            return Contribution::default();
        };
        // Objects that other values would change cannot prove a link wrong.
        let with_objects = with_objects && !checker.options.lacks_values();
        let installed = Installed::new(&settings, with_objects);
        let crds = installed.crds.iter().flat_map(|(name, text)| LazyCrd::all_in(name, text));
        let release = installed.release.as_ref().filter(|_| with_objects);
        Contribution {
            crds: crds.collect(),
            objects: release.map(|it| objects_of(spec, it)).unwrap_or_default(),
            plain: Vec::new(),
        }
    }

    fn of_set(set: &ManifestSet, with_objects: bool) -> Contribution {
        let (mut found, id) = (Contribution::default(), Member::Set(set).id());
        for object in set.objects.iter().filter(|it| with_objects || it.kind() == CRD) {
            let file = object.place().map_or(set.name.clone(), |it| it.file.display().to_string());
            let (name, text) = (
                format!("output of {file}"),
                Rewritten::yaml_of(std::slice::from_ref(&object.tree)),
            );
            if object.kind() == CRD {
                found.crds.extend(LazyCrd::all_in(&name, &text));
                continue;
            }
            let namespace = set.namespace.as_deref().unwrap_or("default");
            found.objects.push(Neighbour::new(
                id.clone(),
                &Text::parse(0, &name, text.clone()),
                namespace,
            ));
            found.plain.push((text, object.clone()));
        }
        found
    }

    pub fn is_empty(&self) -> bool {
        self.crds.is_empty() && self.objects.is_empty()
    }
}

fn objects_of(spec: &ReleaseSpec, release: &Release) -> Vec<Neighbour> {
    let is_installed = |it: &&chartwright::Manifest| !it.hook().is_some_and(|it| it.is_test());
    let manifests = release.manifests().iter().filter(is_installed).filter(|it| it.kind() != CRD);
    let (sources, texts): (Vec<_>, Vec<_>) = manifests.map(|it| (it.source(), it.text())).unzip();
    let changes = spec.post_rendering.as_ref().map(|it| it.apply(&texts)).transpose();
    let Ok(changes) = changes else { return Vec::new() };
    let mut changes = changes.into_iter().flatten();
    let id = Member::Release(spec).id();
    let neighbour = |(source, text): (&str, &str)| {
        let text =
            changes.next().flatten().map_or_else(|| text.to_owned(), |it| Rewritten::yaml_of(&it));
        let text = Text::parse(0, &format!("output of {source}"), text);
        Neighbour::new(id.clone(), &text, release.namespace())
    };
    sources.into_iter().zip(texts).map(neighbour).collect()
}

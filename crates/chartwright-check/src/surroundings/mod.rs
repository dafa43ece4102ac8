//! What a release needs and others supply: the schemas of its custom resources, and the objects
//! that its links lead to.

mod plain_objects;
mod schema_locations;

use std::collections::BTreeMap;
use std::sync::Arc;

use chartwright_kube::admission::borrowed_objects;
use chartwright_kube::placement::Cluster;
use chartwright_kube::references::Neighbours;
use chartwright_kube::schema::{Catalog, CrdLibrary, MINORS};
use chartwright_kube::{Finding, Object, ObjectSet, Reason, Text};

pub(crate) use self::plain_objects::PlainObjects;
pub use self::schema_locations::{BadSchemaLocation, SchemaLocations};

#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    /// The CRDs that other releases install.
    pub crds: Arc<CrdLibrary>,
    pub schema_locations: Option<Arc<SchemaLocations>>,
    /// The objects of the release's cluster, with the name under which its own are listed there.
    pub neighbours: Option<(Arc<Neighbours>, Arc<str>)>,
    /// Those of the neighbours that come from no chart.
    pub plain: Arc<PlainObjects>,
}

/// The part of the surroundings that one set of objects needs.
#[derive(Default)]
pub(crate) struct Borrowed {
    pub crds: Vec<Text>,
    /// CRDs that were made of JSON Schemas. Their lines are in no file.
    pub schemas: Vec<Text>,
    /// Why a schema that exists could not be used, at the first object that needed it.
    pub failures: Vec<(Finding, String)>,
    pub neighbours: Vec<Text>,
    /// What other releases install that admission reads.
    pub admission: Option<ObjectSet>,
    parameter_crds: Vec<Text>,
}

impl Surroundings {
    /// `catalog` gives the kinds that are defined without them.
    pub fn lend<'a>(
        &self,
        objects: &'a ObjectSet,
        cluster: Option<&Cluster>,
        catalog: impl Fn() -> Catalog<'a>,
    ) -> Borrowed {
        let mut borrowed = Borrowed::default();
        if let Some((neighbours, owner)) = &self.neighbours {
            borrowed.neighbours = neighbours.needed_by(owner, objects);
            let admission = borrowed_objects(neighbours, owner, objects, cluster);
            // A policy sees its parameters with the defaults of their CRD.
            let crd = |it| self.crds.for_objects(std::slice::from_ref(it), *MINORS.end());
            borrowed.parameter_crds.extend(admission.all().iter().filter_map(crd));
            borrowed.admission = Some(admission);
        }
        if self.crds.is_empty() && self.schema_locations.as_ref().is_none_or(|it| it.is_empty()) {
            return borrowed;
        }
        let catalog = catalog();
        let mut undefined = BTreeMap::<_, (Vec<Object<'_>>, Finding)>::new();
        for object in objects.all().iter().filter(|it| !catalog.has_crd_of(it)) {
            if let Err(why) = catalog.define(object)
                && why.code == Reason::MissingCrd
            {
                let kind = undefined.entry((object.group(), object.kind));
                kind.or_insert_with(|| (Vec::new(), *why)).0.push(object.clone());
            }
        }
        for (objects, note) in undefined.into_values() {
            if let Some(crd) = self.crds.for_objects(&objects, catalog.minor) {
                borrowed.crds.push(crd);
            } else if let Some(locations) = &self.schema_locations {
                let versions = BTreeMap::from_iter(objects.iter().map(|it| (it.version(), it)));
                for object in versions.into_values() {
                    match locations.crd_for(object) {
                        Ok(crd) => borrowed.schemas.extend(crd),
                        Err(why) => borrowed.failures.push((note.clone(), why)),
                    }
                }
            }
        }
        borrowed
    }
}

impl Borrowed {
    /// Teaches `catalog` the borrowed kinds. Those that it knows stay as they are.
    pub fn define_in<'a>(&'a self, catalog: &mut Catalog<'a>) {
        for text in self.crds.iter().chain(&self.parameter_crds) {
            let mut crds = text.objects();
            crds.retain(|it| !catalog.has_crd(it));
            catalog.add_crds(&crds);
        }
        self.schemas.iter().for_each(|text| catalog.add_schemas(&text.objects()));
    }
}

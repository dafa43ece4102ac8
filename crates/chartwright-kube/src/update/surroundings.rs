//! What is known of the cluster around a release.

use std::collections::HashMap;

use super::plan::{Identity, Plan};
use crate::object::Object;
use crate::placement::{Class, Cluster};

pub(super) struct Surroundings<'a> {
    /// The objects of the cluster's description, if there is one.
    described: Option<HashMap<Identity<'a>, Object<'a>>>,
    /// By name, as they are when claims are updated: Helm updates classes first.
    classes: HashMap<&'a str, Class<'a>>,
    default_class: Option<Option<&'a str>>,
}

impl<'a> Surroundings<'a> {
    pub fn new(cluster: Option<&'a Cluster>, plan: &Plan<'a>) -> Surroundings<'a> {
        let described = cluster.map(Cluster::objects);
        let class = |object: &Object<'a>| {
            (object.kind == "StorageClass").then(|| Class::new(object, false))
        };
        let before = described.iter().flatten().chain(plan.installed().map(|it| it.object));
        let mut classes = Vec::from_iter(before.filter_map(class));
        // The newest of several defaults wins.
        let default_class = classes.iter().rfind(|it| it.is_default()).map(|it| it.name);
        classes.extend(plan.sent().filter_map(|(_, sent)| class(sent.object)));
        let identified = |it: Object<'a>| (Identity::new(&it, it.namespace), it);
        Surroundings {
            default_class: (default_class.is_some() || cluster.is_some_and(Cluster::has_nodes))
                .then_some(default_class),
            classes: classes.into_iter().map(|class| (class.name, class)).collect(),
            described: described.map(|objects| objects.into_iter().map(identified).collect()),
        }
    }

    /// The object as the cluster's description has it.
    pub fn described(
        &self,
        object: &Object<'a>,
        namespace: Option<&'a str>,
    ) -> Option<&Object<'a>> {
        self.described.as_ref()?.get(&Identity::new(object, namespace))
    }

    pub fn class(&self, name: &str) -> Option<&Class<'a>> {
        self.classes.get(name)
    }

    /// The class that the old side's claims were given, or that there was none, if that is known.
    pub fn default_class(&self) -> Option<Option<&'a str>> {
        self.default_class
    }
}

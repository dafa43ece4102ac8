//! Of an object that several sources of an Application give, only the last is applied.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Argo, Expansion};
use crate::gitops::{Object, PostRendering};

impl Argo<'_> {
    /// `sources` has what each source of `application` gives, in their order.
    pub(super) fn drop_duplicates(&self, application: &Object, sources: &mut [Expansion]) {
        let has_objects =
            |it: &&Expansion| !it.found.releases.is_empty() || !it.found.manifests.is_empty();
        if sources.iter().filter(has_objects).count() < 2 {
            return;
        }
        let destination = application.get("spec.destination.namespace").text().unwrap_or_default();
        let identity = |object: &Object| {
            let namespace = object.namespace().unwrap_or(destination);
            [object.group(), object.kind(), namespace, object.name()].map(str::to_owned)
        };
        let mut later = HashSet::new();
        for Expansion { found, children, .. } in sources.iter_mut().rev() {
            // An object with `generateName` is like no other.
            let is_replaced = |it: &Object| !it.name().is_empty() && later.contains(&identity(it));
            let mut own = Vec::new();
            children.retain(|child| !is_replaced(&child.object));
            for set in &mut found.manifests {
                set.objects.retain(|object| !is_replaced(object));
                own.extend(set.objects.iter().map(identity));
            }
            found.manifests.retain(|set| !set.objects.is_empty());
            for release in &mut found.releases {
                let objects = self.objects_of(release);
                let replaced = objects.iter().filter(|it| is_replaced(it));
                release.post_rendering = PostRendering::without(replaced).map(Arc::new);
                own.extend(objects.iter().map(identity));
            }
            later.extend(own);
        }
    }
}

//! Narrows a selection: to what a change can affect, or to one job of several.

use std::collections::HashSet;

use crate::batch::Shard;
use crate::{Changes, Found, Project, Selection, Settings};

impl Selection {
    /// Keeps what the changes can affect. A change to the settings, the baseline or a CRD can affect
    /// anything, and one to a cluster's admission anything in that cluster.
    #[must_use]
    pub fn affected_by(mut self, changes: &mut Changes, of: &Project, settings: &Settings) -> Self {
        if changes.has_crd || changes.touch_settings(settings) || changes.touch(&settings.baseline)
        {
            return self;
        }
        let Found { releases, manifests, .. } = &of.found;
        let of_releases =
            Vec::from_iter(releases.iter().map(|it| (&it.cluster, changes.affect(it))));
        let of_sets = manifests.iter().map(|it| (&it.cluster, changes.affect_manifests(it)));
        let of_sets = Vec::from_iter(of_sets);
        let touched = of_releases.iter().chain(&of_sets).filter(|(_, is_affected)| *is_affected);
        let whole = touched.filter_map(|it| it.0.as_ref()).filter(|_| changes.has_admission_rule);
        let whole = HashSet::<_>::from_iter(whole);
        let is_kept = |&(cluster, is_affected): &(&Option<_>, bool)| {
            is_affected || cluster.as_ref().is_some_and(|it| whole.contains(it))
        };
        self.releases.retain(|&at| of_releases.get(at).is_some_and(is_kept));
        self.manifests.retain(|&at| of_sets.get(at).is_some_and(is_kept));
        self
    }

    /// Keeps every `N`th, so that shards differ in size by at most one.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        let mut kept = shard.pattern();
        self.releases.retain(|_| kept.next() == Some(true));
        self.manifests.retain(|_| kept.next() == Some(true));
        self
    }
}

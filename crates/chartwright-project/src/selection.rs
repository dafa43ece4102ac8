//! Narrows a selection: to what a change can affect, or to one job of several.

use crate::batch::Shard;
use crate::{Changes, Project, Selection, Settings};

impl Selection {
    /// Keeps what the changes can affect. A change to the settings or to a CRD can affect anything.
    #[must_use]
    pub fn affected_by(mut self, changes: &mut Changes, of: &Project, settings: &Settings) -> Self {
        if !changes.touch_settings(settings) && !changes.touch_a_crd() {
            self.releases.retain(|&at| changes.affect(&of.found.releases[at]));
            self.manifests.retain(|&at| changes.affect_manifests(&of.found.manifests[at]));
        }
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

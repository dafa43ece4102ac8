//! The objects that only other values than the user's make.

use std::collections::HashSet;

use super::generator::MARKER_PREFIX;
use crate::analysis::Analysis;
use crate::report::ObjectCounts;

/// Names change with values, so each kind counts once for each template.
#[derive(Default)]
pub(super) struct SeenObjects {
    known: HashSet<(String, String)>,
    pub counts: ObjectCounts,
}

impl SeenObjects {
    pub fn of_users_release(analysis: &Analysis) -> SeenObjects {
        let mut seen = SeenObjects::default();
        seen.add(analysis);
        SeenObjects { counts: ObjectCounts::of(analysis), ..seen }
    }

    /// Says whether any object is new.
    pub fn add(&mut self, analysis: &Analysis) -> bool {
        let (before, catalog) = (self.known.len(), analysis.catalog());
        for object in analysis.objects().all() {
            let manifest =
                analysis.rendering().and_then(|it| it.manifest(object.root.span().input));
            let is_real = |name: &str| !name.is_empty() && !name.contains(MARKER_PREFIX);
            if let Some(manifest) = manifest
                && is_real(object.kind)
                && is_real(object.api_version)
                && self.known.insert((manifest.source().to_owned(), object.kind.to_owned()))
            {
                self.counts.add(object, &catalog);
            }
        }
        self.known.len() > before
    }
}

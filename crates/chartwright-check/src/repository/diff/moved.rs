//! Objects that move from one source of an Application to another. Argo CD syncs all its sources as
//! one set, so it prunes none of them.

use std::collections::HashSet;
use std::sync::Arc;

use chartwright_project::Installer;

use super::revision::Revision;
use crate::diff::{Action, Change, Diff};

/// `Kind/name`, and the namespace unless it is the Application's.
type Named = (String, Option<String>);

/// An Application, by its cluster and its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Application<'a>(pub &'a Option<Arc<str>>, pub &'a str);

/// Mends the diff of one source. `own` is its place among today's releases, if it has one.
pub(super) fn keep(
    diff: &mut Diff,
    application: Application<'_>,
    today: &Revision<'_>,
    own: Option<usize>,
) {
    if diff.changes().iter().any(|it| it.action == Action::Delete) {
        let mut given = of_releases(application, today, own);
        given.extend(of_manifests(application, today));
        diff.keep_deleted(|it| given.contains(&(it.object.clone(), it.namespace.clone())));
    }
}

fn of_releases(
    application: Application<'_>,
    today: &Revision<'_>,
    own: Option<usize>,
) -> HashSet<Named> {
    let is_other_source = |&at: &usize| {
        let spec = &today.releases()[at];
        let of_spec = spec.application.as_deref().map(|name| Application(&spec.cluster, name));
        Some(at) != own && of_spec == Some(application)
    };
    let others = Vec::from_iter((0..today.releases().len()).filter(is_other_source));
    let charts = today.charts(others.iter().copied());
    let loaded = others.iter().filter_map(|&at| today.prepare(at, &charts).loaded.ok());
    let created = loaded.flat_map(|it| it.checker.install(&it.release).changes().to_vec());
    let named = |it: Change| (!it.is_hook).then_some((it.object, it.namespace));
    created.filter_map(named).collect()
}

fn of_manifests(application: Application<'_>, today: &Revision<'_>) -> Vec<Named> {
    let mut named = Vec::new();
    for set in &today.project.found.manifests {
        if set.installer == Installer::ArgoCd && Application(&set.cluster, &set.name) == application
        {
            named.extend(set.objects.iter().map(|object| {
                let namespace =
                    object.namespace().filter(|&it| Some(it) != set.namespace.as_deref());
                (format!("{}/{}", object.kind(), object.name()), namespace.map(str::to_owned))
            }));
        }
    }
    named
}

//! HelmReleases as they are written, for an editor, where no kustomize may run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::data::without_encryption;
use super::index::{Elsewhere, Index};
use super::placeholders::Placeholders;
use super::sources::Resolver;
use super::variables::Variables;
use super::{HELM, release};
use crate::gitops::{File, Object, Reader};
use crate::paths::absolute;
use crate::{Found, Gap, Problem, Unknown};

/// A source is looked for in the release's own folder first.
pub(super) fn read(reader: &Reader<'_>, objects: &[Object], elsewhere: &Elsewhere) -> Found {
    let (start, mut folders) = (absolute(reader.start), BTreeMap::<_, Vec<_>>::new());
    for object in objects {
        let Some(file) = object.files.of(object.tree.origin).map(|it| absolute(&it.path)) else {
            continue;
        };
        // Without a chart, it is a patch.
        let has_chart = object.get("spec.chart.spec.sourceRef").is_set()
            || object.get("spec.chartRef").is_set();
        if object.group() != HELM || has_chart && file.starts_with(&start) {
            folders.entry(file.with_file_name("")).or_default().push(object);
        }
    }
    let mut found = Found::default();
    for objects in folders.into_values().filter(|all| all.iter().any(|it| it.group() == HELM)) {
        let (mut index, mut placeholders) =
            (Index::over(elsewhere.clone()), Placeholders::default());
        for object in objects {
            let mut object = without_encryption(object, &mut placeholders);
            Variables::unknown().substitute(&mut object, &mut placeholders).ok();
            index.add(&object, &Arc::default(), &Arc::default());
        }
        let resolver = Resolver::new(reader, &index, &placeholders);
        for object in index.of_kind("HelmRelease") {
            match release::read(&resolver, object) {
                Ok(mut release) => {
                    let message =
                        "kustomize is not run here, so patches to this release are not known";
                    release.gaps.push(object.root().gap(Unknown::Values, message));
                    (release.cluster, release.post_rendering) = (None, None);
                    found.releases.push(release);
                }
                Err(unread) => unread.add_to(&mut found),
            }
        }
    }
    // A patch may cure any of them.
    found.gaps.extend(found.problems.drain(..).map(|Problem { place, message, .. }| Gap {
        place,
        message: format!("this release is not checked: {message}"),
        unknown: Unknown::Releases,
    }));
    let is_own = |file: &&Arc<File>| {
        String::from_utf8_lossy(&file.text).contains(HELM)
            && absolute(&file.path).starts_with(&start)
    };
    let written = reader.declaring.iter().filter(is_own).filter(|file| !file.is_template());
    found.problems.extend(written.filter_map(|file| file.documents().err()));
    found
}

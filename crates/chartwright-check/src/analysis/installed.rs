//! What a release brings to its cluster, found with as little work as can be, and with no check.

use chartwright::internal::{self, ReleaseBuilderInternals};
use chartwright::{Chart, Error, Release, ReleaseBuilder};
use memchr::memmem;

use super::failures::{Refusals, render_what_works};
use super::texts::has_crds_folder;

pub(crate) const CRD: &str = "CustomResourceDefinition";

/// The texts of a release that others may need.
#[derive(Default)]
pub(crate) struct Installed {
    /// The name and the text of each file of `crds/`, and of each CRD that a template writes.
    pub crds: Vec<(String, String)>,
    /// What the templates wrote, if they were run.
    pub release: Option<Release>,
    /// The first reason why something is missing.
    pub failure: Option<Error>,
}

impl Installed {
    /// Unless it is `with_objects`, the templates run only if they may write a CRD.
    pub fn new(settings: &ReleaseBuilder, with_objects: bool) -> Installed {
        let mut installed = Installed::default();
        if has_crds_folder(settings) {
            let sources = settings.sources();
            for file in internal::crd_files(settings).unwrap_or_default() {
                let path = sources.get(file.source_number()).map_or(file.name(), |it| it.path());
                let text = chartwright_kube::encoding::decode(file.bytes()).unwrap_or_default();
                installed.crds.push((path.to_owned(), text.into_owned()));
            }
        }
        if with_objects || may_write_crds(settings.chart()) {
            let settings = settings.clone().quick_secrets().skip_schema_validation(true);
            let (rendered, failures) = render_what_works(&settings, Refusals::LeaveOut);
            installed.release = rendered.map(|(_, release)| release);
            installed.failure = failures.into_iter().next().map(|it| it.error);
        }
        let manifests = installed.release.iter().flat_map(Release::manifests);
        let written = manifests.filter(|it| it.kind() == CRD || it.kind().ends_with("List"));
        let written =
            written.map(|it| (format!("output of {}", it.source()), it.text().to_owned()));
        installed.crds.extend(written);
        installed
    }
}

/// Whether a template, or a file that one could print, has an object of the kind. Those in `crds/`
/// are known without a render.
fn may_write_crds(chart: &Chart) -> bool {
    let counts = |name: &str| {
        !name.ends_with(".md") && !name.starts_with("charts/") && !name.starts_with("crds/")
    };
    chart.files().any(|it| counts(it.name()) && has_crd(it.bytes()))
        || chart.subcharts().any(|it| may_write_crds(&it))
}

fn has_crd(text: &[u8]) -> bool {
    memmem::find_iter(text, CRD).any(|at| {
        let mut before = text[..at].rsplit(|byte| b" \t\"':".contains(byte));
        before.find(|it| !it.is_empty()).is_some_and(|it| it.ends_with(b"kind"))
    })
}

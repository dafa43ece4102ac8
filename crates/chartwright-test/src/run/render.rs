//! From a job's settings to the text that it asserts on.

use chartwright::{Chart, KubeVersion, ReleaseBuilder, RenderedFile};

use crate::error::Result;
use crate::output::{self, Texts};
use crate::suite::{RELEASE_NAME, Subject, Test};
use crate::{Options, subcharts};

/// The release of a job. It gives the same output again, when a failure is traced.
pub(super) fn release(
    chart: &Chart,
    test: &Test,
    version: KubeVersion,
    options: &Options,
) -> Result<ReleaseBuilder> {
    let setup = &test.setup;
    let cluster = setup.cluster.clone();
    let mut release = options
        .release(chart, setup.release_name.as_deref().unwrap_or(RELEASE_NAME))
        .namespace(setup.namespace())
        .revision(setup.revision.try_into().unwrap_or(u32::MAX))
        .upgrade(setup.upgrade)
        .values(setup.values())
        .kube_version(version)
        .only_api_versions(&setup.api_versions)
        .lookup(move |it| Ok(cluster.lookup(it.api_version, it.kind, it.namespace, it.name)))
        .repeatable()?;
    if let Some(version) = &setup.chart_version {
        release = release.chart_version(version);
    }
    if let Some(version) = &setup.app_version {
        release = release.app_version(version);
    }
    Ok(match &test.subject {
        Subject::Templates(templates) => {
            let templates = templates.clone();
            release.only_templates(move |name| templates.includes(name))
        }
        Subject::Inline { name, text } => {
            release.only_templates(|_| false).extra_template(name, text)
        }
    })
}

/// The files that assertions can name, before any post-renderer.
pub(super) fn texts(
    release: &ReleaseBuilder,
    test: &Test,
    files: &[RenderedFile],
) -> Result<Texts> {
    let text = |file: &RenderedFile| (file.name().to_owned(), file.bytes().to_vec());
    let Subject::Templates(templates) = &test.subject else {
        return Ok(files.iter().map(text).collect());
    };
    let loaded = files.iter().filter(|file| output::is_loaded(file.name()));
    let mut texts: Texts = loaded.map(text).collect();
    if templates.with_crds {
        for (scope, chart) in subcharts::enabled(release)? {
            let crds =
                chart.crds().map(|it| (format!("{}/{}", scope.prefix(), it.name()), it.bytes()));
            let wanted = crds.filter(|(name, _)| !templates.excludes(name));
            texts.extend(wanted.map(|(name, bytes)| (name, bytes.to_vec())));
        }
    }
    Ok(texts)
}

//! From a HelmRelease to a release.

use std::sync::Arc;

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};

use super::cluster::distinct;
use super::index::Declared;
use super::sources::Resolver;
use super::{Unread, chart, values};
use crate::gitops::{Field, PostRendering};
use crate::{ApplyOptions, CrdUpgrade, Installer, ReleaseSpec, ValuesLayer};

const LONGEST_NAME: usize = 53;
const KEPT_OF_LONG_NAME: usize = 40;

pub(super) fn read(resolver: &Resolver<'_>, object: &Declared) -> Result<ReleaseSpec, Unread> {
    let (spec, install) = (object.get("spec"), object.get("spec.install"));
    let target = spec.get("targetNamespace").text();
    let name = match (spec.get("releaseName").text(), target) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{}", object.name()),
        (None, None) => object.name().to_owned(),
    };
    let chart = chart::read(resolver, object)?;
    let values = values::read(resolver, object)?;
    let skips_crds = match install.get("crds").text() {
        Some(policy) => policy == "Skip",
        None => install.get("skipCRDs").is_true(),
    };
    let mut gaps = [values.gaps, chart.gaps].concat();
    for gap in
        [&object.tree, &values.tree].into_iter().flat_map(|it| resolver.placeholders.gaps_in(it))
    {
        if !gaps.contains(&gap) {
            gaps.push(gap);
        }
    }
    let layers = chart.defaults.into_iter().chain([object.files.values(values.tree)?]);
    Ok(ReleaseSpec {
        namespace: Some(target.unwrap_or(object.home()).to_owned()),
        values: layers.map(|it| Arc::new(ValuesLayer::Inline(it))).collect(),
        include_crds: !skips_crds,
        no_hooks: install.get("disableHooks").is_true(),
        skip_tests: !spec.get("test.enable").is_true(),
        skip_schema_validation: install.get("disableSchemaValidation").is_true(),
        post_rendering: PostRendering::of(object).map(Arc::new),
        has_version_metadata: chart.has_version_metadata,
        apply: apply_options(spec.get("upgrade")),
        cluster: Some(object.target_cluster()),
        installer: Installer::Flux,
        declared_at: object.place(),
        declared_in: distinct([object.files(), chart.files, values.files].concat()),
        gaps,
        ..ReleaseSpec::new(shortened(name), chart.source)
    })
}

fn apply_options(upgrade: Field<'_>) -> ApplyOptions {
    ApplyOptions {
        server_side: match upgrade.get("serverSideApply").text() {
            Some("enabled") => Some(true),
            Some("disabled") => Some(false),
            _ => None,
        },
        replace: upgrade.get("force").is_true(),
        crds: match upgrade.get("crds").text() {
            Some("Create") => CrdUpgrade::Create,
            Some("CreateReplace") => CrdUpgrade::CreateReplace,
            _ => CrdUpgrade::Skip,
        },
        no_hooks: upgrade.get("disableHooks").is_true(),
        reuse_values: upgrade.get("preserveValues").is_true(),
        ..ApplyOptions::default()
    }
}

fn shortened(name: String) -> String {
    if name.len() <= LONGEST_NAME {
        return name;
    }
    let hash = Sha256::digest(&name);
    let start = format!("{}-", &name[..name.floor_char_boundary(KEPT_OF_LONG_NAME)]);
    start + &HEXLOWER.encode(&hash[..6])
}

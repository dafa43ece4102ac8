//! An OCI manifest, or an image index that lists manifests.

use serde::Deserialize;

/// The types that are asked for. A registry may answer 404 if a tag names one that is not listed.
pub(super) const ACCEPT: &str = "application/vnd.oci.image.manifest.v1+json, \
    application/vnd.oci.image.index.v1+json, \
    application/vnd.docker.distribution.manifest.v2+json, \
    application/vnd.docker.distribution.manifest.list.v2+json";
const CHART_CONFIG: &str = "application/vnd.cncf.helm.config.v1+json";
const CHART_LAYERS: [&str; 2] =
    ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
const PROVENANCE_LAYER: &str = "application/vnd.cncf.helm.chart.provenance.v1.prov";

#[derive(Deserialize)]
pub(super) struct Manifest {
    layers: Option<Vec<Descriptor>>,
    manifests: Option<Vec<Descriptor>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    #[serde(default)]
    media_type: String,
    artifact_type: Option<String>,
    digest: String,
}

impl Manifest {
    pub(super) fn chart_digest(&self) -> Option<&str> {
        self.layer_digest(&CHART_LAYERS)
    }

    /// The chart, or else the first layer.
    pub(super) fn content_digest(&self) -> Option<&str> {
        self.chart_digest().or_else(|| Some(&self.layers.as_ref()?.first()?.digest))
    }

    pub(super) fn provenance_digest(&self) -> Option<&str> {
        self.layer_digest(&[PROVENANCE_LAYER])
    }

    /// The digests of an index's manifests, with those that are marked as charts first.
    pub(super) fn children(&self) -> Vec<&str> {
        let mut all = Vec::from_iter(self.manifests.iter().flatten());
        all.sort_by_key(|child| child.artifact_type.as_deref() != Some(CHART_CONFIG));
        all.into_iter().map(|child| child.digest.as_str()).collect()
    }

    fn layer_digest(&self, types: &[&str]) -> Option<&str> {
        let mut layers = self.layers.iter().flatten();
        Some(&layers.find(|layer| types.contains(&layer.media_type.as_str()))?.digest)
    }
}

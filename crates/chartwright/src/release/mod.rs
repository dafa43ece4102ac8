//! A rendered release.

mod folder;
mod hook;
mod manifest;
mod object;
mod order;
mod output;
mod plan;
mod post_render;
mod split;

use std::fmt;
use std::sync::Arc;

use chartwright_template::internal::Variability;
use chartwright_template::threads;
use data_encoding::HEXLOWER;
pub use hook::{Hook, HookEvent};
pub use manifest::Manifest;
pub use object::{Object, ObjectId};
pub use output::Output;
pub use plan::{Plan, Step};
pub(crate) use post_render::GENERATED_PREFIX;
use sha2::{Digest, Sha256};
pub(crate) use split::documents;

use crate::{HelmVersion, KubeVersion, Limits, ReleaseBuilder, Result, Sources};

/// What a chart renders to. It displays as `helm template` prints it.
#[derive(Clone, Debug)]
pub struct Release {
    name: String,
    namespace: String,
    is_upgrade: bool,
    helm: HelmVersion,
    limits: Limits,
    kube_version: KubeVersion,
    files: Vec<RenderedFile>,
    crds: Vec<RenderedFile>,
    manifests: Vec<Manifest>,
    pub(crate) dropped_hooks: Vec<Manifest>,
    variability: Variability,
    sources: Sources,
}

/// All that one template wrote, or a file of `crds/`. A clone is cheap.
#[derive(Clone)]
pub struct RenderedFile {
    name: Arc<str>,
    source: u32,
    bytes: Arc<[u8]>,
}

impl Release {
    pub(crate) fn new(
        settings: &ReleaseBuilder,
        files: Vec<RenderedFile>,
        crds: Vec<RenderedFile>,
        sources: Sources,
        variability: Variability,
    ) -> Result<Self> {
        let helm = settings.host.helm;
        let (manifests, dropped_hooks) = read_manifests(&files, helm, &settings.host.limits)?;
        Ok(Self {
            name: settings.name.clone(),
            namespace: settings.namespace.clone(),
            is_upgrade: settings.is_upgrade,
            helm,
            limits: settings.host.limits,
            kube_version: settings.cluster.kube_version(helm),
            files,
            crds,
            manifests,
            dropped_hooks,
            variability,
            sources,
        })
    }

    /// The release's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The release's namespace, which is that of every object that names none.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The Helm that it matches.
    pub fn helm_version(&self) -> HelmVersion {
        self.helm
    }

    /// The version of Kubernetes that it was rendered for.
    pub fn kube_version(&self) -> &KubeVersion {
        &self.kube_version
    }

    /// The documents in Helm's order: by kind, and hooks last. [`objects`](Self::objects) has them parsed.
    ///
    /// Like Helm, this keeps a document that holds only comments: see [`Manifest::is_empty`].
    pub fn manifests(&self) -> &[Manifest] {
        &self.manifests
    }

    /// The files in `crds/` of the chart and its enabled subcharts. They are not templates.
    pub fn crds(&self) -> &[RenderedFile] {
        &self.crds
    }

    /// The documents of those files. Their file index is a position among the CRDs.
    pub(crate) fn crd_manifests(&self) -> Result<Vec<Manifest>> {
        let documents = self.crds.iter().enumerate().flat_map(|(index, file)| {
            let ranges = split::documents(file.bytes(), self.helm).into_iter();
            ranges.map(move |range| Manifest::read(file, index, range, &self.limits))
        });
        documents.collect()
    }

    pub(crate) fn retain_in_crds(&mut self, keep: impl Fn(&[u8]) -> bool) {
        self.crds.retain_mut(|file| {
            let ranges = split::documents(file.bytes(), self.helm);
            let documents = ranges.iter().map(|range| &file.bytes()[range.clone()]);
            let kept = Vec::from_iter(documents.filter(|it| keep(it)));
            if kept.len() == ranges.len() {
                return true;
            }
            let text = kept.join(&b"\n---\n"[..]);
            *file = RenderedFile::new(file.name(), file.source_number(), text.into());
            !file.bytes().is_empty()
        });
    }

    /// The chart's own `NOTES.txt`.
    pub fn notes(&self) -> Option<&RenderedFile> {
        let is_own = |name: &str| {
            name.split_once('/').is_some_and(|(_, rest)| rest == "templates/NOTES.txt")
        };
        self.files.iter().find(|file| is_own(file.name()))
    }

    /// What each template wrote, in the order of their names.
    pub fn files(&self) -> &[RenderedFile] {
        &self.files
    }

    /// The chart's files, the values files and the flags that went into the release.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Whether a template drew random text, numbers or keys. If so, the next render differs unless
    /// it has the same [`secret_key`](ReleaseBuilder::secret_key) or seed.
    pub fn used_randomness(&self) -> bool {
        self.variability.randomness
    }

    /// Whether a template read the time, as a certificate does. If so, the next render may differ
    /// unless it has the same [`now`](ReleaseBuilder::now).
    pub fn used_clock(&self) -> bool {
        self.variability.clock
    }

    /// The SHA-256 of the name, the namespace, the CRDs, the manifests and the hooks, in 64 hex
    /// digits. While it stays the same, there is nothing new to apply. The notes play no part.
    pub fn digest(&self) -> String {
        let identity = [self.name.as_bytes(), self.namespace.as_bytes()];
        let crds = self.crds.iter().map(RenderedFile::bytes);
        let manifests = self.manifests.iter().filter(|it| !it.is_empty()).map(Manifest::bytes);
        let mut hash = Sha256::new_with_prefix((self.crds.len() as u64).to_le_bytes());
        for part in identity.into_iter().chain(crds).chain(manifests) {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        HEXLOWER.encode(&hash.finalize())
    }

    /// Starts to choose what is printed or written.
    pub fn output(&self) -> Output<'_> {
        Output::new(self)
    }
}

/// The documents of `files` in Helm's order, and those that it drops for an unknown hook.
fn read_manifests(
    files: &[RenderedFile],
    helm: HelmVersion,
    limits: &Limits,
) -> Result<(Vec<Manifest>, Vec<Manifest>)> {
    let read = |index: usize| -> Result<Vec<_>> {
        let file = &files[index];
        let ranges = if file.is_notes() { vec![] } else { split::documents(file.bytes(), helm) };
        ranges.into_iter().map(|range| Manifest::read(file, index, range, limits)).collect()
    };
    let size = files.iter().map(|file| file.bytes().len()).sum();
    let mut manifests = Vec::new();
    for of_file in threads::map(files.len(), size, read) {
        manifests.extend(of_file?);
    }
    let dropped_hooks = manifests.extract_if(.., |it| it.is_dropped).collect();
    order::sort(&mut manifests, helm);
    Ok((manifests, dropped_hooks))
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.output().whole()))
    }
}

impl RenderedFile {
    pub(crate) fn new(name: &str, source: u32, bytes: Arc<[u8]>) -> Self {
        Self { name: name.into(), source, bytes }
    }

    /// The name in Helm's `# Source:` lines, such as `app/charts/db/templates/pod.yaml`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number, among the [`Sources`], of the file that it was made from.
    pub fn source_number(&self) -> u32 {
        self.source
    }

    /// The content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether this is a message for people rather than YAML.
    pub fn is_notes(&self) -> bool {
        self.name.ends_with("NOTES.txt")
    }
}

/// Leaves the content out, since it may hold secrets.
impl fmt::Debug for RenderedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RenderedFile({:?})", self.name)
    }
}

//! The Applications that a chart renders.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use chartwright::internal::ReleaseBuilderInternals;
use chartwright::trace::{Author, Trace};
use chartwright::{Manifest, Release, ReleaseBuilder, Values};
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Origin};
use ignore::WalkBuilder;
use memchr::memmem;

use super::application::Source;
use super::written::{Piece, Provenance, Written};
use super::{Argo, Declared, GROUP, is_declaration};
use crate::ReleaseSpec;
use crate::gitops::files::parse;
use crate::gitops::{Object, Reader};

/// Whether a text may declare an Application or an ApplicationSet.
pub(super) fn mentions_applications(text: &[u8]) -> bool {
    let has = |word: &str| memmem::find(text, word.as_bytes()).is_some();
    has(&format!("{GROUP}/v1alpha1")) && has("Application")
}

impl Argo<'_> {
    /// A test that costs less than a render. Applications go to Argo CD's own namespace, or are
    /// spelt out in the chart or its values.
    pub(super) fn may_render_applications(
        &self,
        source: Source<'_>,
        release: &ReleaseSpec,
    ) -> bool {
        let namespace = release.namespace.as_deref();
        let inline =
            source.field.get("helm").tree().map(|it| it.to_yaml(Dialect::V2)).unwrap_or_default();
        namespace.is_none_or(|it| it.contains("argo"))
            || namespace == source.application.object.namespace()
            || release.chart.reference.contains("argocd-apps")
            || mentions_applications(inline.as_bytes())
            || release.values_files().any(|path| self.file_mentions_applications(path))
            || source.folder.is_some_and(|(_, folder)| {
                // The templates may be those of a library chart beside it.
                self.chart_mentions_applications(folder) || self.chart_yaml_has(folder, "file://")
            })
    }

    pub(super) fn chart_mentions_applications(&self, folder: &Path) -> bool {
        let mut walk = WalkBuilder::new(folder.join("templates"));
        walk.add(folder.join("values.yaml")).add(folder.join("charts"));
        let mut files = walk.standard_filters(false).build().flatten();
        self.chart_yaml_has(folder, "argocd-apps")
            || files.any(|it| !it.path_is_symlink() && self.file_mentions_applications(it.path()))
    }

    fn chart_yaml_has(&self, folder: &Path, word: &str) -> bool {
        let Reader { settings, inputs, .. } = self.reader;
        let text = settings.read_file(&folder.join("Chart.yaml"), &inputs.overlay());
        String::from_utf8_lossy(&text.unwrap_or_default()).contains(word)
    }

    fn file_mentions_applications(&self, path: &Path) -> bool {
        self.reader.inputs.overlay().read(path).is_ok_and(|text| mentions_applications(&text))
    }

    /// The chart with its values, if they load. The release's own check says why not.
    fn settings_of(&self, spec: &ReleaseSpec) -> Option<ReleaseBuilder> {
        let (inputs, helm) =
            (self.reader.inputs, self.reader.settings.helm_version.unwrap_or_default());
        let values = spec.read_values(Values::new().helm_version(helm), inputs).ok()?;
        let release = inputs.chart(&spec.chart).ok()?.release(&spec.name);
        Some(spec.configure(release).helm_version(helm).values(values))
    }

    /// The objects of a release, without their origins. One that fails has none.
    pub(super) fn objects_of(&self, spec: &ReleaseSpec) -> Vec<Object> {
        let release = self.settings_of(spec).and_then(|it| it.quick_secrets().render().ok());
        let manifests = release.iter().flat_map(Release::manifests);
        let trees =
            manifests.flat_map(|it| parse(it.text().as_bytes(), Origin::NONE.source, Dialect::V2));
        trees.flatten().map(|tree| Object { tree, files: self.reader.files.clone() }).collect()
    }

    /// The Applications of a release. One that fails has none.
    pub(super) fn rendered(&self, spec: &ReleaseSpec) -> Vec<Declared> {
        let Some(settings) = self.settings_of(spec) else { return Vec::new() };
        let declares = |it: &&Manifest| {
            is_declaration(it.api_version().split('/').next().unwrap_or_default(), it.kind())
        };
        if !settings
            .render()
            .is_ok_and(|release| release.manifests().iter().any(|it| declares(&it)))
        {
            return Vec::new();
        }
        let (Ok(release), trace) = settings.render_traced() else { return Vec::new() };
        let mut numbers = HashMap::new();
        let declared = release.manifests().iter().filter(declares).filter_map(|manifest| {
            let (files, mut provenance) = (self.reader.files.clone(), Provenance::default());
            let written = self.written(&release, manifest, &trace, &mut numbers)?;
            let tree = written.read_object(&files, &mut provenance).ok()?;
            Some(Declared {
                object: Object { tree, files },
                provenance: Arc::new(provenance),
                read: Arc::default(),
            })
        });
        declared.collect()
    }

    /// `numbers` pairs the sources of the render with the reader's files.
    fn written(
        &self,
        release: &Release,
        manifest: &Manifest,
        trace: &Trace,
        numbers: &mut HashMap<u32, u32>,
    ) -> Option<Written> {
        let (file, mut written) = (release.files().get(manifest.file_index())?, Written::default());
        for stretch in trace.stretches(file, manifest.range()) {
            let (origin, range) = (stretch.origin(), stretch.range());
            let source = *numbers.entry(origin.source).or_insert_with(|| {
                let source = trace.sources().get(origin.source);
                source.map_or(Origin::NONE.source, |it| {
                    self.reader.files.add(it.path().as_ref(), it.text()).number
                })
            });
            let piece = Piece {
                origin: Origin::new(source, origin.offset),
                is_verbatim: stretch.is_verbatim(),
                is_supplied: trace.author(origin) != Author::Template,
                start: range.start,
            };
            written.push(file.bytes().get(range)?, piece);
        }
        Some(written)
    }
}

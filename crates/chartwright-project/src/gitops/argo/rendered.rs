//! The Applications that a chart renders.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use chartwright::trace::{Author, Trace};
use chartwright::{Manifest, Release, Values};
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Origin};
use ignore::WalkBuilder;

use super::application::Source;
use super::written::{Piece, Provenance, Written};
use super::{Argo, Declared, GROUP, is_declaration};
use crate::gitops::Object;
use crate::{Inputs, ReleaseSpec};

/// Whether a text may declare an Application or an ApplicationSet.
pub(super) fn mentions_applications(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    text.contains(&format!("{GROUP}/v1alpha1")) && text.contains("Application")
}

impl<I: Inputs> Argo<'_, I> {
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
            || source.folder.is_some_and(|(_, folder)| self.chart_mentions_applications(folder))
    }

    pub(super) fn chart_mentions_applications(&self, folder: &Path) -> bool {
        let templates = WalkBuilder::new(folder.join("templates")).standard_filters(false).build();
        let mut templates =
            templates.flatten().filter(|it| it.file_type().is_some_and(|it| it.is_file()));
        let chart_yaml = self
            .reader
            .settings
            .read_file(&folder.join("Chart.yaml"), &self.reader.inputs.overlay());
        String::from_utf8_lossy(&chart_yaml.unwrap_or_default()).contains("argocd-apps")
            || templates.any(|file| self.file_mentions_applications(file.path()))
    }

    fn file_mentions_applications(&self, path: &Path) -> bool {
        self.reader.inputs.overlay().read(path).is_ok_and(|text| mentions_applications(&text))
    }

    /// A release that fails gives none. Its own check says why.
    pub(super) fn rendered(&self, spec: &ReleaseSpec) -> Vec<Declared> {
        let (inputs, helm) =
            (self.reader.inputs, self.reader.settings.helm_version.unwrap_or_default());
        let values = spec.read_values(Values::new().helm_version(helm), inputs);
        let (Ok(chart), Ok(values)) = (inputs.chart(&spec.chart), values) else {
            return Vec::new();
        };
        let settings = spec.configure(chart.release(&spec.name)).helm_version(helm).values(values);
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

//! The rarer fields that name files. Of plugins, only kustomize's own may run.

use std::path::Path;
use std::sync::Arc;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Tree};

use super::patch::Layer;
use super::plan::{Walker, fields_named};
use crate::gitops::files::without_lists;
use crate::gitops::{Field, File};
use crate::{Problem, Unknown};

impl Walker<'_> {
    /// An item of `generators`, `transformers` or `validators`: YAML, a file or a folder.
    pub(super) fn plugin(
        &mut self,
        folder: &Path,
        item: &mut Tree,
        layer: &mut Layer,
    ) -> Result<bool, Problem> {
        let (resources, layers) = (self.plan.resources.len(), self.plan.layers.len());
        let mut settings = Vec::new();
        if let Some(text) = item.as_bytes().filter(|text| is_inline(text)) {
            settings = without_lists(self.files.embedded(item.origin, text, Dialect::V3)?);
        } else if self.resource(folder, item, None)? {
            let found = self.plan.resources.drain(resources..);
            settings.extend(found.flat_map(|resource| resource.documents.to_vec()));
        } else {
            return Ok(false);
        }
        // A patch could make the settings name any file.
        let is_patched = self.plan.layers.drain(layers..).any(|it| it.changes_any_field);
        let gaps = self.plan.gaps.len();
        let text = |tree: &Tree, key| tree.get(key).and_then(Tree::as_str).unwrap_or("").to_owned();
        for mut tree in settings {
            let kind = text(&tree, "kind");
            if text(&tree, "apiVersion") != "builtin" || kind.starts_with("Helm") || is_patched {
                let message = format!("the plugin {kind} is not run, so its work is not checked");
                self.plan.gaps.push(Field::new(item, self.files).gap(Unknown::Releases, message));
            } else if kind.ends_with("Generator") {
                self.generator(folder, &mut tree, kind.trim_end_matches("Generator"))?;
            } else {
                self.each_item(&mut tree, "paths", |this, it| this.patch(folder, it, layer))?;
                self.patch(folder, &mut tree, layer)?;
                self.file_at(folder, &mut tree, "targetFilePath")?;
                self.other_files(folder, &mut tree)?;
            }
        }
        let is_kept = self.plan.gaps.len() == gaps;
        self.plan.has_plugins |= is_kept;
        Ok(is_kept)
    }

    /// Stages the files that only configure kustomize, and leaves out what would run Helm.
    pub(super) fn other_files(&mut self, folder: &Path, tree: &mut Tree) -> Result<(), Problem> {
        for key in ["configurations", "crds"] {
            self.each_item(tree, key, |this, it| Ok(this.named_file(folder, it)?.is_some()))?;
        }
        self.each_item(tree, "replacements", |this, it| this.file_at(folder, it, "path"))?;
        for schema in fields_named(tree, "openapi") {
            if !self.file_at(folder, schema, "path")? {
                *schema = Tree::default();
            }
        }
        for key in ["helmCharts", "helmChartInflationGenerator"] {
            self.each_item(tree, key, |this, chart| {
                let message = "a chart that kustomize renders is not checked";
                this.plan.gaps.push(Field::new(chart, this.files).gap(Unknown::Releases, message));
                Ok(false)
            })?;
        }
        if let Some(fields) = tree.as_map_mut() {
            fields.shift_remove("helmGlobals");
        }
        Ok(())
    }

    /// Stages the file that a map names, if it names one. False means that it is remote.
    fn file_at(&mut self, folder: &Path, map: &mut Tree, key: &str) -> Result<bool, Problem> {
        for path in fields_named(map, key).filter(|it| it.as_str().is_some_and(|it| !it.is_empty()))
        {
            if self.named_file(folder, path)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn named_file(
        &mut self,
        folder: &Path,
        path: &Tree,
    ) -> Result<Option<Arc<File>>, Problem> {
        let field = Field::new(path, self.files);
        let written = field.to_text().ok_or_else(|| field.problem("this must be a path"))?;
        self.file(folder, &written, field)
    }
}

/// Whether a string is YAML that has an object in it, and so is not taken for a path.
pub(super) fn is_inline(text: &[u8]) -> bool {
    let trees = crate::gitops::files::parse(text, 0, Dialect::V3).unwrap_or_default();
    let is_object = |it: &Tree| it.get("kind").is_some() && it.get("metadata").is_some();
    text.contains(&b'\n') && !trees.is_empty() && trees.iter().all(is_object)
}

//! Sources that are no chart: a folder of manifests, or a kustomization.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright_yaml::Tree as Data;

use super::application::Source;
use super::helm::apply_options;
use super::listing::{from_root, glob};
use super::{Argo, Declared, Expansion, Stop};
use crate::gitops::kustomize::{Request, kustomization_in};
use crate::gitops::trees::at;
use crate::gitops::{Artifact, Field, Object};
use crate::sources::Tree;
use crate::{Installer, ManifestSet, Problem, Unknown};

const SKIP_MARK: &str = "+argocd:skip-file-rendering";

impl Argo<'_> {
    pub(super) fn directory(
        &self,
        source: Source<'_>,
        tree: &Tree,
        folder: &Path,
        out: &mut Expansion,
    ) -> Result<(), Stop> {
        let options = source.field.get("directory");
        let pattern =
            |key| options.get(key).text().map(|it| glob(it, false, options.get(key))).transpose();
        let (include, exclude) = (pattern("include")?, pattern("exclude")?);
        let prefix = Some(from_root(&tree.path, folder)).filter(|it| !it.is_empty());
        let prefix = prefix.map_or(String::new(), |it| it + "/");
        let listing = self.listings.of(tree);
        let below = listing[listing.partition_point(|it| *it < prefix)..].iter();
        let names = below.map_while(|path| path.strip_prefix(&prefix)).filter(|name| {
            (options.get("recurse").is_true() || !name.contains('/'))
                && include.as_ref().is_none_or(|it| it.is_match(name))
                && !exclude.as_ref().is_some_and(|it| it.is_match(name))
        });
        let (mut objects, mut read) = (Vec::new(), vec![folder.to_owned()]);
        for name in names {
            let by = source.field.get("path");
            match name.rsplit_once('.').map(|it| it.1) {
                Some("yaml" | "yml" | "json") => {
                    let path =
                        tree.join(folder, name).map_err(|error| by.problem(error.to_string()));
                    let Some(path) = out.attempt(path) else { continue };
                    objects.extend(out.attempt(self.objects_in(&path, by)).unwrap_or_default());
                    read.push(path);
                }
                Some("jsonnet") => {
                    let message = format!("{prefix}{name} is not checked: it is Jsonnet");
                    out.found.gaps.push(by.gap(Unknown::Releases, message));
                }
                _ => {}
            }
        }
        add(source, objects, read, Vec::new(), out);
        Ok(())
    }

    /// Argo CD passes over a file that does not look like a manifest.
    fn objects_in(&self, path: &Path, by: Field<'_>) -> Result<Vec<Object>, Problem> {
        let files = &self.reader.files;
        let file = files
            .read(path)
            .map_err(|error| by.problem(format!("cannot read {}: {error}", path.display())))?;
        let text = String::from_utf8_lossy(&file.text);
        if text.contains(SKIP_MARK)
            || !["apiVersion", "kind", "metadata"].iter().all(|it| text.contains(it))
        {
            return Ok(Vec::new());
        }
        let mut objects = Object::all_in(&file, files)?;
        objects.retain(|it| !it.kind().is_empty());
        Ok(objects)
    }

    pub(super) fn kustomized(
        &self,
        source: Source<'_>,
        tree: &Tree,
        folder: &Path,
        out: &mut Expansion,
    ) -> Result<(), Stop> {
        let (artifact, asked_at) = (&Artifact::folder(&tree.path), source.field.get("path"));
        let folder = &PathBuf::from(from_root(&tree.path, folder));
        if kustomization_in(artifact, folder).is_none() {
            return Err(asked_at.problem("this folder has no kustomization.yaml").into());
        }
        if !self.reader.inputs.may_run_programs() {
            return Err(asked_at.gap(Unknown::Releases, "kustomize is not run here").into());
        }
        let changes = changes(source.field.get("kustomize"));
        let request = Request { artifact, folder, resources: Vec::new(), changes, asked_at };
        let built = self.reader.kustomize.build(request, &self.reader.files)?;
        out.found.gaps.extend(built.gaps);
        add(source, built.objects, built.read, built.shared, out);
        Ok(())
    }
}

/// `shared` are the files among `read` that can change any of the objects.
fn add(
    source: Source<'_>,
    objects: Vec<Object>,
    read: Vec<PathBuf>,
    shared: Vec<PathBuf>,
    out: &mut Expansion,
) {
    let (application, declaring) = (&source.application.object, source.application.files());
    out.children.extend(Declared::among(&objects, &Arc::from(shared)));
    if !objects.is_empty() {
        out.found.manifests.push(ManifestSet {
            name: application.name().to_owned(),
            namespace: application.get("spec.destination.namespace").text().map(str::to_owned),
            declared_at: source.field.get("path").place(),
            installer: Installer::ArgoCd,
            apply: apply_options(application, source.field.get("helm")),
            files: [read, declaring].concat(),
            objects,
            ..ManifestSet::default()
        });
    }
}

/// The `kustomize` of a source, as fields of a kustomization file.
fn changes(options: Field<'_>) -> Data {
    let same =
        ["namePrefix", "nameSuffix", "namespace", "commonAnnotations", "patches", "components"];
    let mut changes = Vec::from_iter(
        same.into_iter().filter_map(|key| Some((key, options.get(key).tree()?.clone()))),
    );
    if let Some(labels) = options.get("commonLabels").tree() {
        let in_selectors = !options.get("labelWithoutSelector").is_true();
        let entry = Data::from_iter([
            ("pairs", labels.clone()),
            ("includeSelectors", in_selectors.into()),
            ("includeTemplates", options.get("labelIncludeTemplates").is_true().into()),
        ]);
        changes.push(("labels", at(labels.origin, vec![at(labels.origin, entry)])));
    }
    let replicas = options.get("replicas").items().filter_map(|item| {
        let count: i64 = item.get("count").to_text()?.parse().ok()?;
        let entry = [
            ("name", item.get("name").tree()?.clone()),
            ("count", at(item.get("count").origin(), count)),
        ];
        Some(at(item.origin(), Data::from_iter(entry)))
    });
    let images = options.get("images").items().filter_map(image);
    for (key, items) in [("replicas", Vec::from_iter(replicas)), ("images", Vec::from_iter(images))]
    {
        changes.extend((!items.is_empty()).then(|| (key, at(options.get(key).origin(), items))));
    }
    Data::from_iter(changes)
}

/// `[NAME=]NEW_NAME[:TAG][@DIGEST]`.
fn image(field: Field<'_>) -> Option<Data> {
    let text = field.text()?;
    let (name, new) = text.split_once('=').map_or((None, text), |(name, new)| (Some(name), new));
    let (new, digest) =
        new.split_once('@').map_or((new, None), |(new, digest)| (new, Some(digest)));
    let tagged = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (new, tag) = tagged.map_or((new, None), |(new, tag)| (new, Some(tag)));
    let parts = [
        ("name", name.or(Some(new))),
        ("newName", name.map(|_| new)),
        ("newTag", tag),
        ("digest", digest),
    ];
    let parts = parts
        .into_iter()
        .filter_map(|(key, text)| Some((key, at(field.origin(), text.filter(|it| *it != "*")?))));
    Some(at(field.origin(), Data::from_iter(parts)))
}

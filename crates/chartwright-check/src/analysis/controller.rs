//! What a controller applies: a chart's output after its post-renderers, or plain manifests.

use chartwright::Release;
use chartwright_kube::{ObjectSet, Text};
use chartwright_project::{ManifestSet, Problem};

use super::rewritten::Rewritten;
use super::texts::FIRST_POST_RENDERED;
use super::{Analysis, Options};

impl Analysis {
    /// Objects that kustomize has built. Findings in them are placed in the files that they came from.
    pub fn of_set(options: &Options, set: &ManifestSet) -> Analysis {
        let rewritten = Vec::from_iter(set.objects.iter().enumerate().map(|(number, object)| {
            let file = object.files.of(object.tree.origin);
            let name = file.map_or(set.name.clone(), |it| it.path.display().to_string());
            Rewritten::new(number, &name, vec![object.tree.clone()], &object.files)
        }));
        let namespace = set.namespace.as_ref().or(options.namespace.as_ref());
        let texts = rewritten.iter().map(|it| it.text.clone()).collect();
        let objects = ObjectSet::new(texts, namespace.map_or("default", String::as_str));
        let mut analysis = Analysis::new(options, objects, Vec::new());
        analysis.texts.set_rewritten(rewritten);
        analysis
    }

    /// Why the post-renderers fail. The objects are then as the chart wrote them.
    pub fn post_render_failure(&self) -> Option<&Problem> {
        // A patch may be meant for an object whose template has failed.
        self.post_render_failure.as_ref().filter(|_| self.is_complete())
    }

    /// The manifests of another render of this release, changed as its own objects are.
    pub fn post_rendered(&self, release: &Release) -> Vec<Text> {
        let documents = self.options.documents(release.manifests());
        let mut texts = Text::parse_all(0, &Vec::from_iter(documents));
        post_render(&self.options, &mut texts).ok();
        texts
    }
}

/// Replaces each of a release's `manifests` that its post-renderers change, and gives those.
pub(super) fn post_render(
    options: &Options,
    manifests: &mut [Text],
) -> Result<Vec<Rewritten>, Problem> {
    let Some(post_rendering) = &options.post_rendering else { return Ok(Vec::new()) };
    let changes = post_rendering.apply(&Vec::from_iter(manifests.iter().map(Text::as_str)))?;
    let changed = manifests.iter_mut().zip(changes).filter_map(|(text, objects)| {
        let number = FIRST_POST_RENDERED + text.number();
        let mut after = Rewritten::new(number, text.name(), objects?, post_rendering.files());
        after.rendered =
            Some((std::mem::replace(text, after.text.clone()), post_rendering.clone()));
        Some(after)
    });
    Ok(changed.collect())
}

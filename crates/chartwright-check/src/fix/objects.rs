//! The objects of a release before and after an edit, and which of them differ.

use std::collections::BTreeMap;

use chartwright::ReleaseBuilder;
use chartwright::internal::ReleaseBuilderInternals;
use chartwright_kube::{Field, Object, ObjectSet};
use chartwright_project::ManifestSet;

use crate::Checker;
use crate::analysis::{Analysis, Options};

/// There are none if the release does not render.
#[derive(Default)]
pub(super) struct Objects {
    sets: Vec<ObjectSet>,
    /// The number of each one's set, and its position there.
    positions: BTreeMap<Identity, (usize, usize)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity {
    /// The path of the template or the manifest that holds it.
    pub file: String,
    /// `Kind/name`.
    pub id: String,
    /// How many of the same file and name come before it.
    namesakes: usize,
}

impl Objects {
    /// With its hooks, even if they are not checked.
    pub fn of_release(checker: &Checker, release: ReleaseBuilder) -> Objects {
        let options = Options { no_hooks: false, skip_tests: false, ..checker.options.clone() };
        let analysis = Analysis::of_install(&options, &release.quick_secrets());
        Objects::of(Some(analysis).filter(|it| it.rendering().is_some()))
    }

    pub fn of_sets<'s>(sets: impl Iterator<Item = &'s ManifestSet>) -> Objects {
        let options = Options::default();
        Objects::of(sets.map(|set| Analysis::of_set(&options, set)))
    }

    /// Of files, each a name and a text.
    pub fn of_manifests(files: &[(&str, &str)]) -> Objects {
        Objects::of([Analysis::of_manifests(&Options::default(), files)])
    }

    fn of(analyses: impl IntoIterator<Item = Analysis>) -> Objects {
        let (mut objects, mut counts) = (Objects::default(), BTreeMap::<_, usize>::new());
        for (number, analysis) in analyses.into_iter().enumerate() {
            for (position, object) in analysis.objects().all().iter().enumerate() {
                let (file, id) = (file_of(object, &analysis).unwrap_or_default(), object.id());
                let count = counts.entry((file.clone(), id.clone())).or_default();
                let identity = Identity { file, id, namesakes: *count };
                objects.positions.insert(identity, (number, position));
                *count += 1;
            }
            objects.sets.push(analysis.objects().clone());
        }
        objects
    }

    pub fn is_unrendered(&self) -> bool {
        self.sets.is_empty()
    }

    pub fn identities(&self) -> impl ExactSizeIterator<Item = &Identity> {
        self.positions.keys()
    }

    pub fn get(&self, identity: &Identity) -> Option<Field<'_>> {
        let &(number, position) = self.positions.get(identity)?;
        Some(self.sets.get(number)?.all().get(position)?.root)
    }
}

impl Identity {
    /// Whether it is of a kind in which a controller finds the values of releases.
    pub fn may_hold_values(&self) -> bool {
        const KINDS: [&str; 6] = [
            "HelmRelease",
            "Kustomization",
            "Application",
            "ApplicationSet",
            "ConfigMap",
            "Secret",
        ];
        self.id.split_once('/').is_some_and(|(kind, _)| KINDS.contains(&kind))
    }
}

fn file_of(object: &Object<'_>, analysis: &Analysis) -> Option<String> {
    let input = object.root.span().input;
    let template = analysis.rendering().and_then(|rendering| {
        let file = &rendering.release.files()[rendering.manifest(input)?.file_index()];
        Some(rendering.release.sources().get(file.source_number())?.path())
    });
    template.or_else(|| Some(analysis.texts().get(input)?.name())).map(str::to_owned)
}

/// Whether two fields mean the same to the cluster, but for checksums, which follow other objects.
///
/// `reseeded` is `before` under other random numbers. What differs there is generated, and may
/// change when a template that failed starts to draw numbers too.
pub(super) fn is_same(before: Field<'_>, after: Field<'_>, reseeded: Option<Field<'_>>) -> bool {
    if before.is_map() && after.is_map() {
        return before.len() == after.len()
            && before.entries().zip(after.entries()).all(|((key, old), (new_key, new))| {
                key == new_key && is_same(old, new, reseeded.and_then(|it| it.entry(key)))
            });
    }
    if before.is_list() && after.is_list() {
        let mut others = reseeded.into_iter().flat_map(Field::items);
        return before.len() == after.len()
            && before
                .items()
                .zip(after.items())
                .all(|(old, new)| is_same(old, new, others.next()));
    }
    !before.is_collection()
        && !after.is_collection()
        && (is_same_scalar(before, after)
            || is_checksum(before) && is_checksum(after)
            || reseeded.is_some_and(|it| !is_same_scalar(before, it)))
}

/// A null and an empty string are the same to the API server.
fn is_same_scalar(one: Field<'_>, other: Field<'_>) -> bool {
    (one.text(), one.number(), one.bool()) == (other.text(), other.number(), other.bool())
}

fn is_checksum(field: Field<'_>) -> bool {
    const SHORTEST: usize = 7;
    let is_metadata = field.parent().is_some_and(|it| matches!(it.key(), "annotations" | "labels"));
    let text = field.text();
    let is_hexadecimal = text.len() >= SHORTEST && text.bytes().all(|it| it.is_ascii_hexdigit());
    is_hexadecimal && (is_metadata || text.len() == 64)
}

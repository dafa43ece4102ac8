//! Misspelt keys of HelmReleases and Kustomizations, where no CRD is at hand to find them.
//!
//! Only a key that is close to a known one counts, since a later Flux may have more.

use chartwright_yaml::spelling::is_one_edit_apart;

use super::{HELM, KUSTOMIZE};
use crate::Problem;
use crate::gitops::Object;

/// The path of a map, and those of its keys that change what is applied.
type Keys = (&'static str, &'static [&'static str]);

const OF_RELEASE: [Keys; 2] = [
    (
        "spec",
        &[
            "commonMetadata",
            "dependsOn",
            "install",
            "postRenderers",
            "releaseName",
            "targetNamespace",
            "upgrade",
            "values",
            "valuesFrom",
        ],
    ),
    ("spec.chart.spec", &["valuesFile", "valuesFiles", "version"]),
];
const OF_KUSTOMIZATION: [Keys; 2] = [
    (
        "spec",
        &[
            "commonMetadata",
            "components",
            "dependsOn",
            "images",
            "patches",
            "path",
            "postBuild",
            "targetNamespace",
        ],
    ),
    ("spec.postBuild", &["substitute", "substituteFrom"]),
];

pub(super) fn misspelt_keys(object: &Object) -> Vec<Problem> {
    let maps = match (object.group(), object.kind()) {
        (HELM, "HelmRelease") => OF_RELEASE,
        (KUSTOMIZE, "Kustomization") => OF_KUSTOMIZATION,
        _ => return Vec::new(),
    };
    let mut problems = Vec::new();
    for (path, known) in maps {
        for (key, field) in object.get(path).entries().filter(|(key, _)| !known.contains(key)) {
            let is_meant = |it: &&&str| it.eq_ignore_ascii_case(key) || is_one_edit_apart(it, key);
            problems.extend(known.iter().find(is_meant).map(|meant| Problem {
                help: Some(format!("did you mean `{meant}`?")),
                ..field.problem(format!("a {} has no field `{path}.{key}`", object.kind()))
            }));
        }
    }
    problems
}

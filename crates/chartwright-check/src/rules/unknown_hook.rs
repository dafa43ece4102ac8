//! Helm leaves an object out of the release if it does not know one of its hooks.

use chartwright::internal;
use chartwright_kube::phrases::quoted;
use chartwright_kube::spelling::{did_you_mean, nearest};
use chartwright_kube::{Cure, Object};

use super::Findings;
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::Finding;

const HOOKS: [&str; 10] = [
    "pre-install",
    "post-install",
    "pre-upgrade",
    "post-upgrade",
    "pre-rollback",
    "post-rollback",
    "pre-delete",
    "post-delete",
    "test",
    "test-success",
];

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(release) = analysis.rendering().map(|it| &it.release) else { return };
    let inputs = (release.manifests().len()..).take(internal::dropped_hooks(release).len());
    for object in inputs.filter_map(|it| analysis.texts().get(it)).flat_map(|it| it.objects()) {
        // A chart that also serves Helm 2 has such a copy of each file in `crds/`.
        let is_spare = object.kind == "CustomResourceDefinition"
            && analysis.objects().named(object.group(), object.kind, object.name).next().is_some();
        if !is_spare {
            findings.add(dropped(&object).about(&object));
        }
    }
}

fn dropped(object: &Object<'_>) -> Finding {
    let annotation = object.root.at("metadata.annotations").get("helm.sh/hook");
    let mut names = annotation.text().split(',').map(str::trim);
    let name = names.find(|name| !HOOKS.iter().any(|it| it.eq_ignore_ascii_case(name)));
    let name = name.unwrap_or_default();
    let help = match (name, nearest(name, HOOKS)) {
        ("crd-install", _) => "that hook was Helm 2's: move the CRD to `crds/`".to_owned(),
        ("", _) => {
            "print the annotation only with a hook in it, and no comma at its end".to_owned()
        }
        (_, Some(hook)) => did_you_mean(hook),
        (_, None) => format!("the hooks are {}", HOOKS[..9].join(", ")),
    };
    let message = format!("Helm drops this object: {} is no hook that it knows", quoted(name));
    let only = nearest(name, HOOKS).filter(|_| name == annotation.text() && name != "crd-install");
    let cure = only.map(|hook| Cure::Replace(hook.to_owned()));
    Finding { cure, ..Finding::new(Code::UnknownHook, annotation, message).help(help) }
}

//! What Helm installs well and Argo CD does not: it applies as kubectl does, and has no `lookup`.

use chartwright::internal::upgrade::with_draw;
use chartwright_kube::phrases::quoted;
use chartwright_kube::{Field, Object};
use chartwright_project::ApplyOptions;
use chartwright_yaml::secrets::is_secret_name;

use super::Findings;
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::{Finding, SourceOfFault};

/// How a PEM text and a bcrypt hash start, plainly and in base64. A hash has a new salt each time
/// and takes the same password, and a chart gives a new certificate to all that trust it.
const HARMLESS_STARTS: [&str; 4] = ["-----BEGIN", "LS0tLS1CRUdJ", "$2a$", "JDJhJ"];

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(apply) = analysis.argo_options() else { return };
    too_large(analysis, findings);
    // Values that are not known are likely to hold the password.
    if !analysis.lacks_values() {
        regenerated_secrets(analysis, apply, findings);
    }
}

fn too_large(analysis: &Analysis, findings: &mut Findings) {
    let options = analysis.update_options();
    let is_applied = |it: &&Object<'_>| !analysis.is_never_applied(it.root.span());
    let objects = analysis.objects().all().iter().filter(is_applied);
    let mut large = objects.filter(|it| options.overflows_last_applied(it));
    let Some(first) = large.next() else { return };
    let message = "Argo CD cannot apply this: its copy in the annotation `last-applied-configuration` is above 256 KiB";
    let finding = Finding::at_key(Code::TooLargeToApply, first.root.at("metadata.name"), message)
        .help("add `ServerSideApply=true` to the Application's `syncPolicy.syncOptions`");
    let others = Vec::from_iter(large.map(Object::id)).join(", ");
    let finding =
        if others.is_empty() { finding } else { finding.note(format!("so is that of {others}")) };
    findings.add(finding.about(first));
}

fn regenerated_secrets(analysis: &Analysis, apply: &ApplyOptions, findings: &mut Findings) {
    let Some(rendering) = analysis.rendering().filter(|_| analysis.is_complete()) else { return };
    let is_secret = |it: &&Object<'_>| it.kind == "Secret" && it.group().is_empty();
    let secrets = Vec::from_iter(analysis.objects().all().iter().filter(is_secret));
    if secrets.is_empty() || !rendering.release.used_randomness() {
        return;
    }
    let next = analysis.rendered_with(&with_draw(rendering.settings.clone(), 1));
    for secret in secrets {
        let namespace = analysis.objects().namespace_of(secret);
        let Some(again) = next.objects().get("", "Secret", namespace, secret.name) else {
            continue;
        };
        let is_regenerated = |entry: &Field<'_>| {
            is_secret_name(entry.key())
                && !HARMLESS_STARTS.iter().any(|start| entry.text().starts_with(start))
                && entries(again).any(|it| it.key() == entry.key() && it.text() != entry.text())
                && !apply.ignores(&secret.id(), &entry.path())
        };
        let Some(entry) = entries(secret).find(is_regenerated) else { continue };
        let message =
            format!("Argo CD replaces {} with new random text at each sync", quoted(entry.key()));
        let finding = Finding::new(Code::RegeneratedSecret, entry, message)
            .note("it renders every sync as a first install, in which `lookup` finds nothing")
            .help("give it as a value, or let the chart use an existing Secret");
        findings.add(finding.at_fault(SourceOfFault::Key).about(secret));
    }
}

fn entries<'a>(secret: &Object<'a>) -> impl Iterator<Item = Field<'a>> + use<'a> {
    let root = secret.root;
    ["data", "stringData"].into_iter().flat_map(move |key| root.get(key).entries().map(|it| it.1))
}

//! From a Helm source to a release.

use std::sync::Arc;

use super::application::{Source, check_keys};
use super::{Argo, Expansion, FINALIZER, Stop};
use crate::gitops::{Field, Object};
use crate::{ApplyOptions, ChartSource, CrdUpgrade, IgnoredFields, Installer, ReleaseSpec};

pub(super) const HELM_KEYS: [&str; 15] = [
    "apiVersions",
    "fileParameters",
    "ignoreMissingValueFiles",
    "kubeVersion",
    "namespace",
    "parameters",
    "passCredentials",
    "releaseName",
    "skipCrds",
    "skipSchemaValidation",
    "skipTests",
    "valueFiles",
    "values",
    "valuesObject",
    "version",
];

impl Argo<'_> {
    pub(super) fn helm(
        &self,
        source: Source<'_>,
        chart: ChartSource,
        out: &mut Expansion,
    ) -> Result<(), Stop> {
        let (object, helm) = (&source.application.object, source.field.get("helm"));
        out.attempt(check_keys(helm, &HELM_KEYS));
        let namespace =
            helm.get("namespace").text().or(object.get("spec.destination.namespace").text());
        let version = helm.get("kubeVersion").to_text().filter(|it| !it.is_empty());
        let kube_version = version.map(|it| it.parse()).transpose();
        let named_at = if source.folder.is_some() { "path" } else { "targetRevision" };
        let mut release = ReleaseSpec {
            namespace: namespace.map(str::to_owned),
            kube_version: kube_version
                .map_err(|error| helm.get("kubeVersion").problem(format!("{error}")))?,
            api_versions: helm.get("apiVersions").items().filter_map(Field::to_text).collect(),
            include_crds: !helm.get("skipCrds").is_true(),
            // Argo CD never applies them, whatever `skipTests` says.
            skip_tests: true,
            skip_schema_validation: helm.get("skipSchemaValidation").is_true(),
            installer: Installer::ArgoCd,
            apply: apply_options(object, helm),
            application: Some(object.name().to_owned()),
            declared_at: source.field.get(named_at).place(),
            declared_in: source.application.files(),
            ..ReleaseSpec::new(helm.get("releaseName").text().unwrap_or(object.name()), chart)
        };
        self.add_values(source, &mut release)?;
        if self.may_render_applications(source, &release) {
            let read =
                release.declared_in.iter().map(|it| it.as_path()).chain(release.values_files());
            let read: Arc<[_]> = read.map(Into::into).collect();
            let mut children = self.rendered(&release);
            children.iter_mut().for_each(|child| child.read = read.clone());
            out.children.append(&mut children);
        }
        out.found.releases.push(release);
        Ok(())
    }
}

pub(super) fn apply_options(application: &Object, helm: Field<'_>) -> ApplyOptions {
    let policy = application.get("spec.syncPolicy");
    let has = |option: &str| policy.get("syncOptions").items().any(|it| it.text() == Some(option));
    let is_automated =
        policy.get("automated.enabled").tree().and_then(|it| it.as_bool()) != Some(false);
    ApplyOptions {
        namespace: application.get("spec.destination.namespace").text().map(str::to_owned),
        server_side: Some(has("ServerSideApply=true")),
        replace: has("Replace=true"),
        recreate: has("Force=true"),
        prune: is_automated
            && policy.get("automated.prune").is_true()
            && !has("Prune=false")
            && !has("Prune=confirm"),
        crds: if helm.get("skipCrds").is_true() {
            CrdUpgrade::Skip
        } else {
            CrdUpgrade::CreateReplace
        },
        cascade: application
            .get("metadata.finalizers")
            .items()
            .any(|it| it.text().is_some_and(|it| it.starts_with(FINALIZER))),
        ignored: match has("RespectIgnoreDifferences=true") {
            true => {
                application.get("spec.ignoreDifferences").items().flat_map(ignored_fields).collect()
            }
            false => Vec::new(),
        },
        ..ApplyOptions::default()
    }
}

/// Of a path, only the plain keys at its start count. Which fields a manager has is not known.
fn ignored_fields(entry: Field<'_>) -> Vec<IgnoredFields> {
    let pointers = entry.get("jsonPointers").items().chain(entry.get("jqPathExpressions").items());
    let mut paths = Vec::from_iter(pointers.filter_map(Field::text).map(|path| {
        let plain = path.split(|c: char| !c.is_ascii_alphanumeric() && !"./".contains(c)).next();
        let keys = plain.unwrap_or_default().split(['.', '/']).filter(|key| !key.is_empty());
        Vec::from_iter(keys.take(2)).join(".")
    }));
    paths.extend(entry.get("managedFieldsManagers").items().next().map(|_| String::new()));
    let (kind, name) = (entry.get("kind").text().unwrap_or("*"), entry.get("name").text());
    paths
        .into_iter()
        .map(|path| IgnoredFields { kind: kind.into(), name: name.map(Into::into), path })
        .collect()
}

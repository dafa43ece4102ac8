//! Where Flux and Argo CD differ from Helm when they send a release's objects.

use super::data::Data;
use super::{Method, Options};
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

/// The limit on the size of an object's annotations.
const MOST_ANNOTATION_BYTES: usize = 256 << 10;

/// The program that sends the objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Installer {
    /// The `helm` command.
    #[default]
    Helm,
    /// Flux's helm-controller, which runs Helm with other defaults.
    Flux,
    /// Argo CD, which applies the output of `helm template` as kubectl does.
    ArgoCd,
    /// Flux's kustomize-controller, which applies plain manifests on the server and has no hooks.
    Kustomization,
}

/// What an upgrade does with the objects of `crds/`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Crds {
    /// Nothing.
    #[default]
    Skip,
    /// It creates those that are new.
    Create,
    /// It also updates the others.
    CreateReplace,
}

/// When the objects that leave a release are deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pruning {
    /// By the upgrade.
    #[default]
    Upgrade,
    /// With their Application, which has other annotations to keep them.
    Removal,
    /// Only when somebody asks for it.
    Never,
}

impl Options<'_> {
    /// The options for one object, which may have sync options of its own.
    pub fn of(mut self, object: &Object<'_>) -> Self {
        if self.is_argo() {
            let has = |option| has_sync_option(object, option);
            self.force = (self.force || has("Replace=true")) && !has("Replace=false");
            let is_applied = self.method == Method::ServerSideApply || has("ServerSideApply=true");
            self.method = match is_applied && !has("ServerSideApply=false") && !self.force {
                true => Method::ServerSideApply,
                false => Method::ThreeWayPatch,
            };
            self.recreate =
                (self.recreate || has("Force=true")) && self.method == Method::ThreeWayPatch;
        }
        self.recreate |=
            self.installer == Installer::Kustomization && flux_says(object, "force", "enabled");
        self
    }

    /// Whether an object that is sent in this way escapes a fault that it has under Helm 4.
    pub fn avoids(self, fault: &Finding, object: Option<&Object<'_>>) -> bool {
        match fault.code {
            Reason::ApplyFails => {
                object.map_or(self, |it| self.of(it)).method != Method::ServerSideApply
            }
            // Argo CD makes up the name of such a hook.
            Reason::InstallFails if self.is_argo() => {
                object.is_some_and(|it| it.hook.is_some())
                    && fault.field.as_deref() == Some("metadata.generateName")
            }
            _ => false,
        }
    }

    /// Whether the copy of the object that a client-side apply keeps in an annotation is too long.
    pub fn overflows_last_applied(self, object: &Object<'_>) -> bool {
        // JSON is not twice as long as the YAML.
        let is_large = self.is_argo() && object.root.source().len() > MOST_ANNOTATION_BYTES / 2;
        let own = self.of(object);
        is_large
            && own.method == Method::ThreeWayPatch
            && !own.force
            && Data::read(object.root).to_json().to_string().len() > MOST_ANNOTATION_BYTES
    }

    pub(super) fn is_argo(self) -> bool {
        self.installer == Installer::ArgoCd
    }

    pub(super) fn runs_helm(self) -> bool {
        matches!(self.installer, Installer::Helm | Installer::Flux)
    }

    /// Whether an object stays in the cluster when it leaves the release.
    pub(super) fn keeps(self, object: &Object<'_>) -> bool {
        let annotations = object.root.at("metadata.annotations");
        let is_marked = annotations.get("helm.sh/resource-policy").text() == "keep";
        let has = |option| has_sync_option(object, option);
        match self.pruning {
            _ if self.runs_helm() => is_marked,
            Pruning::Never => true,
            _ if !self.is_argo() => flux_says(object, "prune", "disabled"),
            // Argo CD does not mark CRDs as an Application's.
            _ if object.kind == "CustomResourceDefinition" => true,
            Pruning::Upgrade => has("Prune=false") || has("Prune=confirm"),
            Pruning::Removal => is_marked || has("Delete=false") || has("Delete=confirm"),
        }
    }

    /// The annotation that [`keeps`](Self::keeps) an object.
    pub(super) fn annotation_to_keep(self) -> &'static str {
        match (self.installer, self.pruning) {
            (Installer::ArgoCd, Pruning::Upgrade) => "argocd.argoproj.io/sync-options=Prune=false",
            (Installer::Kustomization, _) => "kustomize.toolkit.fluxcd.io/prune=disabled",
            _ => "helm.sh/resource-policy=keep",
        }
    }

    /// The setting that makes objects be replaced.
    pub(super) fn force_setting(self) -> &'static str {
        match self.installer {
            Installer::Helm => "`--force`",
            Installer::Flux => "`upgrade.force`",
            Installer::ArgoCd => "`Replace=true`",
            Installer::Kustomization => "`force`",
        }
    }

    /// The setting that turns server-side apply off.
    pub(super) fn client_side_setting(self) -> &'static str {
        match self.installer {
            Installer::Helm | Installer::Kustomization => "`--server-side=false`",
            Installer::Flux => "`upgrade.serverSideApply: disabled`",
            Installer::ArgoCd => "`ServerSideApply=false`",
        }
    }
}

/// Whether a label or an annotation for kustomize-controller has this value.
fn flux_says(object: &Object<'_>, name: &str, value: &str) -> bool {
    let marks = ["metadata.annotations", "metadata.labels"].map(|it| object.root.at(it));
    marks.into_iter().flat_map(|it| it.entries()).any(|(key, written)| {
        key.strip_prefix("kustomize.toolkit.fluxcd.io/") == Some(name)
            && written.text().eq_ignore_ascii_case(value)
    })
}

fn has_sync_option(object: &Object<'_>, option: &str) -> bool {
    let options = object.root.at("metadata.annotations").get("argocd.argoproj.io/sync-options");
    options.text().split(',').any(|it| it.trim() == option)
}

/// The phases of an object that is marked as a hook of Argo CD's own. They override Helm's.
pub(super) fn argo_phases<'a>(
    object: &Object<'a>,
) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
    let phases = object.root.at("metadata.annotations").get("argocd.argoproj.io/hook").str()?;
    Some(phases.split(',').map(str::trim))
}

/// Whether Argo CD runs a hook before, or else after, the other objects. It does at every sync.
pub(super) fn runs_in_sync(object: &Object<'_>, is_before: bool) -> bool {
    let Some(mut phases) = argo_phases(object) else {
        let wanted = if is_before {
            ["pre-install", "pre-upgrade"]
        } else {
            ["post-install", "post-upgrade"]
        };
        return object.hook.iter().flat_map(|hook| &hook.events).any(|it| wanted.contains(it));
    };
    phases.any(|it| if is_before { it == "PreSync" } else { it == "Sync" || it == "PostSync" })
}

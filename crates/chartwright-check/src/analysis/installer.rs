//! How the program that installs a release sends its objects.

use chartwright::HelmVersion;
use chartwright::internal::CommandDifferences;
use chartwright_kube::update::{self, Crds, Method, Pruning};
use chartwright_project::{ApplyOptions, CrdUpgrade, Installer};

use super::{Analysis, Options};

impl Options {
    /// The settings of an upgrade that no flag describes.
    pub fn update(&self, helm: HelmVersion) -> update::Options<'_> {
        let apply = &self.apply;
        let (installer, is_server_side) = match self.installer {
            Installer::ArgoCd => (update::Installer::ArgoCd, apply.server_side == Some(true)),
            // `force` has an effect only on the client's side, so whoever sets it means that.
            Installer::Flux => (
                update::Installer::Flux,
                helm.applies_server_side() && apply.server_side.unwrap_or(!apply.replace),
            ),
            _ => (update::Installer::Helm, helm.applies_server_side()),
        };
        let is_controller = installer != update::Installer::Helm;
        update::Options {
            method: if is_server_side { Method::ServerSideApply } else { Method::ThreeWayPatch },
            is_helm3: !helm.applies_server_side(),
            force: apply.replace && (self.is_argo() || !is_server_side),
            force_conflicts: is_controller,
            take_ownership: is_controller,
            no_hooks: apply.no_hooks,
            installer,
            crds: match apply.crds {
                CrdUpgrade::Skip => Crds::Skip,
                CrdUpgrade::Create => Crds::Create,
                CrdUpgrade::CreateReplace => Crds::CreateReplace,
            },
            recreate: apply.recreate,
            pruning: if apply.prune { Pruning::Upgrade } else { Pruning::Never },
            release: "",
            cluster: self.cluster.as_ref(),
        }
    }

    /// Argo CD renders every sync as a first install, and its `lookup` finds nothing.
    pub fn is_argo(&self) -> bool {
        self.installer == Installer::ArgoCd
    }
}

impl Analysis {
    /// How the objects are sent.
    pub fn update_options(&self) -> update::Options<'_> {
        self.options.update(self.helm_version())
    }

    /// What the Application says, if Argo CD applies the objects.
    pub fn argo_options(&self) -> Option<&ApplyOptions> {
        self.options.is_argo().then_some(&self.options.apply)
    }
}

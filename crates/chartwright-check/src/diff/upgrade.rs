//! An upgrade to predict: its two sides, and the flags of `helm upgrade`.

use std::sync::Arc;

use chartwright::internal::upgrade::{identity, over_installed, stored_values, with_defaults};
use chartwright::internal::{CommandDifferences, ValuesInternals};
use chartwright::{HelmVersion, ReleaseBuilder, Values};
use chartwright_kube::phrases::quoted;
use chartwright_kube::update::{self, Installer, Method, Pruning};
use chartwright_project::gitops::PostRendering;

use super::installed::Installed;
use crate::analysis::Options;

/// An upgrade of one release. [`Checker::upgrade`](crate::Checker::upgrade) predicts its result.
#[derive(Clone, Debug)]
#[must_use]
pub struct Upgrade {
    pub(super) old: Installed,
    pub(super) new: ReleaseBuilder,
    pub(super) reuse: ValueReuse,
    pub(super) force: bool,
    pub(super) force_conflicts: bool,
    pub(super) take_ownership: bool,
    /// Whether it stands for the removal of the release.
    pub(super) is_removal: bool,
    /// What a controller did to the old chart's output. That of the new side is the checker's.
    pub(crate) old_post_rendering: Option<Arc<PostRendering>>,
    server_side: Option<bool>,
}

/// What an upgrade takes over from the values of the installed release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueReuse {
    /// The user's old values, but only if no value is given. This is Helm without a flag.
    #[default]
    IfNoneGiven,
    /// Nothing: `--reset-values`.
    Reset,
    /// The user's old values and the old chart's defaults: `--reuse-values`.
    Reuse,
    /// The user's old values, over the new chart's defaults: `--reset-then-reuse-values`.
    ResetThenReuse,
}

impl Upgrade {
    /// The upgrade from `old`, which is a release of a chart or [what is installed](Installed), to
    /// `new`. Both must have the same name and namespace.
    ///
    /// `new` renders as an upgrade, and its `lookup` finds the objects of `old` before its own.
    pub fn new(old: impl Into<Installed>, new: ReleaseBuilder) -> Upgrade {
        Upgrade {
            old: old.into(),
            new,
            reuse: ValueReuse::default(),
            force: false,
            force_conflicts: false,
            take_ownership: false,
            is_removal: false,
            old_post_rendering: None,
            server_side: None,
        }
    }

    /// Says which old values are taken over.
    pub fn reuse(mut self, reuse: ValueReuse) -> Upgrade {
        self.reuse = reuse;
        self
    }

    /// Replaces objects rather than patching them, as `--force` does.
    pub fn force(mut self, force: bool) -> Upgrade {
        self.force = force;
        self
    }

    /// Takes over the fields that others manage, as Helm 4's `--force-conflicts` does.
    pub fn force_conflicts(mut self, force: bool) -> Upgrade {
        self.force_conflicts = force;
        self
    }

    /// Adopts objects that exist and are not the release's, as `--take-ownership` does.
    pub fn take_ownership(mut self, take: bool) -> Upgrade {
        self.take_ownership = take;
        self
    }

    /// Sets Helm 4's `--server-side`. Without it, Helm 4 keeps the method of the installed release.
    pub fn server_side(mut self, server_side: bool) -> Upgrade {
        self.server_side = Some(server_side);
        self
    }

    /// Why this is no upgrade that could be predicted.
    pub(super) fn contradiction(&self) -> Option<String> {
        let Some(old) = self.old.settings() else {
            let reason = "--reuse-values needs the old chart's defaults, which a manifest lacks: \
                give the release's Secret or the old chart";
            return (self.reuse == ValueReuse::Reuse).then(|| reason.to_owned());
        };
        let [old, new] = [old, &self.new].map(identity).map(|(name, namespace)| {
            format!("{} in the namespace {}", quoted(name), quoted(namespace))
        });
        (old != new)
            .then(|| format!("the old side is the release {old}, and the new side is {new}"))
    }

    /// The first of the flags given that only Helm 4 has.
    pub(super) fn helm_4_flag(&self) -> Option<&'static str> {
        let server_side = self.server_side.map(|_| "--server-side");
        server_side.or(self.force_conflicts.then_some("--force-conflicts"))
    }

    /// Whether the old values return without a flag that says so.
    pub(super) fn keeps_values_unasked(&self) -> bool {
        let has_values = |side: &ReleaseBuilder| !side.user_values().as_map().is_empty();
        self.reuse == ValueReuse::IfNoneGiven
            && !has_values(&self.new)
            && self.old.settings().is_some_and(has_values)
    }

    /// How the objects are sent: by these flags, or as a controller's object says.
    pub(super) fn flags<'a>(
        &'a self,
        options: &'a Options,
        helm: HelmVersion,
    ) -> update::Options<'a> {
        let mut flags = options.update(helm);
        flags.release = identity(&self.new).0;
        if flags.installer == Installer::Helm {
            flags.method = self.method(helm);
            flags.no_hooks = options.no_hooks;
        }
        flags.force |= self.force;
        flags.force_conflicts |= self.force_conflicts;
        flags.take_ownership |= self.take_ownership;
        if self.is_removal {
            flags.pruning = if options.apply.cascade { Pruning::Removal } else { Pruning::Never };
        }
        flags
    }

    fn method(&self, helm: HelmVersion) -> Method {
        let is_chosen = self.server_side.or(self.old.was_applied_server_side()).unwrap_or(true);
        match helm.applies_server_side() && is_chosen {
            true => Method::ServerSideApply,
            false => Method::ThreeWayPatch,
        }
    }

    /// The values that the new side gets. They are the given ones if the old ones are not known.
    pub(super) fn values(&self) -> chartwright::Result<Values> {
        let given = self.new.user_values().clone();
        let Some(old) = self.old.settings() else { return Ok(given) };
        Ok(match self.reuse {
            ValueReuse::IfNoneGiven if !given.as_map().is_empty() => given,
            ValueReuse::Reset => given,
            ValueReuse::IfNoneGiven | ValueReuse::ResetThenReuse => {
                over_installed(given, old.user_values())
            }
            ValueReuse::Reuse => {
                with_defaults(over_installed(given, old.user_values()), stored_values(old)?)
            }
        })
    }
}

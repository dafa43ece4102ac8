//! The annotations that make a manifest a hook.

/// When a manifest is applied, if not with the rest of the release.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hook {
    /// From `helm.sh/hook`.
    pub events: Vec<HookEvent>,
    /// From `helm.sh/hook-weight`: the lower runs first.
    pub weight: i64,
    /// From `helm.sh/hook-delete-policy`, such as `hook-succeeded`.
    pub delete_policies: Vec<String>,
}

/// A point in the life of a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HookEvent {
    /// `pre-install`
    PreInstall,
    /// `post-install`
    PostInstall,
    /// `pre-upgrade`
    PreUpgrade,
    /// `post-upgrade`
    PostUpgrade,
    /// `pre-rollback`
    PreRollback,
    /// `post-rollback`
    PostRollback,
    /// `pre-delete`
    PreDelete,
    /// `post-delete`
    PostDelete,
    /// `test`, or the older `test-success`
    Test,
}

impl Hook {
    pub(super) const ANNOTATION: &str = "helm.sh/hook";

    /// `None` if an event is unknown.
    pub(super) fn read<'t>(annotation: impl Fn(&str) -> Option<&'t str>) -> Option<Self> {
        let words = |key| {
            let words = annotation(key).into_iter().flat_map(|list| list.split(','));
            words.map(|word| word.trim().to_lowercase())
        };
        Some(Self {
            events: words(Self::ANNOTATION)
                .map(|name| HookEvent::named(&name))
                .collect::<Option<_>>()?,
            weight: annotation("helm.sh/hook-weight")
                .and_then(|weight| weight.parse().ok())
                .unwrap_or(0),
            delete_policies: words("helm.sh/hook-delete-policy").collect(),
        })
    }

    /// Whether `helm test` runs it.
    pub fn is_test(&self) -> bool {
        self.events.contains(&HookEvent::Test)
    }

    /// A hook that names no policy is deleted before it is created again.
    pub(super) fn has_delete_policy(&self, policy: &str) -> bool {
        match self.delete_policies.is_empty() {
            true => policy == "before-hook-creation",
            false => self.delete_policies.iter().any(|it| it == policy),
        }
    }
}

impl HookEvent {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "pre-install" => Self::PreInstall,
            "post-install" => Self::PostInstall,
            "pre-upgrade" => Self::PreUpgrade,
            "post-upgrade" => Self::PostUpgrade,
            "pre-rollback" => Self::PreRollback,
            "post-rollback" => Self::PostRollback,
            "pre-delete" => Self::PreDelete,
            "post-delete" => Self::PostDelete,
            "test" | "test-success" => Self::Test,
            _ => return None,
        })
    }
}

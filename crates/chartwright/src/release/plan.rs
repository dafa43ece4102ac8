//! An install or an upgrade, as the requests that Helm would make.

use foldhash::HashSet;

use crate::{HookEvent, Object, ObjectId, Release, Result};

/// What to do to a cluster, in Helm's order. Get one from [`Release::plan`].
#[derive(Clone, Debug)]
pub struct Plan {
    steps: Vec<Step>,
    /// For each step that runs a hook, its place and where the steps of its event start.
    hooks: Vec<(usize, usize)>,
}

/// One step of a [`Plan`]. Finish it before the next one starts.
///
/// A caller has to carry out every kind, so there will be no more without a major version.
#[derive(Clone, Debug)]
pub enum Step {
    /// Create this object of `crds/` unless it exists, and wait until it is established.
    InstallCrd(Object),
    /// Create this hook. If it is a Job or a Pod, wait until it has succeeded.
    RunHook(Object),
    /// Create or update this object.
    Apply(Object),
    /// Delete this object if it exists, and wait until it is gone.
    Delete(ObjectId),
    /// The same, but only if its kind has namespaces: the release has it in another one now. Of any
    /// other kind, this is the object that was just applied.
    DeleteIfNamespaced(ObjectId),
}

impl Release {
    /// The steps that install this release or, if it was rendered as an
    /// [upgrade](crate::ReleaseBuilder::upgrade), that upgrade to it. Only an install creates CRDs.
    ///
    /// `installed` is the [inventory](Plan::inventory) of the last plan that was carried out. What
    /// the release no longer has of it is deleted.
    ///
    /// ```
    /// use chartwright::{Chart, Step};
    ///
    /// let chart = Chart::from_files([
    ///     ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
    ///     ("templates/a.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: r{{ .Release.Revision }} }}"),
    /// ])?;
    /// let installed = chart.release("shop").render()?.plan(&[])?.inventory();
    /// let plan = chart.release("shop").upgrade(true).revision(2).render()?.plan(&installed)?;
    ///
    /// let [Step::Apply(new), Step::Delete(old)] = plan.steps() else { panic!() };
    /// assert_eq!((new.name(), old.name.as_str()), ("r2", "r1"));
    /// # Ok::<(), chartwright::Error>(())
    /// ```
    pub fn plan(&self, installed: &[ObjectId]) -> Result<Plan> {
        let mut plan = Plan { steps: Vec::new(), hooks: Vec::new() };
        let [before, after] = match self.is_upgrade {
            true => [HookEvent::PreUpgrade, HookEvent::PostUpgrade],
            false => [HookEvent::PreInstall, HookEvent::PostInstall],
        };
        let (crds, objects) = (self.crd_objects()?, self.objects()?);
        // A CRD that has moved to `crds/` stays. Helm would delete it, and all its resources.
        let deletions = deletions(installed, objects.iter().chain(&crds));
        if !self.is_upgrade {
            plan.steps.extend(crds.into_iter().map(Step::InstallCrd));
        }
        plan.add_hooks(&self.hooks(before)?);
        plan.steps.extend(objects.into_iter().map(Step::Apply));
        plan.steps.extend(deletions);
        plan.add_hooks(&self.hooks(after)?);
        Ok(plan)
    }
}

impl Plan {
    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What to store once all steps are done, and to give to the next [`Release::plan`]: the objects
    /// that are applied, but for those with `helm.sh/resource-policy: keep`.
    pub fn inventory(&self) -> Vec<ObjectId> {
        let owned = self.steps.iter().filter_map(|step| match step {
            Step::Apply(it) if it.annotation("helm.sh/resource-policy") != Some("keep") => Some(it),
            _ => None,
        });
        owned.map(Object::id).filter(|it| !it.name.is_empty()).cloned().collect()
    }

    /// The hooks that their policies delete when the hook of the step at `failed` was created and
    /// did not succeed. No later step is taken. If it could not be created, delete nothing: an
    /// object of its name is not this run's.
    pub fn deletions_after_failure(&self, failed: usize) -> Vec<ObjectId> {
        let Some(&(_, first)) = self.hooks.iter().find(|it| it.0 == failed) else {
            return Vec::new();
        };
        let policy = |place| if place == failed { "hook-failed" } else { "hook-succeeded" };
        let deleted = (first..=failed).rev().filter_map(|place| match &self.steps[place] {
            Step::RunHook(hook) => deleted_under(policy(place), hook),
            _ => None,
        });
        deleted.collect()
    }

    /// A hook that has succeeded stays until all of its event have, since later ones may need it.
    fn add_hooks(&mut self, hooks: &[Object]) {
        let first = self.steps.len();
        for hook in hooks {
            self.steps.extend(deleted_under("before-hook-creation", hook).map(Step::Delete));
            self.hooks.push((self.steps.len(), first));
            self.steps.push(Step::RunHook(hook.clone()));
        }
        let succeeded = hooks.iter().rev().filter_map(|it| deleted_under("hook-succeeded", it));
        self.steps.extend(succeeded.map(Step::Delete));
    }
}

/// No policy deletes a CRD, since its resources would go with it.
fn deleted_under(policy: &str, hook: &Object) -> Option<ObjectId> {
    let is_deleted = hook.hook()?.has_delete_policy(policy)
        && hook.kind() != "CustomResourceDefinition"
        && !hook.name().is_empty();
    is_deleted.then(|| hook.id().clone())
}

/// An object stays the same one under another version of its API.
fn deletions<'o>(installed: &[ObjectId], kept: impl Iterator<Item = &'o Object>) -> Vec<Step> {
    fn name(id: &ObjectId) -> [&str; 3] {
        [id.group(), &id.kind, &id.name]
    }
    let placed = HashSet::from_iter(kept.map(Object::id).map(|it| (name(it), &*it.namespace)));
    let names = HashSet::from_iter(placed.iter().map(|it| it.0));
    let gone = installed.iter().filter(|it| !placed.contains(&(name(it), &it.namespace)));
    let deletion = |id: &ObjectId| match names.contains(&name(id)) {
        true => Step::DeleteIfNamespaced(id.clone()),
        false => Step::Delete(id.clone()),
    };
    gone.map(deletion).collect()
}

//! The requests to the API server: one for each kind of step, and one for `lookup`.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use chartwright::{LookupQuery, Object, ObjectId, Plan, Step, Tree};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::Client;
use kube::api::{Api, DeleteParams, DynamicObject, Patch, PatchParams, PostParams};
use kube::core::GroupVersion;
use kube::discovery::{self, ApiCapabilities, ApiGroup, Discovery, Scope};
use kube::runtime::wait::await_condition;

const LONGEST_WAIT: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Cluster {
    pub client: Client,
    /// With it, Kubernetes deletes the objects when their `Shop` goes.
    pub owner: OwnerReference,
    pub namespace: String,
}

impl Cluster {
    pub async fn carry_out(&self, plan: &Plan) -> Result<()> {
        for (place, step) in plan.steps().iter().enumerate() {
            if !self.take(step).await.with_context(|| format!("{step:?}"))? {
                for hook in plan.deletions_after_failure(place) {
                    self.take(&Step::Delete(hook)).await?;
                }
                bail!("the hook failed: {step:?}");
            }
        }
        Ok(())
    }

    /// It is false for a hook that ran and failed.
    async fn take(&self, step: &Step) -> Result<bool> {
        match step {
            Step::InstallCrd(crd) => {
                let (api, _) = self.api_of(crd.id()).await?;
                match api.create(&PostParams::default(), &crd.parse()?).await {
                    Err(kube::Error::Api(status)) if status.is_already_exists() => {}
                    created => drop(created?),
                }
                wait(api, crd.name(), |it| it.is_some_and(|it| is(it, "Established"))).await?;
            }
            Step::RunHook(hook) => {
                let (api, object) = self.owned(hook).await?;
                let name = api.create(&PostParams::default(), &object).await?.metadata.name;
                if matches!(hook.kind(), "Job" | "Pod") {
                    let has_ended = |it: Option<&_>| it.is_none_or(|it| outcome(it).is_some());
                    let ended = wait(api, &name.unwrap_or_default(), has_ended).await?;
                    return Ok(ended.as_ref().and_then(outcome) == Some(true));
                }
            }
            Step::Apply(wanted) => {
                let (api, object) = self.owned(wanted).await?;
                let options = PatchParams::apply("shop-operator").force();
                api.patch(wanted.name(), &options, &Patch::Apply(object)).await?;
            }
            Step::Delete(id) | Step::DeleteIfNamespaced(id) => {
                // The stored version, or the whole kind, may no longer be served.
                let groups =
                    Discovery::new(self.client.clone()).filter(&[id.group()]).run().await?;
                let kinds = groups.get(id.group()).map(ApiGroup::resources_by_stability);
                let kind = kinds.into_iter().flatten().find(|it| it.0.kind == id.kind);
                let Some((resource, ApiCapabilities { scope, .. })) = kind else { return Ok(true) };
                if scope == Scope::Namespaced || matches!(step, Step::Delete(_)) {
                    let (api, _) = self.api(&resource.api_version, &id.kind, &id.namespace).await?;
                    api.delete_opt(&id.name, &DeleteParams::background()).await?;
                    wait(api, &id.name, |it| it.is_none()).await?;
                }
            }
        }
        Ok(true)
    }

    pub async fn look_up(&self, query: LookupQuery<'_>) -> Result<Option<Tree>> {
        let (api, _) = self.api(query.api_version, query.kind, query.namespace).await?;
        let found = match query.name {
            "" => Some(Tree::from_serialize(&api.list(&Default::default()).await?)),
            name => api.get_opt(name).await?.as_ref().map(Tree::from_serialize),
        };
        Ok(found.transpose()?)
    }

    /// Only an object in the owner's own namespace can have it as its owner. One that is to be kept
    /// must not.
    async fn owned(&self, object: &Object) -> Result<(Api<DynamicObject>, DynamicObject)> {
        let (api, scope) = self.api_of(object.id()).await?;
        let is_owned = scope == Scope::Namespaced
            && object.id().namespace == self.namespace
            && object.annotation("helm.sh/resource-policy") != Some("keep");
        let mut object: DynamicObject = object.parse()?;
        if is_owned {
            object.metadata.owner_references = Some(vec![self.owner.clone()]);
        }
        Ok((api, object))
    }

    async fn api_of(&self, id: &ObjectId) -> Result<(Api<DynamicObject>, Scope)> {
        self.api(&id.api_version, &id.kind, &id.namespace).await
    }

    async fn api(
        &self,
        version: &str,
        kind: &str,
        namespace: &str,
    ) -> Result<(Api<DynamicObject>, Scope)> {
        let kind = version.parse::<GroupVersion>()?.with_kind(kind);
        let (resource, capabilities) = discovery::pinned_kind(&self.client, &kind).await?;
        let api = match capabilities.scope == Scope::Namespaced && !namespace.is_empty() {
            true => Api::namespaced_with(self.client.clone(), namespace, &resource),
            false => Api::all_with(self.client.clone(), &resource),
        };
        Ok((api, capabilities.scope))
    }
}

async fn wait(
    api: Api<DynamicObject>,
    name: &str,
    condition: impl Fn(Option<&DynamicObject>) -> bool,
) -> Result<Option<DynamicObject>> {
    let waited = tokio::time::timeout(LONGEST_WAIT, await_condition(api, name, condition)).await;
    Ok(waited.context("it takes too long")??)
}

/// Whether a Job or a Pod has succeeded, once it has ended.
fn outcome(object: &DynamicObject) -> Option<bool> {
    let has_succeeded = is(object, "Complete") || object.data["status"]["phase"] == "Succeeded";
    let has_failed = is(object, "Failed") || object.data["status"]["phase"] == "Failed";
    (has_succeeded || has_failed).then_some(has_succeeded)
}

fn is(object: &DynamicObject, condition: &str) -> bool {
    let mut conditions = object.data["status"]["conditions"].as_array().into_iter().flatten();
    conditions.any(|it| it["type"] == condition && it["status"] == "True")
}

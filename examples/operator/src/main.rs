//! An operator that keeps a release of its chart for each `Shop` in the cluster.
//!
//! `SECRET_KEY_FILE` names a file of 32 random bytes, from which all passwords are derived.

mod cluster;

use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io};

use anyhow::{Context, Result};
use chartwright::{Chart, ObjectId, Values};
use futures_util::StreamExt;
use kube::api::{Api, Patch, PatchParams};
use kube::runtime::controller::{Action, Controller};
use kube::{Client, CustomResource, Resource, ResourceExt};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::runtime::Handle;

use crate::cluster::Cluster;

/// What is `None` keeps the chart's default.
#[derive(CustomResource, Clone, Debug, Deserialize, Serialize)]
#[kube(group = "example.test", version = "v1", kind = "Shop", namespaced)]
#[kube(status = "ShopStatus", schema = "disabled")]
struct ShopSpec {
    replicas: Option<u32>,
    public: Option<bool>,
    user: Option<u32>,
}

/// What was last applied.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
struct ShopStatus {
    digest: String,
    inventory: Vec<ObjectId>,
}

struct Operator {
    client: Client,
    chart: Chart,
    secret_key: [u8; 32],
}

#[tokio::main]
async fn main() -> Result<()> {
    let key = fs::read(env::var("SECRET_KEY_FILE").context("SECRET_KEY_FILE")?)?;
    let operator = Operator {
        client: Client::try_default().await?,
        chart: chartwright_embed::include_chart!("chart")?,
        secret_key: key.try_into().ok().context("the key must have 32 bytes")?,
    };
    Controller::new(Api::all(operator.client.clone()), Default::default())
        .run(
            |shop, operator| async move {
                let outcome = reconcile(&shop, &operator).await.map(|()| Action::await_change());
                outcome.map_err(|error| io::Error::other(format!("{error:#}")))
            },
            |shop, error, _| {
                eprintln!("{}: {error}", shop.name_any());
                Action::requeue(Duration::from_secs(10))
            },
            Arc::new(operator),
        )
        .for_each(|_| async {})
        .await;
    Ok(())
}

async fn reconcile(shop: &Shop, operator: &Operator) -> Result<()> {
    let (name, namespace) = (shop.name_any(), shop.namespace().unwrap_or_default());
    let owner = shop.controller_owner_ref(&()).context("the shop has no uid")?;
    let cluster = Cluster { client: operator.client.clone(), owner, namespace: namespace.clone() };
    // The controller's copy may be older than the status that the last pass wrote.
    let shops = Api::<Shop>::namespaced(operator.client.clone(), &namespace);
    let Some(shop) = shops.get_opt(&name).await? else { return Ok(()) };

    let (reader, runtime) = (cluster.clone(), Handle::current());
    let release = (operator.chart.release(&name).namespace(&namespace))
        .values(Values::from_serialize(&shop.spec)?)
        .upgrade(shop.status.is_some())
        .secret_key(operator.secret_key)
        .timeout(Duration::from_secs(10))
        .lookup(move |query| Ok(runtime.block_on(reader.look_up(query))?));
    // `lookup` waits for the cluster, so the render has a thread of its own.
    let release = tokio::task::spawn_blocking(move || release.render()).await??;

    let applied = shop.status.unwrap_or_default();
    if applied.digest == release.digest() {
        println!("{namespace}/{name}: unchanged");
        return Ok(());
    }
    let plan = release.plan(&applied.inventory)?;
    cluster.carry_out(&plan).await?;

    let status = ShopStatus { digest: release.digest(), inventory: plan.inventory() };
    let patch = Patch::Merge(json!({ "status": status }));
    shops.patch_status(&name, &PatchParams::default(), &patch).await?;
    println!("{namespace}/{name}: applied in {} steps", plan.steps().len());
    Ok(())
}

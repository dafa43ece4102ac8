//! An operator's loop: a custom resource's spec goes in, and typed Kubernetes objects come out.
//!
//! A map stands in for the cluster. `examples/operator` in the repository has a real one.

use std::collections::BTreeMap;

use chartwright::{Chart, Object, ObjectId, Step, Values};
use k8s_openapi::api::apps::v1::Deployment;
use serde::Serialize;

const SECRET: &str = "
apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}}
stringData:
  password: {{ randAlphaNum 24 | quote }}
";

const DEPLOYMENT: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  template:
    metadata: {labels: {app: {{ .Release.Name }}}}
    spec:
      containers: [{name: shop, image: {{ quote .Values.image }}}]
";

#[derive(Serialize)]
struct ShopSpec {
    replicas: u32,
    image: &'static str,
}

/// What the operator has applied.
#[derive(Default)]
struct Cluster {
    objects: BTreeMap<ObjectId, Object>,
    digest: String,
    inventory: Vec<ObjectId>,
}

fn main() -> chartwright::Result<()> {
    let chart = Chart::from_files([
        ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("templates/secret.yaml", SECRET),
        ("templates/deployment.yaml", DEPLOYMENT),
    ])?;
    // A real key is random, and is kept in a Secret.
    let (secret_key, mut cluster) = ([7; 32], Cluster::default());
    for replicas in [1, 1, 3] {
        println!("the spec asks for {replicas}");
        let spec = ShopSpec { replicas, image: "registry.example.test/shop:1.0" };
        let release = chart.release("shop").namespace("retail").secret_key(secret_key);
        let release = release.values(Values::from_serialize(&spec)?).render()?;
        if release.digest() == cluster.digest {
            println!("  nothing has changed");
            continue;
        }
        let plan = release.plan(&cluster.inventory)?;
        plan.steps().iter().try_for_each(|step| cluster.take(step))?;
        (cluster.digest, cluster.inventory) = (release.digest(), plan.inventory());
    }
    Ok(())
}

impl Cluster {
    fn take(&mut self, step: &Step) -> chartwright::Result<()> {
        match step {
            Step::InstallCrd(object) | Step::RunHook(object) | Step::Apply(object) => {
                let before = self.objects.insert(object.id().clone(), object.clone());
                let is_same = before.is_some_and(|it| it.tree() == object.tree());
                println!("  {} {}", object.id(), if is_same { "unchanged" } else { "applied" });
                if object.kind() == "Deployment" {
                    let deployment: Deployment = object.parse()?;
                    println!("  waiting for {} pods", deployment.spec.replicas.unwrap_or(1));
                }
            }
            Step::Delete(id) | Step::DeleteIfNamespaced(id) => drop(self.objects.remove(id)),
        }
        Ok(())
    }
}

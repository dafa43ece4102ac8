//! An operator's loop: a custom resource's spec goes in, and typed Kubernetes objects come out.
//!
//! A map stands in for the cluster. `lookup` reads from it, so the password that the first pass
//! generates is kept by the later ones.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::{Arc, RwLock};

use chartwright::{Chart, LookupQuery, Tree, Values};
use k8s_openapi::api::apps::v1::Deployment;
use serde::Serialize;

const SECRET: &str = r#"
{{- $existing := lookup "v1" "Secret" .Release.Namespace .Release.Name }}
apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}}
data:
  password: {{ dig "data" "password" (randAlphaNum 24 | b64enc) $existing }}
"#;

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

/// Objects by kind and name.
#[derive(Clone, Default)]
struct Cluster(Arc<RwLock<BTreeMap<(String, String), Tree>>>);

impl Cluster {
    fn get(&self, query: LookupQuery<'_>) -> Option<Tree> {
        let objects = self.0.read().expect("no writer panics");
        objects.get(&(query.kind.into(), query.name.into())).cloned()
    }

    /// Says whether anything changed.
    fn apply(&self, kind: &str, name: &str, object: Tree) -> bool {
        let mut objects = self.0.write().expect("no writer panics");
        objects.insert((kind.into(), name.into()), object.clone()) != Some(object)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let chart = Chart::from_files([
        ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("templates/secret.yaml", SECRET),
        ("templates/deployment.yaml", DEPLOYMENT),
    ])?;
    let cluster = Cluster::default();
    for replicas in [1, 1, 3] {
        println!("the spec asks for {replicas}");
        reconcile(
            &chart,
            &cluster,
            &ShopSpec { replicas, image: "registry.example.test/shop:1.0" },
        )?;
    }
    Ok(())
}

fn reconcile(chart: &Chart, cluster: &Cluster, spec: &ShopSpec) -> chartwright::Result<()> {
    let reader = cluster.clone();
    let release = chart
        .release("shop")
        .namespace("retail")
        .values(Values::from_serialize(spec)?)
        .lookup(move |query| Ok(reader.get(query)))
        .render()?;
    for manifest in release.manifests() {
        let changed = cluster.apply(manifest.kind(), manifest.name(), manifest.parse()?);
        println!("  {} {}", manifest.kind(), if changed { "applied" } else { "unchanged" });
        if manifest.kind() == "Deployment" {
            let deployment: Deployment = manifest.parse()?;
            println!("  waiting for {} pods", deployment.spec.replicas.unwrap_or(1));
        }
    }
    Ok(())
}

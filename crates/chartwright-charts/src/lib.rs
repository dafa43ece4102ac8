//! The consul and catalog Helm charts, packaged and embedded.
//!
//! ```
//! use chartwright::Values;
//!
//! let chart = chartwright_charts::consul();
//! let minikube = chart.file("examples/minikube.yaml").unwrap();
//! let values = Values::from_yaml(minikube.bytes())?;
//! let release = chart.release("demo").values(values).render()?;
//!
//! let mut manifests = release.manifests().iter();
//! let servers = manifests.find(|manifest| manifest.kind() == "StatefulSet").unwrap();
//! assert_eq!(servers.name(), "demo-consul-server");
//! # Ok::<(), chartwright::Error>(())
//! ```

use std::sync::LazyLock;

use chartwright::{Chart, Loader};

/// The names that [`archive`] knows.
pub const NAMES: &[&str] = &["consul", "catalog"];

const CONSUL_ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/consul.tgz"));
const CATALOG_ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/catalog.tgz"));

/// Consul: servers, node agents, DNS, the UI and catalog sync. It is unpacked once.
pub fn consul() -> Chart {
    static CHART: LazyLock<Chart> = LazyLock::new(|| unpack("builtin:consul", CONSUL_ARCHIVE));
    CHART.clone()
}

/// The Service Catalog: controller manager, webhook, CRDs and migration jobs. It is unpacked once.
pub fn catalog() -> Chart {
    static CHART: LazyLock<Chart> = LazyLock::new(|| unpack("builtin:catalog", CATALOG_ARCHIVE));
    CHART.clone()
}

/// The chart that `builtin:NAME` stands for on the command line, as a `.tgz` that Helm can install.
pub fn archive(name: &str) -> Option<&'static [u8]> {
    match name {
        "consul" => Some(CONSUL_ARCHIVE),
        "catalog" => Some(CATALOG_ARCHIVE),
        _ => None,
    }
}

fn unpack(label: &str, archive: &[u8]) -> Chart {
    let chart = Loader::new().label(label).load_archive(archive);
    chart.expect("the build script packs a valid chart")
}

/// The manual's examples run here, where `charts/` is at hand.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/limits.md")]
#[doc = include_str!("../../../docs/operators.md")]
struct Manual;

//! The APIs that Helm warns of. It forgets those that its Kubernetes libraries have dropped.

use chartwright::internal::RenderingDifferences;
use chartwright::{HelmVersion, KubeVersion};

use super::documents::Header;

/// As `helm lint --kube-version 1.99.0` reported them, for every API that each Kubernetes client
/// (1.34, 1.35 and 1.36) knows.
const TABLE: &str = include_str!("deprecations.txt");

pub(super) fn of(object: &Header, kube: &KubeVersion, helm: HelmVersion) -> Option<String> {
    let Header { api_version, kind, .. } = object;
    let client = helm.kubernetes_minor().to_string();
    let mut rows = TABLE.lines().filter(|line| line.starts_with(api_version.as_str()));
    rows.find_map(|line| {
        let [api, clients, since, removal, successor, kinds] =
            Vec::from_iter(line.split_whitespace()).try_into().ok()?;
        let applies = api == api_version
            && clients.contains(&client)
            && kinds.split(',').any(|one| one == kind);
        if !applies || (kube.major(), kube.minor()) < (1, since.parse().ok()?) {
            return None;
        }
        let part = |label: &str, value: &str| match value {
            "-" => String::new(),
            _ => format!("{label}{value}"),
        };
        let (removal, successor) =
            (part(", unavailable from v1.", removal), part("; use ", successor));
        Some(format!("{api} {kind} is deprecated since v1.{since}{removal}{successor}"))
    })
}

//! The APIs that Helm warns of. It forgets those that its Kubernetes libraries have dropped.

use chartwright::{HelmVersion, KubeVersion};

use super::documents::Header;

/// As `helm lint --kube-version 1.99.0` reported them, for every API that each Helm knows.
const TABLE: &str = include_str!("deprecations.txt");

pub(super) fn of(object: &Header, kube: &KubeVersion, helm: HelmVersion) -> Option<String> {
    let Header { api_version, kind, .. } = object;
    let helm_major = &helm.full_version()[1..2];
    let mut rows = TABLE.lines().filter(|line| line.starts_with(api_version.as_str()));
    rows.find_map(|line| {
        let [api, helms, since, removal, successor, kinds] =
            Vec::from_iter(line.split_whitespace()).try_into().ok()?;
        let applies = api == api_version
            && helms.contains(helm_major)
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

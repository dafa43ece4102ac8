//! What a cluster lists when Helm asks for its APIs.

use super::Catalog;

/// The kinds of subresources, each under a kind that has it. Discovery lists them in the API
/// version of that kind.
const SUBRESOURCE_KINDS: [(&str, &[&str]); 6] = [
    ("Deployment", &["Scale"]),
    ("Node", &["NodeProxyOptions"]),
    (
        "Pod",
        &[
            "Eviction",
            "PodAttachOptions",
            "PodExecOptions",
            "PodPortForwardOptions",
            "PodProxyOptions",
        ],
    ),
    ("ReplicationController", &["Scale"]),
    ("Service", &["ServiceProxyOptions"]),
    ("ServiceAccount", &["TokenRequest"]),
];

impl Catalog<'_> {
    /// Each `group/version` and `group/version/Kind` that the cluster serves, in sorted order.
    pub fn served_apis(&self) -> Vec<String> {
        let mut names = self.custom_apis();
        let mut add = |api_version: &str, kind: &str| names.extend(both(api_version, kind));
        for resource in self.served_resources() {
            add(resource.api_version(), resource.kind());
            let owners = SUBRESOURCE_KINDS.iter().filter(|(owner, _)| *owner == resource.kind());
            owners.flat_map(|(_, kinds)| *kinds).for_each(|kind| add(resource.api_version(), kind));
        }
        // A cluster that serves a kind lists its API version too.
        let kinds = self.extra_api_versions.iter().filter_map(|name| name.rsplit_once('/'));
        kinds
            .filter(|(_, kind)| kind.starts_with(char::is_uppercase))
            .for_each(|(api_version, kind)| add(api_version, kind));
        names.extend(self.extra_api_versions.iter().cloned());
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Those that its CRDs add, with repeats.
    pub(super) fn custom_apis(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (&(group, kind), spec) in &self.crds {
            // A CRD in `v1beta1` may state its version and its subresources in its `spec`.
            let served = spec.get("versions").items().filter(|it| it.get("served").is_true());
            let versions = served.map(|version| (version.get("name").text(), version));
            for (name, version) in versions.chain(spec.get("version").str().zip(Some(*spec))) {
                let api_version = format!("{group}/{name}");
                names.extend(both(&api_version, kind));
                if [version, *spec].iter().any(|it| it.at("subresources.scale").is_present()) {
                    names.extend(both(&api_version, "Scale"));
                }
            }
        }
        names
    }
}

fn both(api_version: &str, kind: &str) -> [String; 2] {
    [api_version.to_owned(), [api_version, "/", kind].concat()]
}

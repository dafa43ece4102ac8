//! How the releases differ in what a chart renders to. Other chartwright crates ask these
//! questions, which are no part of the promised API.

use super::{HelmVersion, ReleaseOrder};

impl RenderingDifferences for HelmVersion {}

/// How a release of Helm loads a chart, merges its values and renders it.
pub trait RenderingDifferences: ReleaseOrder {
    /// Whether `mustToYaml` and `mustToToml` exist.
    fn has_must_serializers(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `fromToml` reads TOML 1.1 rather than 1.0.
    fn reads_toml_1_1(self) -> bool {
        self.is_at_least(HelmVersion::V3_20_0)
    }

    /// Whether `toToml` writes a million as `1e+06` rather than `1000000.0`.
    fn writes_toml_exponents(self) -> bool {
        self.is_at_least(HelmVersion::V3_20_0)
    }

    /// Whether `semver` and `semverCompare` refuse very long input, and increments that overflow.
    fn bounds_semver(self) -> bool {
        self.is_at_least(HelmVersion::V3_21_1)
    }

    /// Whether `urlParse` refuses brackets around anything but IPv6, and a second colon in an HTTP host.
    fn checks_url_hosts(self) -> bool {
        self.is_at_least(HelmVersion::V3_21_1)
    }

    /// Whether a CA's key identifier comes from SHA-256 rather than SHA-1.
    fn identifies_keys_by_sha256(self) -> bool {
        self.is_at_least(HelmVersion::V3_20_0)
    }

    /// Whether `.Files.Lines` of an empty file is an empty list, rather than an error.
    fn reads_lines_of_empty_files(self) -> bool {
        !self.is_helm_4() && self.is_at_least(HelmVersion::V3_21_4)
    }

    /// Whether Helm's own types are named `chartutil.…` rather than `common.…`.
    fn names_types_chartutil(self) -> bool {
        !self.is_helm_4()
    }

    // Loading charts, merging values and printing manifests.

    /// Whether every document of a values file counts, rather than the first.
    fn merges_values_documents(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `--set-json` takes a whole object in place of assignments.
    fn sets_json_objects(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `--set` takes an index with no `]` for the end of its text, rather than failing.
    fn forgives_open_index(self) -> bool {
        self.is_helm_4()
    }

    /// Whether nulls in a chart's own values are left out of the merged values.
    fn drops_default_nulls(self) -> bool {
        self.is_helm_4()
    }

    /// Whether a nested null over a null default stays, rather than deleting the key.
    fn keeps_null_over_null(self) -> bool {
        self.is_at_least(HelmVersion::V3_20_1)
    }

    /// Whether a nested null with no default is deleted, if the map around it has a default.
    fn deletes_null_without_default(self) -> bool {
        self.is_at_least(HelmVersion::V3_19_5) && !self.keeps_null_over_null()
    }

    /// Whether each alias of a chart gets its own copy of that chart's dependencies.
    fn copies_aliased_dependencies(self) -> bool {
        self.is_helm_4()
    }

    /// Whether a root chart is refused if its `apiVersion` is neither v1 nor v2.
    fn checks_chart_api_version(self) -> bool {
        self.is_helm_4()
    }

    /// Whether a chart named `.` or `..` is refused.
    fn refuses_dot_names(self) -> bool {
        self.is_at_least(HelmVersion::V3_20_2)
    }

    /// Whether a schema's `$ref` to a `urn:` accepts anything, rather than failing.
    fn accepts_urn_references(self) -> bool {
        self.is_at_least(HelmVersion::V3_19_1)
    }

    /// Whether `.Chart` is a map rather than a struct.
    fn shows_chart_as_map(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `.Capabilities.KubeVersion.Version` keeps a suffix such as `-gke.1`.
    fn keeps_kube_version_suffix(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `.Capabilities.HelmVersion` has the field `KubeClientVersion`.
    fn reports_kube_client(self) -> bool {
        self.is_helm_4()
    }

    /// Whether whitespace at the end of a rendered file is printed.
    fn keeps_trailing_whitespace(self) -> bool {
        self.is_helm_4()
    }

    /// Whether the whitespace before a `---` stays with the document above it.
    fn keeps_whitespace_before_separator(self) -> bool {
        self.is_at_least(HelmVersion::V4_2_4)
    }

    /// Whether webhook configurations have a place of their own in the order of kinds.
    fn orders_webhooks(self) -> bool {
        self.is_helm_4()
    }

    /// The minor version of the Kubernetes client that the release links, which is its default.
    fn kubernetes_minor(self) -> u64 {
        match self {
            _ if self.is_at_least(HelmVersion::V3_21_2) => 36,
            _ if self.is_at_least(HelmVersion::V3_20_0) => 35,
            _ => 34,
        }
    }

    /// The version of Go that built 3.19.0 or 4.2.0, whichever has the same `urlParse`.
    fn go_version(self) -> &'static str {
        if self.is_at_least(HelmVersion::V3_21_1) { "go1.26.3" } else { "go1.25.1" }
    }
}

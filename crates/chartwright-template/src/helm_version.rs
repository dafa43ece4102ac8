//! The Helm releases that can be matched, and every way in which they differ.

/// The Helm release to match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HelmVersion {
    /// Helm 3.19.0.
    V3,
    /// Helm 4.2.0.
    #[default]
    V4,
}

impl HelmVersion {
    /// The full version of the release, such as `v4.2.0`.
    pub const fn full_version(self) -> &'static str {
        match self {
            Self::V3 => "v3.19.0",
            Self::V4 => "v4.2.0",
        }
    }
}

/// The differences. They serve the other chartwright crates and are no part of the promised API.
#[doc(hidden)]
impl HelmVersion {
    /// Whether `mustToYaml` and `mustToToml` exist.
    pub fn has_must_serializers(self) -> bool {
        self != Self::V3
    }

    /// Whether `fromToml` reads TOML 1.1 rather than 1.0.
    pub fn reads_toml_1_1(self) -> bool {
        self != Self::V3
    }

    /// Whether `toToml` writes a million as `1e+06` rather than `1000000.0`.
    pub fn writes_toml_exponents(self) -> bool {
        self != Self::V3
    }

    /// Whether `semver` and `semverCompare` refuse very long input, and increments that overflow.
    pub fn bounds_semver(self) -> bool {
        self != Self::V3
    }

    /// Whether `urlParse` refuses brackets around anything but IPv6, and a second colon in an HTTP host.
    pub fn checks_url_hosts(self) -> bool {
        self != Self::V3
    }

    /// Whether a CA's key identifier comes from SHA-256 rather than SHA-1.
    pub fn identifies_keys_by_sha256(self) -> bool {
        self != Self::V3
    }

    /// Whether Helm's own types are named `chartutil.…` rather than `common.…`.
    pub fn names_types_chartutil(self) -> bool {
        self == Self::V3
    }
}

/// The differences in loading charts, merging values and printing manifests.
#[doc(hidden)]
impl HelmVersion {
    /// Whether every document of a values file counts, rather than the first.
    pub fn merges_values_documents(self) -> bool {
        self != Self::V3
    }

    /// Whether `--set-json` takes a whole object in place of assignments.
    pub fn sets_json_objects(self) -> bool {
        self != Self::V3
    }

    /// Whether `--set` takes an index with no `]` for the end of its text, rather than failing.
    pub fn forgives_open_index(self) -> bool {
        self != Self::V3
    }

    /// Whether nulls in a chart's own values are left out of the merged values.
    pub fn drops_default_nulls(self) -> bool {
        self != Self::V3
    }

    /// Whether each alias of a chart gets its own copy of that chart's dependencies.
    pub fn copies_aliased_dependencies(self) -> bool {
        self != Self::V3
    }

    /// Whether an unknown `apiVersion` at the root, and a chart named `.` or `..`, are refused.
    pub fn checks_chart_identity(self) -> bool {
        self != Self::V3
    }

    /// Whether a schema's `$ref` to a `urn:` accepts anything, rather than failing.
    pub fn accepts_urn_references(self) -> bool {
        self != Self::V3
    }

    /// Whether `.Chart` is a map rather than a struct.
    pub fn shows_chart_as_map(self) -> bool {
        self != Self::V3
    }

    /// Whether `.Capabilities.KubeVersion.Version` keeps a suffix such as `-gke.1`.
    pub fn keeps_kube_version_suffix(self) -> bool {
        self != Self::V3
    }

    /// Whether `.Capabilities.HelmVersion` has the field `KubeClientVersion`.
    pub fn reports_kube_client(self) -> bool {
        self != Self::V3
    }

    /// Whether whitespace at the end of a rendered file is printed.
    pub fn keeps_trailing_whitespace(self) -> bool {
        self != Self::V3
    }

    /// Whether webhook configurations have a place of their own in the order of kinds.
    pub fn orders_webhooks(self) -> bool {
        self != Self::V3
    }

    /// The minor version of the Kubernetes client that the release links, which is its default.
    pub fn kubernetes_minor(self) -> u64 {
        match self {
            Self::V3 => 34,
            Self::V4 => 36,
        }
    }

    /// The version of Go that built the release.
    pub fn go_version(self) -> &'static str {
        match self {
            Self::V3 => "go1.25.1",
            Self::V4 => "go1.26.3",
        }
    }
}

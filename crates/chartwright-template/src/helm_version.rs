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
    pub const fn release(self) -> &'static str {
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

    /// Whether Helm's own types are named `chartutil.…` rather than `common.…`.
    pub fn names_types_chartutil(self) -> bool {
        self == Self::V3
    }
}

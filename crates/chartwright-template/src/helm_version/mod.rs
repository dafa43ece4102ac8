//! The Helm releases that can be matched. Each difference between them is a named method.

pub(crate) mod commands;
pub(crate) mod rendering;

use std::fmt;
use std::str::FromStr;

macro_rules! releases {
    ($($(#[$attribute:meta])* $name:ident = $major:literal, $minor:literal, $patch:literal;)*) => {
        /// The Helm release to match.
        ///
        /// It parses from `3`, `4` or a release such as `3.20.2`, also as `helm version --short`
        /// prints it. `3` is [`V3`](Self::V3) and `4` is [`V4`](Self::V4), whatever releases are added.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum HelmVersion {
            $(
                #[doc = concat!("Helm ", $major, ".", $minor, ".", $patch, ".")]
                $(#[$attribute])*
                $name,
            )*
        }

        impl HelmVersion {
            const ALL: &[Self] = &[$(Self::$name),*];

            /// The full version of the release, such as `v4.2.0`.
            pub const fn full_version(self) -> &'static str {
                match self {
                    $(Self::$name => concat!("v", $major, ".", $minor, ".", $patch),)*
                }
            }

            const fn numbers(self) -> (u8, u8, u8) {
                match self {
                    $(Self::$name => ($major, $minor, $patch),)*
                }
            }
        }
    };
}

releases! {
    V3 = 3, 19, 0;
    #[default]
    V4 = 4, 2, 0;
    V3_19_1 = 3, 19, 1;
    V3_19_2 = 3, 19, 2;
    V3_19_3 = 3, 19, 3;
    V3_19_4 = 3, 19, 4;
    V3_19_5 = 3, 19, 5;
    V3_20_0 = 3, 20, 0;
    V3_20_1 = 3, 20, 1;
    V3_20_2 = 3, 20, 2;
    V3_21_0 = 3, 21, 0;
    V3_21_1 = 3, 21, 1;
    V3_21_2 = 3, 21, 2;
    V3_21_3 = 3, 21, 3;
    V3_21_4 = 3, 21, 4;
    V4_2_1 = 4, 2, 1;
    V4_2_2 = 4, 2, 2;
    V4_2_3 = 4, 2, 3;
    V4_2_4 = 4, 2, 4;
}

impl HelmVersion {
    /// 3 or 4.
    pub const fn major(self) -> u8 {
        self.numbers().0
    }
}

/// Where a release stands among the others.
pub trait ReleaseOrder: Copy {
    /// Every Helm 4 counts as later than every Helm 3.
    fn is_at_least(self, first: HelmVersion) -> bool;

    /// Whether the major version is 4.
    fn is_helm_4(self) -> bool {
        self.is_at_least(HelmVersion::V4)
    }
}

impl ReleaseOrder for HelmVersion {
    fn is_at_least(self, first: Self) -> bool {
        self.numbers() >= first.numbers()
    }
}

impl FromStr for HelmVersion {
    type Err = UnknownHelmVersion;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let without_build = text.split_once('+').map_or(text, |(version, _)| version);
        match without_build.strip_prefix('v').unwrap_or(without_build) {
            "3" => Ok(Self::V3),
            "4" => Ok(Self::V4),
            numbers => (Self::ALL.iter().copied())
                .find(|release| &release.full_version()[1..] == numbers)
                .ok_or(UnknownHelmVersion),
        }
    }
}

/// The error for text that names no release that can be matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownHelmVersion;

impl fmt::Display for UnknownHelmVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("give 3, 4 or a release in full, from 3.19.0 to 3.21.4 or from 4.2.0 to 4.2.4")
    }
}

impl std::error::Error for UnknownHelmVersion {}

//! A level of the Pod Security Standards.

use std::fmt;
use std::str::FromStr;

use crate::phrases::quoted;
use crate::spelling::{did_you_mean, nearest};

const NAMES: [&str; 3] = ["privileged", "baseline", "restricted"];

/// A level of the Pod Security Standards, as one version of Kubernetes defines it.
///
/// It parses from `privileged`, `baseline` or `restricted`, which may be followed by a version, as
/// in `restricted:v1.30`. Without one, the version is the cluster's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PodSecurity {
    /// Its position in `NAMES`.
    pub(super) strictness: usize,
    pub(super) minor: Option<u32>,
}

impl PodSecurity {
    /// Allows every pod.
    pub const PRIVILEGED: PodSecurity = PodSecurity { strictness: 0, minor: None };
    /// Forbids the known ways to gain privileges on a node.
    pub const BASELINE: PodSecurity = PodSecurity { strictness: 1, minor: None };
    /// Also demands that containers give up root, capabilities and most system calls.
    pub const RESTRICTED: PodSecurity = PodSecurity { strictness: 2, minor: None };

    pub(super) fn named(name: &str) -> Result<PodSecurity, UnknownPodSecurity> {
        let strictness = NAMES.iter().position(|known| *known == name).ok_or_else(|| {
            let levels = "the levels are `privileged`, `baseline` and `restricted`".to_owned();
            let advice = nearest(name, NAMES).map_or(levels, did_you_mean);
            UnknownPodSecurity(format!("{} is no level of Pod Security; {advice}", quoted(name)))
        })?;
        Ok(PodSecurity { strictness, minor: None })
    }

    pub(super) fn at(self, version: &str) -> Result<PodSecurity, UnknownPodSecurity> {
        let minor = version.strip_prefix("v1.").and_then(|it| it.parse::<u32>().ok());
        match minor.filter(|minor| format!("v1.{minor}") == version) {
            None if version != "latest" => Err(UnknownPodSecurity(format!(
                "{} is no version of Pod Security; write `latest`, or one such as `v1.30`",
                quoted(version)
            ))),
            minor => Ok(PodSecurity { minor, ..self }),
        }
    }
}

impl FromStr for PodSecurity {
    type Err = UnknownPodSecurity;

    fn from_str(text: &str) -> Result<PodSecurity, UnknownPodSecurity> {
        let (name, version) = text.split_once(':').unwrap_or((text, "latest"));
        PodSecurity::named(name)?.at(version)
    }
}

impl fmt::Display for PodSecurity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[self.strictness])?;
        self.minor.map_or(Ok(()), |minor| write!(f, ":v1.{minor}"))
    }
}

/// A text that is no [`PodSecurity`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownPodSecurity(String);

impl fmt::Display for UnknownPodSecurity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownPodSecurity {}

//! The version of Kubernetes that a chart is rendered for.

use std::fmt;
use std::str::FromStr;

use chartwright_template::internal::RenderingDifferences;

use crate::internal::semver::Version;
use crate::{Error, ErrorKind, HelmVersion, Result};

/// A version of Kubernetes, such as `1.30` or `v1.30.2-gke.100`. It displays without the suffix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KubeVersion {
    written: String,
    /// At least two.
    numbers: Vec<u64>,
    /// The major and the minor version, if templates see them as they were given.
    verbatim: Option<(String, String)>,
}

impl KubeVersion {
    /// The version that this Helm assumes when it is given none.
    pub fn default_for(helm: HelmVersion) -> Self {
        let minor = helm.kubernetes_minor();
        Self { written: format!("v1.{minor}.0"), numbers: vec![1, minor, 0], verbatim: None }
    }

    pub(crate) fn as_written(major: &str, minor: &str) -> Result<Self> {
        let verbatim = Some((major.to_owned(), minor.to_owned()));
        Ok(Self { verbatim, ..format!("v{major}.{minor}.0").parse()? })
    }

    /// `.Version`, `.Major` and `.Minor`, if templates see them as they were given.
    pub(crate) fn verbatim(&self) -> Option<[String; 3]> {
        let (major, minor) = self.verbatim.clone()?;
        Some([self.written.clone(), major, minor])
    }

    /// The first number.
    pub fn major(&self) -> u64 {
        self.numbers[0]
    }

    /// The second number.
    pub fn minor(&self) -> u64 {
        self.numbers[1]
    }

    /// With a `v` in front and whatever followed the numbers.
    pub(crate) fn with_suffix(&self) -> &str {
        &self.written
    }

    pub(crate) fn semver(&self) -> Option<Version> {
        Version::parse(&self.to_string()).ok()
    }
}

impl FromStr for KubeVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bare = text.trim_ascii_start();
        let bare = bare.strip_prefix('v').unwrap_or(bare);
        let dotted =
            bare.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
        let parts = dotted.split('.').take_while(|part| !part.is_empty());
        let numbers: Vec<u64> = parts.map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
        if numbers.len() < 2 || (bare.starts_with('0') && !bare.starts_with("0.")) {
            let message = format!("`{text}` is not a version of Kubernetes, such as 1.34.0");
            return Err(Error::new(ErrorKind::Release, message));
        }
        Ok(Self {
            written: format!("v{}", text.strip_prefix('v').unwrap_or(text)),
            numbers,
            verbatim: None,
        })
    }
}

impl fmt::Display for KubeVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.major())?;
        self.numbers[1..].iter().try_for_each(|number| write!(f, ".{number}"))
    }
}

//! How a controller's object names a git repository or an OCI artifact.

use std::fmt;

use chartwright::internal::semver::{Constraint, Version};
use chartwright_yaml::secrets::mask_url;

/// A git repository at a revision.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct GitSource {
    /// Its URL, as written.
    pub url: String,
    /// Which of its commits is meant.
    pub revision: GitRevision,
}

/// A way to name a commit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum GitRevision {
    /// The default branch.
    #[default]
    Head,
    /// A branch.
    Branch(String),
    /// A tag.
    Tag(String),
    /// The newest tag that a version constraint allows.
    Semver(String),
    /// A commit's hash.
    Commit(String),
    /// A full reference, or whichever of the above has this name.
    Name(String),
}

/// An artifact in a registry. The digest counts first, then the constraint, then the tag.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OciSource {
    /// `oci://HOST/PATH`.
    pub url: String,
    /// Its tag, which is `latest` if nothing else is given.
    pub tag: Option<String>,
    /// A constraint on its tag.
    pub semver: Option<String>,
    /// A regular expression that a tag must match as well as the constraint.
    pub semver_filter: Option<String>,
    /// The digest of its manifest.
    pub digest: Option<String>,
    /// Whether the registry speaks HTTP.
    pub insecure: bool,
}

impl GitSource {
    /// The repository at `url`.
    pub fn new(url: impl Into<String>, revision: GitRevision) -> Self {
        Self { url: url.into(), revision }
    }
}

impl GitRevision {
    /// The revision as written.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Head => "HEAD",
            Self::Branch(name) | Self::Tag(name) | Self::Semver(name) => name,
            Self::Commit(name) | Self::Name(name) => name,
        }
    }

    /// Whether it stays behind when a branch gets new commits. Of a bare name, its form tells.
    pub(super) fn is_release(&self) -> bool {
        match self {
            Self::Head | Self::Branch(_) => false,
            Self::Tag(_) | Self::Semver(_) | Self::Commit(_) => true,
            Self::Name(name) => {
                let is_hash = name.len() >= 7 && name.bytes().all(|it| it.is_ascii_hexdigit());
                let mut endings = name.rmatch_indices(|it: char| it.is_ascii_digit());
                let has_version = endings.any(|(at, _)| Version::parse_strict(&name[at..]).is_ok());
                is_hash || has_version || name.starts_with("refs/tags/")
            }
        }
    }
}

impl OciSource {
    /// The artifact at `url` that is tagged `latest`.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), ..Self::default() }
    }

    /// The artifact with this digest, range of versions or tag, whichever `version` is.
    pub fn versioned(url: impl Into<String>, version: &str) -> Self {
        let mut source = Self::new(url);
        let field = match version {
            _ if version.starts_with("sha256:") => &mut source.digest,
            _ if Version::parse(version).is_ok() => &mut source.tag,
            _ if Constraint::parse(version).is_ok() => &mut source.semver,
            _ => &mut source.tag,
        };
        *field = Some(version.to_owned());
        source
    }

    /// The digest, the constraint or the tag, whichever counts.
    pub fn version(&self) -> &str {
        let given = self.digest.as_ref().or(self.semver.as_ref()).or(self.tag.as_ref());
        given.map_or("latest", String::as_str)
    }
}

impl fmt::Debug for GitSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GitSource({:?}, {:?})", mask_url(&self.url), self.revision)
    }
}

impl fmt::Debug for OciSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "OciSource({:?}, {:?})", mask_url(&self.url), self.version())
    }
}

//! Asks the client for the sources that a repository declares.

use std::path::{Path, PathBuf};

use chartwright::Dependency;
use chartwright_project::sources::{GitRevision, OciSource};
use chartwright_project::{CachedDependency, ChartSource};
use chartwright_repo::{Access, Archive, ArtifactQuery, ChartQuery, Client, Result, Revision};

/// One client for a whole run, so that each chart and each index is fetched once.
pub struct Fetcher {
    pub client: Client,
    pub access: Access,
}

impl Fetcher {
    /// The chart, if its source names a server.
    pub fn chart(&self, source: &ChartSource) -> Option<Result<Archive>> {
        if let Some(artifact) = &source.artifact {
            let mut query = artifact_query(artifact);
            query.insecure |= source.insecure;
            return Some(self.client.fetch_artifact_chart(&query, &self.access));
        }
        source
            .is_remote()
            .then(|| self.client.fetch_chart_cached(&chart_query(source), &self.access))
    }

    pub fn dependency(&self, chart: &Path, wanted: &Dependency) -> Result<CachedDependency> {
        let archive = self.client.fetch_dependency(chart, wanted, &self.access)?;
        Ok(CachedDependency {
            bytes: archive.bytes().into(),
            file_name: archive.file_name().into(),
        })
    }

    pub fn artifact(&self, source: &OciSource) -> Result<PathBuf> {
        self.client.fetch_artifact(&artifact_query(source), &self.access)
    }

    pub fn git(&self, url: &str, revision: &GitRevision) -> Result<PathBuf> {
        self.client.fetch_git(url, &git_revision(revision))
    }

    pub fn own_revision(&self, root: &Path, revision: &GitRevision) -> Result<PathBuf> {
        self.client.export_revision(root, &git_revision(revision))
    }
}

pub fn chart_query(source: &ChartSource) -> ChartQuery {
    ChartQuery::new(&source.reference)
        .version(source.version.as_deref().unwrap_or_default())
        .in_repository(source.repository.as_deref().unwrap_or_default())
}

fn artifact_query(source: &OciSource) -> ArtifactQuery {
    let mut query = ArtifactQuery::new(&source.url);
    query.tag = source.tag.clone();
    query.constraint = source.semver.clone();
    query.tag_filter = source.semver_filter.clone();
    query.digest = source.digest.clone();
    query.insecure = source.insecure;
    query
}

fn git_revision(revision: &GitRevision) -> Revision {
    let kind = match revision {
        GitRevision::Branch(_) => Revision::Branch,
        GitRevision::Tag(_) => Revision::Tag,
        GitRevision::Semver(_) => Revision::Constraint,
        GitRevision::Commit(_) => Revision::Commit,
        GitRevision::Head | GitRevision::Name(_) => Revision::Any,
    };
    kind(revision.as_str().to_owned())
}

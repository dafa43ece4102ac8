//! The variables that Argo CD expands in parameters and in the paths of value files.

use crate::gitops::{Field, Object};

/// Stands for the commit, which is not known before it is made.
const REVISION: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";

pub(super) struct Variables([(&'static str, String); 10]);

impl Variables {
    pub fn of(application: &Object, source: Field<'_>, kube_version: String) -> Self {
        let text = |field: Field<'_>| field.to_text().unwrap_or_default();
        let target = text(source.get("targetRevision"));
        let revision = if source.get("chart").is_set() { &target } else { REVISION };
        Self([
            ("ARGOCD_APP_NAME", application.name().to_owned()),
            ("ARGOCD_APP_NAMESPACE", text(application.get("spec.destination.namespace"))),
            ("ARGOCD_APP_PROJECT_NAME", text(application.get("spec.project"))),
            ("ARGOCD_APP_REVISION", revision.to_owned()),
            ("ARGOCD_APP_REVISION_SHORT", revision.chars().take(7).collect()),
            ("ARGOCD_APP_REVISION_SHORT_8", revision.chars().take(8).collect()),
            ("ARGOCD_APP_SOURCE_PATH", text(source.get("path"))),
            ("ARGOCD_APP_SOURCE_REPO_URL", text(source.get("repoURL"))),
            ("ARGOCD_APP_SOURCE_TARGET_REVISION", target),
            ("KUBE_VERSION", kube_version),
        ])
    }

    /// Replaces `$NAME` and `${NAME}`. An unknown name vanishes, and `$$` is `$`.
    pub fn expand(&self, mut text: &str) -> String {
        let mut expanded = String::new();
        while let Some((before, after)) = text.split_once('$') {
            expanded += before;
            let (name, rest) = match after.strip_prefix('{') {
                Some(braced) => braced.split_once('}').unwrap_or(("", braced)),
                // The shell's special names are one character long.
                None if after
                    .starts_with(|c: char| c.is_ascii_digit() || "*#$@!?-".contains(c)) =>
                {
                    after.split_at(1)
                }
                None => {
                    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
                    after.split_at(after.len() - after.trim_start_matches(is_name).len())
                }
            };
            let known = self.0.iter().find(|(known, _)| *known == name);
            let is_dollar = name == "$" || rest.len() == after.len();
            expanded += if is_dollar { "$" } else { known.map_or("", |(_, value)| value) };
            text = rest;
        }
        expanded + text
    }
}

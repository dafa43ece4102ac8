//! The files that may give values to a release by way of kustomize, which an editor does not run.

use crate::language::syntax::word_at;

const KINDS: [&str; 5] = ["ConfigMap", "Secret", "HelmRelease", "Kustomization", "Component"];

/// The first place at which a YAML file seems to set a key of some release's values: in a patch, a
/// ConfigMap, a Secret or a file for a generator.
pub fn may_set_key(file_name: &str, text: &str, key: &str) -> Option<usize> {
    let mut start = 0;
    text.split_inclusive("\n---").find_map(|document| {
        let offset = start;
        start += document.len();
        let kind = document.lines().find_map(|it| it.strip_prefix("kind:"));
        let may_have_values = match kind.map(|it| &it.trim()[word_at(it.trim(), 1)]) {
            // One that names its chart is no patch, and has been read.
            Some("HelmRelease") => {
                !document.contains("sourceRef") && !document.contains("chartRef")
            }
            Some(kind) => KINDS.contains(&kind),
            None => file_name.contains("values") || file_name.starts_with("kustomization."),
        };
        // As in `key: 1`, `path: /spec/values/key` and `targetPath: a.key`.
        let is_key = |at: &usize| {
            let (before, after) = (&document[..*at], &document[at + key.len()..]);
            let is_part = |it: char| it.is_alphanumeric() || "_-".contains(it);
            let line = before.rsplit('\n').next().unwrap_or(before);
            let is_in_path = line.contains("/values/") || line.contains("targetPath");
            !before.ends_with(is_part)
                && !after.starts_with(is_part)
                && (is_in_path || after.trim_start_matches(['"', '\'']).starts_with(':'))
        };
        let mut places = document.match_indices(key).map(|it| it.0);
        may_have_values.then(|| places.find(is_key))?.map(|at| offset + at)
    })
}

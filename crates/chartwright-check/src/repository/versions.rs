//! One report for several versions of Kubernetes.

use chartwright::KubeVersion;

use super::merge::Merged;
use crate::report::Report;

/// Calls `check` for each version, or once without one. A finding that not all of them have says
/// which do. The counts, the placement and the coverage are those of the last.
pub(super) fn check_each(
    versions: &[KubeVersion],
    check: impl Fn(Option<&KubeVersion>) -> Report,
) -> Report {
    if versions.len() <= 1 {
        return check(versions.first());
    }
    let names = Vec::from_iter(versions.iter().map(|it| format!("{}.{}", it.major(), it.minor())));
    let (mut merged, mut last) = (Merged::default(), Report::default());
    for (number, version) in versions.iter().enumerate() {
        last = check(Some(version));
        let full = version.to_string();
        merged.add(number, &[&full, &names[number]], std::mem::take(&mut last.diagnostics));
    }
    for (mut diagnostic, numbers) in merged.findings {
        if numbers.len() < versions.len() {
            let on = Vec::from_iter(numbers.iter().map(|&number| &*names[number])).join(", ");
            diagnostic.notes.push(format!("on Kubernetes {on}"));
        }
        last.diagnostics.push(diagnostic);
    }
    last.finished()
}

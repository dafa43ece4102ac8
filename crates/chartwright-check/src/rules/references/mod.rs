//! Links between objects that do not resolve. `chartwright-kube` finds them, and the provenance of
//! a name tells a fault from an object that is supplied separately.

mod branches;
mod namespaces;
mod supplied;

use std::cell::LazyCell;
use std::collections::HashSet;

use chartwright_kube::references::{BrokenLink, Holds, broken_links};
use chartwright_kube::{Cure, Object, ObjectSet, Reason, Text};

use self::supplied::Supplied;
use super::Findings;
use crate::analysis::{Analysis, Provenance, Rendering};
use crate::finding::coded;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    if !analysis.is_complete() {
        return;
    }
    let release = analysis.rendering().map(|it| it.release.name());
    let chart = analysis.settings().map(|it| it.chart().name());
    let stems = release.into_iter().chain(chart).collect();
    let (own, neighbours) = (analysis.objects(), &analysis.borrowed().neighbours);
    let objects = match neighbours.is_empty() {
        true => own.clone(),
        false => ObjectSet::new([neighbours, own.texts()].concat(), own.namespace()),
    };
    let mut links = broken_links(&objects, analysis.cluster(), analysis.validation(), stems);
    // A neighbour is judged in its own release, where all that it needs is at hand.
    let foreign: HashSet<_> = neighbours.iter().map(Text::number).collect();
    links.retain(|link| {
        let mut spans = link.finding.span.into_iter().chain([link.from.root.span()]);
        !spans.any(|span| foreign.contains(&span.input))
    });
    // With nodes, placement says which claims are missing.
    links.retain(|link| {
        analysis.cluster_with_nodes().is_none()
            || !matches!(link.absent, Some(("PersistentVolumeClaim", _)))
    });
    let Some(rendering) = analysis.rendering() else {
        let certain = links.into_iter().filter(|link| link.holds == Holds::Always);
        return certain.for_each(|link| findings.add(coded(link.finding)));
    };
    // Some charts leave out all their pods until they are configured.
    let workloads = analysis
        .objects()
        .all()
        .iter()
        .filter(|it| it.hook.is_none() && it.pod_template().is_some());
    let running: HashSet<_> = workloads.map(|it| chart_of(it, rendering)).collect();
    links.retain(|link| {
        !matches!(link.absent, Some(("Pod", _)))
            || running.contains(&chart_of(link.from, rendering))
    });
    let supplied = LazyCell::new(|| Supplied::of(analysis, rendering));
    let (mut spans, mut conditions) = (HashSet::new(), Vec::new());
    for link in links {
        if link.holds != Holds::Always && supplied.explains(&link) {
            continue;
        }
        let branch = LazyCell::new(|| branches::that_would_make(&link, rendering));
        let is_promised = || link.holds != Holds::Always && supplied.is_promised(&link);
        if !is_promised() && !is_fault(&link, rendering, || branch.is_some()) {
            continue;
        }
        if let Some(branch) = &*branch {
            if supplied.is_declined_by(&link, branch.condition_text()) {
                continue;
            }
            let found = branches::diagnostic(&link, branch, rendering);
            conditions.extend(found.filter(|it| spans.insert((it.code, link.finding.span))));
        } else if let Some(finding) = namespaces::at_faulty_end(&link, rendering) {
            let finding = coded(without_release_name(finding, rendering));
            if spans.insert((finding.code, finding.span)) {
                findings.add(finding);
            }
        }
    }
    let mut lines = HashSet::new();
    conditions.retain(|it| lines.insert(it.location.as_ref().map(|it| (it.file.clone(), it.line))));
    findings.add_placed(conditions);
}

fn is_fault(link: &BrokenLink<'_>, rendering: &Rendering, has_branch: impl Fn() -> bool) -> bool {
    if link.holds == Holds::Always {
        return true;
    }
    let is_supplied = |it| matches!(it, Provenance::User | Provenance::Default);
    if link.label.and_then(|key| rendering.provenance(key)).is_some_and(is_supplied) {
        return false;
    }
    let mut sources = link.names.iter().filter_map(|&name| rendering.provenance(name));
    sources.any(|source| match source {
        Provenance::User => false,
        // A Secret that is named after the chart alone is one that its manual asks users to make.
        Provenance::Computed | Provenance::Override => match &link.absent {
            Some(("Secret", name)) if link.holds == Holds::IfComputed => {
                format!("-{name}-").contains(&format!("-{}-", rendering.release.name()))
                    || has_branch()
            }
            _ => true,
        },
        Provenance::Literal if link.holds == Holds::UnlessValue => true,
        Provenance::Literal | Provenance::Default => {
            link.holds == Holds::UnlessUsers
                || link.finding.code == Reason::MissingObject && has_branch()
        }
    })
}

fn chart_of<'r>(object: &Object<'_>, rendering: &'r Rendering) -> Option<&'r str> {
    let template = rendering.manifest(object.root.span().input)?.source();
    Some(template.rsplit_once("/templates/")?.0)
}

/// An edit must not write this release's name into a template.
fn without_release_name(
    mut finding: chartwright_kube::Finding,
    rendering: &Rendering,
) -> chartwright_kube::Finding {
    let meant = finding.related.first().filter(|_| matches!(finding.cure, Some(Cure::Replace(_))));
    if meant.and_then(|it| rendering.provenance(it.span)).is_some_and(Provenance::is_computed) {
        finding.cure = None;
    }
    finding
}

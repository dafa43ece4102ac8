//! Which of admission's findings in a trial are the chart's faults.
//!
//! A switch such as `hostNetwork` asks for what the cluster forbids, and one that turns a security
//! context off asks for its absence: neither is a fault. But an optional object or container that
//! lacks what the cluster demands is one, since nobody who switches it on wants that.

use std::collections::HashSet;

use chartwright_kube::containers::containers;

use super::problem::Problem;
use crate::analysis::Analysis;
use crate::finding::{SourceOfFault, Span};

/// The objects and the containers of the user's release, each by its template, kind and container.
pub(super) struct GivenParts(HashSet<[String; 3]>);

impl GivenParts {
    pub fn of(analysis: &Analysis) -> GivenParts {
        GivenParts(parts(analysis).map(|(_, name)| name.map(str::to_owned)).collect())
    }

    pub fn admits(&self, problem: &Problem, analysis: &Analysis) -> bool {
        let Some(finding) = problem.finding.as_ref().filter(|it| it.code.is_admission()) else {
            return true;
        };
        let at = finding.span.unwrap_or_default();
        let holds =
            |part: &Span| part.input == at.input && (part.start..part.end).contains(&at.start);
        let innermost = parts(analysis).filter(|(span, _)| holds(span)).last();
        finding.at_fault == SourceOfFault::Missing
            && innermost.is_some_and(|(_, name)| !self.0.contains(&name.map(str::to_owned)))
    }
}

/// Each object comes before its containers.
fn parts(analysis: &Analysis) -> impl Iterator<Item = (Span, [&str; 3])> {
    analysis.objects().all().iter().flat_map(move |object| {
        let whole = object.root.span();
        let template = analysis.texts().get(whole.input).map_or("", |it| it.name());
        let pods = object.pod_template().into_iter().flat_map(|it| containers(it.get("spec")));
        let inner = pods.map(|container| (container.span(), container.get("name").text()));
        let all = std::iter::once((whole, "")).chain(inner);
        all.map(move |(span, container)| (span, [template, object.kind, container]))
    })
}

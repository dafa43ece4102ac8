//! Which end of a link across namespaces is at fault.

use chartwright_kube::Finding;
use chartwright_kube::references::{BrokenLink, End};

use super::chart_of;
use crate::analysis::{Provenance, Rendering};

/// There is none where a value points the link at another namespace on purpose.
pub(super) fn at_faulty_end(link: &BrokenLink<'_>, rendering: &Rendering) -> Option<Finding> {
    let Some([near, far]) = link.ends.as_deref() else {
        return Some(link.finding.clone());
    };
    let source = |end: &End<'_>| {
        end.written.map_or(Some(Provenance::Computed), |it| rendering.provenance(it))
    };
    let faulty = match (source(near)?, source(far)?) {
        (Provenance::User | Provenance::Default, _) if !near.is_own => return None,
        (Provenance::Literal, _) => near,
        (_, Provenance::Literal) => far,
        // A subchart has an override of its own, which whoever refers to it must follow.
        _ if chart_of(near.object, rendering) != chart_of(far.object, rendering) => near,
        (_, Provenance::Override) => near,
        (Provenance::Override, _) => far,
        _ if far.neighbours < near.neighbours => far,
        _ => near,
    };
    Some(faulty.finding.clone())
}

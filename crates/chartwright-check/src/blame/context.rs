//! The other lines that had a hand in a fault: its value, its calls, and the conditions around it.

use chartwright::Origin;
use chartwright::trace::{Author, Site, Stretch};

use super::{Blame, authors};
use crate::analysis::{Rendering, Traced, actions, line_from};
use crate::finding::{Finding, SourceOfFault};

/// Conditions further out than these say little.
const MOST_REASONS: usize = 3;

pub(super) fn explained(blame: Blame, finding: &Finding, rendering: &Rendering) -> Blame {
    let Some((span, traced)) = finding.span.and_then(|it| Some((it, rendering.traced(it)?))) else {
        return blame;
    };
    let range = traced.range(span);
    let whole = range.start..finding.body.map_or(range.end, |body| traced.range(body).end);
    let is_blamed = |it: &Stretch<'_>| it.origin().source == blame.site.source;
    let stretch = traced.stretches(whole).find(is_blamed).or_else(|| traced.byte(range.start));
    let Some(stretch) = stretch else {
        return blame;
    };

    let is_template = |site: &Site| traced.trace.author(site.origin()) == Author::Template;

    let mut blame = if is_template(&blame.site) {
        let value = authors::supplied(&traced, range).map(|it| it.origin());
        // Nearly every name has the chart's in it.
        let is_link = matches!(finding.at_fault, SourceOfFault::Link { .. });
        let value = value.filter(|&it| !(is_link && traced.is_chart_metadata(it)));
        let call = actions(&stretch).next().filter(|call| call.source != blame.site.source);
        let blame = blame.remark(call, "it is included here");
        match value.filter(|&origin| !blame.mentions(origin)) {
            Some(origin) => blame.remark(line_from(origin), is_set(origin, rendering)),
            None => blame,
        }
    } else {
        blame.remark(actions(&stretch).filter(is_template).last(), "it is printed here")
    };
    for (path, origin) in reasons(&blame, &stretch, &traced, rendering) {
        blame = blame.remark(line_from(origin), format!("reached because {path} is set here"));
    }
    blame
}

/// The note on the place of a value.
pub(super) fn is_set(origin: Origin, rendering: &Rendering) -> String {
    match rendering.merged().at(origin) {
        Some(setting) => format!("{} is set here", setting.path),
        None => "the value is written here".to_owned(),
    }
}

/// The user's values that the blocks around a stretch asked about, apart from those at fault.
fn reasons(
    blame: &Blame,
    stretch: &Stretch<'_>,
    traced: &Traced<'_>,
    rendering: &Rendering,
) -> Vec<(String, Origin)> {
    let sites = blame.remarks.iter().map(|(site, _)| site).chain([&blame.site]);
    let named: Vec<_> = sites
        .filter(|site| traced.trace.author(site.origin()) == Author::User)
        .filter_map(|site| Some(rendering.merged().at(site.origin())?.path.as_str()))
        .collect();
    let mut reasons: Vec<(String, Origin)> = Vec::new();
    for (path, origin) in traced.trace.reasons(stretch) {
        let mut known =
            named.iter().copied().chain(reasons.iter().map(|(known, _)| known.as_str()));
        if !known.any(|known| lies_within(known, &path)) {
            reasons.push((path, origin));
        }
        if reasons.len() == MOST_REASONS {
            break;
        }
    }
    reasons
}

fn lies_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

impl Blame {
    fn mentions(&self, origin: Origin) -> bool {
        self.remarks.iter().any(|(site, _)| site.origin() == origin)
    }
}

//! The template that would make a missing object, were its condition met.

use std::collections::HashSet;
use std::ops::Range;

use chartwright::Source;
use chartwright_kube::references::BrokenLink;
use chartwright_kube::{Reason, SourceOfFault};

use crate::analysis::{Rendering, condition_around};
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::coded;

const WORKLOADS: [&str; 3] = ["Deployment", "StatefulSet", "DaemonSet"];

pub(super) struct Branch {
    /// The condition around the missing object.
    condition: Location,
    /// The line that refers to it.
    reference: Location,
}

impl Branch {
    pub fn condition_text(&self) -> &str {
        self.condition.excerpt.as_ref().map_or("", |it| &it.text)
    }
}

/// The object is known by its kind, and by a line that writes its name or label as the link does.
pub(super) fn that_would_make(link: &BrokenLink<'_>, rendering: &Rendering) -> Option<Branch> {
    let (kind, span) = (link.absent.as_ref()?.0, link.finding.span?);
    let SourceOfFault::Link { holder } = link.finding.at_fault else { return None };
    let (site, sources) =
        (rendering.traced(span)?.site_under(span, holder), rendering.release.sources());
    let text = text_of(sources.get(site.source)?);
    let wanted = expression(lines(text).find(|(bytes, _)| bytes.end > site.start as usize)?.1);
    let kinds = if kind == "Pod" { &WORKLOADS[..] } else { &[kind] };

    let manifests = rendering.release.manifests().iter().filter(|it| kinds.contains(&it.kind()));
    let productive: HashSet<_> = manifests.map(|it| it.source()).collect();
    let templates = rendering.charts().iter().flat_map(|chart| {
        let is_idle = |name: &str| !productive.contains(&*format!("{}/{name}", chart.path));
        Vec::from_iter(
            chart.chart.templates().filter(|it| is_idle(it.name())).map(|it| it.source_number()),
        )
    });
    let condition = templates.filter_map(|number| sources.get(number)).find_map(|source| {
        let mut start = None;
        let start = lines(text_of(source)).find_map(|(bytes, line)| {
            if let Some(written) = line.strip_prefix("kind:") {
                start = kinds.contains(&written.trim()).then_some(bytes.start);
            }
            let is_naming = link.label.is_some() || line.starts_with("  name:");
            start.filter(|_| is_naming && is_same_name(&expression(line), &wanted))
        })?;
        condition_at(source, start)
    })?;
    Some(Branch { condition, reference: rendering.locate_site(site)? })
}

/// An object that exists only for the missing one is at fault in its condition. A policy or a
/// budget for pods that are switched off does no harm.
pub(super) fn diagnostic(
    link: &BrokenLink<'_>,
    branch: &Branch,
    rendering: &Rendering,
) -> Option<Diagnostic> {
    if matches!(link.from.kind, "NetworkPolicy" | "PodDisruptionBudget") {
        return None;
    }
    let is_dependent =
        link.from.pod_template().is_none() && link.finding.code != Reason::UnknownHost;
    let own_condition = || {
        let kind = link.from.root.get("kind").key_span();
        let site = rendering.traced(kind)?.site(kind);
        condition_at(rendering.release.sources().get(site.source)?, site.start as usize)
    };
    let related = |location: &Location, note: &str| Related {
        location: location.clone().without_excerpt(),
        note: note.to_owned(),
    };
    let mut diagnostic = Diagnostic::unplaced(&coded(link.finding.clone()));
    diagnostic.label = None;
    diagnostic.related =
        vec![related(&branch.condition, "what is missing is made under the condition here")];
    let location = match is_dependent.then(own_condition).flatten() {
        Some(condition) => {
            diagnostic.related.push(related(&branch.reference, "it is referred to here"));
            condition
        }
        None => branch.reference.clone(),
    };
    let help = match is_dependent {
        true => format!("make {} only under that condition too", link.from.id()),
        false => "refer to it only under the same condition".to_owned(),
    };
    let location = if link.finding.confidential { location.without_value() } else { location };
    Some(Diagnostic { location: Some(location), help: Some(help), ..diagnostic })
}

fn text_of(source: &Source) -> &str {
    str::from_utf8(source.text()).unwrap_or_default()
}

fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split_inclusive('\n').scan(0, |start, line| {
        *start += line.len();
        Some((*start - line.len()..*start, line))
    })
}

/// What a line prints after its key, without the differences that change no name.
fn expression(line: &str) -> String {
    let key = line.split("{{").next().and_then(|it| it.find(':'));
    let value = line[key.map_or(0, |colon| colon + 1)..].replace("template ", "include ");
    let mut plain = value.replace("$.", ".").replace(" $ ", " . ");
    plain.retain(|it| !it.is_whitespace() && !it.is_ascii_digit() && !matches!(it, '"' | '-'));
    ["|quote", "|nindent", "|indent"].iter().fold(plain, |plain, filter| plain.replace(filter, ""))
}

/// A reference may also have the object's name as the `default` of another.
fn is_same_name(made: &str, wanted: &str) -> bool {
    let action = made.strip_prefix("{{").and_then(|it| it.strip_suffix("}}"));
    made == wanted || action.is_some_and(|it| wanted.contains(&format!("default({it})")))
}

fn condition_at(source: &Source, offset: usize) -> Option<Location> {
    let action = condition_around(text_of(source), offset)?;
    Some(Location::from_source(source.locate(action.start, action.len())))
}

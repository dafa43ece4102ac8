//! From a finding in a chart's output to the line that its author should edit.

mod authors;
mod context;
mod evidence;
mod failure;
mod members;
mod repeats;
mod settings;
mod slips;
mod traced;
mod trial;

use chartwright::trace::Site;

pub(crate) use evidence::Evidence;
pub(crate) use failure::failure;
pub(crate) use members::Member;
pub(crate) use traced::Traced;
pub(crate) use trial::count_faults;

use crate::diagnostic::{Diagnostic, Related};
use crate::finding::Finding;
use crate::schema::Catalog;
use trial::Trials;

/// Where a finding is to be mended.
struct Verdict {
    site: Site,
    /// Takes the place of the finding's own.
    help: Option<String>,
    /// Other places that had a hand in it.
    remarks: Vec<(Site, String)>,
}

impl Verdict {
    fn at(site: Site) -> Verdict {
        Verdict { site, help: None, remarks: Vec::new() }
    }

    fn help(self, help: impl Into<String>) -> Verdict {
        Verdict { help: Some(help.into()), ..self }
    }

    fn remark(mut self, site: impl Into<Option<Site>>, note: impl Into<String>) -> Verdict {
        self.remarks.extend(site.into().map(|site| (site, note.into())));
        self
    }
}

/// Places findings in the sources of a release, and leaves one for each fault.
pub(crate) fn findings(
    evidence: &Evidence<'_>,
    catalog: &Catalog<'_>,
    findings: &[Finding],
) -> Vec<Diagnostic> {
    let related = findings.iter().flat_map(|finding| &finding.related).map(|remark| remark.span);
    evidence.narrow_to(findings.iter().filter_map(|finding| finding.span).chain(related));
    let trials = Trials::new(evidence, catalog);
    let mut mended = slips::Mended::default();
    let mut distinct = repeats::Distinct::default();
    for finding in findings {
        if mended.explains(finding) {
            continue;
        }
        let verdict = mended.find_slip(finding, evidence, &trials);
        let diagnostic = match verdict.or_else(|| authors::verdict(finding, evidence, &trials)) {
            Some(verdict) => pronounce(finding, verdict, evidence),
            None => Diagnostic::placed(finding, |span| evidence.locate(span)),
        };
        distinct.add(finding, diagnostic);
    }
    distinct.finish()
}

fn pronounce(finding: &Finding, verdict: Verdict, evidence: &Evidence<'_>) -> Diagnostic {
    let verdict = context::explained(verdict, finding, evidence);
    let mut diagnostic = Diagnostic::unplaced(finding);
    let location = evidence.locate_site(verdict.site);
    diagnostic.location =
        location.map(|it| if finding.confidential { it.without_excerpt() } else { it });
    diagnostic.help = verdict.help.or(diagnostic.help);

    let own = verdict.remarks.into_iter().map(|(site, note)| (evidence.locate_site(site), note));
    let rules =
        finding.related.iter().map(|it| (authors::locate(it.span, evidence), it.note.clone()));
    let is_new = |related: &Related| {
        let mut blamed = diagnostic.location.iter();
        !blamed.any(|it| (&it.file, it.line) == (&related.location.file, related.location.line))
    };
    let remarks = rules.chain(own).filter_map(|(place, note)| {
        Some(Related { location: place?.without_excerpt(), note }).filter(is_new)
    });
    diagnostic.related = remarks.collect();
    diagnostic
}

//! From a finding in a chart's output to the line that its author should edit.

mod authors;
mod context;
mod cures;
mod edits;
mod layout;
mod patches;
mod repeats;
mod trial;

use chartwright::internal::SourceEdit;
use chartwright::trace::Site;
use chartwright_kube::schema::Catalog;
use trial::Trials;

use crate::analysis::{Analysis, Rendering, Texts};
use crate::diagnostic::{Diagnostic, Fix, Related};
use crate::finding::Finding;

/// Where a finding is to be fixed.
struct Blame {
    site: Site,
    /// Takes the place of the finding's own.
    help: Option<String>,
    /// The ways to do what `help` says, the likeliest first, if it is about layout.
    repairs: Option<Vec<Vec<SourceEdit>>>,
    /// Whether even the likeliest of those may not be what was meant.
    is_guess: bool,
    /// Other places that had a hand in it.
    remarks: Vec<(Site, String)>,
}

impl Blame {
    fn at(site: Site) -> Blame {
        Blame { site, help: None, repairs: None, is_guess: false, remarks: Vec::new() }
    }

    fn help(self, help: impl Into<String>) -> Blame {
        Blame { help: Some(help.into()), ..self }
    }

    fn remark(mut self, site: impl Into<Option<Site>>, note: impl Into<String>) -> Blame {
        self.remarks.extend(site.into().map(|site| (site, note.into())));
        self
    }
}

/// Places findings in the files that an analysis was made from.
pub(crate) fn in_analysis(analysis: &Analysis, found: &[Finding]) -> Vec<Diagnostic> {
    let certain = found.iter().filter(|it| !analysis.may_follow_from_gap(it));
    let (mut found, catalog) = (Vec::from_iter(certain.cloned()), analysis.catalog());
    cures::drop_wrong_cures(&mut found, analysis.texts(), &Trials::new(analysis.texts(), &catalog));
    match analysis.rendering() {
        Some(rendering) => findings(rendering, &catalog, &found),
        None => found.iter().map(|finding| in_plain_file(finding, analysis.texts())).collect(),
    }
}

/// Places findings in the sources of a release, and leaves one for each fault.
pub(crate) fn findings(
    rendering: &Rendering,
    catalog: &Catalog<'_>,
    findings: &[Finding],
) -> Vec<Diagnostic> {
    let related = findings.iter().flat_map(|finding| &finding.related).map(|remark| remark.span);
    rendering.narrow_to(findings.iter().filter_map(|finding| finding.span).chain(related));
    let trials = Trials::new(&rendering.texts, catalog);
    let mut explained = layout::Explained::default();
    let mut distinct = repeats::Distinct::default();
    for finding in findings {
        if let Some(diagnostic) = patches::of_patch(finding, rendering, &trials) {
            distinct.add(finding, diagnostic);
            continue;
        }
        let rendered = patches::as_rendered(finding, &rendering.texts);
        let finding = rendered.as_ref().unwrap_or(finding);
        let unblamed = || Diagnostic::placed(finding, |span| rendering.locate(span));
        if let Some(cause) = explained.cause_of(finding) {
            distinct.add_consequence(cause, unblamed());
            continue;
        }
        let blame = explained.find_mistake(finding, distinct.added(), rendering, &trials);
        let diagnostic = match blame.or_else(|| authors::blame(finding, rendering, &trials)) {
            Some(blame) => diagnostic_at(finding, blame, rendering),
            None if finding.span.is_some_and(|it| rendering.is_rendered(it)) => unblamed(),
            None => in_plain_file(finding, &rendering.texts),
        };
        distinct.add(finding, diagnostic);
    }
    distinct.finish()
}

/// Places a finding in a file that is no template: a manifest, or a file of `crds/`.
pub(crate) fn in_plain_file(finding: &Finding, texts: &Texts) -> Diagnostic {
    let placed = Diagnostic::placed(finding, |span| texts.locate(span));
    match patches::help_for_variable(finding, texts) {
        Some(help) => Diagnostic { help: Some(help), ..placed },
        None => Diagnostic { fix: edits::in_plain_file(finding, texts), ..placed },
    }
}

fn diagnostic_at(finding: &Finding, blame: Blame, rendering: &Rendering) -> Diagnostic {
    let blame = context::explained(blame, finding, rendering);
    let mut diagnostic = Diagnostic::unplaced(finding);
    let location = rendering.locate_site(blame.site);
    diagnostic.location =
        location.map(|it| if finding.confidential { it.without_value() } else { it });
    diagnostic.fix = match &blame.repairs {
        Some(repairs) => {
            Fix::of_repairs(repairs, rendering.release.sources()).map(|it| it.safe(!blame.is_guess))
        }
        None => edits::at_site(finding, blame.site, rendering),
    };
    diagnostic.help = blame.help.or(diagnostic.help);

    let own = blame.remarks.into_iter().map(|(site, note)| (rendering.locate_site(site), note));
    let rules = finding
        .related
        .iter()
        .map(|it| (authors::locate(finding, it.span, rendering), it.note.clone()));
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

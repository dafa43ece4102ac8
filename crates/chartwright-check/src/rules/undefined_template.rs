//! An `include` or a `template` of a name that nothing defines.

use chartwright::trace::Site;
use chartwright_kube::phrases::quoted;
use chartwright_kube::spelling::did_you_mean;
use memchr::memmem;

use super::Findings;
use super::documented::text_of;
use super::sites::{at_site, distinct, replace, text};
use crate::analysis::Analysis;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart() else {
        return;
    };
    // A dependency that has not been fetched may define it.
    let is_present = |name: &str| written.chart.subcharts().any(|it| it.name() == name);
    if !written.chart.metadata().dependencies.iter().all(|it| is_present(&it.name)) {
        return;
    }
    let sources = written.settings.sources();
    for (site, name, meant) in distinct(&written.usage.undefined, |it| it.0) {
        // A chart may leave it to its parent, and say so.
        let is_named_in = |file| text_of(written.chart, file).contains(name.as_str());
        if meant.is_none() && (is_named_in("values.yaml") || is_named_in("README.md")) {
            continue;
        }
        let help = meant
            .as_deref()
            .map_or("define it, or use one that is defined".to_owned(), did_you_mean);
        let finding =
            Finding::general(Code::UndefinedTemplate, format!("nothing defines {}", quoted(name)));
        let finding = finding.label("the render fails when it gets here").help(help);
        let fix = meant.as_deref().and_then(|meant| {
            let at = memmem::find(text(*site, &sources), name.as_bytes())?;
            let start = site.start + at as u32;
            replace(Site { start, end: start + name.len() as u32, ..*site }, meant, &sources)
        });
        let diagnostic = Diagnostic { fix, ..at_site(&finding, *site, &sources) };
        findings.add_written(diagnostic, false, analysis);
    }
}

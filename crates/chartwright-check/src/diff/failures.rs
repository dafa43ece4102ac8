//! The report of an upgrade of which one side does not load or render.

use chartwright::Error;
use chartwright_kube::Text;

use super::upgrade::{Upgrade, ValueReuse};
use crate::analysis::Analysis;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::coded;
use crate::report::Report;
use crate::{blame, rules};

pub(super) const OLD: &str = "old";
pub(super) const NEW: &str = "new";

pub(super) fn of_old_error(error: &Error) -> Box<Report> {
    Box::new(naming_side(Report::from(error), OLD, "load"))
}

pub(super) fn of_old_side(analysis: &Analysis) -> Result<(), Box<Report>> {
    report(analysis, OLD).map_or(Ok(()), |report| Err(Box::new(report)))
}

pub(super) fn of_new_side(analysis: &Analysis, upgrade: &Upgrade) -> Result<(), Box<Report>> {
    let Some(mut report) = report(analysis, NEW) else { return Ok(()) };
    // The chart has loaded, so this is Helm's refusal of it, as for its `kubeVersion`.
    let refusals = report.diagnostics.iter_mut().filter(|it| it.code == Code::BadInput);
    refusals.for_each(|it| it.code = Code::RenderFailed);
    let renders_with_new_defaults = || {
        let values = upgrade.clone().reuse(ValueReuse::ResetThenReuse).values().ok()?;
        analysis.settings()?.clone().values(values).render().ok()
    };
    if upgrade.reuse == ValueReuse::Reuse && renders_with_new_defaults().is_some() {
        for failure in &mut report.diagnostics {
            failure.notes.push("--reuse-values hides the new chart's defaults".to_owned());
            failure.help = Some("upgrade with --reset-then-reuse-values".to_owned());
            failure.fix = None;
        }
    }
    Err(Box::new(report))
}

pub(super) fn report(analysis: &Analysis, side: &str) -> Option<Report> {
    if analysis.is_complete() && analysis.post_render_failure().is_none() {
        return None;
    }
    let syntax = analysis.objects().texts().iter().filter_map(Text::syntax_error);
    let syntax = Vec::from_iter(syntax.map(coded));
    let mut diagnostics = rules::render_failures(analysis);
    diagnostics.extend(blame::in_analysis(analysis, &syntax));
    let report = Report { diagnostics, files: analysis.main_files(), ..Report::default() };
    Some(naming_side(report, side, "render"))
}

pub(super) fn naming_side(report: Report, side: &str, verb: &str) -> Report {
    let named = |failure: Diagnostic| Diagnostic {
        message: format!("the {side} side does not {verb}: {}", failure.message),
        is_failure: true,
        is_of_old_side: side == OLD,
        ..failure
    };
    Report { diagnostics: report.diagnostics.into_iter().map(named).collect(), ..report }.finished()
}

//! The fixes of the findings at the cursor, and the choice of values.

use chartwright::Cancellation;
use lsp_types::request::CodeActionRequest;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, TextDocumentPositionParams, WorkspaceEdit,
};

use super::{Answer, choice};
use crate::findings::Finding;
use crate::server::Server;

pub(super) fn list(
    server: &mut Server,
    params: CodeActionParams,
    cancellation: &Cancellation,
) -> Answer<CodeActionRequest> {
    let is_wanted = |kind: CodeActionKind| {
        let only = params.context.only.as_ref();
        only.is_none_or(|only| only.iter().any(|it| kind.as_str().starts_with(it.as_str())))
    };
    let mut actions = Vec::new();
    if is_wanted(CodeActionKind::QUICKFIX) {
        // The edits of an older finding would land in the wrong place.
        server.finish_checks(cancellation);
        let lines = params.range.start.line..=params.range.end.line;
        let findings = server.findings.in_file(&params.text_document.uri);
        let here = findings.filter(|it| lines.contains(&it.shown.range.start.line));
        actions.extend(here.filter_map(quick_fix));
    }
    if is_wanted(CodeActionKind::SOURCE) {
        let cursor = TextDocumentPositionParams::new(params.text_document, params.range.start);
        actions.extend(choice::actions(&server.workspace, &cursor));
    }
    Ok(Some(actions.into_iter().map(Into::into).collect()))
}

fn quick_fix(finding: &Finding) -> Option<CodeAction> {
    let fix = finding.fix.as_ref()?;
    Some(CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![finding.shown.clone()]),
        edit: Some(WorkspaceEdit::new(fix.edits.clone())),
        is_preferred: Some(fix.is_safe),
        ..Default::default()
    })
}

//! The fixes of the findings at the cursor, and the choice of values.

use std::collections::HashMap;

use chartwright::Cancellation;
use chartwright_check::Diagnostic;
use chartwright_check::fix::FixedFile;
use lsp_types::request::CodeActionRequest;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, TextDocumentPositionParams, WorkspaceEdit,
};

use super::{Answer, choice};
use crate::findings::Finding;
use crate::server::Server;
use crate::workspace::{Subject, Workspace};

/// Each fix is proved by checking again, and a selection may hold any number of findings.
const MOST_TRIED: usize = 8;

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
        let is_here = |it: &Finding| {
            it.uri == params.text_document.uri && lines.contains(&it.shown.range.start.line)
        };
        let here = server.findings.distinct().filter(|(_, it)| is_here(it));
        let fix = |(subject, finding)| quick_fix(&server.workspace, subject, finding, cancellation);
        actions.extend(here.take(MOST_TRIED).filter_map(fix));
    }
    if is_wanted(CodeActionKind::SOURCE) {
        let cursor = TextDocumentPositionParams::new(params.text_document, params.range.start);
        actions.extend(choice::actions(&server.workspace, &cursor));
    }
    Ok(Some(actions.into_iter().map(Into::into).collect()))
}

fn quick_fix(
    workspace: &Workspace,
    subject: &Subject,
    finding: &Finding,
    cancellation: &Cancellation,
) -> Option<CodeAction> {
    let found = finding.fixable.as_ref()?;
    let fixes = workspace.fix(subject, found, cancellation);
    let change = |file: &FixedFile| {
        let (uri, text) = workspace.documents.file(file.path())?;
        Some((uri, vec![text.edit_to(&file.new_text())]))
    };
    let changes: HashMap<_, _> = fixes.files().iter().map(change).collect::<Option<_>>()?;
    let is_safe = |it: &Diagnostic| it.fix.as_ref().is_some_and(|fix| fix.is_safe);
    let cure = found.help.as_deref().and_then(|it| it.lines().next()).unwrap_or(&found.message);
    (!changes.is_empty()).then(|| CodeAction {
        title: workspace.documents.with_short_paths(&format!("Fix: {cure}")),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![finding.shown.clone()]),
        edit: Some(WorkspaceEdit::new(changes)),
        is_preferred: Some(fixes.fixed().iter().all(is_safe)),
        ..Default::default()
    })
}

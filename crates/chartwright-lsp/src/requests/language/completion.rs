//! What can be typed at the cursor.

use chartwright::Cancellation;
use lsp_types::request::Completion;
use lsp_types::{CompletionItem, CompletionItemKind, CompletionParams, Documentation, TextEdit};

use super::{Subject, markdown};
use crate::language::{self, CompletionKind};
use crate::requests::Answer;
use crate::server::Server;

pub fn list(
    server: &mut Server,
    params: CompletionParams,
    cancellation: &Cancellation,
) -> Answer<Completion> {
    let Some(subject) =
        Subject::new(&server.workspace, &params.text_document_position, cancellation)
    else {
        return Ok(None);
    };
    let found = language::complete(&subject.snapshot());
    let items = found.into_iter().enumerate().map(|(position, it)| CompletionItem {
        kind: Some(kind(it.kind)),
        detail: Some(it.detail).filter(|it| !it.is_empty()),
        documentation: Some(it.documentation)
            .filter(|it| !it.is_empty())
            .map(markdown)
            .map(Documentation::MarkupContent),
        sort_text: Some(format!("{position:05}")),
        filter_text: Some(it.filter).filter(|filter| *filter != it.label),
        text_edit: Some(TextEdit::new(subject.text.range(it.range), it.text).into()),
        label: it.label,
        ..Default::default()
    });
    Ok(Some(Vec::from_iter(items).into()))
}

fn kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Key => CompletionItemKind::FIELD,
        CompletionKind::Object => CompletionItemKind::PROPERTY,
        CompletionKind::Variable => CompletionItemKind::VARIABLE,
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Template => CompletionItemKind::MODULE,
        CompletionKind::Choice => CompletionItemKind::ENUM_MEMBER,
    }
}

//! The requests that `language` answers, in the protocol's terms.

pub(super) mod branches;
pub(super) mod completion;
mod locations;
pub(super) mod navigation;
pub(super) mod rename;
mod subject;
pub(super) mod symbols;

use chartwright::Cancellation;
use lsp_types::request::HoverRequest;
use lsp_types::{
    CompletionOptions, Hover, HoverContents, HoverParams, MarkupContent, MarkupKind, OneOf,
    RenameOptions, ServerCapabilities,
};

pub(crate) use self::locations::Unpacked;
use self::subject::Subject;
use super::Answer;
use crate::language;
use crate::server::Server;

pub(crate) fn capabilities() -> ServerCapabilities {
    let trigger_characters = Some([".", "$", "\""].map(str::to_owned).into());
    let rename = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    ServerCapabilities {
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(branches::capability()),
        ..Default::default()
    }
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

pub(super) fn hover(
    server: &mut Server,
    params: HoverParams,
    cancellation: &Cancellation,
) -> Answer<HoverRequest> {
    let subject =
        Subject::new(&server.workspace, &params.text_document_position_params, cancellation);
    Ok(subject.and_then(|subject| {
        let (range, text) = language::hover(&subject.snapshot())?;
        let range = Some(subject.text.range(range));
        Some(Hover { contents: HoverContents::Markup(markdown(text)), range })
    }))
}

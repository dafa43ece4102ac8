//! The branches that the chosen values do not take, as semantic tokens that editors show as comments.

use chartwright::Cancellation;
use lsp_types::request::SemanticTokensFullRequest;
use lsp_types::{
    Position, SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens,
    SemanticTokensFullOptions, SemanticTokensLegend, SemanticTokensOptions, SemanticTokensParams,
    SemanticTokensServerCapabilities, TextDocumentPositionParams,
};

use super::Subject;
use crate::language;
use crate::requests::Answer;
use crate::server::Server;

pub(super) fn capability() -> SemanticTokensServerCapabilities {
    let legend = SemanticTokensLegend {
        token_types: vec![SemanticTokenType::COMMENT],
        token_modifiers: vec![SemanticTokenModifier::new("inactive")],
    };
    let full = Some(SemanticTokensFullOptions::Bool(true));
    SemanticTokensOptions { legend, full, ..Default::default() }.into()
}

pub fn tokens(
    server: &mut Server,
    params: SemanticTokensParams,
    cancellation: &Cancellation,
) -> Answer<SemanticTokensFullRequest> {
    let start = TextDocumentPositionParams::new(params.text_document, Position::default());
    let Some(subject) = Subject::new(&server.workspace, &start, cancellation) else {
        return Ok(None);
    };
    let text = &subject.text;
    let (mut data, mut last) = (Vec::new(), Position::default());
    for branch in language::untaken_branches(&subject.snapshot()) {
        let mut offset = branch.start;
        // Not every editor takes a token of several lines.
        for line in text.as_str()[branch].split(['\n', '\r']) {
            let (start, written) =
                (text.position(offset + line.len() - line.trim_start().len()), line.trim());
            offset += line.len() + 1;
            if !written.is_empty() {
                data.push(SemanticToken {
                    delta_line: start.line - last.line,
                    delta_start: start.character
                        - if start.line == last.line { last.character } else { 0 },
                    length: written.encode_utf16().count() as u32,
                    token_type: 0,
                    token_modifiers_bitset: 1,
                });
                last = start;
            }
        }
    }
    Ok(Some(SemanticTokens { result_id: None, data }.into()))
}

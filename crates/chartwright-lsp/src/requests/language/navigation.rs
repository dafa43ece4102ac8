//! Definitions and references.

use chartwright::Cancellation;
use lsp_types::request::{GotoDefinition, References};
use lsp_types::{GotoDefinitionParams, ReferenceParams};

use super::Subject;
use super::locations::Locations;
use crate::language;
use crate::requests::Answer;
use crate::server::Server;

pub fn definition(
    server: &mut Server,
    params: GotoDefinitionParams,
    cancellation: &Cancellation,
) -> Answer<GotoDefinition> {
    let subject =
        Subject::new(&server.workspace, &params.text_document_position_params, cancellation);
    let found = subject.map(|it| language::definition(&it.snapshot(), it.cursor));
    Ok(found.map(|it| Locations::new(server).convert_all(&it).into()))
}

pub fn references(
    server: &mut Server,
    params: ReferenceParams,
    cancellation: &Cancellation,
) -> Answer<References> {
    let subject = Subject::new(&server.workspace, &params.text_document_position, cancellation);
    let subject = subject.map(|it| it.with_others(&server.workspace, cancellation));
    let found = subject.map(|it| {
        language::references(&it.snapshot(), it.cursor, params.context.include_declaration)
    });
    Ok(found.map(|it| Locations::new(server).convert_all(&it)))
}

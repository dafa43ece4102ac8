//! Definitions and references.

use std::collections::HashSet;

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
    let found = subject.map(|it| language::definition(&it.snapshot()));
    Ok(found.map(|it| Locations::new(server).convert_all(&it).into()))
}

pub fn references(
    server: &mut Server,
    params: ReferenceParams,
    cancellation: &Cancellation,
) -> Answer<References> {
    let workspace = &server.workspace;
    let Some(subject) = Subject::new(workspace, &params.text_document_position, cancellation)
    else {
        return Ok(None);
    };
    let mut declarations = HashSet::new();
    let mut found = subject.in_all_charts(workspace, cancellation, |snapshot| {
        let found = language::references(snapshot);
        let declared = found.iter().filter(|it| it.is_declaration).map(|it| &it.location);
        declarations.extend(declared.map(|it| (it.path.clone(), it.range.start)));
        Ok(found.into_iter().map(|it| it.location).collect())
    })?;
    if !params.context.include_declaration {
        found.retain(|it| !declarations.contains(&(it.path.clone(), it.range.start)));
    }
    Ok(Some(Locations::new(server).convert_all(&found)))
}

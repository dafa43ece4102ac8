//! The outline of a file, and the names in all charts.

use chartwright::Cancellation;
use lsp_types::request::{DocumentSymbolRequest, WorkspaceSymbolRequest};
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, OneOf, SymbolKind, WorkspaceSymbol,
    WorkspaceSymbolParams, WorkspaceSymbolResponse,
};

use super::locations::Locations;
use crate::language::{self, Symbol};
use crate::requests::Answer;
use crate::server::Server;
use crate::text::Text;

/// Editors ask again as the query grows.
const MOST_FOUND: usize = 500;

pub fn of_file(
    server: &mut Server,
    params: DocumentSymbolParams,
    _: &Cancellation,
) -> Answer<DocumentSymbolRequest> {
    let text = server.workspace.documents.get(&params.text_document.uri).map(|it| &it.text);
    Ok(text.map(|text| nested(text, language::file_symbols(text.as_str())).into()))
}

#[expect(deprecated, reason = "the field `deprecated` has no default")]
fn nested(text: &Text, symbols: Vec<Symbol>) -> Vec<DocumentSymbol> {
    let convert = |it: Symbol| DocumentSymbol {
        name: it.name,
        detail: None,
        kind: kind(it.kind),
        tags: None,
        deprecated: None,
        range: text.range(it.range),
        selection_range: text.range(it.selection),
        children: Some(nested(text, it.children)).filter(|it| !it.is_empty()),
    };
    symbols.into_iter().map(convert).collect()
}

pub fn of_workspace(
    server: &mut Server,
    params: WorkspaceSymbolParams,
    _: &Cancellation,
) -> Answer<WorkspaceSymbolRequest> {
    let charts = server.workspace.local_charts();
    let mut found =
        Vec::from_iter(charts.iter().flat_map(|it| language::chart_symbols(it, &params.query)));
    let query = params.query.to_lowercase();
    found.sort_by_cached_key(|(name, _, place)| {
        (!name.to_lowercase().contains(&query), name.len(), place.path.clone(), place.range.start)
    });
    // A chart may also be another's dependency.
    found.dedup_by(|(_, _, one), (_, _, other)| {
        (&one.path, &one.range) == (&other.path, &other.range)
    });
    let mut locations = Locations::new(server);
    let symbols = found.into_iter().take(MOST_FOUND).filter_map(|(name, symbol, place)| {
        let location = OneOf::Left(locations.convert(&place)?);
        Some(WorkspaceSymbol {
            name,
            kind: kind(symbol),
            tags: None,
            container_name: None,
            location,
            data: None,
        })
    });
    Ok(Some(WorkspaceSymbolResponse::Nested(symbols.collect())))
}

fn kind(kind: language::SymbolKind) -> SymbolKind {
    match kind {
        language::SymbolKind::Template => SymbolKind::FUNCTION,
        language::SymbolKind::Object => SymbolKind::STRUCT,
        language::SymbolKind::Key => SymbolKind::KEY,
        language::SymbolKind::Item => SymbolKind::OBJECT,
    }
}

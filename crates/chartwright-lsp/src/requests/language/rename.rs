//! A rename, which is given to the editor only after renders have shown that it changes no output.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use chartwright::Cancellation;
use chartwright::internal::real_path;
use lsp_types::request::{PrepareRenameRequest, Rename};
use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::Subject;
use super::locations::Locations;
use crate::language::{self, Location};
use crate::requests::Answer;
use crate::server::Server;
use crate::workspace::Workspace;

fn subject(
    workspace: &Workspace,
    place: &TextDocumentPositionParams,
    cancellation: &Cancellation,
) -> Result<Subject, String> {
    let subject = Subject::new(workspace, place, cancellation)
        .ok_or("this file is in no chart that can be read")?;
    Ok(subject.with_others(workspace, cancellation))
}

pub fn prepare(
    server: &mut Server,
    params: TextDocumentPositionParams,
    cancellation: &Cancellation,
) -> Answer<PrepareRenameRequest> {
    let subject = subject(&server.workspace, &params, cancellation)?;
    let name = language::renamable(&subject.snapshot(), subject.cursor)?;
    Ok(Some(PrepareRenameResponse::Range(subject.document.text.range(name))))
}

pub fn rename(
    server: &mut Server,
    params: RenameParams,
    cancellation: &Cancellation,
) -> Answer<Rename> {
    let subject = subject(&server.workspace, &params.text_document_position, cancellation)?;
    let new = params.new_name;
    let places = language::rename(&subject.snapshot(), subject.cursor, &new)?;
    prove(&server.workspace, &places, &new, cancellation)?;
    let mut changes = HashMap::<_, Vec<_>>::new();
    for place in Locations::new(server).convert_all(&places) {
        changes.entry(place.uri).or_default().push(TextEdit::new(place.range, new.clone()));
    }
    Ok(Some(WorkspaceEdit::new(changes)))
}

/// Renders each release that reads an edited file, also those of other charts. The places of one
/// file are together and in order.
fn prove(
    workspace: &Workspace,
    places: &[Location],
    new: &str,
    cancellation: &Cancellation,
) -> Result<(), String> {
    let (mut overlay, mut releases) = (workspace.documents.overlay().clone(), BTreeMap::new());
    for places in places.chunk_by(|one, other| one.path == other.path) {
        let (path, mut text) = (Path::new(&places[0].path), places[0].text.to_string());
        let current = workspace.documents.file(path).map(|(_, text)| text);
        if current.is_none_or(|it| it.as_str() != text) {
            return Err(format!(
                "{} is not in UTF-8, or has just changed",
                workspace.documents.shown(path)
            ));
        }
        places.iter().rev().for_each(|it| text.replace_range(it.range.clone(), new));
        overlay.insert(path, text.into_bytes());
        for release in workspace.releases_of(&real_path(path)) {
            if !releases.contains_key(&release.id) {
                let all = workspace.all_releases_of_chart(&release).into_iter().chain([release]);
                releases.extend(all.map(|it| (it.id.clone(), it)));
            }
        }
    }
    for release in releases.values() {
        let Ok((_, before)) = workspace.prepare(release, cancellation) else { continue };
        let change = match workspace.prepare_with(release, &overlay, cancellation) {
            Ok((_, after)) => language::changed_output(&before, &after),
            Err(failure) => Some(failure.to_string()),
        };
        if let Some(change) = change {
            return Err(format!("for {}, {change}", release.name));
        }
    }
    Ok(())
}

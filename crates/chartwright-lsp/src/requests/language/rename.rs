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
use crate::language::{self, Location, Snapshot};
use crate::requests::Answer;
use crate::server::Server;
use crate::workspace::Workspace;

const NO_CHART: &str = "this file is in no chart that can be read";

pub fn prepare(
    server: &mut Server,
    params: TextDocumentPositionParams,
    cancellation: &Cancellation,
) -> Answer<PrepareRenameRequest> {
    let subject = Subject::new(&server.workspace, &params, cancellation).ok_or(NO_CHART)?;
    let subject = subject.with_others(&server.workspace, cancellation);
    let name = language::renamable(&subject.snapshot())?;
    Ok(Some(PrepareRenameResponse::Range(subject.text.range(name))))
}

pub fn rename(
    server: &mut Server,
    params: RenameParams,
    cancellation: &Cancellation,
) -> Answer<Rename> {
    let (workspace, new) = (&server.workspace, params.new_name);
    let subject = Subject::new(workspace, &params.text_document_position, cancellation);
    let rename = |snapshot: &Snapshot<'_>| language::rename(snapshot, &new);
    let places = subject.ok_or(NO_CHART)?.in_all_charts(workspace, cancellation, rename)?;
    check_own(workspace, &params.text_document_position, &places)?;
    prove(workspace, &places, &new, cancellation)?;
    let mut changes = HashMap::<_, Vec<_>>::new();
    for place in Locations::new(server).convert_all(&places) {
        changes.entry(place.uri).or_default().push(TextEdit::new(place.range, new.clone()));
    }
    Ok(Some(WorkspaceEdit::new(changes)))
}

/// A chart that was fetched from git lies in the cache, where no edit belongs.
fn check_own(workspace: &Workspace, cursor: &TextDocumentPositionParams, places: &[Location]) -> Result<(), String> {
    let document = workspace.documents.get(&cursor.text_document.uri);
    let project = document.and_then(|it| workspace.project_of(&it.path)).ok_or(NO_CHART)?;
    let folders = Vec::from_iter(workspace.documents.folders().chain([&*project.project.folder]));
    let mut files = places.iter().map(|it| real_path(Path::new(&it.path)));
    match files.find(|file| !folders.iter().any(|it| file.starts_with(it))) {
        Some(file) => Err(format!("the name is also in {}, outside the workspace", file.display())),
        None => Ok(()),
    }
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
        let Ok((_, before)) = workspace.prepare_exactly(release, cancellation) else { continue };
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

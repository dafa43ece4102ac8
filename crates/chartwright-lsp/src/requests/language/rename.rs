//! A rename, which is given to the editor only after renders have shown that it changes no output.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use chartwright::Cancellation;
use chartwright::internal::real_path;
use chartwright_project::discovery;
use lsp_types::request::{PrepareRenameRequest, Rename};
use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::Subject;
use super::locations::Locations;
use crate::language::{self, Location};
use crate::requests::Answer;
use crate::server::Server;
use crate::text::Text;
use crate::workspace::{Release, Workspace};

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
    let mut old_key = None;
    let places = subject.ok_or(NO_CHART)?.in_all_charts(workspace, cancellation, |snapshot| {
        let renaming = language::rename(snapshot, &new)?;
        old_key = renaming.is_value.then(|| snapshot.text[renaming.name].to_owned());
        Ok(renaming.places)
    })?;
    check_own(workspace, &params.text_document_position, &places)?;
    let edited = edited(workspace, &places, &new)?;
    if let Some(old) = old_key.filter(|it| *it != new) {
        check_unread_files(&edited, &places, &old)?;
    }
    prove(workspace, &edited, &places, cancellation)?;
    let mut changes = HashMap::<_, Vec<_>>::new();
    for place in Locations::new(server).convert_all(&places) {
        changes.entry(place.uri).or_default().push(TextEdit::new(place.range, new.clone()));
    }
    Ok(Some(WorkspaceEdit::new(changes)))
}

/// A chart that was fetched from git lies in the cache, where no edit belongs.
fn check_own(
    workspace: &Workspace,
    cursor: &TextDocumentPositionParams,
    places: &[Location],
) -> Result<(), String> {
    let document = workspace.documents.get(&cursor.text_document.uri);
    let project = document.and_then(|it| workspace.project_of(&it.path)).ok_or(NO_CHART)?;
    let folders = Vec::from_iter(workspace.documents.folders().chain([&*project.project.folder]));
    let mut files = places.iter().map(|it| real_path(Path::new(&it.path)));
    match files.find(|file| !folders.iter().any(|it| file.starts_with(it))) {
        Some(file) => Err(format!("the name is also in {}, outside the workspace", file.display())),
        None => Ok(()),
    }
}

/// The workspace after the edits. The places of one file are together and in order.
fn edited(workspace: &Workspace, places: &[Location], new: &str) -> Result<Workspace, String> {
    let mut overlay = workspace.documents.overlay().clone();
    for places in places.chunk_by(|one, other| one.path == other.path) {
        let (path, mut text) = (Path::new(&places[0].path), places[0].text.to_string());
        let current = workspace.documents.file(path).map(|(_, text)| text);
        if current.is_none_or(|it| it.as_str() != text) {
            let path = workspace.documents.shown(path);
            return Err(format!("{path} is not in UTF-8, or has just changed"));
        }
        places.iter().rev().for_each(|it| text.replace_range(it.range.clone(), new));
        overlay.insert(path, text.into_bytes());
    }
    Ok(workspace.with_overlay(overlay))
}

/// All releases of each chart that reads one of the files, by their ids.
fn releases(workspace: &Workspace, places: &[Location]) -> BTreeMap<String, Release> {
    let mut releases = BTreeMap::new();
    for file in BTreeSet::from_iter(places.iter().map(|it| &it.path)) {
        for release in workspace.releases_of(&real_path(Path::new(file))) {
            if !releases.contains_key(&release.id) {
                let all = workspace.all_releases_of_chart(&release).into_iter().chain([release]);
                releases.extend(all.map(|it| (it.id.clone(), it)));
            }
        }
    }
    releases
}

/// No render shows what a release gets by way of kustomize, so the old key must be nowhere there.
fn check_unread_files(edited: &Workspace, places: &[Location], old: &str) -> Result<(), String> {
    let releases = releases(edited, places);
    let Some(release) = releases.values().find(|it| it.has_unknown_values()) else { return Ok(()) };
    let (project, settings) = (&release.project.project, release.project.settings());
    for file in discovery::files(&project.folder, settings).0 {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
        if !is_yaml || project.charts.iter().any(|it| file.starts_with(&it.source.path)) {
            continue;
        }
        let text = Text::of_file(
            &settings.read_file(&file, edited.documents.overlay()).unwrap_or_default(),
        );
        if let Some(offset) = language::may_set_key(&name, text.as_str(), old) {
            let (file, line) = (edited.documents.shown(&file), text.position(offset).line + 1);
            return Err(format!(
                "{file}:{line} may set `{old}` for {}, and is not read here",
                release.name
            ));
        }
    }
    Ok(())
}

/// Renders each release before and after.
fn prove(
    workspace: &Workspace,
    edited: &Workspace,
    places: &[Location],
    cancellation: &Cancellation,
) -> Result<(), String> {
    let after = releases(edited, places);
    for (id, release) in &releases(workspace, places) {
        let Ok((_, old)) = workspace.prepare_exactly(release, cancellation) else { continue };
        let change = match after.get(id).map(|it| edited.prepare_exactly(it, cancellation)) {
            Some(Ok((_, new))) => language::changed_output(&old, &new),
            Some(Err(failure)) => Some(failure.to_string()),
            None => Some("the release would be gone".to_owned()),
        };
        if let Some(change) = change {
            return Err(format!("for {}, {change}", release.name));
        }
    }
    Ok(())
}

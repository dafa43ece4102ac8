//! Choosing the release or the values files that a chart is checked and shown with.

use std::path::PathBuf;

use chartwright::Cancellation;
use chartwright::internal::real_path;
use lsp_types::request::{ExecuteCommand, Request};
use lsp_types::{
    CodeAction, CodeActionKind, Command, ExecuteCommandParams, TextDocumentPositionParams,
};
use serde::{Deserialize, Serialize};

use super::Answer;
use crate::server::Server;
use crate::workspace::{Choice, Release, Workspace};

pub(crate) const COMMAND: &str = "chartwright.choose";

/// Lists what can be chosen for the chart at the cursor.
pub(super) enum Releases {}

impl Request for Releases {
    type Params = TextDocumentPositionParams;
    type Result = Vec<Offer>;
    const METHOD: &str = "chartwright/releases";
}

#[derive(Serialize, Deserialize)]
pub(super) struct Offer {
    /// There is none for all releases together.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    label: String,
    chosen: bool,
}

/// With neither a release nor values, the choice is undone.
#[derive(Serialize, Deserialize)]
struct Argument {
    #[serde(flatten)]
    cursor: TextDocumentPositionParams,
    release: Option<String>,
    values: Option<Vec<PathBuf>>,
}

pub(super) fn list(
    server: &mut Server,
    cursor: TextDocumentPositionParams,
    _: &Cancellation,
) -> Answer<Releases> {
    Ok(offers(&server.workspace, &release_at(&server.workspace, &cursor)?))
}

fn offers(workspace: &Workspace, release: &Release) -> Vec<Offer> {
    let choice = workspace.choice_of(release);
    let all = Offer { id: None, label: "all releases".to_owned(), chosen: choice.is_none() };
    let offer = |it: Release| Offer {
        chosen: choice.as_ref() == Some(&it.id),
        id: Some(it.id),
        label: it.name,
    };
    [all]
        .into_iter()
        .chain(workspace.all_releases_of_chart(release).into_iter().map(offer))
        .collect()
}

/// The same as code actions, for editors that have no command for it.
pub(super) fn actions(
    workspace: &Workspace,
    cursor: &TextDocumentPositionParams,
) -> Vec<CodeAction> {
    let offers = release_at(workspace, cursor).map(|it| offers(workspace, &it)).unwrap_or_default();
    let action = |offer: &Offer| {
        let title = format!("Render with {}", offer.label);
        let argument = Argument { cursor: cursor.clone(), release: offer.id.clone(), values: None };
        let arguments = serde_json::to_value(argument).ok().map(|it| vec![it]);
        let command = Some(Command::new(title.clone(), COMMAND.to_owned(), arguments));
        CodeAction { title, kind: Some(CodeActionKind::SOURCE), command, ..Default::default() }
    };
    // "All releases" and the only one are the same.
    offers.iter().filter(|it| !it.chosen && offers.len() > 2).map(action).collect()
}

pub(super) fn execute(
    server: &mut Server,
    params: ExecuteCommandParams,
    _: &Cancellation,
) -> Answer<ExecuteCommand> {
    let argument = params.arguments.first().filter(|_| params.command == COMMAND);
    let argument =
        argument.ok_or_else(|| format!("the one command is {COMMAND}, with one argument"))?;
    let Argument { cursor, release: id, values } =
        Argument::deserialize(argument).map_err(|error| error.to_string())?;
    let workspace = &mut server.workspace;
    let release = release_at(workspace, &cursor)?;
    let is_offered =
        |id: &str| workspace.all_releases_of_chart(&release).iter().any(|it| it.id == id);
    let choice = match (id, values) {
        (Some(id), _) if is_offered(&id) => Choice::Release(id),
        (Some(_), _) => return Err("the chart has no such release".to_owned()),
        (None, Some(_)) if !release.spec.chart.path.is_dir() => {
            return Err("values files can be chosen only for a chart in a folder".to_owned());
        }
        (None, files) => {
            let folder = &release.project.project.folder;
            let files =
                Vec::from_iter(files.iter().flatten().map(|it| real_path(&folder.join(it))));
            if let Some(file) = files.iter().find(|it| workspace.documents.uri(it).is_none()) {
                return Err(format!("{} is not a file", file.display()));
            }
            Choice::Values(files)
        }
    };
    workspace.choose(&release, choice);
    server.findings.recheck_all();
    Ok(None)
}

pub(super) fn release_at(
    workspace: &Workspace,
    cursor: &TextDocumentPositionParams,
) -> Result<Release, String> {
    let document =
        workspace.documents.get(&cursor.text_document.uri).ok_or("the file is not open")?;
    let release = workspace.release_at(document, document.text.offset(cursor.position));
    release.ok_or_else(|| "no release reads this file".to_owned())
}

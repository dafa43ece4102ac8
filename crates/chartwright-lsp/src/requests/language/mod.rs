//! The requests that `language` answers, in the protocol's terms.

pub(super) mod branches;
pub(super) mod completion;
mod locations;
pub(super) mod navigation;
pub(super) mod rename;
pub(super) mod symbols;

use std::path::Path;

use chartwright::internal::{real_path, values_sources};
use chartwright::{Cancellation, Chart, ReleaseBuilder};
use chartwright_check::Checker;
use lsp_types::request::HoverRequest;
use lsp_types::{
    CompletionOptions, Hover, HoverContents, HoverParams, MarkupContent, MarkupKind, OneOf,
    RenameOptions, ServerCapabilities, TextDocumentPositionParams,
};

pub(crate) use self::locations::Unpacked;
use super::Answer;
use crate::documents::Document;
use crate::language::{self, Snapshot};
use crate::server::Server;
use crate::workspace::{Release, Workspace};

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

/// A cursor in a file, and the release that was chosen for it.
struct Subject {
    document: Document,
    cursor: usize,
    /// There is none for a library that no chart of the workspace uses.
    chosen: Option<Release>,
    checker: Checker,
    release: ReleaseBuilder,
    others: Vec<ReleaseBuilder>,
    /// The file's path in the release.
    path: String,
}

impl Subject {
    fn new(
        workspace: &Workspace,
        place: &TextDocumentPositionParams,
        cancellation: &Cancellation,
    ) -> Option<Subject> {
        let document = workspace.documents.get(&place.text_document.uri)?.clone();
        let cursor = document.text.offset(place.position);
        let chosen = workspace.release_at(&document, cursor);
        let (checker, release) = match &chosen {
            Some(release) => workspace.prepare(release, cancellation).ok()?,
            None => {
                let is_around =
                    |it: &Chart| document.path.starts_with(real_path(Path::new(it.path())));
                let library = workspace.local_charts().into_iter().find(is_around)?;
                (Checker::new(), library.release("release-name").cancellation(cancellation.clone()))
            }
        };
        let path = path_in(&release, &document.path);
        Some(Subject { document, cursor, chosen, checker, release, others: Vec::new(), path })
    }

    /// Adds the chart's other releases, which only some requests need.
    fn with_others(mut self, workspace: &Workspace, cancellation: &Cancellation) -> Subject {
        let Some(chosen) = &self.chosen else { return self };
        let all = workspace.all_releases_of_chart(chosen);
        let others = all.iter().filter(|it| it.id != chosen.id);
        self.others
            .extend(others.filter_map(|it| Some(workspace.prepare(it, cancellation).ok()?.1)));
        self
    }

    fn snapshot(&self) -> Snapshot<'_> {
        let Subject { document, checker, release, others, path, .. } = self;
        Snapshot { path, text: document.text.as_str(), release, checker, others }
    }
}

/// A release may know a file by way of a link.
fn path_in(release: &ReleaseBuilder, file: &Path) -> String {
    let sources = release.sources();
    let all = (0..)
        .map_while(|number| sources.get(number))
        .chain(values_sources(&sources).map(|it| it.1));
    let mut paths =
        all.map(|it| Path::new(it.path())).filter(|it| it.file_name() == file.file_name());
    paths.find(|it| real_path(it) == file).unwrap_or(file).display().to_string()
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
        let (range, text) = language::hover(&subject.snapshot(), subject.cursor)?;
        let range = Some(subject.document.text.range(range));
        Some(Hover { contents: HoverContents::Markup(markdown(text)), range })
    }))
}

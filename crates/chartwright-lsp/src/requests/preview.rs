//! What a file renders to, without secrets, and the source of each line.

use std::collections::HashMap;
use std::path::Path;

use chartwright::internal::{ReleaseBuilderInternals, origins_of_line, real_path};
use chartwright::trace::Trace;
use chartwright::{Cancellation, Origin, ReleaseBuilder, RenderedFile};
use chartwright_check::internal::as_installed;
use chartwright_yaml::secrets::{SecretValues, mask_yaml};
use lsp_types::notification::Notification;
use lsp_types::request::Request;
use lsp_types::{Location, TextDocumentPositionParams, Url};
use serde::{Deserialize, Serialize};

use super::{Answer, choice};
use crate::documents::{Documents, path_of};
use crate::server::Server;
use crate::text::Text;
use crate::workspace::is_template;

/// An editor is slow to show more.
const MOST_LINES: usize = 50_000;

pub(super) enum PreviewRequest {}

impl Request for PreviewRequest {
    type Params = TextDocumentPositionParams;
    type Result = Preview;
    const METHOD: &str = "chartwright/preview";
}

/// Sent after each change, once a preview has been asked for.
pub(crate) enum PreviewsChanged {}

impl Notification for PreviewsChanged {
    type Params = serde_json::Map<String, serde_json::Value>;
    const METHOD: &str = "chartwright/previewsChanged";
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Preview {
    text: String,
    /// One for each line of the text.
    lines: Vec<LineSources>,
}

#[derive(Default, Serialize, Deserialize)]
struct LineSources {
    #[serde(skip_serializing_if = "Option::is_none")]
    template: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Location>,
}

/// What keeps a file from rendering is shown in its place, since that is usual while typing.
pub(super) fn show(
    server: &mut Server,
    cursor: TextDocumentPositionParams,
    cancellation: &Cancellation,
) -> Answer<PreviewRequest> {
    server.has_previews = true;
    let (workspace, mut preview) = (&server.workspace, Preview::default());
    let file = path_of(&cursor.text_document.uri).map(|it| real_path(&it)).unwrap_or_default();
    let rendered = choice::release_at(workspace, &cursor).and_then(|release| {
        preview.comment(&format!("Release: {}", release.name));
        let prepared = workspace.prepare_exactly(&release, cancellation);
        let (checker, settings) = prepared.map_err(|failure| failure.to_string())?;
        // Random text would else change with every key that is typed.
        let settings = as_installed(&checker, &settings).quick_secrets().seed(0);
        preview.add_output(&settings, &file, &workspace.documents).map_err(|it| it.to_string())
    });
    if let Err(reason) = rendered {
        preview.comment(&workspace.documents.with_short_paths(&reason));
    }
    Ok(preview)
}

impl Preview {
    /// A template shows its own output, and any other file all manifests of its release.
    fn add_output(
        &mut self,
        settings: &ReleaseBuilder,
        file: &Path,
        documents: &Documents,
    ) -> chartwright::Result<()> {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let has_own_output = is_template(file) && !name.starts_with('_');
        let (mut outputs, mut trace) = settings.render_files_traced();
        if has_own_output && outputs.as_ref().is_err_and(|it| it.template().is_some()) {
            // The fault may be in another template.
            let alone =
                settings.clone().only_templates(move |it| it.ends_with(&format!("/{name}")));
            (outputs, trace) = alone.render_files_traced();
        }
        let is_shown = |output: &&RenderedFile| match has_own_output {
            true => {
                let source = trace.sources().get(output.source_number());
                source.is_some_and(|it| real_path(it.path().as_ref()) == file)
            }
            false => !output.is_notes() && !output.bytes().trim_ascii().is_empty(),
        };
        let (outputs, secrets) = (outputs?, settings.secret_values());
        let shown = Vec::from_iter(outputs.iter().filter(is_shown));
        if shown.iter().all(|it| it.bytes().trim_ascii().is_empty()) {
            self.comment("It prints nothing with these values.");
        }
        let mut places = Places { trace: &trace, documents, files: HashMap::new() };
        for output in &shown {
            if !has_own_output || shown.len() > 1 {
                self.push("---", LineSources::default());
                self.comment(&format!("Source: {}", output.name()));
            }
            self.add_file(output, &secrets, &mut places);
        }
        if self.lines.len() >= MOST_LINES {
            self.comment("The rest is too long to show.");
        }
        Ok(())
    }

    fn add_file(&mut self, output: &RenderedFile, secrets: &SecretValues, places: &mut Places<'_>) {
        let masked = mask_yaml(&String::from_utf8_lossy(output.bytes()));
        let lines = output.bytes().split_inclusive(|&byte| byte == b'\n').zip(masked.lines());
        let mut end = 0;
        for (line, text) in lines.take(MOST_LINES.saturating_sub(self.lines.len())) {
            end += line.len();
            let origins = origins_of_line(places.trace, output, end - line.len()..end);
            let [template, value] = origins.map(|origin| places.of(origin?));
            let text = secrets.find_known(text).mask(text.as_bytes(), 0..text.len());
            self.push(&text, LineSources { template, value });
        }
    }

    fn comment(&mut self, text: &str) {
        text.lines().for_each(|line| self.push(&format!("# {line}"), LineSources::default()));
    }

    /// A CR would start a line that has no sources.
    fn push(&mut self, line: &str, sources: LineSources) {
        self.text.extend(line.chars().map(|it| if it == '\r' { '␍' } else { it }).chain(['\n']));
        self.lines.push(sources);
    }
}

struct Places<'p> {
    trace: &'p Trace,
    documents: &'p Documents,
    files: HashMap<u32, Option<(Url, Text)>>,
}

impl Places<'_> {
    fn of(&mut self, origin: Origin) -> Option<Location> {
        let read = || self.documents.file(self.trace.sources().get(origin.source)?.path().as_ref());
        let (uri, text) = self.files.entry(origin.source).or_insert_with(read).as_ref()?;
        let offset = origin.offset as usize;
        Some(Location::new(uri.clone(), text.range(offset..offset)))
    }
}

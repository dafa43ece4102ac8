//! What the editor says has changed.

use chartwright::internal::real_path;
use lsp_types::notification::{
    DidChangeConfiguration, DidChangeTextDocument, DidChangeWatchedFiles,
    DidChangeWorkspaceFolders, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
    Notification,
};
use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem};
use serde_json::Value;

use crate::documents::{Document, path_of};
use crate::server::Server;
use crate::text::Text;
use crate::workspace::{Options, Pass, Reach};

/// One that is unknown or malformed is dropped, since there is no way to answer it.
pub(crate) fn take(server: &mut Server, notification: lsp_server::Notification) -> Option<()> {
    fn read<N: Notification>(params: Value) -> Option<N::Params> {
        serde_json::from_value(params).ok()
    }
    let lsp_server::Notification { method, params } = notification;
    match method.as_str() {
        DidOpenTextDocument::METHOD => {
            server.open(read::<DidOpenTextDocument>(params)?.text_document)?;
        }
        DidChangeTextDocument::METHOD => server.change(read::<DidChangeTextDocument>(params)?)?,
        DidCloseTextDocument::METHOD => {
            server.workspace.close(&read::<DidCloseTextDocument>(params)?.text_document.uri);
            server.findings.recheck_all();
        }
        // These also bring in what is not watched, such as the cache.
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => server.start_over(),
        DidChangeConfiguration::METHOD => {
            let mut settings = read::<DidChangeConfiguration>(params)?.settings;
            server.configure(settings.get_mut("chartwright")?.take());
        }
        DidChangeWorkspaceFolders::METHOD => {
            let event = read::<DidChangeWorkspaceFolders>(params)?.event;
            event.removed.iter().for_each(|it| server.workspace.documents.remove_folder(&it.uri));
            event.added.iter().for_each(|it| server.workspace.documents.add_folder(&it.uri));
            server.start_over();
        }
        _ => {}
    }
    Some(())
}

impl Server {
    fn open(&mut self, item: TextDocumentItem) -> Option<()> {
        let path = real_path(&path_of(&item.uri)?);
        let text = Text::new(&item.text);
        self.update(Document { uri: item.uri, path, version: item.version, text }, Pass::Full);
        Some(())
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) -> Option<()> {
        let old = self.workspace.documents.get(&params.text_document.uri)?.clone();
        let text = params.content_changes.iter().fold(old.text, |text, it| text.changed(it));
        self.update(Document { version: params.text_document.version, text, ..old }, Pass::Errors);
        Some(())
    }

    fn update(&mut self, document: Document, from: Pass) {
        self.findings.recheck(&document.path, from);
        if self.workspace.update(document) == Reach::Project {
            self.findings.recheck_all();
        }
    }

    fn start_over(&mut self) {
        self.workspace.forget_all();
        self.findings.recheck_all();
    }

    /// Takes the editor's settings. Those with a mistake leave the last ones in force.
    pub fn configure(&mut self, settings: Value) {
        match Options::read(settings) {
            Ok(options) => {
                self.workspace.set_options(options);
                self.findings.recheck_all();
            }
            Err(error) => self.client.show_error(format!("chartwright's settings: {error}")),
        }
    }
}

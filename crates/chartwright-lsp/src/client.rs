//! Messages to the editor.

use std::sync::Arc;

use lsp_server::{Connection, Message};
use lsp_types::notification::{Notification, ShowMessage};
use lsp_types::request::{Request, SemanticTokensRefresh};
use lsp_types::{ClientCapabilities, MessageType, ShowMessageParams};

pub(crate) struct Client {
    connection: Arc<Connection>,
    capabilities: ClientCapabilities,
    last_request: i32,
}

impl Client {
    pub fn new(connection: Arc<Connection>, capabilities: ClientCapabilities) -> Client {
        Client { connection, capabilities, last_request: 0 }
    }

    /// If the editor is gone, the inbox says so next.
    pub fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.to_owned(), params));
    }

    /// Makes the editor ask again for the marks on branches, which it does by itself only for the
    /// file that is edited.
    pub fn refresh_marks(&mut self) {
        let tokens =
            self.capabilities.workspace.as_ref().and_then(|it| it.semantic_tokens.as_ref());
        if tokens.is_some_and(|it| it.refresh_support == Some(true)) {
            self.last_request = self.last_request.wrapping_add(1);
            let method = SemanticTokensRefresh::METHOD.to_owned();
            self.send(lsp_server::Request::new(self.last_request.into(), method, ()));
        }
    }

    pub fn show_error(&self, message: String) {
        self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::ERROR, message });
    }
}

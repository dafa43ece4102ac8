//! Messages to the editor.

use std::sync::Arc;

use lsp_server::{Connection, Message};
use lsp_types::notification::{Notification, ShowMessage};
use lsp_types::{ClientCapabilities, MessageType, ShowMessageParams};

pub(crate) struct Client {
    pub connection: Arc<Connection>,
    #[allow(dead_code)]
    pub capabilities: ClientCapabilities,
}

impl Client {
    /// If the editor is gone, the inbox says so next.
    pub fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.to_owned(), params));
    }

    pub fn show_error(&self, message: String) {
        self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::ERROR, message });
    }
}

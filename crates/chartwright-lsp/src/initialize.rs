//! The first exchange: what the editor has open, and what the server can do.

use std::io;
use std::sync::Arc;

use lsp_server::{Connection, ErrorCode, Response};
use lsp_types::{
    CodeActionKind, CodeActionOptions, ExecuteCommandOptions, InitializeParams, InitializeResult,
    OneOf, ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
};

use crate::Config;
use crate::client::Client;
use crate::inbox::Inbox;
use crate::server::Server;
use crate::workspace::Workspace;

pub(crate) fn start(connection: Connection, config: Config) -> io::Result<Server> {
    let (id, params) = connection.initialize_start().map_err(io::Error::other)?;
    let params: InitializeParams = serde_json::from_value(params).inspect_err(|error| {
        let code = ErrorCode::InvalidParams as i32;
        _ = connection.sender.send(Response::new_err(id.clone(), code, error.to_string()).into());
    })?;
    let mut workspace = Workspace::new(config);
    #[expect(deprecated, reason = "an editor without folders gives only a root")]
    let root = params.root_uri;
    let folders = params.workspace_folders.into_iter().flatten().map(|it| it.uri);
    folders.chain(root).for_each(|uri| workspace.documents.add_folder(&uri));

    let connection = Arc::new(connection);
    let client = Client::new(connection.clone(), params.capabilities);
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    let server_info = Some(ServerInfo { name: "chartwright".to_owned(), version });
    client
        .send(Response::new_ok(id, InitializeResult { capabilities: capabilities(), server_info }));

    let mut server = Server::new(client, Inbox::open(connection)?, workspace);
    server.configure(params.initialization_options.unwrap_or_default());
    Ok(server)
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, CodeActionKind::SOURCE]),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(actions.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: vec![crate::requests::CHOOSE_COMMAND.to_owned()],
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..crate::requests::language::capabilities()
    }
}

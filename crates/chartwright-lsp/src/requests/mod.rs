//! Hands each request to the function that answers it.

mod choice;
mod code_actions;
pub(crate) mod language;
mod preview;

use chartwright::Cancellation;
use lsp_server::{ErrorCode, Response};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, ExecuteCommand, GotoDefinition,
    HoverRequest, PrepareRenameRequest, References, Rename, Request, SemanticTokensFullRequest,
    WorkspaceSymbolRequest,
};

pub(crate) use self::choice::COMMAND as CHOOSE_COMMAND;
use self::choice::Releases;
use self::language::{branches, completion, navigation, rename, symbols};
use self::preview::PreviewRequest;
pub(crate) use self::preview::PreviewsChanged;
use crate::server::Server;

/// A result, or what to tell the user.
pub(crate) type Answer<R> = Result<<R as Request>::Result, String>;

/// A function that answers a request, and stops rendering when that is cancelled.
type Handler<R> = fn(&mut Server, <R as Request>::Params, &Cancellation) -> Answer<R>;

struct Call<'c> {
    server: &'c mut Server,
    request: lsp_server::Request,
    cancellation: &'c Cancellation,
}

pub(crate) fn answer(
    server: &mut Server,
    request: lsp_server::Request,
    cancellation: &Cancellation,
) -> Response {
    let call = Call { server, request, cancellation };
    match call.request.method.as_str() {
        CodeActionRequest::METHOD => call.to::<CodeActionRequest>(code_actions::list),
        ExecuteCommand::METHOD => call.to::<ExecuteCommand>(choice::execute),
        Releases::METHOD => call.to::<Releases>(choice::list),
        PreviewRequest::METHOD => call.to::<PreviewRequest>(preview::show),
        HoverRequest::METHOD => call.to::<HoverRequest>(language::hover),
        Completion::METHOD => call.to::<Completion>(completion::list),
        GotoDefinition::METHOD => call.to::<GotoDefinition>(navigation::definition),
        References::METHOD => call.to::<References>(navigation::references),
        PrepareRenameRequest::METHOD => call.to::<PrepareRenameRequest>(rename::prepare),
        Rename::METHOD => call.to::<Rename>(rename::rename),
        DocumentSymbolRequest::METHOD => call.to::<DocumentSymbolRequest>(symbols::of_file),
        WorkspaceSymbolRequest::METHOD => call.to::<WorkspaceSymbolRequest>(symbols::of_workspace),
        SemanticTokensFullRequest::METHOD => call.to::<SemanticTokensFullRequest>(branches::tokens),
        method => {
            let (code, message) = (ErrorCode::MethodNotFound, format!("unknown method {method}"));
            Response::new_err(call.request.id, code as i32, message)
        }
    }
}

impl Call<'_> {
    fn to<R: Request>(self, handler: Handler<R>) -> Response {
        let lsp_server::Request { id, params, .. } = self.request;
        match serde_json::from_value(params).map(|it| handler(self.server, it, self.cancellation)) {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err(message)) => Response::new_err(id, ErrorCode::RequestFailed as i32, message),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }
}

//! The main loop: messages first, then checks, then a look at the disk.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use chartwright::Cancellation;
use lsp_server::{ErrorCode, Message, Request, Response};
use lsp_types::notification::{Exit, Notification};
use lsp_types::request::{Request as _, Shutdown};

use crate::client::Client;
use crate::findings::Findings;
use crate::inbox::Inbox;
use crate::workspace::Workspace;
use crate::{notifications, requests};

/// Not every editor tells of changes on disk, so the files in use are looked at this often.
const DISK_INTERVAL: Duration = Duration::from_secs(1);
/// With very many files that is done less often, and takes one part in this many of the time.
const IDLE_FACTOR: u32 = 100;

const INTERNAL_ERROR: &str =
    "chartwright has a bug, and skipped some work. The server's log says where: please report it";

pub(crate) struct Server {
    pub client: Client,
    pub workspace: Workspace,
    pub findings: Findings,
    /// Whether the editor has asked for one, and so wants to hear of changes.
    pub has_previews: bool,
    pub unpacked: requests::language::Unpacked,
    inbox: Inbox,
    is_shut_down: bool,
    has_reported_bug: bool,
}

impl Server {
    pub fn new(client: Client, inbox: Inbox, workspace: Workspace) -> Server {
        let (findings, unpacked) = Default::default();
        Server {
            client,
            workspace,
            findings,
            unpacked,
            inbox,
            has_previews: false,
            is_shut_down: false,
            has_reported_bug: false,
        }
    }

    pub fn run(mut self) -> io::Result<()> {
        let mut next_look = Instant::now();
        loop {
            let cancellation = self.inbox.until_next_message();
            let has_work = self.findings.has_work() && !self.is_shut_down;
            let until_disk = next_look.saturating_duration_since(Instant::now());
            match self.inbox.next(if has_work { Duration::ZERO } else { until_disk }) {
                Ok(Message::Request(request)) => self.answer(request),
                Ok(Message::Notification(it)) if it.method == Exit::METHOD => break,
                Ok(Message::Notification(it)) => _ = self.guarded(|me| notifications::take(me, it)),
                Ok(Message::Response(_)) => {}
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) if has_work => self.check_next(&cancellation),
                Err(RecvTimeoutError::Timeout) => {
                    let started = Instant::now();
                    self.guarded(Server::look_at_disk);
                    next_look = started + DISK_INTERVAL.max(started.elapsed() * IDLE_FACTOR);
                    self.guarded(|me| me.renew_surveys(&cancellation));
                }
            }
        }
        let left_early = || io::Error::other("the editor left without asking for `shutdown`");
        self.is_shut_down.then_some(()).ok_or_else(left_early)
    }

    fn answer(&mut self, request: Request) {
        let (id, cancellation) = (request.id.clone(), self.inbox.cancellation_of(&request.id));
        let error = |code: ErrorCode, text: &str| {
            Response::new_err(id.clone(), code as i32, text.to_owned())
        };
        let response = if self.is_shut_down {
            Some(error(ErrorCode::InvalidRequest, "the server is shut down"))
        } else if request.method == Shutdown::METHOD {
            self.is_shut_down = true;
            Some(Response::new_ok(id.clone(), ()))
        } else if cancellation.is_cancelled() {
            None
        } else {
            let response = self.guarded(|me| requests::answer(me, request, &cancellation));
            let response =
                response.unwrap_or_else(|| error(ErrorCode::InternalError, INTERNAL_ERROR));
            // What a cancelled render leaves is no answer.
            Some(response).filter(|_| !cancellation.is_cancelled())
        };
        self.inbox.forget(&id);
        self.client
            .send(response.unwrap_or_else(|| error(ErrorCode::RequestCanceled, "cancelled")));
    }

    fn check_next(&mut self, cancellation: &Cancellation) {
        self.guarded(|me| me.findings.check_next(&me.workspace, cancellation));
        self.guarded(Server::publish_when_due);
    }

    /// Does all the checks that wait.
    pub fn finish_checks(&mut self, cancellation: &Cancellation) {
        while self.findings.has_work() && !cancellation.is_cancelled() {
            self.check_next(cancellation);
        }
    }

    fn publish_when_due(&mut self) {
        if !self.findings.is_due() {
            return;
        }
        self.findings.publish(&self.workspace, &self.client);
        // Once for each change, and only now, so that what the editor then asks delays no error.
        if self.findings.take_change() {
            self.client.refresh_marks();
            if self.has_previews {
                self.client.notify::<requests::PreviewsChanged>(Default::default());
            }
        }
    }

    fn look_at_disk(&mut self) {
        if self.workspace.forget_changed_files() {
            self.findings.recheck_all();
        }
    }

    fn renew_surveys(&mut self, cancellation: &Cancellation) {
        if self.workspace.renew_old_surveys(cancellation) {
            self.findings.recheck_all();
        }
    }

    /// A panic costs only the work in which it happens. The standard hook has logged it.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Server) -> T) -> Option<T> {
        let result = catch_unwind(AssertUnwindSafe(|| work(self))).ok();
        if result.is_none() {
            self.workspace.forget_all();
            if !std::mem::replace(&mut self.has_reported_bug, true) {
                self.client.show_error(INTERNAL_ERROR.to_owned());
            }
        }
        result
    }
}

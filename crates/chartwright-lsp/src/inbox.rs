//! Reads the editor's messages while the server works, and cancels the work that they make stale.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use chartwright::Cancellation;
use lsp_server::{Connection, Message, RequestId};
use lsp_types::notification::{Cancel, DidChangeTextDocument, Exit, Notification};
use lsp_types::request::{Request, Shutdown};

/// An answer about an older text is still of use, but one that is this late is not waited for: the
/// edit may be the cure of a template that never ends.
const PATIENCE: Duration = Duration::from_millis(500);

pub(crate) struct Inbox {
    messages: Receiver<Message>,
    work: Arc<Mutex<Work>>,
}

#[derive(Default)]
struct Work {
    /// Ends with the next message.
    background: Cancellation,
    /// Those that have no answer yet, with the time at which they came.
    requests: HashMap<RequestId, (Cancellation, Instant)>,
}

impl Inbox {
    pub fn open(connection: Arc<Connection>) -> io::Result<Inbox> {
        let (sender, messages) = mpsc::channel();
        let work = Arc::<Mutex<Work>>::default();
        let shared = work.clone();
        thread::Builder::new().name("inbox".into()).spawn(move || {
            for message in &connection.receiver {
                let is_last =
                    matches!(&message, Message::Notification(it) if it.method == Exit::METHOD);
                // Under the lock, so that no work starts between the cancellation and the message.
                let mut work = lock(&shared);
                work.note(&message);
                if sender.send(message).is_err() || is_last {
                    break;
                }
            }
            drop(sender);
            lock(&shared).cancel_all();
        })?;
        Ok(Inbox { messages, work })
    }

    pub fn next(&self, wait: Duration) -> Result<Message, RecvTimeoutError> {
        self.messages.recv_timeout(wait)
    }

    /// For work that no request waits for. Take it before seeing that no message waits.
    pub fn until_next_message(&self) -> Cancellation {
        let mut work = lock(&self.work);
        work.background = Cancellation::new();
        work.background.clone()
    }

    pub fn cancellation_of(&self, request: &RequestId) -> Cancellation {
        lock(&self.work).requests.get(request).map(|it| it.0.clone()).unwrap_or_default()
    }

    pub fn forget(&self, request: &RequestId) {
        lock(&self.work).requests.remove(request);
    }
}

impl Work {
    fn note(&mut self, message: &Message) {
        match message {
            Message::Request(request) if request.method == Shutdown::METHOD => self.cancel_all(),
            Message::Request(request) => {
                self.requests.insert(request.id.clone(), (Cancellation::new(), Instant::now()));
            }
            Message::Notification(it) if it.method == Cancel::METHOD => {
                let id = it.params.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
                id.and_then(|id| self.requests.get(&id)).inspect(|it| it.0.cancel());
            }
            Message::Notification(it) if it.method == DidChangeTextDocument::METHOD => {
                let late = self.requests.values().filter(|it| it.1.elapsed() > PATIENCE);
                late.for_each(|it| it.0.cancel());
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
        self.background.cancel();
    }

    fn cancel_all(&self) {
        self.background.cancel();
        self.requests.values().for_each(|it| it.0.cancel());
    }
}

fn lock(work: &Mutex<Work>) -> MutexGuard<'_, Work> {
    work.lock().unwrap_or_else(PoisonError::into_inner)
}

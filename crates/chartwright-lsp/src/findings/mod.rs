//! The findings of all that is open, and what the editor shows of them.

mod convert;
mod queue;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use chartwright::Cancellation;
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use self::convert::Converter;
pub(crate) use self::convert::Finding;
use self::queue::Queue;
use crate::client::Client;
use crate::workspace::{Pass, Subject, Workspace};

/// The findings of several releases are published together, unless they take longer than this.
const LONGEST_DELAY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Findings {
    queue: Queue,
    /// By the id of each.
    by_subject: BTreeMap<String, (Subject, Vec<Finding>)>,
    published: BTreeMap<Url, Published>,
    /// When the findings that the editor does not have yet must be sent.
    due: Option<Instant>,
    /// Whether anything has changed since that was last asked.
    has_changed: bool,
}

/// What the editor shows for a file.
#[derive(Clone, Default, PartialEq)]
struct Published {
    /// The last version of an open file for which all checks were done.
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

impl Findings {
    pub fn recheck(&mut self, file: &Path, from: Pass) {
        self.queue.add_file(file, from);
        self.has_changed = true;
    }

    pub fn recheck_all(&mut self) {
        self.queue.add_all();
        self.has_changed = true;
    }

    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub fn has_work(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Does one task. If that is cancelled it stays in the queue, and if it panics it does not.
    pub fn check_next(&mut self, workspace: &Workspace, cancellation: &Cancellation) {
        let was_due = self.due;
        self.due.get_or_insert(Instant::now() + LONGEST_DELAY);
        if let Some(ids) = self.queue.plan(workspace) {
            self.by_subject.retain(|id, _| ids.contains(id));
        }
        let Some(task) = self.queue.take_next() else { return };
        // Taken out first, so that a panic leaves no findings of an older text.
        let earlier = self.by_subject.remove(&task.id);
        let checked = workspace.check(&task.subject, task.pass, cancellation);
        if cancellation.is_cancelled() {
            self.by_subject.extend(earlier.map(|it| (task.id.clone(), it)));
            self.due = was_due;
            return self.queue.put_back(task);
        }
        let mut found = Converter::new(&workspace.documents, task.subject.home()).all(&checked);
        if task.pass == Pass::Errors {
            found.retain(|it| it.is_of_first_pass);
            found.extend(earlier.into_iter().flat_map(|it| it.1).filter(|it| !it.is_of_first_pass));
            if !self.queue.is_in_first_pass() {
                self.due = Some(Instant::now());
            }
        }
        self.by_subject.insert(task.id, (task.subject, found));
    }

    /// Each finding once, however many subjects have it, with the first of them.
    pub fn distinct(&self) -> impl Iterator<Item = (&Subject, &Finding)> {
        let mut seen = BTreeSet::new();
        let all = self.by_subject.values();
        let all = all.flat_map(|(subject, found)| found.iter().map(move |it| (subject, it)));
        all.filter(move |(_, it)| seen.insert((&it.uri, it.shown.range.start, &it.shown.message)))
    }

    pub fn is_due(&self) -> bool {
        self.due.is_some_and(|due| due <= Instant::now() || !self.has_work())
    }

    /// A file gets its findings when they change. An open one also gets them, with its version,
    /// when all checks after an edit are done.
    pub fn publish(&mut self, workspace: &Workspace, client: &Client) {
        self.due = None;
        let is_done = !self.has_work();
        let mut files = BTreeMap::from_iter(
            self.published.keys().map(|uri| (uri.clone(), Published::default())),
        );
        for (_, finding) in self.distinct() {
            files.entry(finding.uri.clone()).or_default().diagnostics.push(finding.shown.clone());
        }
        for document in workspace.documents.all() {
            let known = self.published.get(&document.uri).and_then(|it| it.version);
            let version = if is_done { Some(document.version) } else { known };
            files.entry(document.uri.clone()).or_default().version = version;
        }
        let nothing = Published::default();
        let is_new =
            |(uri, now): &(&Url, &Published)| self.published.get(uri).unwrap_or(&nothing) != *now;
        let mut news = Vec::from_iter(files.iter().filter(is_new));
        // Open files come last, so that their version tells that all findings have been sent.
        news.sort_by_key(|(_, now)| now.version);
        for (uri, Published { version, diagnostics }) in news {
            let version = version.filter(|_| is_done);
            let params = PublishDiagnosticsParams::new(uri.clone(), diagnostics.clone(), version);
            client.notify::<PublishDiagnostics>(params);
        }
        files.retain(|_, it| *it != nothing);
        self.published = files;
    }
}

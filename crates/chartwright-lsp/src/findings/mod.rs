//! The findings of all that is open: what has to be checked again, and what the editor shows.

mod convert;

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use chartwright::Cancellation;
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use self::convert::Converter;
pub(crate) use self::convert::Finding;
use crate::client::Client;
use crate::workspace::{Checked, Subject, Workspace};

/// The findings of several releases are published together, unless they take longer than this.
const LONGEST_DELAY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Findings {
    /// The open files whose subjects are not yet in the queue.
    edited: Vec<PathBuf>,
    is_all_stale: bool,
    /// With their ids. Those of the file that was edited last come first.
    queue: VecDeque<(String, Subject)>,
    by_subject: BTreeMap<String, Vec<Finding>>,
    /// What the editor shows, with the version of the file that it was sent for.
    published: BTreeMap<Url, (Option<i32>, Vec<Diagnostic>)>,
    has_news: bool,
    unpublished_since: Option<Instant>,
}

impl Findings {
    pub fn recheck(&mut self, file: &Path) {
        self.edited.retain(|known| known != file);
        self.edited.push(file.to_owned());
    }

    pub fn recheck_all(&mut self) {
        self.is_all_stale = true;
    }

    pub fn has_work(&self) -> bool {
        self.is_all_stale || !self.edited.is_empty() || !self.queue.is_empty()
    }

    /// Checks one subject. If that is cancelled it stays in the queue, and if it panics it does not.
    pub fn check_next(&mut self, workspace: &Workspace, cancellation: &Cancellation) {
        self.unpublished_since.get_or_insert_with(Instant::now);
        let had_news = std::mem::replace(&mut self.has_news, true);
        self.plan(workspace);
        let Some((id, subject)) = self.queue.pop_front() else { return };
        let earlier = self.by_subject.remove(&id);
        let checked = workspace.check(&subject, cancellation);
        if cancellation.is_cancelled() {
            self.by_subject.extend(earlier.map(|it| (id.clone(), it)));
            self.has_news = had_news;
            return self.queue.push_front((id, subject));
        }
        let mut converter = Converter::new(&workspace.documents, subject.home());
        let found = match checked {
            Checked::Report(report) => {
                report.diagnostics().iter().filter_map(|it| converter.finding(it)).collect()
            }
            Checked::Suite(faults) => {
                faults.iter().filter_map(|it| converter.suite_fault(it)).collect()
            }
        };
        self.by_subject.insert(id, found);
    }

    fn plan(&mut self, workspace: &Workspace) {
        let mut edited = take(&mut self.edited);
        edited.retain(|file| workspace.documents.at(file).is_some());
        if take(&mut self.is_all_stale) {
            self.queue.clear();
            for document in workspace.documents.all() {
                self.put_first(workspace.subjects_of(&document.path));
            }
            let wanted = HashSet::<_>::from_iter(self.queue.iter().map(|(id, _)| id));
            self.by_subject.retain(|id, _| wanted.contains(id));
        }
        for file in edited {
            self.put_first(workspace.subjects_of(&file));
        }
    }

    fn put_first(&mut self, subjects: Vec<Subject>) {
        let mut queue = VecDeque::from_iter(subjects.into_iter().map(|it| (it.id(), it)));
        queue.append(&mut self.queue);
        let mut seen = HashSet::new();
        queue.retain(|(id, _)| seen.insert(id.clone()));
        self.queue = queue;
    }

    /// Each finding once, however many releases have it.
    pub fn in_file<'f>(&'f self, uri: &'f Url) -> impl Iterator<Item = &'f Finding> {
        self.distinct().filter(move |it| it.uri == *uri)
    }

    fn distinct(&self) -> impl Iterator<Item = &Finding> {
        let mut seen = BTreeSet::new();
        let all = self.by_subject.values().flatten();
        all.filter(move |it| seen.insert((&it.uri, it.shown.range.start, &it.shown.message)))
    }

    pub fn is_due(&self) -> bool {
        let is_late = self.unpublished_since.is_some_and(|it| it.elapsed() > LONGEST_DELAY);
        self.has_news && (is_late || !self.has_work())
    }

    /// An open file gets its findings after each edit, and another only when they change.
    pub fn publish(&mut self, workspace: &Workspace, client: &Client) {
        self.has_news = false;
        self.unpublished_since = None;
        let mut files = BTreeMap::<Url, (Option<i32>, Vec<Diagnostic>)>::new();
        for finding in self.distinct() {
            files.entry(finding.uri.clone()).or_default().1.push(finding.shown.clone());
        }
        for document in workspace.documents.all().filter(|_| !self.has_work()) {
            files.entry(document.uri.clone()).or_default().0 = Some(document.version);
        }
        let cleared = self.published.iter().filter(|it| !files.contains_key(it.0));
        let cleared = cleared.map(|(uri, _)| (uri.clone(), Default::default()));
        let changed = files.iter().filter(|&(uri, now)| self.published.get(uri) != Some(now));
        let mut news =
            Vec::from_iter(cleared.chain(changed.map(|it| (it.0.clone(), it.1.clone()))));
        // Open files come last, so that their version tells that all findings have been sent.
        news.sort_by_key(|(_, (version, _))| *version);
        for (uri, (version, diagnostics)) in news {
            let params = PublishDiagnosticsParams { uri, diagnostics, version };
            client.notify::<PublishDiagnostics>(params);
        }
        self.published = files;
    }
}

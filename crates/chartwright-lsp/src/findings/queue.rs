//! What has to be checked, and in which order.

use std::collections::{HashSet, VecDeque};
use std::mem::take;
use std::path::{Path, PathBuf};

use crate::workspace::{Pass, Subject, Workspace};

#[derive(Clone)]
pub(super) struct Task {
    pub pass: Pass,
    pub id: String,
    pub subject: Subject,
}

#[derive(Default)]
pub(super) struct Queue {
    /// The open files whose subjects have no tasks yet, with the pass that they start with.
    files: Vec<(PathBuf, Pass)>,
    is_all_stale: bool,
    /// By their pass, and then those of the file that was edited last come first.
    tasks: VecDeque<Task>,
}

impl Queue {
    pub fn add_file(&mut self, file: &Path, from: Pass) {
        self.files.retain(|(known, _)| known != file);
        self.files.push((file.to_owned(), from));
    }

    pub fn add_all(&mut self) {
        self.is_all_stale = true;
    }

    pub fn is_empty(&self) -> bool {
        !self.is_all_stale && self.files.is_empty() && self.tasks.is_empty()
    }

    pub fn is_in_first_pass(&self) -> bool {
        self.tasks.front().is_some_and(|it| it.pass == Pass::Errors)
    }

    /// Makes the tasks. If all was stale, it gives the ids of all subjects that there are now.
    pub fn plan(&mut self, workspace: &Workspace) -> Option<HashSet<String>> {
        let mut files = take(&mut self.files);
        files.retain(|(file, _)| workspace.documents.at(file).is_some());
        let is_all_stale = take(&mut self.is_all_stale);
        if is_all_stale {
            self.tasks.clear();
            files.splice(..0, workspace.documents.all().map(|it| (it.path.clone(), Pass::Full)));
        } else if files.is_empty() {
            return None;
        }
        for (file, from) in files {
            for subject in workspace.subjects_of(&file).into_iter().rev() {
                let task = Task { pass: Pass::Full, id: subject.id(), subject };
                if from == Pass::Errors && matches!(task.subject, Subject::Release(_)) {
                    self.put_back(Task { pass: Pass::Errors, ..task.clone() });
                }
                self.put_back(task);
            }
        }
        let mut seen = HashSet::new();
        self.tasks.retain(|it| seen.insert((it.pass, it.id.clone())));
        self.tasks.make_contiguous().sort_by_key(|it| it.pass);
        is_all_stale.then(|| seen.into_iter().map(|(_, id)| id).collect())
    }

    pub fn take_next(&mut self) -> Option<Task> {
        self.tasks.pop_front()
    }

    pub fn put_back(&mut self, task: Task) {
        self.tasks.push_front(task);
    }
}

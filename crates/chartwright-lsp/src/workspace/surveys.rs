//! What the charts of a project install for each other. Reading that loads them all, so it is kept
//! when the project is loaded again, and is brought up to date when there is nothing else to do.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use chartwright::Cancellation;
use chartwright_check::repository::Repository;
use chartwright_project::Found;

use super::prepare::stop_with;
use super::{OpenProject, Workspace};

#[derive(Default)]
pub(super) struct Survey {
    /// The repository that took it.
    taken_by: RefCell<Option<Repository>>,
    is_old: Cell<bool>,
}

impl Survey {
    pub fn lend_to(&self, repository: &mut Repository) {
        self.taken_by.borrow().iter().for_each(|it| repository.share_survey(it));
    }
}

impl Workspace {
    /// For a project that is being loaded.
    pub(super) fn kept_survey(&self, folder: &Path) -> Rc<Survey> {
        let survey = self.surveys.borrow_mut().entry(folder.to_owned()).or_default().clone();
        survey.is_old.set(true);
        survey
    }

    /// The settings to check with. The first check of a project waits for its survey.
    pub(super) fn surveyed(&self, open: &OpenProject, cancellation: &Cancellation) -> Repository {
        if open.survey.taken_by.borrow().is_none() {
            self.survey(open, cancellation);
        }
        open.cancelled_by(cancellation)
    }

    /// Says whether there were any.
    pub fn renew_old_surveys(&self, cancellation: &Cancellation) -> bool {
        let mut old = Vec::from_iter(self.projects.borrow().values().cloned());
        old.retain(|it| it.survey.is_old.get() && it.survey.taken_by.borrow().is_some());
        old.iter().filter(|open| self.survey(open, cancellation)).count() > 0
    }

    /// Says whether it came to the end.
    fn survey(&self, open: &OpenProject, cancellation: &Cancellation) -> bool {
        let mut repository = open.repository.clone();
        stop_with(&mut repository, cancellation);
        let inputs = self.inputs_with(open.settings(), self.documents.overlay());
        let inputs = inputs.cancelled_by(cancellation);
        // If the survey panics, an empty one stays, so that it is not tried again for each check.
        let mut nothing = open.project.clone();
        nothing.found = Found::default();
        repository.survey(&nothing, &inputs);
        let earlier = open.survey.taken_by.replace(Some(repository.clone()));
        open.survey.is_old.set(false);

        repository.survey(&open.project, &inputs);
        let is_cut_short = cancellation.is_cancelled();
        open.survey.taken_by.replace(if is_cut_short { earlier } else { Some(repository) });
        open.survey.is_old.set(is_cut_short);
        !is_cut_short
    }
}

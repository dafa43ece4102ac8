//! The projects, charts and releases that the open files belong to. All of it is loaded on first
//! need, and kept until a file that it was made from changes.

mod charts;
mod inputs;
mod layout;
mod membership;
mod options;
mod prepare;
mod projects;
mod releases;
mod stamps;
mod subjects;
mod surveys;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use chartwright_project::Settings;
use lsp_types::Url;

use self::charts::Charts;
pub(crate) use self::inputs::NOT_FETCHED;
pub(crate) use self::layout::is_template;
pub(crate) use self::options::Options;
use self::projects::OpenProject;
pub(crate) use self::releases::{Choice, Release};
pub(crate) use self::subjects::{Checked, Pass, Subject};
use self::surveys::Survey;
use crate::Config;
use crate::documents::{Document, Documents};

#[derive(Default)]
pub(crate) struct Workspace {
    pub documents: Documents,
    config: Config,
    options: Options,
    /// By the real path of a chart, or the reference to a remote one.
    choices: HashMap<PathBuf, Choice>,
    /// By their folders.
    projects: RefCell<HashMap<PathBuf, Rc<OpenProject>>>,
    /// By the same.
    surveys: RefCell<HashMap<PathBuf, Rc<Survey>>>,
    charts: Charts,
    /// The releases that each open file declared when it last parsed.
    last_declared: HashMap<PathBuf, Vec<Release>>,
}

/// How far an edit reaches.
#[derive(PartialEq)]
pub(crate) enum Reach {
    ItsReleases,
    /// There may be other releases now.
    Project,
}

impl Workspace {
    pub fn new(config: Config) -> Workspace {
        Workspace { config, ..Workspace::default() }
    }

    pub fn set_options(&mut self, options: Options) {
        self.options = options;
        self.projects.get_mut().clear();
    }

    /// Takes a file that was opened or edited.
    pub fn update(&mut self, document: Document) -> Reach {
        let (file, text) = (&document.path, document.text.as_str());
        let is_same = self.documents.file(file).is_some_and(|(_, old)| old.as_str() == text);
        let may_declare = !is_same && self.may_declare_releases(file, text);
        if may_declare {
            self.remember_releases(file);
            self.projects.get_mut().retain(|folder, _| !file.starts_with(folder));
        }
        if !is_same {
            self.charts.update(file, text.as_bytes());
        }
        self.documents.insert(document);
        if may_declare { Reach::Project } else { Reach::ItsReleases }
    }

    fn may_declare_releases(&self, file: &Path, text: &str) -> bool {
        let is_named = |name| file.ends_with(name);
        let is_manifest =
            || layout::is_yaml(file) && text.contains("kind:") && layout::own_chart(file).is_none();
        [Settings::FILE, layout::METADATA].into_iter().any(is_named)
            || self.projects.borrow().values().any(|it| it.declarations.contains(file))
            || is_manifest()
    }

    /// Only from a project that is loaded, so that a burst of edits loads none.
    fn remember_releases(&mut self, file: &Path) {
        if self.projects.borrow().values().any(|it| it.declarations.contains(file)) {
            let releases = Some(self.releases_of(file)).filter(|it| !it.is_empty());
            self.last_declared.extend(releases.map(|it| (file.to_owned(), it)));
        }
    }

    /// Also frees the charts that are no longer needed.
    pub fn close(&mut self, uri: &Url) {
        if let Some(document) = self.documents.remove(uri) {
            self.last_declared.remove(&document.path);
            self.forget_all();
        }
    }

    /// Says whether there were any.
    pub fn forget_changed_files(&mut self) -> bool {
        let projects = self.projects.get_mut().extract_if(|_, it| it.stamps.have_changed()).count();
        self.charts.forget_changed() || projects > 0
    }

    pub fn forget_all(&mut self) {
        self.charts = Charts::default();
        self.projects.get_mut().clear();
    }
}

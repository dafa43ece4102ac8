//! Follows a kustomization to every file that it reads, before kustomize does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::secrets::mask_url;
use chartwright_yaml::spelling::nearest;
use chartwright_yaml::{Dialect, Origin, Tree, TreeData};

use super::patch::Layer;
use super::program::Staged;
use super::{Request, root};
use crate::gitops::artifact::{Entry, inside};
use crate::gitops::trees::at;
use crate::gitops::{Artifact, Field, File, Files};
use crate::{Gap, Problem, Unknown};

/// Bases that include each other twice over make a build grow exponentially.
const MOST_KUSTOMIZATIONS: usize = 20_000;
const DEEPEST_NESTING: usize = 100;

#[derive(Default)]
pub(super) struct Plan {
    pub staged: Staged,
    /// Where those are on disk.
    pub read: Vec<PathBuf>,
    /// In the order in which kustomize collects them.
    pub resources: Vec<Resource>,
    /// In the order in which they are applied.
    pub layers: Vec<Layer>,
    pub has_plugins: bool,
    /// Its patches may be trees, where kustomize takes only strings.
    pub is_post_renderer: bool,
    pub gaps: Vec<Gap>,
}

/// The objects of a file, or the one that a generator makes.
pub(super) struct Resource {
    /// There is none for a generator.
    pub path: Option<PathBuf>,
    pub documents: Arc<[Tree]>,
}

pub(super) struct Walker<'w> {
    pub artifact: &'w Artifact,
    pub files: &'w Files,
    pub plan: Plan,
    /// The folders that are being read, the outermost first.
    open: Vec<PathBuf>,
    /// The resources of a kustomization that lists none. kustomize needs at least the empty list.
    given: Vec<Tree>,
}

impl Plan {
    pub fn of(request: Request<'_>, files: &Files) -> Result<Plan, Problem> {
        let Request { artifact, folder, resources, changes, asked_at } = request;
        let mut walker = Walker::new(artifact, files);
        let own = walker.kustomization(folder, asked_at)?;
        let mut tree = own.unwrap_or_else(|| root::listing(&resources, asked_at.origin()));
        root::extend(&mut tree, &changes);
        walker.walk(folder, tree, 0)?;
        walker.plan.read.sort();
        walker.plan.read.dedup();
        Ok(walker.plan)
    }

    /// Each object gets a file of its own, so that kustomize tells which it was.
    pub fn of_objects(objects: Vec<Tree>, changes: &Tree, files: &Files) -> Result<Plan, Problem> {
        let nothing = Artifact::default();
        let mut walker = Walker::new(&nothing, files);
        walker.plan.is_post_renderer = true;
        for (number, object) in objects.into_iter().enumerate() {
            let name = format!("{number}.yaml");
            let (path, plan) = (PathBuf::from(&name), &mut walker.plan);
            plan.staged.insert(path.clone(), object.to_yaml(Dialect::V2).as_bytes().into());
            plan.resources.push(Resource { path: Some(path), documents: [object].into() });
            walker.given.push(name.into());
        }
        let mut tree = at(changes.origin, Tree::empty_map());
        root::extend(&mut tree, changes);
        walker.walk(Path::new(""), tree, 0)?;
        Ok(walker.plan)
    }
}

impl<'w> Walker<'w> {
    pub fn new(artifact: &'w Artifact, files: &'w Files) -> Self {
        Self { artifact, files, plan: Plan::default(), open: Vec::new(), given: Vec::new() }
    }

    fn kustomization(&mut self, folder: &Path, by: Field<'_>) -> Result<Option<Tree>, Problem> {
        let Some(path) = root::kustomization_in(self.artifact, folder) else { return Ok(None) };
        let file = self.read(&path, by)?;
        let empty = || at(Origin::new(file.number, 0), Tree::empty_map());
        let tree = file.parse(Dialect::V2)?.into_iter().next().unwrap_or_else(empty);
        if !tree.is_map() {
            return Err(Field::new(&tree, self.files).problem("a kustomization must be a map"));
        }
        Ok(Some(tree))
    }

    /// Stages a kustomization and all that it names. It applies to the resources from `first` on.
    pub fn walk(&mut self, folder: &Path, mut tree: Tree, first: usize) -> Result<(), Problem> {
        self.open.push(folder.to_owned());
        let mut layer = Layer::new(folder, &tree);
        for key in ["resources", "bases"] {
            self.each_item(&mut tree, key, |this, item| this.resource(folder, item, None))?;
        }
        for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            self.each_item(&mut tree, key, |this, item| this.generator(folder, item, kind))?;
        }
        self.each_item(&mut tree, "components", |it, item| it.resource(folder, item, Some(first)))?;
        for key in ["patchesStrategicMerge", "patches", "patchesJson6902"] {
            self.each_item(&mut tree, key, |this, item| this.patch(folder, item, &mut layer))?;
        }
        for key in ["generators", "transformers", "validators"] {
            self.each_item(&mut tree, key, |this, item| this.plugin(folder, item, &mut layer))?;
        }
        self.other_files(folder, &mut tree)?;
        layer.covers = first..self.plan.resources.len();
        self.plan.layers.push(layer);
        if let Some(fields) =
            tree.as_map_mut().filter(|it| it.get("resources").is_none_or(Tree::is_null))
        {
            fields.insert("resources".into(), self.given.clone().into());
        }
        let text = tree.to_yaml(Dialect::V2).into_bytes();
        self.plan.staged.insert(folder.join(root::FILE_NAMES[0]), text.into());
        self.open.pop();
        Ok(())
    }

    /// Visits the items of a list, and removes those for which `visit` gives false.
    pub fn each_item(
        &mut self,
        map: &mut Tree,
        key: &str,
        mut visit: impl FnMut(&mut Self, &mut Tree) -> Result<bool, Problem>,
    ) -> Result<(), Problem> {
        for list in fields_named(map, key) {
            let TreeData::List(items) = &mut list.data else { continue };
            for mut item in std::mem::take(items) {
                if !item.is_null() && visit(self, &mut item)? {
                    items.push(item);
                }
            }
        }
        Ok(())
    }

    /// A file or a folder of objects. A component applies to the resources from `first` on.
    pub fn resource(
        &mut self,
        folder: &Path,
        item: &mut Tree,
        first: Option<usize>,
    ) -> Result<bool, Problem> {
        let field = Field::new(item, self.files);
        let written = field.to_text().ok_or_else(|| field.problem("this must be a path"))?;
        let Some((path, entry)) = self.find(folder, &written, field)? else { return Ok(false) };
        if let Entry::File(on_disk) = entry {
            let file = self.stage(&path, &on_disk, field)?;
            if let Some(at) = memchr::memmem::find(&file.text, b"\r---") {
                let message = "lines end in CR alone, so kustomize drops what follows this `---`";
                let help = Some("save the file with LF or CRLF".to_owned());
                return Err(Problem { help, ..Problem::at(file.place(at + 1), message) });
            }
            let documents = file.documents()?;
            documents.iter().try_for_each(|it| is_object(Field::new(it, self.files)))?;
            self.plan.resources.push(Resource { path: Some(path.clone()), documents });
        } else {
            self.refuse_cycle(&path, field)?;
            let missing = || field.problem(format!("{written} has no kustomization.yaml"));
            let tree = self.kustomization(&path, field)?.ok_or_else(missing)?;
            self.walk(&path, tree, first.unwrap_or(self.plan.resources.len()))?;
        }
        *item = at(item.origin, relative(folder, &path));
        Ok(true)
    }

    fn refuse_cycle(&self, folder: &Path, by: Field<'_>) -> Result<(), Problem> {
        if let Some(start) = self.open.iter().position(|open| open == folder) {
            let cycle = self.open[start..].iter().map(PathBuf::as_path).chain([folder]);
            let cycle = Vec::from_iter(cycle.map(|it| format!("./{}", it.display())));
            let cycle = cycle.join(" → ");
            return Err(
                by.problem(format!("kustomizations include each other in a cycle: {cycle}"))
            );
        }
        if self.open.len() > DEEPEST_NESTING || self.plan.layers.len() > MOST_KUSTOMIZATIONS {
            return Err(by.problem("this build includes too many kustomizations"));
        }
        Ok(())
    }

    /// Stages the file that a field names. There is none if it is remote.
    pub fn file(
        &mut self,
        folder: &Path,
        written: &str,
        by: Field<'_>,
    ) -> Result<Option<Arc<File>>, Problem> {
        match self.find(folder, written, by)? {
            Some((path, Entry::File(on_disk))) => self.stage(&path, &on_disk, by).map(Some),
            Some(_) => Err(by.problem(format!("{written} is a folder, not a file"))),
            None => Ok(None),
        }
    }

    fn find(
        &mut self,
        folder: &Path,
        written: &str,
        by: Field<'_>,
    ) -> Result<Option<(PathBuf, Entry)>, Problem> {
        let found = inside(folder, written).map(|path| (self.artifact.entry(&path), path));
        let is_here = matches!(found, Some((Entry::File(_) | Entry::Folder, _)));
        if written.to_ascii_lowercase().starts_with("file:") {
            return Err(by.problem(format!("{written} leads out of the repository")));
        }
        if written.contains("://") || !is_here && names_repository(written) {
            let message = format!("{} is not fetched, so it is not checked", mask_url(written));
            self.plan.gaps.push(by.gap(Unknown::Releases, message));
            return Ok(None);
        }
        match found {
            None | Some((Entry::Outside, _)) => {
                Err(by.problem(format!("{written} leads out of the repository")))
            }
            Some((Entry::Missing, path)) => Err(missing(self.artifact, &path, written, by)),
            Some((entry, path)) => Ok(Some((path, entry))),
        }
    }

    fn stage(&mut self, path: &Path, on_disk: &Path, by: Field<'_>) -> Result<Arc<File>, Problem> {
        let file = self.read(on_disk, by)?;
        self.plan.staged.entry(path.to_owned()).or_insert_with(|| file.text.clone());
        Ok(file)
    }

    fn read(&mut self, path: &Path, by: Field<'_>) -> Result<Arc<File>, Problem> {
        self.plan.read.push(path.to_owned());
        let file = self.files.read(path);
        file.map_err(|error| by.problem(format!("cannot read {}: {error}", path.display())))
    }
}

/// The values of a key in any spelling that kustomize accepts: Go's JSON ignores letter case.
pub(super) fn fields_named<'t>(map: &'t mut Tree, key: &str) -> impl Iterator<Item = &'t mut Tree> {
    let fold = |name: &str| name.to_uppercase().to_lowercase();
    let (key, fields) = (fold(key), map.as_map_mut().into_iter().flatten());
    fields.filter(move |(name, _)| fold(name) == key).map(|(_, value)| value)
}

/// That a path names nothing, with the name beside it that may be meant.
pub(crate) fn missing(artifact: &Artifact, path: &Path, written: &str, by: Field<'_>) -> Problem {
    let names = path.parent().map(|folder| artifact.names(folder)).unwrap_or_default();
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let meant = nearest(name, names.iter().filter_map(|name| name.to_str()));
    let help = meant.map(|name| format!("did you mean `{name}`?"));
    Problem { help, ..by.problem(format!("{written} does not exist")) }
}

/// Whether this is one of git's addresses without a scheme, such as `github.com/org/repo`.
fn names_repository(written: &str) -> bool {
    let (first, rest) = written.split_once('/').unwrap_or((written, ""));
    first.contains(':') || !rest.is_empty() && (first == "github.com" || first.contains('@'))
}

fn is_object(document: Field<'_>) -> Result<(), Problem> {
    match ["kind", "metadata.name"].into_iter().find(|key| !document.get(key).is_set()) {
        Some(key) => {
            Err(document.problem(format!("this is no Kubernetes object: it has no `{key}`")))
        }
        None => Ok(()),
    }
}

/// The way from `folder` to `path`. It starts with a dot, so kustomize takes it for no address.
fn relative(folder: &Path, path: &Path) -> String {
    let shared = folder.iter().zip(path).take_while(|(left, right)| left == right).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let down = path.iter().skip(shared).map(|name| name.to_string_lossy());
    Vec::from_iter([".".into()].into_iter().chain(up).chain(down)).join("/")
}

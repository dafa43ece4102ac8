//! Which releases a set of changed files can affect. In doubt, a release is affected.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use chartwright::internal::real_path;
use chartwright_yaml::{Document, Node};
use ignore::WalkBuilder;

use crate::{Installer, ManifestSet, ReleaseSpec, Settings};

/// The kinds by which a cluster admits the objects of all its releases.
const ADMISSION_KINDS: [&str; 4] = [
    "LimitRange",
    "ResourceQuota",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
];
/// What the labels start with that set a namespace's Pod Security level.
const POD_SECURITY_LABEL: &str = "pod-security.kubernetes.io/";

/// Files that were added, changed or deleted.
#[derive(Debug, Default)]
pub struct Changes {
    /// Real paths. A link is here as itself and as what it leads to.
    paths: BTreeSet<PathBuf>,
    /// A file that is gone is named by nothing, but a controller may have read its whole folder,
    /// and an environment takes some values files only if they exist.
    has_deleted_manifest: bool,
    /// Whether one of them has or had a CRD, by which any release's custom resources are judged.
    pub(crate) has_crd: bool,
    /// The same for an object by which a cluster admits others.
    pub(crate) has_admission_rule: bool,
    /// For each folder that was looked at, what it leads to outside itself.
    outside: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Changes {
    /// Each path must be in a folder that is given by its real path.
    pub fn of_files(files: impl IntoIterator<Item = PathBuf>) -> Changes {
        let paths = BTreeSet::from_iter(files.into_iter().flat_map(|it| [real_path(&it), it]));
        let is_in_chart = |path: &Path| path.ancestors().any(|it| it.join("Chart.yaml").is_file());
        let has_deleted_manifest =
            paths.iter().any(|it| is_manifest(it) && !it.exists() && !is_in_chart(it));
        let mut changes = Changes { has_deleted_manifest, ..Changes::default() };
        let texts = paths.iter().filter(|it| is_manifest(it)).filter_map(|it| read_plain_file(it));
        texts.for_each(|text| changes.note_kinds_in(&text));
        Changes { paths, ..changes }
    }

    /// Records whether a text of a changed file, old or new, has objects that judge other releases.
    pub(crate) fn note_kinds_in(&mut self, text: &[u8]) {
        let text = String::from_utf8_lossy(text);
        let kinds = text.split("kind").skip(1).filter_map(|rest| {
            let value = rest.trim_start_matches(['"', ' ']).strip_prefix(':')?;
            value
                .trim_start_matches([' ', '"', '\''])
                .split(|it: char| !it.is_alphanumeric())
                .next()
        });
        for kind in kinds {
            self.has_crd |= kind == "CustomResourceDefinition";
            self.has_admission_rule |= ADMISSION_KINDS.contains(&kind);
        }
        self.has_admission_rule |= text.contains(POD_SECURITY_LABEL);
    }

    /// Whether no file changed.
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Whether this file changed, or any in this folder.
    pub fn touch(&self, path: &Path) -> bool {
        self.touch_real(&real_path(path), |_| true)
    }

    /// Whether the settings have changed or gone, or a file with which they describe a cluster.
    pub fn touch_settings(&self, settings: &Settings) -> bool {
        let targets = settings.environments.iter().map(|it| &it.target).chain([&settings.target]);
        let mut described = targets.filter_map(|it| it.cluster.as_ref());
        self.paths.iter().any(|it| it.ends_with(Settings::FILE) && !it.exists())
            || settings.file.as_ref().is_some_and(|it| self.touch(it))
            || described.any(|it| self.touch(&it.path))
    }

    /// Whether the release's chart, its dependencies, its values or what declares it changed.
    pub fn affect(&mut self, release: &ReleaseSpec) -> bool {
        let declaration = release.declared_at.iter().map(|it| &it.file);
        self.has_deleted_manifest
            && (release.installer != Installer::Helm || release.environment.is_some())
            || release.values_files().any(|it| self.touch(it))
            || declaration.chain(&release.declared_in).any(|it| self.touch(it))
            || self.affect_chart(&release.chart.path)
    }

    /// Whether a file changed that these objects are made from.
    pub fn affect_manifests(&self, set: &ManifestSet) -> bool {
        let declaration = set.declared_at.iter().map(|it| &it.file);
        self.has_deleted_manifest || set.files.iter().chain(declaration).any(|it| self.touch(it))
    }

    /// Whether a file of the chart changed, or one that its links and `file://` dependencies lead to.
    pub fn affect_chart(&mut self, chart: &Path) -> bool {
        if self.is_empty() || chart.as_os_str().is_empty() {
            return false;
        }
        let (mut pending, mut seen) = (vec![real_path(chart)], HashSet::new());
        while let Some(path) = pending.pop() {
            if !seen.insert(path.clone()) {
                continue;
            }
            // Each file of test values belongs to its own release.
            let (tests, is_chart) = (path.join("ci"), path.join("Chart.yaml").exists());
            let is_test = |it: &Path| is_chart && it.parent() == Some(&tests) && is_manifest(it);
            if self.touch_real(&path, |it| !is_test(it)) {
                return true;
            }
            let outside = self.outside.entry(path).or_insert_with_key(|it| paths_outside(it));
            pending.extend_from_slice(outside);
        }
        false
    }

    /// A changed folder is a submodule or the target of a link: all that is in it counts.
    fn touch_real(&self, path: &Path, counts: impl Fn(&Path) -> bool) -> bool {
        let inside = self.paths.range(path.to_owned()..).take_while(|it| it.starts_with(path));
        path.ancestors().any(|it| self.paths.contains(it))
            || inside.into_iter().any(|it| counts(it))
    }
}

pub(crate) fn is_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "json")
}

/// Reading a device or a named pipe could block for ever.
fn read_plain_file(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| fs::read(path).ok())?
}

/// The real paths of a folder's links and `file://` dependencies, those of subcharts included.
fn paths_outside(folder: &Path) -> Vec<PathBuf> {
    // A link may lead anywhere, and only a repository's folders can have changed.
    if !folder.ancestors().any(|it| it.join(".git").exists()) {
        return Vec::new();
    }
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git");
    let mut found = Vec::new();
    for entry in walk.build().flatten() {
        if entry.path_is_symlink() {
            found.push(real_path(entry.path()));
        }
        if ["Chart.yaml", "requirements.yaml"].map(OsStr::new).contains(&entry.file_name()) {
            found.extend(local_dependencies(entry.path()).unwrap_or_default());
        }
    }
    found.retain(|path| !path.starts_with(folder));
    found
}

fn local_dependencies(file: &Path) -> Option<Vec<PathBuf>> {
    let bytes = read_plain_file(file)?;
    let document = Document::parse(&bytes).ok()?;
    let folder = |dependency: Node<'_>| {
        let path = dependency.get("repository")?.text()?.strip_prefix("file://")?;
        Some(real_path(&file.parent()?.join(path)))
    };
    Some(document.root().get("dependencies")?.items().filter_map(folder).collect())
}

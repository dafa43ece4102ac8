//! Assertions for `cargo test`.

use std::fmt::{self, Display};
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use chartwright::internal::crd_manifests;
use chartwright::internal::upgrade::{time_of, with_chart};
use chartwright::{Chart, Manifest, Origin, Release, ReleaseBuilder};
use chartwright_check::Checker;
use chartwright_check::diff::{Diff, Upgrade};
use chartwright_yaml::{Document, Node, Tree};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::assertion::{DocumentCheck, ValueTest};
use crate::mismatch::Mismatch;
use crate::path::JsonPath;
use crate::secrets::Secrets;
use crate::suite::ClusterSource;
use crate::{Error, blame, golden, yaml};

/// Renders a release as `helm template` does, to make assertions on it.
///
/// Every method here panics if what it asks for is not so, with the template line to blame.
#[track_caller]
pub fn render(release: ReleaseBuilder) -> Rendered {
    let has_given_time = time_of(&release).is_some();
    let settings = or_panic(release.repeatable());
    let (release, crds) = (or_panic(settings.render()), OnceLock::new());
    Rendered { settings, has_given_time, release, crds, checker: Checker::new() }
}

/// A release under test. Get one from [`render`].
#[derive(Debug)]
pub struct Rendered {
    settings: ReleaseBuilder,
    has_given_time: bool,
    release: Release,
    /// The documents in the files of `crds/`.
    crds: OnceLock<chartwright::Result<Vec<Manifest>>>,
    checker: Checker,
}

/// One object of a release under test. Its paths are those of suites, such as `spec.ports[0].name`.
#[derive(Clone, Copy)]
pub struct Object<'r> {
    settings: &'r ReleaseBuilder,
    manifest: &'r Manifest,
    /// The number of its source, if that is a file of `crds/`.
    crd_source: Option<u32>,
}

impl Rendered {
    /// The release itself.
    pub fn release(&self) -> &Release {
        &self.release
    }

    /// Makes the assertions that check the release use this checker: its CRDs, its rules and its
    /// levels.
    #[must_use]
    pub fn with_checker(self, checker: Checker) -> Self {
        Self { checker, ..self }
    }

    /// The objects of one kind, in Helm's order: those of `crds/` first.
    #[track_caller]
    pub fn objects(&self, kind: &str) -> Vec<Object<'_>> {
        self.all_objects().filter(|object| object.manifest.kind() == kind).collect()
    }

    #[track_caller]
    fn all_objects(&self) -> impl Iterator<Item = Object<'_>> {
        let object =
            |manifest, crd_source| Object { settings: &self.settings, manifest, crd_source };
        let source = |crd: &Manifest| self.release.crds()[crd.file_index()].source_number();
        let crds = or_panic(self.crds.get_or_init(|| crd_manifests(&self.release)).as_ref());
        let crds = crds.iter().map(move |it| object(it, Some(source(it))));
        let rendered = self.release.manifests().iter().map(move |it| object(it, None));
        crds.chain(rendered).filter(|object| !object.manifest.is_empty())
    }

    /// The one object of this kind and name.
    #[track_caller]
    pub fn object(&self, kind: &str, name: &str) -> Object<'_> {
        let mut found = self.objects(kind);
        found.retain(|object| object.manifest.name() == name);
        if let [object] = found[..] {
            return object;
        }
        let all: String = self.all_objects().map(|object| format!("\n  {object:?}")).collect();
        panic!("expected one {kind}/{name}, and found {} among:{all}", found.len())
    }

    /// Asserts that `render check` finds no error: Kubernetes would accept every object.
    #[track_caller]
    pub fn assert_valid(&self) -> &Self {
        self.assert_passes(&self.checker)
    }

    /// Asserts that the objects are valid, and that on `cluster` every pod is placed and every claim
    /// bound. As for `render check --cluster`, it is a file, or `minikube`, `kind` or `cloud`.
    #[track_caller]
    pub fn assert_fits(&self, cluster: impl AsRef<Path>) -> &Self {
        let cluster = ClusterSource::named(cluster.as_ref(), |file| Ok(file.to_owned()));
        let cluster = or_panic(cluster.and_then(|source| source.load(read)));
        self.assert_passes(&self.checker.clone().cluster(cluster))
    }

    /// Asserts that `helm upgrade` gets here from the chart in `package`, a `.tgz` or a folder that
    /// was installed with the same values: see [`assert_upgrades`].
    #[track_caller]
    pub fn assert_upgrades_from(&self, package: impl AsRef<Path>) -> &Self {
        let old = with_chart(self.settings.clone(), or_panic(Chart::load(package)));
        assert_upgrades_by(&self.checker, &Upgrade::new(old, self.settings.clone()));
        self
    }

    #[track_caller]
    fn assert_passes(&self, checker: &Checker) -> &Self {
        let report = checker.release(&self.settings);
        assert!(!report.has_errors(), "{}", report.to_text(false));
        self
    }

    /// Asserts that `helm template` would print exactly what `file` holds: see
    /// [`assert_golden`](crate::assert_golden). It says so if only random text or the time differs.
    #[track_caller]
    pub fn assert_golden(&self, file: impl AsRef<Path>) -> &Self {
        golden::assert_explained(&self.release.to_string(), file.as_ref(), |expected| {
            golden::unsteady_cause(&self.settings, &self.release, self.has_given_time, expected)
        });
        self
    }
}

/// Asserts that `render diff` finds no error: the upgrade is not refused, and destroys no data.
///
/// The result is there for further assertions, such as on what restarts.
#[track_caller]
pub fn assert_upgrades(upgrade: &Upgrade) -> Diff {
    assert_upgrades_by(&Checker::new(), upgrade)
}

#[track_caller]
fn assert_upgrades_by(checker: &Checker, upgrade: &Upgrade) -> Diff {
    let diff = checker.upgrade(upgrade);
    assert!(!diff.report().has_errors(), "{}", diff.to_text(false));
    diff
}

impl<'r> Object<'r> {
    /// The object's document.
    pub fn manifest(self) -> &'r Manifest {
        self.manifest
    }

    /// The one value at `path`, as any type that can be deserialised.
    #[track_caller]
    pub fn get<T: DeserializeOwned>(self, path: &str) -> T {
        self.assert(path, ValueTest::Exists, false);
        let document = self.document();
        let results = or_panic(parse(path).find(document.root()));
        let [found] = results[..] else {
            panic!("`{path}` has {} results in {self:?}", results.len());
        };
        let parsed = yaml::typed(found.value).parse();
        or_panic(parsed.map_err(|error| format!("`{path}` in {self:?}: {error}")))
    }

    /// Asserts that `path` has a result, and that each equals `expected`.
    #[track_caller]
    pub fn assert_eq(self, path: &str, expected: impl Serialize) -> Self {
        self.assert(path, ValueTest::Identical(tree(expected)), false)
    }

    /// Asserts that `path` is a list with `item` in it.
    #[track_caller]
    pub fn assert_contains(self, path: &str, item: impl Serialize) -> Self {
        let test = ValueTest::Contains { content: tree(item), count: None, any: false };
        self.assert(path, test, false)
    }

    /// Asserts that `path` has no result, not even a null.
    #[track_caller]
    pub fn assert_absent(self, path: &str) -> Self {
        self.assert(path, ValueTest::Exists, true)
    }

    #[track_caller]
    fn assert(self, path: &str, test: ValueTest, negated: bool) -> Self {
        let check = DocumentCheck::Value { path: parse(path), decode_base64: false, test };
        let document = self.document();
        let mut mismatches = self.check(&check, document.root(), negated);
        if !mismatches.is_empty() {
            let secrets = Secrets::of(self.settings, []);
            mismatches.iter_mut().for_each(|it| secrets.hide_in(it, Some(document.root())));
            blame::trace(self.settings, None, mismatches.iter_mut().collect());
            let reports: String = mismatches.iter().map(Mismatch::to_string).collect();
            panic!("assertion failed for {self:?}\n{reports}");
        }
        self
    }

    fn check(self, check: &DocumentCheck, root: Node<'_>, negated: bool) -> Vec<Mismatch> {
        let in_file = |mut mismatch: Mismatch| {
            mismatch.offset = mismatch.offset.map(|it| it + self.manifest.range().start);
            let origin =
                self.crd_source.zip(mismatch.offset).map(|(it, at)| Origin::new(it, at as u32));
            let place = origin.and_then(|it| self.settings.sources().locate(it));
            mismatch.origin.extend(place.map(blame::quoted));
            mismatch.in_template(self.manifest.source())
        };
        check.check(root, negated).into_iter().map(in_file).collect()
    }

    /// Read as the API server does, where `yes` is a boolean.
    #[track_caller]
    fn document(self) -> Document<'r> {
        or_panic(Document::parse(self.manifest.text()))
    }
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.manifest.kind(), self.manifest.name())
    }
}

fn read(file: &Path) -> Result<Vec<u8>, Error> {
    fs::read(file).map_err(|cause| Error::io("read", file, &cause))
}

#[track_caller]
fn parse(path: &str) -> JsonPath {
    or_panic(JsonPath::parse(path))
}

#[track_caller]
fn tree(value: impl Serialize) -> Tree {
    or_panic(Tree::from_serialize(&value))
}

/// Like `unwrap`, but with the `Display` of the error.
#[track_caller]
fn or_panic<T>(result: Result<T, impl Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

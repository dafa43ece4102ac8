//! Prints a release as `helm template` does.

use std::fmt;

use bstr::ByteSlice;
use chartwright_template::internal::CommandDifferences;

use super::{post_render, split};
use crate::glob::Glob;
use crate::{Error, ErrorKind, Manifest, Release, Result};

const SOURCE_LABEL: &[u8] = b"# Source: ";

/// A choice of a release's documents. By default it is all manifests and hooks, and no CRDs.
#[derive(Clone)]
#[must_use]
pub struct Output<'r> {
    release: &'r Release,
    include_crds: bool,
    no_hooks: bool,
    skip_tests: bool,
    show_only: Vec<String>,
    under_release_name: bool,
    post_rendered: Option<Result<PostRendered>>,
}

/// What a post-renderer made of the release.
#[derive(Clone)]
enum PostRendered {
    /// Helm 3 prints `text` in the place of everything but the hooks. Those of its documents that
    /// name no template are written to the file `unnamed`.
    Text { text: Vec<u8>, unnamed: String },
    /// Helm 4 takes these for all manifests and hooks.
    Manifests(Vec<Manifest>),
}

/// Leaves out what a post-renderer wrote, since it may hold secrets.
impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("release", self.release).finish_non_exhaustive()
    }
}

/// A file's name, and a document of it.
pub(super) type Section<'r> = (&'r str, &'r [u8]);

impl<'r> Output<'r> {
    pub(super) fn new(release: &'r Release) -> Self {
        Self {
            release,
            include_crds: false,
            no_hooks: false,
            skip_tests: false,
            show_only: Vec::new(),
            under_release_name: false,
            post_rendered: None,
        }
    }

    /// Puts the files of `crds/` first.
    pub fn include_crds(self, include_crds: bool) -> Self {
        Self { include_crds, ..self }
    }

    /// Leaves out every hook.
    pub fn no_hooks(self, no_hooks: bool) -> Self {
        Self { no_hooks, ..self }
    }

    /// Leaves out the hooks of `helm test`.
    pub fn skip_tests(self, skip_tests: bool) -> Self {
        Self { skip_tests, ..self }
    }

    /// Prints only the files that match these patterns, such as `templates/*.yaml`, pattern by pattern.
    pub fn show_only(mut self, patterns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.show_only.extend(patterns.into_iter().map(Into::into));
        self
    }

    /// Makes [`write_to`](Self::write_to) put all but the CRDs in a folder named for the release.
    pub fn under_release_name(self, under_release_name: bool) -> Self {
        Self { under_release_name, ..self }
    }

    /// The folder, within the output folder, of all but the CRDs.
    pub(super) fn subfolder(&self) -> &'r str {
        if self.under_release_name { self.release.name() } else { "" }
    }

    /// The chosen manifests and hooks, as the templates wrote them.
    pub fn manifests(&self) -> impl Iterator<Item = &'r Manifest> + use<'r> {
        self.choose(self.release.manifests())
    }

    /// Passes the manifests through `rewrite`, as `--post-renderer` does in the matched Helm.
    ///
    /// If its answer is not YAML, [`to_bytes`](Self::to_bytes) and [`write_to`](Self::write_to)
    /// return the error.
    pub fn post_render<E>(
        self,
        rewrite: impl FnOnce(&[u8]) -> Result<Vec<u8>, E>,
    ) -> Result<Self, E> {
        let (release, this) = (self.release, Self { post_rendered: None, ..self });
        let post_rendered = if release.helm.post_renders_objects() {
            match post_render::input(release) {
                Ok(input) => post_render::manifests(release, &rewrite(&input)?),
                Err(error) => Err(error),
            }
            .map(PostRendered::Manifests)
        } else {
            let chart = release.sources.chart.as_ref().map_or("", |chart| chart.name());
            let unnamed = format!("{chart}/templates/{}.yaml", post_render::GENERATED_PREFIX);
            Ok(PostRendered::Text { text: rewrite(&this.body())?, unnamed })
        };
        Ok(Self { post_rendered: Some(post_rendered), ..this })
    }

    /// The bytes that Helm prints. A pattern that matches no document is an error.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.check_post_rendered()?;
        let whole = self.whole();
        if self.show_only.is_empty() {
            return Ok(whole);
        }
        let documents =
            split::documents(&whole, self.release.helm).into_iter().map(|range| &whole[range]);
        let named: Vec<_> = documents.filter_map(|text| Some((source_name(text)?, text))).collect();
        let mut shown = Vec::new();
        for pattern in &self.show_only {
            let glob = Glob::shell(pattern).unwrap_or_else(|_| Glob::nothing());
            let before = shown.len();
            for (_, text) in named.iter().filter(|(name, _)| glob.matches(name)) {
                shown.extend_from_slice(&[b"---\n", *text, b"\n"].concat());
            }
            if shown.len() == before {
                let message = format!("could not find template {pattern} in chart");
                return Err(Error::new(ErrorKind::Release, message)
                    .with_help("name a file that renders something, from the chart's folder: templates/service.yaml"));
            }
        }
        Ok(shown)
    }

    /// Each document that [`write_to`](Self::write_to) writes, with the subfolder that it goes to.
    pub(super) fn documents_to_write(&self) -> Result<Vec<(&str, Section<'_>)>> {
        self.check_post_rendered()?;
        let mut sections = match &self.post_rendered {
            Some(Ok(PostRendered::Text { text, unnamed })) => self.sections_in(text, unnamed),
            _ => self.crds().chain(self.sections(false)).collect(),
        };
        sections.extend(self.sections(true));
        let crds: foldhash::HashSet<_> = self.crds().map(|(name, _)| name).collect();
        let folder_of = |name| if crds.contains(name) { "" } else { self.subfolder() };
        Ok(sections.into_iter().map(|section| (folder_of(section.0), section)).collect())
    }

    /// The documents of `text`, each under the name on its `# Source:` line.
    fn sections_in<'t>(&self, text: &'t [u8], unnamed: &'t str) -> Vec<Section<'t>> {
        let named = |document: &'t [u8]| {
            let (name, rest) = document.strip_prefix(SOURCE_LABEL)?.split_once_str("\n")?;
            Some((str::from_utf8(name.trim_ascii_end()).ok()?, rest))
        };
        let documents = split::documents(text, self.release.helm).into_iter();
        documents.map(|range| &text[range]).map(|it| named(it).unwrap_or((unnamed, it))).collect()
    }

    fn check_post_rendered(&self) -> Result<()> {
        match &self.post_rendered {
            Some(Err(error)) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    pub(super) fn release(&self) -> &'r Release {
        self.release
    }

    /// Whether the patterns, if there are any, choose a manifest's file.
    pub(crate) fn shows(&self, manifest: &Manifest) -> bool {
        let (_, name) = manifest.source().split_once('/').unwrap_or_default();
        let matches = |pattern: &String| Glob::shell(pattern).is_ok_and(|glob| glob.matches(name));
        self.show_only.is_empty() || self.show_only.iter().any(matches)
    }

    pub(super) fn whole(&self) -> Vec<u8> {
        let mut whole = match &self.post_rendered {
            Some(Ok(PostRendered::Text { text, .. })) => text.clone(),
            _ => self.body(),
        };
        whole.truncate(split::trim_end(&whole).len());
        whole.drain(..whole.len() - split::trim_start(&whole).len());
        whole.push(b'\n');
        self.sections(true).for_each(|section| append(&mut whole, section));
        whole
    }

    /// What comes before the hooks.
    fn body(&self) -> Vec<u8> {
        let mut body = Vec::with_capacity(self.size());
        self.crds().chain(self.sections(false)).for_each(|section| append(&mut body, section));
        body
    }

    fn crds(&self) -> impl Iterator<Item = Section<'_>> {
        let crds = if self.include_crds { self.release.crds() } else { &[] };
        crds.iter().map(|file| (file.name(), file.bytes()))
    }

    fn choose<'m>(&self, all: &'m [Manifest]) -> impl Iterator<Item = &'m Manifest> + use<'m> {
        let (no_hooks, skip_tests) = (self.no_hooks, self.skip_tests);
        all.iter().filter(move |it| {
            it.hook().is_none_or(|hook| !(no_hooks || (skip_tests && hook.is_test())))
        })
    }

    fn sections(&self, hooks: bool) -> impl Iterator<Item = Section<'_>> {
        let all = match &self.post_rendered {
            Some(Ok(PostRendered::Manifests(manifests))) => manifests,
            _ => self.release.manifests(),
        };
        let chosen = self.choose(all).filter(move |it| it.hook().is_some() == hooks);
        chosen.map(|it| (it.source(), it.bytes()))
    }

    fn size(&self) -> usize {
        let sections = self.crds().chain(self.sections(false)).chain(self.sections(true));
        sections.flat_map(parts).map(<[u8]>::len).sum::<usize>() + 1
    }
}

fn parts<'r>((name, text): Section<'r>) -> [&'r [u8]; 5] {
    [b"---\n# Source: ", name.as_bytes(), b"\n", text, b"\n"]
}

pub(super) fn append(out: &mut Vec<u8>, section: Section<'_>) {
    parts(section).iter().for_each(|part| out.extend_from_slice(part));
}

/// The path on a document's `# Source:` line, without the chart's name.
fn source_name(document: &[u8]) -> Option<&str> {
    let path = &document[document.find(SOURCE_LABEL)? + SOURCE_LABEL.len()..];
    let in_chart = &path[memchr::memchr(b'/', path)? + 1..];
    str::from_utf8(in_chart.split(|&byte| byte == b'\n').next()?).ok()
}

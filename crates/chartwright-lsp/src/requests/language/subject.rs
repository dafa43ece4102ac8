//! A cursor in a file, and the releases that it is seen in.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use chartwright::internal::{real_path, values_sources};
use chartwright::{Cancellation, ReleaseBuilder};
use chartwright_check::Checker;
use lsp_types::TextDocumentPositionParams;

use crate::language::{Location, Snapshot};
use crate::text::Text;
use crate::workspace::{Release, Workspace};

pub(super) struct Subject {
    pub text: Text,
    cursor: usize,
    /// The file's path in the release.
    path: String,
    /// There is none for a library that no chart of the workspace uses.
    chosen: Option<Release>,
    checker: Checker,
    release: ReleaseBuilder,
    others: Vec<ReleaseBuilder>,
    declarations: BTreeMap<String, Vec<usize>>,
}

impl Subject {
    pub fn new(
        workspace: &Workspace,
        place: &TextDocumentPositionParams,
        cancellation: &Cancellation,
    ) -> Option<Subject> {
        let document = workspace.documents.get(&place.text_document.uri)?;
        let cursor = document.text.offset(place.position);
        let chosen = workspace.release_at(document, cursor);
        Subject::of(
            workspace,
            chosen,
            (&document.path, document.text.clone(), cursor),
            cancellation,
        )
    }

    fn of(
        workspace: &Workspace,
        chosen: Option<Release>,
        (file, text, cursor): (&Path, Text, usize),
        cancellation: &Cancellation,
    ) -> Option<Subject> {
        let (checker, release) = match &chosen {
            Some(release) => workspace.prepare(release, cancellation).ok()?,
            None => {
                let release = workspace.chart_around(file)?.release("release-name");
                (Checker::new(), release.cancellation(cancellation.clone()))
            }
        };
        let (path, mut declarations) = (path_in(&release, file), BTreeMap::new());
        if let Some(chosen) = &chosen {
            declarations.extend(chosen.is_declared_in(file).then(|| (path.clone(), vec![cursor])));
            add_inline_values(&mut declarations, [chosen]);
        }
        Some(Subject {
            text,
            cursor,
            path,
            chosen,
            checker,
            release,
            others: Vec::new(),
            declarations,
        })
    }

    /// Adds the chart's other releases, which only some requests need.
    pub fn with_others(mut self, workspace: &Workspace, cancellation: &Cancellation) -> Subject {
        let Some(chosen) = &self.chosen else { return self };
        let mut others = workspace.all_releases_of_chart(chosen);
        others.retain(|it| it.id != chosen.id);
        add_inline_values(&mut self.declarations, &others);
        let prepared = others.iter().filter_map(|it| workspace.prepare(it, cancellation).ok());
        self.others = prepared.map(|(_, release)| release).collect();
        self
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        let Subject { text, cursor, path, checker, release, others, declarations, chosen } = self;
        let has_unknown_values = chosen.as_ref().is_some_and(Release::has_unknown_values);
        Snapshot {
            path,
            text: text.as_str(),
            cursor: *cursor,
            release,
            checker,
            others,
            declarations,
            has_unknown_values,
        }
    }

    /// The places of a name, as `find` gives them for one chart, in the order of the files. Where
    /// one is in a file that another chart reads too, as a library or shared values are, that
    /// chart's are added.
    pub fn in_all_charts(
        self,
        workspace: &Workspace,
        cancellation: &Cancellation,
        mut find: impl FnMut(&Snapshot<'_>) -> Result<Vec<Location>, String>,
    ) -> Result<Vec<Location>, String> {
        let mut found = BTreeMap::<(PathBuf, usize), Location>::new();
        // Each chart with a place that it has given, or has been asked about.
        let mut known = HashSet::new();
        let mut readers = BTreeMap::new();
        let (mut next, mut pending) = (Some(self), Vec::new());
        while let Some(subject) = next.take() {
            let subject = subject.with_others(workspace, cancellation);
            let chart = subject.chosen.as_ref().map(Release::chart_key);
            for place in find(&subject.snapshot())? {
                let file = real_path(Path::new(&place.path));
                let key = (file.clone(), place.range.start);
                known.insert((chart.clone(), key.clone()));
                if found.insert(key.clone(), place).is_none() {
                    let releases = readers.entry(file).or_insert_with_key(|file| {
                        if file.is_file() { workspace.releases_of(file) } else { Vec::new() }
                    });
                    let releases = releases.iter().filter(|it| reads(it, &key.0, key.1));
                    pending.extend(releases.map(|it| (it.clone(), key.clone())));
                }
            }
            while next.is_none()
                && !cancellation.is_cancelled()
                && let Some((release, key)) = pending.pop()
            {
                if known.insert((Some(release.chart_key()), key.clone())) {
                    let place = (&*key.0, Text::new(&found[&key].text), key.1);
                    next = Subject::of(workspace, Some(release), place, cancellation);
                }
            }
        }
        Ok(found.into_values().collect())
    }
}

/// In a file that declares releases, each reads only its own values.
fn reads(release: &Release, file: &Path, key: usize) -> bool {
    // The origin of a key is at its quote, if it has one, and counts a byte order mark.
    let near = key.saturating_sub(1)..=key + '\u{feff}'.len_utf8();
    let is_key = |(own, offset): (&str, usize)| Path::new(own) == file && near.contains(&offset);
    !release.is_declared_in(file) || release.inline_values().any(is_key)
}

fn add_inline_values<'r>(
    declarations: &mut BTreeMap<String, Vec<usize>>,
    releases: impl IntoIterator<Item = &'r Release>,
) {
    for (file, offset) in releases.into_iter().flat_map(Release::inline_values) {
        declarations.entry(file.to_owned()).or_default().push(offset);
    }
    declarations.values_mut().for_each(|offsets| offsets.sort_unstable());
}

/// A release may know a file by way of a link.
fn path_in(release: &ReleaseBuilder, file: &Path) -> String {
    let sources = release.sources();
    let all = (0..)
        .map_while(|number| sources.get(number))
        .chain(values_sources(&sources).map(|it| it.1));
    let mut paths =
        all.map(|it| Path::new(it.path())).filter(|it| it.file_name() == file.file_name());
    paths.find(|it| real_path(it) == file).unwrap_or(file).display().to_string()
}

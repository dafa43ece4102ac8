//! Where a name in the output came from: the chart's own making, or a value.

use chartwright::Origin;
use chartwright::trace::{Author, Site, Stretch};

use super::rendering::Rendering;
use super::traced::{Traced, actions};
use crate::finding::Span;

/// A release name that was cut shorter than this could be any word.
const SHORTEST_CUT_NAME: usize = 20;

/// Who chose a name. Where its parts differ, the last of these that applies decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Provenance {
    /// A template has it as it is.
    Literal,
    /// It is one of the chart's default values.
    Default,
    /// It is one of the user's values.
    User,
    /// It is built from the name or the namespace of the release, or from the chart's name.
    Computed,
    /// It is built from a value such as `fullnameOverride`, which stands in for one of those.
    Override,
}

impl Provenance {
    pub fn is_computed(self) -> bool {
        self >= Provenance::Computed
    }
}

impl Rendering {
    /// There is none without a source map.
    pub fn provenance(&self, span: Span) -> Option<Provenance> {
        let Some(span) = self.texts.as_rendered(span) else { return Some(Provenance::User) };
        let traced = self.traced(span)?;
        let parts = traced.stretches(traced.range(span)).filter(|it| !it.range().is_empty());
        parts
            .map(|part| self.provenance_of(&traced, &part, part.range() == traced.range(span)))
            .max()
    }

    fn provenance_of(&self, traced: &Traced<'_>, part: &Stretch<'_>, is_whole: bool) -> Provenance {
        let text = String::from_utf8_lossy(traced.text(part.range()));
        let text = text.trim_matches(['"', '\'']);
        let has = |name: &str| {
            format!("-{text}-").contains(&format!("-{name}-"))
                || text.len() >= SHORTEST_CUT_NAME && name.starts_with(text)
        };
        let is_releases =
            !part.is_verbatim() && (has(self.release.name()) || text == self.release.namespace());
        let is_override =
            || self.merged().at(part.origin()).is_some_and(|it| is_override(&it.path));
        match traced.author(part) {
            Author::Template if is_releases => Provenance::Computed,
            Author::Template => Provenance::Literal,
            _ if traced.is_chart_metadata(part.origin()) => Provenance::Computed,
            _ if is_override() => Provenance::Override,
            // The release's name alone is a default's guess at an object of the user's.
            Author::Chart if is_releases && !(is_whole && text == self.release.name()) => {
                Provenance::Computed
            }
            Author::Chart => Provenance::Default,
            _ => Provenance::User,
        }
    }
}

/// Whether the value at this path replaces a name or a namespace throughout a chart.
pub(crate) fn is_override(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    ["nameoverride", "namespaceoverride", "forcenamespace"].iter().any(|it| path.ends_with(it))
}

impl Traced<'_> {
    pub fn is_chart_metadata(&self, origin: Origin) -> bool {
        self.trace.sources().get(origin.source).is_some_and(|it| it.path().ends_with("Chart.yaml"))
    }

    /// Where a span is written in the template that has the key at `holder`: as text, or as the
    /// action that prints it, however many helpers that calls.
    pub fn site_under(&self, span: Span, holder: usize) -> Site {
        let key = self.byte(self.document.start + holder);
        let mut shared = key.iter().flat_map(actions).fuse();
        let first = self.byte(self.range(span).start);
        let calls = Vec::from_iter(first.iter().flat_map(actions));
        let own = calls.iter().copied().find(|site| shared.next() != Some(*site));
        let own = own.unwrap_or_else(|| self.site(span));
        // A library's helper only prints what it is given.
        let chart = |site: &Site| {
            Some(self.trace.sources().get(site.source)?.path().rsplit_once("templates")?.0)
        };
        let home = calls.first().and_then(chart);
        match chart(&own) {
            Some(other) if home.is_some_and(|it| it != other) => {
                calls.iter().copied().rfind(|it| chart(it) == home).unwrap_or(own)
            }
            _ => own,
        }
    }

    /// The action that prints a span on its line, or else its own text.
    pub fn site_on_line(&self, span: Span) -> Site {
        self.printer(self.range(span).start).unwrap_or_else(|| self.site(span))
    }
}

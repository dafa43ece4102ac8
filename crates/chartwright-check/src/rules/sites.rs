//! Findings at places in a chart's templates.

use chartwright::internal::SourceEdit;
use chartwright::trace::Site;
use chartwright::{Origin, Sources};
use foldhash::HashSet;

use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, Fix, Location, Related};
use crate::finding::Finding;

/// The first of each site. Finding a site's line takes time, so their number is bounded.
pub(super) fn distinct<T>(all: &[T], site: impl Fn(&T) -> Site) -> impl Iterator<Item = &T> {
    const MOST_REPORTED: usize = 200;
    let mut seen = HashSet::default();
    all.iter().filter(move |it| seen.insert(site(it))).take(MOST_REPORTED)
}

pub(super) fn locate(site: Site, sources: &Sources) -> Option<Location> {
    let length = site.end.saturating_sub(site.start) as usize;
    Some(Location::from_source(sources.get(site.source)?.locate(site.start as usize, length)))
}

pub(super) fn text(site: Site, sources: &Sources) -> &[u8] {
    let text = sources.get(site.source).map(|it| it.text());
    text.and_then(|it| it.get(site.start as usize..site.end as usize)).unwrap_or_default()
}

/// The line on which a site starts.
pub(super) fn line_around(site: Site, sources: &Sources) -> &[u8] {
    let before = text(Site { start: 0, end: site.start, ..site }, sources);
    let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    super::values::written_at(Origin::new(site.source, start as u32), sources)
}

pub(super) fn at_site(finding: &Finding, site: Site, sources: &Sources) -> Diagnostic {
    Diagnostic { location: locate(site, sources), ..Diagnostic::unplaced(finding) }
}

pub(super) fn related(site: Site, note: impl Into<String>, sources: &Sources) -> Option<Related> {
    Some(Related { location: locate(site, sources)?, note: note.into() })
}

/// A key among values. What follows it may be a secret, and is left out.
pub(super) fn related_key(
    key: Origin,
    note: impl Into<String>,
    sources: &Sources,
) -> Option<Related> {
    Some(Related { location: Location::masked(sources.locate(key)?), note: note.into() })
}

/// The edit that writes a site otherwise. It is a guess at what was meant.
pub(super) fn replace(site: Site, new: &str, sources: &Sources) -> Option<Fix> {
    replace_all(&[(site, new)], sources)
}

pub(super) fn replace_all(changes: &[(Site, &str)], sources: &Sources) -> Option<Fix> {
    let edit = |&(site, new): &(Site, &str)| {
        SourceEdit::new(site.origin(), 0..(site.end - site.start) as usize, new)
    };
    Fix::in_sources(&Vec::from_iter(changes.iter().map(edit)), sources, false)
}

/// The edit that makes an operand such as `$.Values.a.b` name another dotted path.
pub(super) fn replace_path(site: Site, old: &str, new: &str, sources: &Sources) -> Option<Fix> {
    let shared = old.split('.').zip(new.split('.')).take_while(|(old, new)| old == new);
    let shared: usize = shared.map(|(key, _)| key.len() + 1).sum();
    let (old, new) = (old.get(shared..)?, new.get(shared..)?);
    let kept = text(site, sources).strip_suffix(old.as_bytes()).filter(|it| it.ends_with(b"."))?;
    let is_field = new.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.".contains(&it));
    replace(Site { start: site.start + kept.len() as u32, ..site }, new, sources)
        .filter(|_| is_field)
}

/// Whether the render has failed at one of the finding's places, which is reported already.
pub(super) fn has_failed_at(diagnostic: &Diagnostic, analysis: &Analysis) -> bool {
    let own = || diagnostic.location.iter().chain(diagnostic.related.iter().map(|it| &it.location));
    analysis.failures().iter().any(|failure| {
        let notes = failure.error.notes().iter().filter_map(|it| it.location.as_ref());
        let mut places = failure.error.location().into_iter().chain(notes);
        places.any(|place| own().any(|it| (&it.file, it.line) == (&place.file, place.line)))
    })
}

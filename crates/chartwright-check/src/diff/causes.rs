//! Finds the value or the template line behind a change. A side is traced only when asked about.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use chartwright::internal::{TraceInternals, enabled_charts};
use chartwright::trace::{Author, Site, Stretch};
use chartwright::{Origin, Sources};
use chartwright_kube::{Field, Object};
use chartwright_yaml::KeyPath;

use super::change::{Cause, CauseKind};
use super::changed_values::{ChangedValues, NEW, OLD};
use super::sides::Side;
use crate::analysis::{Rendering, Traced, actions};
use crate::finding::Span;

/// The text that differs, on the old and on the new side.
pub(super) type Spans = [Vec<Span>; 2];

pub(super) struct Causes<'a> {
    sides: [TracedSide<'a>; 2],
    values: OnceCell<Option<ChangedValues>>,
    /// The changed values that have reached a change.
    reached: RefCell<BTreeSet<KeyPath>>,
}

struct TracedSide<'a> {
    side: &'a Side,
    /// The only text that will be asked about.
    wanted: Vec<Span>,
    narrowed: OnceCell<()>,
    /// The actions that read a changed value.
    reads: OnceCell<Vec<(Site, KeyPath)>>,
    /// For each source, the lines of the other side's files of the same name.
    other_lines: RefCell<HashMap<u32, HashSet<Vec<u8>>>>,
}

/// A stretch of one side's output.
struct Piece<'c> {
    side: usize,
    traced: Traced<'c>,
    stretch: Stretch<'c>,
}

impl<'a> Causes<'a> {
    pub fn new(old: &'a Side, new: &'a Side, [old_spans, new_spans]: Spans) -> Causes<'a> {
        let sides = [(old, old_spans), (new, new_spans)].map(|(side, wanted)| {
            let (narrowed, reads, other_lines) = Default::default();
            TracedSide { side, wanted, narrowed, reads, other_lines }
        });
        Causes { sides, values: OnceCell::new(), reached: RefCell::default() }
    }

    pub fn values(&self) -> Option<&ChangedValues> {
        let compare = || ChangedValues::between(self.sides[OLD].side, self.sides[NEW].side);
        self.values.get_or_init(compare).as_ref().filter(|it| !it.is_empty())
    }

    pub fn reached(&self) -> BTreeSet<KeyPath> {
        self.reached.borrow().clone()
    }

    /// A side's render, of which only the templates with changes are traced.
    pub fn rendering(&self, side: usize) -> Option<&'a Rendering> {
        let TracedSide { side, wanted, narrowed, .. } = &self.sides[side];
        let rendering = side.analysis.rendering()?;
        narrowed.get_or_init(|| rendering.narrow_to(wanted.iter().copied()));
        Some(rendering)
    }

    pub fn of_fields(&self, old: Option<Field<'_>>, new: Option<Field<'_>>) -> Option<Cause> {
        let fields = [old, new].map(|it| it.filter(|field| field.is_written()));
        // A block that prints a field on one side only has its key in it.
        let is_one_sided = fields.iter().any(Option::is_none);
        let span = |field: Field<'_>| match is_one_sided {
            true => Span { start: field.key_span().start.min(field.span().start), ..field.span() },
            false => field.span(),
        };
        self.of_spans(&fields.map(|field| Vec::from_iter(field.map(span))))
    }

    /// The template line that prints a field of the new side.
    pub fn of_printing(&self, field: Field<'_>) -> Option<Cause> {
        let mut pieces = self.pieces(NEW, &[field.span()]);
        // The text around a value may be on another line.
        pieces.sort_by_key(|it| it.supplied().is_none());
        self.first_line(&pieces)
    }

    /// Why an object is on one side only.
    pub fn of_object(&self, side: usize, object: &Object<'_>) -> Option<Cause> {
        let pieces = |path| self.pieces(side, &[object.root.at(path).span()]);
        let (kind, name) = (pieces("kind"), pieces("metadata.name"));
        let value = (self.subchart_switch(side, object))
            .or_else(|| self.condition(&kind))
            .or_else(|| self.printed_value(&name))
            .or_else(|| self.condition(&name));
        value.or_else(|| self.edited_line(&name)).or_else(|| self.first_line(&kind))
    }

    /// Notes the changed values that are printed in a new object.
    pub fn note_values_in(&self, object: &Object<'_>) {
        if self.values().is_some() {
            self.printed_value(&self.pieces(NEW, &[object.root.span()]));
        }
    }

    pub fn of_spans(&self, spans: &Spans) -> Option<Cause> {
        let new = self.pieces(NEW, &spans[NEW]);
        let old = OnceCell::new();
        let old = || old.get_or_init(|| self.pieces(OLD, &spans[OLD]));
        let first = |pieces: &[Piece<'_>]| self.condition(&pieces[..pieces.len().min(1)]);
        let switch = match spans.each_ref().map(Vec::is_empty) {
            [true, _] => first(&new),
            [_, true] => first(old()),
            _ => None,
        };
        let printed = self.printed_value(&new);
        (switch.or(printed))
            .or_else(|| self.values().and_then(|_| self.printed_value(old())))
            .or_else(|| self.edited_line(&new))
            .or_else(|| self.read_value(&new).or_else(|| self.condition(&new)))
            .or_else(|| self.read_value(old()).or_else(|| self.condition(old())))
            .or_else(|| self.edited_line(old()))
            .or_else(|| self.given_value(&new))
            .or_else(|| self.first_line(&new).or_else(|| self.first_line(old())))
    }

    /// The paths of the values that are printed in a field, changed or not.
    pub fn printed_paths(&self, side: usize, field: Field<'_>) -> Vec<&'a str> {
        let Some(rendering) = self.rendering(side).filter(|_| field.is_written()) else {
            return Vec::new();
        };
        let pieces = self.pieces(side, &[field.span()]);
        let values = pieces.iter().filter_map(|it| rendering.merged().at(it.supplied()?));
        values.map(|it| it.path.as_str()).collect()
    }

    fn pieces(&self, side: usize, spans: &[Span]) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        for &span in spans {
            let Some(traced) = self.rendering(side).and_then(|it| it.traced(span)) else {
                continue;
            };
            let stretches = traced.stretches(traced.range(span)).filter(|it| {
                it.range().is_empty() || !traced.text(it.range()).trim_ascii().is_empty()
            });
            pieces.extend(stretches.map(|stretch| Piece { side, traced: traced.clone(), stretch }));
        }
        pieces
    }

    fn value(&self, path: &KeyPath) -> Option<Cause> {
        self.reached.borrow_mut().insert(path.clone());
        Some(self.values()?.cause(path))
    }

    /// A changed value that the pieces print. The user's comes before the chart's.
    fn printed_value(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let values = self.values()?;
        let paths = pieces.iter().filter_map(|piece| {
            let origin = piece.supplied()?;
            values.at(piece.side, self.rendering(piece.side)?.merged().at(origin)?.origin)
        });
        let mut paths = Vec::from_iter(paths);
        paths.dedup();
        self.reached.borrow_mut().extend(paths.iter().copied().cloned());
        let cause = paths.iter().map(|path| values.cause(path));
        cause.clone().find(|it| it.kind != CauseKind::Default).or_else(|| cause.clone().next())
    }

    /// A changed value that the blocks around the pieces ask about.
    fn condition(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let values = self.values()?;
        let mut asked = pieces.iter().flat_map(|it| it.traced.trace.conditions(&it.stretch));
        self.value(asked.find_map(|path| values.turning(&path))?)
    }

    /// A changed value that an action reads without printing it, as the condition of `ternary`.
    fn read_value(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let (values, first) = (self.values()?, pieces.first()?);
        let reads = self.sides[first.side].reads.get_or_init(|| {
            let reads = first.traced.trace.values_read().into_iter();
            reads.filter_map(|(site, path)| Some((site, values.within(&path)?.clone()))).collect()
        });
        let mut sites = pieces.iter().flat_map(|it| actions(&it.stretch));
        let read = sites.find_map(|site| reads.iter().find(|(read, _)| site.holds(read.origin())));
        self.value(&read?.1)
    }

    /// The condition or the tag that switches the object's subchart on or off.
    fn subchart_switch(&self, side: usize, object: &Object<'_>) -> Option<Cause> {
        let (values, rendering) = (self.values()?, self.sides[side].side.analysis.rendering()?);
        let template = rendering.manifest(object.root.span().input)?.source();
        let charts = rendering.charts();
        let others = enabled_charts(self.sides[1 - side].side.settings.as_ref()?).ok()?;
        let chart = charts.iter().find(|chart| {
            template.strip_prefix(&chart.path).is_some_and(|rest| rest.starts_with('/'))
                && others.iter().all(|other| other.section != chart.section)
        })?;
        let (dependency, above) = (chart.dependency(charts)?, &charts[chart.parent?].section);
        let above = KeyPath::default().with_keys(above.iter().map(String::as_str));
        let conditions =
            dependency.condition.split(',').map(|it| above.with_keys(it.trim().split('.')));
        let tags = dependency.tags.iter().map(|tag| KeyPath::default().with_keys(["tags", tag]));
        self.value(conditions.chain(tags).find_map(|path| values.turning(&path))?)
    }

    /// Where the old values are not known, any value of the user's is the likeliest cause.
    fn given_value(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let rendering = self.rendering(NEW).filter(|_| self.sides[OLD].side.settings.is_none())?;
        let piece = pieces.iter().find(|it| it.traced.author(&it.stretch) == Author::User)?;
        Some(Cause {
            kind: CauseKind::Value,
            key: Some(rendering.merged().at(piece.stretch.origin())?.path.clone()),
            location: rendering.locate_site(piece.traced.site_of(&piece.stretch)),
        })
    }

    /// The first line of the chart behind the pieces that the other side's chart lacks.
    fn edited_line(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let first = pieces.first()?;
        let others = self.sides[1 - first.side].side.settings.as_ref()?.sources();
        let mut known = self.sides[first.side].other_lines.borrow_mut();
        let sources = first.traced.trace.sources();
        let mut edited = |site: Site| {
            let source =
                sources.get(site.source).filter(|it| !it.path().ends_with("values.yaml"))?;
            let lines =
                known.entry(site.source).or_insert_with(|| lines_of(&others, source.path()));
            let mut own = lines_around(source.text(), site);
            let (offset, _) = own.find(|(_, line)| !line.is_empty() && !lines.contains(*line))?;
            Some(Site { start: site.start.max(offset as u32), ..site })
        };
        let site = pieces.iter().find_map(|piece| {
            let is_chart = piece.traced.author(&piece.stretch) != Author::User;
            let own = is_chart.then(|| piece.traced.site_of(&piece.stretch));
            let printers = Vec::from_iter(actions(&piece.stretch)).into_iter().rev();
            let printers =
                printers.filter(|it| piece.traced.trace.author(it.origin()) == Author::Template);
            own.into_iter().chain(printers).find_map(&mut edited)
        });
        self.line(first.side, site?)
    }

    /// The template line that prints the first of the pieces.
    fn first_line(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let piece = pieces.first()?;
        let site = match piece.supplied() {
            Some(_) => actions(&piece.stretch).last()?,
            None => piece.traced.site_of(&piece.stretch),
        };
        self.line(piece.side, site)
    }

    fn line(&self, side: usize, site: Site) -> Option<Cause> {
        let location = Some(self.rendering(side)?.locate_site(site)?);
        Some(Cause { kind: CauseKind::Template, key: None, location })
    }
}

impl Piece<'_> {
    /// Where it was written, unless that is in a template.
    fn supplied(&self) -> Option<Origin> {
        (self.traced.author(&self.stretch) != Author::Template).then(|| self.stretch.origin())
    }
}

/// The trimmed lines of the chart's files that have the same file name as `path`.
fn lines_of(sources: &Sources, path: &str) -> HashSet<Vec<u8>> {
    let name = path.rsplit('/').next();
    let files = (0..).map_while(|number| sources.get(number));
    let files = files.filter(|it| it.path().rsplit('/').next() == name);
    let lines = files.flat_map(|it| it.text().split(|&byte| byte == b'\n'));
    lines.map(|line| line.trim_ascii().to_vec()).collect()
}

/// The trimmed lines that a site touches, each with its offset. A site without an end has one.
fn lines_around(text: &[u8], site: Site) -> impl Iterator<Item = (usize, &[u8])> {
    let start = (site.start as usize).min(text.len());
    let end = if site.end == u32::MAX { start + 1 } else { site.end as usize };
    let first = text[..start].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let lines = text[first..].split(|&byte| byte == b'\n').scan(first, |next, line| {
        let offset = std::mem::replace(next, *next + line.len() + 1);
        Some((offset, line.trim_ascii()))
    });
    lines.take_while(move |(offset, _)| *offset < end)
}

//! Values as causes.

use std::collections::HashSet;

use chartwright::internal::{TraceInternals, enabled_charts};
use chartwright::trace::{Author, Site};
use chartwright_kube::{Field, Object};
use chartwright_yaml::KeyPath;

use super::{Causes, Piece};
use crate::analysis::actions;
use crate::diff::change::{Cause, CauseKind};
use crate::diff::changed_values::{NEW, OLD};

impl<'a> Causes<'a> {
    /// Notes the changed values that are printed in a new object.
    pub fn note_values_in(&self, object: &Object<'_>) {
        if self.values().is_some() {
            self.printed_value(&self.pieces(NEW, object.root.span()));
        }
    }

    /// The paths of the values that are printed in a field, changed or not.
    pub fn printed_paths(&self, side: usize, field: Field<'_>) -> Vec<&'a str> {
        let Some(rendering) = self.rendering(side).filter(|_| field.is_written()) else {
            return Vec::new();
        };
        let pieces = self.pieces(side, field.span());
        let values = pieces.iter().filter_map(|it| rendering.merged().at(it.supplied()?));
        values.map(|it| it.path.as_str()).collect()
    }

    /// A changed value that the pieces print. The user's comes before the chart's.
    pub(super) fn printed_value(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let values = self.values()?;
        let paths = pieces.iter().filter_map(|piece| {
            let origin = piece.supplied()?;
            values.at(piece.side, self.rendering(piece.side)?.merged().at(origin)?.origin)
        });
        let mut paths = Vec::from_iter(paths);
        paths.dedup();
        paths.retain(|path| self.counts(path));
        self.reached.borrow_mut().extend(paths.iter().copied().cloned());
        let given = paths.iter().find(|path| values.kind(path) != CauseKind::Default);
        Some(values.cause(given.or(paths.first())?))
    }

    /// A changed value that the blocks around `pieces` ask about, and those around `others` do not.
    pub(super) fn condition(&self, pieces: &[Piece<'_>], others: &[Piece<'_>]) -> Option<Cause> {
        let values = self.values()?;
        let asked = |piece: &Piece<'_>| piece.traced.trace.conditions(&piece.stretch);
        let outer = others.first().map(asked).unwrap_or_default();
        let inner = pieces.iter().map(asked).flat_map(|mut paths| {
            let shared = paths.iter().rev().zip(outer.iter().rev()).take_while(|(a, b)| a == b);
            paths.truncate(paths.len() - shared.count());
            paths
        });
        self.first_value(inner.filter_map(|path| values.turning(&path)))
    }

    /// A changed value that an action reads without printing it, as the condition of `ternary`.
    pub(super) fn read_value(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let (values, reads) = (self.values()?, self.reads(pieces.first()?.side));
        let sites = pieces.iter().flat_map(|it| actions(&it.stretch));
        let read =
            sites.flat_map(|site| reads.iter().filter(move |(at, _)| site.holds(at.origin())));
        self.first_value(read.filter_map(|(_, path)| values.within(path)))
    }

    /// The condition or the tag that switches the object's subchart on or off.
    pub(super) fn subchart_switch(&self, side: usize, object: &Object<'_>) -> Option<Cause> {
        let (values, rendering) = (self.values()?, self.sides[side].side.analysis.rendering()?);
        let template = rendering.manifest(object.root.span().input)?.source();
        let charts =
            Some(template).filter(|it| it.contains("/charts/")).map(|_| rendering.charts())?;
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
        self.first_value(conditions.chain(tags).filter_map(|path| values.turning(&path)))
    }

    /// Where the old values are not known, any value of the user's is the likeliest cause.
    pub(super) fn given_value(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let rendering = self.rendering(NEW).filter(|_| self.sides[OLD].side.settings.is_none())?;
        let piece = pieces.iter().find(|it| it.traced.author(&it.stretch) == Author::User)?;
        Some(Cause {
            kind: CauseKind::Value,
            key: Some(rendering.merged().at(piece.stretch.origin())?.path.clone()),
            location: rendering.locate_site(piece.traced.site_of(&piece.stretch)),
        })
    }

    fn first_value<'p>(&self, mut paths: impl Iterator<Item = &'p KeyPath>) -> Option<Cause> {
        let path = paths.find(|path| self.counts(path))?;
        self.reached.borrow_mut().insert(path.clone());
        Some(self.values()?.cause(path))
    }

    /// A default that is gone is no cause if what read it is gone too.
    fn counts(&self, path: &KeyPath) -> bool {
        let is_gone_default = self
            .values()
            .is_some_and(|it| it.get(NEW, path).is_none() && it.kind(path) == CauseKind::Default);
        !is_gone_default || self.reads(NEW).iter().any(|(_, read)| path.is_within(read))
    }

    fn reads(&self, side: usize) -> &[(Site, KeyPath)] {
        self.sides[side].reads.get_or_init(|| {
            let rendering = self.rendering(side);
            let traced = self.sides[side].wanted.iter().find_map(|span| rendering?.traced(*span));
            let mut reads = traced.map(|it| it.trace.values_read()).unwrap_or_default();
            let mut seen = HashSet::new();
            reads.retain(|(site, path)| {
                self.values().is_some_and(|it| it.within(path).is_some())
                    && seen.insert((site.origin(), path.clone()))
            });
            reads
        })
    }
}

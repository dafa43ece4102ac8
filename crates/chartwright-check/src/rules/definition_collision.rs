//! All charts of a release share one set of definitions, in which the last of a name wins.

use std::collections::{BTreeMap, HashMap};

use chartwright::internal::{ChartInstance, ChartInternals, Definition};
use chartwright_kube::phrases::quoted;

use super::Findings;
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    findings.add_placed(analysis.rendering().into_iter().flat_map(colliding));
}

/// One finding for each chart that loses definitions to another.
fn colliding(rendering: &Rendering) -> Vec<Diagnostic> {
    let mut charts: Vec<_> = rendering.charts().iter().collect();
    if charts.len() == 1 {
        return Vec::new();
    }
    // The winners first: those nearest to the root, and among those the first by name.
    charts.sort_by_key(|instance| (instance.section.len(), &instance.section));
    let mut winners = HashMap::new();
    let mut collisions = BTreeMap::<_, Vec<_>>::new();
    for (rank, instance) in charts.iter().enumerate() {
        for definition in instance.chart.definitions() {
            let (first, winner) = *winners.entry(definition.name).or_insert((rank, definition));
            if first != rank
                && differ(winner.body, definition.body)
                && !is_deliberate(charts[first], instance, definition.name)
            {
                collisions.entry((first, rank)).or_default().push((winner, definition));
            }
        }
    }
    let report = |((first, rank), pairs): ((usize, usize), Vec<_>)| {
        collision(charts[first], charts[rank], &pairs, rendering)
    };
    collisions.into_iter().filter_map(report).collect()
}

fn differ(one: &[u8], other: &[u8]) -> bool {
    let visible = |byte: &&u8| !byte.is_ascii_whitespace();
    one != other && one.iter().filter(visible).ne(other.iter().filter(visible))
}

/// A chart overrides a library, or a definition with its subchart's name in it, on purpose.
fn is_deliberate(winner: &ChartInstance, loser: &ChartInstance, name: &[u8]) -> bool {
    let is_losers =
        name.starts_with(loser.chart.name().as_bytes()) || loser.chart.metadata().is_library();
    is_losers
        && loser.section.starts_with(&winner.section)
        && winner.chart.name() != loser.chart.name()
}

fn collision(
    winner: &ChartInstance,
    loser: &ChartInstance,
    pairs: &[(Definition<'_>, Definition<'_>)],
    rendering: &Rendering,
) -> Option<Diagnostic> {
    let ((kept, lost), others) = pairs.split_first()?;
    let place = |definition: &Definition<'_>| {
        let source = rendering.release.sources().get(definition.origin.source)?;
        Some(Location::from_source(source.locate(definition.origin.offset as usize, usize::MAX)))
    };
    let name = quoted(&String::from_utf8_lossy(kept.name));
    let (winner, loser) = (winner.chart.metadata(), loser.chart.metadata());
    let finding = if winner.name == loser.name {
        let (chart, kept, lost) = (&winner.name, &winner.version, &loser.version);
        let message =
            format!("{name} of {chart} {kept} replaces a different one of {chart} {lost}");
        Finding::general(Code::DefinitionCollision, message)
            .help(format!("use one version of {chart} throughout"))
    } else {
        let message =
            format!("{name} of {} replaces a different one of {}", winner.name, loser.name);
        Finding::general(Code::DefinitionCollision, message)
            .help("start each name with that of its chart")
    };
    let mut diagnostic = Diagnostic { location: place(kept), ..Diagnostic::unplaced(&finding) };
    let note = "the one that is never used is defined here".to_owned();
    diagnostic.related.push(Related { location: place(lost)?, note });
    if !others.is_empty() {
        diagnostic
            .notes
            .push(format!("the same goes for {} more of their definitions", others.len()));
    }
    Some(diagnostic)
}

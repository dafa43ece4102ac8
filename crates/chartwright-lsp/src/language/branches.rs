//! The branches of a template that the chosen values do not take.

use std::ops::Range;

use super::Snapshot;
use super::index::{Index, Span};
use super::output::Run;
use super::syntax::actions::{Action, Nesting, actions, branch_ends};

/// The text of each such branch, in order. None lies in another.
pub fn untaken_branches(snapshot: &Snapshot<'_>) -> Vec<Range<usize>> {
    let Some(index) = Index::of_templates(snapshot) else { return Vec::new() };
    untaken(&index, &Run::new(snapshot, &index), &actions(snapshot.text))
}

pub(super) fn untaken(index: &Index, run: &Run<'_>, actions: &[Action]) -> Vec<Range<usize>> {
    let text = &*index.file().text;
    let (ends, mut found) = (branch_ends(text, actions), Vec::<Range<usize>>::new());
    // A render that was cut short may have been about to take any.
    for (position, action) in actions.iter().enumerate().filter(|_| run.is_finished) {
        let is_condition = matches!(action.nesting(text), Nesting::Opens | Nesting::Else);
        let record = run.record(Span::new(index.current, action.range.clone()));
        let (Some(record), Some(next)) = (record.filter(|_| is_condition), ends[position]) else {
            continue;
        };
        let last = std::iter::successors(Some(next), |it| ends[*it]).last().unwrap_or(next);
        if record.runs == 0 {
            found.push(action.range.end..actions[next].range.start);
        } else if record.skips == 0 && last != next {
            found.push(actions[next].range.end..actions[last].range.start);
        }
    }
    found.sort_by_key(|it| it.start);
    found.retain(|it| !text[it.clone()].trim().is_empty());
    found
}

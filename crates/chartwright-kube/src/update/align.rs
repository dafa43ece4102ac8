//! Which items of two sequences are the same ones.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffOp};

/// The shortest edit takes quadratic time, so it is sought only among so many items.
const LONGEST_EXACT: usize = 2000;

/// The positions of the items that stay, in order.
pub(super) fn common<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let mut numbers = HashMap::new();
    let [old, new] = [old, new].map(|items| {
        Vec::from_iter(items.iter().map(|item| {
            let next = numbers.len();
            *numbers.entry(item).or_insert(next)
        }))
    });
    let anchors =
        if old.len() + new.len() > LONGEST_EXACT { anchors(&old, &new) } else { Vec::new() };
    let mut pairs = Vec::new();
    for (old_gap, new_gap, anchor) in gaps(&anchors, old.len(), new.len()) {
        let starts = (old_gap.start, new_gap.start);
        let found = within(&old[old_gap], &new[new_gap]);
        pairs.extend(found.into_iter().map(|(old, new)| (starts.0 + old, starts.1 + new)));
        pairs.extend(anchor);
    }
    pairs
}

/// The runs of both sequences before each pair, and those after the last.
pub(super) fn gaps(
    pairs: &[(usize, usize)],
    old_len: usize,
    new_len: usize,
) -> impl Iterator<Item = (Range<usize>, Range<usize>, Option<(usize, usize)>)> {
    let mut start = (0, 0);
    pairs.iter().copied().map(Some).chain([None]).map(move |pair| {
        let end = pair.unwrap_or((old_len, new_len));
        let (old, new) = std::mem::replace(&mut start, (end.0 + 1, end.1 + 1));
        (old..end.0, new..end.1, pair)
    })
}

fn within(old: &[usize], new: &[usize]) -> Vec<(usize, usize)> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let backwards = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = backwards.take_while(|(old, new)| old == new).count();
    let (old_rest, new_rest) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let mut pairs = Vec::from_iter((0..head).map(|at| (at, at)));
    if old_rest.len() + new_rest.len() <= LONGEST_EXACT {
        for edit in similar::capture_diff_slices(Algorithm::Myers, old_rest, new_rest) {
            if let DiffOp::Equal { old_index, new_index, len } = edit {
                pairs.extend((head..head + len).map(|at| (old_index + at, new_index + at)));
            }
        }
    }
    pairs.extend((1..=tail).rev().map(|back| (old.len() - back, new.len() - back)));
    pairs
}

/// The longest run, in order, of items that occur once on each side.
fn anchors(old: &[usize], new: &[usize]) -> Vec<(usize, usize)> {
    let [in_old, in_new] = [old, new].map(|items| {
        let mut places = HashMap::new();
        for (at, item) in items.iter().enumerate() {
            places.entry(*item).and_modify(|place| *place = None).or_insert(Some(at));
        }
        places
    });
    let unique = |item| in_old[item].zip(*in_new.get(item)?);
    let candidates = Vec::from_iter(old.iter().filter_map(unique));
    // The last candidate of the best run of each length, and the one before each candidate.
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (at, (_, place)) in candidates.iter().enumerate() {
        let length = ends.partition_point(|&end| candidates[end].1 < *place);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&at| previous[at]);
    let mut run = Vec::from_iter(backwards.map(|at| candidates[at]));
    run.reverse();
    run
}

#[test]
fn long_sequences_keep_all_but_what_moved() {
    let old = Vec::from_iter((0..9000).map(|it| if it % 3 == 0 { it } else { 1 }));
    let mut new = old.clone();
    new.rotate_left(3);
    new[4000] = 2;
    let pairs = common(&old, &new);
    assert_eq!(pairs.len(), 9000 - 4);
    assert!(pairs.iter().all(|&(from, to)| old[from] == new[to]));
    assert!(pairs.is_sorted_by(|first, next| first.0 < next.0 && first.1 < next.1));
}

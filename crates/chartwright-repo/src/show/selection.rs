//! The values that a JSONPath selects. A key that is not there selects nothing.

use std::cmp::Ordering;

use chartwright::internal::TreeInternals;
use chartwright_yaml::{Document, Tree};

type Selected<'v> = Result<Vec<&'v Tree>, String>;

pub(super) fn select<'v>(path: &str, root: &'v Tree) -> Selected<'v> {
    let mut rest = path.trim_start_matches(['$', '@']);
    let mut selected = vec![root];
    while !rest.is_empty() {
        if rest.starts_with("..") {
            selected = with_descendants(selected);
            rest = &rest[1..];
        } else if let Some(tail) = rest.strip_prefix('.') {
            let (key, tail) = split_key(tail);
            if !key.is_empty() {
                selected = selected.into_iter().flat_map(|tree| by_key(tree, &key)).collect();
            }
            rest = tail;
        } else if let Some(tail) = rest.strip_prefix('[') {
            let close = find_outside_quotes(tail, ']').ok_or("a `[` is not closed")?;
            let groups = selected.into_iter().map(|tree| by_subscript(tree, tail[..close].trim()));
            selected = groups.collect::<Result<Vec<_>, _>>()?.concat();
            rest = &tail[close + 1..];
        } else {
            return Err(format!("expected `.` or `[` at {rest:?}"));
        }
    }
    Ok(selected)
}

pub(super) fn find_outside_quotes(text: &str, wanted: char) -> Option<usize> {
    let mut quote = None;
    text.find(|c| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if open == c => quote = None,
            _ => {}
        }
        quote.is_none() && c == wanted
    })
}

/// A key ends at `.` or `[`, unless a backslash comes before.
fn split_key(text: &str) -> (String, &str) {
    let mut key = String::new();
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '.' | '[' => return (key, &text[at..]),
            '\\' => key.extend(characters.next().map(|(_, escaped)| escaped)),
            _ => key.push(character),
        }
    }
    (key, "")
}

fn children(tree: &Tree) -> Vec<&Tree> {
    match tree.as_map() {
        Some(map) => map.values().collect(),
        None => tree.as_list().into_iter().flatten().collect(),
    }
}

fn with_descendants(mut pending: Vec<&Tree>) -> Vec<&Tree> {
    let mut all = Vec::new();
    pending.reverse();
    while let Some(tree) = pending.pop() {
        all.push(tree);
        pending.extend(children(tree).into_iter().rev());
    }
    all
}

fn by_key<'v>(tree: &'v Tree, key: &str) -> Vec<&'v Tree> {
    match key {
        "*" => children(tree),
        _ => Vec::from_iter(tree.get(key)),
    }
}

fn by_subscript<'v>(tree: &'v Tree, subscript: &str) -> Selected<'v> {
    if let Some(test) = subscript.strip_prefix("?(").and_then(|rest| rest.strip_suffix(')')) {
        let kept = children(tree).into_iter().map(|item| Ok(passes(item, test)?.then_some(item)));
        return kept.filter_map(Result::transpose).collect();
    }
    let mut selected = Vec::new();
    for part in subscript.split(',').map(str::trim) {
        if part == "*" || part.starts_with(['\'', '"']) {
            selected.extend(by_key(tree, &part.trim_matches(['\'', '"']).replace("\\.", ".")));
        } else {
            selected.extend(slice(tree.as_list().unwrap_or_default(), part)?);
        }
    }
    Ok(selected)
}

/// `2`, `-1` or `1:3`.
fn slice<'v>(items: &'v [Tree], bounds: &str) -> Result<&'v [Tree], String> {
    let position = |text: &str, default: usize| match text.parse::<isize>() {
        Ok(index) if index < 0 => Ok(items.len().wrapping_add_signed(index)),
        Ok(index) => Ok(index.unsigned_abs()),
        Err(_) if text.is_empty() => Ok(default),
        Err(_) => Err(format!("{text:?} is no index")),
    };
    let (start, end) = match bounds.split_once(':') {
        Some((start, end)) => (position(start, 0)?, position(end, items.len())?),
        None => position(bounds, 0).map(|index| (index, index.saturating_add(1)))?,
    };
    Ok(items.get(start..end).unwrap_or_default())
}

/// `@.name`, `@.name=="web"` or `@.port>=80`.
fn passes(item: &Tree, test: &str) -> Result<bool, String> {
    const SIGNS: [char; 4] = ['=', '!', '<', '>'];
    let (path, comparison) = test.split_at(test.find(SIGNS).unwrap_or(test.len()));
    let literal = comparison.trim_start_matches(SIGNS);
    let operator = &comparison[..comparison.len() - literal.len()];
    let Some(value) = select(path.trim(), item)?.pop() else {
        return Ok(false);
    };
    let other = Document::parse(literal).and_then(|document| document.to_tree(0));
    let other = other.map_err(|_| format!("cannot read {literal:?}"))?;
    let order = match (value.as_f64(), value.as_str()) {
        (Some(number), _) => other.as_f64().and_then(|other| number.partial_cmp(&other)),
        (_, text) => text.zip(other.as_str()).map(|(text, other)| text.cmp(other)),
    };
    match operator {
        "" => Ok(true),
        "==" => Ok(*value == other),
        "!=" => Ok(*value != other),
        "<" => Ok(order.is_some_and(Ordering::is_lt)),
        "<=" => Ok(order.is_some_and(Ordering::is_le)),
        ">" => Ok(order.is_some_and(Ordering::is_gt)),
        ">=" => Ok(order.is_some_and(Ordering::is_ge)),
        _ => Err(format!("{operator} is no comparison")),
    }
}

//! The conditions around a part of a template that did not run, and so has no source map.

use std::ops::Range;

/// The action of the innermost `if` or `with` that is open at an offset.
pub(crate) fn condition_around(template: &str, offset: usize) -> Option<Range<usize>> {
    let before = template.get(..offset)?;
    let mut open = Vec::new();
    for (start, _) in before.match_indices("{{") {
        let action = before[start + 2..].trim_start_matches('-').trim_start();
        match action.split(|it: char| !it.is_ascii_alphabetic()).next() {
            Some("if" | "with") => open.push(Some(start)),
            Some("range" | "define" | "block") => open.push(None),
            Some("end") => drop(open.pop()),
            _ => {}
        }
    }
    let start = open.into_iter().flatten().next_back()?;
    Some(start..start + before[start..].find("}}")? + 2)
}

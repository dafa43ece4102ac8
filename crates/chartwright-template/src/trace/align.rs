//! Finds the lines of a string in a text that holds it with other indentation or quoting.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem};

/// How far along a line a string is looked for. It keeps the search linear.
const REACH: usize = 256;

/// The lines of `text`, each with its line break.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let ends = memchr_iter(b'\n', text).map(|newline| newline + 1).chain([text.len()]);
    ends.map(move |end| std::mem::replace(&mut start, end)..end).filter(|line| !line.is_empty())
}

/// For each line of `string` that is found in `text`, in order: its bytes there and where they
/// start in `text`. A line is looked for in the rest of the current line, then at the start of the next.
pub(super) fn find_lines<'s>(
    string: &'s [u8],
    text: &'s [u8],
) -> impl Iterator<Item = (Range<usize>, usize)> + 's {
    let mut cursor = 0;
    lines(string).flat_map(move |line| {
        let indented = string[line.clone()].trim_ascii_end();
        let content = indented.trim_ascii_start();
        let end = line.start + indented.len();
        let Some(found) = find_next(&text[cursor..], content).map(|at| cursor + at) else {
            return find_words(string, end - content.len()..end, text, &mut cursor);
        };
        let keeps_indent = text[cursor..found + content.len()].ends_with(indented);
        cursor = found + content.len();
        let length = if keeps_indent { indented.len() } else { content.len() };
        vec![(end - length..end, cursor - length)]
    })
}

/// The runs of a line that YAML has folded over several, or written with escapes.
fn find_words(
    string: &[u8],
    line: Range<usize>,
    text: &[u8],
    cursor: &mut usize,
) -> Vec<(Range<usize>, usize)> {
    /// So many words in a row are not escaped: the line is not there.
    const MOST_MISSES: usize = 8;
    let mut runs: Vec<(Range<usize>, usize)> = Vec::new();
    let (mut start, mut misses) = (line.start, 0);
    for word in string[line].split(|&byte| byte == b' ') {
        let range = start..start + word.len();
        start = range.end + 1;
        let Some(found) = find_next(&text[*cursor..], word).map(|at| *cursor + at) else {
            misses += usize::from(!word.is_empty());
            if misses == MOST_MISSES {
                break;
            }
            continue;
        };
        match runs.last_mut() {
            Some((run, _)) if string[run.end..range.start] == text[*cursor..found] => {
                run.end = range.end
            }
            _ => runs.push((range, found)),
        }
        (*cursor, misses) = (found + word.len(), 0);
    }
    runs
}

fn find_next(text: &[u8], content: &[u8]) -> Option<usize> {
    if content.is_empty() {
        return None;
    }
    let near = &text[..text.len().min(content.len() + REACH)];
    let line_end = memchr(b'\n', near).unwrap_or(near.len());
    memmem::find(&near[..line_end], content).or_else(|| {
        let spaces = text[line_end..]
            .iter()
            .take(REACH)
            .take_while(|byte| byte.is_ascii_whitespace())
            .count();
        text[line_end + spaces..].starts_with(content).then_some(line_end + spaces)
    })
}

/// The length of the `key: ` at the start of `text`, or 0.
pub(super) fn key_length(text: &[u8]) -> usize {
    if text.starts_with(b"\"") || text.starts_with(b"`") {
        return 0;
    }
    let near = &text[..text.len().min(REACH)];
    let line = &near[..memchr(b'\n', near).unwrap_or(near.len())];
    memmem::find(line, b": ").map_or(0, |colon| colon + 2)
}

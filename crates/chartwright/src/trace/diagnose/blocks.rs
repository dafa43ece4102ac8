//! Which block lacks its `end`, or which `end` is one too many.
//!
//! The parser only finds out at the end of the file. Authors line an `end` up with what it closes.

use bstr::ByteSlice;
use chartwright_template::{Frame, Place};

use crate::{Error, Sources};

/// An action that opens or closes a block.
#[derive(Clone, Copy)]
struct Mark {
    start: usize,
    length: usize,
    is_end: bool,
    /// Its indentation, if it is first on its line.
    column: Option<usize>,
}

/// Moves a syntax error of a file whose blocks do not pair up.
pub(super) fn diagnose(error: Error, sources: &Sources) -> Error {
    let Some([Frame { place: Place::Source(number), span, .. }]) =
        error.cause().map(|it| it.frames())
    else {
        return error;
    };
    let Some(source) = sources.get(*number) else {
        return error;
    };
    let marks = marks(source.text());
    let is_reported = |mark: &Mark| (mark.start..mark.start + mark.length).contains(&span.start);
    let ends = marks.iter().filter(|it| it.is_end).count();
    let is_unpaired = 2 * ends != marks.len() && marks.iter().any(is_reported);
    let lacks_end = 2 * ends < marks.len();
    match out_of_line(&marks, lacks_end).filter(|mark| is_unpaired && !is_reported(mark)) {
        Some(mark) => {
            let message =
                if lacks_end { "this block has no `end`" } else { "this `end` closes no block" };
            let place = source.locate(mark.start, mark.length);
            let message = format!("{message}, to judge by the indentation");
            error.reworded(message).moved(Some(place), "the parser finds out here")
        }
        None => error,
    }
}

/// The first block whose `end` stands left of it, or the first `end` that stands right of its block.
fn out_of_line(marks: &[Mark], lacks_end: bool) -> Option<Mark> {
    let mut open: Vec<Mark> = Vec::new();
    for &mark in marks {
        if !mark.is_end {
            open.push(mark);
            continue;
        }
        let block = open.pop()?;
        let is_outers = open.last().is_some_and(|outer| outer.column == mark.column);
        match (block.column, mark.column) {
            (Some(opening), Some(end)) if lacks_end && end < opening && is_outers => {
                return Some(block);
            }
            (Some(opening), Some(end)) if !lacks_end && end > opening => return Some(mark),
            _ => {}
        }
    }
    None
}

fn marks(text: &[u8]) -> Vec<Mark> {
    let (mut marks, mut next) = (Vec::new(), 0);
    while let Some(start) = text[next..].find("{{").map(|at| next + at) {
        let inside = &text[start + 2..];
        let inside = inside.strip_prefix(b"-").unwrap_or(inside).trim_ascii_start();
        let closing = if inside.starts_with(b"/*") { "*/" } else { "}}" };
        let length = text[start..].find(closing).map_or(text.len() - start, |at| at + 2);
        let word = &inside[..inside.iter().take_while(|it| it.is_ascii_alphabetic()).count()];
        if let b"if" | b"with" | b"range" | b"define" | b"block" | b"end" = word {
            let before = &text[..text[..start].rfind_not_byteset(" ").map_or(0, |last| last + 1)];
            let column =
                (before.is_empty() || before.ends_with(b"\n")).then_some(start - before.len());
            marks.push(Mark { start, length, is_end: word == b"end", column });
        }
        next = start + length;
    }
    marks
}

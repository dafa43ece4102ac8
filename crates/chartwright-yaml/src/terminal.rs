//! Keeps text from a chart, a file or a server from acting on the terminal that shows it.

use std::borrow::Cow;
use std::ops::Range;

/// The text with each control character made visible, as `\u{1b}`. Tabs and line ends stay.
///
/// ```
/// use chartwright_yaml::terminal::escape_controls;
///
/// assert_eq!(escape_controls("a\x1b[2J\rb\n"), "a\\u{1b}[2J\\rb\n");
/// ```
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    escape(text, |at, character| match character {
        '\n' | '\t' => false,
        '\r' => !text[at..].starts_with("\r\n"),
        _ => is_control(character),
    })
}

/// The same for a name or a cell of a table, where a line end would forge a line of output.
pub fn escape_line(text: &str) -> Cow<'_, str> {
    escape(text, |_, character| character != '\t' && is_control(character))
}

/// The same for a quoted line, with the new place of its `marked` bytes.
pub fn escape_excerpt(line: &str, marked: Range<usize>) -> (String, Range<usize>) {
    let place = |offset: usize| escape_line(&line[..line.floor_char_boundary(offset)]).len();
    (escape_line(line).into_owned(), place(marked.start)..place(marked.end))
}

/// JSON that means the same, with the control characters escaped that JSON lets pass.
pub fn escape_json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        match character > '~' && is_control(character) {
            true => safe += &format!("\\u{:04x}", u32::from(character)),
            false => safe.push(character),
        }
    }
    safe
}

/// Also the characters that reorder the text around them.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, is_escaped: impl Fn(usize, char) -> bool) -> Cow<'_, str> {
    if !text.char_indices().any(|(at, character)| is_escaped(at, character)) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match is_escaped(at, character) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    Cow::Owned(shown)
}

//! A chart's text in Markdown, where it stays text.

use chartwright_yaml::terminal::{escape_controls, escape_line};

const MOST_LINES: usize = 40;
const LONGEST: usize = 4000;

fn fence(text: &str, shortest: usize) -> String {
    let longest_run = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest_run + 1))
}

pub fn code(text: &str) -> String {
    let text = escape_line(&text[..text.floor_char_boundary(LONGEST)]);
    let fence = fence(&text, 1);
    let space = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// The start of a text, and how much of it is left out.
pub fn block(language: &str, text: &str) -> String {
    let lines = Vec::from_iter(text[..text.floor_char_boundary(LONGEST)].lines().take(MOST_LINES));
    let shown = lines.join("\n");
    let fence = fence(&shown, 3);
    let block = format!("{fence}{language}\n{}\n{fence}", escape_controls(&shown));
    match text.lines().count() - lines.len() {
        0 if text.len() > LONGEST => format!("{block}\nand more"),
        0 => block,
        1 => format!("{block}\nand 1 more line"),
        others => format!("{block}\nand {others} more lines"),
    }
}

/// The lines of a text without the indentation that they share, and without blank ends.
pub fn dedent(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let shared = text.lines().filter(|it| !it.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines = Vec::from_iter(text.lines().map(|it| &it[shared.min(indent(it))..]));
    lines.join("\n").trim_end().trim_start_matches('\n').to_owned()
}

/// The parts that are not empty, as paragraphs.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("\n\n")
}

#[test]
fn no_text_can_close_its_fence() {
    assert_eq!(code("a`b"), "`` a`b ``");
    assert_eq!(block("text", "```\n![](x)"), "````text\n```\n![](x)\n````");
}

//! Colour for text that is formatted in the alternate form, `{:#}`.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};
use chartwright_yaml::terminal::escape_line;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();

/// Writes `text` on one line, with its control characters escaped.
pub(crate) fn paint(f: &mut fmt::Formatter<'_>, style: Style, text: impl Display) -> fmt::Result {
    let style = if f.alternate() { style } else { PLAIN };
    write!(f, "{style}{}{style:#}", escape_line(&text.to_string()))
}

/// Writes each line of `text` after `depth` tabs.
pub(crate) fn paint_lines(
    f: &mut fmt::Formatter<'_>,
    depth: usize,
    style: Style,
    text: impl Display,
) -> fmt::Result {
    for line in text.to_string().lines() {
        f.write_str(&"\t".repeat(depth))?;
        paint(f, style, line)?;
        writeln!(f)?;
    }
    Ok(())
}

//! Tables as Helm prints them, which scripts cut at the tabs.

use std::io::{self, Write};

use chartwright_yaml::terminal::escape_line;

use crate::failure::ignore_closed_pipe;

/// Pads each column to its widest cell. Cells wider than `max_width` end in `...`.
pub fn print<const N: usize>(rows: &[[String; N]], max_width: usize) -> io::Result<()> {
    let escaped = |row: &[String; N]| row.each_ref().map(|cell| escape_line(cell).into_owned());
    let rows = Vec::from_iter(rows.iter().map(escaped));
    let widths: [usize; N] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| console::measure_text_width(&row[column]));
        widths.max().unwrap_or(0).min(max_width)
    });
    let mut stdout = io::stdout().lock();
    for row in &rows {
        let cells = row.iter().zip(widths);
        let cells = cells.map(|(cell, width)| {
            let cut = (console::measure_text_width(cell) > width).then_some("...");
            console::pad_str(cell, width, console::Alignment::Left, cut)
        });
        ignore_closed_pipe(writeln!(stdout, "{}", Vec::from_iter(cells).join("\t")))?;
    }
    Ok(())
}

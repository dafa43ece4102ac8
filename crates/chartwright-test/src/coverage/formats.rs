//! Coverage for other tools, and for a browser.

use minijinja::{Value, context};

use super::{Coverage, FileCoverage, Line, Ratio};
use crate::markup;

impl Coverage {
    /// An LCOV tracefile.
    pub fn to_lcov(&self) -> String {
        self.files.iter().map(lcov_record).collect()
    }

    /// A Cobertura XML report.
    pub fn to_cobertura(&self) -> String {
        let template = include_str!("../../templates/cobertura.xml");
        markup::render("cobertura.xml", template, self.to_value())
    }

    /// One HTML page with the annotated source of every file. It loads nothing and runs no script.
    pub fn to_html(&self) -> String {
        let template = include_str!("../../templates/coverage.html");
        markup::render("coverage.html", template, self.to_value())
    }

    fn to_value(&self) -> Value {
        context! {
            version => env!("CARGO_PKG_VERSION"),
            timestamp => jiff::Timestamp::now().as_millisecond(),
            lines => ratio(self.lines()),
            branches => ratio(self.branches()),
            files => Value::from_iter(self.files.iter().map(file)),
        }
    }
}

fn lcov_record(file: &FileCoverage) -> String {
    let mut record = format!("TN:\nSF:{}\n", file.path);
    for line in &file.lines {
        for (position, block) in line.blocks.iter().enumerate() {
            for (way, hits) in block.branch_hits().enumerate() {
                let is_reached = block.entered + block.skipped > 0;
                let hits = if is_reached { hits.to_string() } else { "-".to_owned() };
                record += &format!("BRDA:{},{position},{way},{hits}\n", line.number);
            }
        }
    }
    let branches = Ratio::of(file.branch_hits());
    record += &format!("BRF:{}\nBRH:{}\n", branches.total, branches.reached);
    for line in &file.lines {
        record.extend(line.hits.map(|hits| format!("DA:{},{hits}\n", line.number)));
    }
    let lines = Ratio::of(file.line_hits());
    record + &format!("LF:{}\nLH:{}\nend_of_record\n", lines.total, lines.reached)
}

fn file(file: &FileCoverage) -> Value {
    context! {
        path => file.path.as_str(),
        lines => ratio(Ratio::of(file.line_hits())),
        branches => ratio(Ratio::of(file.branch_hits())),
        source => Value::from_iter(file.lines.iter().map(line)),
    }
}

fn line(line: &Line) -> Value {
    let gaps = line.blocks.iter().filter_map(|block| block.gap());
    context! {
        number => line.number,
        text => line.text.as_str(),
        hits => line.hits,
        state => match line.hits {
            None => "",
            Some(0) => "missed",
            Some(_) if line.is_partial() => "partial",
            Some(_) => "reached",
        },
        branches => (!line.blocks.is_empty()).then(|| ratio(Ratio::of(line.branch_hits()))),
        gaps => Value::from_iter(gaps.filter(|_| line.is_partial())),
    }
}

fn ratio(ratio: Ratio) -> Value {
    context! {
        reached => ratio.reached,
        total => ratio.total,
        percent => ratio.to_string(),
        rate => format!("{:.4}", ratio.percent() / 100.0),
    }
}

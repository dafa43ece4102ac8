//! The parsed templates of a chart, for analyses that render nothing.

use chartwright::Chart;
use chartwright::internal::parsed_templates;
use chartwright::trace::Site;
use chartwright_template::trace::statements::Statements;
use foldhash::HashMap;

/// A chart's own files, and the definitions that they can use.
pub(crate) struct Templates<'c> {
    /// The files that Helm runs for objects.
    files: Vec<Body<'c>>,
    pub notes: Option<Body<'c>>,
    pub definitions: HashMap<&'c [u8], Body<'c>>,
}

/// A file or a definition.
#[derive(Clone)]
pub(crate) struct Body<'c> {
    pub statements: Statements<'c>,
    pub source: u32,
    /// That of the whole file.
    pub text: &'c [u8],
    /// Whether it is the chart's own, and not a subchart's.
    pub is_own: bool,
}

/// A chart and all its subcharts, each after its parent.
pub(crate) fn family(chart: &Chart) -> Vec<Chart> {
    let (mut charts, mut done) = (vec![chart.clone()], 0);
    while let Some(parent) = charts.get(done).cloned() {
        charts.extend(parent.subcharts());
        done += 1;
    }
    charts
}

impl<'c> Templates<'c> {
    /// Those of the first chart of a [`family`]. There are none if a file does not parse.
    pub fn of(family: &'c [Chart]) -> Option<Templates<'c>> {
        let mut all = Templates { files: Vec::new(), notes: None, definitions: HashMap::default() };
        // A parent's definition replaces a subchart's.
        for (number, chart) in family.iter().enumerate().rev() {
            for (file, template) in parsed_templates(chart) {
                let (template, text, is_own) = (template?, file.bytes(), number == 0);
                let body =
                    |statements| Body { statements, source: file.source_number(), text, is_own };
                let defined = template.defined_statements(text);
                all.definitions.extend(defined.map(|(name, it)| (name, body(it))));
                let is_partial =
                    file.name().rsplit('/').next().is_some_and(|it| it.starts_with('_'));
                if is_own && file.name() == "templates/NOTES.txt" {
                    all.notes = Some(body(template.statements(text)));
                } else if is_own && !is_partial && !file.name().ends_with("NOTES.txt") {
                    all.files.push(body(template.statements(text)));
                }
            }
        }
        Some(all)
    }

    pub fn manifests(&self) -> &[Body<'c>] {
        &self.files
    }
}

impl Body<'_> {
    pub fn site(&self, bytes: std::ops::Range<usize>) -> Site {
        Site { source: self.source, start: bytes.start as u32, end: bytes.end as u32 }
    }
}

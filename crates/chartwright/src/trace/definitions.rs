//! The named templates of a chart.

use super::Definition;
use crate::Chart;

impl Chart {
    /// What the chart's own templates define, of those that parse.
    #[doc(hidden)]
    pub fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        self.unit().templates.iter().flat_map(|file| {
            let text = self.store().file(self.unit(), file.source).bytes();
            let parsed = file.parse().into_iter();
            parsed.flat_map(|template| template.written_definitions(file.source, text))
        })
    }
}

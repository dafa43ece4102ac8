//! The named templates of a chart.

use chartwright_template::trace::Definition;

use crate::Chart;

impl Chart {
    pub(crate) fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        self.unit().templates.iter().flat_map(|file| {
            let text = self.store().file(self.unit(), file.source).bytes();
            let parsed = file.parse().into_iter();
            parsed.flat_map(|template| template.written_definitions(file.source, text))
        })
    }
}

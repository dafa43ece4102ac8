//! The parsed templates of a chart, and the named ones in them.

use chartwright_template::Template;
use chartwright_template::trace::Definition;

use crate::{Chart, ChartFile};

impl Chart {
    pub(crate) fn parsed_templates(
        &self,
    ) -> impl Iterator<Item = (ChartFile<'_>, Option<&Template>)> {
        self.templates().zip(self.unit().templates.iter().map(|file| file.parse().ok()))
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        self.unit().templates.iter().flat_map(|file| {
            let text = self.store().file(self.unit(), file.source).bytes();
            let parsed = file.parse().into_iter();
            parsed.flat_map(|template| template.written_definitions(file.source, text))
        })
    }
}

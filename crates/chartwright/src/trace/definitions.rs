//! The named templates of a chart.

use crate::{Chart, Origin};

/// A `define` or `block` that is not blank.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Definition<'c> {
    /// The name that it defines.
    pub name: &'c [u8],
    /// Its opening action.
    pub origin: Origin,
    /// Its text, from the first statement to the last.
    pub body: &'c [u8],
}

impl Chart {
    /// What the chart's own templates define, of those that parse.
    pub fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        self.unit().templates.iter().flat_map(|file| {
            let text = self.store().file(self.unit(), file.source).bytes();
            let parsed = file.parse().into_iter();
            let written = parsed.flat_map(|template| template.definition_texts(text));
            written.map(|it| Definition {
                name: it.name,
                origin: Origin::new(file.source, it.offset),
                body: it.body,
            })
        })
    }
}

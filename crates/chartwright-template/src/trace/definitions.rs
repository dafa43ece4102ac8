//! Where a file's definitions are written.

use chartwright_yaml::Origin;

use crate::Template;

/// A `define` or `block` that is not blank.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'t> {
    /// The name that it defines.
    pub name: &'t [u8],
    /// Its opening action.
    pub origin: Origin,
    /// Its text, from the first statement to the last.
    pub body: &'t [u8],
}

impl Template {
    /// The definitions in the source with this number and `text`, of which this is the parse.
    pub fn written_definitions<'t>(
        &'t self,
        source: u32,
        text: &'t [u8],
    ) -> impl Iterator<Item = Definition<'t>> {
        let written = self.definitions.iter().filter(|it| !it.is_blank);
        written.filter_map(move |definition| {
            let nodes = definition.body.of(&self.nodes);
            let opening = self.nodes.get(definition.body.range().start.checked_sub(1)?)?;
            Some(Definition {
                name: self.content(definition.name, text),
                origin: Origin::new(source, opening.span.start),
                body: text
                    .get(nodes.first()?.span.range().start..nodes.last()?.span.range().end)?,
            })
        })
    }
}

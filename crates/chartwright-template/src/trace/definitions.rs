//! Where a file's definitions are written.

use crate::Template;

/// A `define` or `block` that is not blank.
#[derive(Clone, Copy, Debug)]
pub struct DefinitionText<'t> {
    /// The name that it defines.
    pub name: &'t [u8],
    /// The offset of its opening action.
    pub offset: u32,
    /// Its text, from the first statement to the last.
    pub body: &'t [u8],
}

impl Template {
    /// The definitions in `text`, of which this is the parse.
    pub fn definition_texts<'t>(
        &'t self,
        text: &'t [u8],
    ) -> impl Iterator<Item = DefinitionText<'t>> {
        let written = self.definitions.iter().filter(|it| !it.is_blank);
        written.filter_map(move |definition| {
            let nodes = definition.body.of(&self.nodes);
            let opening = self.nodes.get(definition.body.range().start.checked_sub(1)?)?;
            Some(DefinitionText {
                name: self.content(definition.name, text),
                offset: opening.span.start,
                body: text
                    .get(nodes.first()?.span.range().start..nodes.last()?.span.range().end)?,
            })
        })
    }
}

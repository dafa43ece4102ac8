//! The blame for a name, a label or a port that does not fit another object.

use chartwright::trace::Author;

use super::Case;
use crate::blame::Blame;

impl Case<'_> {
    /// The template's line, unless a value is misspelt or is printed with its key.
    pub(super) fn link(&self, holder: usize) -> Blame {
        let parts = self.traced.stretches(self.range.clone()).filter(|it| !it.range().is_empty());
        let mut parts = parts.filter(|it| !matches!(self.traced.text(it.range()), b"\"" | b"'"));
        let value = parts.next().filter(|it| self.traced.author(it) != Author::Template);
        let is_misspelt = self.finding.cure.is_some() && parts.next().is_none();
        match value.filter(|it| {
            is_misspelt || it.is_serialized() && !self.traced.is_chart_metadata(it.origin())
        }) {
            Some(value) => Blame::at(self.traced.site_of(&value)),
            None => Blame::at(self.traced.site_under(self.span, holder)),
        }
    }
}

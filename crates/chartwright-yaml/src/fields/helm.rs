//! Fields as Helm reads them: keys match in any case, the last of equal keys wins, and scalars pass
//! through JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Field, Result};
use crate::{Entry, Kind};

/// The keys and values of a map of text.
pub type TextEntries<'d> = Vec<(Cow<'d, str>, Cow<'d, str>)>;

impl<'d> Field<'d> {
    /// The fields of a map whose keys are among `names`, each under that spelling.
    ///
    /// Where a key is written in several cases, the one that wins in Helm comes last.
    pub fn helm_fields(
        self,
        names: &[&'static str],
    ) -> Result<impl Iterator<Item = (&'static str, Self)> + use<'d>> {
        self.expect(Kind::Map)?;
        let mut found = BTreeMap::new();
        self.node.each_assignment(&mut |entry| {
            let field = Self::of_entry(entry);
            if let Some(&name) = names.iter().find(|name| name.eq_ignore_ascii_case(field.name)) {
                found.insert(entry.name(), (name, field.named(name)));
            }
        });
        Ok(found.into_values())
    }

    /// A scalar as Helm makes text of it: `1.10` is `1.1`, and `yes` is `true`.
    pub fn helm_text(self) -> Result<Cow<'d, str>> {
        self.expect(Kind::Scalar)?;
        Ok(self.node.to_text().unwrap_or_default())
    }

    /// Stores [`helm_text`](Self::helm_text) in `target`. A null leaves it as it is.
    pub fn store_helm_text(self, target: &mut String) -> Result<()> {
        if !self.node.is_null() {
            *target = self.helm_text()?.into_owned();
        }
        Ok(())
    }

    /// A list of [`helm_text`](Self::helm_text).
    pub fn helm_texts(self) -> Result<Vec<String>> {
        self.list(|item| Ok(item.helm_text()?.into_owned()))
    }

    /// A map of [`helm_text`](Self::helm_text).
    pub fn helm_text_entries(self) -> Result<TextEntries<'d>> {
        self.expect(Kind::Map)?;
        let read = |entry: Entry<'d>| {
            if entry.value.kind() != Kind::Scalar {
                let name = format!("{}.{}", self.name, entry.name());
                return Err(Field::root(&name, entry.value).must_be("text"));
            }
            Ok((entry.name(), entry.value.to_text().unwrap_or_default()))
        };
        self.node.entries().map(read).collect()
    }
}

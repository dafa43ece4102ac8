//! The way from a borrowed text back to the manifest that it was written from.

use std::collections::HashMap;
use std::fmt;

use chartwright_kube::Text;
use chartwright_project::gitops::Object;

/// Objects by their text.
#[derive(Default)]
pub(crate) struct PlainObjects(pub HashMap<String, Object>);

impl PlainObjects {
    pub fn written_as(&self, text: &Text) -> Option<&Object> {
        self.0.get(text.as_str())
    }
}

/// Only a count: the objects may hold secrets.
impl fmt::Debug for PlainObjects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PlainObjects({})", self.0.len())
    }
}

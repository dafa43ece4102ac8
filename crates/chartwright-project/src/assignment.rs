//! Values that a controller's object sets by name, as flags do.

use std::sync::Arc;

use chartwright::Values;
use chartwright::internal::written_at;

use crate::Place;
use crate::gitops::File;

/// One `NAME=VALUE` in the syntax of `--set`.
#[derive(Clone)]
pub struct Assignment {
    pub(crate) text: String,
    pub(crate) kind: AssignmentKind,
    /// The file that asks for it, and the offset there.
    pub(crate) written_at: Option<(Arc<File>, u32)>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum AssignmentKind {
    /// `--set`.
    Typed,
    /// `--set-string`.
    Text,
    /// `--set-file`, with the file's content.
    Content(Arc<[u8]>),
}

/// A value that is written in another place than its key, such as an ApplicationSet's parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SuppliedValue {
    /// Where the key is, which is where the value's origin points.
    pub key: Place,
    /// Where the value is.
    pub value: Place,
    /// Whether the key says that it is a secret.
    pub is_secret: bool,
}

impl Assignment {
    pub(crate) fn apply(&self, values: Values) -> chartwright::Result<Values> {
        let values = match &self.kind {
            AssignmentKind::Typed => values.set(&self.text),
            AssignmentKind::Text => values.set_string(&self.text),
            AssignmentKind::Content(bytes) => {
                values.set_file_with(&self.text, |_| Ok(bytes.to_vec()))
            }
        }?;
        Ok(match &self.written_at {
            Some((file, offset)) => {
                written_at(values, file.path.display().to_string(), file.text.clone(), *offset)
            }
            None => values,
        })
    }
}

//! The reader.

use crate::{Document, Error, ReadOptions};

pub(crate) fn first_document(_text: &[u8], _options: ReadOptions) -> Result<Document<'_>, Error> {
    todo!()
}

pub(crate) fn all_documents(
    _text: &[u8],
    _options: ReadOptions,
) -> Result<Vec<Document<'_>>, Error> {
    todo!()
}

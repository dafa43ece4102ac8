//! The text of a file, however it was saved: PowerShell's `>` writes UTF-16.

use std::borrow::Cow;

use chartwright_yaml::utf8_form;

/// A byte order mark at the start of a line, where joining files leaves one.
const INNER_MARK: &str = "\n\u{feff}";

/// Bytes that are neither UTF-8 nor UTF-16.
#[derive(Debug)]
pub struct NotText {
    /// The text, with U+FFFD for those bytes.
    pub lossy: String,
    /// Where the first U+FFFD is in it.
    pub offset: usize,
}

impl NotText {
    /// What is wrong.
    pub const MESSAGE: &str = "this line is not in UTF-8";
    /// What to do.
    pub const HELP: &str = "save the file in UTF-8";
}

/// The text without byte order marks.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let checked = match utf8_form(bytes) {
        Cow::Owned(bytes) => String::from_utf8(bytes).map(Cow::from).map_err(|it| it.into_bytes()),
        Cow::Borrowed(bytes) => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            str::from_utf8(bytes).map(Cow::from).map_err(|_| bytes.to_vec())
        }
    };
    match checked {
        Ok(text) if text.contains(INNER_MARK) => Ok(text.replace(INNER_MARK, "\n").into()),
        Ok(text) => Ok(text),
        Err(bytes) => Err(NotText {
            offset: bytes.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len()),
            lossy: String::from_utf8_lossy(&bytes).into_owned(),
        }),
    }
}

//! The text of a file, however it was saved: PowerShell's `>` writes UTF-16.

use std::borrow::Cow;

use chartwright_yaml::utf8_form;

/// The text without its byte order mark. If some bytes are no text, the error has U+FFFD for them.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    match utf8_form(bytes) {
        Cow::Owned(from_utf16) => Ok(String::from_utf8_lossy(&from_utf16).into_owned().into()),
        Cow::Borrowed(bytes) => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            let lossy = |_| String::from_utf8_lossy(bytes).into_owned();
            str::from_utf8(bytes).map(Cow::from).map_err(lossy)
        }
    }
}

/// The text, with U+FFFD for bytes that are no text.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes).unwrap_or_else(Cow::from)
}

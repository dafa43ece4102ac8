//! Lines that end in CR alone: YAML counts them, and the line numbers in messages do not.

/// What to say beside the number of a line that comes after such an end.
pub const MISCOUNTED: &str =
    "lines that end in CR alone are counted as one: save the file with LF or CRLF";

/// Whether a line ends in CR alone.
pub fn has_lone_cr(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n')
}

/// A message about a line of `text`, with a remark if its line ends make the number wrong.
pub fn explained(message: String, text: &[u8]) -> String {
    if has_lone_cr(text) { format!("{message}; {MISCOUNTED}") } else { message }
}

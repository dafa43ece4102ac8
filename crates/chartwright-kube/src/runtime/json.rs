//! Why a text is not JSON, at the place to edit.

use serde::de::IgnoredAny;

use super::files::SyntaxError;

/// Several values in a row pass, as in a file of JSON lines.
pub(super) fn syntax_error(text: &str) -> Option<SyntaxError> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let error = values.find_map(Result::err)?;
    if error.is_eof() {
        let last = text.trim_end().len().saturating_sub(1);
        return Some(SyntaxError::new(last, "it ends too early", "close every quote and bracket"));
    }
    let line_start: usize = text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
    let at = text.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    let (before, rest) = (text[..at].trim_end(), &text[at..]);
    // Many programs read JSON with comments, and those take a last comma too.
    let has_comments = text.lines().any(|line| is_comment(line.trim_start()));
    if has_comments || is_comment(rest) {
        return None;
    }
    let (previous, reason) = (before.len().saturating_sub(1), error.to_string());
    let reason = reason.split(" at line ").next().unwrap_or_default();
    Some(if reason.starts_with("control character") {
        let help = "close the string, or print it with `toJson`";
        SyntaxError::new(previous, "a string has a line break or a tab in it", help)
    } else if before.ends_with(',') && rest.starts_with(['}', ']']) {
        let help = "print a comma only between two entries";
        SyntaxError::new(previous, "a comma follows the last entry", help)
    } else if before.ends_with(':') && rest.starts_with([',', '}']) {
        SyntaxError::new(previous, "a key has no value", "give it one, or leave the key out")
    } else if reason.starts_with("expected `,`") && text[before.len()..at].contains('\n') {
        let help = "end the line with a comma, or close the bracket";
        SyntaxError {
            noticed: at,
            ..SyntaxError::new(previous, "no comma follows this entry", help)
        }
    } else if rest.starts_with('#') {
        SyntaxError::new(at, "JSON has no comments", "remove the comment")
    } else if matches!(reason, "expected value" | "expected ident" | "invalid number") {
        let at = if rest.starts_with(char::is_whitespace) { previous } else { at };
        SyntaxError::new(at, "a value is expected here", "put a string in double quotes")
    } else {
        SyntaxError { help: None, ..SyntaxError::new(at, reason, "") }
    })
}

fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

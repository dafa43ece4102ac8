//! How messages name fields and show their values.

use std::fmt;

use super::Field;
use crate::content::Value;

/// Longer values are cut short in messages.
const LONGEST_QUOTE: usize = 70;

impl Field<'_> {
    /// The end of the path in backticks, for messages: `` `name` `` or `` `args[1]` ``.
    pub fn name(self) -> String {
        let path = self.path();
        match self.parent() {
            None => "the object".to_owned(),
            Some(parent) if parent.is_list() => {
                format!("`{}`", path.rsplit('.').next().unwrap_or_default())
            }
            Some(_) => format!("`{}`", self.key()),
        }
    }

    /// The start of a sentence: "`port` is `0`, but" for a value that can be shown, else "`port`".
    pub fn stated(self, conjunction: &str) -> String {
        let is_scalar = self.is_present() && !self.is_map() && !self.is_list();
        if is_scalar && !self.is_confidential() {
            format!("{} is {self}, {conjunction}", self.name())
        } else {
            self.name()
        }
    }
}

/// The value for a message: in backticks, cut short, and never a secret.
impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value() {
            Value::Null => f.write_str("null"),
            Value::List(_) => f.write_str("a list"),
            Value::Map(_) => f.write_str("a map"),
            _ if self.is_confidential() => f.write_str("the value"),
            Value::String(text) => f.write_str(&quoted(text)),
            _ => f.write_str(&quoted(self.source())),
        }
    }
}

/// Text in backticks, on one line and of bounded length.
pub(crate) fn quoted(text: &str) -> String {
    if text.is_empty() {
        return "an empty string".to_owned();
    }
    let mut shown = String::from("`");
    for character in text.chars().take(LONGEST_QUOTE) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.chars().nth(LONGEST_QUOTE).is_some() {
        shown.push('…');
    }
    shown + "`"
}

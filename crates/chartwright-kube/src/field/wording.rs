//! How messages name fields and show their values.

use std::fmt;

use super::Field;
use crate::content::Value;
use crate::phrases::quoted;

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
        let is_scalar = self.is_present() && !self.is_collection();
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

//! Keeps what may be a secret out of excerpts.

use crate::Location;

/// Whether a text holds a word that credentials are named with.
pub(super) fn mentions_credential(text: &str) -> bool {
    const WORDS: [&str; 9] = [
        "password",
        "passwd",
        "passphrase",
        "secret",
        "token",
        "apikey",
        "accesskey",
        "privatekey",
        "credential",
    ];
    let text = text.to_ascii_lowercase().replace(['-', '_', ' '], "");
    WORDS.iter().any(|word| text.contains(word))
}

impl Location {
    /// Whether the line has a word such as `password` or `token` in it.
    #[doc(hidden)]
    pub fn mentions_credential(&self) -> bool {
        mentions_credential(&self.excerpt)
    }

    pub(crate) fn without_credential(self) -> Self {
        if self.mentions_credential() { self.masked() } else { self }
    }

    /// The same place, with all of the excerpt after its first key left out, for a line that may
    /// hold a secret.
    #[must_use]
    pub fn masked(self) -> Self {
        let line = self.excerpt.as_str();
        let indent = line.len() - line.trim_start_matches([' ', '-']).len();
        let is_flag = self.file.starts_with("--");
        let key_end = if is_flag { line.find('=') } else { line.find(": ") };
        let kept = key_end.map_or(indent, |end| end + if is_flag { 1 } else { 2 });
        let excerpt = format!("{}…", &line[..kept]);
        Self { highlight: self.highlight.start.min(kept)..excerpt.len(), excerpt, ..self }
    }
}

//! Makes a template that is being typed into one that the engine parses.
//!
//! Strings, parentheses, actions and blocks that are left open are closed. An action that still
//! fails loses its pipeline, and if that does not help it is left out.

use std::collections::BTreeMap;
use std::ops::Range;

use chartwright_template::Template;

use super::actions::{Action, Nesting, TokenKind, actions};

/// Each fault costs a parse of the whole file.
const MOST_FAULTS: usize = 64;
/// A pipeline that gives no value, of which any field can be asked.
const NO_VALUE: &str = " (dict).none ";

/// A text that parses, and the way back to the one that was written.
pub struct Mended {
    pub text: String,
    pub template: Template,
    /// Each changed part, in the written text and in this one.
    changes: Vec<(Range<usize>, Range<usize>)>,
}

/// How often each action has failed, by the offset at which it is written.
pub type Failures = BTreeMap<usize, u8>;

impl Mended {
    /// There is none if the text has too many faults.
    pub fn new(written: &str) -> Option<Mended> {
        match Template::parse(written.as_bytes()) {
            Ok(template) => {
                Some(Mended { text: written.to_owned(), template, changes: Vec::new() })
            }
            Err(_) => Mended::without(written, &mut Failures::new()),
        }
    }

    /// The same without the actions that have failed. Those that do not parse join them.
    pub fn without(written: &str, failures: &mut Failures) -> Option<Mended> {
        let actions = actions(written);
        for _ in 0..MOST_FAULTS {
            let mut draft = Draft { written, text: String::new(), copied: 0, changes: Vec::new() };
            draft.write(&actions, failures);
            let Draft { text, changes, .. } = draft;
            let error = match Template::parse(text.as_bytes()) {
                Ok(template) => return Some(Mended { text, template, changes }),
                Err(error) => error.in_source(0),
            };
            let at = written_offset(&changes, error.frames().first()?.span.start);
            note_failure(&actions, at, failures)?;
        }
        None
    }

    pub fn is_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Where a byte of this text is in the written one.
    pub fn offset(&self, offset: usize) -> usize {
        written_offset(&self.changes, offset)
    }

    /// The same for a range. It is empty for what mending has added.
    pub fn range(&self, range: Range<usize>) -> Range<usize> {
        self.offset(range.start)..self.offset(range.end)
    }
}

/// Counts a failure against the action at this offset of the written text.
pub fn note_failure(actions: &[Action], offset: usize, failures: &mut Failures) -> Option<()> {
    let action = actions[..actions.partition_point(|it| it.range.start <= offset)].last()?;
    let count = failures.entry(action.range.start).or_default();
    *count += 1;
    (*count <= 2).then_some(())
}

fn written_offset(changes: &[(Range<usize>, Range<usize>)], offset: usize) -> usize {
    match changes[..changes.partition_point(|(_, new)| new.start <= offset)].last() {
        Some((old, new)) if offset < new.end => old.start,
        Some((old, new)) => old.end + (offset - new.end),
        None => offset,
    }
}

struct Draft<'t> {
    written: &'t str,
    text: String,
    /// How much of the written text has been dealt with.
    copied: usize,
    changes: Vec<(Range<usize>, Range<usize>)>,
}

impl Draft<'_> {
    fn replace(&mut self, old: Range<usize>, new: &str) {
        self.text += &self.written[self.copied..old.start];
        self.copied = old.end;
        if !(old.is_empty() && new.is_empty()) {
            self.changes.push((old, self.text.len()..self.text.len() + new.len()));
            self.text += new;
        }
    }

    fn insert(&mut self, at: usize, new: &str) {
        self.replace(at..at, new);
    }

    fn write(&mut self, actions: &[Action], failures: &Failures) {
        let mut depth = 0;
        for action in actions {
            let count = failures.get(&action.range.start).copied().unwrap_or(0);
            let nesting = action.nesting(self.written);
            if count > 1 || depth == 0 && matches!(nesting, Nesting::Else | Nesting::End) {
                self.replace(action.code.clone(), r#" "" "#);
            } else {
                if action.word(self.written, 0) == "define" {
                    self.insert(action.range.start, &"{{end}}".repeat(std::mem::take(&mut depth)));
                }
                match nesting {
                    Nesting::Opens | Nesting::Defines => depth += 1,
                    Nesting::End => depth -= 1,
                    Nesting::Else | Nesting::Plain => {}
                }
                if count == 0 { self.close(action) } else { self.drop_pipeline(action) }
            }
            if !action.is_closed {
                self.insert(action.range.end, " }}");
            }
        }
        self.insert(self.written.len(), &"{{end}}".repeat(depth));
    }

    fn close(&mut self, action: &Action) {
        let mut open = 0_usize;
        for token in &action.tokens {
            match token.kind {
                TokenKind::UnclosedString => {
                    self.insert(token.range.end, &self.written[token.range.start..][..1]);
                }
                TokenKind::Open => open += 1,
                TokenKind::Close => open = open.saturating_sub(1),
                _ => {}
            }
        }
        if let Some(last) = action.tokens.last() {
            self.insert(last.range.end, &")".repeat(open));
        }
    }

    /// Keeps the keyword and the variables, on which the rest of the file depends.
    fn drop_pipeline(&mut self, action: &Action) {
        let kinds = Vec::from_iter(action.tokens.iter().map(|it| it.kind));
        let is_named = kinds.get(1) == Some(&TokenKind::String);
        let (mut kept, rest) = match (action.word(self.written, 0), action.word(self.written, 1)) {
            ("else", "if" | "with") => (2, NO_VALUE),
            ("else" | "end", _) => (1, " "),
            ("if" | "with" | "range", _) => (1, NO_VALUE),
            ("define", _) if is_named => (2, " "),
            ("define", _) => (1, r#" "" "#),
            ("template" | "block", _) if is_named => (2, NO_VALUE),
            _ => (0, NO_VALUE),
        };
        kept += match kinds[kept..] {
            _ if rest != NO_VALUE => 0,
            [TokenKind::Variable, TokenKind::Declare, ..] => 2,
            [
                TokenKind::Variable,
                TokenKind::Comma,
                TokenKind::Variable,
                TokenKind::Declare,
                ..,
            ] => 4,
            _ => 0,
        };
        let start = action.tokens[..kept].last().map_or(action.code.start, |it| it.range.end);
        self.replace(start..action.code.end, rest);
    }
}

#[cfg(test)]
mod tests {
    use super::Mended;

    #[test]
    fn what_is_left_open_is_closed_and_what_is_wrong_is_dropped() {
        for (written, mended) in [
            ("a: {{ .Values.im\nb: {c: {d: 1}}", "a: {{ .Values.im }}\nb: {c: {d: 1}}"),
            ("a: \"{{ .Values.im\"", "a: \"{{ .Values.im }}\""),
            ("{{ .a:{{ .b }}", "{{ .a }}:{{ .b }}"),
            ("{{ f (include \"x -}}", "{{ f (include \"x\") -}}"),
            ("{{ with .a }}{{ if .b }}", "{{ with .a }}{{ if .b }}{{end}}{{end}}"),
            ("{{ $a := .b. }}{{ $a }}", "{{ $a := (dict).none }}{{ $a }}"),
            ("a{{ end }}", "a{{ \"\" }}"),
            (
                "{{define \"a\"}}{{define \"b\"}}{{end}}",
                "{{define \"a\"}}{{end}}{{define \"b\"}}{{end}}",
            ),
        ] {
            assert_eq!(Mended::new(written).unwrap().text, mended);
        }
    }

    #[test]
    fn offsets_lead_back_to_the_written_text() {
        let written = "{{ .a.\n{{ .b\n{{ .last }}";
        let mended = Mended::new(written).unwrap();
        let at = mended.text.find("last").unwrap();
        assert_eq!(&written[mended.range(at..at + 4)], "last");
    }
}

//! Edits to the actions of a template.

use std::ops::Range;

use memchr::memmem;

use super::{Change, insert, line_at, remove, yaml};

/// An action that is all of a value, but for any quotes around it.
pub(crate) struct Printer<'t> {
    text: &'t [u8],
    /// With those quotes.
    value: Range<usize>,
    /// What is between the delimiters and their trim markers.
    pipeline: Range<usize>,
}

impl<'t> Printer<'t> {
    /// The one that starts at `start`, with its delimiter or its opening quote.
    pub fn at(text: &'t [u8], start: usize) -> Option<Printer<'t>> {
        let line = text.get(start..line_at(text, start).end)?;
        let value = line[..memmem::find(line, b" #").unwrap_or(line.len())].trim_ascii_end();
        let action = yaml::unquoted(value);
        let inner = action.strip_prefix(b"{{")?.strip_suffix(b"}}")?;
        let opened = inner.strip_prefix(b"- ").unwrap_or(inner).trim_ascii_start();
        let first = start + (value.len() - action.len()) / 2 + 2 + inner.len() - opened.len();
        let pipeline = opened.strip_suffix(b" -").unwrap_or(opened).trim_ascii_end();
        let (value, pipeline) = (start..start + value.len(), first..first + pipeline.len());
        memmem::find(inner, b"}}").is_none().then_some(Printer { text, value, pipeline })
    }

    fn written(&self) -> &'t [u8] {
        &self.text[self.pipeline.clone()]
    }

    /// The `| quote` that ends the pipeline, with the spaces before it.
    fn last_quote(&self) -> Option<Range<usize>> {
        let (before, call) = self.written().split_at(memchr::memrchr(b'|', self.written())?);
        matches!(call[1..].trim_ascii(), b"quote" | b"squote")
            .then(|| self.pipeline.start + before.trim_ascii_end().len()..self.pipeline.end)
    }

    /// The `quote ` that starts it.
    fn first_quote(&self) -> Option<Range<usize>> {
        let call =
            ["quote ", "squote "].into_iter().find(|it| self.written().starts_with(it.as_bytes()));
        call.map(|call| self.pipeline.start..self.pipeline.start + call.len())
    }

    pub fn unquote(&self) -> Option<Vec<Change>> {
        let call = || Some(vec![remove(self.last_quote().or_else(|| self.first_quote())?)]);
        yaml::unquote(self.text, self.value.clone()).or_else(call)
    }

    /// `template` is no function, so its output can only be put in quotes.
    pub fn quote(&self) -> Option<Vec<Change>> {
        match self.written().starts_with(b"template ") {
            true => yaml::quote(self.text, self.value.clone()),
            false => Some(vec![insert(self.pipeline.end, " | quote")]),
        }
    }

    /// Puts the value through some functions before it is quoted.
    pub fn pipe(&self, functions: &str) -> Option<Vec<Change>> {
        let (start, end) = (self.pipeline.start, self.pipeline.end);
        let call = format!(" | {functions}");
        Some(match (self.first_quote(), self.last_quote()) {
            (Some(quote), _) => vec![remove(quote), insert(end, call + " | quote")],
            (_, Some(quote)) => vec![insert(quote.start, call)],
            _ if self.written().starts_with(b"template ") => {
                self.written().ends_with(b" .").then_some(())?;
                vec![(start..start + "template".len(), "include".to_owned()), insert(end, call)]
            }
            _ => vec![insert(end, call)],
        })
    }

    pub fn calls(&self, function: &str) -> bool {
        memmem::find(self.written(), function.as_bytes()).is_some()
    }
}

/// Puts the operand in `bytes` through a function, or else what is piped into the call there.
pub(crate) fn convert(text: &[u8], bytes: Range<usize>, function: &str) -> Vec<Change> {
    let mut changes = match text[..bytes.start].trim_ascii_end().ends_with(b"|") {
        true => vec![insert(bytes.start, format!("{function} | "))],
        false => vec![insert(bytes.start, format!("({function} ")), insert(bytes.end, ")")],
    };
    changes.extend(indent_under_key(text, bytes.start).filter(|_| function == "toYaml"));
    changes
}

/// Makes a block of what is printed in a line such as `key: {{ tpl .Values.a . }}`.
fn indent_under_key(text: &[u8], offset: usize) -> Option<Change> {
    let line = line_at(text, offset);
    let before = &text[line.start..offset];
    let value = line.start + memmem::find(before, b": {{")? + ": ".len();
    let is_bare = |it: &Printer<'_>| it.written().starts_with(b"tpl ") && !it.calls("|");
    let key = before.iter().position(|byte| !matches!(byte, b' ' | b'-'))?;
    let end = Printer::at(text, value).filter(is_bare)?.pipeline.end;
    Some(insert(end, format!(" | nindent {}", key + 2)))
}

/// Ends the action on the line of `offset` that has one brace for its two.
pub(crate) fn close(text: &[u8], offset: usize) -> Option<Vec<Change>> {
    let line = line_at(text, offset);
    let mut starts = memmem::find_iter(&text[line.clone()], b"{{").map(|at| line.start + at + 2);
    starts.find_map(|start| {
        let rest = &text[start..line.end];
        let action = &rest[..memmem::find(rest, b"{{").unwrap_or(rest.len())];
        let brace =
            memchr::memchr(b'}', action).filter(|_| memmem::find(action, b"}}").is_none())?;
        Some(vec![insert(start + brace, "}")])
    })
}

/// Each `.` in `bytes` that is an operand by itself.
pub(crate) fn dots(text: &[u8], bytes: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
    let is_dot = move |&at: &usize| {
        text[at] == b'.'
            && text[..at].ends_with(b" ")
            && matches!(text.get(at + 1), Some(b' ' | b')' | b'}' | b'|' | b'\r' | b'\n'))
    };
    bytes.filter(is_dot)
}

//! Reads the argument of `--set` and its kin as a series of assignments.

use chartwright_template::internal::RenderingDifferences;
use chartwright_yaml::{JsonReader, Origin, PathStep, Tree, TreeData, TreeOptions};

use crate::HelmVersion;

const MAX_DOTS: usize = 30;
/// Helm counts only dots, but an assignment recurses at each index as well.
const MAX_STEPS: usize = 200;

/// How a flag reads what follows `=`.
pub(super) enum Syntax<'a> {
    /// `--set`: booleans, null and integers are recognised.
    Typed,
    /// `--set-string`.
    Text,
    /// `--set-file`, with the function that reads a file.
    File(&'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>),
    /// `--set-json`.
    Json,
    /// `--set-literal`: one assignment, with no escapes and no lists.
    Literal,
}

/// A step, and where in the flag it is written.
pub(super) type Step = (PathStep, Origin);

pub(super) struct Assignment {
    pub path: Vec<Step>,
    /// Absent when the text ends after a dot or an index, which Helm lets pass.
    pub value: Option<TreeData>,
    /// The text ended where a key or its value could start. Helm then adds no new list item.
    pub cut_short: bool,
}

pub(super) struct Reader<'a> {
    text: &'a str,
    at: usize,
    source: u32,
    syntax: Syntax<'a>,
    helm: HelmVersion,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, source: u32, syntax: Syntax<'a>, helm: HelmVersion) -> Self {
        Self { text, at: 0, source, syntax, helm }
    }

    /// The column at which reading has arrived.
    pub fn column(&self) -> usize {
        self.text[..self.at].chars().count() + 1
    }

    pub fn next_assignment(&mut self) -> Result<Option<Assignment>, String> {
        if self.rest().is_empty() {
            return Ok(None);
        }
        let (path, has_value) = self.path()?;
        let ends_here =
            self.rest().is_empty() && !matches!(self.syntax, Syntax::Json | Syntax::Literal);
        Ok(Some(Assignment {
            cut_short: !has_value
                || (ends_here && matches!(path.last(), Some((PathStep::Key(_), _)))),
            value: if has_value { Some(self.value()?) } else { None },
            path,
        }))
    }

    /// Reads up to `=`, and says whether there was one.
    fn path(&mut self) -> Result<(Vec<Step>, bool), String> {
        let mut path = Vec::new();
        let mut dots = 0;
        let mut mark = Some('.');
        loop {
            let origin = self.origin();
            mark = match mark {
                Some('[') => {
                    let Some(index) = self.index()? else {
                        path.pop_if(|step| matches!(step, (PathStep::Key(_), _)));
                        return Ok((path, false));
                    };
                    path.push((PathStep::Index(index), origin));
                    self.mark_after_index()?
                }
                Some('.') => {
                    let (key, mark) = self.key()?;
                    dots += usize::from(mark == Some('.'));
                    path.extend(mark.map(|_| (PathStep::Key(key), origin)));
                    mark
                }
                _ => return Ok((path, mark.is_some())),
            };
            if dots > MAX_DOTS || path.len() > MAX_STEPS {
                return Err(format!(
                    "a key may have at most {MAX_DOTS} dots and {MAX_STEPS} parts"
                ));
            }
        }
    }

    fn key(&mut self) -> Result<(String, Option<char>), String> {
        let marks = if matches!(self.syntax, Syntax::Literal) { "=[." } else { "=[.," };
        match self.until(marks) {
            (key, None) if key.is_empty() => Ok((key, None)),
            // The key is not repeated: it is often the tail of a password with a comma in it.
            (_, None | Some(',')) => {
                Err(r"a key has no value; write a comma within a value as `\,`".into())
            }
            found => Ok(found),
        }
    }

    /// `None` if the text ends first, and this Helm lets that pass.
    fn index(&mut self) -> Result<Option<usize>, String> {
        match self.until("]") {
            (_, None) if self.helm.forgives_open_index() => Ok(None),
            (_, None) => Err("an index lacks its `]`".into()),
            (digits, _) => match digits.parse::<i64>().map(usize::try_from) {
                Ok(Ok(index)) => Ok(Some(index)),
                _ => Err("an index must be a whole number, 0 or more".into()),
            },
        }
    }

    fn mark_after_index(&mut self) -> Result<Option<char>, String> {
        match self.until("=[.") {
            (between, mark) if between.is_empty() => Ok(mark),
            _ => Err("an index must be followed by `=`, `.` or `[`".into()),
        }
    }

    fn value(&mut self) -> Result<TreeData, String> {
        match self.syntax {
            Syntax::Json => self.json(),
            Syntax::Literal => Ok(TreeData::String(self.until("").0.into())),
            _ if self.rest().is_empty() => Ok(TreeData::String(Vec::new())),
            _ if self.rest().starts_with('{') => self.list(),
            _ => {
                let (text, _) = self.until(",");
                self.scalar(text)
            }
        }
    }

    fn list(&mut self) -> Result<TreeData, String> {
        let mut items = Vec::new();
        self.skip('{');
        loop {
            let origin = self.origin();
            let (text, Some(mark)) = self.until(",}") else {
                return Err("a list lacks its `}`".into());
            };
            items.push(Tree { data: self.scalar(text)?, origin });
            if mark == '}' {
                self.skip(',');
                return Ok(TreeData::List(items));
            }
        }
    }

    fn scalar(&mut self, text: String) -> Result<TreeData, String> {
        match &mut self.syntax {
            Syntax::Typed => Ok(typed(text)),
            Syntax::File(read) => read(&text).map(TreeData::String),
            _ => Ok(TreeData::String(text.into())),
        }
    }

    fn json(&mut self) -> Result<TreeData, String> {
        if self.skip_to_next_assignment() {
            return Ok(TreeData::Null);
        }
        let origins = TreeOptions::new().source(self.source).base_offset(self.at as u32);
        let mut reader = JsonReader::new(self.rest().as_bytes(), origins);
        let tree = reader.value().and_then(|tree| reader.overflow().cloned().map_or(Ok(tree), Err));
        let tree = tree.map_err(|cause| format!("not JSON: {}", cause.message()))?;
        self.at += reader.offset();
        self.skip_to_next_assignment();
        Ok(tree.data)
    }

    /// Skips spaces, and says whether a comma or the end came after them.
    fn skip_to_next_assignment(&mut self) -> bool {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.rest().is_empty() || self.skip(',')
    }

    /// The unescaped text before the first of `marks`, and that mark, which is passed too.
    fn until(&mut self, marks: &str) -> (String, Option<char>) {
        let has_escapes = !matches!(self.syntax, Syntax::Literal);
        let mut text = String::new();
        let mut chars = self.rest().chars();
        let mark = loop {
            match chars.next() {
                Some('\\') if has_escapes => text.extend(chars.next()),
                Some(c) if !marks.contains(c) => text.push(c),
                mark => break mark,
            }
        };
        self.at = self.text.len() - chars.as_str().len();
        (text, mark)
    }

    fn skip(&mut self, mark: char) -> bool {
        let found = self.rest().starts_with(mark);
        self.at += usize::from(found);
        found
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn origin(&self) -> Origin {
        Origin::new(self.source, self.at as u32)
    }
}

/// A number with a leading zero stays text, as do fractions.
fn typed(text: String) -> TreeData {
    let is = |word| text.eq_ignore_ascii_case(word);
    match text.parse() {
        Ok(number) if text == "0" || !text.starts_with('0') => TreeData::Int(number),
        _ if is("true") || is("false") => TreeData::Bool(is("true")),
        _ if is("null") => TreeData::Null,
        _ => TreeData::String(text.into()),
    }
}

//! The definitions of all charts of a render, by name.

use chartwright_yaml::Origin;
use foldhash::HashMap;

use super::File;
use crate::syntax::Span;
use crate::{Context, Error, Result, format, nearest};

/// Helm's bound on nested `include` calls of one name.
pub(super) const MOST_NESTED_INCLUDES: usize = 1001;

/// Room for the files and helpers of an ordinary chart.
const USUAL_SIZE: usize = 200;

pub(super) struct Namespace<'a> {
    cx: Context<'a>,
    entries: Vec<Entry<'a>>,
    places: HashMap<&'a [u8], usize>,
}

/// An `include` that has yet to end, with the number of its definition.
pub(super) struct Running(pub usize);

struct Entry<'a> {
    definition: Definition<'a>,
    running_includes: usize,
}

/// A body that can be run.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub name: &'a [u8],
    pub home: &'a Home<'a>,
    pub body: Span,
}

/// The text that definitions are written in.
pub(super) struct Home<'a> {
    pub file: File<'a>,
    /// If the text is a string that was given to `tpl`, the origin of that string.
    pub tpl_origin: Option<Origin>,
}

/// What a `tpl` call's own definitions have hidden.
pub(super) struct Hidden<'a>(Vec<(&'a [u8], Option<Definition<'a>>)>);

impl<'a> Definition<'a> {
    /// All of a file.
    pub fn of_file(
        cx: Context<'a>,
        name: &'a [u8],
        file: File<'a>,
        tpl_origin: Option<Origin>,
    ) -> Self {
        let home = cx.bump().alloc(Home { file, tpl_origin });
        Self { name, home, body: Span::new(0, file.template.nodes.len()) }
    }

    /// What this file defines, and whether each is blank.
    fn inner(self) -> impl Iterator<Item = (Self, bool)> {
        let File { template, text, .. } = self.home.file;
        template.definitions.iter().map(move |inner| {
            (
                Self { name: template.content(inner.name, text), body: inner.body, ..self },
                inner.is_blank,
            )
        })
    }
}

impl<'a> Namespace<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        let places = HashMap::with_capacity_and_hasher(USUAL_SIZE, Default::default());
        Self { cx, entries: Vec::with_capacity(USUAL_SIZE), places }
    }

    pub fn add(&mut self, whole: Definition<'a>) {
        for (inner, is_blank) in whole.inner() {
            self.define(inner, is_blank);
        }
        self.define(whole, whole.home.file.template.is_blank);
    }

    /// Adds the definitions inside `whole` until they are given to [`restore`](Self::restore).
    pub fn overlay(&mut self, whole: Definition<'a>) -> Hidden<'a> {
        Hidden(
            whole
                .inner()
                .map(|(inner, is_blank)| (inner.name, self.define(inner, is_blank)))
                .collect(),
        )
    }

    pub fn restore(&mut self, hidden: Hidden<'a>) {
        for (name, previous) in hidden.0.into_iter().rev() {
            match previous {
                Some(definition) => drop(self.define(definition, false)),
                None => {
                    // Names are removed in reverse order of insertion, so this one is last.
                    self.places.remove(name);
                    self.entries.pop();
                    self.cx.note_global_change();
                }
            }
        }
    }

    /// Gives what the name meant before.
    fn define(&mut self, definition: Definition<'a>, is_blank: bool) -> Option<Definition<'a>> {
        self.cx.note_global_change();
        let place = *self.places.entry(definition.name).or_insert(self.entries.len());
        let Some(entry) = self.entries.get_mut(place) else {
            self.entries.push(Entry { definition, running_includes: 0 });
            return None;
        };
        let previous = entry.definition;
        if !is_blank {
            entry.definition = definition;
        }
        Some(previous)
    }

    fn place(&self, name: &[u8]) -> Result<usize> {
        self.places.get(name).copied().ok_or_else(|| self.undefined(name))
    }

    pub fn find(&self, name: &[u8]) -> Result<Definition<'a>> {
        Ok(self.entries[self.place(name)?].definition)
    }

    /// Finds a definition and counts it as running until [`leave_include`](Self::leave_include).
    #[inline]
    pub fn enter_include(&mut self, name: &[u8]) -> Result<(Definition<'a>, Running)> {
        let place = self.place(name)?;
        let entry = &mut self.entries[place];
        if entry.running_includes >= MOST_NESTED_INCLUDES {
            return Err(endless(name));
        }
        entry.running_includes += 1;
        Ok((entry.definition, Running(place)))
    }

    pub fn leave_include(&mut self, Running(place): Running) {
        self.entries[place].running_includes -= 1;
    }

    #[cold]
    fn undefined(&self, name: &[u8]) -> Error {
        let quoted = format::quoted(&name[..name.len().min(200)]);
        let error = Error::new(format!("template {quoted} is not defined")).in_helms_words(
            format!("error calling include: template: no template {quoted} associated with template \"gotpl\""),
        );
        nearest::suggest(error, name, self.places.keys().copied())
    }
}

#[cold]
fn endless(name: &[u8]) -> Error {
    Error::new(format!("template {} includes itself more than 1000 deep", format::quoted(name)))
        .with_help("the recursion needs a case in which it stops")
}

//! Goes through pipelines and their operands.

use std::ops::Range;

use chartwright::trace::Site;
use chartwright_template::trace::statements::{Operand, Pipeline, Term};

use super::builtins::{CONTEXT_KEYS, is_among, keys_of};
use super::value::Value;
use super::walk::{Frame, Walk};
use super::{FileRead, LostContext, PathId, Read, Role, UnknownField};

/// What an operand or a command gave.
#[derive(Clone)]
pub(super) struct Argument<'c> {
    pub value: Value<'c>,
    pub site: Site,
    /// The one read that decides whether it is true, and how.
    pub test: Option<(usize, Test)>,
    /// The reads that must all be true for it to be.
    pub conjuncts: Vec<usize>,
    /// The value that an `and` gives if all is true.
    pub last_conjunct: Option<(Site, PathId)>,
    /// The value that `quote` made it of.
    pub quoted: Option<PathId>,
    /// The definition that printed it.
    pub definition: Option<&'c [u8]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Test {
    Set,
    Unset,
    /// It has some kind, so it is not nil.
    Kind,
    NoKind,
}

impl<'c> Argument<'c> {
    pub fn new(value: Value<'c>, site: Site) -> Argument<'c> {
        let (test, conjuncts, last_conjunct, quoted, definition) = Default::default();
        Argument { value, site, test, conjuncts, last_conjunct, quoted, definition }
    }
}

impl<'w, 'c> Walk<'w, 'c> {
    pub(super) fn pipeline(
        &mut self,
        frame: &mut Frame<'w, 'c>,
        pipeline: Pipeline<'c>,
    ) -> Argument<'c> {
        let first = (self.usage.reads.len(), self.usage.file_reads.len());
        let mut piped = None;
        for command in pipeline.commands() {
            let operands = command.arguments();
            let mut arguments =
                Vec::from_iter(operands.map(|it| self.command(frame, it, &[], first)));
            arguments.extend(piped);
            piped = Some(self.command(frame, command.head, &arguments, first));
        }
        let result =
            piped.unwrap_or(Argument::new(Value::Unknown, frame.body.site(pipeline.bytes())));
        if let Some(slot) = pipeline.targets()[0] {
            let old = frame
                .variables
                .get(slot)
                .copied()
                .filter(|it| *it != result.value && !pipeline.declares());
            let value = old.map_or(result.value, |old| self.lose(&[old, result.value]));
            frame.declare(Some(slot), value);
            self.usage.file_reads[first.1..]
                .iter_mut()
                .for_each(|it| it.is_optional |= it.name.is_none());
        }
        result
    }

    /// `first` has the positions of the pipeline's first read of a value, and of a file.
    fn command(
        &mut self,
        frame: &mut Frame<'w, 'c>,
        head: Operand<'c>,
        arguments: &[Argument<'c>],
        first: (usize, usize),
    ) -> Argument<'c> {
        let site = frame.body.site(head.bytes());
        let plain = |value| Argument::new(value, site);
        let start = match head.term() {
            _ if !self.spend() => plain(Value::Unknown),
            Term::Dot => plain(frame.dot),
            Term::Variable(slot) => plain(
                slot.and_then(|it| frame.variables.get(it).copied()).unwrap_or(Value::Unknown),
            ),
            Term::Function(name) => self.call(frame, site, name, arguments, first),
            Term::Parenthesised(inner) => {
                self.nested(|it| it.pipeline(frame, inner)).unwrap_or(plain(Value::Unknown))
            }
            Term::String(text) => plain(Value::Text(text)),
            Term::Bool(value) => plain(Value::Bool(value)),
            Term::OtherLiteral if frame.text(site).iter().all(u8::is_ascii_digit) => {
                plain(Value::Integer)
            }
            Term::OtherLiteral => plain(Value::Data),
        };
        let mut fields = head.fields().peekable();
        let is_name = matches!(head.term(), Term::Dot | Term::Variable(_));
        if fields.peek().is_none() && !is_name {
            return start;
        }
        let (mut value, mut is_first) = (start.value, true);
        while let Some((offset, key)) = fields.next() {
            if value == Value::Files {
                self.read_file(frame, site, key, arguments);
            }
            self.note_unknown(frame, value, offset..offset + key.len());
            if is_among(key, &CONTEXT_KEYS) && self.lacks(value, key) {
                // Reading from a nil argument does not fail, and libraries allow for it.
                let is_tolerated = !frame.body.is_own && frame.variables[0] == Value::Absent;
                // What is in parentheses, or the last of a chain, may be nil.
                if fields.peek().is_some() && (is_name || !is_first) && !is_tolerated {
                    let key = String::from_utf8_lossy(key).into_owned();
                    let (block, has_root, context_key) = Default::default();
                    let lost = LostContext { site, read: site, key, block, has_root, context_key };
                    self.blame(
                        frame,
                        (lost, value),
                        is_first && matches!(head.term(), Term::Dot),
                        false,
                    );
                }
                return plain(Value::Unknown);
            }
            let owner = value;
            (value, is_first) = (self.field(owner, key), false);
            if value == Value::Root && owner == frame.variables[0] {
                frame.context_key = Some(key);
            }
        }
        arguments.iter().for_each(|it| _ = self.lose(&[it.value]));
        self.read(frame, site, start.value, value)
    }

    /// Notes that an operand, or a call of `index`, got from `base` to `value`.
    pub(super) fn read(
        &mut self,
        frame: &Frame<'_, '_>,
        site: Site,
        base: Value<'c>,
        value: Value<'c>,
    ) -> Argument<'c> {
        let Value::Path(path) = value else {
            return Argument::new(value, site);
        };
        let base = if let Value::Path(base) = base { base } else { PathId::ROOT };
        self.usage.paths[path].is_named = true;
        let is_in_subchart = !frame.body.is_own;
        let read = Read {
            path,
            base,
            site: frame.own_site(site),
            is_in_subchart,
            is_in_notes: false,
            is_fallback: frame.is_in_else,
            frame: frame.number,
            role: Role::Printed,
        };
        self.usage.reads.push(read);
        Argument {
            test: Some((self.usage.reads.len() - 1, Test::Set)),
            ..Argument::new(value, site)
        }
    }

    /// A definition may be given the top context at one time and a `dict` at another, so only a
    /// file's use of that context is judged.
    fn note_unknown(&mut self, frame: &Frame<'_, 'c>, owner: Value<'c>, key: Range<usize>) {
        let name = &frame.body.text[key.clone()];
        let Some(keys) = keys_of(owner).filter(|keys| frame.body.is_own && !is_among(name, keys))
        else {
            return;
        };
        let owner = match owner {
            Value::Release => ".Release",
            Value::Chart => ".Chart",
            _ if frame.caller.is_none() => "",
            _ => return,
        };
        self.usage.unknown_fields.push(UnknownField { site: frame.body.site(key), owner, keys });
    }

    /// Notes that something is taken for true or false.
    pub(super) fn note_tested(&mut self, frame: &Frame<'_, 'c>, test: &Argument<'c>) {
        let name = test.definition.filter(|_| frame.body.is_own).map(String::from_utf8_lossy);
        self.usage.tested_outputs.extend(name.map(|it| (test.site, it.into_owned())));
    }

    fn read_file(
        &mut self,
        frame: &Frame<'_, '_>,
        site: Site,
        method: &[u8],
        arguments: &[Argument<'c>],
    ) {
        if let (b"Get" | b"GetBytes" | b"Lines" | b"Glob", [name]) = (method, arguments)
            && frame.body.is_own
        {
            let (site, name) = match name.value {
                Value::Text(text) => (name.site, Some(String::from_utf8_lossy(text).into_owned())),
                _ => (site, None),
            };
            let (is_glob, is_optional) = (method == b"Glob", frame.tests_files);
            self.usage.file_reads.push(FileRead { site, name, is_glob, is_optional });
        }
    }
}

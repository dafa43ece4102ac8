//! Pipelines, their operands, and calls of templates.

use std::ops::Range;

use chartwright_template::trace::statements::{Operand, Pipeline, Term};

use super::value::{Atom, Value};
use super::{ANY_TEXT, Frame, Walk, fits_pattern};
use crate::language::index::paths::is_within;
use crate::language::index::{Body, Role, Span, TemplateKind};

/// What an operand or a command gave.
pub struct Argument {
    pub value: Value,
    pub span: Span,
    /// Whether it is a string that is written right here.
    pub is_literal: bool,
}

impl<'i> Walk<'i> {
    pub(super) fn pipeline(&mut self, frame: &mut Frame<'i>, pipeline: Pipeline<'i>) -> Value {
        let mut piped = None;
        for command in pipeline.commands() {
            let mut arguments =
                Vec::from_iter(command.arguments().map(|it| self.command(frame, it, &[])));
            arguments.extend(piped);
            piped = Some(self.command(frame, command.head, &arguments));
        }
        let value = piped.map(|it| it.value).unwrap_or_default();
        frame.set(pipeline.targets()[0], value.clone());
        value
    }

    fn command(
        &mut self,
        frame: &mut Frame<'i>,
        head: Operand<'i>,
        arguments: &[Argument],
    ) -> Argument {
        let (bytes, term) = (head.bytes(), head.term());
        let span = frame.template.span(bytes.clone());
        let mut value = match term {
            _ if !self.spend(1) => Value::default(),
            Term::Dot => frame.dot.clone(),
            Term::Variable(slot) => {
                slot.and_then(|it| frame.variables.get(it)).cloned().unwrap_or_default()
            }
            Term::Function(name) => {
                self.call(frame, span, str::from_utf8(name).unwrap_or_default(), arguments)
            }
            Term::Parenthesised(inner) => self.nested(|this| this.pipeline(frame, inner)),
            Term::String(text) => {
                let content = frame.template.span(bytes.start + 1..bytes.end - 1);
                self.store.text(&String::from_utf8_lossy(text), Some(content))
            }
            Term::Bool(_) | Term::OtherLiteral => match frame.template.mended.text[bytes].parse() {
                Ok(number) => Atom::Number(number).into(),
                Err(_) => self.store.any_text(),
            },
        };
        for (offset, key) in head.fields() {
            let span = frame.template.span(offset..offset + key.len());
            value = self.field(&value, str::from_utf8(key).unwrap_or_default(), span, Role::Uses);
        }
        Argument { value, span, is_literal: matches!(term, Term::String(_)) }
    }

    /// A `template` or `block` action, which is at `bytes` of the mended text.
    pub(super) fn call_template(
        &mut self,
        frame: &Frame<'i>,
        bytes: Range<usize>,
        name: &[u8],
        dot: &Value,
    ) -> Value {
        let quote = frame.template.mended.text[bytes.clone()].find(['"', '`']).unwrap_or_default();
        let start = bytes.start + quote + 1;
        let span = frame.template.span(start..start + name.len());
        let value = self.store.text(&String::from_utf8_lossy(name), Some(span));
        self.include(frame, &Argument { value, span, is_literal: true }, dot)
    }

    pub(super) fn include(&mut self, frame: &Frame<'i>, name: &Argument, dot: &Value) -> Value {
        let mut outputs = Vec::new();
        for atom in name.value.atoms() {
            let text = self.store.spelling(atom).to_owned();
            let mut called = Vec::new();
            if let (Atom::Text(number), false) = (atom, text.contains(ANY_TEXT)) {
                let role = if name.is_literal { Role::Uses } else { Role::UsesIndirectly };
                let span = self.store.texts[number].1.unwrap_or(name.span);
                called.extend(self.definitions.get(text.as_str()).cloned());
                self.facts.names.insert((span, text, role));
            } else {
                // With too little to go by, every definition would be walked with every argument.
                if text.len() > 3 && self.spend(self.definitions.len()) {
                    let fitting =
                        self.definitions.iter().filter(|(name, _)| fits_pattern(name, &text));
                    called.extend(fitting.map(|(_, it)| it.clone()));
                    called.sort_by_key(|it| it.0);
                }
                self.facts.computed_names.insert((frame.action, text));
            }
            if called.is_empty() {
                self.pass_on(dot, frame.action);
                outputs.push(self.store.any_text());
            }
            for (body, statements) in called {
                self.facts.calls.insert((body, frame.action, frame.body));
                outputs.push(self.called_body(body, statements, dot, frame.action));
            }
        }
        self.store.join_texts(&outputs.into_iter().collect(), &Value::default())
    }

    /// Walks the strings in the values that `text` is made of.
    pub(super) fn tpl(&mut self, text: &Value, dot: &Value, span: Span) -> Value {
        let (text, templates) = (self.stringify(text, span), self.templates);
        let first = templates.partition_point(|it| matches!(it.kind, TemplateKind::File { .. }));
        self.pass_on(dot, span);
        let mut output = Vec::new();
        for atom in text.atoms() {
            let is_template = self.store.spelling(atom).contains("{{");
            output.push(if is_template { self.store.any_text() } else { atom.into() });
            let Atom::Printed(path) = atom else { continue };
            self.spend((templates.len() - first) / 16);
            for (template, string) in templates.iter().enumerate().skip(first) {
                let paths = &self.facts.paths;
                if matches!(string.kind, TemplateKind::Value(own) if is_within(&paths[own], &paths[path]))
                {
                    let statements =
                        string.mended.template.statements(string.mended.text.as_bytes());
                    self.called_body(Body { template, definition: None }, statements, dot, span);
                }
            }
        }
        output.into_iter().collect()
    }
}

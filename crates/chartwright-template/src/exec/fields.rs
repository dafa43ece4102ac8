//! Chains such as `.Values.image.tag`: map entries, struct fields and methods.

use std::ops::Range;

use super::Engine;
use super::eval::Given;
use crate::syntax::{Operand, Span};
use crate::trace::Tracer;
use crate::{Access, Data, Error, Map, Result, Value, nearest, scan};

/// About the length of a field, each of which costs a step.
const BYTES_PER_FIELD: usize = 8;

impl<'a, T: Tracer<'a>> Engine<'a, '_, T> {
    /// An operand with fields. What is `given` goes to the last of them.
    pub(super) fn eval_chain(
        &mut self,
        operand: &'a Operand,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        let mut value = self.eval_term(operand, dot)?;
        let (mut chain, end) = (operand.term_span(), operand.span.end);
        self.cx.spend(1 + (end - chain.end) as usize / BYTES_PER_FIELD)?;
        while chain.end < end {
            let name = first_name(self.file.text, Span { start: chain.end + 1, end });
            chain.end += name.len() as u32 + 1;
            let given = if chain.end == end { given } else { &Given::NOTHING };
            value = match value.data {
                Data::Map(map) if !map.go_type().may_have_method(name) && given.is_empty() => {
                    self.eval_entry(value, map, name, chain)
                }
                _ => self.eval_field(value, name, chain, given, dot).map_err(|it| it.at(chain))?,
            };
        }
        Ok(value)
    }

    /// `chain` is the operand up to and including `name`.
    #[inline(never)]
    fn eval_field(
        &mut self,
        receiver: Value<'a>,
        name: &'a [u8],
        chain: Span,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        if let Some(method) = receiver.method(name) {
            return self.eval_method(method, receiver, chain, given, dot);
        }
        let found = match receiver.data {
            Data::NoValue => {
                return Ok(receiver.with_origin(self.tracer.selected(receiver, name, receiver)));
            }
            Data::Map(map) => Some(self.eval_entry(receiver, map, name, chain)),
            Data::Struct(fields, access) => {
                fields.field(name).map(|field| inherit_address(field, access))
            }
            _ => None,
        };
        match found {
            Some(value) if given.is_empty() => Ok(value),
            Some(_) => Err(self.not_a_method(chain)),
            None => Err(self.no_such_field(receiver, name, chain)),
        }
    }

    #[inline(always)]
    fn eval_entry(
        &mut self,
        receiver: Value<'a>,
        map: Map<'a>,
        name: &'a [u8],
        chain: Span,
    ) -> Value<'a> {
        let entry = map.entry(name);
        self.tracer.read(self.site(chain), map, name, entry);
        let value = entry.unwrap_or_else(|| map.go_type().missing_entry());
        value.with_origin(self.tracer.selected(receiver, name, value))
    }

    #[cold]
    fn not_a_method(&self, chain: Span) -> Error {
        Error::new(format!("`{}` is not a method, but is given arguments", self.excerpt(chain)))
            .with_help("a `|` or a function's name may be missing")
    }

    #[cold]
    fn no_such_field(&mut self, receiver: Value<'a>, name: &[u8], chain: Span) -> Error {
        self.tracer.failed_on(&[receiver]);
        let owner =
            self.excerpt(Span { start: chain.start, end: chain.end - name.len() as u32 - 1 });
        let owner = if owner.is_empty() { "." } else { &owner };
        let field = String::from_utf8_lossy(name);
        if receiver.is_nil() {
            return Error::new(format!(
                "nil pointer: `{owner}` is null or not set, so it has no field `{field}`"
            ))
            .with_missing_field(&field)
            .in_helms_words(format!("nil pointer evaluating interface {{}}.{field}"))
            .with_help(format!(
                "set it in the values, or write `({owner}).{field}` to get nothing instead"
            ));
        }
        let type_name = receiver.type_name(self.cx.helm());
        // Go names the type that a map declares for its values.
        let declared: &str =
            if owner != "." && owner.contains('.') { "interface {}" } else { &type_name };
        let error =
            Error::new(format!("`{owner}` is of type {type_name}, which has no field `{field}`"))
                .with_missing_field(&field)
                .in_helms_words(format!("can't evaluate field {field} in type {declared}"));
        match receiver.data {
            Data::Struct(fields, _) => {
                let exported = fields.fields.iter().filter(|field| field.is_exported());
                nearest::suggest(error, name, exported.map(|field| field.name.as_bytes()))
            }
            _ if owner == "." => error
                .with_help(format!("`range` and `with` change the dot; did you mean `$.{field}`?")),
            _ => error,
        }
    }
}

/// The start of `names` up to a dot.
#[inline]
fn first_name(text: &[u8], names: Span) -> &[u8] {
    let Range { start, end } = names.range();
    &text[start..scan::find(text, start, end, [b'.'])]
}

fn inherit_address(field: Value<'_>, owner: Access) -> Value<'_> {
    match field.data {
        Data::Struct(fields, Access::Copy) if owner != Access::Copy => {
            Value { data: Data::Struct(fields, Access::Addressable), ..field }
        }
        _ => field,
    }
}

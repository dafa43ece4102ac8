//! Chains such as `.Values.image.tag`: map entries, struct fields and methods.

use super::Engine;
use super::eval::Given;
use crate::syntax::{Operand, Span};
use crate::trace::Tracer;
use crate::{Access, Data, Error, Result, Value, nearest};

impl<'a, T: Tracer<'a>> Engine<'a, '_, T> {
    pub(super) fn eval_fields(
        &mut self,
        mut value: Value<'a>,
        operand: &Operand,
        given: &Given<'a>,
        dot: Value<'a>,
    ) -> Result<Value<'a>> {
        let mut rest =
            Span { start: operand.fields_start, end: operand.span.end }.of(self.file.text);
        let mut chain = operand.term_span();
        while let [_dot, tail @ ..] = rest {
            let name;
            (name, rest) =
                tail.split_at(tail.iter().position(|&byte| byte == b'.').unwrap_or(tail.len()));
            chain.end += name.len() as u32 + 1;
            let given = if rest.is_empty() { given } else { &Given::NOTHING };
            value =
                self.eval_field(value, name, chain, given, dot).map_err(|error| error.at(chain))?;
        }
        Ok(value)
    }

    /// `chain` is the operand up to and including `name`.
    #[inline]
    fn eval_field(
        &mut self,
        receiver: Value<'a>,
        name: &'a [u8],
        chain: Span,
        given: &Given<'a>,
        dot: Value<'a>,
    ) -> Result<Value<'a>> {
        self.cx.spend(1)?;
        if let Some(method) = receiver.method(name) {
            return self.eval_method(method, receiver, chain, given, dot);
        }
        let found = match receiver.data {
            Data::NoValue => {
                return Ok(receiver.with_origin(self.tracer.selected(receiver, name, receiver)));
            }
            Data::Map(map) => {
                let entry = map.get(name);
                self.tracer.read(self.site(chain), map, name, entry);
                let value = entry.unwrap_or_else(|| map.go_type().missing_entry());
                Some(value.with_origin(self.tracer.selected(receiver, name, value)))
            }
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

fn inherit_address(field: Value<'_>, owner: Access) -> Value<'_> {
    match field.data {
        Data::Struct(fields, Access::Copy) if owner != Access::Copy => {
            Value { data: Data::Struct(fields, Access::Addressable), ..field }
        }
        _ => field,
    }
}

//! Applies one `printf` directive to a value, and to all that the value holds.

use std::array;
use std::sync::LazyLock;

use super::scalar::Spec;
use super::steps_to_print;
use super::unicode::push_char;
use crate::{Access, Context, Data, List, Map, Result, Struct, Value, types};

/// Stands for every address. Go prints real ones, which change from run to run.
const ADDRESS: u64 = 0xc0_0000_0000;

/// A byte's digits, filled up with spaces.
type Decimal = [u8; 4];

/// For each byte, its digits and their count with one space.
static DECIMALS: LazyLock<[(Decimal, usize); 256]> = LazyLock::new(|| {
    array::from_fn(|byte| {
        let (mut decimal, digits) = ([b' '; 4], byte.to_string());
        decimal[..digits.len()].copy_from_slice(digits.as_bytes());
        (decimal, digits.len() + 1)
    })
});

pub(super) struct Printer<'a, 'o> {
    cx: Context<'a>,
    out: &'o mut Vec<u8>,
    spec: Spec,
    /// Off inside an unexported field, and inside the error text for a wrong verb.
    calls_methods: bool,
    nested: bool,
}

impl<'a, 'o> Printer<'a, 'o> {
    pub fn new(cx: Context<'a>, out: &'o mut Vec<u8>, spec: Spec) -> Self {
        Self { cx, out, spec, calls_methods: true, nested: false }
    }

    pub fn argument(mut self, value: Value<'a>) -> Result<()> {
        match (self.spec.verb, value.data) {
            ('T' | 'v', Data::Nil | Data::NoValue) => self.spec.push_padded(self.out, b"<nil>"),
            ('T', _) => {
                let name = value.type_name(self.cx.helm());
                self.spec.with_verb('s').push_text(self.out, name.as_bytes());
            }
            (
                'p',
                Data::Bytes(_) | Data::List(_) | Data::Map(_) | Data::Struct(_, Access::Pointer),
            ) => {
                self.address();
            }
            ('p' | 'w', _) | (_, Data::Nil | Data::NoValue) => self.write_bad_verb(value)?,
            _ => self.value(value)?,
        }
        self.cx.check_room(self.out.len())
    }

    fn value(&mut self, value: Value<'a>) -> Result<()> {
        self.cx.check_room(self.out.len())?;
        self.cx.spend(self.steps_for(value))?;
        if let Some(text) = self.own_text(value)? {
            let spec = if self.spec.go_syntax { self.spec.with_verb('s') } else { self.spec };
            spec.push_text(self.out, text);
        } else if !self.content(value)? {
            self.write_bad_verb(value)?;
        }
        Ok(())
    }

    fn steps_for(&self, value: Value<'a>) -> usize {
        let is_plain = self.spec == Spec::PLAIN;
        let precision = self.spec.precision.or((!is_plain).then_some(0));
        match value.data {
            Data::Str(text) | Data::Bytes(text) if !is_plain => text.len() / 8,
            Data::Float(number) => steps_to_print(number, precision),
            Data::Complex(re, im) => steps_to_print(re, precision) + steps_to_print(im, precision),
            _ => 0,
        }
    }

    /// What the value's `String` or `GoString` method gives, if the verb asks for it.
    fn own_text(&self, value: Value<'a>) -> Result<Option<&'a [u8]>> {
        let name: &[u8] = match self.spec.verb {
            _ if !self.calls_methods => return Ok(None),
            'v' if self.spec.go_syntax => b"GoString",
            'v' | 's' | 'q' | 'x' | 'X' => b"String",
            _ => return Ok(None),
        };
        let Some(method) = value.method(name) else {
            return Ok(None);
        };
        Ok(method.call(self.cx, &[value])?.as_str())
    }

    /// Answers whether the verb suits the value.
    fn content(&mut self, value: Value<'a>) -> Result<bool> {
        match value.data {
            Data::Bool(truth) => return Ok(self.spec.push_bool(self.out, truth)),
            Data::Int(number, _) => return Ok(self.spec.push_signed(self.out, number)),
            Data::Uint(number, _) => return Ok(self.spec.push_unsigned(self.out, number)),
            Data::Float(number) => return Ok(self.spec.push_float(self.out, number)),
            Data::Complex(re, im) => return Ok(self.spec.push_complex(self.out, re, im)),
            Data::Str(text) => return Ok(self.spec.push_text(self.out, text)),
            Data::Struct(_, Access::Pointer) if self.nested => return Ok(self.address()),
            Data::Nil | Data::NoValue if self.spec.go_syntax => self.push("interface {}(nil)"),
            Data::Nil | Data::NoValue => self.push("<nil>"),
            Data::Bytes(bytes) => self.bytes(bytes)?,
            Data::List(list) => self.list(list)?,
            Data::Map(map) => self.map(map)?,
            Data::Struct(fields, access) => self.structure(fields, access)?,
        }
        Ok(true)
    }

    /// Writes `%!d(string=text)`.
    fn write_bad_verb(&mut self, value: Value<'a>) -> Result<()> {
        self.push("%!");
        push_char(self.out, self.spec.verb);
        self.push("(");
        self.push(&value.type_name(self.cx.helm()));
        if !value.is_nil() {
            self.push("=");
            let plain = Printer::new(self.cx, self.out, self.spec.with_verb('v'));
            Printer { calls_methods: false, ..plain }.value(value)?;
        }
        self.push(")");
        Ok(())
    }

    fn address(&mut self) -> bool {
        match self.spec.verb {
            'v' | 'p' => {
                let spec = Spec { verb: 'x', alternate: !self.spec.alternate, ..self.spec };
                spec.push_unsigned(self.out, ADDRESS)
            }
            'b' | 'o' | 'd' | 'x' | 'X' => self.spec.push_unsigned(self.out, ADDRESS),
            _ => false,
        }
    }

    fn bytes(&mut self, bytes: &'a [u8]) -> Result<()> {
        if self.spec.verb != 'v' && self.spec.push_text(self.out, bytes) {
            return Ok(());
        }
        if self.spec == Spec::PLAIN {
            return self.decimal_bytes(bytes);
        }
        let type_name = if self.nested { "[]uint8" } else { "[]byte" };
        self.sequence(type_name, ["[", "]"], bytes.iter(), |printer, &byte| {
            printer.value(Data::Uint(byte.into(), &types::UINT8).into())
        })
    }

    /// Writes `[104 105]` quickly, because a chart that prints its `.` prints all of `.Files` so.
    fn decimal_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let room = bytes.len() * size_of::<Decimal>();
        self.cx.check_room(self.out.len() + room)?;
        self.cx.spend(bytes.len() / 8)?;
        self.push("[");
        let start = self.out.len();
        self.out.resize(start + room, 0);
        let (decimals, out, mut end) = (&*DECIMALS, self.out.as_mut_slice(), start);
        for &byte in bytes {
            let (decimal, length) = decimals[usize::from(byte)];
            out[end..end + decimal.len()].copy_from_slice(&decimal);
            end += length;
        }
        self.out.truncate(end - usize::from(end > start));
        self.push("]");
        Ok(())
    }

    fn list(&mut self, list: List<'a>) -> Result<()> {
        let type_name = list.go_type().name(self.cx.helm());
        if list.is_nil() && self.spec.go_syntax {
            return self.typed_nil(type_name);
        }
        self.sequence(type_name, ["[", "]"], list.iter(), Self::value)
    }

    fn map(&mut self, map: Map<'a>) -> Result<()> {
        let type_name = map.go_type().name(self.cx.helm());
        if map.is_nil() && self.spec.go_syntax {
            return self.typed_nil(type_name);
        }
        let entries = map.sorted_entries().into_iter();
        self.sequence(type_name, ["map[", "]"], entries, |printer, (key, value)| {
            printer.value(key.into())?;
            printer.push(":");
            printer.value(value)
        })
    }

    fn structure(&mut self, structure: &'a Struct<'a>, access: Access) -> Result<()> {
        if access == Access::Pointer {
            self.push("&");
        }
        let type_name = structure.go_type.name(self.cx.helm());
        let outside = self.calls_methods;
        self.sequence(type_name, ["{", "}"], structure.fields.iter(), |printer, field| {
            if printer.spec.field_names || printer.spec.go_syntax {
                printer.push(field.name);
                printer.push(":");
            }
            printer.calls_methods = outside && field.is_exported();
            printer.value(field.value.boxed())
        })?;
        self.calls_methods = outside;
        Ok(())
    }

    fn typed_nil(&mut self, type_name: &str) -> Result<()> {
        self.push(type_name);
        self.push("(nil)");
        Ok(())
    }

    /// Writes `[a b]` with the given brackets, or in Go's syntax `type{a, b}`.
    fn sequence<T>(
        &mut self,
        type_name: &str,
        [open, close]: [&str; 2],
        items: impl ExactSizeIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        let [name, open, separator, close] =
            if self.spec.go_syntax { [type_name, "{", ", ", "}"] } else { ["", open, " ", close] };
        self.push(name);
        self.push(open);
        let was_nested = std::mem::replace(&mut self.nested, true);
        self.cx.spend(items.len())?;
        self.cx.descend(|| {
            items.enumerate().try_for_each(|(index, item)| {
                self.push(if index == 0 { "" } else { separator });
                print(self, item)
            })
        })?;
        self.nested = was_nested;
        self.push(close);
        Ok(())
    }

    fn push(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }
}

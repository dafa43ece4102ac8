//! The format strings of `printf`. A fault in one is not an error: it shows in the result.

use super::printer::Printer;
use super::scalar::Spec;
use super::unicode::{decode, push_char};
use super::write_value;
use crate::{Context, Data, Rest, Result, Value};

/// The largest width or precision that an argument may give.
const LARGEST_NUMBER: u64 = 1_000_000;

/// Appends `format` with its directives filled in from `arguments`.
pub fn write_formatted<'a>(
    cx: Context<'a>,
    out: &mut Vec<u8>,
    format: &[u8],
    arguments: Rest<'a, '_>,
) -> Result<()> {
    let mut run =
        Run { cx, out, rest: format, arguments, next: 0, any_index: false, bad_index: false };
    while let Some(percent) = memchr::memchr(b'%', run.rest) {
        run.out.extend_from_slice(&run.rest[..percent]);
        run.rest = &run.rest[percent + 1..];
        run.directive()?;
    }
    run.out.extend_from_slice(run.rest);
    run.list_unused_arguments()
}

struct Run<'a, 'r> {
    cx: Context<'a>,
    out: &'r mut Vec<u8>,
    /// The part of the format still to be read.
    rest: &'r [u8],
    arguments: Rest<'a, 'r>,
    /// The position of the argument that is used next.
    next: usize,
    /// Whether the format has had a `[n]`, after which arguments may go unused.
    any_index: bool,
    /// Whether this directive has a `[n]` that is malformed, misplaced or out of range.
    bad_index: bool,
}

impl<'a> Run<'a, '_> {
    fn directive(&mut self) -> Result<()> {
        // Nearly every directive in a chart is a plain `%s`.
        if let [b's' | b'v', rest @ ..] = self.rest
            && let Some(text) = self.arguments.get(self.next).filter(|next| next.as_str().is_some())
        {
            self.rest = rest;
            self.next += 1;
            return write_value(self.cx, self.out, text);
        }
        self.bad_index = false;
        let spec = self.spec();
        // The search for a missing `]` reads all the rest of the format.
        self.cx.spend(if self.bad_index { 1 + self.rest.len() / 256 } else { 1 })?;
        let Some(spec) = spec else {
            self.out.extend_from_slice(b"%!(NOVERB)");
            return Ok(());
        };
        if spec.verb == '%' {
            self.out.push(b'%');
        } else if self.bad_index {
            self.write_fault(spec.verb, b"(BADINDEX)");
        } else if let Some(value) = self.argument() {
            Printer::new(self.cx, self.out, spec).argument(value)?;
        } else {
            self.write_fault(spec.verb, b"(MISSING)");
        }
        Ok(())
    }

    /// Reads all that follows a `%`. `None` means that the format ends before the verb.
    fn spec(&mut self) -> Option<Spec> {
        let mut spec = self.flags();
        let mut index_pending = self.width(&mut spec);
        if self.rest.len() > 1 && self.skip(b'.') {
            self.bad_index |= index_pending;
            index_pending = self.precision(&mut spec);
        }
        if !index_pending {
            self.index();
        }
        let (verb, length) = decode(self.rest);
        self.rest = &self.rest[length..];
        spec.verb = verb.unwrap_or(char::REPLACEMENT_CHARACTER);
        if matches!(spec.verb, 'v' | 'w') {
            spec.go_syntax = std::mem::take(&mut spec.alternate);
            spec.field_names = std::mem::take(&mut spec.plus);
        }
        (length > 0).then_some(spec)
    }

    fn flags(&mut self) -> Spec {
        let mut spec = Spec::PLAIN;
        loop {
            match self.rest.first() {
                Some(b'#') => spec.alternate = true,
                Some(b'0') => spec.zero = true,
                Some(b'+') => spec.plus = true,
                Some(b'-') => spec.left = true,
                Some(b' ') => spec.space = true,
                _ => return spec,
            }
            self.rest = &self.rest[1..];
        }
    }

    /// Reads a width, and returns whether a `[n]` was read that no `*` has used.
    fn width(&mut self, spec: &mut Spec) -> bool {
        let indexed = self.index();
        if self.skip(b'*') {
            match self.number_argument() {
                Some(width) => {
                    spec.width = width.unsigned_abs() as usize;
                    spec.left |= width < 0;
                }
                None => self.out.extend_from_slice(b"%!(BADWIDTH)"),
            }
            return false;
        }
        if let Some(width) = take_number(&mut self.rest) {
            spec.width = width;
            self.bad_index |= indexed;
        }
        indexed
    }

    /// Reads what follows the point, and returns what [`Self::width`] does.
    fn precision(&mut self, spec: &mut Spec) -> bool {
        let indexed = self.index();
        if !self.skip(b'*') {
            spec.precision = take_number(&mut self.rest).or(Some(0));
            return indexed;
        }
        spec.precision = self.number_argument().and_then(|number| number.try_into().ok());
        if spec.precision.is_none() {
            self.out.extend_from_slice(b"%!(BADPREC)");
        }
        false
    }

    /// Reads a `[n]` if one comes next, and returns whether it was well formed.
    fn index(&mut self) -> bool {
        if !self.skip(b'[') {
            return false;
        }
        self.any_index = true;
        let close = memchr::memchr(b']', self.rest).filter(|_| self.rest.len() > 1);
        let number = close.and_then(|close| {
            let mut digits = &self.rest[..close];
            self.rest = &self.rest[close + 1..];
            take_number(&mut digits).filter(|_| digits.is_empty())
        });
        match number {
            Some(number) if (1..=self.arguments.len()).contains(&number) => self.next = number - 1,
            _ => self.bad_index = true,
        }
        number.is_some()
    }

    fn skip(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    fn argument(&mut self) -> Option<Value<'a>> {
        let value = self.arguments.get(self.next)?;
        self.next += 1;
        Some(value)
    }

    fn number_argument(&mut self) -> Option<i64> {
        let number = match self.argument()?.data {
            Data::Int(number, _) => number,
            Data::Uint(number, _) => number.try_into().ok()?,
            _ => return None,
        };
        (number.unsigned_abs() <= LARGEST_NUMBER).then_some(number)
    }

    fn write_fault(&mut self, verb: char, fault: &[u8]) {
        self.out.extend_from_slice(b"%!");
        push_char(self.out, verb);
        self.out.extend_from_slice(fault);
    }

    fn list_unused_arguments(&mut self) -> Result<()> {
        if self.any_index || self.next == self.arguments.len() {
            return Ok(());
        }
        let mut before: &[u8] = b"%!(EXTRA ";
        while let Some(value) = self.argument() {
            self.out.extend_from_slice(std::mem::replace(&mut before, b", "));
            if !value.is_nil() {
                self.out.extend_from_slice(value.type_name(self.cx.helm()).as_bytes());
                self.out.push(b'=');
            }
            write_value(self.cx, self.out, value)?;
        }
        self.out.push(b')');
        Ok(())
    }
}

/// Takes leading digits from `text`. A number that is far too large consumes all of `text`.
fn take_number(text: &mut &[u8]) -> Option<usize> {
    let mut number = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = *text {
        if number > Some(LARGEST_NUMBER as usize) {
            *text = &[];
            return None;
        }
        number = Some(number.unwrap_or(0) * 10 + usize::from(digit - b'0'));
        *text = rest;
    }
    number
}

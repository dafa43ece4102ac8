//! The events of a render.

use std::ops::Range;

use chartwright_yaml::Origin;

use crate::{Map, Template, Value};

/// A run of bytes in a numbered source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The number of the source.
    pub source: u32,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Site {
    /// The `length` bytes from `origin` on.
    pub fn new(origin: Origin, length: usize) -> Self {
        let end = origin.offset.saturating_add(length.try_into().unwrap_or(u32::MAX));
        Self { source: origin.source, start: origin.offset, end }
    }

    /// The first byte.
    pub fn origin(self) -> Origin {
        Origin::new(self.source, self.start)
    }

    /// Whether a byte is one of these.
    pub fn holds(self, origin: Origin) -> bool {
        origin.source == self.source && (self.start..self.end).contains(&origin.offset)
    }
}

/// Observes everything that an [`Engine`](crate::Engine) does. By default it does nothing.
///
/// Offsets into "the output" count in the engine's one buffer, on which each running `include`
/// and `tpl` stacks its own output until it is [`captured`](Self::captured).
#[allow(unused_variables, reason = "the names document the events")]
pub trait Tracer<'a> {
    /// Whether every `include` must run, also one whose output is known from an earlier call.
    const SEES_EVERY_CALL: bool = true;

    /// These are the values, from which the paths of reads start.
    fn values_merged(&mut self, values: Map<'a>) {}

    /// A file joins the render.
    fn added(&mut self, source: u32, template: &'a Template) {}

    /// A file starts to run, on empty output.
    fn run_started(&mut self) {}

    /// A node of a template is about to run.
    fn reached(&mut self, source: u32, node: u32) {}

    /// The pipeline of an `if`, `with` or `range` is about to be evaluated.
    fn condition_started(&mut self) {}

    /// That pipeline gave `value`, which `enters` the body or else the `else` part.
    fn branched(&mut self, condition: Site, node: u32, value: Value<'a>, enters: bool) {}

    /// The innermost block has ended.
    fn branch_ended(&mut self) {}

    /// The field `key` of a map was asked for.
    fn read(&mut self, chain: Site, map: Map<'a>, key: &'a [u8], found: Option<Value<'a>>) {}

    /// The field `key` of `owner`, a map or nothing, is `value`. Returns the origin that it is to have.
    fn selected(&mut self, owner: Value<'a>, key: &'a [u8], value: Value<'a>) -> Origin {
        value.origin
    }

    /// `and` or `or` went on from `earlier` to `next`. Returns the origin that `next` is to have.
    fn joined(&mut self, is_or: bool, earlier: Value<'a>, next: Value<'a>) -> Origin {
        next.origin
    }

    /// A function or method gave `result`. Returns the origin that the result is to have.
    fn called(
        &mut self,
        call: Site,
        name: &'a [u8],
        arguments: &[Value<'a>],
        result: Value<'a>,
    ) -> Origin {
        result.origin
    }

    /// A `template` action wrote the output from `start` on.
    fn called_template(&mut self, action: Site, start: usize) {}

    /// Template text was copied to the output at `start`.
    fn wrote_text(&mut self, text: Site, start: usize) {}

    /// An action printed `value` into `output`.
    fn printed(&mut self, action: Site, value: Value<'a>, output: Range<usize>) {}

    /// `include` or `tpl` starts to write what will be [`captured`](Self::captured).
    fn capture_started(&mut self) {}

    /// The output from `start` on became the string `text`. Returns that string's origin.
    fn captured(&mut self, start: usize, text: &'a [u8]) -> Origin {
        Origin::NONE
    }

    /// The new string `text` was made of some `parts` of `string`. Returns its origin.
    fn kept(&mut self, string: Value<'a>, parts: &[Range<usize>], text: &'a [u8]) -> Origin {
        Origin::NONE
    }

    /// `tpl` is about to run `string`. Returns the source number of its text, and its origin.
    fn tpl_started(&mut self, call: Site, string: Value<'a>) -> (u32, Origin) {
        (Origin::NONE.source, string.origin)
    }

    /// An error is about to be raised because of one of these values.
    fn failed_on(&mut self, suspects: &[Value<'a>]) {}

    /// An error is leaving a file, definition or `tpl` text that was entered with `dot`.
    fn definition_failed(&mut self, dot: Value<'a>) {}
}

/// The tracer that costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Untraced;

impl Tracer<'_> for Untraced {
    const SEES_EVERY_CALL: bool = false;
}

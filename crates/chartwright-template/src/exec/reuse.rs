//! Reuses the output of an `include`. Most charts ask for the same names and labels in every file.
//!
//! A call is kept if it changed nothing that was made before it, and got nothing unrepeatable, such
//! as a random number. It is dropped as soon as anything that was made before it changes.

use std::rc::Rc;

use foldhash::HashMap;

use super::namespace::MOST_NESTED_INCLUDES;
use super::{Engine, call_key};
use crate::context::BYTES_PER_STEP;
use crate::trace::Tracer;
use crate::{Context, Result, Value};

/// A shorter call is as quick to run as to find.
const LEAST_STEPS: u64 = 24;
/// These two bound the memory that keys take, which no limit counts.
const MOST_CALLS: usize = 1024;
const DEEPEST_CALL: usize = 100;
/// A reused call is charged like the first, which may have compiled a pattern. So that this cannot
/// add up to much, reuse stops at the limit on steps divided by this.
const STEP_LIMIT_DIVISOR: u64 = 16;

/// The calls that can be reused.
#[derive(Default)]
pub(super) struct KeptCalls<'a> {
    by_key: HashMap<Rc<[u8]>, KeptCall<'a>>,
    /// Each key with the step at which its call ended, in that order.
    ends: Vec<(Rc<[u8]>, u64)>,
    /// When the oldest thing that the innermost running call has changed was made.
    changed_by_call: Option<u64>,
    /// Each running call has one for its key.
    spare_buffers: Vec<Vec<u8>>,
}

#[derive(Clone, Copy)]
struct KeptCall<'a> {
    output: &'a [u8],
    steps: u64,
    /// How many levels deeper than its start it went.
    levels: usize,
}

impl<'a, T: Tracer<'a>> Engine<'a, '_, T> {
    /// What `run` gives, which includes the definition with this number.
    pub(super) fn reuse_or_run(
        &mut self,
        definition: usize,
        dot: &Value<'a>,
        is_dot_computed: bool,
        run: impl FnOnce(&mut Self) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        if T::SEES_EVERY_CALL || self.depth > DEEPEST_CALL {
            return run(self);
        }
        let mut key = self.kept_calls.spare_buffers.pop().unwrap_or_default();
        let output = match call_key::write(&mut key, definition, dot, is_dot_computed) {
            Some(()) => self.reuse(&key).unwrap_or_else(|| self.run_and_keep(&key, run)),
            None => run(self),
        };
        self.kept_calls.spare_buffers.push(key);
        output
    }

    /// The output of the kept call with this key, charged as if it had run.
    fn reuse(&mut self, key: &[u8]) -> Option<Result<Value<'a>>> {
        self.kept_calls.drop_outdated(self.cx);
        let kept = self.kept_calls.by_key.get(key).copied();
        let kept = kept.filter(|&it| self.is_far_from_limits(it))?;
        self.deepest = self.deepest.max(self.depth + kept.levels);
        Some(self.cx.spend(kept.steps as usize).map(|()| kept.output.into()))
    }

    /// Near a limit a call must run, to fail where it would.
    fn is_far_from_limits(&self, call: KeptCall<'a>) -> bool {
        let limits = &self.cx.host().limits;
        let most_written = (call.steps as usize).saturating_mul(BYTES_PER_STEP);
        self.depth + call.levels < limits.depth.min(MOST_NESTED_INCLUDES)
            && self.cx.steps() + call.steps < limits.steps / STEP_LIMIT_DIVISOR
            && self.output.len().saturating_add(most_written) <= self.output_left
    }

    fn run_and_keep(
        &mut self,
        key: &[u8],
        run: impl FnOnce(&mut Self) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        let (cx, start, depth) = (self.cx, self.cx.steps(), self.depth);
        let changed_by_caller = self.kept_calls.changed_by_call.take();
        let deepest_of_caller = std::mem::replace(&mut self.deepest, depth);
        let output = run(self);
        let (steps, levels) = (cx.steps() - start, self.deepest - depth);
        self.deepest = self.deepest.max(deepest_of_caller);

        let calls = &mut self.kept_calls;
        calls.drop_outdated(cx);
        if let Some(output) = output.as_ref().ok().and_then(Value::as_str)
            && calls.changed_by_call.is_none_or(|made| made >= start)
            && cx.is_repeatable_since(start)
            && steps >= LEAST_STEPS
            && calls.ends.len() < MOST_CALLS
        {
            let key = Rc::<[u8]>::from(key);
            calls.by_key.insert(key.clone(), KeptCall { output, steps, levels });
            calls.ends.push((key, cx.steps()));
        }
        calls.changed_by_call = calls.changed_by_call.into_iter().chain(changed_by_caller).min();
        output
    }
}

impl<'a> KeptCalls<'a> {
    fn drop_outdated(&mut self, cx: Context<'a>) {
        let Some(made) = cx.take_oldest_changed() else { return };
        self.changed_by_call = self.changed_by_call.into_iter().chain([made]).min();
        while let Some((key, _)) = self.ends.pop_if(|(_, end)| *end > made) {
            self.by_key.remove(&key);
        }
    }
}

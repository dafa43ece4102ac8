//! Reuses the output of an `include`. Most charts ask for the same names and labels in every file.
//!
//! A call is kept if it changed nothing that was made before it, and got nothing unrepeatable, such
//! as a random number. It is dropped as soon as anything that was made before it changes.

use foldhash::HashMap;

use crate::Context;

/// A shorter call is as quick to run as to find.
const LEAST_STEPS: u64 = 24;
const MOST_CALLS: usize = 1024;

/// The calls that can be reused, by their [keys](super::call_key).
#[derive(Default)]
pub(super) struct KeptCalls<'a> {
    by_key: HashMap<&'a [u8], KeptCall<'a>>,
    /// Each key with the step at which its call ended, in that order.
    ends: Vec<(&'a [u8], u64)>,
    /// When the oldest thing that the innermost running call has changed was made.
    oldest_changed: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct KeptCall<'a> {
    pub output: &'a [u8],
    pub steps: u64,
}

/// A call that has yet to [`end`](KeptCalls::end).
pub(super) struct StartedCall {
    start: u64,
    changed_by_caller: Option<u64>,
}

impl<'a> KeptCalls<'a> {
    pub fn get(&mut self, cx: Context<'a>, key: &[u8]) -> Option<KeptCall<'a>> {
        self.drop_outdated(cx);
        self.by_key.get(key).copied()
    }

    pub fn start(&mut self, cx: Context<'a>) -> StartedCall {
        self.drop_outdated(cx);
        StartedCall { start: cx.steps(), changed_by_caller: self.oldest_changed.take() }
    }

    /// A call that failed has no `output`.
    pub fn end(
        &mut self,
        cx: Context<'a>,
        call: StartedCall,
        key: &[u8],
        output: Option<&'a [u8]>,
    ) {
        self.drop_outdated(cx);
        let (start, end) = (call.start, cx.steps());
        if let Some(output) = output
            && self.oldest_changed.is_none_or(|made| made >= start)
            && cx.is_repeatable_since(start)
            && end - start >= LEAST_STEPS
            && self.ends.len() < MOST_CALLS
        {
            let key = cx.copy(key);
            self.by_key.insert(key, KeptCall { output, steps: end - start });
            self.ends.push((key, end));
        }
        self.oldest_changed = self.oldest_changed.into_iter().chain(call.changed_by_caller).min();
    }

    fn drop_outdated(&mut self, cx: Context<'a>) {
        let Some(made) = cx.take_oldest_changed() else { return };
        self.oldest_changed = self.oldest_changed.into_iter().chain([made]).min();
        while let Some((key, _)) = self.ends.pop_if(|(_, end)| *end > made) {
            self.by_key.remove(key);
        }
    }
}

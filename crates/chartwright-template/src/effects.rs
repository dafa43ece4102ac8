//! What templates do besides printing, which decides whether an `include` may be reused.
//!
//! A moment of the render is given as its count of steps.

use std::cell::Cell;

use crate::Context;

#[derive(Default)]
pub(crate) struct Effects {
    /// When the oldest of the maps and lists that were changed was made.
    oldest_changed: Cell<Option<u64>>,
    last_unrepeatable: Cell<u64>,
}

impl Context<'_> {
    /// Notes a change to a map or list that was `made` at that step.
    #[inline]
    pub(crate) fn note_change(self, made: u64) {
        let oldest = &self.effects().oldest_changed;
        oldest.set(Some(oldest.get().map_or(made, |other| other.min(made))));
    }

    /// Notes a change that any call may see.
    pub(crate) fn note_global_change(self) {
        self.note_change(0);
    }

    /// When the oldest thing that has changed was made. Each change is told once.
    pub(crate) fn take_oldest_changed(self) -> Option<u64> {
        self.effects().oldest_changed.take()
    }

    /// Notes that the running code got something that may be different the next time.
    pub(crate) fn note_unrepeatable(self) {
        self.effects().last_unrepeatable.set(self.steps());
    }

    /// Whether nothing of that kind has happened from step `start` on.
    pub(crate) fn is_repeatable_since(self, start: u64) -> bool {
        self.effects().last_unrepeatable.get() < start
    }
}

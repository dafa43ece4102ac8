//! What functions see of the render that calls them: its memory, its budget and its host.

use std::any::Any;
use std::cell::RefMut;
use std::time::SystemTime;

use bumpalo::Bump;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use crate::effects::Effects;
use crate::host::Variability;
use crate::{Answers, Arena, Error, HelmVersion, Host, Limit, Randomness, Result, system};

pub(crate) const BYTES_PER_STEP: usize = 64;
const CHARACTERS_PER_STEP: usize = 8;
const STEPS_PER_CHECK: u64 = 1024;

/// Runs one level of a recursion, on a new stack segment if the thread's own is nearly used up.
#[inline(always)]
pub(crate) fn with_stack<T>(depth: usize, level: impl FnOnce() -> T) -> T {
    // Finding the stack's bounds reads a file under /proc, so shallow renders skip it.
    const ALWAYS_FITS: usize = 48;
    if depth < ALWAYS_FITS { level() } else { with_checked_stack(level) }
}

#[cold]
#[inline(never)]
fn with_checked_stack<T>(level: impl FnOnce() -> T) -> T {
    // Room for the deepest leaf call, which is compiling a regular expression.
    const RED_ZONE: usize = 512 << 10;
    const SEGMENT: usize = 8 << 20;
    chartwright_yaml::stack::with_room(RED_ZONE, SEGMENT, level)
}

/// A handle on the [`Arena`] of a render.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    arena: &'a Arena,
}

impl<'a> Context<'a> {
    pub(crate) fn new(arena: &'a Arena) -> Self {
        Self { arena }
    }

    /// The caller's settings.
    pub fn host(self) -> &'a Host {
        &self.arena.host
    }

    /// The Helm to match.
    pub fn helm(self) -> HelmVersion {
        self.arena.host.helm
    }

    /// The time. It is the same throughout a render.
    pub fn now(self) -> SystemTime {
        let now = || self.host().now.or_else(system::time).unwrap_or(SystemTime::UNIX_EPOCH);
        *self.arena.now.get_or_init(now)
    }

    /// Fails if the time was asked for where there is no clock.
    pub(crate) fn check_clock(self) -> Result<()> {
        if !system::HAS_CLOCK && self.host().now.is_none() && self.variability().clock {
            return Err(Error::new("this system has no clock").with_help("set the time with `now`"));
        }
        Ok(())
    }

    /// The source of all randomness: a secure generator.
    pub fn random(self) -> Result<RefMut<'a, ChaCha20Rng>> {
        self.note_unrepeatable();
        if let Ok(started) = RefMut::filter_map(self.arena.random.borrow_mut(), Option::as_mut) {
            return Ok(started);
        }
        let key = match self.host().randomness {
            Randomness::System => system::random_key()?,
            Randomness::Seed(key) => key,
            Randomness::PerCallSite(_) => return Err(Error::new("it is not marked as random")),
        };
        let slot = self.arena.random.borrow_mut();
        Ok(RefMut::map(slot, |it| it.insert(ChaCha20Rng::from_seed(key))))
    }

    /// Makes [`random`](Self::random) go on with the stream of this key.
    pub(crate) fn start_stream(self, key: [u8; 32]) {
        self.arena.random.replace(Some(ChaCha20Rng::from_seed(key)));
    }

    /// What the caller's closures have answered so far.
    pub(crate) fn answers(self) -> RefMut<'a, Answers> {
        self.arena.answers.borrow_mut()
    }

    pub(crate) fn effects(self) -> &'a Effects {
        &self.arena.effects
    }

    /// Whether randomness and the clock were used so far.
    pub fn variability(self) -> Variability {
        let has_keys = self.arena.placeholder_keys.get() > 0;
        let randomness = has_keys || self.arena.random.borrow().is_some();
        Variability { randomness, clock: self.arena.now.get().is_some() }
    }

    /// Numbers the placeholder keys of this render, from 0.
    #[cfg(feature = "crypto")]
    pub(crate) fn next_placeholder_key(self) -> usize {
        self.note_unrepeatable();
        self.arena.placeholder_keys.replace(self.arena.placeholder_keys.get() + 1)
    }

    /// The allocator. Destructors of what it holds never run: see [`keep`](Self::keep).
    pub fn bump(self) -> &'a Bump {
        &self.arena.bump
    }

    /// Copies text into the arena.
    pub fn copy(self, text: impl AsRef<[u8]>) -> &'a [u8] {
        self.bump().alloc_slice_copy(text.as_ref())
    }

    /// The string that `write` puts in an empty buffer, which is reused from call to call.
    pub fn build_string(self, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<&'a [u8]> {
        let mut buffer = self.arena.scratch.take();
        buffer.clear();
        write(&mut buffer)?;
        self.reserve(buffer.len())?;
        let text = self.copy(&buffer);
        self.arena.scratch.set(buffer);
        Ok(text)
    }

    /// Holds a thing with a destructor, which owns about `bytes`, until the render ends.
    pub fn keep<T: Any>(self, thing: T, bytes: usize) -> &'a T {
        self.count_memory(bytes + size_of::<T>());
        let kept: &'a dyn Any = &**self.arena.kept.alloc(Box::new(thing));
        kept.downcast_ref().expect("the box was made from a T")
    }

    /// Counts memory that the render holds outside its arena. The next check of limits includes it.
    pub(crate) fn count_memory(self, bytes: usize) {
        self.arena.kept_bytes.set(self.arena.kept_bytes.get() + bytes);
    }

    /// Counts work that is about to be done. A step stands for 10 to 100 nanoseconds.
    #[inline]
    pub fn spend(self, steps: usize) -> Result<()> {
        match self.arena.steps_to_check.get().checked_sub(steps as u64) {
            Some(left) => self.arena.steps_to_check.set(left),
            None => self.check_limits(steps)?,
        }
        Ok(())
    }

    /// Counts work where no error can be returned. Past the limit, the next `spend` fails.
    #[cold]
    pub(crate) fn count_steps(self, steps: usize) {
        self.schedule_check(self.steps().saturating_add(steps as u64), 0);
    }

    /// Fails if the render was cancelled. [`spend`](Self::spend) checks this too, now and then.
    pub fn check_cancellation(self) -> Result<()> {
        self.host().check_cancellation()
    }

    /// The work that has been counted so far.
    pub fn steps(self) -> u64 {
        self.arena.next_check.get() - self.arena.steps_to_check.get()
    }

    /// Counts the work of reading `bytes` once.
    #[inline]
    pub fn spend_bytes(self, bytes: usize) -> Result<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// Counts the work of going through `bytes` one character at a time.
    #[inline]
    pub fn spend_characters(self, bytes: usize) -> Result<()> {
        self.spend(bytes / CHARACTERS_PER_STEP)
    }

    /// Whether `bytes` more would fit in memory. Call it as a buffer grows: it counts nothing.
    #[inline]
    pub fn check_room(self, bytes: usize) -> Result<()> {
        // Twice the size is needed, because a buffer is copied into the arena when it is done.
        let needed = self.arena.bytes_used().saturating_add(bytes.saturating_mul(2));
        if needed <= self.host().limits.memory { Ok(()) } else { Err(self.refuse(Limit::Memory)) }
    }

    /// Asks for `bytes` before they are allocated, and counts the work of filling them.
    #[inline]
    pub fn reserve(self, bytes: usize) -> Result<()> {
        self.check_room(bytes)?;
        self.spend_bytes(bytes)
    }

    /// Runs `inner` one level deeper inside a list or map. Every recursion over values goes through
    /// here, which bounds its depth and its work and keeps it from overflowing the stack.
    pub fn descend<T>(self, inner: impl FnOnce() -> Result<T>) -> Result<T> {
        let depth = self.arena.data_depth.get();
        if depth >= self.host().limits.data_depth {
            return Err(self.refuse(Limit::DataDepth));
        }
        self.spend(1)?;
        self.arena.data_depth.set(depth + 1);
        let result = with_stack(depth, inner);
        self.arena.data_depth.set(depth);
        result
    }

    /// The error for going past `limit`.
    #[cold]
    pub fn refuse(self, limit: Limit) -> Error {
        Error::limit(limit, &self.host().limits)
    }

    #[cold]
    fn check_limits(self, further_steps: usize) -> Result<()> {
        let (host, steps) = (self.host(), self.steps().saturating_add(further_steps as u64));
        self.schedule_check(steps, 0);
        self.check_cancellation()?;
        if steps > host.limits.steps {
            return Err(self.refuse(Limit::Steps));
        }
        self.check_room(0)?;
        self.schedule_check(steps, STEPS_PER_CHECK.min(host.limits.steps - steps));
        Ok(())
    }

    fn schedule_check(self, steps: u64, further_steps: u64) {
        self.arena.next_check.set(steps + further_steps);
        self.arena.steps_to_check.set(further_steps);
    }
}

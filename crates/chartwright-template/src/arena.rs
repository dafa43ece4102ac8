//! The memory and the running totals of one render.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;
use std::time::SystemTime;

use bumpalo::Bump;
use rand_chacha::ChaCha20Rng;

use crate::effects::Effects;
use crate::{Answers, Context, Host, Randomness, system};

/// Owns every value of one render. All of them are freed together.
pub struct Arena {
    pub(crate) host: Host,
    pub(crate) bump: Bump,
    /// Things with a destructor, which the bump allocator would never run.
    pub(crate) kept: typed_arena::Arena<Box<dyn Any>>,
    /// The size of what `kept` holds, as reported by its owners.
    pub(crate) kept_bytes: Cell<usize>,
    /// The step at which limits and cancellation are next checked, and the steps left until then.
    pub(crate) next_check: Cell<u64>,
    pub(crate) steps_to_check: Cell<u64>,
    pub(crate) data_depth: Cell<usize>,
    pub(crate) placeholder_keys: Cell<usize>,
    pub(crate) scratch: Cell<Vec<u8>>,
    pub(crate) now: OnceCell<SystemTime>,
    pub(crate) random: RefCell<Option<ChaCha20Rng>>,
    pub(crate) answers: RefCell<Answers>,
    pub(crate) effects: Effects,
}

impl Arena {
    /// Enough for a small chart, and small enough for the allocator to reuse.
    const FIRST_CHUNK: usize = 96 << 10;

    /// An empty arena for a render on behalf of `host`.
    pub fn new(mut host: Host) -> Self {
        let after = |timeout| system::instant()?.checked_add(timeout);
        host.deadline = host.deadline.or_else(|| after(host.limits.timeout?));
        host.limits = host.limits.within_stack();
        Self {
            host,
            bump: Bump::with_capacity(Self::FIRST_CHUNK),
            kept: typed_arena::Arena::new(),
            kept_bytes: Cell::new(0),
            next_check: Cell::new(0),
            steps_to_check: Cell::new(0),
            data_depth: Cell::new(0),
            placeholder_keys: Cell::new(0),
            scratch: Cell::default(),
            now: OnceCell::new(),
            random: RefCell::default(),
            answers: RefCell::default(),
            effects: Effects::default(),
        }
    }

    /// The handle through which values are made.
    pub fn context(&self) -> Context<'_> {
        Context::new(self)
    }

    /// A host under which a second run sees the time, the random numbers and the answers that this
    /// one did, and ends by the same deadline.
    pub fn replay_host(&self) -> Host {
        let randomness = match (self.host.randomness, &*self.random.borrow()) {
            (Randomness::System, Some(used)) => Randomness::Seed(used.get_seed()),
            (given, _) => given,
        };
        Host {
            now: self.now.get().copied().filter(|_| system::HAS_CLOCK).or(self.host.now),
            randomness,
            replayed: Some(Arc::new(self.answers.borrow().clone())),
            ..self.host.clone()
        }
    }

    pub(crate) fn bytes_used(&self) -> usize {
        self.bump.allocated_bytes() - self.bump.chunk_capacity() + self.kept_bytes.get()
    }
}

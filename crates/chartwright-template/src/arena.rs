//! The memory and the running totals of one render.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::time::SystemTime;

use bumpalo::Bump;
use rand_chacha::ChaCha20Rng;

use crate::{Context, Host};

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
    pub(crate) random: OnceCell<RefCell<ChaCha20Rng>>,
}

impl Arena {
    /// Enough for a small chart, and small enough for the allocator to reuse.
    const FIRST_CHUNK: usize = 96 << 10;

    /// An empty arena for a render on behalf of `host`.
    pub fn new(host: Host) -> Self {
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
            random: OnceCell::new(),
        }
    }

    /// The handle through which values are made.
    pub fn context(&self) -> Context<'_> {
        Context::new(self)
    }

    /// A host under which a second render sees the same time and random numbers as this one did.
    pub fn replay_host(&self) -> Host {
        let used_seed = self.random.get().map(|random| random.borrow().get_seed());
        Host {
            now: self.now.get().copied().or(self.host.now),
            seed: used_seed.or(self.host.seed),
            ..self.host.clone()
        }
    }

    pub(crate) fn bytes_used(&self) -> usize {
        self.bump.allocated_bytes() - self.bump.chunk_capacity() + self.kept_bytes.get()
    }
}

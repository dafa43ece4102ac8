//! What the releases of one chart share, so that it is worked out once: readings of the templates,
//! parsed CRDs, and which objects a rule has found sound already.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use chartwright::Chart;
use chartwright_kube::{Field, Object};
use foldhash::quality::RandomState;
use foldhash::{HashMap, HashSet};

use super::Analysis;

/// Past this many, sound objects are no longer noted, so that memory does not grow with releases.
const MOST_SOUND: usize = 1 << 16;

type Slot = Arc<OnceLock<Arc<dyn Any + Send + Sync>>>;

/// A chart, and what has been worked out for it. A clone is a new handle.
#[derive(Clone)]
pub(crate) struct Memo(Arc<Shared>);

struct Shared {
    chart: Chart,
    /// Keys are kept as their hashes, under a seed that differs from run to run.
    hasher: RandomState,
    facts: Mutex<HashMap<(TypeId, u64), Slot>>,
    sound: Mutex<HashSet<u64>>,
}

/// One rule's view of one object, with all else that its verdict depends on.
#[derive(Clone, Copy)]
pub(super) struct Verdict<'m> {
    memo: &'m Memo,
    key: u64,
}

impl Memo {
    pub fn new(chart: Chart) -> Memo {
        let (hasher, facts, sound) = Default::default();
        Memo(Arc::new(Shared { chart, hasher, facts, sound }))
    }

    pub fn chart(&self) -> &Chart {
        &self.0.chart
    }

    /// Whether `chart` is the same load, and not an edited copy or a subchart.
    pub(super) fn is_of(&self, chart: &Chart) -> bool {
        std::ptr::eq(self.chart().metadata(), chart.metadata())
    }

    /// What `make` gave for this key and type. It must depend on the chart and the key alone.
    pub(super) fn get<T: Any + Send + Sync>(&self, key: impl Hash, make: impl Fn() -> T) -> Arc<T> {
        let key = (TypeId::of::<T>(), self.0.hasher.hash_one(key));
        let slot = locked(&self.0.facts).entry(key).or_default().clone();
        let fact = slot.get_or_init(|| Arc::new(make())).clone();
        fact.downcast().unwrap_or_else(|_| Arc::new(make()))
    }
}

impl Verdict<'_> {
    pub fn is_known_sound(self) -> bool {
        locked(&self.memo.0.sound).contains(&self.key)
    }

    pub fn note_sound(self) {
        let mut sound = locked(&self.memo.0.sound);
        if sound.len() < MOST_SOUND {
            sound.insert(self.key);
        }
    }
}

impl Analysis {
    /// What `make` gives, which must depend on nothing but the chart, the Helm and `key`. The key
    /// also tells it from other facts.
    pub fn once_per_chart<T: Any + Send + Sync>(
        &self,
        key: impl Hash,
        make: impl Fn() -> T,
    ) -> Arc<T> {
        match self.memo() {
            Some(memo) => memo.get((key, self.rendering().map(|_| self.helm_version())), make),
            None => Arc::new(make()),
        }
    }

    /// What `find` gives, which must depend on nothing but the object's text. It is not called if
    /// the rule `name` has found nothing in the same text of another release.
    pub fn once_per_object<T>(
        &self,
        name: &str,
        object: &Object<'_>,
        find: impl FnOnce() -> Vec<T>,
    ) -> Vec<T> {
        let verdict = self.verdict(name, object);
        if verdict.is_some_and(Verdict::is_known_sound) {
            return Vec::new();
        }
        let found = find();
        verdict.filter(|_| found.is_empty()).into_iter().for_each(Verdict::note_sound);
        found
    }

    pub(super) fn verdict(&self, question: impl Hash, object: &Object<'_>) -> Option<Verdict<'_>> {
        let memo = self.memo()?;
        let key = memo.0.hasher.hash_one((question, self.identity(object.root)?));
        Some(Verdict { memo, key })
    }

    /// What a field has in common only with the same place of the same text in another release.
    pub(super) fn identity(&self, field: Field<'_>) -> Option<(u64, usize)> {
        let (hasher, text) = (&self.memo()?.0.hasher, field.content().text());
        let mut hashes = self.text_hashes.borrow_mut();
        let hash = hashes.entry(text.as_ptr().addr()).or_insert_with(|| hasher.hash_one(text));
        Some((*hash, field.span().start))
    }

    fn memo(&self) -> Option<&Memo> {
        self.options.memo_of(self.settings()?.chart())
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Memo").field(self.chart()).finish()
    }
}

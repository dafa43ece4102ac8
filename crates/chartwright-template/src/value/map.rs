//! Maps: shared by reference, changed in place, and copied from a [`TreeMap`] on first use.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use chartwright_yaml::{Origin, TreeMap};
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::context::BYTES_PER_STEP;
use crate::{Context, GoType, Value, types};

/// Up to this many entries, comparing keys is faster than hashing.
const LONGEST_SCAN: usize = 12;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

type Entry<'a> = (&'a [u8], Value<'a>);

/// A Go map with string keys. A copy of the handle is the same map.
#[derive(Clone, Copy)]
pub struct Map<'a> {
    shared: &'a Shared<'a>,
    go_type: &'static GoType,
}

struct Shared<'a> {
    cx: Context<'a>,
    is_nil: bool,
    /// The step at which it was made. The copy of a tree has 0: it counts as there from the start.
    made: u64,
    state: Cell<State<'a>>,
    table: RefCell<Table<'a>>,
}

#[derive(Clone, Copy)]
enum State<'a> {
    Ready,
    /// The tree is still to be copied. With it is the number of its first source.
    Pending(&'a TreeMap, u32),
    /// See [`Map::insert_per_file`].
    PerFile,
}

struct Table<'a> {
    entries: BumpVec<'a, Entry<'a>>,
    /// Positions in `entries`, once there are too many to scan.
    index: Option<&'a mut HashTable<u32, &'a Bump>>,
}

impl<'a> Map<'a> {
    /// An empty `map[string]interface {}`.
    pub fn new(cx: Context<'a>) -> Self {
        Self::with_capacity(cx, 0)
    }

    /// An empty `map[string]interface {}` with room for `capacity` entries.
    pub fn with_capacity(cx: Context<'a>, capacity: usize) -> Self {
        Self::allocate(cx, capacity, false, cx.steps())
    }

    /// A nil `map[string]interface {}`: empty, `null` when serialised, and not to be written to.
    pub fn nil(cx: Context<'a>) -> Self {
        Self::allocate(cx, 0, true, cx.steps())
    }

    /// A map of `entries`. Of two with one key the later wins.
    pub fn from_entries<K>(
        cx: Context<'a>,
        entries: impl IntoIterator<Item = (&'a K, Value<'a>)>,
    ) -> Self
    where
        K: AsRef<[u8]> + ?Sized + 'a,
    {
        let entries = entries.into_iter();
        let map = Self::with_capacity(cx, entries.size_hint().0);
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }

    /// A new map with the content of `tree`, whose sources are numbered from `first_source` on.
    ///
    /// This is cheap: each level is copied only when it is first used.
    pub fn from_tree(cx: Context<'a>, tree: &'a TreeMap, first_source: u32) -> Self {
        let map = Self::allocate(cx, 0, false, 0);
        map.shared.state.set(State::Pending(tree, first_source));
        map
    }

    fn allocate(cx: Context<'a>, capacity: usize, is_nil: bool, made: u64) -> Self {
        let table = Table { entries: BumpVec::with_capacity_in(capacity, cx.bump()), index: None };
        let shared =
            Shared { cx, is_nil, made, state: Cell::new(State::Ready), table: table.into() };
        Self { shared: cx.bump().alloc(shared), go_type: &types::MAP }
    }

    /// The same map, seen as another type.
    #[must_use]
    pub fn as_type(self, go_type: &'static GoType) -> Self {
        Self { go_type, ..self }
    }

    /// The map's type.
    pub fn go_type(self) -> &'static GoType {
        self.go_type
    }

    /// A number that two handles share exactly when they are the same map.
    pub fn id(self) -> usize {
        if let State::PerFile = self.shared.state.get() {
            self.shared.cx.note_unrepeatable();
        }
        std::ptr::from_ref(self.shared).addr()
    }

    /// Whether this is a nil map.
    pub fn is_nil(self) -> bool {
        self.shared.is_nil
    }

    /// The tree that this map still equals because nothing has used it, with its first source.
    pub fn untouched_tree(self) -> Option<(&'a TreeMap, u32)> {
        match self.shared.state.get() {
            State::Pending(tree, first_source) => Some((tree, first_source)),
            State::Ready | State::PerFile => None,
        }
    }

    /// The number of entries.
    pub fn len(self) -> usize {
        match self.untouched_tree() {
            Some((tree, _)) => tree.len(),
            None => self.table().entries.len(),
        }
    }

    /// Whether there are no entries.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The value under `key`.
    pub fn get(self, key: impl AsRef<[u8]>) -> Option<Value<'a>> {
        self.count_key_bytes(key.as_ref().len());
        self.entry(key.as_ref())
    }

    /// [`get`](Self::get) for the executor, which spends much of its time here.
    #[inline(always)]
    pub(crate) fn entry(self, key: &[u8]) -> Option<Value<'a>> {
        let table = self.table();
        table.position(key).map(|position| table.entries[position].1)
    }

    /// Adds or replaces an entry.
    pub fn insert(self, key: &'a (impl AsRef<[u8]> + ?Sized), value: Value<'a>) {
        self.count_key_bytes(key.as_ref().len());
        self.table_mut().insert(key.as_ref(), value);
    }

    /// Sets an entry that is replaced before each file runs, as `.Template` is.
    ///
    /// As a change, that would keep every `include` from being reused in the next file. Instead,
    /// only one that looks into `entry` is not reused.
    pub fn insert_per_file(self, key: &'a str, entry: Self) {
        let replaced = self.get(key).and_then(|it| it.as_map());
        let is_like_entry = |old: Self| {
            matches!(old.shared.state.get(), State::PerFile) && old.go_type == entry.go_type
        };
        entry.prepare();
        entry.shared.state.set(State::PerFile);
        match replaced.is_some_and(is_like_entry) {
            true => self.shared.table.borrow_mut().insert(key.as_bytes(), entry.into()),
            false => self.insert(key, entry.into()),
        }
    }

    /// Changes the origin of an entry, and gives the entry.
    pub(crate) fn set_origin(self, key: &[u8], origin: Origin) -> Option<Value<'a>> {
        let mut table = self.table_mut();
        let position = table.position(key)?;
        let value = &mut table.entries[position].1;
        value.origin = origin;
        Some(*value)
    }

    /// Takes an entry out. The last entry moves into its place.
    pub fn remove(self, key: impl AsRef<[u8]>) -> Option<Value<'a>> {
        self.count_key_bytes(key.as_ref().len());
        self.table_mut().remove(key.as_ref())
    }

    /// The entries that there are now, in the order of insertion. The map may change meanwhile;
    /// after a removal an entry may be missed.
    pub fn iter(self) -> impl Iterator<Item = (&'a [u8], Value<'a>)> {
        (0..self.len()).map_while(move |position| self.table().entries.get(position).copied())
    }

    /// A snapshot of the entries, in the order of insertion.
    pub fn entries(self) -> Vec<(&'a [u8], Value<'a>)> {
        self.table().entries.to_vec()
    }

    /// A snapshot of the entries, in the byte order of their keys.
    pub fn sorted_entries(self) -> Vec<(&'a [u8], Value<'a>)> {
        let mut entries = self.entries();
        let key_bytes: usize = entries.iter().map(|(key, _)| key.len()).sum();
        self.count_key_bytes(key_bytes.saturating_mul(entries.len().max(1).ilog2() as usize));
        entries.sort_unstable_by_key(|(key, _)| *key);
        entries
    }

    /// Charges for hashing or comparing keys, which may be megabytes long.
    #[inline]
    fn count_key_bytes(self, bytes: usize) {
        if bytes >= BYTES_PER_STEP {
            self.shared.cx.count_steps(bytes / BYTES_PER_STEP);
        }
    }

    #[inline]
    fn table(self) -> Ref<'a, Table<'a>> {
        self.prepare();
        self.shared.table.borrow()
    }

    #[inline]
    fn table_mut(self) -> RefMut<'a, Table<'a>> {
        self.prepare();
        self.shared.cx.note_change(self.shared.made);
        self.shared.table.borrow_mut()
    }

    #[inline]
    fn prepare(self) {
        if !matches!(self.shared.state.get(), State::Ready) {
            self.prepare_slowly();
        }
    }

    #[inline(never)]
    fn prepare_slowly(self) {
        match self.shared.state.get() {
            State::Ready => {}
            State::Pending(tree, first_source) => self.copy_level(tree, first_source),
            State::PerFile => self.shared.cx.note_unrepeatable(),
        }
    }

    fn copy_level(self, tree: &'a TreeMap, first_source: u32) {
        let Shared { cx, state, table, .. } = self.shared;
        state.set(State::Ready);
        let mut table = table.borrow_mut();
        table.entries.reserve_exact(tree.len());
        let copy = |(key, value): (&'a String, _)| {
            (key.as_bytes(), Value::from_tree(*cx, value, first_source))
        };
        table.entries.extend(tree.iter().map(copy));
        table.index_if_large();
    }
}

#[inline(always)]
fn hash(key: &[u8]) -> u64 {
    let mut hasher = HASHER.build_hasher();
    hasher.write(key);
    hasher.finish()
}

/// Comparing the first and last bytes covers a short key without a call of `memcmp`.
#[inline(always)]
fn is_same_key(one: &[u8], other: &[u8]) -> bool {
    fn ends<const N: usize>(key: &[u8]) -> (Option<&[u8; N]>, Option<&[u8; N]>) {
        (key.first_chunk(), key.last_chunk())
    }
    match one.len() {
        length if length != other.len() => false,
        4..8 => ends::<4>(one) == ends::<4>(other),
        8..=16 => ends::<8>(one) == ends::<8>(other),
        _ => one == other,
    }
}

impl<'a> Table<'a> {
    #[inline(always)]
    fn position(&self, key: &[u8]) -> Option<usize> {
        match &self.index {
            None => self.scan(key),
            Some(index) => index
                .find(hash(key), |&at| is_same_key(self.entries[at as usize].0, key))
                .map(|&at| at as usize),
        }
    }

    /// A loop, because `Iterator::position` is not inlined here.
    #[inline(always)]
    fn scan(&self, key: &[u8]) -> Option<usize> {
        for (position, (other, _)) in self.entries.iter().enumerate() {
            if is_same_key(other, key) {
                return Some(position);
            }
        }
        None
    }

    fn insert(&mut self, key: &'a [u8], value: Value<'a>) {
        if let Some(position) = self.position(key) {
            self.entries[position].1 = value;
            return;
        }
        self.entries.push((key, value));
        match &mut self.index {
            Some(index) => add_to_index(index, &self.entries, self.entries.len() - 1),
            None => self.index_if_large(),
        }
    }

    fn remove(&mut self, key: &[u8]) -> Option<Value<'a>> {
        let position = self.position(key)?;
        let last = self.entries.len() - 1;
        if let Some(index) = &mut self.index {
            if let Ok(removed) = index.find_entry(hash(key), |&at| at as usize == position) {
                removed.remove();
            }
            if let Some(moved) =
                index.find_mut(hash(self.entries[last].0), |&at| at as usize == last)
            {
                *moved = position as u32;
            }
        }
        Some(self.entries.swap_remove(position).1)
    }

    #[inline]
    fn index_if_large(&mut self) {
        if self.entries.len() > LONGEST_SCAN {
            self.build_index();
        }
    }

    #[inline(never)]
    fn build_index(&mut self) {
        let bump = self.entries.bump();
        let index = bump.alloc(HashTable::with_capacity_in(self.entries.capacity(), bump));
        for position in 0..self.entries.len() {
            add_to_index(index, &self.entries, position);
        }
        self.index = Some(index);
    }
}

fn add_to_index(index: &mut HashTable<u32, &Bump>, entries: &[Entry<'_>], position: usize) {
    index.insert_unique(hash(entries[position].0), position as u32, |&at| {
        hash(entries[at as usize].0)
    });
}

//! Runs an automaton of `regex-automata` over a text, following all its states at once.
//!
//! That crate's own searches can neither be interrupted nor tell how much work they did. This one
//! charges the render at each byte, so limits and cancellation act inside a search.

use std::cell::Cell;
use std::mem;

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;

use super::cost::Meter;
use crate::Result;

const VISITS_PER_STEP: usize = 2;
/// For work on arrays: skipping bytes, copying slots and clearing marks.
const ITEMS_PER_STEP: usize = 16;
/// The memory of a larger automaton is freed after use.
const MAX_STATES_KEPT: usize = 1024;

/// Where a group starts or ends. Group `n` has the slots `2n` and `2n + 1`.
type Slot = Option<usize>;

#[derive(Clone, Debug)]
pub(super) struct Automaton {
    nfa: NFA,
    /// Whether a match can start at a byte of each value.
    starts_with: Box<[bool; 256]>,
}

impl Automaton {
    pub fn new(nfa: NFA) -> Self {
        let mut starts_with = Box::new([false; 256]);
        let mut is_seen = vec![false; nfa.states().len()];
        let mut pending = vec![nfa.start_anchored()];
        while let Some(id) = pending.pop() {
            if mem::replace(&mut is_seen[id], true) {
                continue;
            }
            let mut allow = |low: u8, high: u8| starts_with[low.into()..=high.into()].fill(true);
            match nfa.state(id) {
                State::ByteRange { trans } => allow(trans.start, trans.end),
                State::Sparse(all) => all.transitions.iter().for_each(|it| allow(it.start, it.end)),
                State::Dense(_) | State::Match { .. } => allow(0, u8::MAX),
                State::Look { next, .. } | State::Capture { next, .. } => pending.push(*next),
                State::Union { alternates } => pending.extend(alternates),
                State::BinaryUnion { alt1, alt2 } => pending.extend([alt1, alt2]),
                State::Fail => {}
            }
        }
        // No match starts inside a character.
        starts_with[0x80..0xc0].fill(false);
        Self { nfa, starts_with }
    }

    fn can_start_at(&self, text: &[u8], at: usize) -> bool {
        text.get(at).is_none_or(|&byte| self.starts_with[usize::from(byte)])
    }
}

/// The states that wait for one byte of the text, the preferred first, each with its slots.
#[derive(Default)]
struct Threads {
    states: Vec<StateID>,
    slots: Vec<Slot>,
}

enum Task {
    Visit(StateID),
    Restore(usize, Slot),
}

/// The memory of a search. Allocating it takes longer than searching a short text, so it is reused.
#[derive(Default)]
struct Memory {
    /// For each state, the last round that reached it. A round fills one [`Threads`].
    reached_in: Vec<u64>,
    round: u64,
    /// The slots of the path that is being followed.
    slots: Vec<Slot>,
    tasks: Vec<Task>,
    spare: [Threads; 2],
}

thread_local! {
    static MEMORY: Cell<Memory> = Cell::default();
}

pub(super) struct Searcher<'r> {
    meter: Meter<'r>,
    automaton: &'r Automaton,
    memory: Memory,
    /// The visits of states that are not yet charged.
    visits: usize,
}

impl Drop for Searcher<'_> {
    fn drop(&mut self) {
        if self.memory.reached_in.len() <= MAX_STATES_KEPT {
            MEMORY.set(mem::take(&mut self.memory));
        }
    }
}

impl<'r> Searcher<'r> {
    pub fn new(meter: Meter<'r>, automaton: &'r Automaton) -> Result<Self> {
        let states = automaton.nfa.states().len();
        meter.spend(states / ITEMS_PER_STEP)?;
        let mut memory = MEMORY.take();
        memory.reached_in.resize(states, 0);
        Ok(Self { meter, automaton, memory, visits: 0 })
    }

    /// Fills `found` with the slots of the leftmost match from `start` on, or with `None`.
    pub fn search(&mut self, text: &[u8], start: usize, found: &mut [Slot]) -> Result<()> {
        let Automaton { nfa, .. } = self.automaton;
        let [mut current, mut next] = mem::take(&mut self.memory.spare);
        found.fill(None);
        self.memory.slots.resize(found.len(), None);
        let mut at = start;
        while at <= text.len() {
            let may_start = found[0].is_none() && (at == 0 || !nfa.is_always_start_anchored());
            if current.states.is_empty() {
                if !may_start {
                    break;
                }
                at = self.skip_to_possible_start(text, at)?;
                self.memory.round += 1;
            }
            if may_start && self.automaton.can_start_at(text, at) {
                self.memory.slots.fill(None);
                self.follow(nfa.start_anchored(), text, at, &mut current);
            }
            self.step(text, at, &current, &mut next, found);
            mem::swap(&mut current, &mut next);
            next.states.clear();
            next.slots.clear();
            at += 1;
            let visits = mem::take(&mut self.visits);
            self.meter
                .spend(1 + visits / VISITS_PER_STEP + visits * found.len() / ITEMS_PER_STEP)?;
        }
        self.memory.spare = [current, next];
        Ok(())
    }

    fn skip_to_possible_start(&self, text: &[u8], from: usize) -> Result<usize> {
        let start = (from..text.len()).find(|&at| self.automaton.can_start_at(text, at));
        let start = start.unwrap_or(text.len());
        self.meter.spend((start - from) / ITEMS_PER_STEP)?;
        Ok(start)
    }

    /// Moves each of the `current` threads over the byte at `at`, up to the first that matches.
    fn step(
        &mut self,
        text: &[u8],
        at: usize,
        current: &Threads,
        next: &mut Threads,
        found: &mut [Slot],
    ) {
        self.memory.round += 1;
        for (&id, slots) in current.states.iter().zip(current.slots.chunks_exact(found.len())) {
            let target = match (self.automaton.nfa.state(id), text.get(at)) {
                (State::Match { .. }, _) => return found.copy_from_slice(slots),
                (State::ByteRange { trans }, Some(&byte)) => {
                    trans.matches_byte(byte).then_some(trans.next)
                }
                (State::Sparse(transitions), Some(&byte)) => transitions.matches_byte(byte),
                (State::Dense(transitions), Some(&byte)) => transitions.matches_byte(byte),
                _ => None,
            };
            if let Some(target) = target {
                self.memory.slots.copy_from_slice(slots);
                self.follow(target, text, at + 1, next);
            }
        }
    }

    /// Adds the threads that `first` leads to without reading a byte, in order of preference.
    fn follow(&mut self, first: StateID, text: &[u8], at: usize, threads: &mut Threads) {
        let nfa = &self.automaton.nfa;
        self.memory.tasks.push(Task::Visit(first));
        while let Some(task) = self.memory.tasks.pop() {
            let mut id = match task {
                Task::Visit(id) => id,
                Task::Restore(slot, earlier) => {
                    self.memory.slots[slot] = earlier;
                    continue;
                }
            };
            loop {
                self.visits += 1;
                if mem::replace(&mut self.memory.reached_in[id], self.memory.round)
                    == self.memory.round
                {
                    break;
                }
                id = match nfa.state(id) {
                    State::Look { look, next } if nfa.look_matcher().matches(*look, text, at) => {
                        *next
                    }
                    State::Look { .. } | State::Fail => break,
                    State::BinaryUnion { alt1, alt2 } => {
                        self.memory.tasks.push(Task::Visit(*alt2));
                        *alt1
                    }
                    State::Union { alternates } => {
                        self.memory.tasks.extend(alternates.iter().rev().copied().map(Task::Visit));
                        break;
                    }
                    State::Capture { next, slot, .. } => {
                        if let Some(tracked) = self.memory.slots.get_mut(slot.as_usize()) {
                            self.memory
                                .tasks
                                .push(Task::Restore(slot.as_usize(), tracked.replace(at)));
                        }
                        *next
                    }
                    _ => {
                        threads.states.push(id);
                        threads.slots.extend_from_slice(&self.memory.slots);
                        break;
                    }
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha20Rng;
    use regex_automata::Input;
    use regex_automata::nfa::thompson::pikevm::PikeVM;

    use super::super::Regex;
    use super::*;

    fn random_text(random: &mut ChaCha20Rng, pieces: &str, most: usize) -> String {
        let pieces = Vec::from_iter(pieces.split('/'));
        (0..random.gen_range(0..most)).map(|_| *pieces.choose(random).unwrap()).collect()
    }

    #[test]
    fn finds_the_groups_that_regex_automata_finds() {
        const SYNTAX: &str = r"a/b/ab/é/./[^a]/(a)/(b*)/(a|ab)/(/)/)/|/*/+/?/*?/{2}/^/$/\b/(?m)";
        let random = &mut ChaCha20Rng::seed_from_u64(1);
        let mut matches = 0;
        for _ in 0..3000 {
            let Ok(regex) = Regex::new(&random_text(random, SYNTAX, 8)) else { continue };
            for _ in 0..4 {
                let text = random_text(random, "a/a/b/é/ /\n", 9);
                let (start, _) =
                    text.char_indices().nth(random.gen_range(0..3)).unwrap_or_default();
                let automaton = regex.automaton_for(Meter::Unlimited, text.as_bytes()).unwrap();
                let mut ours = vec![None; automaton.nfa.group_info().slot_len()];
                let mut searcher = Searcher::new(Meter::Unlimited, automaton).unwrap();
                searcher.search(text.as_bytes(), start, &mut ours).unwrap();

                let peer = PikeVM::new_from_nfa(automaton.nfa.clone()).unwrap();
                let (mut theirs, input) =
                    (vec![None; ours.len()], Input::new(&text).range(start..));
                matches +=
                    peer.search_slots(&mut peer.create_cache(), &input, &mut theirs).iter().len();
                let theirs = Vec::from_iter(theirs.iter().map(|slot| slot.map(|it| it.get())));
                assert_eq!(ours, theirs, "{:?} in {text:?} from {start}", regex.as_str());
            }
        }
        assert!(matches > 1000, "{matches}");
    }
}

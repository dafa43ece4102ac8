//! Compiled patterns, kept from render to render. Each thread has its own, so none waits.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::Regex;

/// When the patterns held weigh this much together, all are dropped.
const CAPACITY: usize = 1 << 15;
/// What any pattern weighs beyond its states, which leaves room for about a hundred.
const OVERHEAD: usize = 256;

#[derive(Default)]
struct Cache {
    by_pattern: HashMap<Box<[u8]>, Rc<Regex>>,
    weight: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

pub(super) fn get(pattern: &[u8]) -> Option<Rc<Regex>> {
    CACHE.with_borrow(|cache| cache.by_pattern.get(pattern).cloned())
}

pub(super) fn insert(regex: Regex) -> Rc<Regex> {
    let regex = Rc::new(regex);
    let weight = OVERHEAD + regex.size + regex.pattern.len();
    if weight <= CAPACITY {
        CACHE.with_borrow_mut(|cache| {
            if cache.weight + weight > CAPACITY {
                *cache = Cache::default();
            }
            cache.weight += weight;
            let pattern = regex.pattern.as_bytes().into();
            cache.by_pattern.insert(pattern, Rc::clone(&regex));
        });
    }
    regex
}

//! Compiled patterns, kept from render to render. Each thread has its own, so none waits.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::Regex;

/// When the sizes of the patterns add up to this, all are dropped.
const CAPACITY: usize = 1 << 15;
/// Added to the size of each pattern, so that the cache holds at most about a hundred.
const OVERHEAD: usize = 256;

#[derive(Default)]
struct Cache {
    by_pattern: HashMap<Box<[u8]>, Rc<Regex>>,
    size: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

pub(super) fn get(pattern: &[u8]) -> Option<Rc<Regex>> {
    CACHE.with_borrow(|cache| cache.by_pattern.get(pattern).cloned())
}

pub(super) fn insert(regex: Regex) -> Rc<Regex> {
    let regex = Rc::new(regex);
    let size = OVERHEAD + regex.size + regex.pattern.len();
    if size <= CAPACITY {
        CACHE.with_borrow_mut(|cache| {
            if cache.size + size > CAPACITY {
                *cache = Cache::default();
            }
            cache.size += size;
            let pattern = regex.pattern.as_bytes().into();
            cache.by_pattern.insert(pattern, Rc::clone(&regex));
        });
    }
    regex
}

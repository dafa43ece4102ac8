//! The parses of a chart's templates: one for each text, made by whichever thread is first.
//!
//! While a large chart is still being read, a second thread starts on the templates read so far.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock, Weak};
use std::thread;

use chartwright_template::{Result, Template};
use foldhash::HashMap;

/// Less text than this is parsed before a new thread has been given a core of its own.
const MIN_BYTES_FOR_THREAD: usize = 512 << 10;

/// A template's text, and its parse once there is one.
pub(crate) struct Parse {
    pub(super) text: Arc<[u8]>,
    is_begun: AtomicBool,
    result: OnceLock<Result<Template>>,
}

impl Parse {
    pub fn new(text: Arc<[u8]>) -> Arc<Self> {
        Arc::new(Self { text, is_begun: false.into(), result: OnceLock::new() })
    }

    /// Parses the text, or waits for the thread that is parsing it.
    pub fn get(&self) -> &Result<Template> {
        self.result.get_or_init(|| Template::parse(&self.text))
    }

    /// Parses the text unless another thread has begun to.
    pub fn prepare(&self) {
        if self.result.get().is_none() && !self.is_begun.swap(true, Ordering::Relaxed) {
            self.get();
        }
    }
}

/// The parses of one load. The second thread ends when this is dropped and its queue is empty.
pub(super) struct Parses {
    /// Not by text, which a growing table would hash again.
    by_hash: HashMap<u64, Arc<Parse>>,
    queue: Sender<Weak<Parse>>,
    /// Held here until there is enough text for a thread.
    idle_receiver: Option<Receiver<Weak<Parse>>>,
    size: usize,
}

impl Parses {
    pub fn new() -> Self {
        let (queue, receiver) = mpsc::channel();
        Self { by_hash: HashMap::default(), queue, idle_receiver: Some(receiver), size: 0 }
    }

    /// The parse of `text`. Only a new one calls `shared` for a text of its own.
    pub fn of(&mut self, text: &[u8], shared: impl FnOnce() -> Arc<[u8]>) -> Arc<Parse> {
        let hash = self.by_hash.hasher().hash_one(text);
        if let Some(known) = self.by_hash.get(&hash).filter(|known| *known.text == *text) {
            return known.clone();
        }
        let parse = Parse::new(shared());
        self.by_hash.insert(hash, parse.clone());
        _ = self.queue.send(Arc::downgrade(&parse));
        self.size += text.len();
        if let Some(receiver) = self.idle_receiver.take_if(|_| self.size >= MIN_BYTES_FOR_THREAD) {
            let wanted = receiver.into_iter().filter_map(|parse| parse.upgrade());
            // If no thread can be started, the render parses everything itself.
            _ = thread::Builder::new().spawn(|| wanted.for_each(|parse| parse.prepare()));
        }
        parse
    }
}

//! Work on several threads, with results in order and a bounded number of them waiting.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// How far each thread may run ahead of a slow item.
const AHEAD_PER_THREAD: usize = 16;

/// Calls `receive` with `work(0)`, `work(1)` and so on, until it fails or `count` is reached.
pub(super) fn map<T: Send, E>(
    count: usize,
    threads: usize,
    work: impl Fn(usize) -> T + Sync,
    mut receive: impl FnMut(usize, T) -> Result<(), E>,
) -> Result<(), E> {
    let threads = threads.min(count);
    let (orders, queue) = mpsc::channel();
    let queue = Mutex::new(queue);
    thread::scope(|scope| {
        // Moved in, so that the workers end when this closure does.
        let orders = orders;
        for _ in 0..threads {
            scope.spawn(|| serve(&queue, &work));
        }
        let mut replies = (0..count).map(|index| {
            let (reply, result) = mpsc::channel();
            orders.send((index, reply)).ok();
            (index, result)
        });
        let mut waiting = VecDeque::from_iter(replies.by_ref().take(threads * AHEAD_PER_THREAD));
        while let Some((index, result)) = waiting.pop_front() {
            // Only a worker that panics sends nothing, and the scope passes that on.
            let Ok(result) = result.recv() else { break };
            waiting.extend(replies.next());
            receive(index, result)?;
        }
        Ok(())
    })
}

fn serve<T>(queue: &Mutex<Receiver<(usize, Sender<T>)>>, work: impl Fn(usize) -> T) {
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
    while let Ok((index, reply)) = next() {
        if reply.send(work(index)).is_err() {
            return;
        }
    }
}

//! Runs slow jobs, such as fetches, a bounded number at a time.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;

/// The receiving end of a channel, shared by several threads.
pub struct Queue<T>(Arc<Mutex<Receiver<T>>>);

impl<T> Queue<T> {
    pub fn new() -> (Sender<T>, Self) {
        let (sender, receiver) = channel();
        (sender, Self(Arc::new(Mutex::new(receiver))))
    }

    /// Another handle to the same queue, which yields items until every sender is gone.
    pub fn consumer(&self) -> impl Iterator<Item = T> + use<T> {
        let receiver = Arc::clone(&self.0);
        std::iter::from_fn(move || receiver.lock().ok()?.recv().ok())
    }
}

type Job = Box<dyn FnOnce() + Send>;

/// Jobs start in the order given. Threads start as they are needed, and nothing waits for them.
pub struct Pool {
    sender: Sender<Job>,
    queue: Queue<Job>,
    unstarted: AtomicUsize,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        let (sender, queue) = Queue::new();
        Self { sender, queue, unstarted: AtomicUsize::new(threads) }
    }

    /// Queues `job`, and returns a function that waits for its result.
    pub fn submit<T, F>(&self, job: F) -> impl FnOnce() -> T + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce() -> T + Send + 'static,
    {
        if self.unstarted.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1)).is_ok() {
            let jobs = self.queue.consumer();
            thread::spawn(move || jobs.for_each(|job| job()));
        }
        let (done, result) = channel();
        self.sender.send(Box::new(move || drop(done.send(job())))).expect("the pool holds the queue");
        move || result.recv().expect("a queued job runs to its end")
    }
}

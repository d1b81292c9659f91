//! Locks and threads.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Takes a lock. A panic ends the process, so there is no poisoned state to recover from.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives up a lock until `signal` is notified, or the deadline has passed.
pub fn wait<'a, T>(
    signal: &Condvar,
    guard: MutexGuard<'a, T>,
    deadline: Option<Instant>,
) -> MutexGuard<'a, T> {
    let most = deadline.map_or(Duration::MAX, |deadline| {
        deadline.saturating_duration_since(Instant::now())
    });
    signal
        .wait_timeout(guard, most)
        .unwrap_or_else(PoisonError::into_inner)
        .0
}

/// How many threads to give a job that the CPU bounds. With more, reading and writing are the limit.
pub fn parallelism() -> usize {
    std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(4)
}

/// A number of bytes that threads take and give back.
pub struct Allowance {
    most: usize,
    taken: Mutex<usize>,
    freed: Condvar,
}

impl Allowance {
    pub fn new(most: usize) -> Self {
        Self {
            most,
            taken: Mutex::new(0),
            freed: Condvar::new(),
        }
    }

    /// Waits until `bytes` fit, or nothing else is taken.
    pub fn take(&self, bytes: usize) {
        let is_full = |taken: &mut usize| bytes > 0 && *taken > 0 && *taken + bytes > self.most;
        *self
            .freed
            .wait_while(lock(&self.taken), is_full)
            .unwrap_or_else(PoisonError::into_inner) += bytes;
    }

    pub fn give_back(&self, bytes: usize) {
        *lock(&self.taken) -= bytes;
        self.freed.notify_all();
    }
}

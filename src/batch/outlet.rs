//! Sends chunks down the pipeline, no further ahead than the look-ahead allows.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, SyncSender, sync_channel};

use super::worker::Job;
use crate::lists::Chunk;

/// How many URLs have got how far.
#[derive(Default)]
pub struct Gauge {
    pub read: AtomicUsize,
    pub judged: AtomicUsize,
}

/// The reader's end of the pipeline. Sends fail only once the caller has stopped listening.
pub struct Outlet {
    pub to_workers: Sender<(Job, SyncSender<Job>)>,
    pub to_caller: Sender<Receiver<Job>>,
    pub returned: Receiver<Job>,
    /// The weight of chunks that may be in flight, and the weight that is.
    pub room: usize,
    pub in_flight: usize,
    pub gauge: Arc<Gauge>,
}

impl Outlet {
    /// Waits until there is room for `chunk`, sends it, and returns one to fill next.
    pub fn send(&mut self, chunk: Chunk) -> Chunk {
        let mut spent = Job::default();
        while self.in_flight > self.room
            && let Ok(job) = self.returned.recv()
        {
            self.in_flight -= job.weight;
            spent = job;
        }
        spent.output.clear();
        let weight = chunk.weight();
        self.in_flight += weight;
        self.gauge.read.fetch_add(chunk.row_count(), Ordering::Relaxed);
        let (done, result) = sync_channel(1);
        let _ = self.to_caller.send(result);
        let _ = self.to_workers.send((Job { chunk, weight, output: spent.output, ..Job::default() }, done));
        spent.chunk
    }
}

//! The jobs between the reader and the output, no more of them than memory allows.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Instant;

use super::worker::{Job, Worker};
use crate::io::lists::{CHUNK_ROWS, Chunk};
use crate::io::sync::{lock, parallelism, wait};

/// Rows of output that may be read before the first of them is written.
const LOOK_AHEAD: usize = 8 * CHUNK_ROWS;
/// Rows of input that may be read while the output waits for a slow origin, so that the origins
/// further down are asked meanwhile.
const LOOK_AHEAD_WHILE_STALLED: usize = 128 * CHUNK_ROWS;

#[derive(Default)]
struct State {
    /// Jobs that no thread has begun, oldest first.
    fresh: VecDeque<Job>,
    /// Jobs that have gone as far as they can, by number.
    begun: BTreeMap<usize, Job>,
    /// Buffers to use again.
    spare_chunks: Vec<Chunk>,
    spare_outputs: Vec<Vec<u8>>,
    jobs_sent: usize,
    jobs_taken: usize,
    /// The weight of the jobs that are sent and not yet spent.
    in_flight: usize,
    /// Whether the output is waiting for the network.
    is_stalled: bool,
    has_ended: bool,
    rows_sent: usize,
}

/// Why there is no job to take.
pub(super) enum NoJob {
    Ended,
    TimedOut,
}

pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    usual_room: usize,
    /// The fresh jobs that the reader leaves, so that no other thread runs out.
    reserve: usize,
}

impl Queue {
    pub fn new(crawlers: usize) -> Self {
        Self {
            state: Mutex::default(),
            changed: Condvar::new(),
            usual_room: LOOK_AHEAD / crawlers,
            reserve: parallelism(),
        }
    }

    /// For the reader: adds `chunk`, and returns one to fill next once there is room for it.
    /// Rather than wait, it judges the newest chunks, which are still in its cache.
    pub fn send(&self, chunk: Chunk, worker: &mut Worker) -> Chunk {
        let mut state = lock(&self.state);
        let job = Job {
            number: state.jobs_sent,
            weight: chunk.weight(),
            is_early: state.in_flight > self.usual_room,
            chunk,
            ..Job::default()
        };
        state.jobs_sent += 1;
        state.rows_sent += job.chunk.row_count();
        state.in_flight += job.weight;
        state.fresh.push_back(job);
        self.changed.notify_all();

        loop {
            let room = if state.is_stalled {
                LOOK_AHEAD_WHILE_STALLED
            } else {
                self.usual_room
            };
            let is_full = state.in_flight > room;
            let is_needed = is_full || state.is_stalled || state.fresh.len() > self.reserve;
            state = match state.fresh.pop_back_if(|_| is_needed) {
                Some(job) => self.begin(state, job, worker),
                None if is_full => wait(&self.changed, state, None),
                None => return state.spare_chunks.pop().unwrap_or_default(),
            };
        }
    }

    pub fn rows_sent(&self) -> usize {
        lock(&self.state).rows_sent
    }

    /// For the reader: no more chunks will come.
    pub fn end(&self) {
        lock(&self.state).has_ended = true;
        self.changed.notify_all();
    }

    /// Begins jobs until the last has been begun.
    pub fn help(&self, worker: &mut Worker) {
        let mut state = lock(&self.state);
        loop {
            state = match state.fresh.pop_front() {
                Some(job) => self.begin(state, job, worker),
                None if state.has_ended => return,
                None => wait(&self.changed, state, None),
            };
        }
    }

    /// For the caller: the job whose turn it is. Rather than wait, it judges the oldest chunks,
    /// whose output it is about to write.
    pub fn take(&self, worker: &mut Worker, deadline: Option<Instant>) -> Result<Job, NoJob> {
        let mut state = lock(&self.state);
        while deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let turn = state.jobs_taken;
            if let Some(job) = state.begun.remove(&turn) {
                state.jobs_taken += 1;
                return Ok(job);
            }
            state = match state.fresh.pop_front() {
                Some(job) => self.begin(state, job, worker),
                None if state.has_ended && turn == state.jobs_sent => {
                    return Err(NoJob::Ended);
                }
                None => wait(&self.changed, state, deadline),
            };
        }
        Err(NoJob::TimedOut)
    }

    /// For the caller: gives back a job whose output is written.
    pub fn spend(&self, job: Job) {
        let mut state = lock(&self.state);
        state.in_flight -= job.weight;
        if !job.is_early {
            state.spare_chunks.push(job.chunk);
            state.spare_outputs.push(job.output);
        }
        self.changed.notify_all();
    }

    /// For the caller: waits for the network, with every fetch that is known to be needed under way.
    pub fn stall(&self, worker: &mut Worker, wait_for_file: impl FnOnce()) {
        let mut state = lock(&self.state);
        state.is_stalled = true;
        self.changed.notify_all();
        while let Some(job) = state.fresh.pop_front() {
            state = self.begin(state, job, worker);
        }
        drop(state);
        wait_for_file();
        lock(&self.state).is_stalled = false;
    }

    fn begin(
        &self,
        mut state: MutexGuard<State>,
        mut job: Job,
        worker: &mut Worker,
    ) -> MutexGuard<'_, State> {
        job.output = state.spare_outputs.pop().unwrap_or_default();
        drop(state);
        // Another core may hold this buffer. Taking it over in one sweep is far cheaper than row by row.
        job.output.fill(0);
        job.output.clear();
        worker.begin(&mut job);
        let mut state = lock(&self.state);
        if job.number == state.jobs_taken {
            self.changed.notify_all();
        }
        state.begun.insert(job.number, job);
        state
    }
}

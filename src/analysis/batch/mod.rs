//! Verdicts for any number of URLs, streamed in input order.
//!
//! One thread reads rows into chunks, and the caller's thread takes their output in order. Either
//! judges and renders chunks when it would otherwise wait, and so does a helper on each further
//! core: with no more threads than cores, a chunk's bytes mostly stay in one cache.
//!
//! Judging never waits for the network. At a row whose robots.txt is not in, it starts the fetches
//! for the rest of the chunk, which the caller's thread finishes in its turn. So a slow origin holds
//! up the output but no other fetch, and the look-ahead bounds the memory.

mod files;
mod inputs;
mod notice;
mod queue;
mod shared_rules;
mod summary;
mod worker;

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use files::RobotsFiles;
pub use inputs::Inputs;
pub use notice::Notice;
pub use summary::{Blocker, Counts, Summary};

use self::queue::{NoJob, Queue};
use self::summary::Blockers;
use self::worker::{Job, Worker};
use crate::analysis::check::Decision;
use crate::io::lists::{
    CHUNK_ROWS, Caution, Chunk, Item, LeftOut, List, Problem, ProblemKind, RowSink,
};
use crate::io::sync::{lock, parallelism};
use crate::model::robots::Verdict;
use crate::model::urls::{Origin, ResolvedUrl};

/// How long a run goes on in silence, to learn how it ends, once its output is closed.
const GRACE: Duration = Duration::from_millis(500);

/// One URL's answer for one crawler. It only points to its parts, as copying them slows every row.
pub struct Row<'a> {
    chunk: &'a Chunk,
    index: usize,
    /// An index into the run's crawlers.
    pub crawler: usize,
    /// None if the row holds no usable URL.
    pub answer: Option<(&'a ResolvedUrl<'a>, &'a Decision<'a>)>,
}

impl<'a> Row<'a> {
    pub fn list(&self) -> &'a List {
        &self.chunk.list
    }

    #[inline]
    pub fn item(&self) -> Item<'a> {
        self.chunk.item(self.index)
    }
}

/// Renders rows. Workers call it, so that rendering runs in parallel too.
pub trait RowFormat: Send + Sync {
    fn write(&self, out: &mut Vec<u8>, row: &Row);

    /// What comes before the first row. A format that has a header also gets a table's own cells.
    fn header(&self, _list: &List) -> Option<Vec<u8>> {
        None
    }
}

pub struct BatchOptions {
    pub files: Arc<RobotsFiles>,
    /// The site of bare paths.
    pub base: Option<Origin>,
    pub only: Option<Verdict>,
    pub format: Box<dyn RowFormat>,
}

/// The next stretch of output.
pub struct Piece<'a> {
    pub header: Option<Vec<u8>>,
    pub rows: &'a [u8],
    pub notices: Vec<Notice>,
}

/// A run in progress.
pub struct Run {
    options: Arc<BatchOptions>,
    queue: Arc<Queue>,
    reader: JoinHandle<(LeftOut, Blockers)>,
    helpers: Vec<JoinHandle<Blockers>>,
    worker: Worker,
    current: Option<Job>,
    counts: Counts,
    /// Notices that are given once in a run, however often they arise.
    given: HashSet<String>,
    /// The URLs of `counts`, for other threads.
    judged: Arc<AtomicUsize>,
}

impl Run {
    /// Starts `read` on a thread of its own.
    pub fn start(options: BatchOptions, read: impl FnOnce(&mut RowSink) + Send + 'static) -> Self {
        let crawlers = options.files.crawlers().len();
        let (options, queue) = (Arc::new(options), Arc::new(Queue::new(crawlers)));
        let spawn_helper = |_| {
            let (queue, mut worker) = (Arc::clone(&queue), Worker::new(&options));
            thread::spawn(move || {
                queue.help(&mut worker);
                worker.blockers
            })
        };
        let reader = {
            let (options, queue) = (Arc::clone(&options), Arc::clone(&queue));
            thread::spawn(move || Self::read_all(&options, &queue, read))
        };
        Self {
            reader,
            helpers: (2..parallelism()).map(spawn_helper).collect(),
            worker: Worker::new(&options),
            options,
            queue,
            current: None,
            counts: Counts::default(),
            given: HashSet::new(),
            judged: Arc::default(),
        }
    }

    fn read_all(
        options: &Arc<BatchOptions>,
        queue: &Arc<Queue>,
        read: impl FnOnce(&mut RowSink),
    ) -> (LeftOut, Blockers) {
        let worker = Arc::new(Mutex::new(Worker::new(options)));
        let send = {
            let (queue, worker) = (Arc::clone(queue), Arc::clone(&worker));
            move |chunk| queue.send(chunk, &mut lock(&worker))
        };
        let keeps_cells = options.format.header(&List::default()).is_some();
        let mut sink = RowSink::new(
            CHUNK_ROWS.div_ceil(options.files.crawlers().len()),
            keeps_cells,
            send,
        );
        read(&mut sink);
        sink.flush();
        queue.end();
        let mut worker = lock(&worker);
        queue.help(&mut worker);
        (sink.left_out, std::mem::take(&mut worker.blockers))
    }

    /// Waits for more output. None at the end of the input.
    pub fn next_piece(&mut self) -> Option<Piece<'_>> {
        let job = match self.take_unfinished() {
            Some(mut job) => {
                if let Some(file) = job.waiting.take().filter(|file| file.rules().is_none()) {
                    self.queue.stall(&mut self.worker, || _ = file.wait());
                }
                job.output.clear();
                self.worker.advance(&mut job);
                job
            }
            None => self.queue.take(&mut self.worker, None).ok()?,
        };
        Some(self.collect(job))
    }

    /// The current job if it has rows left. Otherwise its buffers go back to the reader.
    fn take_unfinished(&mut self) -> Option<Job> {
        if let Some(job) = self.current.take_if(|job| job.is_done) {
            self.queue.spend(job);
        }
        self.current.take()
    }

    fn collect(&mut self, mut job: Job) -> Piece<'_> {
        let is_first = self.counts.urls == 0 && job.counts.urls > 0;
        self.counts.add(std::mem::take(&mut job.counts));
        self.judged.store(self.counts.urls, Ordering::Relaxed);
        let notices = self.unheard(std::mem::take(&mut job.notices));
        let job = self.current.insert(job);
        let header = is_first
            .then(|| self.options.format.header(&job.chunk.list))
            .flatten();
        Piece {
            header,
            rows: &job.output,
            notices,
        }
    }

    /// These notices and those that belong to no row, less any repeats.
    fn unheard(&mut self, mut notices: Vec<Notice>) -> Vec<Notice> {
        notices.extend(self.options.files.take_notices());
        notices.retain(|notice| match notice {
            Notice::Note(note) => self.given.insert(note.message.clone()),
            Notice::Local(_, fault) => self.given.insert(fault.to_string()),
            Notice::List(Problem {
                kind: kind @ ProblemKind::Caution(Caution::RawSpace),
                ..
            }) => self.given.insert(kind.to_string()),
            _ => true,
        });
        notices
    }

    /// A function that tells any thread how many URLs are judged, and how many are read.
    pub fn gauge(&self) -> impl Fn() -> (usize, usize) + use<> {
        let (judged, queue) = (Arc::clone(&self.judged), Arc::clone(&self.queue));
        move || (judged.load(Ordering::Relaxed), queue.rows_sent())
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Goes on for a moment without output. Returns the notices, and whether it reached the end.
    pub fn run_out(&mut self) -> (Vec<Notice>, bool) {
        let (deadline, mut notices) = (Instant::now() + GRACE, Vec::new());
        while self.take_unfinished().is_none() {
            match self.queue.take(&mut self.worker, Some(deadline)) {
                Ok(job) => notices.extend(self.collect(job).notices),
                Err(NoJob::Ended) => return (notices, true),
                Err(NoJob::TimedOut) => break,
            }
        }
        (notices, false)
    }

    /// The summary and the last notices. Call it once the input has ended.
    pub fn finish(mut self) -> (Summary, Vec<Notice>) {
        let files = Arc::clone(&self.options.files);
        let Counts {
            urls, under_draft, ..
        } = self.counts;
        let unused = files
            .draft_source()
            .filter(|_| under_draft == 0 && urls > 0 && files.origin_count() > 0);
        let resolver = files
            .fetcher()
            .resolver_fault()
            .map(|fault| Notice::Local(None, fault));
        let notices = self.unheard(
            unused
                .cloned()
                .map(Notice::DraftUnused)
                .into_iter()
                .chain(resolver)
                .collect(),
        );
        let (left_out, of_reader) = self.reader.join().expect("the reader has ended");
        let helpers = self
            .helpers
            .into_iter()
            .map(|helper| helper.join().expect("a helper ends with the queue"));
        let blockers = Blockers::sum(helpers.chain([of_reader, self.worker.blockers]));
        let summary = Summary {
            counts: self.counts,
            left_out,
            crawlers: files.crawlers().len(),
            origins: files.origin_count() + usize::from(under_draft > 0),
            hosts_under_draft: files.hosts_under_draft(),
            blockers: blockers.top(&files),
            blocking_rules: blockers.rule_count(),
        };
        (summary, notices)
    }
}

//! Verdicts for any number of URLs, streamed in input order.
//!
//! One thread reads rows into chunks. Workers judge and render whole chunks, and never wait for
//! the network: at a row whose robots.txt is not in, they start the fetches for the rest of the
//! chunk and pass it on. The caller's thread takes the chunks in order, and finishes any that are
//! unfinished. So a slow origin holds up the output but no other fetch, and the look-ahead bounds
//! the memory.

mod inputs;
mod outlet;
mod sites;
mod summary;
mod worker;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use url::Url;

pub use inputs::Work;
pub use sites::Sites;
pub use summary::{Blocker, Counts, Summary};

use self::outlet::{Gauge, Outlet};
use self::summary::Blockers;
use self::worker::{Job, Worker};
use crate::check::{Decision, Note};
use crate::exit::Exit;
use crate::lists::{CHUNK_ROWS, Feed, Item, List, Problem};
use crate::pool::Queue;
use crate::robots::Verdict;
use crate::target::Page;

/// Rows of output that may be read before the first of them is written.
const LOOK_AHEAD_ROWS: usize = 16 * CHUNK_ROWS;
/// With more, reading and writing are the limit.
const MOST_WORKERS: usize = 4;
/// How long a run goes on in silence, to learn its exit code, once its output is closed.
const GRACE: Duration = Duration::from_millis(500);

/// One URL's answer for one crawler.
pub struct Row<'a> {
    pub list: &'a List,
    pub item: Item<'a>,
    /// An index into the run's crawlers.
    pub crawler: usize,
    /// None if the row holds no usable URL.
    pub answer: Option<(Page<'a>, Decision<'a>)>,
}

/// Renders rows. Workers call it, so that rendering runs in parallel too.
pub trait RowFormat: Send + Sync {
    fn write(&self, out: &mut Vec<u8>, row: &Row);

    /// What comes before the first row. A format that has a header also gets a table's own cells.
    fn header(&self, _list: &List) -> Option<Vec<u8>> {
        None
    }
}

/// Something for standard error.
#[derive(Debug)]
pub enum Notice {
    Note(Note),
    Problem(Problem),
    /// Only the first of these in a run is passed on.
    Once(Problem),
}

pub struct Settings {
    pub sites: Arc<Sites>,
    /// Resolves bare paths.
    pub base: Option<Url>,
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
    settings: Arc<Settings>,
    in_order: Receiver<Receiver<Job>>,
    spent: Sender<Job>,
    workers: Vec<JoinHandle<Blockers>>,
    /// Finishes the chunks that had to wait.
    finisher: Worker,
    current: Option<Job>,
    counts: Counts,
    worst_problem: Exit,
    notes_given: HashSet<String>,
    gave_once: bool,
    gauge: Arc<Gauge>,
}

impl Run {
    /// Starts `read` on a thread of its own.
    pub fn start(settings: Settings, read: impl FnOnce(&mut Feed) + Send + 'static) -> Self {
        let settings = Arc::new(settings);
        let (to_workers, queue) = Queue::<(Job, SyncSender<Job>)>::new();
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let spawn_worker = |_| {
            let (jobs, mut worker) = (queue.consumer(), Worker::new(&settings));
            thread::spawn(move || {
                for (mut job, done) in jobs {
                    worker.begin(&mut job);
                    let _ = done.send(job);
                }
                worker.blockers
            })
        };
        let workers = (0..cores.min(MOST_WORKERS)).map(spawn_worker).collect();
        let ((to_caller, in_order), (spent, returned)) = (channel(), channel());
        let crawlers = settings.sites.crawlers().len();
        let gauge = Arc::<Gauge>::default();
        let room = LOOK_AHEAD_ROWS / crawlers;
        let mut outlet =
            Outlet { to_workers, to_caller, returned, room, in_flight: 0, gauge: Arc::clone(&gauge) };
        let keeps_cells = settings.format.header(&List::default()).is_some();
        let mut feed = Feed::new(CHUNK_ROWS.div_ceil(crawlers), keeps_cells, move |chunk| outlet.send(chunk));
        thread::spawn(move || {
            read(&mut feed);
            feed.flush();
        });
        Self {
            finisher: Worker::new(&settings),
            settings,
            in_order,
            spent,
            workers,
            current: None,
            counts: Counts::default(),
            worst_problem: Exit::Pass,
            notes_given: HashSet::new(),
            gave_once: false,
            gauge,
        }
    }

    /// Waits for more output. None at the end of the input.
    pub fn next_piece(&mut self) -> Option<Piece<'_>> {
        let job = match self.take_unfinished() {
            Some(mut job) => {
                job.waiting.take()?.wait();
                job.output.clear();
                self.finisher.advance(&mut job);
                job
            }
            None => self.in_order.recv().ok()?.recv().expect("a worker returns each job"),
        };
        Some(self.collect(job))
    }

    /// The current job if it has rows left. Otherwise its buffers go back to the reader.
    fn take_unfinished(&mut self) -> Option<Job> {
        let job = self.current.take()?;
        if job.waiting.is_some() {
            return Some(job);
        }
        let _ = self.spent.send(job);
        None
    }

    fn collect(&mut self, job: Job) -> Piece<'_> {
        let job = self.current.insert(job);
        let is_first = self.counts.urls == 0 && job.counts.urls > 0;
        self.counts.add(std::mem::take(&mut job.counts));
        self.gauge.judged.store(self.counts.urls, Ordering::Relaxed);
        let mut notices = std::mem::take(&mut job.notices);
        notices.retain(|notice| match notice {
            Notice::Note(note) => self.notes_given.insert(note.message.clone()),
            Notice::Once(_) => !std::mem::replace(&mut self.gave_once, true),
            Notice::Problem(problem) => {
                self.worst_problem = self.worst_problem.max(problem.exit);
                true
            }
        });
        let header = is_first.then(|| self.settings.format.header(&job.chunk.list)).flatten();
        Piece { header, rows: &job.output, notices }
    }

    /// A function that tells any thread how many URLs are judged, and how many are read.
    pub fn gauge(&self) -> impl Fn() -> (usize, usize) + use<> {
        let gauge = Arc::clone(&self.gauge);
        move || (gauge.judged.load(Ordering::Relaxed), gauge.read.load(Ordering::Relaxed))
    }

    /// The exit code for the rows and problems so far.
    pub fn exit(&self) -> Exit {
        let verdicts = [Verdict::Blocked, Verdict::Undetermined].into_iter();
        verdicts
            .filter(|&verdict| self.counts.of(verdict) > 0)
            .map(Exit::from)
            .fold(self.worst_problem, Exit::max)
    }

    /// Ends a run whose output nobody reads any more. Rows that stay unjudged are never a pass.
    pub fn abandon(mut self) -> Exit {
        let deadline = Instant::now() + GRACE;
        while self.take_unfinished().is_none() && Instant::now() < deadline {
            match self.in_order.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(job) => drop(self.collect(job.recv().expect("a worker returns each job"))),
                Err(RecvTimeoutError::Disconnected) => return self.exit(),
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        match self.exit() {
            Exit::Pass => Exit::Undetermined,
            failing => failing,
        }
    }

    /// Call it once [`Run::next_piece`] has given None.
    pub fn summary(self) -> Summary {
        let mut blockers = self.finisher.blockers;
        for worker in self.workers {
            blockers.merge(&worker.join().expect("a worker ends with its queue"));
        }
        let sites = &self.settings.sites;
        Summary {
            counts: self.counts,
            crawlers: sites.crawlers().len(),
            origins: sites.origin_count(),
            hosts_under_draft: sites.hosts_under_draft(),
            blockers: blockers.top(&sites.all()),
            blocking_rules: blockers.rule_count(),
        }
    }
}

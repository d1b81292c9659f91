//! Judges and renders the rows of a chunk.

use std::sync::Arc;

use super::files::{DRAFT, RobotsSlot};
use super::shared_rules::Indexes;
use super::summary::{Blockers, Counts};
use super::{BatchOptions, Notice, Row};
use crate::analysis::check::Decision;
use crate::io::lists::{Caution, Chunk, ListContext, Problem};
use crate::model::robots::{KnownRanks, Verdict};
use crate::model::urls::{Locator, ResolvedUrl, Resolver, Target, UrlError};

/// A row can repeat a very long rule. Past this many bytes, a job waits for its output to be taken.
const MOST_OUTPUT: usize = 2 << 20;

/// A chunk, and what has come of it since it was last collected.
#[derive(Default)]
pub(super) struct Job {
    /// Its place in the run, from 0.
    pub number: usize,
    pub chunk: Chunk,
    /// The chunk's share of the look-ahead.
    pub weight: usize,
    /// It is so far ahead of the output that it should only start its fetches.
    pub is_early: bool,
    pub output: Vec<u8>,
    pub notices: Vec<Notice>,
    pub counts: Counts,
    /// The first row that is not judged yet.
    pub next: usize,
    /// The file that that row waits for.
    pub waiting: Option<Arc<RobotsSlot>>,
    pub is_done: bool,
    pub met_space: bool,
}

pub(super) struct Worker {
    options: Arc<BatchOptions>,
    resolver: Resolver<FileLocator>,
    indexes: Indexes,
    ranks: KnownRanks,
    pub blockers: Blockers,
}

struct FileLocator(Arc<BatchOptions>, ListContext);

impl Locator for FileLocator {
    type Place = Arc<RobotsSlot>;

    fn parse(&self, text: &str) -> Result<Target, UrlError> {
        self.1.parse(text)
    }

    fn locate(&self, target: &Target) -> Result<Self::Place, UrlError> {
        self.0
            .files
            .get(target.origin(), self.1.supplier)
            .ok_or(UrlError::BarePath)
    }
}

impl Worker {
    pub fn new(options: &Arc<BatchOptions>) -> Self {
        let resolver = Resolver::new(FileLocator(Arc::clone(options), ListContext::default()));
        Self {
            options: Arc::clone(options),
            resolver,
            indexes: Indexes::default(),
            ranks: KnownRanks::default(),
            blockers: Blockers::default(),
        }
    }

    /// Goes as far as it can without waiting, then starts the fetches that the other rows need.
    pub fn begin(&mut self, job: &mut Job) {
        self.enter(&job.chunk);
        if !job.is_early {
            self.advance(job);
        }
        for index in job.next..job.chunk.row_count() {
            // A bad row is reported when its turn comes.
            let _ = self.resolver.resolve(job.chunk.item(index).url);
        }
    }

    fn enter(&mut self, chunk: &Chunk) {
        let context = ListContext::new(&chunk.list, self.options.base.as_ref());
        if context != self.resolver.locator().1 {
            self.resolver = Resolver::new(FileLocator(Arc::clone(&self.options), context));
        }
    }

    /// Judges rows until one needs a robots.txt that is not in yet, or the output is full.
    pub fn advance(&mut self, job: &mut Job) {
        self.enter(&job.chunk);
        let BatchOptions {
            files,
            format,
            only,
            ..
        } = &*self.options;
        let Job {
            chunk,
            output,
            notices,
            counts,
            next,
            waiting,
            met_space,
            ..
        } = job;
        let list = &*chunk.list;
        while *next < chunk.row_count() {
            if output.len() >= MOST_OUTPUT {
                return;
            }
            let index = *next;
            let mut write = |crawler, answer: Option<(&ResolvedUrl, &Decision)>| {
                format.write(
                    output,
                    &Row {
                        chunk,
                        index,
                        crawler,
                        answer,
                    },
                )
            };
            match self.resolver.resolve(chunk.item(index).url) {
                Ok((ref page, file)) => {
                    let Some(rules) = file.rules() else {
                        *waiting = Some(Arc::clone(file));
                        return;
                    };
                    file.take_notices(notices);
                    if !page.is_plain && !*met_space && page.shown[1].contains(&b' ') {
                        *met_space = true;
                        notices.push(Notice::List(Problem::in_row(
                            list,
                            chunk.item(index).number,
                            Caution::RawSpace,
                        )));
                    }
                    counts.under_draft += usize::from(rules.file_id == DRAFT);
                    self.blockers.next_url();
                    self.ranks.forget();
                    let indexed = self.indexes.of(&rules.shared, &files.cache);
                    let scanned = indexed
                        .is_none()
                        .then(|| rules.shared.packed.decide(page.path));
                    let mut scanned = scanned.iter().flatten();
                    for crawler in 0..files.crawlers().len() {
                        let decision: Decision = match indexed {
                            Some(indexed) => indexed[crawler].decide(page, &mut self.ranks),
                            None => scanned
                                .next()
                                .expect("each crawler has a decision")
                                .borrowed(),
                        };
                        counts.count(decision.verdict);
                        if let (Verdict::Blocked, Some(line)) = (decision.verdict, decision.line) {
                            self.blockers.count(rules.file_id, line);
                        }
                        if only.is_none_or(|only| only == decision.verdict) {
                            write(crawler, Some((page, &decision)));
                        }
                    }
                }
                Err(error) => {
                    notices.push(Notice::List(Problem::bad_row(
                        list,
                        chunk.item(index),
                        error,
                    )));
                    for crawler in 0..files.crawlers().len() {
                        counts.invalid += 1;
                        if only.is_none() {
                            write(crawler, None);
                        }
                    }
                }
            }
            counts.urls += 1;
            *next += 1;
        }
        notices.extend(chunk.problems.drain(..).map(Notice::List));
        job.is_done = true;
    }
}

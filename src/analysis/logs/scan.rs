//! Reads logs on several threads, accounts for every line, and hands each crawler's request on.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Mutex};
use std::thread;

use jiff::Timestamp;
use serde::Serialize;

use super::senders::{HeaderCache, Sender, Senders};
use crate::io::input::{Input, InputError};
use crate::io::logs::{Block, Blocks, JsonLayouts, LineParser, LogLine, LogRequest};
use crate::io::sync::{lock, parallelism};
use crate::model::crawlers::Crawler;
use crate::model::robots::Dialect;
use crate::model::urls::{Locator, Origin, ResolvedUrl, Resolver, Target, UrlError};

#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{0} has no User-Agent field")]
    NoAgentField(Input),
    #[error(
        "no request has a User-Agent: that field is always empty, or holds a URL or an address"
    )]
    NoUsableAgent,
    #[error("no line holds a request: of {lines} in all, {no_path} have no path, {unreadable} are unreadable and {skipped} are skipped", no_path = .0.no_request, lines = .0.lines, unreadable = .0.unreadable, skipped = .0.skipped)]
    NoRequest(LineCounts),
    #[error("no request is from the time that was asked for")]
    OtherTimes,
    #[error(transparent)]
    Output(#[from] io::Error),
}

/// The four kinds of line add up to `lines`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LineCounts {
    pub lines: usize,
    pub requests: usize,
    pub no_request: usize,
    pub unreadable: usize,
    pub skipped: usize,
    /// Those of the skipped that are for another host.
    pub other_hosts: usize,
    /// Those that are from another time than was asked for.
    #[serde(skip)]
    other_times: usize,
    #[serde(flatten)]
    pub span: TimeSpan,
    /// Logs that could not be read to their end, each with the cause.
    pub cut_short: Vec<String>,
    #[serde(skip)]
    with_agent: usize,
    #[serde(skip)]
    without_agent: usize,
    /// Those of the requests whose User-Agent names nobody.
    #[serde(skip)]
    nameless: usize,
}

impl LineCounts {
    /// Whether too much went unread for a result to stand.
    pub fn is_incomplete(&self) -> bool {
        100 * self.unreadable > self.lines || !self.cut_short.is_empty()
    }

    fn add(&mut self, other: &Self) {
        self.requests += other.requests;
        self.no_request += other.no_request;
        self.unreadable += other.unreadable;
        self.skipped += other.skipped;
        self.other_hosts += other.other_hosts;
        self.other_times += other.other_times;
        self.with_agent += other.with_agent;
        self.without_agent += other.without_agent;
        self.nameless += other.nameless;
        self.span.join(other.span);
        self.lines = self.requests + self.no_request + self.unreadable + self.skipped;
    }
}

/// The earliest and the latest of some times, in Unix seconds.
#[derive(Clone, Copy, Debug)]
pub struct TimeSpan(i64, i64);

impl Default for TimeSpan {
    fn default() -> Self {
        Self(i64::MAX, i64::MIN)
    }
}

impl TimeSpan {
    #[inline]
    pub(super) fn add(&mut self, time: Option<i64>) {
        self.join(time.map_or_else(Self::default, |time| Self(time, time)));
    }

    #[inline]
    pub(super) fn join(&mut self, other: Self) {
        *self = Self(self.0.min(other.0), self.1.max(other.1));
    }

    pub fn ends(self) -> [Option<Timestamp>; 2] {
        [self.0, self.1].map(|seconds| Timestamp::from_second(seconds).ok())
    }
}

impl Serialize for TimeSpan {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(["from", "to"].into_iter().zip(self.ends()))
    }
}

/// What one thread gathers about one crawler.
pub(super) trait Tally: Send {
    /// It may write a row about the request to `output`.
    fn add(&mut self, request: &LogRequest, url: &ResolvedUrl, output: &mut Vec<u8>);

    fn merge(&mut self, other: Self);
}

/// Some logs, and which of their requests count.
pub struct LogSet {
    pub inputs: Vec<Input>,
    pub layouts: JsonLayouts,
    /// With none, every crawler counts.
    pub crawlers: Vec<Crawler>,
    pub dialect: Option<Dialect>,
    /// With none, every host counts.
    pub hosts: Vec<String>,
    pub times: Option<std::ops::RangeInclusive<i64>>,
    /// Bytes of the files that have been read so far.
    pub progress: Arc<AtomicUsize>,
}

struct Counting<'a, R>(R, &'a AtomicUsize);

impl<R: Read> Read for Counting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.fetch_add(length, Ordering::Relaxed);
        Ok(length)
    }
}

/// In a log, `//a/b` is a path.
struct Paths;

impl Locator for Paths {
    type Place = ();

    fn parse(&self, text: &str) -> Result<Target, UrlError> {
        Target::parse(text)
    }

    fn locate(&self, _: &Target) -> Result<(), UrlError> {
        Ok(())
    }
}

struct Worker<'a, T> {
    parser: LineParser<'a>,
    headers: HeaderCache,
    resolver: Resolver<Paths>,
    /// By the crawler's number.
    tallies: Vec<Option<T>>,
}

impl LogSet {
    /// Counts the requests for these origins' hosts, and for no host that was never named.
    pub fn keep_to(&mut self, origins: &[Origin]) {
        self.hosts
            .extend(origins.iter().map(|origin| origin.host().to_owned()));
    }

    /// `start` makes a tally for a crawler. `rows` gets the tallies' rows, in the order of the logs.
    pub(super) fn scan<T: Tally>(
        &self,
        start: impl Fn(Arc<Crawler>) -> T + Sync,
        mut rows: Option<&mut dyn io::Write>,
    ) -> Result<(LineCounts, Vec<T>), LogError> {
        let (senders, mut counts) = (
            Senders::new(&self.crawlers, self.dialect),
            LineCounts::default(),
        );
        let writes_rows = rows.is_some();
        let worker = |_| Worker {
            parser: LineParser::new(&self.layouts),
            headers: HeaderCache::default(),
            resolver: Resolver::new(Paths),
            tallies: Vec::new(),
        };
        let mut workers: Vec<_> = (0..parallelism()).map(worker).collect();
        for input in &self.inputs {
            let (blocks, mut of_log) = (
                Mutex::new(Blocks::new(Counting(input.open()?, &self.progress))),
                LineCounts::default(),
            );
            thread::scope(|scope| {
                let (sender, outputs) = sync_channel(workers.len());
                let (blocks, senders, start) = (&blocks, &senders, &start);
                let threads = Vec::from_iter(workers.iter_mut().map(|worker| {
                    let sender = sender.clone();
                    scope.spawn(move || {
                        let (mut block, mut counts) = (Block::default(), LineCounts::default());
                        while lock(blocks).next(&mut block) {
                            let output =
                                self.read_block(&block, worker, senders, start, &mut counts);
                            if writes_rows && sender.send((block.number, output)).is_err() {
                                break;
                            }
                        }
                        counts
                    })
                }));
                drop(sender);
                let (mut early, mut next) = (BTreeMap::new(), 0);
                for (number, output) in outputs {
                    early.insert(number, output);
                    while let Some(output) = early.remove(&next) {
                        rows.iter_mut()
                            .try_for_each(|rows| rows.write_all(&output))?;
                        next += 1;
                    }
                }
                threads.into_iter().for_each(|thread| {
                    of_log.add(&thread.join().expect("a worker ends with its log"))
                });
                io::Result::Ok(())
            })?;
            if of_log.with_agent == 0 && of_log.without_agent > 0 {
                return Err(LogError::NoAgentField(input.clone()));
            }
            counts.add(&of_log);
            counts.cut_short.extend(
                lock(&blocks)
                    .error
                    .as_ref()
                    .map(|error| format!("{input}: {error}")),
            );
        }
        if counts.requests == 0 && counts.other_times > 0 {
            return Err(LogError::OtherTimes);
        } else if counts.requests == 0 {
            return Err(LogError::NoRequest(counts));
        } else if counts.nameless == counts.requests {
            return Err(LogError::NoUsableAgent);
        }
        let mut merged = BTreeMap::<usize, T>::new();
        for (id, tally) in workers
            .into_iter()
            .flat_map(|worker| worker.tallies.into_iter().enumerate())
        {
            match (merged.get_mut(&id), tally) {
                (Some(sum), Some(tally)) => sum.merge(tally),
                (None, Some(tally)) => drop(merged.insert(id, tally)),
                (_, None) => {}
            }
        }
        Ok((counts, merged.into_values().collect()))
    }

    fn read_block<T: Tally>(
        &self,
        block: &Block,
        worker: &mut Worker<T>,
        senders: &Senders,
        start: &impl Fn(Arc<Crawler>) -> T,
        counts: &mut LineCounts,
    ) -> Vec<u8> {
        let (
            Worker {
                parser,
                headers,
                resolver,
                tallies,
            },
            mut output,
        ) = (worker, Vec::new());
        // Whose a line is cannot be foreseen, and is known late. So the crawlers' requests are set
        // aside with no branch, and judged after the block is read.
        let mut of_crawlers = Vec::with_capacity(1024);
        counts.unreadable += block.overlong_lines;
        parser.read(
            block,
            #[inline(always)]
            |line| {
                let request = match line {
                    Some(LogLine::Request(request)) => request,
                    Some(LogLine::NoRequest) => return counts.no_request += 1,
                    Some(LogLine::Nothing) => return counts.skipped += 1,
                    None => return counts.unreadable += 1,
                    Some(LogLine::NoAgentField) => {
                        counts.without_agent += 1;
                        return counts.unreadable += 1;
                    }
                };
                counts.with_agent += usize::from(request.agent.is_some());
                counts.without_agent += usize::from(request.agent.is_none());
                if !self.hosts.is_empty()
                    && self
                        .hosts
                        .iter()
                        .all(|host| request.is_for_other_than(host))
                {
                    counts.other_hosts += 1;
                    return counts.skipped += 1;
                }
                match (&self.times, request.time) {
                    (Some(_), None) => return counts.unreadable += 1,
                    (Some(times), Some(time)) if !times.contains(&time) => {
                        counts.other_times += 1;
                        return counts.skipped += 1;
                    }
                    _ => {}
                }
                let sender = headers.sender(&request, senders);
                counts.nameless += usize::from(sender == Sender::Nobody);
                counts.requests += 1;
                counts.span.add(request.time);
                of_crawlers.push((sender, request));
                of_crawlers.truncate(
                    of_crawlers.len() - usize::from(!matches!(sender, Sender::Crawler(_))),
                );
            },
        );
        for (sender, request) in &of_crawlers {
            let path = request.path();
            let (&Sender::Crawler(id), Ok((url, ()))) = (sender, resolver.resolve(&path)) else {
                counts.requests -= 1;
                counts.unreadable += 1;
                continue;
            };
            let id = id as usize;
            if tallies.len() <= id {
                tallies.resize_with(id + 1, || None);
            }
            tallies[id]
                .get_or_insert_with(|| start(senders.crawler(id)))
                .add(request, &url, &mut output);
        }
        output
    }
}

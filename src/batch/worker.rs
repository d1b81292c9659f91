//! Judges and renders the rows of a chunk.

use std::sync::Arc;

use super::sites::Site;
use super::summary::{Blockers, Counts};
use super::{Notice, Row, Settings};
use crate::lists::{Chunk, Problem};
use crate::robots::Verdict;
use crate::target::{self, Locator, Origin, Resolver, Target, UrlError};

/// A row can repeat a very long rule. Past this many bytes, a job waits for its output to be taken.
const MOST_OUTPUT: usize = 2 << 20;

/// A chunk, and what has come of it since it was last collected.
#[derive(Default)]
pub(super) struct Job {
    pub chunk: Chunk,
    /// The chunk's share of the look-ahead.
    pub weight: usize,
    pub output: Vec<u8>,
    pub notices: Vec<Notice>,
    pub counts: Counts,
    /// The first row that is not judged yet.
    pub next: usize,
    /// The site that that row waits for.
    pub waiting: Option<Arc<Site>>,
    pub met_space: bool,
}

pub(super) struct Worker {
    settings: Arc<Settings>,
    resolver: Resolver<Arc<Settings>>,
    pub blockers: Blockers,
    /// The lines counted for the current URL, so that several crawlers count a line once.
    counted: Vec<u32>,
}

impl Worker {
    pub fn new(settings: &Arc<Settings>) -> Self {
        let resolver = Resolver::new(Arc::clone(settings));
        Self { settings: Arc::clone(settings), resolver, blockers: Blockers::default(), counted: Vec::new() }
    }

    /// Goes as far as it can without waiting, then starts the fetches that the other rows need.
    pub fn begin(&mut self, job: &mut Job) {
        self.advance(job);
        for index in job.next..job.chunk.row_count() {
            // A bad row is reported when its turn comes.
            let _ = self.resolver.resolve(job.chunk.item(index).url);
        }
    }

    /// Judges rows until one needs a robots.txt that is not in yet, or the output is full.
    pub fn advance(&mut self, job: &mut Job) {
        let Settings { sites, format, only, .. } = &*self.settings;
        let Job { chunk, output, notices, counts, next, waiting, met_space, .. } = job;
        let list = &*chunk.list;
        while *next < chunk.row_count() {
            let item = chunk.item(*next);
            match self.resolver.resolve(item.url) {
                Ok((page, site)) => {
                    let Some(policies) = site.policies().filter(|_| output.len() < MOST_OUTPUT) else {
                        *waiting = Some(Arc::clone(site));
                        return;
                    };
                    site.take_notices(notices);
                    if !page.is_plain && !*met_space && page.shown[1].contains(&b' ') {
                        *met_space = true;
                        notices.push(Notice::Once(Problem::raw_space(list, item)));
                    }
                    self.counted.clear();
                    for (crawler, policy) in policies.iter().enumerate() {
                        let decision = if page.is_spelt {
                            policy.decide_spelt(page.path)
                        } else {
                            policy.decide(page.path)
                        };
                        let verdict = decision.verdict;
                        counts.count(verdict);
                        if let (Verdict::Blocked, Some(line)) = (verdict, decision.line)
                            && !self.counted.contains(&line)
                        {
                            self.counted.push(line);
                            self.blockers.add(site.id, line, 1);
                        }
                        if only.is_none_or(|only| only == verdict) {
                            format
                                .write(output, &Row { list, item, crawler, answer: Some((page, decision)) });
                        }
                    }
                }
                Err(error) => {
                    notices.push(Notice::Problem(Problem::bad_row(list, item, &error)));
                    for crawler in 0..sites.crawlers().len() {
                        counts.invalid += 1;
                        if only.is_none() {
                            format.write(output, &Row { list, item, crawler, answer: None });
                        }
                    }
                }
            }
            counts.urls += 1;
            *next += 1;
        }
        notices.extend(chunk.problems.drain(..).map(Notice::Problem));
    }
}

impl Locator for Arc<Settings> {
    type Site = Arc<Site>;

    fn complete(&self, target: Target) -> Result<Target, UrlError> {
        match self.base.as_ref().filter(|_| target.is_bare()) {
            Some(base) if target.shown().starts_with("//") => {
                Target::parse(target::follow(base, target.shown())?.as_str())
            }
            Some(base) => Target::parse(&format!("{}{}", Origin::of(base), target.shown())),
            None => Ok(target),
        }
    }

    fn locate(&self, target: &Target) -> Result<Arc<Site>, UrlError> {
        self.sites.get(target.origin()).ok_or(UrlError::BarePath)
    }
}

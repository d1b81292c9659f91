//! Each origin's robots.txt, fetched once and shared by every row.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bytes::Bytes;

use super::Notice;
use crate::check::{Note, Policy};
use crate::crawlers::Crawler;
use crate::exit::Exit;
use crate::fetch::{Fetcher, SetupError};
use crate::lists::Problem;
use crate::pool::Pool;
use crate::source::{Reason, Retrieval};
use crate::target::Origin;

/// The crawlers of a run, and their policies under each file so far.
struct Panel {
    crawlers: Vec<Crawler>,
    /// Many origins serve the same file, and sharing its index keeps that in cache.
    by_text: Mutex<HashMap<Bytes, Arc<[Policy]>>>,
}

impl Panel {
    fn policies(&self, retrieval: &Retrieval) -> Arc<[Policy]> {
        let fresh: Arc<[Policy]> = Policy::for_each(retrieval, &self.crawlers).into();
        // Rules hold on to their file's text anyway, so the key costs nothing.
        match retrieval
            .rules()
            .ok()
            .filter(|_| fresh.iter().any(|policy| !policy.rules().entries().is_empty()))
        {
            Some(robots) => Arc::clone(lock(&self.by_text).entry(robots.text().clone()).or_insert(fresh)),
            None => fresh,
        }
    }
}

/// One robots.txt. Only the rules that the crawlers follow are kept.
pub struct Site {
    /// Its place among the sites of the run.
    pub id: usize,
    pub source: String,
    policies: OnceLock<Arc<[Policy]>>,
    notices: Mutex<Vec<Notice>>,
    has_notices: AtomicBool,
}

impl Site {
    fn new(id: usize, source: String) -> Arc<Self> {
        let (policies, notices, has_notices) = Default::default();
        Arc::new(Self { id, source, policies, notices, has_notices })
    }

    fn settle(&self, fetched: Result<&Retrieval, &SetupError>, panel: &Panel) {
        let crawlers = &panel.crawlers;
        let problem = |exit, cause: &str| {
            Notice::Problem(Problem { exit, message: format!("{}: {cause}", self.source) })
        };
        let (policies, notices) = match fetched {
            Ok(retrieval) => {
                let cause = retrieval.explanation().filter(|_| retrieval.is_undetermined());
                let notes = Note::for_any_path(retrieval, crawlers).into_iter().map(Notice::Note);
                let notices = notes.chain(cause.map(|cause| problem(Exit::Undetermined, cause))).collect();
                (panel.policies(retrieval), notices)
            }
            Err(fault) => (
                crawlers.iter().map(|crawler| Policy::without_rules(Reason::Unreachable, crawler)).collect(),
                vec![problem(Exit::Misuse, &fault.to_string())],
            ),
        };
        *lock(&self.notices) = notices;
        self.has_notices.store(true, Ordering::Release);
        self.policies.get_or_init(|| policies);
    }

    /// One policy for each crawler, once the file is in.
    pub fn policies(&self) -> Option<&[Policy]> {
        self.policies.get().map(Arc::as_ref)
    }

    /// Waits for the file.
    pub fn wait(&self) -> &[Policy] {
        self.policies.wait()
    }

    /// Moves the notices about this file to `notices`, for whoever asks first.
    #[inline]
    pub(super) fn take_notices(&self, notices: &mut Vec<Notice>) {
        if self.has_notices.load(Ordering::Acquire) {
            self.has_notices.store(false, Ordering::Relaxed);
            notices.append(&mut lock(&self.notices));
        }
    }
}

/// All the sites of a run.
pub struct Sites {
    panel: Arc<Panel>,
    fetcher: Arc<Fetcher>,
    pool: Pool,
    draft: Option<Arc<Site>>,
    by_origin: Mutex<HashMap<Origin, Arc<Site>>>,
    hosts_under_draft: Mutex<HashSet<String>>,
}

impl Sites {
    /// A `draft` stands in for the file of every origin. Otherwise `jobs` are fetched at a time.
    pub fn new(
        crawlers: Vec<Crawler>,
        fetcher: Arc<Fetcher>,
        jobs: usize,
        draft: Option<&Retrieval>,
    ) -> Self {
        let panel = Arc::new(Panel { crawlers, by_text: Mutex::default() });
        let draft = draft.map(|draft| {
            let site = Site::new(0, draft.source.clone());
            site.settle(Ok(draft), &panel);
            site
        });
        let (by_origin, hosts_under_draft) = Default::default();
        Self { panel, fetcher, pool: Pool::new(jobs), draft, by_origin, hosts_under_draft }
    }

    pub fn crawlers(&self) -> &[Crawler] {
        &self.panel.crawlers
    }

    /// Records a file that was fetched already, unless a draft stands in for it.
    pub fn insert(&self, origin: Origin, retrieval: &Retrieval) {
        if self.draft.is_none() {
            self.site_or_else(origin, |site| site.settle(Ok(retrieval), &self.panel));
        }
    }

    /// The site for an origin, whose fetch starts now if it has not yet. A bare path, which has no
    /// origin, has a site only if there is a draft.
    pub fn get(&self, origin: Option<Origin>) -> Option<Arc<Site>> {
        if let Some(draft) = &self.draft {
            lock(&self.hosts_under_draft).extend(origin.map(|origin| origin.host().to_owned()));
            return Some(Arc::clone(draft));
        }
        let origin = origin?;
        let url = origin.robots_url().clone();
        Some(self.site_or_else(origin, |site| {
            let (site, fetcher, panel) =
                (Arc::clone(site), Arc::clone(&self.fetcher), Arc::clone(&self.panel));
            drop(self.pool.submit(move || site.settle(Retrieval::fetch(&fetcher, &url).as_ref(), &panel)));
        }))
    }

    fn site_or_else(&self, origin: Origin, fill: impl FnOnce(&Arc<Site>)) -> Arc<Site> {
        let mut by_origin = lock(&self.by_origin);
        let id = by_origin.len();
        Arc::clone(by_origin.entry(origin).or_insert_with_key(|origin| {
            let site = Site::new(id, origin.robots_url().to_string());
            fill(&site);
            site
        }))
    }

    /// In order of id.
    pub(super) fn all(&self) -> Vec<Arc<Site>> {
        let mut all: Vec<_> = lock(&self.by_origin).values().chain(&self.draft).cloned().collect();
        all.sort_by_key(|site| site.id);
        all
    }

    /// How many origins have been met, when there is no draft.
    pub(super) fn origin_count(&self) -> usize {
        lock(&self.by_origin).len()
    }

    /// How many hosts the draft has stood in for.
    pub(super) fn hosts_under_draft(&self) -> usize {
        lock(&self.hosts_under_draft).len()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

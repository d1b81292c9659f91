//! Each origin's robots.txt, fetched once and shared by every row.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use url::Url;

use super::Notice;
use super::shared_rules::{RulesCache, SharedRules};
use crate::analysis::check::OwnedDecision;
use crate::analysis::check::{Note, PackedRules};
use crate::io::http::{Failure, Fetcher, LocalFault, Supplier};
use crate::io::source::{Location, NoRules, Retrieval};
use crate::io::sync::lock;
use crate::model::crawlers::Crawler;
use crate::model::urls::Origin;

/// The place of the draft among the files of a run.
pub(super) const DRAFT: u32 = 0;

/// The rules for an origin, and the file that they are from.
#[derive(Clone)]
pub struct FileRules {
    pub file_id: u32,
    pub shared: Arc<SharedRules>,
    was_refused: bool,
    /// The whole file, if it is the draft or was asked for with [`RobotsFiles::get_whole`].
    pub whole: Option<Arc<Retrieval>>,
}

/// One robots.txt, which may still be on its way.
pub struct RobotsSlot {
    id: u32,
    supplier: Supplier,
    rules: OnceLock<FileRules>,
    notices: Mutex<Vec<Notice>>,
    has_notices: AtomicBool,
}

impl RobotsSlot {
    fn new(id: u32, supplier: Supplier) -> Arc<Self> {
        let (rules, notices, has_notices) = Default::default();
        Arc::new(Self {
            id,
            supplier,
            rules,
            notices,
            has_notices,
        })
    }

    fn settle(&self, rules: FileRules, notices: Vec<Notice>) {
        self.has_notices
            .store(!notices.is_empty(), Ordering::Relaxed);
        *lock(&self.notices) = notices;
        self.rules.get_or_init(|| rules);
    }

    /// None until the file is in.
    pub fn rules(&self) -> Option<&FileRules> {
        self.rules.get()
    }

    pub fn wait(&self) -> &FileRules {
        self.rules.wait()
    }

    /// Moves the notices about a file that is in to `notices`, for whoever asks first.
    #[inline]
    pub(super) fn take_notices(&self, notices: &mut Vec<Notice>) {
        if self.has_notices.load(Ordering::Relaxed) {
            self.has_notices.store(false, Ordering::Relaxed);
            notices.append(&mut lock(&self.notices));
        }
    }
}

struct Draft {
    file: Arc<RobotsSlot>,
    source: Location,
    /// The origins that it stands for. With none, it stands for all.
    origins: Mutex<HashSet<Origin>>,
    hosts_judged: Mutex<HashSet<String>>,
}

/// All the files of a run.
pub struct RobotsFiles {
    crawlers: Vec<Crawler>,
    fetcher: Fetcher,
    pub(super) cache: RulesCache,
    draft: Option<Draft>,
    by_origin: Mutex<HashMap<Origin, Arc<RobotsSlot>>>,
    /// Notices that belong to no row.
    notices: Mutex<Vec<Notice>>,
}

impl RobotsFiles {
    /// A `draft` stands in for the file of the `named` origins, or of every origin if there are none.
    pub fn new(
        crawlers: Vec<Crawler>,
        fetcher: Fetcher,
        draft: Option<Arc<Retrieval>>,
        named: &[Origin],
    ) -> Arc<Self> {
        let (cache, by_origin, notices) = Default::default();
        let mut files = Self {
            crawlers,
            fetcher,
            cache,
            draft: None,
            by_origin,
            notices,
        };
        files.draft = draft.map(|draft| {
            let file = RobotsSlot::new(DRAFT, Supplier::User);
            files.settle(&file, &draft, Some(Arc::clone(&draft)));
            let origins = Mutex::new(named.iter().cloned().collect());
            Draft {
                file,
                source: draft.source.clone(),
                origins,
                hosts_judged: Mutex::default(),
            }
        });
        Arc::new(files)
    }

    pub fn crawlers(&self) -> &[Crawler] {
        &self.crawlers
    }

    pub fn fetcher(&self) -> &Fetcher {
        &self.fetcher
    }

    pub(super) fn tell(&self, notice: Notice) {
        lock(&self.notices).push(notice);
    }

    /// Takes in the live file of an origin that the user named. A draft replaces it, and the files
    /// that it redirects to.
    pub fn insert(&self, origin: Origin, retrieval: &Retrieval) {
        match &self.draft {
            Some(draft) => lock(&draft.origins).extend(retrieval.origins()),
            None => drop(self.file_or_else(origin, Supplier::User, |file| {
                self.settle(file, retrieval, None)
            })),
        }
    }

    /// The file for an origin, whose fetch starts now if it has not yet. A bare path, which has no
    /// origin, has a file only if there is a draft.
    pub fn get(
        self: &Arc<Self>,
        origin: Option<Origin>,
        supplier: Supplier,
    ) -> Option<Arc<RobotsSlot>> {
        self.slot(origin, supplier, false)
    }

    /// The same, but a fetch that it starts keeps the whole file.
    pub fn get_whole(
        self: &Arc<Self>,
        origin: Origin,
        supplier: Supplier,
    ) -> Option<Arc<RobotsSlot>> {
        self.slot(Some(origin), supplier, true)
    }

    /// Each crawler's decision on `url`, with the file that gives it. It waits for the file.
    pub fn decide(
        self: &Arc<Self>,
        url: &Url,
        supplier: Supplier,
    ) -> (Vec<OwnedDecision>, FileRules) {
        let file = self
            .get(Some(Origin::of(url)), supplier)
            .expect("an origin has a file");
        let rules = file.wait().clone();
        file.take_notices(&mut lock(&self.notices));
        (
            rules
                .shared
                .packed
                .decide(url[url::Position::BeforePath..].as_bytes()),
            rules,
        )
    }

    /// The notices so far that belong to no row.
    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut lock(&self.notices))
    }

    fn slot(
        self: &Arc<Self>,
        origin: Option<Origin>,
        supplier: Supplier,
        keeps_whole: bool,
    ) -> Option<Arc<RobotsSlot>> {
        if let Some(draft) = &self.draft {
            let named = lock(&draft.origins);
            if origin
                .as_ref()
                .is_none_or(|origin| named.is_empty() || named.contains(origin))
            {
                let unnamed = origin.filter(|_| named.is_empty());
                lock(&draft.hosts_judged).extend(unnamed.map(|origin| origin.host().to_owned()));
                return Some(Arc::clone(&draft.file));
            }
        }
        let url = origin.as_ref()?.robots_url().clone();
        Some(self.file_or_else(origin?, supplier, |file| {
            let (files, file, source) = (Arc::clone(self), Arc::clone(file), url.clone());
            Retrieval::start(&self.fetcher, &url, supplier, move |fetched| match fetched
                .map(Arc::new)
            {
                Ok(retrieval) => files.settle(
                    &file,
                    &retrieval,
                    keeps_whole.then(|| Arc::clone(&retrieval)),
                ),
                Err(fault) => files.settle_fault(&file, Location::Fetched(source), fault),
            });
        }))
    }

    fn file_or_else(
        &self,
        origin: Origin,
        supplier: Supplier,
        fill: impl FnOnce(&Arc<RobotsSlot>),
    ) -> Arc<RobotsSlot> {
        let mut by_origin = lock(&self.by_origin);
        let known = by_origin.get(&origin);
        // An address that was closed to a server's link may be open to the user's own.
        let serves = |file: &&Arc<RobotsSlot>| {
            supplier <= file.supplier || file.rules().is_some_and(|rules| !rules.was_refused)
        };
        if let Some(file) = known.filter(serves) {
            return Arc::clone(file);
        }
        let file = RobotsSlot::new(
            known.map_or(DRAFT + 1 + by_origin.len() as u32, |file| file.id),
            supplier,
        );
        by_origin.insert(origin, Arc::clone(&file));
        drop(by_origin);
        fill(&file);
        file
    }

    fn settle(&self, file: &RobotsSlot, retrieval: &Retrieval, whole: Option<Arc<Retrieval>>) {
        let redirects_to = |draft: &&Draft| {
            retrieval
                .origins()
                .iter()
                .any(|origin| lock(&draft.origins).contains(origin))
        };
        if let Some(draft) = self.draft.as_ref().filter(redirects_to) {
            return file.settle(draft.file.wait().clone(), Vec::new());
        }
        let notes = Note::for_any_path(retrieval, &self.crawlers)
            .into_iter()
            .map(Notice::Note);
        let rules = FileRules {
            file_id: file.id,
            shared: self
                .cache
                .share(PackedRules::new(retrieval.rules(), &self.crawlers)),
            whole,
            was_refused: matches!(retrieval.failure(), Some(Failure::AddressRefused { .. })),
        };
        file.settle(
            rules,
            notes
                .chain(retrieval.unreadable().map(Notice::Unreadable))
                .collect(),
        );
    }

    fn settle_fault(&self, file: &RobotsSlot, source: Location, fault: LocalFault) {
        let shared = self
            .cache
            .share(PackedRules::new(Err(NoRules::Unreachable), &self.crawlers));
        file.settle(
            FileRules {
                file_id: file.id,
                shared,
                was_refused: false,
                whole: None,
            },
            vec![Notice::Local(Some(source), fault)],
        );
    }

    /// Each file that is in, by its id, with where it is from.
    pub(super) fn by_id(
        &self,
        wanted: impl Fn(u32) -> bool,
    ) -> HashMap<u32, (Location, FileRules)> {
        let by_origin = lock(&self.by_origin);
        let fetched = by_origin.iter().filter(|(_, file)| wanted(file.id));
        let fetched =
            fetched.map(|(origin, file)| (Location::Fetched(origin.robots_url().clone()), file));
        let all = fetched.chain(
            self.draft
                .iter()
                .map(|draft| (draft.source.clone(), &draft.file)),
        );
        all.filter_map(|(source, file)| Some((file.id, (source, file.rules()?.clone()))))
            .collect()
    }

    /// How many origins have been asked for their file.
    pub(super) fn origin_count(&self) -> usize {
        lock(&self.by_origin).len()
    }

    pub(super) fn draft_source(&self) -> Option<&Location> {
        self.draft.as_ref().map(|draft| &draft.source)
    }

    /// How many hosts a draft for no site in particular has stood in for.
    pub(super) fn hosts_under_draft(&self) -> usize {
        self.draft
            .as_ref()
            .map_or(0, |draft| lock(&draft.hosts_judged).len())
    }
}

//! Why is this page not in search? Each hop, directive and resource, for one crawler.

mod notes;

use std::sync::Arc;

use jiff::Timestamp;
use url::{Position, Url};

use super::batch::{Notice, RobotsFiles};
use super::check::OwnedDecision;
use crate::io::http::{Fetcher, LocalFault, Supplier};
use crate::io::page::{Shortfall, Walk};
use crate::io::source::{Location, Retrieval};
use crate::model::crawlers::Crawler;
use crate::model::indexing::PageDirective;
use crate::model::robots::{ExtraKind, Statement, Usage, Verdict};
use crate::model::urls::Origin;

/// A URL's verdict, and the robots.txt that gives it.
pub struct Judged {
    pub decision: OwnedDecision,
    pub file: Location,
}

/// The one answer. The first that fits counts.
#[derive(Debug)]
pub enum PageResult<'a> {
    /// With the index of the first hop that is blocked.
    Blocked(usize),
    /// With the index of the first hop whose robots.txt is unreadable.
    RulesUnknown(usize),
    /// With a directive that is written properly.
    Forbidden(&'a PageDirective),
    NoPage(&'a Shortfall),
    PageUnknown(&'a Shortfall),
    /// With the text that would forbid indexing, if the crawler can read it.
    Garbled(&'a str),
    Indexable,
}

pub struct PageAudit {
    pub crawler: Crawler,
    pub walk: Walk,
    /// One for each of the walk's hops, and for each of its resources.
    pub hops: Vec<Judged>,
    pub resources: Vec<Judged>,
    pub canonical: Option<Judged>,
    /// Those that address the crawler.
    pub directives: Vec<PageDirective>,
    pub usage: Usage,
    /// What there is to say about the files that were read.
    pub notices: Vec<Notice>,
    now: Timestamp,
}

impl PageAudit {
    /// A `draft` stands for the file of the origin of `url`.
    pub fn new(
        fetcher: &Fetcher,
        url: &Url,
        crawler: Crawler,
        draft: Option<Retrieval>,
        now: Timestamp,
    ) -> Result<Self, LocalFault> {
        let (origin, has_draft) = (Origin::of(url), draft.is_some());
        let files = RobotsFiles::new(
            vec![crawler.clone()],
            fetcher.clone(),
            draft.map(Arc::new),
            std::slice::from_ref(&origin),
        );
        if has_draft {
            let live = Retrieval::fetch(fetcher, origin.robots_url())?;
            files.insert(origin, &live);
        }
        let walk = Walk::new(fetcher, url, |url, supplier| {
            drop(files.get_whole(Origin::of(url), supplier))
        })?;
        let contents = &walk.contents;
        let linked = || contents.resources.iter().map(|resource| &resource.url);
        for url in linked().chain(&contents.canonical) {
            files.get(Some(Origin::of(url)), walk.supplier);
        }
        let judge = |url: &Url, supplier: Supplier| {
            let (mut decisions, rules) = files.decide(url, supplier);
            let file = rules.whole.map_or_else(
                || Location::Fetched(Origin::of(url).robots_url().clone()),
                |whole| whole.source.clone(),
            );
            Judged {
                decision: decisions.remove(0),
                file,
            }
        };
        let hops: Vec<_> = walk
            .hops
            .iter()
            .map(|hop| judge(&hop.url, hop.supplier))
            .collect();
        let resources = linked().map(|url| judge(url, walk.supplier)).collect();
        let canonical = contents
            .canonical
            .as_ref()
            .map(|url| judge(url, walk.supplier));
        let directives = contents
            .directives
            .iter()
            .filter(|directive| directive.addresses(&crawler) && directive.garbled.is_none())
            .cloned()
            .collect();
        let whole = files.decide(&walk.last().url, walk.last().supplier).1.whole;
        let usage = usage(
            &walk,
            whole.as_deref(),
            &crawler,
            hops[hops.len() - 1].decision.verdict,
        );
        Ok(Self {
            crawler,
            hops,
            resources,
            canonical,
            directives,
            usage,
            notices: files.take_notices(),
            walk,
            now,
        })
    }

    fn forbidding(&self) -> Option<&PageDirective> {
        self.walk.contents.forbidding(&self.crawler, self.now)
    }

    pub fn result(&self) -> PageResult<'_> {
        let first = |verdict| {
            self.hops
                .iter()
                .position(|hop| hop.decision.verdict == verdict)
        };
        match (
            first(Verdict::Blocked),
            first(Verdict::Undetermined),
            self.forbidding(),
            &self.walk.shortfall,
        ) {
            (Some(hop), ..) => PageResult::Blocked(hop),
            (_, Some(hop), ..) => PageResult::RulesUnknown(hop),
            (.., Some(directive), _) if directive.garbled.is_none() => {
                PageResult::Forbidden(directive)
            }
            (
                ..,
                Some(shortfall @ (Shortfall::Gone(_) | Shortfall::Loop | Shortfall::TooManyHops)),
            ) => PageResult::NoPage(shortfall),
            (.., Some(shortfall)) => PageResult::PageUnknown(shortfall),
            (
                ..,
                Some(PageDirective {
                    garbled: Some(written),
                    ..
                }),
                _,
            ) => PageResult::Garbled(written),
            _ => PageResult::Indexable,
        }
    }
}

/// The file's records for the page, combined with its header.
fn usage(walk: &Walk, file: Option<&Retrieval>, crawler: &Crawler, verdict: Verdict) -> Usage {
    let path = &walk.last().url[Position::BeforePath..];
    let mut usage = crawler.usage(file.and_then(|file| file.rules().ok()), path, verdict);
    if let Some(header) = walk
        .contents
        .content_usage
        .as_ref()
        .filter(|_| verdict == Verdict::Allowed)
    {
        usage
            .content_usage
            .get_or_insert_default()
            .add(&Statement::parse(
                ExtraKind::ContentUsage,
                header.as_bytes(),
            ));
    }
    usage
}

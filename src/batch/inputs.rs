//! The things that a batch can be asked to read.

use std::sync::Arc;

use super::Sites;
use crate::exit::Exit;
use crate::fetch::Fetcher;
use crate::lists::{ListSource, Lists};
use crate::robots::Verdict;
use crate::source::Retrieval;
use crate::target::{self, Origin, Target};

pub enum Work {
    List(ListSource),
    /// The sitemaps that a site's robots.txt declares.
    Declared(Target, Origin),
    /// A page and its resources.
    Page(Target),
}

impl Work {
    /// The URL that the user typed, if any.
    pub fn typed(&self) -> Option<&Target> {
        match self {
            Self::List(source) => source.typed(),
            Self::Declared(typed, _) | Self::Page(typed) => Some(typed),
        }
    }

    pub fn read(&self, lists: &mut Lists, sites: &Sites, fetcher: &Arc<Fetcher>) {
        match self {
            Self::List(source) => lists.read_source(source),
            Self::Declared(_, origin) => read_declared(origin, lists, sites, fetcher),
            Self::Page(typed) => read_page(typed, lists, sites),
        }
        lists.feed.flush();
    }
}

fn read_declared(origin: &Origin, lists: &mut Lists, sites: &Sites, fetcher: &Fetcher) {
    let retrieval = match Retrieval::fetch(fetcher, origin.robots_url()) {
        Ok(retrieval) => retrieval,
        Err(fault) => return lists.feed.report(Exit::Misuse, fault.to_string()),
    };
    sites.insert(origin.clone(), &retrieval);
    let (source, declared) =
        (&retrieval.source, retrieval.rules().map(|robots| robots.sitemaps()).unwrap_or_default());
    if retrieval.is_undetermined() {
        let cause = retrieval.explanation().unwrap_or_default();
        lists.feed.report(Exit::Undetermined, format!("{source}: {cause}"));
    } else if declared.is_empty() {
        lists
            .feed
            .report(Exit::Misuse, format!("{source} declares no sitemap; give a sitemap's URL instead"));
    }
    // Crawlers may skip a relative Sitemap line, but its author's meaning is plain.
    let on_origin = |url: String| match target::follow(origin.robots_url(), &url) {
        Ok(resolved) if url.starts_with('/') => resolved.into(),
        _ => url,
    };
    lists.read_sitemaps(&declared.into_iter().map(on_origin).collect::<Vec<_>>(), source);
}

fn read_page(typed: &Target, lists: &mut Lists, sites: &Sites) {
    let Some((url, page)) = lists.read_page(typed) else { return };
    lists.feed.flush();
    let (Ok(found), Some(site)) = (Target::parse(url.as_str()), sites.get(Some(Origin::of(&url)))) else {
        return;
    };
    let blind: Vec<_> = (sites.crawlers().iter().zip(site.wait()))
        .filter(|(crawler, policy)| {
            page.has_noindex_for(crawler) && policy.decide(found.path()).verdict == Verdict::Blocked
        })
        .map(|(crawler, _)| crawler.name())
        .collect();
    if !blind.is_empty() {
        let message = format!(
            "{url} carries noindex, but is blocked for {}, which therefore cannot see it, and may keep the URL \
             indexed; allow the page so that its noindex takes effect",
            blind.join(", ")
        );
        lists.feed.report(Exit::Pass, message);
    }
}

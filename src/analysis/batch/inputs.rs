//! The things that a batch can be asked to read.

use std::sync::Arc;
use std::sync::mpsc::channel;

use url::Url;

use super::{Notice, RobotsFiles};
use crate::io::http::Supplier;
use crate::io::lists::{DeclaredSitemaps, Incomplete, List, ListSource, Lists, Problem};
use crate::io::page::Walk;
use crate::io::source::{Location, Retrieval};
use crate::model::crawlers::Crawler;
use crate::model::robots::Verdict;
use crate::model::urls::{Origin, Target};

#[derive(Default)]
pub struct Inputs {
    /// Sites whose declared sitemaps are to be read.
    pub sites: Vec<Target>,
    pub lists: Vec<ListSource>,
    /// Pages to be checked with their resources.
    pub pages: Vec<Target>,
}

impl Inputs {
    /// The URLs that the user typed.
    pub fn typed(&self) -> impl Iterator<Item = &Target> {
        self.sites
            .iter()
            .chain(self.lists.iter().filter_map(ListSource::typed))
            .chain(&self.pages)
    }

    /// The sites that a draft stands for.
    pub fn named_origins(&self) -> Vec<Origin> {
        self.sites
            .iter()
            .chain(&self.pages)
            .filter_map(Target::origin)
            .collect()
    }

    pub fn read(&self, lists: &mut Lists, files: &Arc<RobotsFiles>) {
        for declared in self.fetch_named(files) {
            read_declared(&declared, lists, files);
        }
        for source in &self.lists {
            lists.read_source(source);
            lists.sink.flush();
        }
        for page in &self.pages {
            read_page(page, lists, files);
        }
    }

    /// Fetches the files of the named origins side by side, and before any row is judged, as their
    /// redirects say what a draft stands for.
    fn fetch_named(&self, files: &Arc<RobotsFiles>) -> Vec<DeclaredSitemaps> {
        let (sender, receiver) = channel();
        let mut seen = std::collections::HashSet::new();
        for (index, origin) in self.named_origins().into_iter().enumerate() {
            if !seen.insert(origin.clone()) {
                continue;
            }
            let (url, wants_sitemaps) = (origin.robots_url().clone(), index < self.sites.len());
            let (sender, shared) = (sender.clone(), Arc::clone(files));
            Retrieval::start(
                files.fetcher(),
                &url,
                Supplier::User,
                move |fetched| match fetched {
                    Ok(retrieval) => {
                        shared.insert(origin, &retrieval);
                        if wants_sitemaps {
                            let _ = sender.send((index, DeclaredSitemaps::of(&retrieval)));
                        }
                    }
                    Err(fault) => shared.tell(Notice::Local(
                        Some(Location::Fetched(origin.robots_url().clone())),
                        fault,
                    )),
                },
            );
        }
        drop(sender);
        let mut declared: Vec<_> = receiver.into_iter().collect();
        declared.sort_by_key(|&(index, _)| index);
        declared.into_iter().map(|(_, declared)| declared).collect()
    }
}

fn read_declared(declared: &DeclaredSitemaps, lists: &mut Lists, files: &Arc<RobotsFiles>) {
    let mut fetched = Vec::new();
    lists.read_declared(declared, &mut |url, supplier| {
        files.get(Some(Origin::of(url)), supplier);
        fetched.push((url.clone(), supplier));
    });
    lists.sink.flush();
    for (url, supplier) in fetched {
        let blocked = blocked_among(files, [(&url, supplier)], |_| true);
        if !blocked.is_empty() {
            files.tell(Notice::BlockedSitemap(url, blocked));
        }
    }
}

fn read_page(typed: &Target, lists: &mut Lists, files: &Arc<RobotsFiles>) {
    let (name, sink) = (typed.shown(), &mut *lists.sink);
    let list = |unit, supplier| List {
        name: name.to_owned(),
        unit,
        supplier,
        ..List::default()
    };
    let mut shown = Some(name.to_owned());
    let walked = Walk::new(files.fetcher(), typed.url(), |url, supplier| {
        sink.push_all(
            list("URL", supplier),
            &[shown.take().unwrap_or_else(|| url.to_string())],
        );
        sink.flush();
    });
    let walk = match walked {
        Ok(walk) => walk,
        Err(fault) => return sink.report(Problem::new(name, fault)),
    };
    let resources = walk
        .contents
        .resources
        .iter()
        .map(|resource| resource.url.to_string());
    sink.push_all(list("resource", walk.supplier), &Vec::from_iter(resources));
    if let Some(shortfall) = walk.shortfall.clone() {
        sink.report(Problem::new(name, Incomplete::Page(shortfall)));
    }
    sink.flush();
    let (url, now) = (walk.last().url.clone(), jiff::Timestamp::now());
    let hops = walk.hops.iter().map(|hop| (&hop.url, hop.supplier));
    let blind = blocked_among(files, hops, |crawler| {
        walk.contents.forbidding(crawler, now).is_some()
    });
    if !blind.is_empty() {
        files.tell(Notice::HiddenNoindex(url, blind));
    }
}

/// The names of the `wanted` crawlers that may not fetch one of `urls`.
fn blocked_among<'a>(
    files: &Arc<RobotsFiles>,
    urls: impl IntoIterator<Item = (&'a Url, Supplier)>,
    wanted: impl Fn(&Crawler) -> bool,
) -> Vec<String> {
    let by_url = Vec::from_iter(
        urls.into_iter()
            .map(|(url, supplier)| files.decide(url, supplier).0),
    );
    let is_blocked = |index: usize| {
        by_url
            .iter()
            .any(|decisions| decisions[index].verdict == Verdict::Blocked)
    };
    let crawlers = files.crawlers().iter().enumerate();
    crawlers
        .filter(|&(index, crawler)| is_blocked(index) && wanted(crawler))
        .map(|(_, crawler)| crawler.name().to_owned())
        .collect()
}

//! What a run came to: counts by verdict, and by rule.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::sites::Site;
use crate::robots::{Rule, Verdict};

/// Rows by verdict, and the URLs that they came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub urls: usize,
    pub invalid: usize,
    by_verdict: [usize; 3],
}

impl Counts {
    pub fn of(&self, verdict: Verdict) -> usize {
        self.by_verdict[verdict as usize]
    }

    pub(super) fn count(&mut self, verdict: Verdict) {
        self.by_verdict[verdict as usize] += 1;
    }

    pub(super) fn add(&mut self, other: Self) {
        self.urls += other.urls;
        self.invalid += other.invalid;
        self.by_verdict.iter_mut().zip(other.by_verdict).for_each(|(sum, more)| *sum += more);
    }
}

/// A rule, and how many URLs it blocks for at least one crawler.
pub struct Blocker {
    pub site: Arc<Site>,
    pub rule: Rule,
    pub urls: usize,
    /// The URL counted last, so that several crawlers count it once.
    latest: u64,
}

#[derive(Default)]
pub(super) struct Blockers(FxHashMap<(u32, u32), Blocker>);

impl Blockers {
    /// `url` tells URLs apart, and is never 0.
    #[inline]
    pub fn count(&mut self, site: &Arc<Site>, rule: &Rule, url: u64) {
        let new = || Blocker { site: Arc::clone(site), rule: rule.clone(), urls: 0, latest: 0 };
        let blocker = self.0.entry((site.id, rule.line)).or_insert_with(new);
        blocker.urls += usize::from(std::mem::replace(&mut blocker.latest, url) != url);
    }

    pub fn merge(&mut self, other: Self) {
        for (key, blocker) in other.0 {
            let urls = blocker.urls;
            self.0.entry(key).and_modify(|ours| ours.urls += urls).or_insert(blocker);
        }
    }

    pub fn ranked(self) -> Vec<Blocker> {
        let mut ranked: Vec<_> = self.0.into_values().collect();
        ranked.sort_unstable_by(|a, b| {
            (Reverse(a.urls), &a.site.source, a.rule.line).cmp(&(
                Reverse(b.urls),
                &b.site.source,
                b.rule.line,
            ))
        });
        ranked
    }
}

pub struct Summary {
    pub counts: Counts,
    pub crawlers: usize,
    /// Origins whose file was fetched.
    pub origins: usize,
    /// Hosts for which a draft stood in.
    pub hosts_under_draft: usize,
    /// Those that block the most come first.
    pub blockers: Vec<Blocker>,
}

//! What a run came to: counts by verdict, and by rule.

use std::cmp::Reverse;
use std::sync::Arc;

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

/// The summary names no more rules than this.
const TOP_BLOCKERS: usize = 10;

/// A rule, and how many URLs it blocks for at least one crawler.
pub struct Blocker {
    pub source: String,
    pub rule: Rule,
    pub urls: usize,
}

/// URLs blocked, indexed by site and then by line.
#[derive(Default)]
pub(super) struct Blockers(Vec<Vec<usize>>);

impl Blockers {
    #[inline]
    pub fn add(&mut self, site: usize, line: u32, urls: usize) {
        *slot(slot(&mut self.0, site), line as usize) += urls;
    }

    /// Each site and line that blocks any URL, and how many.
    fn counts(&self) -> impl Iterator<Item = (usize, u32, usize)> {
        let all = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(site, lines)| lines.iter().zip(0..).map(move |(&urls, line)| (site, line, urls)));
        all.filter(|&(.., urls)| urls > 0)
    }

    pub fn merge(&mut self, other: &Self) {
        other.counts().for_each(|(site, line, urls)| self.add(site, line, urls));
    }

    pub fn rule_count(&self) -> usize {
        self.counts().count()
    }

    /// `sites` is in order of id.
    pub fn top(&self, sites: &[Arc<Site>]) -> Vec<Blocker> {
        let mut ranked: Vec<_> = self.counts().map(|(site, line, urls)| (urls, &sites[site], line)).collect();
        ranked.sort_unstable_by_key(|&(urls, site, line)| (Reverse(urls), site.source.as_str(), line));
        let blocker = |(urls, site, line): (usize, &Arc<Site>, u32)| {
            let mut entries = site.policies()?.iter().flat_map(|policy| policy.rules().entries());
            let rule = entries.find(|entry| entry.rule.line == line)?.rule.clone();
            Some(Blocker { source: site.source.clone(), rule, urls })
        };
        ranked.into_iter().take(TOP_BLOCKERS).filter_map(blocker).collect()
    }
}

#[inline]
fn slot<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if index >= items.len() {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}

pub struct Summary {
    pub counts: Counts,
    pub crawlers: usize,
    /// Origins whose file was fetched.
    pub origins: usize,
    /// Hosts for which a draft stood in.
    pub hosts_under_draft: usize,
    /// The rules that block the most, out of `blocking_rules` that block any.
    pub blockers: Vec<Blocker>,
    pub blocking_rules: usize,
}

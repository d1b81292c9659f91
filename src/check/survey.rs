//! Many crawlers' verdicts on one page.

use super::{Decision, Policy};
use crate::crawlers::Crawler;
use crate::robots::Selection;
use crate::source::Retrieval;
use crate::target::Target;

pub struct Survey<'a> {
    pub target: &'a Target,
    pub retrieval: &'a Retrieval,
    crawlers: &'a [Crawler],
    policies: Vec<Policy>,
}

impl<'a> Survey<'a> {
    pub fn new(target: &'a Target, crawlers: &'a [Crawler], retrieval: &'a Retrieval) -> Self {
        Self { target, retrieval, crawlers, policies: Policy::for_each(retrieval, crawlers) }
    }

    /// Each crawler, with the groups that it follows and its verdict.
    pub fn answers(&self) -> impl Iterator<Item = (&Crawler, Option<Selection<'_>>, Decision<'_>)> {
        self.crawlers.iter().zip(&self.policies).map(|(crawler, policy)| {
            let selection = self.retrieval.rules().ok().and_then(|robots| crawler.select(robots));
            (crawler, selection, policy.decide(self.target.path()))
        })
    }
}

//! What one crawler may fetch from one origin. Every verdict that robotest prints comes from here.

use std::collections::HashMap;
use std::sync::Arc;

use crate::crawlers::Crawler;
use crate::robots::{ROBOTS_PATH, Rule, RuleSet, Ruling, Verdict};
use crate::source::{Reason, Retrieval};

/// The answer for one path.
#[derive(Clone, Copy, Debug)]
pub struct Decision<'a> {
    pub verdict: Verdict,
    pub reason: Reason,
    pub rule: Option<&'a Rule>,
    /// The rule's line.
    pub line: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Policy {
    rules: Arc<RuleSet>,
    /// The reason when no rule decides.
    otherwise: Reason,
}

impl Policy {
    pub fn new(retrieval: &Retrieval, crawler: &Crawler) -> Self {
        match retrieval.rules().map(|robots| crawler.select(robots)) {
            Ok(Some(selection)) => {
                Self { rules: Arc::new(selection.rule_set()), otherwise: Reason::NoMatchingRule }
            }
            Ok(None) => Self::without_rules(Reason::NoGroup, crawler),
            Err(reason) => Self::without_rules(reason, crawler),
        }
    }

    /// Gives every path the same answer.
    pub fn without_rules(reason: Reason, crawler: &Crawler) -> Self {
        Self { rules: Arc::new(RuleSet::of(None, crawler.dialect())), otherwise: reason }
    }

    /// One policy for each crawler. Those that follow the same groups share their rules.
    pub fn for_each(retrieval: &Retrieval, crawlers: &[Crawler]) -> Vec<Self> {
        let mut shared = HashMap::new();
        let policy = |crawler: &Crawler| {
            let selection = retrieval.rules().ok().and_then(|robots| crawler.select(robots));
            let groups: Vec<_> = selection.iter().flat_map(|selection| selection.group_indexes()).collect();
            shared.entry((crawler.dialect(), groups)).or_insert_with(|| Self::new(retrieval, crawler)).clone()
        };
        crawlers.iter().map(policy).collect()
    }

    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// Decides the path and query of a URL.
    pub fn decide(&self, path: impl AsRef<[u8]>) -> Decision<'_> {
        self.decide_spelt(&self.rules.dialect().spell_path(path.as_ref()))
    }

    /// Decides a path that is in the dialect's spelling already.
    #[inline]
    pub fn decide_spelt(&self, spelt: &[u8]) -> Decision<'_> {
        if let Some(Ruling { verdict, line, rule }) = self.rules.ruling(spelt) {
            return Decision { verdict, reason: Reason::Rule, rule: Some(rule), line: Some(line) };
        }
        let reason = match self.otherwise {
            Reason::NoMatchingRule | Reason::NoGroup if spelt == ROBOTS_PATH => Reason::RobotsTxt,
            otherwise => otherwise,
        };
        let verdict = if reason.is_undetermined() { Verdict::Undetermined } else { Verdict::Allowed };
        Decision { verdict, reason, rule: None, line: None }
    }
}

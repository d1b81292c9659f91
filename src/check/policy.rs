//! What one crawler may fetch from one origin.

use std::collections::HashMap;
use std::sync::Arc;

use crate::crawlers::Crawler;
use crate::robots::{ROBOTS_PATH, Rule, RuleSet, Ruling, Selection, Verdict};
use crate::source::{Reason, Retrieval};

/// Dozens of crawlers can each have a group of their own and share a huge one too. An index for
/// each would then take seconds, so this bounds the rules that are indexed separately.
const MOST_SEPARATE_RULES: usize = 100_000;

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
    /// If the rules are pooled with those of other crawlers, whether each rank is this one's.
    own: Option<Arc<[bool]>>,
    /// The reason when no rule decides.
    otherwise: Reason,
}

impl Policy {
    fn new(retrieval: &Retrieval, crawler: &Crawler) -> Self {
        Self::with(retrieval, crawler, |selection| selection.rule_set())
    }

    /// A policy that can decide only this one path.
    pub(super) fn for_path(retrieval: &Retrieval, crawler: &Crawler, path: &str) -> Self {
        Self::with(retrieval, crawler, |selection| selection.rule_set_for(path))
    }

    fn with(retrieval: &Retrieval, crawler: &Crawler, rules: impl FnOnce(Selection) -> RuleSet) -> Self {
        match retrieval.rules().map(|robots| crawler.select(robots)) {
            Ok(Some(selection)) => {
                Self { rules: Arc::new(rules(selection)), own: None, otherwise: Reason::NoMatchingRule }
            }
            Ok(None) => Self::without_rules(Reason::NoGroup, crawler),
            Err(reason) => Self::without_rules(reason, crawler),
        }
    }

    /// Gives every path the same answer.
    pub fn without_rules(reason: Reason, crawler: &Crawler) -> Self {
        Self { rules: Arc::new(RuleSet::of(None, crawler.dialect())), own: None, otherwise: reason }
    }

    /// One policy for each crawler. Those that follow the same groups share their rules.
    pub fn for_each(retrieval: &Retrieval, crawlers: &[Crawler]) -> Vec<Self> {
        Self::for_each_within(retrieval, crawlers, MOST_SEPARATE_RULES)
    }

    /// Once the separate sets hold `room` rules, the other crawlers pick theirs out of one pool.
    fn for_each_within(retrieval: &Retrieval, crawlers: &[Crawler], mut room: usize) -> Vec<Self> {
        let (mut shared, mut pools) = (HashMap::new(), HashMap::new());
        let mut policy = |crawler: &Crawler| {
            let Some((robots, selection)) =
                retrieval.rules().ok().and_then(|robots| Some((robots, crawler.select(robots)?)))
            else {
                return Self::new(retrieval, crawler);
            };
            let make = || {
                if let Some(left) = room.checked_sub(selection.rule_count()) {
                    room = left;
                    return Self::new(retrieval, crawler);
                }
                let groups = robots.groups(crawler.dialect());
                let pool = pools
                    .entry(crawler.dialect())
                    .or_insert_with(|| Arc::new(groups.rule_set(0..groups.all().len())));
                let own = pool.entries().iter().map(|entry| selection.covers(entry.rule.line)).collect();
                Self { rules: Arc::clone(pool), own: Some(own), otherwise: Reason::NoMatchingRule }
            };
            shared
                .entry((crawler.dialect(), Vec::from_iter(selection.group_indexes())))
                .or_insert_with(make)
                .clone()
        };
        crawlers.iter().map(&mut policy).collect()
    }

    /// Its rules. After [`Policy::for_each`], those of other crawlers may be among them.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// Decides the path and query of a URL.
    pub fn decide(&self, path: impl AsRef<[u8]>) -> Decision<'_> {
        self.decide_spelt(&self.rules.dialect().spell_path(path.as_ref()))
    }

    /// Decides a path that is in the dialect's spelling already.
    #[inline(always)]
    pub fn decide_spelt(&self, spelt: &[u8]) -> Decision<'_> {
        let ruling = match &self.own {
            None => self.rules.ruling(spelt),
            Some(own) => {
                self.rules.rank_among(spelt, |rank| own[rank]).map(|rank| self.rules.ruling_at(rank))
            }
        };
        if let Some(Ruling { verdict, line, rule }) = ruling {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pooled_rules_give_the_same_answers() {
        let file = "User-agent: a\nUser-agent: b\nDisallow: /x\nUser-agent: a\nAllow: /x/*y\nUser-agent: *\nDisallow: /";
        let retrieval = Retrieval::local("", file);
        let crawlers = Crawler::expand(&["a", "b", "c", "Googlebot", "AdsBot-Google"], None).unwrap();
        let answers = |room| {
            let policies = Policy::for_each_within(&retrieval, &crawlers, room);
            let paths = ["/", "/x", "/x/y", "/robots.txt"];
            Vec::from_iter(
                policies
                    .iter()
                    .flat_map(|policy| paths.map(|path| policy.decide(path)).map(|d| (d.reason, d.line))),
            )
        };
        assert_eq!(answers(0), answers(usize::MAX));
    }
}

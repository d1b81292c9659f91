//! May this crawler fetch this page, and which line decides?

mod decision;
mod dialects;
mod notes;
mod rules;
mod survey;

use std::collections::BTreeMap;

pub use decision::{Decision, OwnedDecision, Reason};
pub use notes::{Note, NoteCode};
pub use rules::{IndexedRules, PackedRules};
pub use survey::{CrawlerAnswer, Survey};

use crate::io::source::Retrieval;
use crate::model::crawlers::Crawler;
use crate::model::robots::{Directive, Matches, Rule, Selection, Usage};
use crate::model::urls::Target;

/// Why a rule that matches does not decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Shorter { octets: u32, winner: u32 },
    AllowWinsTie,
    Later,
}

/// One question, and its answer.
pub struct Check<'a> {
    pub target: &'a Target,
    pub crawler: &'a Crawler,
    pub retrieval: &'a Retrieval,
    matches: Matches,
    decision: OwnedDecision,
}

impl<'a> Check<'a> {
    pub fn new(target: &'a Target, crawler: &'a Crawler, retrieval: &'a Retrieval) -> Self {
        let matches = retrieval
            .rules()
            .map(|robots| crawler.matches(robots, target.path()))
            .unwrap_or_default();
        let default = Reason::by_default(retrieval.rules().map(|robots| crawler.select(robots)));
        let path = crawler.dialect().normalise_path(target.path().as_bytes());
        let decision = OwnedDecision::new(matches.winner(), default, &path);
        Self {
            target,
            crawler,
            retrieval,
            matches,
            decision,
        }
    }

    pub fn decision(&self) -> Decision<'_> {
        self.decision.borrowed()
    }

    /// The groups that the crawler follows.
    pub fn selection(&self) -> Option<Selection<'a>> {
        self.crawler.select(self.retrieval.rules().ok()?)
    }

    pub fn usage(&self) -> Usage {
        self.crawler.usage(
            self.retrieval.rules().ok(),
            self.target.path(),
            self.decision.verdict,
        )
    }

    /// In seconds.
    pub fn crawl_delay(&self) -> Option<f64> {
        self.retrieval
            .rules()
            .ok()?
            .crawl_delay(self.selection(), self.crawler.dialect())
    }

    /// The rules that would still block the path if the deciding one, and each in turn, were deleted.
    pub fn also_blocking(&self) -> Vec<&Rule> {
        let rules = self.matches.entries().iter().map(|entry| &entry.rule);
        let mut blocking: Vec<_> = rules
            .take_while(|rule| rule.directive == Directive::Disallow)
            .collect();
        blocking.dedup_by_key(|rule| rule.line);
        blocking.into_iter().skip(1).collect()
    }

    /// The rules that match but lose, by line.
    pub fn losers(&self) -> BTreeMap<u32, Loss> {
        let mut matching = self.matches.entries().iter();
        let mut losers = BTreeMap::new();
        let Some(winner) = matching.next() else {
            return losers;
        };
        for entry in matching.filter(|entry| entry.rule.line != winner.rule.line) {
            losers
                .entry(entry.rule.line)
                .or_insert(if entry.octets < winner.octets {
                    Loss::Shorter {
                        octets: entry.octets,
                        winner: winner.octets,
                    }
                } else if entry.rule.directive == winner.rule.directive {
                    Loss::Later
                } else {
                    Loss::AllowWinsTie
                });
        }
        losers
    }

    /// Whether the rule on `line` matches the path, win or lose.
    fn is_matched_by(&self, line: u32) -> bool {
        self.decision().line == Some(line) || self.losers().contains_key(&line)
    }
}

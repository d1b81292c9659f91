//! May this crawler fetch this page, and which line decides?

mod dialects;
mod notes;
mod policy;
mod survey;

use std::collections::BTreeMap;

pub use notes::{Note, NoteCode};
pub use policy::{Decision, Policy};
pub use survey::Survey;

use crate::crawlers::Crawler;
use crate::robots::Selection;
use crate::source::Retrieval;
use crate::target::Target;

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
    policy: Policy,
}

impl<'a> Check<'a> {
    pub fn new(target: &'a Target, crawler: &'a Crawler, retrieval: &'a Retrieval) -> Self {
        Self { target, crawler, retrieval, policy: Policy::for_path(retrieval, crawler, target.path()) }
    }

    pub fn decision(&self) -> Decision<'_> {
        self.policy.decide(self.target.path())
    }

    /// The groups that the crawler follows.
    pub fn selection(&self) -> Option<Selection<'a>> {
        self.crawler.select(self.retrieval.rules().ok()?)
    }

    /// The rules that match but lose, by line.
    pub fn losers(&self) -> BTreeMap<u32, Loss> {
        let path = self.crawler.dialect().spell_path(self.target.path().as_bytes());
        let mut matching = self.policy.rules().matching(&path);
        let mut losers = BTreeMap::new();
        let Some(winner) = matching.next() else { return losers };
        for entry in matching.filter(|entry| entry.rule.line != winner.rule.line) {
            losers.entry(entry.rule.line).or_insert(if entry.octets < winner.octets {
                Loss::Shorter { octets: entry.octets, winner: winner.octets }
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

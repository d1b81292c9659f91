//! One crawler's rules, and the one among them that decides a path (RFC 9309 §2.2.2).

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use super::dialect::Dialect;
use super::group::Selection;
use super::haystack::Haystack;
use super::index::Index;
use super::normalise::NormalisedPath;
use super::rule::{Entry, Rule, Verdict};

/// The one path that no rule can block.
pub const ROBOTS_PATH: &[u8] = b"/robots.txt";

/// Building an index costs about as much as this many scans, so it waits until they have been spent.
const SCANS_BEFORE_INDEX: u32 = 32;

/// The deciding rule, with what is most asked of it.
#[derive(Clone, Copy, Debug)]
pub struct Ruling<'a> {
    pub verdict: Verdict,
    pub line: u32,
    pub rule: &'a Rule,
}

/// Rules in order of precedence, so that the first match decides.
#[derive(Debug)]
pub struct RuleSet {
    dialect: Dialect,
    entries: Vec<Arc<Entry>>,
    /// Each entry's verdict and line, side by side, so that most answers touch no entry.
    rulings: Vec<(Verdict, u32)>,
    scans: AtomicU32,
    index: OnceLock<Box<Index>>,
}

impl RuleSet {
    pub fn of_rules(rules: impl Iterator<Item = Rule>, dialect: Dialect) -> Self {
        Self::new(
            dialect,
            rules
                .flat_map(|rule| Vec::from_iter(rule.entries(dialect)))
                .map(Arc::new),
        )
    }

    pub(super) fn new(dialect: Dialect, entries: impl Iterator<Item = Arc<Entry>>) -> Self {
        // With the keys beside the entries, nothing here follows a pointer out of order.
        let mut keyed: Vec<_> = entries
            .map(|entry| {
                (
                    entry.precedence(),
                    (Verdict::of(Some(&entry.rule)), entry.rule.line),
                    entry,
                )
            })
            .collect();
        keyed.sort_unstable_by_key(|&(precedence, ..)| precedence);
        let (rulings, entries) = keyed
            .into_iter()
            .map(|(_, ruling, entry)| (ruling, entry))
            .unzip();
        Self {
            dialect,
            entries,
            rulings,
            scans: AtomicU32::new(0),
            index: OnceLock::new(),
        }
    }

    /// The rules of the selected groups, or none if no group addresses the crawler.
    pub fn of(selection: Option<Selection>, dialect: Dialect) -> Self {
        selection.map_or_else(
            || Self::new(dialect, std::iter::empty()),
            |selection| selection.rule_set(),
        )
    }

    /// A rough measure of the work that building the index takes.
    pub fn index_cost(&self) -> usize {
        let bytes = |entry: &Arc<Entry>| entry.pattern.text().len();
        let wildcards = self
            .entries
            .iter()
            .filter(|entry| entry.pattern.has_later_literal());
        let sieve: usize = wildcards.map(|entry| 200 + 10 * bytes(entry).min(16)).sum();
        3000 + sieve
            + self
                .entries
                .iter()
                .map(|entry| 100 + bytes(entry) / 2)
                .sum::<usize>()
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Strongest first. An entry's position here is its rank.
    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    /// The rule that decides the path and query of a URL.
    pub fn decide(&self, path: &str) -> Option<&Rule> {
        self.ruling(&self.dialect.normalise_path(path.as_bytes()))
            .map(|ruling| ruling.rule)
    }

    pub fn verdict(&self, path: &str) -> Verdict {
        Verdict::of(self.decide(path))
    }

    /// The rule that decides a normalised path.
    #[inline(always)]
    pub fn ruling(&self, path: &NormalisedPath) -> Option<Ruling<'_>> {
        Some(self.ruling_at(self.rank(path)?))
    }

    /// The rank of the entry that decides a normalised path.
    #[inline(always)]
    pub fn rank(&self, path: &NormalisedPath) -> Option<usize> {
        if self.index.get().is_none()
            && self.scans.fetch_add(1, Ordering::Relaxed) < SCANS_BEFORE_INDEX
        {
            self.scan(path)
        } else {
            self.rank_among(path, |_| true)
        }
    }

    #[inline]
    pub fn ruling_at(&self, rank: usize) -> Ruling<'_> {
        let (verdict, line) = self.rulings[rank];
        Ruling {
            verdict,
            line,
            rule: &self.entries[rank].rule,
        }
    }

    /// The rank of the entry that would decide a normalised path if only the `eligible` ranks existed.
    /// It uses the index, and asks `eligible` once for each entry that it is about to try.
    #[inline(always)]
    pub fn rank_among(
        &self,
        path: &NormalisedPath,
        eligible: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let index = self
            .index
            .get_or_init(|| Box::new(Index::new(&self.entries)));
        if **path == *ROBOTS_PATH {
            None
        } else {
            index.find(&self.entries, path, eligible)
        }
    }

    /// The first rank that matches, found without the index.
    #[cold]
    fn scan(&self, path: &NormalisedPath) -> Option<usize> {
        let haystack = Haystack::new(path);
        let found = self
            .entries
            .iter()
            .position(|entry| entry.pattern.matches_in(&haystack));
        found.filter(|_| **path != *ROBOTS_PATH)
    }
}

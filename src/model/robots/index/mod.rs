//! Narrows a rule set to the few entries that could match a path.
//!
//! The index knows nothing of precedence: it deals in ranks, and the least rank wins.

mod sieve;
mod trie;
mod wildcards;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::trie::Trie;
use self::wildcards::WildcardIndex;
use super::haystack::Haystack;
use super::rule::Entry;

/// Up to this many wildcard rules under one prefix are simply tried in turn.
const CROWD: usize = 3;

/// What a path that has some prefix may match.
#[derive(Clone, Copy, Debug)]
enum Candidate {
    Entry {
        rank: u32,
        /// Whether having the prefix is all that the pattern asks.
        is_certain: bool,
    },
    /// Some of the wildcard rules that are found by a literal.
    Crowd,
}

#[derive(Debug)]
pub struct Index {
    by_prefix: Trie<Candidate>,
    /// Wildcard rules whose prefix says too little.
    by_literal: Option<WildcardIndex>,
    /// Whether any path may match one of those. Otherwise it must have the prefix of a crowd.
    is_open_to_all: bool,
}

impl Index {
    pub fn new(entries: &[Arc<Entry>]) -> Self {
        let patterns = || (0..).zip(entries.iter().map(|entry| &entry.pattern));
        let mut crowds = FxHashMap::<&[u8], usize>::default();
        for (_, pattern) in patterns().filter(|(_, pattern)| pattern.has_later_literal()) {
            *crowds.entry(pattern.prefix()).or_default() += 1;
        }
        let (wildcards, rooted): (Vec<_>, Vec<_>) = patterns().partition(|(_, pattern)| {
            pattern.has_later_literal()
                && (pattern.prefix().len() <= 1 || crowds[pattern.prefix()] > CROWD)
        });
        let rooted = rooted.into_iter().map(|(rank, pattern)| {
            let is_certain = !pattern.is_anchored() && !pattern.has_later_literal();
            (pattern.prefix(), Candidate::Entry { rank, is_certain })
        });
        let prefixes: FxHashSet<_> = wildcards
            .iter()
            .map(|(_, pattern)| pattern.prefix())
            .collect();
        let is_open_to_all = prefixes.iter().any(|prefix| prefix.len() <= 1);
        // A crowd comes first under its prefix, as an entry that settles ends the list.
        let gates = prefixes
            .into_iter()
            .filter(|_| !is_open_to_all)
            .map(|prefix| (prefix, Candidate::Crowd));
        Self {
            is_open_to_all,
            by_prefix: Trie::new(gates.chain(rooted).collect()),
            by_literal: (!wildcards.is_empty()).then(|| WildcardIndex::new(&wildcards)),
        }
    }

    /// The least rank that matches `path` and is `eligible`. That is asked before each test.
    #[inline(always)]
    pub fn find(
        &self,
        entries: &[Arc<Entry>],
        path: &[u8],
        mut eligible: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let haystack = Haystack::new(path);
        let mut best = u32::MAX;
        // Returns whether the rest of an ascending list can be skipped.
        let mut settles = |rank: u32, is_certain: bool| {
            let wins = rank < best
                && eligible(rank as usize)
                && (is_certain || entries[rank as usize].pattern.matches_in(&haystack));
            best = if wins { rank } else { best };
            rank >= best
        };
        let mut is_in_crowd = self.is_open_to_all;
        self.by_prefix.walk(path, |candidates| {
            for &candidate in candidates {
                match candidate {
                    Candidate::Entry { rank, is_certain } if settles(rank, is_certain) => break,
                    Candidate::Entry { .. } => {}
                    Candidate::Crowd => is_in_crowd = true,
                }
            }
        });
        if is_in_crowd && let Some(by_literal) = &self.by_literal {
            by_literal.walk(path, |ranks| {
                _ = ranks.iter().any(|&rank| settles(rank, false))
            });
        }
        (best != u32::MAX).then_some(best as usize)
    }
}

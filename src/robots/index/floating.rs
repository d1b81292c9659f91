//! Finds the wildcard rules that could match a path, by one literal of each.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use aho_corasick::{Anchored, StartKind, packed};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Trie;
use crate::robots::Pattern;

/// Longer literals are cut to this, which bounds the hits at one position of a path.
const KEY_BYTES: usize = 16;
/// Shorter keys, such as `/`, are in most paths however rare they are among the rules.
const TELLING_BYTES: usize = 3;
/// Beyond this many bytes of keys, a DFA's table no longer fits in cache, and building any of the
/// library's automata can take time that grows with the square of their states.
const DFA_BYTES: usize = 4 * 1024;

/// Up to this many keys, a vector search skips to the first of them faster than the automaton.
const PACKED_KEYS: usize = 32;

#[derive(Debug)]
enum Searcher {
    Dfa(Box<DFA>),
    /// Walked from each position of the path.
    Trie(Trie<u32>),
}

#[derive(Debug)]
pub struct Floating {
    searcher: Searcher,
    skipper: Option<packed::Searcher>,
    /// For each key, the ranks that it stands for, ascending.
    ranks: Vec<Vec<u32>>,
}

impl Floating {
    /// Each pattern must have a floating literal. Ranks must ascend.
    pub fn new(patterns: &[(u32, &Pattern)]) -> Self {
        let mut uses = FxHashMap::<&[u8], u32>::default();
        patterns
            .iter()
            .flat_map(|(_, pattern)| keys(pattern))
            .for_each(|key| *uses.entry(key).or_default() += 1);
        let mut ranks = BTreeMap::<&[u8], Vec<u32>>::new();
        for &(rank, pattern) in patterns {
            let rarest =
                keys(pattern).min_by_key(|key| (key.len() < TELLING_BYTES, uses[key], Reverse(key.len())));
            ranks.entry(rarest.expect("the pattern has a floating literal")).or_default().push(rank);
        }
        let is_small = ranks.keys().map(|key| key.len()).sum::<usize>() <= DFA_BYTES;
        let dfa = is_small
            .then(|| DFA::builder().start_kind(StartKind::Unanchored).prefilter(false).build(ranks.keys()));
        let searcher = match dfa {
            Some(Ok(dfa)) => Searcher::Dfa(dfa.into()),
            _ => Searcher::Trie(Trie::new(ranks.keys().copied().zip(0..).collect())),
        };
        let skipper =
            (ranks.len() <= PACKED_KEYS).then(|| packed::Builder::new().extend(ranks.keys()).build());
        Self { skipper: skipper.flatten(), searcher, ranks: ranks.into_values().collect() }
    }

    /// Calls `visit` once with the ranks of each key that occurs in `path`.
    #[inline]
    pub fn walk(&self, path: &[u8], mut visit: impl FnMut(&[u32])) {
        let path = match self.skipper.as_ref().filter(|skipper| path.len() >= skipper.minimum_len()) {
            Some(skipper) => match skipper.find(path) {
                Some(first) => &path[first.start()..],
                None => return,
            },
            None => path,
        };
        let mut hits = SmallVec::new();
        match &self.searcher {
            Searcher::Dfa(automaton) => find_all(automaton, path, &mut hits),
            Searcher::Trie(trie) => {
                (0..path.len()).for_each(|at| _ = trie.walk(&path[at..], |keys| hits.extend_from_slice(keys)))
            }
        }
        hits.sort_unstable();
        hits.dedup();
        hits.iter().for_each(|&key| visit(&self.ranks[key as usize]));
    }
}

/// The start and the end of each floating literal.
fn keys(pattern: &Pattern) -> impl Iterator<Item = &[u8]> {
    pattern.floating_literals().flat_map(|literal| {
        let length = literal.len().min(KEY_BYTES);
        [&literal[..length], &literal[literal.len() - length..]]
    })
}

/// Stepping the automaton here costs less than the library's overlapping search on a short path.
#[inline]
fn find_all(automaton: &DFA, path: &[u8], hits: &mut SmallVec<[u32; 16]>) {
    let mut state = automaton.start_state(Anchored::No).expect("the automaton is unanchored");
    for &byte in path {
        state = automaton.next_state(Anchored::No, state, byte);
        if automaton.is_match(state) {
            hits.extend((0..automaton.match_len(state)).map(|n| automaton.match_pattern(state, n).as_u32()));
        }
    }
}

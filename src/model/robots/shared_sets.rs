//! The rule sets of many crawlers under one file, built on demand and within a budget.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Dialect, NormalisedPath, Rule, RuleSet, Ruling, Selection};
use crate::model::limits;

/// Gives each crawler one set of all its rules while there is room, and then a set for each group.
pub struct SharedSets {
    /// The rules that may still be indexed for a crawler apart.
    room: usize,
    /// By the first rule's line in each group.
    built: HashMap<(Dialect, Vec<Option<u32>>), CrawlerRules>,
}

impl Default for SharedSets {
    fn default() -> Self {
        Self::within(limits::SEPARATE_RULES)
    }
}

impl SharedSets {
    pub fn within(room: usize) -> Self {
        Self {
            room,
            built: HashMap::new(),
        }
    }

    pub fn rules_for(&mut self, selection: Option<Selection>, dialect: Dialect) -> CrawlerRules {
        let groups = selection.iter().flat_map(Selection::groups);
        self.rules_of(
            dialect,
            &Vec::from_iter(groups.map(|group| group.rules.iter().cloned())),
        )
    }

    /// For a crawler that follows `groups`, each given as its rules.
    pub fn rules_of<G>(&mut self, dialect: Dialect, groups: &[G]) -> CrawlerRules
    where
        G: ExactSizeIterator<Item = Rule> + Clone,
    {
        let first_line = |group: &G| group.clone().next().map(|rule| rule.line);
        let key = (dialect, groups.iter().map(first_line).collect());
        if let Some(known) = self.built.get(&key) {
            return known.clone();
        }
        let count = groups.iter().map(G::len).sum();
        let rules = CrawlerRules(if count <= self.room || groups.len() == 1 {
            self.room = self.room.saturating_sub(count);
            let rules = Arc::new(RuleSet::of_rules(groups.iter().cloned().flatten(), dialect));
            Arc::new([Part {
                number: self.built.len(),
                rules,
            }])
        } else {
            groups
                .chunks(1)
                .map(|group| self.rules_of(dialect, group).0[0].clone())
                .collect()
        });
        self.built.insert(key, rules.clone());
        rules
    }
}

/// Some groups of a file, as one set.
#[derive(Clone, Debug)]
struct Part {
    /// It is unique among the file's parts, and small.
    number: usize,
    rules: Arc<RuleSet>,
}

/// One crawler's rules, in at least one part.
#[derive(Clone, Debug)]
pub struct CrawlerRules(Arc<[Part]>);

impl CrawlerRules {
    #[inline(always)]
    pub fn dialect(&self) -> Dialect {
        self.0[0].rules.dialect()
    }

    /// The rule that decides a normalised path.
    #[inline(always)]
    pub fn ruling(&self, path: &NormalisedPath) -> Option<Ruling<'_>> {
        match &*self.0 {
            [only] => only.rules.ruling(path),
            _ => self.strongest(|part| part.rules.rank(path)),
        }
    }

    /// The same, for one of several crawlers that ask about the same path.
    #[inline(always)]
    pub fn shared_ruling(
        &self,
        path: &NormalisedPath,
        known: &mut KnownRanks,
    ) -> Option<Ruling<'_>> {
        match &*self.0 {
            [only] => Some(only.rules.ruling_at(known.of(only, path)?)),
            _ => self.strongest(|part| known.of(part, path)),
        }
    }

    /// The rule that would decide if the parts were one, given the rank that decides in each.
    fn strongest(&self, mut rank_in: impl FnMut(&Part) -> Option<usize>) -> Option<Ruling<'_>> {
        let winners = self
            .0
            .iter()
            .filter_map(|part| Some((&part.rules, rank_in(part)?)));
        let (rules, rank) =
            winners.min_by_key(|&(rules, rank)| rules.entries()[rank].precedence())?;
        Some(rules.ruling_at(rank))
    }
}

/// The rank that decides the current URL in each part, so that crawlers which share one ask it once.
#[derive(Default)]
pub struct KnownRanks {
    url_number: u64,
    by_part: Vec<(u64, Option<usize>)>,
}

impl KnownRanks {
    /// Call it before each URL, and before each file.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.url_number += 1;
    }

    #[inline(never)]
    fn of(&mut self, part: &Part, path: &NormalisedPath) -> Option<usize> {
        if self.by_part.len() <= part.number {
            self.by_part.resize(part.number + 1, (u64::MAX, None));
        }
        let known = &mut self.by_part[part.number];
        if known.0 != self.url_number {
            *known = (self.url_number, part.rules.rank(path));
        }
        known.1
    }
}

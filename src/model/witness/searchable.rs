//! A rule set, prepared for searching.

use std::cell::OnceCell;

use super::budget::{Budget, Exhausted};
use crate::model::robots::{
    Dialect, Directive, Entry, NormalisedPath, Pattern, Rule, RuleSet, Selection, Trie, Verdict,
};

/// The entries of one directive, by literal prefix.
struct ByPrefix {
    sorted: Vec<usize>,
    trie: Trie<usize>,
}

pub struct SearchableRules {
    rules: RuleSet,
    /// The steps that a lookup may take for each byte of a path.
    byte_cost: usize,
    by_prefix: [OnceCell<ByPrefix>; 2],
}

impl SearchableRules {
    /// The rules of `selection`, or none. Thousands of crawlers can share thousands of rules, so
    /// even this has a price.
    pub fn new(
        selection: Option<Selection>,
        dialect: Dialect,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        budget.spend(100 + selection.map_or(0, |selection| 10 * selection.rule_count()))?;
        let rules = RuleSet::of(selection, dialect);
        budget.spend(rules.index_cost())?;
        Ok(Self::of_set(rules))
    }

    /// Rules that stand in no file yet.
    pub fn of_rules(
        rules: impl Iterator<Item = Rule>,
        dialect: Dialect,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let rules = RuleSet::of_rules(rules, dialect);
        budget.spend(100 + 30 * rules.entries().len() + rules.index_cost())?;
        Ok(Self::of_set(rules))
    }

    fn of_set(rules: RuleSet) -> Self {
        // Where literals look alike, any byte may start a walk that is as deep as they are many.
        let wildcards = rules
            .entries()
            .iter()
            .filter(|entry| entry.pattern.has_later_literal())
            .count();
        Self {
            byte_cost: 2 + (1 + wildcards / 64).ilog2() as usize,
            rules,
            by_prefix: Default::default(),
        }
    }

    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    pub fn entry(&self, rank: usize) -> &Entry {
        &self.rules.entries()[rank]
    }

    /// The rank that would decide a normalised path if only the `eligible` ranks existed.
    pub fn winner_among(
        &self,
        path: &NormalisedPath,
        eligible: impl Fn(usize) -> bool,
        budget: &mut Budget,
    ) -> Result<Option<usize>, Exhausted> {
        budget.spend(10 + self.byte_cost * path.len())?;
        let mut spent = Ok(());
        let winner = self.rules.rank_among(path, |rank| {
            let is_eligible = spent.is_ok() && eligible(rank);
            let cost = || 6 + (path.len() + 8 * self.entry(rank).pattern.text().len()) / 8;
            spent = spent.and_then(|()| budget.spend(if is_eligible { cost() } else { 1 }));
            is_eligible
        });
        spent.map(|()| winner)
    }

    pub fn winner(
        &self,
        path: &NormalisedPath,
        budget: &mut Budget,
    ) -> Result<Option<usize>, Exhausted> {
        self.winner_among(path, |_| true, budget)
    }

    pub fn verdict(
        &self,
        path: &NormalisedPath,
        budget: &mut Budget,
    ) -> Result<Verdict, Exhausted> {
        Ok(Verdict::of(
            self.winner(path, budget)?
                .map(|rank| &self.entry(rank).rule),
        ))
    }

    /// The patterns with this `directive` that could match a path together with `pattern`, as far
    /// as their prefixes tell, and whose rank is `wanted`.
    pub fn rivals(
        &self,
        pattern: &Pattern,
        directive: Directive,
        wanted: impl Fn(usize) -> bool,
        budget: &mut Budget,
    ) -> Result<Vec<&Pattern>, Exhausted> {
        let prefix_of = |rank: usize| self.entry(rank).pattern.prefix();
        let ByPrefix { sorted, trie } = self.by_prefix[directive as usize].get_or_init(|| {
            let ranks = (0..self.rules.entries().len())
                .filter(|&rank| self.entry(rank).rule.directive == directive);
            let mut sorted: Vec<_> = ranks.collect();
            sorted.sort_by_key(|&rank| prefix_of(rank));
            ByPrefix {
                trie: Trie::new(sorted.iter().map(|&rank| (prefix_of(rank), rank)).collect()),
                sorted,
            }
        });
        let prefix = pattern.prefix();
        let after = &sorted[sorted.partition_point(|&rank| prefix_of(rank) <= prefix)..];
        let mut ranks =
            after[..after.partition_point(|&rank| prefix_of(rank).starts_with(prefix))].to_vec();
        trie.walk(prefix, |shorter| ranks.extend_from_slice(shorter));
        budget.spend(60 + prefix.len() + ranks.len() / 2)?;
        Ok(ranks
            .into_iter()
            .filter(|&rank| wanted(rank))
            .map(|rank| &self.entry(rank).pattern)
            .collect())
    }
}

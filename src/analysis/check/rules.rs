//! What some crawlers may fetch under one robots.txt: packed for keeping, or indexed for speed.

use std::collections::HashMap;
use std::ops::Range;

use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::{Decision, OwnedDecision, Reason};
use crate::io::source::NoRules;
use crate::model::crawlers::Crawler;
use crate::model::limits;
use crate::model::robots::{
    CrawlerRules, Dialect, Directive, Group, KnownRanks, Matches, Robots, Rule, SharedSets,
};
use crate::model::urls::ResolvedUrl;

/// Roughly what one rule takes once it is indexed.
const INDEXED_RULE_BYTES: usize = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PackedRule {
    /// Twice the line, plus one for a Disallow.
    line_and_directive: u32,
    /// Where its pattern ends. It starts where the one before ends.
    end: u32,
}

/// Crawlers that follow the same groups.
#[derive(Debug, PartialEq, Eq, Hash)]
struct PackedClass {
    dialect: Dialect,
    /// Each group's stretch of the rules, ascending.
    groups: Box<[Range<u32>]>,
    default: Reason,
}

/// Only the rules that the crawlers follow, in fewer bytes than the file took for them.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct PackedRules {
    patterns: Bytes,
    rules: Box<[PackedRule]>,
    classes: Box<[PackedClass]>,
    /// For each crawler, an index into `classes`.
    class_of: Box<[u32]>,
}

impl PackedRules {
    pub fn new(file: Result<&Robots, NoRules>, crawlers: &[Crawler]) -> Self {
        let (mut patterns, mut rules) = (Vec::new(), Vec::new());
        let mut pack = |group: &Group| {
            let start = rules.len() as u32;
            for rule in &group.rules {
                patterns.extend_from_slice(&rule.pattern);
                let line_and_directive =
                    2 * rule.line + u32::from(rule.directive == Directive::Disallow);
                rules.push(PackedRule {
                    line_and_directive,
                    end: patterns.len() as u32,
                });
            }
            start..rules.len() as u32
        };
        let (mut packed, mut numbers, mut classes) = (HashMap::new(), HashMap::new(), Vec::new());
        let mut class_of = Vec::with_capacity(crawlers.len());
        for crawler in crawlers {
            let (dialect, selected) =
                (crawler.dialect(), file.map(|robots| crawler.select(robots)));
            let selection = selected.ok().flatten();
            class_of.push(
                *numbers
                    .entry(selection.map(|selection| selection.key()))
                    .or_insert_with(|| {
                        let followed = selection.iter().flat_map(|selection| selection.groups());
                        let mut groups: Box<[_]> = followed
                            .map(|group| {
                                packed
                                    .entry((dialect, group.first_line()))
                                    .or_insert_with(|| pack(group))
                                    .clone()
                            })
                            .collect();
                        groups.sort_by_key(|group| (group.start, group.end));
                        classes.push(PackedClass {
                            dialect,
                            groups,
                            default: Reason::by_default(selected),
                        });
                        classes.len() as u32 - 1
                    }),
            );
        }
        Self {
            patterns: patterns.into_boxed_slice().into(),
            rules: rules.into(),
            classes: classes.into(),
            class_of: class_of.into(),
        }
    }

    /// Each crawler's decision on the path and query of a URL. It tries every rule.
    pub fn decide(&self, path: &[u8]) -> Vec<OwnedDecision> {
        let mut by_group = FxHashMap::default();
        let decide = |class: &PackedClass| {
            let path = class.dialect.normalise_path(path);
            let winner_among = |rules: Range<usize>| {
                let possible = rules.filter(|&index| {
                    Matches::are_possible(&self.patterns[self.span(index)], &path)
                });
                Matches::new(possible.map(|index| self.rule(index)), class.dialect, &path)
                    .winner()
                    .cloned()
            };
            // Classes may share a group, which is then tried once.
            let winners = class.groups.iter().filter_map(|group| {
                by_group
                    .entry(group.clone())
                    .or_insert_with(|| winner_among(group.start as usize..group.end as usize))
                    .clone()
            });
            let matches = Matches::new(winners, class.dialect, &path);
            OwnedDecision::new(matches.winner(), class.default, &path)
        };
        let by_class: Vec<_> = self.classes.iter().map(decide).collect();
        self.class_of
            .iter()
            .map(|&class| by_class[class as usize].clone())
            .collect()
    }

    pub fn rule_on(&self, line: u32) -> Option<Rule> {
        self.rules
            .iter()
            .position(|rule| rule.line_and_directive / 2 == line)
            .map(|index| self.rule(index))
    }

    /// About how much memory [`PackedRules::indexed`] takes.
    pub fn indexed_size(&self) -> usize {
        let rules: usize = self
            .classes
            .iter()
            .flat_map(|class| &class.groups)
            .map(|group| group.len())
            .sum();
        let kept = rules.min(limits::SEPARATE_RULES + self.rules.len());
        (kept + 8 * self.classes.len() + self.class_of.len()) * INDEXED_RULE_BYTES
    }

    /// One for each crawler.
    pub fn indexed(&self) -> Box<[IndexedRules]> {
        self.indexed_in(SharedSets::default())
    }

    fn indexed_in(&self, mut sets: SharedSets) -> Box<[IndexedRules]> {
        let rules = |group: &Range<u32>| group.clone().map(|index| self.rule(index as usize));
        let index = |class: &PackedClass| IndexedRules {
            rules: sets.rules_of(
                class.dialect,
                &Vec::from_iter(class.groups.iter().map(rules)),
            ),
            is_shared: self.class_of.len() > 1,
            default: class.default,
        };
        let by_class: Vec<_> = self.classes.iter().map(index).collect();
        self.class_of
            .iter()
            .map(|&class| by_class[class as usize].clone())
            .collect()
    }

    fn span(&self, index: usize) -> Range<usize> {
        index
            .checked_sub(1)
            .map_or(0, |before| self.rules[before].end as usize)
            ..self.rules[index].end as usize
    }

    fn rule(&self, index: usize) -> Rule {
        let packed = self.rules[index].line_and_directive;
        let directive = if packed % 2 == 1 {
            Directive::Disallow
        } else {
            Directive::Allow
        };
        Rule {
            line: packed / 2,
            directive,
            pattern: self.patterns.slice(self.span(index)),
        }
    }
}

/// One crawler's rules, indexed.
#[derive(Clone, Debug)]
pub struct IndexedRules {
    rules: CrawlerRules,
    /// Whether there are other crawlers, with whom to share answers.
    is_shared: bool,
    default: Reason,
}

impl IndexedRules {
    #[inline(always)]
    pub fn decide(&self, url: &ResolvedUrl, known: &mut KnownRanks) -> Decision<'_> {
        let normalised = &url.path_in(self.rules.dialect());
        let ruling = if self.is_shared {
            self.rules.shared_ruling(normalised, known)
        } else {
            self.rules.ruling(normalised)
        };
        Decision::new(ruling, self.default, normalised)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_indexed_and_shared_rules_give_the_same_answers() {
        let robots = Robots::new(
            "User-agent: a\nUser-agent: b\nDisallow: /x\nUser-agent: a\nAllow: /x/*y\n\
             User-agent: *\nDisallow: /\nAllow: /d/index.html\nAllow: /%78/z",
        );
        let crawlers =
            Crawler::expand(&["a", "b", "c", "Googlebot", "AdsBot-Google"], None).unwrap();
        let rules = PackedRules::new(Ok(&robots), &crawlers);
        for path in ["/", "/x", "/x/y", "/x/z", "/d/", "/robots.txt"].map(str::as_bytes) {
            let url = ResolvedUrl {
                shown: [b"", path],
                path,
                is_plain: false,
                is_normalised: false,
            };
            let brief = |decision: Decision| (decision.reason, decision.line);
            let packed = Vec::from_iter(
                rules
                    .decide(path)
                    .iter()
                    .map(|owned| brief(owned.borrowed())),
            );
            for indexed in [0, usize::MAX].map(|room| rules.indexed_in(SharedSets::within(room))) {
                assert_eq!(
                    Vec::from_iter(
                        indexed
                            .iter()
                            .map(|own| brief(own.decide(&url, &mut KnownRanks::default())))
                    ),
                    packed
                );
            }
        }
    }
}

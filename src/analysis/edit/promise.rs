//! What an edit must do, and must not, for every crawler.

use std::collections::{HashMap, HashSet};

use super::{EditRequest, Refusal, Wish};
use crate::analysis::diff;
use crate::model::crawlers::Crawler;
use crate::model::robots::{Dialect, Directive, Pattern, Robots, Rule, Selection, Token};
use crate::model::witness::{self, Budget, Exhausted, SearchableRules, Witness};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It gets the verdicts asked for, and keeps all others.
    Named,
    /// It falls back to a named one's token, and changes in the same way or not at all.
    Follower,
    /// It keeps every verdict.
    Other,
}

pub struct Promise<'a> {
    pub old: &'a Robots,
    pub wishes: &'a [Wish],
    /// Those that the request names come first, in its order.
    pub crawlers: Vec<Crawler>,
    pub roles: Vec<Role>,
    /// The names of the request, as tokens.
    pub tokens: HashSet<Token>,
}

impl<'a> Promise<'a> {
    pub fn new(old: &'a Robots, request: &'a EditRequest) -> Self {
        let name = |crawler: &Crawler| Token::new(crawler.name());
        let mut seen = HashSet::new();
        let mut crawlers = request
            .crawlers
            .iter()
            .cloned()
            .chain(diff::everyone([old, old], request.dialect))
            .collect::<Vec<_>>();
        crawlers.retain(|crawler| seen.insert(name(crawler)));
        let tokens = if request.is_for_everyone {
            seen
        } else {
            request.crawlers.iter().map(name).collect()
        };
        let role = |crawler: &Crawler| {
            let follows_wildcard = || {
                crawler.tokens().contains(&Token::wildcard())
                    && crawler
                        .select(old)
                        .is_none_or(|own| own.token().is_wildcard())
            };
            if tokens.contains(&name(crawler))
                || tokens.contains(&Token::wildcard()) && follows_wildcard()
            {
                Role::Named
            } else if crawler
                .tokens()
                .iter()
                .any(|token| !token.is_wildcard() && tokens.contains(token))
            {
                Role::Follower
            } else {
                Role::Other
            }
        };
        Self {
            old,
            wishes: &request.wishes,
            roles: crawlers.iter().map(role).collect(),
            crawlers,
            tokens,
        }
    }

    fn patterns(&self, dialect: Dialect) -> Vec<Pattern> {
        self.wishes
            .iter()
            .map(|wish| wish.paths.pattern(dialect))
            .collect()
    }

    /// With the paths that the RFC calls the same, whose query has `:` and `/` escaped, or not.
    fn patterns_and_equals(&self, dialect: Dialect) -> Vec<Pattern> {
        let rules = self.wishes.iter().map(|wish| Rule {
            line: 0,
            directive: Directive::Disallow,
            pattern: wish.paths.as_rule(),
        });
        let equals = rules.flat_map(|rule| {
            Vec::from_iter(rule.entries(dialect).skip(1).map(|entry| entry.pattern))
        });
        self.patterns(dialect).into_iter().chain(equals).collect()
    }

    /// The indexes of the named crawlers that do not get the verdicts asked for.
    pub fn unmet(&self, robots: &Robots, budget: &mut Budget) -> Result<Vec<usize>, Exhausted> {
        let (mut by_token, mut by_groups, mut unmet) = (HashMap::new(), HashMap::new(), Vec::new());
        for (index, crawler) in self
            .crawlers
            .iter()
            .enumerate()
            .filter(|&(index, _)| self.roles[index] == Role::Named)
        {
            let (dialect, selection) = (crawler.dialect(), crawler.select(robots));
            let is_met = *by_token
                .entry((dialect, selection.map(|own| own.token())))
                .or_insert_with(|| {
                    let is_met =
                        || self.is_met(&SearchableRules::new(selection, dialect, budget)?, budget);
                    *by_groups
                        .entry((dialect, selection.map(|own| own.key())))
                        .or_insert_with(is_met)
                });
            if !is_met? {
                unmet.push(index);
            }
        }
        Ok(unmet)
    }

    fn is_met(&self, rules: &SearchableRules, budget: &mut Budget) -> Result<bool, Exhausted> {
        let patterns = self.patterns(rules.rules().dialect());
        for (index, wish) in self.wishes.iter().enumerate() {
            match witness::counter_example(
                rules,
                &patterns[index],
                &patterns[index + 1..],
                wish.verdict,
                budget,
            ) {
                Witness::None => {}
                Witness::Undecided if budget.ran_out() => return Err(Exhausted),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Proves all but what [`Promise::unmet`] does. Returns the followers that change.
    pub fn check_the_rest(
        &self,
        new: &Robots,
        budget: &mut Budget,
    ) -> Result<Vec<String>, Refusal> {
        if let Some(change) = diff::changed_records([self.old, new], &self.crawlers)
            .into_iter()
            .next()
        {
            return Err(Refusal::Record(change.key, change.agents[0].clone()));
        }
        let (mut by_tokens, mut by_groups, mut followers) =
            (HashMap::new(), HashMap::new(), Vec::new());
        for (crawler, &role) in self.crawlers.iter().zip(&self.roles) {
            let selections = [self.old, new].map(|robots| crawler.select(robots));
            let tokens = (
                role,
                crawler.dialect(),
                selections.map(|own| own.map(|own| own.token())),
            );
            if let std::collections::hash_map::Entry::Vacant(unknown) = by_tokens.entry(tokens) {
                let groups = (
                    role,
                    crawler.dialect(),
                    selections.map(|own| own.map(|own| own.key())),
                );
                let changes = match by_groups.get(&groups) {
                    Some(&known) => known,
                    None => self.check(crawler, role, selections, budget)?,
                };
                by_groups.insert(groups, changes);
                unknown.insert(changes);
            }
            if role == Role::Follower && by_tokens[&tokens] {
                followers.push(crawler.name().to_owned());
            }
        }
        Ok(followers)
    }

    /// Whether the crawler's verdicts may change, if they change only as its role allows.
    fn check(
        &self,
        crawler: &Crawler,
        role: Role,
        selections: [Option<Selection>; 2],
        budget: &mut Budget,
    ) -> Result<bool, Refusal> {
        let [before, after] = selections.map(|own| {
            let rules = own.into_iter().flat_map(|own| own.rules());
            rules
                .filter(|rule| !rule.pattern.is_empty())
                .map(|rule| (rule.directive, &rule.pattern))
        });
        budget.spend(selections[0].map_or(0, |own| own.rule_count()))?;
        if before.eq(after) {
            return Ok(false);
        }
        let dialect = crawler.dialect();
        let [old, new] = selections.map(|own| SearchableRules::new(own, dialect, budget));
        let (old, new) = (old?, new?);
        let may_change = role == Role::Named
            || role == Role::Follower
                && self.is_met(&new, budget)?
                && !self.is_met(&old, budget)?;
        let asked = if may_change {
            self.patterns_and_equals(dialect)
        } else {
            Vec::new()
        };
        let found = witness::differences(&old, &new, &asked, budget);
        match found.paths.into_iter().next() {
            Some(path) => Err(Refusal::SideEffect {
                agent: crawler.name().to_owned(),
                rule: new.rules().decide(&path).cloned(),
                path,
            }),
            None if found.is_partial => Err(Refusal::Unproven),
            None => Ok(may_change),
        }
    }
}

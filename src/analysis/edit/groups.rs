//! Puts changed rules where only the crawlers that were asked about will read them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Refusal;
use super::promise::{Promise, Role};
use super::rules::{Reading, RuleChanges};
use crate::model::crawlers::Crawler;
use crate::model::robots::{
    Dialect, Directive, Group, Line, Robots, Rule, Selection, Splicer, Token,
};
use crate::model::witness::Budget;

/// When a group may be edited where it stands. They are tried in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// If all its readers were asked about. Otherwise the crawlers leave it for a copy.
    AnyOfOurs,
    /// Only if its readers also follow just the same groups.
    OnlyOurOwn,
    /// The same, but the crawlers stay in a shared group, and get a second one for what is added.
    NoSplit,
}

impl Placement {
    pub const ALL: [Self; 3] = [Self::AnyOfOurs, Self::OnlyOurOwn, Self::NoSplit];
}

/// Crawlers that follow groups with the same first lines, in any dialect.
struct Readers<'a> {
    /// One for each token and dialect.
    selections: Vec<(Dialect, Option<Selection<'a>>)>,
    /// Those whose wishes are unmet.
    unmet: Vec<&'a Crawler>,
    /// Whether they come by a token that was asked about, rather than by a fallback.
    is_by_name: bool,
    has_others: bool,
}

impl<'a> Readers<'a> {
    fn groups(&self) -> impl Iterator<Item = &'a Group> + use<'a> {
        self.selections[0]
            .1
            .into_iter()
            .flat_map(|own| own.groups())
    }
}

fn readers<'a>(robots: &'a Robots, promise: &'a Promise, unmet: &[usize]) -> Vec<Readers<'a>> {
    let (mut all, mut by_token, mut by_lines) =
        (Vec::<Readers>::new(), HashMap::new(), HashMap::new());
    for (index, crawler) in promise.crawlers.iter().enumerate() {
        let (dialect, selection) = (crawler.dialect(), crawler.select(robots));
        let token = selection.map(|own| own.token());
        let place = *by_token.entry((dialect, token)).or_insert_with(|| {
            let is_by_name = token.is_some_and(|token| promise.tokens.contains(token));
            let lines = Vec::from_iter(
                selection
                    .iter()
                    .flat_map(Selection::groups)
                    .map(Group::first_line),
            );
            let place = *by_lines.entry((lines, is_by_name)).or_insert_with(|| {
                all.push(Readers {
                    selections: Vec::new(),
                    unmet: Vec::new(),
                    is_by_name,
                    has_others: false,
                });
                all.len() - 1
            });
            all[place].selections.push((dialect, selection));
            place
        });
        all[place].has_others |= promise.roles[index] == Role::Other;
        all[place]
            .unmet
            .extend(unmet.binary_search(&index).ok().map(|_| crawler));
    }
    all
}

/// One round of edits, for as many of the `unmet` crawlers as do not share a group.
pub fn edit(
    robots: &Robots,
    promise: &Promise,
    unmet: &[usize],
    placement: Placement,
    budget: &mut Budget,
) -> Result<Vec<u8>, Refusal> {
    let all = readers(robots, promise, unmet);
    let mut readers_of = HashMap::<u32, Vec<usize>>::new();
    for (index, readers) in all.iter().enumerate() {
        readers.groups().for_each(|group| {
            readers_of
                .entry(group.first_line())
                .or_default()
                .push(index)
        });
    }
    let mut waiting: Vec<_> = all
        .iter()
        .enumerate()
        .filter(|(_, readers)| !readers.unmet.is_empty())
        .collect();
    waiting.sort_by_key(|(_, readers)| (!readers.is_by_name, readers.groups().count()));
    let mut editor = Editor {
        robots,
        promise,
        lines: robots.lines().collect(),
        splicer: Splicer::default(),
        new_groups: Vec::new(),
    };
    let mut touched = HashSet::new();
    for (index, readers) in waiting {
        if readers
            .groups()
            .any(|group| touched.contains(&group.first_line()))
        {
            continue;
        }
        let is_ours = |group: &&Group| {
            let may_change = |&other: &usize| {
                (other == index || placement == Placement::AnyOfOurs)
                    && all[other].is_by_name
                    && !all[other].has_others
            };
            readers_of[&group.first_line()].iter().all(may_change)
        };
        let (ours, shared): (Vec<_>, Vec<_>) = readers.groups().partition(is_ours);
        touched.extend(
            readers
                .groups()
                .filter(|_| readers.is_by_name)
                .map(Group::first_line),
        );
        editor.change(readers, &ours, &shared, placement, budget)?;
    }
    Ok(editor.finish())
}

struct Editor<'a> {
    robots: &'a Robots,
    promise: &'a Promise<'a>,
    lines: Vec<Line<'a>>,
    splicer: Splicer,
    new_groups: Vec<NewGroup>,
}

struct NewGroup {
    comment: Option<String>,
    names: Vec<String>,
    body: Vec<Vec<u8>>,
}

fn written(rule: &Rule) -> Vec<u8> {
    rule.written().concat()
}

impl Editor<'_> {
    fn change(
        &mut self,
        readers: &Readers,
        ours: &[&Group],
        shared: &[&Group],
        placement: Placement,
        budget: &mut Budget,
    ) -> Result<(), Refusal> {
        let names = self.names(readers);
        let is_read = |dialect: Dialect| {
            let will_follow = |crawler: &Crawler| {
                crawler.dialect() == dialect
                    && names
                        .iter()
                        .any(|name| crawler.tokens().contains(&Token::new(name)))
            };
            readers.is_by_name || self.promise.crawlers.iter().any(will_follow)
        };
        let readings: Vec<_> = (Dialect::ALL.into_iter().filter(|&dialect| is_read(dialect)))
            .filter_map(|dialect| {
                readers
                    .selections
                    .iter()
                    .find(|(theirs, _)| *theirs == dialect)
            })
            .map(|&(dialect, own)| Reading {
                dialect,
                rules: own.iter().flat_map(|own| own.rules()).cloned().collect(),
            })
            .collect();
        let mut changes = RuleChanges::meeting(
            self.promise.wishes,
            &readings,
            ours.is_empty() && placement != Placement::NoSplit,
            budget,
        )?;
        let is_in = |groups: &[&Group], line: u32| {
            groups
                .partition_point(|group| group.first_line() <= line)
                .checked_sub(1)
                .is_some_and(|at| line <= groups[at].last_line())
        };
        let changes_shared = changes
            .deleted
            .iter()
            .chain(changes.shortened.keys())
            .any(|&line| is_in(shared, line));
        let leaves = !readers.is_by_name
            || placement != Placement::NoSplit && (ours.is_empty() || changes_shared);
        if let Some(home) = ours.last() {
            self.change_in_place(ours, home, &changes, |line| is_in(ours, line));
            changes.added.clear();
        }
        if leaves && readers.is_by_name {
            let agents = readers
                .selections
                .iter()
                .flat_map(|(_, own)| own)
                .flat_map(Selection::agents);
            agents
                .filter(|agent| is_in(shared, agent.line))
                .for_each(|agent| self.splicer.delete(agent.line));
        }
        if leaves || !changes.added.is_empty() {
            self.add_group(
                readers,
                names,
                if leaves { shared } else { &[] },
                &readings,
                &changes,
            );
        }
        Ok(())
    }

    /// The names for a new group. A crawler that will come by another's name needs none.
    fn names(&self, readers: &Readers) -> Vec<String> {
        let mut seen = HashSet::new();
        let names: Vec<&str> = if readers.is_by_name {
            readers
                .selections
                .iter()
                .flat_map(|(_, own)| own)
                .map(|own| &*own.first_agent().name)
                .collect()
        } else {
            let asked =
                |crawler: &&&Crawler| self.promise.tokens.contains(&Token::new(crawler.name()));
            let own: HashSet<_> = readers
                .unmet
                .iter()
                .filter(asked)
                .map(|crawler| Token::new(crawler.name()))
                .collect();
            let comes_anyway = |crawler: &Crawler| {
                crawler.tokens()[1..]
                    .iter()
                    .any(|token| own.contains(token) && token.as_str() != crawler.name())
            };
            readers
                .unmet
                .iter()
                .filter(asked)
                .filter(|crawler| !comes_anyway(crawler))
                .map(|crawler| crawler.name())
                .collect()
        };
        names
            .into_iter()
            .filter(|name| seen.insert(Token::new(name)))
            .map(str::to_owned)
            .collect()
    }

    fn change_in_place(
        &mut self,
        ours: &[&Group],
        home: &Group,
        changes: &RuleChanges,
        is_ours: impl Fn(u32) -> bool,
    ) {
        for &line in changes.deleted.iter().filter(|&&line| is_ours(line)) {
            self.splicer.delete(line);
        }
        for (&line, pattern) in changes.shortened.iter().filter(|(line, _)| is_ours(**line)) {
            let record = self.lines[line as usize - 1].record(Dialect::Google);
            record.into_iter().for_each(|record| {
                self.splicer
                    .replace(line, record.value_span, pattern.to_vec())
            });
        }
        let mut has_gained = false;
        for (rule, exception_to) in &changes.added {
            // Parsers that take the first match want an exception above its rule.
            match exception_to.filter(|&line| is_ours(line)) {
                Some(line) => self.splicer.insert_before(line, written(rule)),
                None => {
                    self.splicer.insert_after(home.last_line(), written(rule));
                    has_gained = true;
                }
            }
        }
        if let ([only], true) = (&home.rules[..], has_gained)
            && only.pattern.is_empty()
        {
            self.splicer.delete(only.line);
        }
        // A group that lost its last rule would join the next.
        for group in ours
            .iter()
            .filter(|group| !has_gained || group.first_line() != home.first_line())
        {
            let is_left = |rule: &Rule| {
                !changes.deleted.contains(&rule.line)
                    && self.lines[rule.line as usize - 1]
                        .record(Dialect::Rfc)
                        .is_some_and(|record| record.key.is_rule())
            };
            if group
                .rules
                .iter()
                .any(|rule| changes.deleted.contains(&rule.line))
                && !group.rules.iter().any(is_left)
            {
                self.splicer.insert_after(group.last_line(), "Disallow:");
            }
        }
    }

    /// A group for `names`, with the lines of `copied` as they are changed.
    fn add_group(
        &mut self,
        readers: &Readers,
        names: Vec<String>,
        copied: &[&Group],
        readings: &[Reading],
        changes: &RuleChanges,
    ) {
        let (groups, firsts) = (
            self.robots.groups(readers.selections[0].0),
            BTreeSet::from_iter(copied.iter().map(|group| group.first_line())),
        );
        let is_copied = |line: &u32| {
            groups
                .at_line(*line)
                .is_some_and(|(_, group)| firsts.contains(&group.first_line()))
        };
        let rules = readings
            .iter()
            .flat_map(|reading| &reading.rules)
            .filter(|rule| !rule.pattern.is_empty());
        let rules: BTreeMap<_, _> = rules
            .filter(|rule| is_copied(&rule.line) && !changes.deleted.contains(&rule.line))
            .map(|rule| (rule.line, rule))
            .collect();
        let text = |line: u32| {
            let line = &self.lines[line as usize - 1];
            line.bytes[line.content_span()].to_vec()
        };
        let (exceptions, others): (Vec<_>, Vec<_>) = changes
            .added
            .iter()
            .map(|(rule, _)| rule)
            .partition(|rule| rule.directive == Directive::Allow);
        let mut body: Vec<_> = exceptions.into_iter().map(written).collect();
        body.extend(
            rules
                .values()
                .map(|rule| match changes.shortened.get(&rule.line) {
                    Some(pattern) => written(&Rule {
                        pattern: pattern.clone(),
                        ..(*rule).clone()
                    }),
                    None => text(rule.line),
                }),
        );
        body.extend(others.into_iter().map(written));
        if body.is_empty() {
            body.push(b"Allow: /".to_vec());
        }
        body.extend(
            self.robots
                .extras()
                .iter()
                .map(|extra| extra.line)
                .filter(is_copied)
                .map(text),
        );
        let comment = readers.selections[0]
            .1
            .filter(|_| !rules.is_empty() && !readers.is_by_name)
            .map(|own| {
                format!(
                    "# A crawler reads only its own group, so the rules for {} are copied here.",
                    own.first_agent().name
                )
            });
        match self.new_groups.iter_mut().find(|group| group.body == body) {
            Some(same) => same.names.extend(names),
            None if names.is_empty() => {}
            None => self.new_groups.push(NewGroup {
                comment,
                names,
                body,
            }),
        }
    }

    /// New groups go after the last one, and so before any closing Sitemap lines.
    fn finish(mut self) -> Vec<u8> {
        let last_groups = Dialect::ALL.map(|dialect| self.robots.groups(dialect).all().last());
        let last_extra = self.robots.extras().last().map_or(0, |extra| extra.line);
        let end = last_groups
            .iter()
            .flatten()
            .map(|group| group.last_line().max(last_extra))
            .max()
            .unwrap_or(self.lines.len() as u32);
        if !self.new_groups.is_empty()
            && last_groups
                .iter()
                .flatten()
                .any(|group| group.rules.is_empty())
        {
            self.splicer.insert_after(end, "Disallow:");
        }
        for (
            turn,
            NewGroup {
                comment,
                names,
                body,
            },
        ) in self.new_groups.into_iter().enumerate()
        {
            let gap = (turn > 0 || end > 0 && !self.lines[end as usize - 1].bytes.is_empty())
                .then(String::new);
            let head = gap
                .into_iter()
                .chain(comment)
                .chain(names.iter().map(|name| format!("User-agent: {name}")));
            head.map(String::into_bytes)
                .chain(body)
                .for_each(|line| self.splicer.insert_after(end, line));
        }
        self.splicer.apply(self.robots.bytes())
    }
}

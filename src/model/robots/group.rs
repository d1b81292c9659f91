//! Groups, and which of them a crawler follows (RFC 9309 §2.2.1).

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use super::dialect::{Dialect, Key, Token};
use super::line::lines;
use super::matches::Matches;
use super::rule::{Directive, Entry, Rule};
use super::rule_set::RuleSet;

/// A User-agent line.
#[derive(Debug)]
pub struct Agent {
    pub line: u32,
    /// The name as the dialect reads it, in the file's letter case. Empty if it names nobody.
    pub name: Box<str>,
}

/// A run of User-agent lines and the rules that follow it.
#[derive(Debug, Default)]
pub struct Group {
    pub agents: Vec<Agent>,
    /// Every Allow and Disallow line, the empty ones too.
    pub rules: Vec<Rule>,
    /// The last record, such as Crawl-delay, that stands between two of the User-agent lines.
    /// Its author most likely thought that it ended a group.
    pub joint: Option<u32>,
    entries: OnceLock<Vec<Arc<Entry>>>,
}

/// A file's groups, as one dialect reads them.
#[derive(Debug)]
pub struct Groups {
    dialect: Dialect,
    groups: Vec<Group>,
    /// Each token's User-agent lines, as indexes of group and agent.
    by_token: HashMap<Token, Vec<(u32, u32)>>,
}

impl Groups {
    pub(super) fn parse(text: &Bytes, dialect: Dialect) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        let mut by_token: HashMap<Token, Vec<_>> = HashMap::new();
        let mut other_record = None;
        for line in lines(text) {
            let Some(record) = line.record(dialect) else {
                continue;
            };
            let directive = match record.key {
                Key::Allow => Directive::Allow,
                Key::Disallow => Directive::Disallow,
                // §2.2.4: other records never end a group.
                Key::Sitemap | Key::Other => {
                    other_record = Some(line.number)
                        .filter(|_| record.has_colon)
                        .or(other_record);
                    continue;
                }
                Key::UserAgent => {
                    if groups.last().is_none_or(|group| !group.rules.is_empty()) {
                        groups.push(Group {
                            agents: Vec::with_capacity(1),
                            ..Group::default()
                        });
                        other_record = None;
                    }
                    let index = groups.len() - 1;
                    let group = &mut groups[index];
                    let name: Box<str> =
                        String::from_utf8_lossy(dialect.agent_name(record.value)).into();
                    if !name.is_empty() {
                        let place = (index as u32, group.agents.len() as u32);
                        by_token.entry(Token::new(&name)).or_default().push(place);
                    }
                    group.agents.push(Agent {
                        line: line.number,
                        name,
                    });
                    group.joint = other_record;
                    continue;
                }
            };
            if let Some(group) = groups.last_mut() {
                group.rules.push(Rule {
                    line: line.number,
                    directive,
                    pattern: text.slice_ref(record.value),
                });
            }
        }
        Self {
            dialect,
            groups,
            by_token,
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// In file order.
    pub fn all(&self) -> &[Group] {
        &self.groups
    }

    /// The group whose stretch of the file holds `line`, with its index.
    pub fn at_line(&self, line: u32) -> Option<(usize, &Group)> {
        let index = self
            .groups
            .partition_point(|group| group.first_line() <= line)
            .checked_sub(1)?;
        Some((index, &self.groups[index]))
    }

    /// The groups of the first of `tokens` that any group names.
    pub fn select(&self, tokens: &[Token]) -> Option<Selection<'_>> {
        let (token, places) = tokens
            .iter()
            .find_map(|token| self.by_token.get_key_value(token))?;
        Some(Selection {
            groups: self,
            token,
            places,
        })
    }

    /// One selection for each token in the file, in order of first mention.
    pub fn selections(&self) -> Vec<Selection<'_>> {
        let mut all: Vec<_> = self
            .by_token
            .iter()
            .map(|(token, places)| Selection {
                groups: self,
                token,
                places,
            })
            .collect();
        all.sort_unstable_by_key(|selection| selection.places[0]);
        all
    }
}

impl Group {
    pub fn first_line(&self) -> u32 {
        self.agents[0].line
    }

    /// The last rule's line, or the last User-agent line if there is no rule.
    pub fn last_line(&self) -> u32 {
        self.rules
            .last()
            .map_or(self.agents[self.agents.len() - 1].line, |rule| rule.line)
    }

    /// Normalised once, however many crawlers share the group.
    fn entries(&self, dialect: Dialect) -> &[Arc<Entry>] {
        self.entries.get_or_init(|| {
            self.rules
                .iter()
                .flat_map(|rule| rule.entries(dialect))
                .map(Arc::new)
                .collect()
        })
    }
}

/// Equal for crawlers that follow the same groups of one file, and so have the same rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupsKey(Dialect, Vec<usize>);

/// All the groups that name one token. They merge into one set of rules.
#[derive(Clone, Copy, Debug)]
pub struct Selection<'a> {
    groups: &'a Groups,
    token: &'a Token,
    places: &'a [(u32, u32)],
}

impl<'a> Selection<'a> {
    pub fn token(&self) -> &'a Token {
        self.token
    }

    /// Whether the groups name the crawler, rather than `*`.
    pub fn is_by_name(&self) -> bool {
        !self.token.is_wildcard()
    }

    /// The User-agent lines that name the token. There is at least one.
    pub fn agents(&self) -> impl Iterator<Item = &'a Agent> + use<'a> {
        let groups = self.groups.all();
        self.places
            .iter()
            .map(move |&(group, agent)| &groups[group as usize].agents[agent as usize])
    }

    /// The first User-agent line that names the token.
    pub fn first_agent(&self) -> &'a Agent {
        let (group, agent) = self.places[0];
        &self.groups.all()[group as usize].agents[agent as usize]
    }

    pub fn key(&self) -> GroupsKey {
        GroupsKey(self.groups.dialect, self.group_indexes().collect())
    }

    /// The indexes of the groups, ascending.
    pub fn group_indexes(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.places
            .chunk_by(|a, b| a.0 == b.0)
            .map(|places| places[0].0 as usize)
    }

    pub fn groups(&self) -> impl Iterator<Item = &'a Group> + use<'a> {
        let groups = self.groups.all();
        self.group_indexes().map(move |index| &groups[index])
    }

    /// The lines of each group, up to where the next one starts.
    pub fn stretches(&self) -> impl Iterator<Item = std::ops::Range<u32>> + use<'a> {
        let groups = self.groups.all();
        self.group_indexes().map(move |index| {
            groups[index].first_line()..groups.get(index + 1).map_or(u32::MAX, Group::first_line)
        })
    }

    /// Whether `line` lies in one of the groups.
    pub fn covers(&self, line: u32) -> bool {
        self.groups.at_line(line).is_some_and(|(index, _)| {
            self.places
                .binary_search_by_key(&index, |&(group, _)| group as usize)
                .is_ok()
        })
    }

    /// Every Allow and Disallow line, in file order.
    pub fn rules(self) -> impl Iterator<Item = &'a Rule> {
        self.groups().flat_map(|group| &group.rules)
    }

    /// The number of Allow and Disallow lines.
    pub fn rule_count(&self) -> usize {
        self.groups().map(|group| group.rules.len()).sum()
    }

    /// The rules that match the path and query of a URL.
    pub fn matches(&self, path: &str) -> Matches {
        let dialect = self.groups.dialect;
        let path = dialect.normalise_path(path.as_bytes());
        Matches::new(
            self.rules()
                .filter(|rule| Matches::are_possible(&rule.pattern, &path))
                .cloned(),
            dialect,
            &path,
        )
    }

    /// All the rules, for many questions.
    pub fn rule_set(&self) -> RuleSet {
        let dialect = self.groups.dialect;
        RuleSet::new(
            dialect,
            self.groups()
                .flat_map(|group| group.entries(dialect))
                .cloned(),
        )
    }
}

//! A file sorted into its parts, as a crawler reads it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::model::crawlers::Crawler;
use crate::model::robots::{Agent, Dialect, Groups, Key, Line, Meaning, Robots, Rule, Selection};

/// Merging repeats a shared group for each crawler that has another too. Past this many rules in
/// all, the groups are listed as they stand.
const MOST_MERGED_RULES: usize = 200_000;

/// The crawlers that follow the same groups, and the rules of those groups.
#[derive(Debug, Serialize)]
pub struct Section<'a> {
    pub agents: Vec<&'a str>,
    /// The User-agent lines.
    pub lines: Vec<u32>,
    pub rules: Vec<Rule>,
}

/// A line that is neither a rule nor a sitemap.
#[derive(Debug, Serialize)]
pub struct Other<'a> {
    pub line: u32,
    pub text: Cow<'a, str>,
    pub key: Option<Cow<'a, str>>,
    pub value: Option<Cow<'a, str>>,
}

#[derive(Debug, Serialize)]
pub struct Outline<'a> {
    pub dialect: Dialect,
    pub groups: Vec<Section<'a>>,
    pub merged: bool,
    pub sitemaps: Vec<String>,
    /// Known extensions, such as Crawl-delay.
    pub records: Vec<Other<'a>>,
    /// Lines that the dialect skips.
    pub unknown: Vec<Other<'a>>,
}

impl<'a> Outline<'a> {
    pub fn whole(robots: &'a Robots, dialect: Dialect) -> Self {
        let groups = robots.groups(dialect);
        let merged = merged(groups);
        let as_they_stand = || {
            groups
                .all()
                .iter()
                .map(|group| Section::new(group.agents.iter(), group.rules.clone()))
                .collect()
        };
        let (records, unknown) = others(robots, groups);
        Self {
            dialect,
            merged: merged.is_some(),
            groups: merged.unwrap_or_else(as_they_stand),
            sitemaps: robots.sitemaps(),
            records,
            unknown,
        }
    }

    /// Only what applies to `crawler`, with its rules in order of precedence.
    pub fn for_crawler(robots: &'a Robots, crawler: &Crawler) -> Self {
        let (groups, selection) = (robots.groups(crawler.dialect()), crawler.select(robots));
        let section = selection.map(|selection| {
            let (rules, mut seen) = (selection.rule_set(), HashSet::new());
            let rules = rules
                .entries()
                .iter()
                .map(|entry| &entry.rule)
                .filter(|rule| seen.insert(rule.line));
            Section::new(selection.agents(), rules.cloned().collect())
        });
        let (mut records, _) = others(robots, groups);
        records.retain(|record| {
            groups.at_line(record.line).is_none()
                || selection.is_some_and(|own| own.covers(record.line))
        });
        Self {
            dialect: crawler.dialect(),
            groups: Vec::from_iter(section),
            merged: true,
            sitemaps: robots.sitemaps(),
            records,
            unknown: Vec::new(),
        }
    }
}

impl<'a> Section<'a> {
    fn new(agents: impl Iterator<Item = &'a Agent>, rules: Vec<Rule>) -> Self {
        let (mut names, mut lines): (Vec<_>, Vec<_>) =
            agents.map(|agent| (&*agent.name, agent.line)).unzip();
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.to_ascii_lowercase()));
        lines.sort_unstable();
        Self {
            agents: names,
            lines,
            rules,
        }
    }
}

fn merged(groups: &Groups) -> Option<Vec<Section<'_>>> {
    let (mut alike, mut positions) = (Vec::<Vec<Selection>>::new(), HashMap::new());
    for selection in groups.selections() {
        let position = *positions.entry(selection.key()).or_insert(alike.len());
        alike.resize_with(alike.len().max(position + 1), Vec::new);
        alike[position].push(selection);
    }
    (alike
        .iter()
        .map(|selections| selections[0].rule_count())
        .sum::<usize>()
        <= MOST_MERGED_RULES)
        .then(|| {
            let section = |selections: &Vec<_>| {
                let rules = Selection::rules(selections[0]).cloned().collect();
                Section::new(selections.iter().flat_map(Selection::agents), rules)
            };
            alike.iter().map(section).collect()
        })
}

/// The known extensions, and the lines that are skipped.
fn others<'a>(robots: &'a Robots, groups: &Groups) -> (Vec<Other<'a>>, Vec<Other<'a>>) {
    let (mut records, mut unknown) = (Vec::new(), Vec::new());
    for line in robots.lines() {
        let is_addressed = || {
            groups
                .at_line(line.number)
                .is_some_and(|(_, group)| group.agents.iter().any(|agent| !agent.name.is_empty()))
        };
        match line.meaning() {
            Meaning::Nothing => {}
            Meaning::Extension(..) => records.push(Other::new(&line)),
            Meaning::Standard(record) | Meaning::Lenient(record) if record.key == Key::Sitemap => {}
            _ if line
                .record(groups.dialect())
                .is_some_and(|record| record.key != Key::Other)
                && is_addressed() => {}
            _ => unknown.push(Other::new(&line)),
        }
    }
    (records, unknown)
}

impl<'a> Other<'a> {
    fn new(line: &Line<'a>) -> Self {
        let record = line.record(Dialect::Rfc);
        let (key, value) = record
            .map(|record| {
                (
                    String::from_utf8_lossy(record.name),
                    String::from_utf8_lossy(record.value),
                )
            })
            .unzip();
        Self {
            line: line.number,
            text: String::from_utf8_lossy(&line.bytes[line.content_span()]),
            key,
            value,
        }
    }
}

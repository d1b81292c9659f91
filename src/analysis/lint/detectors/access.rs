//! What search crawlers can and cannot reach.

use std::collections::{BTreeMap, HashSet};

use crate::analysis::lint::Severity::Warning;
use crate::analysis::lint::{Detector, Example, Hit, Lint, Subject};
use crate::model::crawlers::MAJOR_CRAWLERS;
use crate::model::crawlers::{Crawler, KnownCrawler, Obeys};
use crate::model::robots::{Directive, Entry, NormalisedPath, Pattern, Verdict};
use crate::model::witness::{self, Budget, Exhausted, SearchableRules, Witness};

pub const BLOCKS_EVERYTHING: Lint = Lint {
    code: "blocks-everything",
    severity: Warning,
    summary: "a home page, or all but the home page, that is blocked for Googlebot or Bingbot",
    explanation: "The site will fade from search. This is often a staging file that went live.",
    fix: "delete or narrow the rule, unless the site is meant to stay out of search",
    detector: Detector::File(blocks_everything),
};

fn blocks_everything(subject: &Subject) -> Vec<Hit> {
    let mut by_line = BTreeMap::<(u32, &str), Vec<Crawler>>::new();
    for crawler in MAJOR_CRAWLERS.map(|name| subject.crawler(name)) {
        let blocking = |path| {
            let matches = crawler.matches(subject.robots, path);
            matches
                .winner()
                .filter(|rule| rule.directive == Directive::Disallow)
                .map(|rule| (rule.line, path))
        };
        let all_else = || blocking("/page").filter(|_| opens_only_the_home_page(subject, &crawler));
        if let Some(place) = blocking("/").or_else(all_else) {
            by_line.entry(place).or_default().push(crawler);
        }
    }
    let hit = |((line, path), crawlers): ((u32, &str), Vec<Crawler>)| {
        let names = crawlers
            .iter()
            .map(Crawler::name)
            .collect::<Vec<_>>()
            .join(" and ");
        let (agent, dialect) = (crawlers[0].name().to_owned(), crawlers[0].dialect());
        let example = Example {
            path: path.to_owned(),
            agent,
            dialect,
            verdict: Verdict::Blocked,
            line: Some(line),
        };
        let what = if path == "/" {
            "the home page"
        } else {
            "everything but the home page"
        };
        Hit::new(line, format!("this rule blocks {what} for {names}")).showing(example)
    };
    by_line.into_iter().map(hit).collect()
}

fn opens_only_the_home_page(subject: &Subject, crawler: &Crawler) -> bool {
    let other_page = subject.search(|budget| {
        let (rules, every_path) = (
            subject.searchable(crawler, budget)?,
            Pattern::normalised("/", false),
        );
        let rivals = rules.rivals(&every_path, Directive::Allow, |_| true, budget)?;
        Ok(witness::search(
            &every_path,
            &rivals,
            crawler.dialect(),
            budget,
            |path, budget| {
                let is_home =
                    **path == *b"/" || path.starts_with(b"/?") || path.starts_with(b"/index.");
                Ok(!is_home && rules.verdict(path, budget)? == Verdict::Allowed)
            },
        ))
    });
    other_page == Some(Witness::None)
}

pub const GROUP_DROPS_WILDCARD_RULES: Lint = Lint {
    code: "group-drops-wildcard-rules",
    severity: Warning,
    summary: "a search or AI crawler's own group that reopens what * blocks",
    explanation: "A crawler with a group of its own ignores the * group altogether. Paths that the group \
                  allows by name are taken as meant, and so is a file whose * group blocks the whole site.",
    fix: "repeat the * rules in this group, or delete the group",
    detector: Detector::Thorough(group_drops_wildcard_rules),
};

fn group_drops_wildcard_rules(subject: &Subject) -> Vec<Hit> {
    let (mut seen, mut hits) = (HashSet::new(), Vec::new());
    let reads_pages = |known: &&KnownCrawler| {
        (known.is_in("search") || known.is_in("ai")) && known.obeys != Obeys::No
    };
    for known in KnownCrawler::all()
        .filter(reads_pages)
        .filter(|known| !known.skips_wildcard && !known.control_token)
    {
        let crawler = subject.crawler(known.name);
        let Some(own) = crawler
            .select(subject.robots)
            .filter(|own| own.is_by_name())
        else {
            continue;
        };
        if !seen.insert(Vec::from_iter(own.stretches())) {
            continue;
        }
        let dropped = subject.search(|budget| {
            let wildcard =
                subject.searchable(&Crawler::named("*", Some(crawler.dialect())), budget)?;
            let own = subject.searchable(&crawler, budget)?;
            let mut dropped = dropped_rules(&wildcard, &own, budget)?;
            let count = dropped.len();
            Ok(dropped
                .pop_first()
                .map(|(line, path)| (line, count, Example::new(path, known.name, &own))))
        });
        hits.extend(dropped.flatten().map(|(line, count, example)| {
            let others = if count > 1 {
                format!(" and {} more", count - 1)
            } else {
                String::new()
            };
            let message = format!(
                "{} reads only this group, so it ignores line {line}{others} of the * group",
                known.name
            );
            Hit::new(own.first_agent().line, message).showing(example)
        }));
    }
    hits
}

/// The lines of the `*` group that would block a path if `own` repeated them, each with that path.
fn dropped_rules(
    wildcard: &SearchableRules,
    own: &SearchableRules,
    budget: &mut Budget,
) -> Result<BTreeMap<u32, String>, Exhausted> {
    let mut dropped = BTreeMap::new();
    let any_path = witness::cover(wildcard, &Pattern::normalised("/", false), |_| true, budget)?;
    if any_path.is_some_and(|rank| wildcard.entry(rank).rule.directive == Directive::Disallow) {
        return Ok(dropped);
    }
    for (rank, entry) in disallows(wildcard) {
        let is_reopened = |path: &NormalisedPath, budget: &mut _| {
            let winner = own.winner(path, budget)?.map(|rank| own.entry(rank));
            let is_open = winner.is_none_or(|own| {
                own.rule.directive == Directive::Allow && own.octets < entry.octets
            });
            Ok(is_open && wildcard.winner(path, budget)? == Some(rank))
        };
        if let Witness::Found(path) = witness::search(
            &entry.pattern,
            &[],
            own.rules().dialect(),
            budget,
            is_reopened,
        ) {
            dropped.insert(entry.rule.line, path);
        }
        budget.spend(1)?;
    }
    Ok(dropped)
}

pub(super) fn disallows(searchable: &SearchableRules) -> impl Iterator<Item = (usize, &Entry)> {
    searchable
        .rules()
        .entries()
        .iter()
        .map(|entry| &**entry)
        .enumerate()
        .filter(|(_, entry)| entry.rule.directive == Directive::Disallow)
}

//! Names that do not address the crawler that was meant.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::quoted;
use crate::analysis::lint::Severity::Warning;
use crate::analysis::lint::{Detector, Example, Hit, Lint, Subject};
use crate::model::crawlers::{KnownCrawler, Purpose, name_in};
use crate::model::robots::{Agent, Dialect, Directive, Key, NormalisedPath, Pattern, Verdict};
use crate::model::witness::{self, Witness};

fn agents<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a Agent> + use<'a> {
    subject
        .robots
        .groups(Dialect::Rfc)
        .all()
        .iter()
        .flat_map(|group| &group.agents)
}

pub const RETIRED_CRAWLER: Lint = Lint {
    code: "retired-crawler",
    severity: Warning,
    summary: "a retired name that is blocked while its successor is not",
    explanation: "The operator now crawls under another name, and does not document that rules for the old one still count.",
    fix: "name the successor too, if it is meant to be blocked",
    detector: Detector::Thorough(retired_crawler),
};

fn retired_crawler(subject: &Subject) -> Vec<Hit> {
    let mut seen = HashSet::new();
    let hit = |agent: &Agent| {
        let old =
            KnownCrawler::named(&agent.name).filter(|old| old.retired && seen.insert(old.name))?;
        let new = subject.crawler(old.replaced_by?);
        // Groups for old search crawlers, and a successor's own group, differ in small ways by design.
        let is_named = new
            .select(subject.robots)
            .is_some_and(|own| own.is_by_name());
        let paths = Pattern::normalised("/", is_named || old.purpose == Purpose::Search);
        let example = subject.search(|budget| {
            let (before, now) = (
                subject.searchable(&subject.crawler(old.name), budget)?,
                subject.searchable(&new, budget)?,
            );
            let rivals = before.rivals(&paths, Directive::Disallow, |_| true, budget)?;
            let gets_in = |path: &NormalisedPath, budget: &mut _| {
                Ok(before.verdict(path, budget)? == Verdict::Blocked
                    && now.verdict(path, budget)? == Verdict::Allowed)
            };
            Ok(
                match witness::search(&paths, &rivals, new.dialect(), budget, gets_in) {
                    Witness::Found(path) => Some(Example::new(path, new.name(), &now)),
                    _ => None,
                },
            )
        })??;
        let message = format!(
            "{} is retired, and its successor {} is not blocked",
            old.name,
            new.name()
        );
        Some(Hit::new(agent.line, message).showing(example))
    };
    agents(subject).filter_map(hit).collect()
}

pub const HEADER_AS_NAME: Lint = Lint {
    code: "header-as-name",
    severity: Warning,
    summary: "a whole User-Agent header where a name belongs",
    explanation: "Crawlers look for their short name, such as Googlebot. This line is read as \"Mozilla\", which is nobody's.",
    fix: "write the crawler's name alone",
    detector: Detector::Line(|line, meaning| {
        let record = meaning
            .effective()
            .filter(|record| record.key == Key::UserAgent)?;
        let value = record.value.strip_prefix(b"\"").unwrap_or(record.value);
        let (start, rest) = value.split_at_checked("Mozilla/".len())?;
        if !start.eq_ignore_ascii_case(b"Mozilla/") || !rest.contains(&b'(') {
            return None;
        }
        let header = String::from_utf8_lossy(value);
        let message = match name_in(&header) {
            "*" => "a browser's header addresses no crawler".to_owned(),
            name => format!(
                "a whole header addresses no crawler; {} was probably meant",
                quoted(name.as_bytes())
            ),
        };
        let hit = Hit::new(line.number, message).at(record.value_span.clone());
        Some(match KnownCrawler::named(name_in(&header)) {
            Some(known) => hit.meaning(record.value_span.clone(), known.name),
            None => hit,
        })
    }),
};

pub const MISSPELT_CRAWLER: Lint = Lint {
    code: "misspelt-crawler",
    severity: Warning,
    summary: "a near miss of a known crawler's name",
    explanation: "Names must match whole, so the crawler skips this group and follows another, or none.",
    fix: "correct the name",
    detector: Detector::Thorough(misspelt_crawler),
};

/// Shorter names are one slip away from too many real ones.
const SHORTEST_WITH_A_WRONG_LETTER: usize = 9;

fn letters(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The crawler whose name this is but for punctuation, two swapped letters, or one slip in a long name.
fn meant_by(name: &str) -> Option<&'static KnownCrawler> {
    static BY_LETTERS: LazyLock<HashMap<String, &KnownCrawler>> = LazyLock::new(|| {
        KnownCrawler::all()
            .map(|known| (letters(known.name), known))
            .collect()
    });
    let written = letters(name);
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort_unstable();
        bytes
    };
    let is_slip = |right: &str| {
        right.len().abs_diff(written.len()) <= 1
            && right.as_bytes().first() == written.as_bytes().first()
            && strsim::osa_distance(right, &written) == 1
            // Another digit is another version or product.
            && right.trim_end_matches(char::is_numeric) != written.trim_end_matches(char::is_numeric)
            && (right.len() >= SHORTEST_WITH_A_WRONG_LETTER || right.len() > 4 && sorted(right) == sorted(&written))
    };
    let slipped = || {
        BY_LETTERS
            .iter()
            .filter(|(right, _)| is_slip(right))
            .map(|(_, known)| known)
            .min_by_key(|known| known.name)
    };
    // Operators tell their products apart by a short suffix, as in SemrushBot-BA.
    let has_suffix = name
        .rsplit_once('-')
        .is_some_and(|(_, suffix)| suffix.len() <= 3);
    BY_LETTERS
        .get(&written)
        .or_else(|| slipped().filter(|_| !has_suffix))
        .copied()
        .filter(|known| known.is_established())
}

fn misspelt_crawler(subject: &Subject) -> Vec<Hit> {
    let lines = std::cell::LazyCell::new(|| Vec::from_iter(subject.robots.lines()));
    let in_file: HashSet<_> = agents(subject)
        .map(|agent| agent.name.to_ascii_lowercase())
        .collect();
    let hit = |agent: &Agent| {
        let meant = Some(&*agent.name)
            .filter(|name| KnownCrawler::called(name).is_none())
            .and_then(meant_by)?;
        // Google reads `Googlebot!` as its own name.
        let follows_line = subject
            .crawler(meant.name)
            .select(subject.robots)
            .is_some_and(|own| {
                own.covers(agent.line)
                    && own.is_by_name()
                    && own.token().as_str().eq_ignore_ascii_case(meant.name)
            });
        let message = || {
            format!(
                "no known crawler is named {}; {} was probably meant",
                quoted(agent.name.as_bytes()),
                meant.name
            )
        };
        (!follows_line && !in_file.contains(&meant.name.to_ascii_lowercase())).then(|| {
            let span = lines[agent.line as usize - 1]
                .record(Dialect::Rfc)
                .map(|record| record.value_span)
                .unwrap_or_default();
            Hit::new(agent.line, message())
                .at(span.clone())
                .meaning(span, meant.name)
        })
    };
    agents(subject).filter_map(hit).collect()
}

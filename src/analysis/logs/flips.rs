//! The real requests of crawlers that a new file would give another verdict.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::audit::RuleCount;
use super::rules::SharedFile;
use super::scan::Tally;
use super::{LineCounts, LogError, LogSet};
use crate::analysis::diff::{Flip, FlipCause};
use crate::io::logs::LogRequest;
use crate::model::crawlers::Crawler;
use crate::model::robots::{CrawlerRules, Robots, Verdict};
use crate::model::urls::ResolvedUrl;

/// One crawler's requests that one rule flips.
pub struct LogFlip {
    pub agent: String,
    pub verdict: Verdict,
    /// Whether the rule is the old file's, as none of the new one matches.
    pub is_by_removal: bool,
    pub count: RuleCount,
}

pub struct LogFlips {
    pub counts: LineCounts,
    /// The requests of crawlers.
    pub checked: usize,
    /// The most requests first.
    pub flips: Vec<LogFlip>,
}

struct Flipper {
    crawler: Arc<Crawler>,
    rule_sets: [CrawlerRules; 2],
    checked: usize,
    flips: FxHashMap<FlipCause, RuleCount>,
}

impl Tally for Flipper {
    fn add(&mut self, _: &LogRequest, url: &ResolvedUrl, _: &mut Vec<u8>) {
        let path = url.path_in(self.crawler.dialect());
        self.checked += 1;
        if let Some(flip) =
            Flip::between(self.rule_sets.each_ref().map(|rules| rules.ruling(&path)))
        {
            self.flips
                .entry(flip.cause())
                .or_insert_with(|| RuleCount::new(flip.rule(), url.path))
                .add(1, url.path);
        }
    }

    fn merge(&mut self, other: Self) {
        self.checked += other.checked;
        for (key, count) in other.flips {
            count.add_to(self.flips.entry(key));
        }
    }
}

impl LogFlips {
    pub fn new(logs: &LogSet, files: [&Robots; 2]) -> Result<Self, LogError> {
        let files = files.map(SharedFile::new);
        let start = |crawler: Arc<Crawler>| Flipper {
            rule_sets: files.each_ref().map(|file| file.rules_for(&crawler)),
            crawler,
            checked: 0,
            flips: FxHashMap::default(),
        };
        let (counts, flippers) = logs.scan(start, None)?;
        let checked = flippers.iter().map(|flipper| flipper.checked).sum();
        let each = flippers
            .into_iter()
            .flat_map(|Flipper { crawler, flips, .. }| {
                flips.into_iter().map(move |(cause, count)| LogFlip {
                    agent: crawler.name().to_owned(),
                    verdict: cause.verdict,
                    is_by_removal: cause.is_by_removal,
                    count,
                })
            });
        let mut flips: Vec<_> = each.collect();
        flips.sort_by_cached_key(|flip| {
            (
                std::cmp::Reverse(flip.count.requests),
                flip.agent.clone(),
                flip.count.rule.line,
                flip.is_by_removal,
            )
        });
        Ok(Self {
            counts,
            checked,
            flips,
        })
    }

    pub fn flipped(&self) -> usize {
        self.flips.iter().map(|flip| flip.count.requests).sum()
    }
}

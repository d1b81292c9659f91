//! Each crawler's requests, and those that the rules disallowed.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::CrawlerRanges;
use super::scan::{Tally, TimeSpan};
use super::{LineCounts, LogError, LogSet, Timeline};
use crate::io::logs::{AddressRanges, LogRequest};
use crate::model::crawlers::{Crawler, Obeys};
use crate::model::robots::{CrawlerRules, ROBOTS_PATH, Rule, Verdict};
use crate::model::urls::{ResolvedUrl, excerpt};

/// One request that was disallowed.
pub struct Violation<'a> {
    pub crawler: &'a Crawler,
    pub request: &'a LogRequest<'a>,
    pub path: &'a [u8],
    pub rule: &'a Rule,
    pub is_assumed: bool,
    /// None if the crawler's ranges are not known.
    pub is_verified: Option<bool>,
}

/// Renders a violation. Workers call it, so that rendering runs in parallel too.
pub type ViolationRow<'a> = &'a (dyn Fn(&mut Vec<u8>, &Violation) + Sync);

pub struct AuditOptions<'a> {
    pub timeline: &'a Timeline,
    pub ranges: &'a CrawlerRanges,
    pub row: Option<ViolationRow<'a>>,
}

/// The requests that one rule disallowed.
#[derive(Clone, Debug)]
pub struct RuleCount {
    pub rule: Rule,
    pub requests: usize,
    /// The shortest, so that it does not depend on which thread read what.
    pub example: Vec<u8>,
}

impl RuleCount {
    pub(super) fn new(rule: &Rule, path: &[u8]) -> Self {
        Self {
            rule: rule.clone(),
            requests: 0,
            example: path.to_vec(),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, requests: usize, path: &[u8]) {
        self.requests += requests;
        if (path.len(), path) < (self.example.len(), &self.example) {
            path.clone_into(&mut self.example);
        }
    }

    pub(super) fn add_to<K>(self, sum: Entry<K, Self>) {
        sum.and_modify(|sum| sum.add(self.requests, &self.example))
            .or_insert(self);
    }

    pub fn example(&self) -> String {
        excerpt(&String::from_utf8_lossy(&self.example))
    }
}

/// What came from a crawler's published ranges.
#[derive(Clone, Copy, Default)]
pub struct Verified {
    pub requests: usize,
    pub disallowed: usize,
}

pub struct CrawlerAudit {
    pub crawler: Arc<Crawler>,
    pub requests: usize,
    pub disallowed: usize,
    /// Those of the disallowed that a version which stands in has judged.
    pub assumed: usize,
    /// None if its ranges are not known.
    pub verified: Option<Verified>,
    pub seen: TimeSpan,
    /// Its requests for the file itself, by status.
    pub robots_txt: BTreeMap<u16, usize>,
    /// The most requests first.
    pub rules: Vec<RuleCount>,
}

impl CrawlerAudit {
    pub fn claims_to_obey(&self) -> bool {
        self.crawler
            .known()
            .is_some_and(|known| known.obeys == Obeys::Yes)
    }
}

struct Auditor<'a> {
    audit: CrawlerAudit,
    options: &'a AuditOptions<'a>,
    ranges: Option<&'a AddressRanges>,
    /// By file.
    rule_sets: FxHashMap<usize, CrawlerRules>,
    /// By file and line.
    rules: FxHashMap<(usize, u32), RuleCount>,
}

impl Tally for Auditor<'_> {
    #[inline]
    fn add(&mut self, request: &LogRequest, url: &ResolvedUrl, output: &mut Vec<u8>) {
        let Self {
            audit,
            options,
            ranges,
            rule_sets,
            rules,
        } = self;
        let is_verified = ranges.map(|ranges| {
            request
                .address()
                .is_some_and(|address| ranges.contains(address))
        });
        let mut verified = audit
            .verified
            .as_mut()
            .filter(|_| is_verified == Some(true));
        verified
            .iter_mut()
            .for_each(|verified| verified.requests += 1);
        audit.requests += 1;
        audit.seen.add(request.time);
        if url.path == ROBOTS_PATH {
            *audit
                .robots_txt
                .entry(request.status().unwrap_or(0))
                .or_default() += 1;
        }
        let path = url.path_in(audit.crawler.dialect());
        let mut files = options.timeline.files_at(request.time).peekable();
        while let Some(file) = files.next() {
            let rule_set = rule_sets
                .entry(file)
                .or_insert_with(|| options.timeline.files[file].rules_for(&audit.crawler));
            let Some(ruling) = rule_set
                .ruling(&path)
                .filter(|ruling| ruling.verdict == Verdict::Blocked)
            else {
                return;
            };
            if files.peek().is_none() {
                let is_assumed = options.timeline.is_assumed(request.time);
                verified
                    .iter_mut()
                    .for_each(|verified| verified.disallowed += 1);
                audit.disallowed += 1;
                audit.assumed += usize::from(is_assumed);
                rules
                    .entry((file, ruling.line))
                    .or_insert_with(|| RuleCount::new(ruling.rule, url.path))
                    .add(1, url.path);
                if let Some(row) = options.row {
                    row(
                        output,
                        &Violation {
                            crawler: &audit.crawler,
                            request,
                            path: url.path,
                            rule: ruling.rule,
                            is_assumed,
                            is_verified,
                        },
                    );
                }
            }
        }
    }

    fn merge(&mut self, other: Self) {
        let (ours, theirs) = (&mut self.audit, other.audit);
        ours.requests += theirs.requests;
        ours.disallowed += theirs.disallowed;
        ours.assumed += theirs.assumed;
        ours.verified = ours.verified.zip(theirs.verified).map(|(a, b)| Verified {
            requests: a.requests + b.requests,
            disallowed: a.disallowed + b.disallowed,
        });
        ours.seen.join(theirs.seen);
        for (status, count) in theirs.robots_txt {
            *ours.robots_txt.entry(status).or_default() += count;
        }
        ours.rules.extend(other.rules.into_values());
    }
}

/// One count for each distinct rule, the most requests first.
pub(super) fn ranked(counts: impl IntoIterator<Item = RuleCount>) -> Vec<RuleCount> {
    let mut by_rule = HashMap::<Rule, RuleCount>::new();
    for count in counts {
        let sum = by_rule.entry(count.rule.clone());
        count.add_to(sum);
    }
    let mut ranked: Vec<_> = by_rule.into_values().collect();
    ranked.sort_by_key(|count| {
        (
            std::cmp::Reverse(count.requests),
            count.rule.line,
            count.rule.pattern.clone(),
        )
    });
    ranked
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AuditResult {
    Obeyed,
    Disobeyed,
    RulesUnknown,
    LogUnreadable,
    /// There are offenders, but only by a version that stands in.
    AllAssumed,
}

pub struct Audit {
    pub counts: LineCounts,
    /// Those with the most disallowed requests first.
    pub known: Vec<CrawlerAudit>,
    pub unknown: Vec<CrawlerAudit>,
    /// Whether the user named the crawlers, so that all of them are held to the rules.
    is_narrowed: bool,
    is_file_undetermined: bool,
}

impl Audit {
    /// `rows` gets whatever the options' `row` renders.
    pub fn new(
        logs: &LogSet,
        options: &AuditOptions,
        rows: Option<&mut dyn Write>,
    ) -> Result<Self, LogError> {
        let start = |crawler: Arc<Crawler>| {
            let ranges = options.ranges.of(crawler.name());
            let (seen, robots_txt, rules) = Default::default();
            let audit = CrawlerAudit {
                crawler,
                requests: 0,
                disallowed: 0,
                assumed: 0,
                verified: ranges.map(|_| Verified::default()),
                seen,
                robots_txt,
                rules,
            };
            Auditor {
                audit,
                options,
                ranges,
                rule_sets: FxHashMap::default(),
                rules: FxHashMap::default(),
            }
        };
        let (counts, auditors) = logs.scan(start, rows)?;
        let finish = |Auditor { audit, rules, .. }| CrawlerAudit {
            rules: ranked(audit.rules.into_iter().chain(rules.into_values())),
            ..audit
        };
        let mut all: Vec<_> = auditors.into_iter().map(finish).collect();
        all.sort_by_cached_key(|audit| {
            (
                std::cmp::Reverse((audit.disallowed, audit.requests)),
                audit.crawler.name().to_owned(),
            )
        });
        let (known, unknown) = all
            .into_iter()
            .partition(|audit| audit.crawler.known().is_some());
        Ok(Self {
            counts,
            known,
            unknown,
            is_file_undetermined: options.timeline.is_undetermined,
            is_narrowed: !logs.crawlers.is_empty(),
        })
    }

    /// The crawlers that are held to the rules, and made a disallowed request.
    pub fn offenders(&self) -> Vec<&CrawlerAudit> {
        self.known
            .iter()
            .chain(&self.unknown)
            .filter(|audit| audit.disallowed > 0 && (self.is_narrowed || audit.claims_to_obey()))
            .collect()
    }

    pub fn result(&self) -> AuditResult {
        match &self.offenders()[..] {
            _ if self.is_file_undetermined => AuditResult::RulesUnknown,
            _ if self.counts.is_incomplete() => AuditResult::LogUnreadable,
            [] => AuditResult::Obeyed,
            all if all.iter().all(|audit| audit.assumed == audit.disallowed) => {
                AuditResult::AllAssumed
            }
            _ => AuditResult::Disobeyed,
        }
    }
}

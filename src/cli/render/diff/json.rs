//! A diff as JSON. The URLs that flip are written as they are found.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::Comparison;
use crate::analysis::diff::{Audience, Change, Diff, RecordChange, Side, Sitemaps, UrlScan};
use crate::analysis::logs::{LineCounts, LogFlips};
use crate::cli::render::json;
use crate::cli::render::layout::grouped;
use crate::io::source::Location;
use crate::model::robots::{Rule, Verdict};
use crate::model::witness::Proof;

#[derive(Serialize)]
pub struct DiffJson<'a> {
    equivalent: Proof,
    changes: Vec<ChangeJson<'a>>,
    undecided: &'a [String],
    /// Crawlers that may have changes besides those listed.
    partial: Vec<&'a String>,
    sitemaps: &'a Sitemaps,
    records: &'a [RecordChange],
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    agents: &'a [String],
    path: &'a str,
    old: &'a Side,
    new: &'a Side,
}

impl<'a> From<&'a Diff> for DiffJson<'a> {
    fn from(diff: &'a Diff) -> Self {
        let changes = diff.audiences.iter().flat_map(
            |Audience {
                 agents, changes, ..
             }| {
                changes
                    .iter()
                    .map(move |Change { path, old, new }| ChangeJson {
                        agents,
                        path,
                        old,
                        new,
                    })
            },
        );
        let partial = diff
            .audiences
            .iter()
            .filter(|audience| audience.is_partial)
            .flat_map(|audience| &audience.agents);
        Self {
            equivalent: diff.equivalence(),
            changes: changes.collect(),
            undecided: &diff.undecided,
            partial: partial.collect(),
            sitemaps: &diff.sitemaps,
            records: &diff.records,
        }
    }
}

#[derive(Serialize)]
struct FlipJson<'a> {
    url: &'a str,
    agents: Vec<&'a str>,
    old: Side,
    new: Side,
}

struct FlipsJson<'a>(&'a UrlScan<'a>);

impl Serialize for FlipsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        self.0.run(|flipped| {
            let url = flipped.url.shown.concat();
            grouped(flipped.flips, |(flip, _)| (flip.old, flip.new))
                .into_iter()
                .try_for_each(|((old, new), alike)| {
                    let agents = alike
                        .iter()
                        .flat_map(|(_, agents)| *agents)
                        .copied()
                        .collect();
                    list.serialize_element(&FlipJson {
                        url: &String::from_utf8_lossy(&url),
                        agents,
                        old: Side::of(old),
                        new: Side::of(new),
                    })
                })
        })?;
        list.end()
    }
}

struct UrlsJson<'a>(&'a UrlScan<'a>);

impl Serialize for UrlsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("flips", &FlipsJson(self.0))?;
        let count = self.0.count();
        map.serialize_entry("checked", &count.checked)?;
        map.serialize_entry("flipped", &count.flipped)?;
        map.serialize_entry(
            "left_out",
            &BTreeMap::from_iter(
                count
                    .left_out
                    .iter()
                    .map(|(origin, urls)| (origin.as_str(), urls)),
            ),
        )?;
        map.end()
    }
}

#[derive(Serialize)]
struct LogsJson<'a> {
    #[serde(flatten)]
    counts: &'a LineCounts,
    checked: usize,
    flipped: usize,
    flips: Vec<LogFlipJson<'a>>,
}

#[derive(Serialize)]
struct LogFlipJson<'a> {
    agent: &'a str,
    verdict: Verdict,
    /// The new rule, or the old one that is gone.
    rule: &'a Rule,
    removed: bool,
    requests: usize,
    example: std::borrow::Cow<'a, str>,
}

impl<'a> From<&'a LogFlips> for LogsJson<'a> {
    fn from(logs: &'a LogFlips) -> Self {
        let flips = logs.flips.iter().map(|flip| LogFlipJson {
            agent: &flip.agent,
            verdict: flip.verdict,
            rule: &flip.count.rule,
            removed: flip.is_by_removal,
            requests: flip.count.requests,
            example: String::from_utf8_lossy(&flip.count.example),
        });
        Self {
            counts: &logs.counts,
            checked: logs.checked,
            flipped: logs.flipped(),
            flips: flips.collect(),
        }
    }
}

pub fn write(out: &mut impl Write, comparison: &Comparison) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        old: &'a Location,
        new: &'a Location,
        #[serde(flatten)]
        diff: DiffJson<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        urls: Option<UrlsJson<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        logs: Option<LogsJson<'a>>,
    }
    let [old, new] = comparison.sources.map(|retrieval| &retrieval.source);
    json::write_line(
        out,
        &Document {
            old,
            new,
            diff: comparison.diff.into(),
            urls: comparison.urls.map(UrlsJson),
            logs: comparison.logs.map(LogsJson::from),
        },
    )
}

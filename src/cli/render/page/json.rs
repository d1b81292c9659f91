//! A page's audit as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::analysis::check::Note;
use crate::analysis::page::{Judged, PageAudit, PageResult};
use crate::cli::render::advice::{self, Advice};
use crate::cli::render::json;
use crate::io::page::ResourceKind;
use crate::model::indexing::PageDirective;
use crate::model::robots::{Rule, Usage, Verdict};

#[derive(Serialize)]
struct JudgedJson<'a> {
    verdict: Verdict,
    rule: Option<&'a Rule>,
}

impl<'a> From<&'a Judged> for JudgedJson<'a> {
    fn from(Judged { decision, .. }: &'a Judged) -> Self {
        Self {
            verdict: decision.verdict,
            rule: decision.rule.as_ref(),
        }
    }
}

#[derive(Serialize)]
struct HopJson<'a> {
    url: &'a str,
    status: Option<u16>,
    #[serde(flatten)]
    judged: JudgedJson<'a>,
}

#[derive(Serialize)]
struct ResourceJson<'a> {
    url: &'a str,
    kind: ResourceKind,
    #[serde(flatten)]
    judged: JudgedJson<'a>,
}

#[derive(Serialize)]
struct PageJson<'a> {
    url: &'a str,
    agent: &'a str,
    final_url: &'a str,
    crawlable: Option<bool>,
    indexable: Option<bool>,
    hops: Vec<HopJson<'a>>,
    directives: &'a [PageDirective],
    canonical: Option<&'a str>,
    resources: Vec<ResourceJson<'a>>,
    usage: &'a Usage,
    notes: Vec<Note>,
    /// Why no whole page was read.
    error: Option<String>,
}

pub fn write(out: &mut impl Write, audit: &PageAudit) -> io::Result<()> {
    let (crawlable, indexable) = match audit.result() {
        PageResult::Blocked(_) => (Some(false), None),
        PageResult::RulesUnknown(_) => (None, None),
        PageResult::PageUnknown(_) | PageResult::Garbled(_) => (Some(true), None),
        PageResult::Forbidden(_) | PageResult::NoPage(_) => (Some(true), Some(false)),
        PageResult::Indexable => (Some(true), Some(true)),
    };
    let walk = &audit.walk;
    let (hops, resources) = (
        walk.hops.iter().zip(&audit.hops),
        walk.contents.resources.iter().zip(&audit.resources),
    );
    json::write_line(
        out,
        &PageJson {
            url: walk.hops[0].url.as_str(),
            agent: audit.crawler.name(),
            final_url: walk.last().url.as_str(),
            crawlable,
            indexable,
            hops: hops
                .map(|(hop, judged)| HopJson {
                    url: hop.url.as_str(),
                    status: hop.status,
                    judged: judged.into(),
                })
                .collect(),
            directives: &audit.directives,
            canonical: walk.contents.canonical.as_ref().map(|url| url.as_str()),
            resources: resources
                .map(|(resource, judged)| ResourceJson {
                    url: resource.url.as_str(),
                    kind: resource.kind,
                    judged: judged.into(),
                })
                .collect(),
            usage: &audit.usage,
            notes: audit.notes().iter().map(advice::note).collect(),
            error: walk.shortfall.as_ref().map(Advice::advised),
        },
    )
}

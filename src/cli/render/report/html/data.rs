//! The data that the page's script reads: each origin's versions, and each distinct body once.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::super::{alerts, in_effect};
use crate::analysis::lint::{Findings, Severity};
use crate::analysis::report::{OriginState, RecentVersions, VersionChange, VersionReview};
use crate::cli::render::advice::Advice;
use crate::io::store::{Store, Version};
use crate::model::robots::Dialect;

/// The findings of one version that the page holds, errors first.
const MOST_FINDINGS: usize = 20_000;

#[derive(Serialize)]
struct OriginData<'a> {
    url: &'a str,
    in_effect: String,
    /// Newest first.
    versions: Vec<VersionData>,
    /// Recent versions that are left out.
    older: usize,
}

#[derive(Serialize)]
struct VersionData {
    #[serde(flatten)]
    version: Version,
    is_last_good: bool,
    cause: Option<String>,
    changes: Vec<String>,
    /// The ids of the elements that hold these.
    body: Option<String>,
    findings: String,
}

#[derive(Serialize)]
struct FindingsData<'a> {
    /// Each one's line, code and message.
    list: Vec<(u32, &'static str, &'a str)>,
    /// Each code's severity, explanation and fix.
    codes: std::collections::BTreeMap<&'static str, (Severity, &'static str, &'static str)>,
    left_out: usize,
}

pub struct Writer<'a> {
    store: &'a Store,
    dialect: Option<Dialect>,
    now: Timestamp,
    /// The number of each element so far, by the digest of its text.
    written: HashMap<Vec<u8>, usize>,
}

impl<'a> Writer<'a> {
    pub fn new(store: &'a Store, dialect: Option<Dialect>, now: Timestamp) -> Self {
        Self {
            store,
            dialect,
            now,
            written: HashMap::new(),
        }
    }

    pub fn origin(&mut self, out: &mut impl Write, index: usize, row: &OriginState) -> Result<()> {
        let RecentVersions {
            versions,
            older,
            last_good,
        } = row.recent_versions(self.store, self.now)?;
        let mut data = OriginData {
            url: row.origin.robots_url().as_str(),
            in_effect: in_effect(row),
            versions: Vec::new(),
            older,
        };
        for version in versions {
            let (store, dialect) = (self.store, self.dialect);
            let write = |review: VersionReview| {
                let body = review.retrieval.contents().map(|contents| {
                    self.once(out, &BASE64_STANDARD.encode(contents.robots.bytes()))
                });
                anyhow::Ok(VersionData {
                    is_last_good: Some(version.number) == last_good,
                    cause: review.retrieval.explanation().map(|why| why.advised()),
                    changes: review.change.map(sentences).unwrap_or_default(),
                    body: body.transpose()?,
                    findings: self.once(out, &json(&findings_data(&review.findings))?)?,
                    version: version.clone().as_of(self.now),
                })
            };
            data.versions
                .push(row.review(store, &version, dialect, write)??);
        }
        element(out, &format!("origin-{index}"), &json(&data)?)
    }

    /// Writes an element unless an equal one is there, and returns its id.
    fn once(&mut self, out: &mut impl Write, text: &str) -> Result<String> {
        let fresh = self.written.len();
        let number = *self
            .written
            .entry(Sha256::digest(text).to_vec())
            .or_insert(fresh);
        let id = format!("data-{number}");
        if number == fresh {
            element(out, &id, text)?;
        }
        Ok(id)
    }
}

fn sentences(change: &VersionChange) -> Vec<String> {
    match &change.access {
        _ if change.matters() => alerts::summary(change),
        Some((baseline, _)) => vec![format!("The same rules as version {baseline}")],
        None => Vec::new(),
    }
}

fn findings_data<'a>(findings: &'a Findings) -> FindingsData<'a> {
    let mut grave: Vec<_> = findings
        .all
        .iter()
        .filter(|finding| finding.lint.severity != Severity::Note)
        .collect();
    grave.sort_by_key(|finding| finding.lint.severity);
    let left_out = grave.split_off(MOST_FINDINGS.min(grave.len())).len();
    grave.sort_by_key(|finding| finding.line);
    FindingsData {
        list: grave
            .iter()
            .map(|finding| (finding.line, finding.lint.code, &*finding.message))
            .collect(),
        codes: grave
            .iter()
            .map(|finding| {
                (
                    finding.lint.code,
                    (
                        finding.lint.severity,
                        finding.lint.explanation,
                        finding.lint.fix,
                    ),
                )
            })
            .collect(),
        left_out,
    }
}

/// With no `<` left, no text can end its element.
fn json(value: &impl Serialize) -> Result<String> {
    let mut text = Vec::new();
    crate::cli::render::json::write_value(&mut text, value)?;
    Ok(String::from_utf8(text)?.replace('<', "\\u003c"))
}

fn element(out: &mut impl Write, id: &str, text: &str) -> Result<()> {
    Ok(writeln!(
        out,
        r#"<script type="text/plain" id="{id}">{text}</script>"#
    )?)
}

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
use crate::analysis::report::{OriginState, VersionChange};
use crate::cli::render::advice::Advice;
use crate::io::store::{RECENT, Store, Version, VersionQuery};
use crate::model::robots::Dialect;

/// The versions of one origin that the page holds, besides the last good one.
const MOST_VERSIONS: usize = 100;
/// The findings of one version that it holds, errors first.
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
        let (origin, latest) = (&row.origin, row.version.number);
        let mut versions = self.store.versions_since(origin, self.now - RECENT)?;
        versions.retain(|version| version.number < latest);
        versions.push(row.version.clone());
        let older = versions
            .drain(..versions.len().saturating_sub(MOST_VERSIONS))
            .count();
        let last_good = self
            .store
            .version(origin, VersionQuery::GoodBefore(latest + 1))?;
        let last_good_number = last_good.as_ref().map(|good| good.number);
        versions.splice(
            0..0,
            last_good.filter(|good| good.number < versions[0].number),
        );

        let mut data = OriginData {
            url: origin.robots_url().as_str(),
            in_effect: in_effect(row),
            versions: Vec::new(),
            older,
        };
        for version in versions.into_iter().rev() {
            let retrieval = self.store.retrieval(origin, &version)?;
            let body = retrieval
                .contents()
                .map(|contents| self.once(out, &BASE64_STANDARD.encode(contents.robots.bytes())));
            // On an intricate file, each of these two searches can take half a second.
            let dialect = self.dialect;
            let (changes, findings) = std::thread::scope(|scope| {
                let linting =
                    scope.spawn(|| json(&findings_data(&Findings::of(&retrieval, dialect))));
                (
                    self.changes(row, version.number),
                    linting.join().expect("linting ends"),
                )
            });
            data.versions.push(VersionData {
                is_last_good: Some(version.number) == last_good_number,
                cause: retrieval.explanation().map(|why| why.advised()),
                changes: changes?,
                body: body.transpose()?,
                findings: self.once(out, &findings?)?,
                version: version.as_of(self.now),
            });
        }
        element(out, &format!("origin-{index}"), &json(&data)?)
    }

    /// What a version changed, in sentences.
    fn changes(&self, row: &OriginState, number: u32) -> Result<Vec<String>> {
        let sentences = |change: &VersionChange| match &change.access {
            _ if change.matters() => alerts::summary(change),
            Some((baseline, _)) => vec![format!("The same rules as version {baseline}")],
            None => Vec::new(),
        };
        if let Some(untold) = row
            .changes
            .iter()
            .find(|change| change.version.number == number)
        {
            return Ok(sentences(untold));
        }
        let change = VersionChange::new(self.store, &row.origin, number, self.dialect)?;
        Ok(change.iter().flat_map(sentences).collect())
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

//! Changes to Crawl-delay and the usage records.

use std::collections::HashMap;

use serde::Serialize;

use crate::model::crawlers::Crawler;
use crate::model::robots::{Extra, ExtraKind, Robots};
use crate::model::urls::redact;

#[derive(Debug, Serialize)]
pub struct RecordChange {
    pub key: &'static str,
    pub agents: Vec<String>,
    /// The values as written, with `; ` between several.
    pub old: Option<String>,
    pub new: Option<String>,
}

pub fn changed(files: [&Robots; 2], crawlers: &[Crawler]) -> Vec<RecordChange> {
    let mut changes = Vec::<RecordChange>::new();
    let is_used = |kind: &ExtraKind| {
        files
            .iter()
            .flat_map(|robots| robots.extras())
            .any(|extra| extra.kind == *kind)
    };
    for kind in ExtraKind::ALL.into_iter().filter(is_used) {
        let (mut by_tokens, mut by_values) = (HashMap::new(), HashMap::new());
        for crawler in crawlers {
            let (dialect, selections) = (
                crawler.dialect(),
                files.map(|robots| crawler.select(robots)),
            );
            let tokens = selections.map(|selection| selection.map(|selection| selection.token()));
            let index = *by_tokens.entry((dialect, tokens)).or_insert_with(|| {
                let [old, new] =
                    [0, 1].map(|side| files[side].extras_for(selections[side], dialect, kind));
                (gist(&old) != gist(&new)).then(|| {
                    *by_values
                        .entry([old, new].map(|records| written(&records)))
                        .or_insert_with_key(|[old, new]| {
                            changes.push(RecordChange {
                                key: kind.key(),
                                agents: Vec::new(),
                                old: old.clone(),
                                new: new.clone(),
                            });
                            changes.len() - 1
                        })
                })
            });
            if let Some(index) = index {
                changes[index].agents.push(crawler.name().to_owned());
            }
        }
    }
    changes
}

/// What the records say, without the blanks and the order that make no difference.
fn gist(records: &[&Extra]) -> Vec<Vec<u8>> {
    let bare = |record: &&Extra| {
        record
            .value
            .iter()
            .copied()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect()
    };
    let mut values: Vec<_> = records.iter().map(bare).collect();
    values.sort();
    values.dedup();
    values
}

/// More values than this are cut, as each set of groups may repeat thousands.
const MOST_VALUES: usize = 20;

fn written(records: &[&Extra]) -> Option<String> {
    let values = records
        .iter()
        .take(MOST_VALUES)
        .map(|record| redact(&String::from_utf8_lossy(&record.value)).into_owned());
    let cut =
        (records.len() > MOST_VALUES).then(|| format!("and {} more", records.len() - MOST_VALUES));
    (!records.is_empty()).then(|| Vec::from_iter(values.chain(cut)).join("; "))
}

//! A report: its alerts, and a file for each format.

pub mod alerts;
pub mod csv;
pub mod html;
pub mod json;
pub mod text;

use super::advice::Advice;
use super::layout::time;
use crate::analysis::access::SiteAccess;
use crate::analysis::report::{InEffect, OriginState, Report, Stage, Standing};
use crate::io::http::Failure;
use crate::io::source::NoRules;
use crate::io::store::{Status, Version};

/// All that there is to show.
pub struct ReportView<'a> {
    pub report: &'a Report,
    /// Those of the report that are not hidden.
    pub rows: Vec<&'a OriginState>,
    pub alerts: Vec<alerts::Alert<'a>>,
}

/// How a status should look.
enum Tone {
    Good,
    Plain,
    Caution,
    Bad,
}

impl Tone {
    fn of(version: &Version) -> Self {
        match version.status {
            Status::NotFetched => Self::Bad,
            _ if !version.good => Self::Caution,
            Status::Fetched => Self::Good,
            Status::NotFound => Self::Plain,
        }
    }
}

/// Why an origin has no rules.
fn cause(row: &OriginState) -> Option<String> {
    match (row.reason, row.version.http_status) {
        (Some(NoRules::NoFile), Some(status)) => Some(Failure::Status(status).to_string()),
        _ => row.cause.as_ref().map(Advice::advised),
    }
}

pub fn access_word(access: &SiteAccess) -> &'static str {
    access
        .code()
        .map_or("?", |code| code.trim_end_matches("-blocked"))
}

/// Such as `7/12`.
fn ai_share(standing: &Standing) -> String {
    standing.ai_training.blocked.map_or_else(
        || "?".to_owned(),
        |blocked| format!("{blocked}/{}", standing.ai_training.of),
    )
}

fn in_effect(row: &OriginState) -> String {
    let InEffect {
        stage,
        until,
        last_good,
        ..
    } = row.in_effect;
    let until = until.map(time).unwrap_or_default();
    let fallback = last_good.map_or_else(
        || "no rules, as there is no good version".to_owned(),
        |good| format!("version {good}, the last good one"),
    );
    match stage {
        Stage::Current => format!("version {}, the current file", row.version.number),
        Stage::NoRules if row.version.good => "no rules: everything is allowed".to_owned(),
        Stage::NoRules => {
            "no rules, if crawlers get the same answer: everything is allowed".to_owned()
        }
        Stage::Paused => {
            format!("Google stops crawling for 12 hours, until {until}; then it goes by {fallback}")
        }
        Stage::LastGood => format!("for 30 days, until {until}, Google goes by {fallback}"),
        Stage::NoGoodVersion => {
            format!("everything is allowed: after 12 hours Google goes by {fallback}")
        }
        Stage::Expired => {
            "after 30 days Google acts as if there were no file, unless the whole site is down"
                .to_owned()
        }
    }
}

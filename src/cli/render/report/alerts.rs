//! A line for each event, the gravest first. One event on several origins of a site is one alert.

use std::collections::HashSet;
use std::io::{self, Write};

use serde::Serialize;

use super::{ReportView, cause, in_effect};
use crate::analysis::diff::Reach;
use crate::analysis::report::{Event, OriginState, Report, Urgency, VersionChange};
use crate::cli::render::diff::review::{Block, Review};
use crate::cli::render::layout::{Cell, count, grouped, some_of, table, time};
use crate::cli::render::theme::Theme;
use crate::io::store::{Channel, Status, bare_cause};
use crate::model::robots::Verdict;
use crate::model::witness::Proof;

#[derive(Serialize)]
pub struct Alert<'a> {
    pub severity: Urgency,
    pub kind: &'static str,
    pub domain: &'a str,
    pub origins: Vec<&'a str>,
    pub message: String,
}

impl Alert<'_> {
    pub fn label(&self) -> &'static str {
        match self.severity {
            Urgency::Critical => "critical",
            Urgency::Down => "down",
            Urgency::Changed => "changed",
            Urgency::Recovered => "recovered",
        }
    }
}

pub fn of(report: &Report, channel: Channel) -> Vec<Alert<'_>> {
    let worded = report
        .events(channel)
        .into_iter()
        .map(|(row, event)| (row, event, wording(row, event)));
    // The cause and the minute of one outage may differ between a site's origins, and so may line numbers.
    let alike = grouped(worded, |(row, event, (kind, message))| {
        let gist = match event {
            Event::Changed(change) => clauses(change, Lines::LeftOut),
            Event::Closed => vec![message.clone()],
            _ => Vec::new(),
        };
        (
            &*row.domain,
            *kind,
            gist,
            matches!(event, Event::Down).then_some(row.in_effect.stage),
        )
    });
    let mut alerts = Vec::new();
    for ((domain, kind, ..), alike) in alike {
        let mut origins: Vec<_> = alike.iter().map(|(row, ..)| row.origin.as_str()).collect();
        origins.dedup();
        let (_, event, (_, message)) = &alike[alike.len() - 1];
        let is_whole_site = report
            .rows
            .iter()
            .filter(|row| row.domain == domain)
            .count()
            == origins.len();
        let place = if is_whole_site {
            String::new()
        } else {
            format!(" [{}]", some_of(&origins, 2))
        };
        alerts.push(Alert {
            severity: event.urgency(),
            kind,
            domain,
            origins,
            message: format!("{message}{place}"),
        });
    }
    alerts.sort_by_key(|alert| alert.severity);
    alerts
}

/// The `kind` of the JSON output, and the message.
fn wording(row: &OriginState, event: Event) -> (&'static str, String) {
    match event {
        Event::Closed => {
            let names = row.standing.closed_to();
            (
                "closed",
                format!(
                    "{} {} blocked from the whole site",
                    names.join(" and "),
                    if names.len() > 1 { "are" } else { "is" }
                ),
            )
        }
        Event::Down => {
            let since = row.in_effect.failing_since.map(time).unwrap_or_default();
            let cause = cause(row).unwrap_or_default();
            (
                "outage",
                format!("{} since {since}; {}", bare_cause(&cause), in_effect(row)),
            )
        }
        Event::Changed(change) => (
            if event.urgency() == Urgency::Critical {
                "closed"
            } else {
                "change"
            },
            summary(change).join("; "),
        ),
        Event::Unreadable(VersionChange { cause, version, .. }) => {
            let cause = match version
                .http_status
                .filter(|_| version.status == Status::NotFound)
            {
                Some(status) => format!("the server answers {status}"),
                None => cause.as_ref().map(ToString::to_string).unwrap_or_default(),
            };
            (
                "unreadable",
                format!("the rules are no longer served: {cause}"),
            )
        }
        Event::Recovered(VersionChange {
            version, previous, ..
        }) => {
            let what = previous
                .error
                .as_deref()
                .map_or("it was unreadable", bare_cause);
            (
                "recovery",
                format!(
                    "the file can be read again since {}; before that, {what}",
                    time(version.first_seen)
                ),
            )
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lines {
    Cited,
    LeftOut,
}

/// What a change did, in a few clauses.
pub(super) fn summary(change: &VersionChange) -> Vec<String> {
    clauses(change, Lines::Cited)
}

fn clauses(change: &VersionChange, lines: Lines) -> Vec<String> {
    let Some((_, diff)) = &change.access else {
        return Vec::new();
    };
    let review = Review::new(diff, str::to_owned, false);
    let mut clauses: Vec<_> = review
        .blocks
        .iter()
        .take(2)
        .map(|block| clause(block, lines))
        .collect();
    clauses.extend((review.blocks.len() > 2).then(|| "other crawlers have changes too".to_owned()));
    clauses.extend(
        (review.proof == Proof::Undecided)
            .then(|| "the rules changed, too intricately to say how".to_owned()),
    );
    clauses.extend(
        grouped(&diff.records, |record| record.key)
            .iter()
            .map(|(key, _)| format!("{key} changed")),
    );
    for (urls, what) in [
        (&diff.sitemaps.added, "added"),
        (&diff.sitemaps.removed, "removed"),
    ] {
        clauses
            .extend((!urls.is_empty()).then(|| format!("{} {what}", count(urls.len(), "sitemap"))));
    }
    let codes = grouped(&change.new_errors, |code| **code);
    let errors = count(change.new_errors.len(), "new lint error");
    clauses.extend((!codes.is_empty()).then(|| {
        format!(
            "{errors}: {}",
            some_of(codes.iter().map(|(code, _)| code), 3)
        )
    }));
    clauses
}

fn clause(block: &Block, lines: Lines) -> String {
    match (block.reach, &block.cause, block.changes.first()) {
        (_, Some(_), _) if lines == Lines::LeftOut => format!("{} {}", block.names, block.what),
        (_, Some(cause), _) => format!("{} {} ({cause})", block.names, block.what),
        (Reach::SomePaths, _, Some(first)) => {
            let is = if block.are_several { "are" } else { "is" };
            let now = if first.verdict == Verdict::Blocked {
                "blocked from"
            } else {
                "allowed in"
            };
            let rest = if block.change_count > 1 {
                format!(", one of {} changes", block.change_count)
            } else {
                String::new()
            };
            format!("{} {is} now {now} {}{rest}", block.who, first.example)
        }
        _ => format!("{} {}", block.who, block.what),
    }
}

/// Writes nothing if there is no alert.
pub fn write(out: &mut impl Write, theme: Theme, view: &ReportView) -> io::Result<()> {
    let row = |alert: &Alert| {
        let style = match alert.severity {
            Urgency::Critical | Urgency::Down => theme.bad(),
            Urgency::Changed => theme.caution(),
            Urgency::Recovered => theme.good(),
        };
        vec![
            Cell::new(alert.label(), style),
            Cell::plain(alert.domain),
            Cell::plain(&alert.message),
        ]
    };
    table(out, &Vec::from_iter(view.alerts.iter().map(row)))?;
    let alerted: HashSet<_> = view.alerts.iter().map(|alert| alert.domain).collect();
    let quiet: HashSet<_> = view
        .report
        .rows
        .iter()
        .map(|row| &*row.domain)
        .filter(|domain| !alerted.contains(domain))
        .collect();
    if !alerted.is_empty() && !quiet.is_empty() {
        writeln!(
            out,
            "{}: no change that matters",
            count(quiet.len(), "other site")
        )?;
    }
    Ok(())
}

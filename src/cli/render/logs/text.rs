//! An audit for a terminal: who disobeyed, by which rule, and how far the counts can be trusted.

use std::io::{self, Write};

use owo_colors::Style;

use crate::analysis::logs::{Audit, AuditResult, CrawlerAudit, LineCounts, Verified};
use crate::cli::render::layout::{self, Cell, Facts, count, headings, number, some_of, table};
use crate::cli::render::theme::Theme;
use crate::model::crawlers::Obeys;

/// Rows for known crawlers and for unknown bots, and the rules under one row.
const ROWS: [usize; 2] = [12, 4];
const RULES: usize = 2;

pub fn write(out: &mut impl Write, theme: Theme, audit: &Audit, shows_all: bool) -> io::Result<()> {
    let dates = audit
        .counts
        .span
        .ends()
        .map(|time| time.map(|time| time.strftime("%-d %b %Y").to_string()));
    let dates = match dates {
        [Some(from), Some(to)] if from == to => format!(", on {from}"),
        [Some(from), Some(to)] => format!(", {from} to {to}"),
        _ => String::new(),
    };
    let from_known = number(audit.known.iter().map(|crawler| crawler.requests).sum());
    let headline = format!(
        "{}{dates}; {from_known} from {}",
        count(audit.counts.requests, "request"),
        count(audit.known.len(), "known crawler")
    );
    layout::paragraph(out, theme, theme.strong(), &headline)?;

    let mut rows = Vec::new();
    for ((title, list), most) in [("CRAWLER", &audit.known), ("UNKNOWN BOT", &audit.unknown)]
        .into_iter()
        .zip(ROWS)
    {
        if !list.is_empty() {
            rows.extend([
                Vec::new(),
                headings(
                    theme,
                    [title, "REQUESTS", "DISALLOWED", "LAST SEEN", "ROBOTS.TXT"],
                ),
            ]);
        }
        let (shown, folded) = list.split_at(if shows_all {
            list.len()
        } else {
            most.min(list.len())
        });
        rows.extend(
            shown
                .iter()
                .flat_map(|crawler| crawler_rows(theme, crawler, shows_all)),
        );
        if !folded.is_empty() {
            let [requests, disallowed] = [
                |audit: &CrawlerAudit| audit.requests,
                |audit: &CrawlerAudit| audit.disallowed,
            ]
            .map(|of| folded.iter().map(of).sum::<usize>());
            let rest = format!(
                "and {} more, with {}, {} disallowed; --all shows them",
                number(folded.len()),
                count(requests, "request"),
                number(disallowed)
            );
            rows.push(vec![Cell::new(rest, theme.faint())]);
        }
    }
    table(out, &rows)?;
    writeln!(out)?;
    conclusion(&mut Facts { out, theme }, audit)
}

fn crawler_rows(theme: Theme, audit: &CrawlerAudit, shows_all: bool) -> Vec<Vec<Cell>> {
    let promise = match audit.crawler.known() {
        Some(known) if known.may_ignore_robots() => "; never promised to obey",
        Some(known) if known.obeys == Obeys::Unknown && audit.disallowed > 0 => {
            "; not known to obey"
        }
        _ => "",
    };
    let fetches = some_of(
        audit
            .robots_txt
            .iter()
            .map(|(status, times)| format!("{} × {status}", number(*times))),
        4,
    );
    let style = match audit.disallowed {
        0 => Style::new(),
        _ if audit.claims_to_obey() => theme.bad(),
        _ => theme.caution(),
    };
    let mut rows = vec![vec![
        Cell::plain(audit.crawler.name()),
        Cell::plain(format_args!("{:>8}", number(audit.requests))),
        Cell::new(format_args!("{:>10}", number(audit.disallowed)), style),
        Cell::plain(audit.seen.ends()[1].map_or_else(
            || "-".to_owned(),
            |time| time.strftime("%e %b %H:%M").to_string(),
        )),
        Cell::plain(format_args!(
            "{}{promise}",
            if fetches.is_empty() {
                "never fetched"
            } else {
                &fetches
            }
        )),
    ]];
    let mut remark =
        |text: String| rows.push(vec![Cell::new(format_args!("    {text}"), theme.faint())]);
    let shown = if shows_all {
        audit.rules.len()
    } else {
        RULES.min(audit.rules.len())
    };
    for (by_rule, turn) in audit.rules[..shown].iter().zip(1..) {
        let more = if turn == shown && shown < audit.rules.len() {
            format!("; and {}", count(audit.rules.len() - shown, "other rule"))
        } else {
            String::new()
        };
        remark(format!(
            "{}  line {}  {}   e.g. {}{more}",
            number(by_rule.requests),
            by_rule.rule.line,
            by_rule.rule,
            by_rule.example()
        ));
    }
    if let Some(Verified {
        requests: verified,
        disallowed,
    }) = audit.verified
    {
        remark(format!(
            "{} verified, of which {} disallowed; {} outside the ranges",
            number(verified),
            number(disallowed),
            number(audit.requests - verified)
        ));
    }
    rows
}

/// The lines that were no requests, if any.
pub fn other_lines(counts: &LineCounts) -> Option<String> {
    let kinds = [
        (counts.unreadable, "unreadable"),
        (counts.no_request, "with no request"),
        (counts.other_hosts, "for other hosts"),
        (
            counts.skipped - counts.other_hosts,
            "blank, comments or at other times",
        ),
    ];
    let parts = some_of(
        kinds
            .into_iter()
            .filter(|&(lines, _)| lines > 0)
            .map(|(lines, kind)| format!("{} {kind}", number(lines))),
        4,
    );
    (!parts.is_empty()).then(|| format!("of {}, {parts}", number(counts.lines)))
}

pub fn conclusion(facts: &mut Facts<impl Write>, audit: &Audit) -> io::Result<()> {
    let (theme, all) = (facts.theme, || audit.known.iter().chain(&audit.unknown));
    facts.list("lines", other_lines(&audit.counts))?;
    let assumed = all().map(|crawler| crawler.assumed).sum();
    facts.list("assumed", (assumed > 0).then(|| {
        format!("{} judged by the first version known, which may not have applied yet; `robotest report` builds the history", count(assumed, "disallowed request"))
    }))?;
    let advice = if all().any(|crawler| crawler.verified.is_some()) {
        "Behind a CDN, a log holds the CDN's addresses"
    } else {
        "--verify checks their addresses"
    };
    facts.plain(
        "names",
        &format!("unverified unless marked, as anyone can send any header. {advice}."),
    )?;
    let offenders = audit.offenders();
    let names = some_of(offenders.iter().map(|offender| offender.crawler.name()), 3);
    let requests = count(
        offenders.iter().map(|offender| offender.disallowed).sum(),
        "disallowed request",
    );
    let undetermined = ("UNDETERMINED", theme.caution());
    let (lead, why) = match audit.result() {
        AuditResult::RulesUnknown => (undetermined, "the robots.txt is unreadable".to_owned()),
        AuditResult::LogUnreadable => {
            (undetermined, "too much of the log is unreadable".to_owned())
        }
        AuditResult::AllAssumed => (undetermined, format!("{requests} as {names}, all assumed")),
        AuditResult::Obeyed if all().next().is_none() => (
            ("OBEYED", theme.good()),
            "no crawler that was asked about made any request".to_owned(),
        ),
        AuditResult::Obeyed => (
            ("OBEYED", theme.good()),
            "no crawler that is held to the rules made a disallowed request".to_owned(),
        ),
        AuditResult::Disobeyed => (("DISOBEYED", theme.bad()), format!("{requests} as {names}")),
    };
    facts.styled("result", lead, &format!(": {why}"))
}

//! The state of each origin's file, for a terminal.

use std::io::{self, Write};

use owo_colors::Style;

use super::Tone;
use super::{ReportView, access_word, ai_share, cause, in_effect};
use crate::analysis::access::SiteAccess;
use crate::analysis::report::{OriginState, Stage, VersionChange};
use crate::cli::render::diff::{self, review::Review};
use crate::cli::render::layout::time;
use crate::cli::render::layout::{self, Cell, Facts, count, headings, number, some_of, table};
use crate::cli::render::theme::Theme;
use crate::io::store::{Status, Version};

pub fn status_cell(theme: Theme, version: &Version) -> Cell {
    let style = match Tone::of(version) {
        Tone::Good => theme.good(),
        Tone::Plain => Style::new(),
        Tone::Caution => theme.caution(),
        Tone::Bad => theme.bad(),
    };
    Cell::new(version.status.as_str(), style)
}

pub fn size_cell(version: &Version) -> Cell {
    Cell::plain(if version.status == Status::Fetched {
        number(version.size as usize)
    } else {
        "-".to_owned()
    })
}

fn access_cell(theme: Theme, access: &SiteAccess) -> Cell {
    Cell::new(
        access_word(access),
        if *access == SiteAccess::Blocked {
            theme.bad()
        } else {
            Style::new()
        },
    )
}

pub fn write(
    out: &mut impl Write,
    theme: Theme,
    ReportView { report, rows, .. }: &ReportView,
) -> io::Result<()> {
    let cells = |row: &&OriginState| {
        let tally = |n: usize, style| Cell::new(n, if n > 0 { style } else { Style::new() });
        vec![
            Cell::plain(row.origin.robots_url()),
            status_cell(theme, &row.version),
            size_cell(&row.version),
            tally(row.lints.errors, theme.bad()),
            tally(row.lints.warnings, theme.caution()),
            access_cell(theme, &row.standing.googlebot),
            access_cell(theme, &row.standing.bingbot),
            Cell::plain(ai_share(&row.standing)),
            match row.changes.last() {
                Some(_) => Cell::new(
                    format_args!("{} changed", row.version.number),
                    theme.caution(),
                ),
                None => Cell::plain(row.version.number),
            },
        ]
    };
    let header = headings(
        theme,
        [
            "FILE",
            "STATUS",
            "BYTES",
            "ERR",
            "WARN",
            "GOOGLE",
            "BING",
            "AI TRAINING",
            "VERSION",
        ],
    );
    let is_one_time = rows
        .windows(2)
        .all(|pair| time(pair[0].version.last_seen) == time(pair[1].version.last_seen));
    let mut lines: Vec<_> = std::iter::once(header)
        .chain(rows.iter().map(cells))
        .collect();
    if !is_one_time {
        let times = rows
            .iter()
            .map(|row| Cell::plain(time(row.version.last_seen)));
        lines
            .iter_mut()
            .zip(headings(theme, ["CHECKED"]).into_iter().chain(times))
            .for_each(|(line, cell)| line.push(cell));
    }
    table(out, &lines)?;
    for row in rows
        .iter()
        .filter(|row| !row.changes.is_empty() || row.in_effect.stage != Stage::Current)
    {
        writeln!(out)?;
        details(out, theme, row)?;
    }
    writeln!(out)?;
    let mut facts = Facts { out, theme };
    for disagreement in &report.disagreements {
        facts.plain(
            "differ",
            &format!(
                "origins of {} serve different rules; `robotest diff` shows how:",
                disagreement.domain
            ),
        )?;
        facts.list(
            "",
            disagreement
                .agreeing
                .iter()
                .map(|origins| format!("· {}", some_of(origins, 4))),
        )?;
    }
    facts.list(
        "capped",
        report
            .capped
            .iter()
            .map(|domain| format!("{domain} has more hosts; raise --max-hosts to check them")),
    )?;
    let hidden = report.rows.len() - rows.len();
    facts.list(
        "hidden",
        (hidden > 0).then(|| {
            format!(
                "{} with no file for 30 days; --all shows them",
                count(hidden, "origin")
            )
        }),
    )?;
    facts.list(
        "checked",
        rows.first()
            .filter(|_| is_one_time)
            .map(|row| time(row.version.last_seen)),
    )?;
    let with =
        |test: fn(&OriginState) -> bool| number(report.rows.iter().filter(|row| test(row)).count());
    let (changed, down) = (with(OriginState::has_changed), with(OriginState::is_down));
    let current = with(|row| row.in_effect.stage == Stage::Current);
    let closed = report
        .rows
        .iter()
        .filter(|row| row.is_closed())
        .map(|row| &row.origin);
    facts.list(
        "closed",
        Some(some_of(closed, 3))
            .filter(|names| !names.is_empty())
            .map(|names| format!("to search: {names}")),
    )?;
    let all = count(report.rows.len(), "origin");
    facts.plain(
        "result",
        &format!("{all}: {current} with the current file in effect, {changed} changed, {down} not fetched"),
    )
}

fn details(out: &mut impl Write, theme: Theme, row: &OriginState) -> io::Result<()> {
    layout::paragraph(out, theme, theme.strong(), row.origin.robots_url().as_str())?;
    let mut facts = Facts { out, theme };
    facts.list("cause", cause(row))?;
    facts.list(
        "failing",
        row.in_effect
            .failing_since
            .map(|since| format!("since {}", time(since))),
    )?;
    facts.plain("in effect", &in_effect(row))?;
    for VersionChange {
        version,
        previous,
        access,
        ..
    } in &row.changes
    {
        let mut facts = Facts { out, theme };
        let to = if row.changes.len() > 1 {
            format!(
                ", to {}, which is {}",
                version.number,
                version.status.as_str()
            )
        } else {
            String::new()
        };
        facts.plain(
            "changed",
            &format!(
                "from version {}, which was {}{to}",
                previous.number,
                previous.status.as_str()
            ),
        )?;
        if let Some((baseline, diff)) = access {
            facts.plain("access", &format!("compared with version {baseline}:"))?;
            let review = Review::new(diff, str::to_owned, false);
            diff::text::blocks(out, theme, &review)?;
            diff::text::conclusion(&mut Facts { out, theme }, &review)?;
        }
    }
    Ok(())
}

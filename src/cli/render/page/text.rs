//! A page's audit on one screen, which ends in the conclusion.

use std::io::{self, Write};

use crate::analysis::page::{Judged, PageAudit, PageResult};
use crate::cli::render::advice::Advice;
use crate::cli::render::layout::{Cell, Facts, count, grouped, number, some_of, table};
use crate::cli::render::theme::Theme;
use crate::cli::render::{check, usage};
use crate::model::indexing::{Carrier, PageDirective};
use crate::model::robots::Verdict;

const RESOURCES_SHOWN: usize = 6;

pub fn write(out: &mut impl Write, theme: Theme, audit: &PageAudit) -> io::Result<()> {
    let (walk, result) = (&audit.walk, audit.result());
    let hops = walk
        .hops
        .iter()
        .zip(&audit.hops)
        .enumerate()
        .map(|(index, (hop, judged))| {
            let stops = matches!(result, PageResult::Blocked(at) if at == index)
                .then(|| format!("← {} stops here", audit.crawler.name()));
            let status = hop
                .status
                .map_or_else(|| "-".to_owned(), |status| status.to_string());
            let verdict = verdict_cell(
                theme,
                audit,
                judged,
                &stops.map(|text| format!("   {text}")).unwrap_or_default(),
            );
            vec![Cell::plain(status), Cell::plain(&hop.url), verdict]
        });
    table(out, &Vec::from_iter(hops))?;
    writeln!(out)?;

    let mut facts = Facts { out, theme };
    let by_name = grouped(&audit.directives, |directive| directive.name);
    let strictest = by_name
        .iter()
        .filter_map(|(_, same)| same.iter().min_by_key(|directive| directive.leniency()));
    let directives = some_of(strictest.map(|directive| describe(directive)), usize::MAX);
    facts.list(
        "directives",
        Some(directives)
            .filter(|text| !text.is_empty())
            .or(walk.shortfall.is_none().then(|| "none".to_owned())),
    )?;
    facts.list(
        "canonical",
        walk.contents.canonical.as_ref().map(|url| {
            if audit.other_canonical().is_some() {
                url.as_str()
            } else {
                "this page"
            }
        }),
    )?;
    facts.list("usage", usage::lines(&audit.usage))?;
    resources(&mut facts, audit)?;
    check::notes(&mut facts, &audit.notes())?;
    conclusion(&mut facts, audit)
}

fn verdict_cell(
    theme: Theme,
    audit: &PageAudit,
    Judged { decision, file }: &Judged,
    after: &str,
) -> Cell {
    let of = if *file == audit.hops[0].file {
        String::new()
    } else {
        format!(" of {file}")
    };
    let text = match (decision.verdict, &decision.rule) {
        (Verdict::Blocked, Some(rule)) => {
            format!("BLOCKED by line {}{of}, {rule}{after}", rule.line)
        }
        (Verdict::Allowed, _) => "allowed".to_owned(),
        _ => format!("UNDETERMINED: {}", decision.reason.explanation()),
    };
    Cell::new(text, theme.verdict(decision.verdict))
}

fn describe(
    PageDirective {
        name,
        value,
        source,
        addressee,
        ..
    }: &PageDirective,
) -> String {
    let value = value
        .as_ref()
        .map(|value| format!(":{}", crate::model::urls::excerpt(value)))
        .unwrap_or_default();
    match source {
        Carrier::Header => format!("{name}{value} (X-Robots-Tag)"),
        Carrier::Meta => format!("{name}{value} (meta {addressee})"),
    }
}

fn resources(facts: &mut Facts<impl Write>, audit: &PageAudit) -> io::Result<()> {
    let with = |verdict| {
        audit
            .resources
            .iter()
            .filter(|judged| judged.decision.verdict == verdict)
            .count()
    };
    let tallies = Verdict::ALL
        .into_iter()
        .filter(|&verdict| with(verdict) > 0)
        .map(|verdict| format!("{} {verdict}", number(with(verdict))));
    facts.list(
        "resources",
        (!audit.resources.is_empty()).then(|| some_of(tallies, 3)),
    )?;
    let all = audit.walk.contents.resources.iter().zip(&audit.resources);
    let mut troubled: Vec<_> = all
        .filter(|(_, judged)| judged.decision.verdict != Verdict::Allowed)
        .collect();
    troubled.sort_by_key(|(resource, judged)| (judged.decision.verdict, resource.kind as u8));
    let mut rows = Vec::from_iter(troubled.iter().take(RESOURCES_SHOWN).map(
        |(resource, judged)| {
            let kind = format!("  {}", resource.kind.as_str());
            vec![
                Cell::plain(kind),
                Cell::plain(&resource.url),
                verdict_cell(facts.theme, audit, judged, ""),
            ]
        },
    ));
    if let Some(more @ 1..) = troubled.len().checked_sub(RESOURCES_SHOWN) {
        rows.push(vec![Cell::plain(format_args!(
            "  and {} more; `robotest batch --page` lists them",
            number(more)
        ))]);
    }
    table(facts.out, &rows)
}

fn conclusion(facts: &mut Facts<impl Write>, audit: &PageAudit) -> io::Result<()> {
    let (theme, last) = (facts.theme, audit.hops.len() - 1);
    let (lead, why) = match audit.result() {
        PageResult::Blocked(0) => (
            ("NOT CRAWLABLE", theme.bad()),
            "robots.txt blocks this URL".to_owned(),
        ),
        PageResult::Blocked(hop) if hop == last => (
            ("NOT CRAWLABLE", theme.bad()),
            "the redirect leads to a blocked URL".to_owned(),
        ),
        PageResult::Blocked(_) => (
            ("NOT CRAWLABLE", theme.bad()),
            "the redirect passes through a blocked URL".to_owned(),
        ),
        PageResult::RulesUnknown(hop) => (
            ("UNDETERMINED", theme.caution()),
            format!("{} is unreadable", audit.hops[hop].file),
        ),
        PageResult::Forbidden(directive) => (
            ("NOT INDEXABLE", theme.bad()),
            format!("it carries {}", describe(directive)),
        ),
        PageResult::NoPage(shortfall) => (("NOT INDEXABLE", theme.bad()), shortfall.advised()),
        PageResult::PageUnknown(shortfall) => {
            (("UNDETERMINED", theme.caution()), shortfall.advised())
        }
        PageResult::Garbled(written) => (
            ("UNDETERMINED", theme.caution()),
            format!("{written} may or may not forbid indexing"),
        ),
        PageResult::Indexable => {
            let moved = (last > 0).then(|| format!(", after {}", count(last, "redirect")));
            let but = audit
                .other_canonical()
                .map(|_| ", but it names another URL as canonical");
            let text = format!(
                "{} may crawl and index it{}{}",
                audit.crawler.name(),
                moved.unwrap_or_default(),
                but.unwrap_or_default()
            );
            (("INDEXABLE", theme.good()), text)
        }
    };
    if let PageResult::Blocked(hop) = audit.result() {
        let path = &audit.walk.hops[hop].url[url::Position::BeforePath..];
        facts.plain(
            "to allow",
            &check::edit_command(&audit.hops[hop].file, audit.crawler.name(), path),
        )?;
    }
    facts.styled("result", lead, &format!(": {why}"))
}

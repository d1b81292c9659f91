//! Who gets in: a line for each purpose, then each crawler's answer, with like answers folded.

use std::io::{self, Write};

use super::by_purpose;
use crate::analysis::access::SiteAccess;
use crate::analysis::check::{CrawlerAnswer, Survey};
use crate::cli::render::advice::Advice;
use crate::cli::render::layout::{
    Cell, Facts, count, grouped, headings, names_within, some_of, table,
};
use crate::cli::render::theme::{Theme, icon};
use crate::cli::render::usage;
use crate::model::crawlers::Purpose;
use crate::model::robots::Verdict;

/// So few crawlers each get a row.
const FEW: usize = 8;
/// Past so many rows, crawlers that groups name are folded too.
const MANY: usize = 30;
/// Lines for examples, and for usage preferences.
const FOOTNOTES: usize = 3;

type Answers<'a> = [&'a CrawlerAnswer<'a>];

fn names<'a>(answers: &Answers<'a>) -> Vec<&'a str> {
    answers.iter().map(|answer| answer.crawler.name()).collect()
}

pub fn text(
    out: &mut impl Write,
    theme: Theme,
    survey: &Survey,
    shows_all: bool,
) -> io::Result<()> {
    let answers = Vec::from_iter(&survey.answers);
    let mut facts = Facts { out, theme };
    if answers
        .iter()
        .any(|answer| answer.site != SiteAccess::Unknown)
    {
        headlines(&mut facts, &answers)?;
        writeln!(facts.out)?;
    }
    facts.source("robots.txt", survey.retrieval)?;
    facts.plain("path", survey.target.path())?;
    facts.list(
        "rules",
        survey
            .retrieval
            .explanation()
            .map(|why| format!("none: {}", why.advised())),
    )?;

    let mut rows = fold(&answers, |answer| {
        shows_all || answers.len() <= FEW || is_named(answer)
    });
    if rows.len() > MANY && !shows_all {
        rows = fold(&answers, |_| false);
    }
    let cells = rows
        .iter()
        .map(|alike| (alike[0].crawler.heading(), row(theme, alike)))
        .collect();
    writeln!(out)?;
    table(
        out,
        &by_purpose(
            theme,
            headings(
                theme,
                ["THIS PATH", "WHOLE SITE", "GROUP", "LINE", "CRAWLERS"],
            ),
            cells,
        ),
    )?;

    let most = if shows_all { usize::MAX } else { FOOTNOTES };
    let examples = footnotes(&answers, most, |answer| match &answer.site {
        SiteAccess::PartlyBlocked { allowed, blocked } => {
            Some(format!("{allowed} is allowed and {blocked} is blocked"))
        }
        _ => None,
    });
    let usages = footnotes(&answers, most, |answer| {
        Some(usage::lines(&answer.usage).join("; ")).filter(|text| !text.is_empty())
    });
    let folded = (rows.len() < answers.len()).then(|| {
        format!(
            "{} with like answers; --all gives each a row",
            count(answers.len(), "crawler")
        )
    });
    if !examples.is_empty() || !usages.is_empty() || folded.is_some() {
        writeln!(out)?;
    }
    let mut facts = Facts { out, theme };
    facts.list("partly", examples)?;
    facts.list("usage", usages)?;
    facts.list("folded", folded)
}

fn title(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Search => "Search",
        Purpose::AiTraining => "AI training",
        Purpose::AiSearch => "AI search",
        Purpose::UserFetch => "User fetch",
        Purpose::Ads => "Ads",
        Purpose::Social => "Social",
        Purpose::Seo => "SEO",
        Purpose::Archive => "Archive",
        Purpose::Other => "Other",
    }
}

/// Each takes one line, with as many names as fit.
fn headlines(facts: &mut Facts<impl Write>, answers: &Answers) -> io::Result<()> {
    let mut purposes = grouped(answers.iter().copied(), |answer| answer.crawler.heading());
    purposes.sort_by_key(|&(purpose, _)| purpose);
    let room = facts.room();
    for (purpose, members) in purposes {
        let (blocked, rest): (Vec<_>, Vec<_>) = members
            .iter()
            .partition(|answer| answer.site == SiteAccess::Blocked);
        let (unknown, open): (Vec<_>, Vec<_>) = rest
            .into_iter()
            .partition(|answer: &&CrawlerAnswer| answer.site == SiteAccess::Unknown);
        let lead = format!("{} of {} blocked everywhere", blocked.len(), members.len());
        let mut text = if unknown.is_empty() {
            String::new()
        } else {
            format!(", {} undecided", unknown.len())
        };
        // The shorter list says more.
        let is_crowd = blocked.len() < open.len()
            && !matches!(
                purpose,
                Purpose::AiTraining | Purpose::AiSearch | Purpose::UserFetch
            );
        let (words, named) = if is_crowd {
            (": ", &blocked)
        } else {
            ("; open to ", &open)
        };
        if !named.is_empty() {
            text += words;
            text += &names_within(&names(named), room.saturating_sub(lead.len() + text.len()));
        }
        facts.styled(title(purpose), (&lead, facts.theme.strong()), &text)?;
    }
    let doubtful: Vec<_> = answers
        .iter()
        .copied()
        .filter(|answer| answer.site == SiteAccess::Blocked && answer.crawler.may_ignore_robots())
        .collect();
    let words = "blocked, but may ignore robots.txt: ";
    facts.list(
        "Beware",
        (!doubtful.is_empty()).then(|| {
            format!(
                "{words}{}",
                names_within(&names(&doubtful), room.saturating_sub(words.len()))
            )
        }),
    )
}

fn is_named(answer: &CrawlerAnswer) -> bool {
    answer
        .selection
        .is_some_and(|selection| selection.is_by_name())
}

/// Gathers the crawlers of one purpose that get the same answer, but for those that stand `alone`.
fn fold<'a>(
    answers: &Answers<'a>,
    alone: impl Fn(&CrawlerAnswer) -> bool,
) -> Vec<Vec<&'a CrawlerAnswer<'a>>> {
    let key = |answer: &&'a CrawlerAnswer| {
        let name = alone(answer).then(|| answer.crawler.name());
        let has_group = (answer.selection.is_some(), is_named(answer));
        let rule = answer
            .decision
            .rule
            .as_ref()
            .map(|rule| (rule.directive, &rule.pattern));
        (
            answer.crawler.heading(),
            name,
            has_group,
            rule,
            answer.site.code(),
        )
    };
    grouped(answers.iter().copied(), key)
        .into_iter()
        .map(|(_, alike)| alike)
        .collect()
}

fn row(theme: Theme, alike: &Answers) -> Vec<Cell> {
    let CrawlerAnswer {
        selection,
        decision,
        site,
        crawler,
        ..
    } = alike[0];
    let verdict = decision.verdict;
    let is_one_group = alike
        .iter()
        .all(|other| other.selection.map(|own| own.token()) == selection.map(|own| own.token()));
    let is_one_line = alike
        .iter()
        .all(|other| other.decision.rule == decision.rule);
    let rule = decision.rule.as_ref().map(|rule| {
        if is_one_line {
            format!("{}  {rule}", rule.line)
        } else {
            rule.to_string()
        }
    });
    let caveat = if alike.len() == 1 && verdict == Verdict::Blocked && crawler.may_ignore_robots() {
        " (may ignore)"
    } else {
        ""
    };
    vec![
        Cell::new(
            format_args!("{} {verdict}", icon(verdict)),
            theme.verdict(verdict),
        ),
        Cell::plain(crate::cli::render::report::access_word(site)),
        Cell::plain(selection.map_or("-", |own| {
            if is_one_group {
                &own.first_agent().name
            } else {
                "their own"
            }
        })),
        Cell::plain(rule.as_deref().unwrap_or("-")),
        Cell::plain(format_args!("{}{caveat}", names_within(&names(alike), 44))),
    ]
}

/// Each distinct text, with the crawlers that it holds for.
fn footnotes(
    answers: &Answers,
    most: usize,
    text: impl Fn(&CrawlerAnswer) -> Option<String>,
) -> Vec<String> {
    let alike = grouped(answers.iter().copied(), |answer| text(answer));
    let mut lines: Vec<_> = alike
        .into_iter()
        .filter_map(|(text, alike)| Some(format!("{} for {}", text?, some_of(names(&alike), 2))))
        .collect();
    if let Some(more @ 1..) = lines.len().checked_sub(most) {
        lines.truncate(most);
        lines.push(format!("and {more} more; --all shows them"));
    }
    lines
}

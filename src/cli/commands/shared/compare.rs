//! Compares two files and prints the result, for `diff` and `history`.

use std::cell::Cell;
use std::sync::mpsc::Receiver;

use anyhow::Result;
use clap::ValueEnum;

use super::args::AgentArgs;
use super::{log_args, validate};
use crate::analysis::check::Note;
use crate::analysis::diff::{self, Diff, UrlScan};
use crate::analysis::logs::{LogFlips, LogSet};
use crate::cli::exit::Exit;
use crate::cli::render::advice::Advice;
use crate::cli::render::console::Console;
use crate::cli::render::csv::Cells;
use crate::cli::render::diff::{self as render, Comparison};
use crate::io::lists::{Chunk, Problem};
use crate::io::source::Retrieval;
use crate::model::urls::Origin;
use crate::model::witness::Budget;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum DiffFormat {
    #[default]
    Text,
    Json,
    Markdown,
    Csv,
}

/// What to compare the two files on, and how to show it.
#[derive(Default)]
pub struct DiffOptions {
    pub format: DiffFormat,
    pub shows_all: bool,
    pub shows_lines: bool,
    pub urls: Option<Receiver<Chunk>>,
    pub logs: Option<LogSet>,
    /// Origins that the files stand for, besides those that they were fetched from.
    pub origins: Vec<Origin>,
}

/// With no crawler named, it compares them all.
pub fn compare(
    sources: [&Retrieval; 2],
    agents: &AgentArgs,
    options: DiffOptions,
    console: &mut Console,
) -> Result<Exit> {
    let DiffOptions {
        format,
        shows_all,
        shows_lines,
        urls,
        logs,
        mut origins,
    } = options;
    let (named, messages) = (agents.optional()?, console.messages);
    let files = match sources.map(Retrieval::certain_rules) {
        [Ok(old), Ok(new)] => [old, new],
        unreadable => {
            unreadable
                .into_iter()
                .filter_map(Result::err)
                .for_each(|cause| messages.error(cause.advised()));
            if matches!(format, DiffFormat::Json | DiffFormat::Markdown) {
                let diff = &Diff {
                    undecided: vec!["*".to_owned()],
                    ..Diff::default()
                };
                print(
                    &Comparison {
                        sources,
                        diff,
                        urls: None,
                        logs: None,
                        shows_all,
                        shows_lines,
                    },
                    format,
                    console,
                )?;
            }
            return Ok(Exit::Undetermined);
        }
    };
    validate::refuse_mistyped(&named, &files)?;
    let (crawlers, search): (_, fn(_, _, _) -> _) = if named.is_empty() {
        (
            diff::everyone(files, agents.dialect.forced()),
            Diff::for_everyone,
        )
    } else {
        (named, Diff::new)
    };
    let exit = Cell::new(Exit::Pass);
    let on_problem = |problem: &Problem| {
        messages.problem(problem);
        exit.update(|exit| exit.max(problem.into()));
    };
    origins.extend(sources.into_iter().flat_map(Retrieval::origins));
    let scan = urls.map(|chunks| UrlScan::new(files, &crawlers, chunks, origins, &on_problem));
    let logs = logs
        .map(|logs| {
            let _progress = log_args::progress(&logs);
            LogFlips::new(&logs, files)
        })
        .transpose()?;
    if let Some(logs) = &logs {
        exit.set(log_args::completeness(&logs.counts, messages));
    }
    let budget = &mut Budget::standard();
    let diff = &search(files, &crawlers, budget);
    print(
        &Comparison {
            sources,
            diff,
            urls: scan.as_ref(),
            logs: logs.as_ref(),
            shows_all,
            shows_lines,
        },
        format,
        console,
    )?;
    console.notes(&Vec::from_iter(
        sources
            .into_iter()
            .filter_map(|source| Note::truncated(source, &[])),
    ))?;
    if scan
        .map(|scan| scan.count())
        .is_some_and(|count| count.checked == 0 && !count.left_out.is_empty())
    {
        messages.error("no URL of the list is on the site that is compared; name the site as its URLs write it");
        return Ok(Exit::Error);
    }
    Ok(exit.get().max(diff.equivalence().into()))
}

fn print(
    comparison: &Comparison,
    format: DiffFormat,
    console: &mut Console,
) -> std::io::Result<()> {
    let out = &mut console.out;
    match format {
        DiffFormat::Text => render::text::write(out, console.theme, comparison),
        DiffFormat::Json => render::json::write(out, comparison),
        DiffFormat::Markdown => render::markdown::write(out, comparison),
        DiffFormat::Csv => render::csv::write(out, Cells::for_stdout(), comparison),
    }
}

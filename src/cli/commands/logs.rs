//! `robotest logs [LOG]...`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, ValueHint};

use super::batch::RowsFormat;
use super::shared::args::{AgentArgs, DraftArg, FetchArgs, StoreArg};
use super::shared::log_args::{self, LogArgs};
use super::shared::validate;
use crate::analysis::check::Note;
use crate::analysis::logs::{Audit, AuditOptions, CrawlerRanges, LogSet, Timeline, Violation};
use crate::cli::exit::Exit;
use crate::cli::render::advice::Advice;
use crate::cli::render::console::Console;
use crate::cli::render::csv::Cells;
use crate::cli::render::layout::{Facts, some_of};
use crate::cli::render::logs as render;
use crate::io::http::Fetcher;
use crate::io::input::Input;
use crate::io::logs::AddressRanges;
use crate::io::source::Retrieval;
use crate::io::store::Store;
use crate::model::crawlers::Crawler;

pub const EXAMPLES: &str = "\
Exit code 1 says that a crawler which claims to obey, or one that you name, made a disallowed request.

Examples:
  robotest logs access.log access.log.*.gz --base example.com --verify
  robotest logs access.log --file robots.txt -a '@ai' --format csv > disallowed.csv";

#[derive(Args, Debug)]
#[command(group = ArgGroup::new("rules").args(["base", "file"]).required(true).multiple(true))]
pub struct LogsArgs {
    /// An access log, plain or gzipped, or - for standard input (the default)
    #[arg(value_name = "LOG", value_hint = ValueHint::FilePath)]
    logs: Vec<PathBuf>,

    /// The site: judge by its recorded versions and its live file, and leave other hosts out
    #[arg(long, value_name = "SITE")]
    base: Option<String>,

    #[command(flatten)]
    draft: DraftArg,

    #[command(flatten)]
    agents: AgentArgs,

    #[command(flatten)]
    reading: LogArgs,

    /// Fetch the address ranges that operators publish, and count the requests from them
    #[arg(long)]
    verify: bool,

    /// Take a crawler's address ranges from a file (repeatable)
    #[arg(long, value_name = "NAME=FILE", value_parser = named_file)]
    ranges: Vec<(String, Input)>,

    /// Fold nothing away
    #[arg(long)]
    all: bool,

    /// How to print it; csv has a row for each disallowed request
    #[arg(long, default_value = "text", default_value_if("json", "true", "json"))]
    format: RowsFormat,

    /// Print JSON
    #[arg(id = "json", long, conflicts_with = "format")]
    _json: bool,

    #[command(flatten)]
    store: StoreArg,

    #[command(flatten)]
    fetch: FetchArgs,
}

fn named_file(text: &str) -> Result<(String, Input), &'static str> {
    let (names, path) = text
        .split_once('=')
        .ok_or("write --ranges like Googlebot=ranges.json")?;
    Ok((names.to_owned(), Input::new(Path::new(path))))
}

impl LogsArgs {
    pub fn run(mut self, console: &mut Console) -> Result<Exit> {
        if self.logs.is_empty() {
            ensure!(
                !std::io::stdin().is_terminal(),
                "no log given; name a file, or pipe one in"
            );
            self.logs.push("-".into());
        }
        let (typed, origin) = self
            .base
            .as_deref()
            .map(validate::site)
            .transpose()?
            .unzip();
        let mut logs = self.reading.logs(&self.logs, &self.agents)?;
        logs.keep_to(origin.as_slice());
        validate::stdin_once(
            logs.inputs
                .iter()
                .chain(&self.draft.input())
                .chain(self.ranges.iter().map(|(_, input)| input))
                .map(|input| *input == Input::Stdin),
        )?;
        let fetcher = self.fetch.fetcher(&logs.crawlers, &typed)?;
        let (timeline, newest) = match self.draft.read()? {
            Some(file) => (Timeline::of_file(&file), file),
            None => {
                let origin = origin.expect("clap requires --base or --file");
                let (live, store) = (
                    Retrieval::fetch(&fetcher, origin.robots_url())?,
                    Store::open_existing(&self.store.path()?)?,
                );
                (
                    Timeline::of_origin(store.as_ref(), &origin, &live, jiff::Timestamp::now())?,
                    live,
                )
            }
        };

        validate::refuse_mistyped(&logs.crawlers, &Vec::from_iter(newest.rules()))?;
        logs.keep_to(&newest.origins());
        let ranges = self.read_ranges(&logs, &fetcher)?;
        let audit = self.audit(&logs, &timeline, &ranges, console)?;

        for (cause, names) in ranges.failures(audit.known.iter().map(|seen| seen.crawler.name())) {
            console.messages.warning(format_args!(
                "{} stays unverified: {cause}",
                some_of(names, 3)
            ));
        }
        console.notes(&Note::for_any_path(&newest, &[]))?;
        if let Some(unreadable) = newest.unreadable() {
            console.messages.error(unreadable.advised());
        }
        Ok(Exit::from(audit.result()).max(log_args::completeness(&audit.counts, console.messages)))
    }

    fn audit(
        &self,
        logs: &LogSet,
        timeline: &Timeline,
        ranges: &CrawlerRanges,
        console: &mut Console,
    ) -> Result<Audit> {
        let (format, cells) = (self.format, Cells::for_stdout());
        let (is_csv, out) = (matches!(format, RowsFormat::Csv), &mut console.out);
        let row =
            |out: &mut Vec<u8>, violation: &Violation| render::csv::row(out, cells, violation);
        out.write_all(if is_csv { render::csv::HEADER } else { b"" })?;
        let progress = (!is_csv || !cells.is_for_terminal).then(|| log_args::progress(logs));
        let audit = Audit::new(
            logs,
            &AuditOptions {
                timeline,
                ranges,
                row: is_csv.then_some(&row),
            },
            is_csv.then_some(out),
        )?;
        drop(progress);

        match format {
            RowsFormat::Text => {
                render::text::write(&mut console.out, console.theme, &audit, self.all)?
            }
            RowsFormat::Json => render::json::write(&mut console.out, &audit)?,
            RowsFormat::Csv => {
                console.out.flush()?;
                console.messages.render(|out, theme| {
                    render::text::conclusion(&mut Facts { out, theme }, &audit)
                })?;
            }
        }
        console.out.flush()?;
        Ok(audit)
    }

    fn read_ranges(&self, logs: &LogSet, fetcher: &Fetcher) -> Result<CrawlerRanges> {
        let mut ranges = CrawlerRanges::default();
        for (names, input) in &self.ranges {
            let read = AddressRanges::read(input)
                .with_context(|| format!("cannot use the ranges in {input}"))?;
            let crawlers = Crawler::expand(&[names], None)?;
            validate::refuse_mistyped(&crawlers, &[])?;
            crawlers
                .iter()
                .for_each(|crawler| ranges.add(crawler.name(), &read));
        }
        if self.verify {
            ranges.fetch(&logs.crawlers, fetcher);
        }
        Ok(ranges)
    }
}

//! `robotest batch [LIST]...`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, ValueHint};

use super::shared::args::TableArgs;
use super::shared::args::{AgentArgs, DraftArg, FetchArgs, JobsArg};
use super::shared::rows::{self, Volume};
use super::shared::validate;
use crate::analysis::batch::{BatchOptions, Inputs, RobotsFiles, RowFormat, Run};
use crate::cli::exit::Exit;
use crate::cli::render::console::Console;
use crate::cli::render::rows::{CsvRows, JsonRows, TextRows};
use crate::cli::render::summary;
use crate::cli::render::theme::Theme;
use crate::io::input::Input;
use crate::io::lists::{Extension, ListOptions, ListSource, Lists};
use crate::model::crawlers::Crawler;
use crate::model::robots::Verdict;

pub const EXAMPLES: &str = "\
Each row is VERDICT, LINE, AGENT and URL, with tabs between. The summary goes to standard error.

Examples:
  robotest batch urls.txt -a Googlebot --only blocked
  robotest batch export.csv -a Googlebot --format csv > checked.csv
  robotest batch --sitemaps example.com -a '@search' --file robots.txt
  robotest batch --page example.com/shop -a Googlebot";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum RowsFormat {
    Text,
    Json,
    Csv,
}

impl RowsFormat {
    pub fn rows(self, theme: Theme, crawlers: &[Crawler]) -> Box<dyn RowFormat> {
        match self {
            Self::Text => Box::new(TextRows::new(theme, crawlers)),
            Self::Json => Box::new(JsonRows::new(crawlers)),
            Self::Csv => Box::new(CsvRows::new(crawlers)),
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Only {
    Allowed,
    Blocked,
    Undetermined,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Include {
    Images,
    Videos,
    Alternates,
}

#[derive(Args, Debug)]
pub struct BatchArgs {
    /// A list, a CSV, TSV or Excel export, a sitemap or a feed: a file, a URL, or - for standard input (the default)
    #[arg(value_name = "LIST", value_hint = ValueHint::FilePath)]
    lists: Vec<PathBuf>,

    #[command(flatten)]
    agents: AgentArgs,

    #[command(flatten)]
    draft: DraftArg,

    /// Check the URLs of every sitemap that this site's robots.txt declares (repeatable)
    #[arg(long, value_name = "SITE")]
    sitemaps: Vec<String>,

    /// Check this page and its stylesheets, scripts and images (repeatable)
    #[arg(long, value_name = "URL")]
    page: Vec<String>,

    #[command(flatten)]
    table: TableArgs,

    /// Also check these URLs of a sitemap's entries
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    include: Vec<Include>,

    /// The site that bare paths such as /shop belong to
    #[arg(long, value_name = "URL")]
    base: Option<String>,

    /// Print only the rows with this verdict
    #[arg(long, value_name = "VERDICT")]
    only: Option<Only>,

    /// How to print the rows; csv keeps a table's own columns
    #[arg(long, default_value = "text", default_value_if("json", "true", "json"))]
    format: RowsFormat,

    /// Print JSON Lines
    #[arg(id = "json", long, conflicts_with = "format")]
    _json: bool,

    /// Print nothing; the exit code is the answer
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    jobs: JobsArg,

    #[command(flatten)]
    fetch: FetchArgs,
}

impl BatchArgs {
    pub fn run(self, console: &mut Console) -> Result<Exit> {
        let crawlers = self.agents.required()?;
        let inputs = self.inputs()?;
        let (typed_base, base) = self
            .base
            .as_deref()
            .map(validate::site)
            .transpose()?
            .unzip();
        let fetcher = self.fetch.fetcher_with(
            self.jobs.get(),
            &crawlers,
            inputs.typed().chain(&typed_base),
        )?;
        let format = self.format.rows(console.theme, &crawlers);
        let files = RobotsFiles::new(
            crawlers,
            fetcher.clone(),
            self.draft.read()?.map(Arc::new),
            &inputs.named_origins(),
        );
        let only = self.only.map(|only| match only {
            Only::Allowed => Verdict::Allowed,
            Only::Blocked => Verdict::Blocked,
            Only::Undetermined => Verdict::Undetermined,
        });
        let include = self.include.iter().map(|kind| match kind {
            Include::Images => Extension::Images,
            Include::Videos => Extension::Videos,
            Include::Alternates => Extension::Alternates,
        });
        let options = ListOptions {
            include: include.collect(),
            ..self.table.options()
        };
        let run = Run::start(
            BatchOptions {
                files: Arc::clone(&files),
                base,
                only,
                format,
            },
            move |sink| {
                inputs.read(&mut Lists::new(sink, fetcher, options), &files);
            },
        );
        let (exit, summary) = rows::print(run, Volume::quiet_if(self.quiet), console)?;
        if let Some(summary) = summary.filter(|summary| summary.counts.urls > 0 && !self.quiet) {
            console
                .messages
                .render(|out, theme| summary::text(out, theme, &summary))?;
        }
        Ok(exit)
    }

    /// Everything to read. A path that is wrong is refused before any row is printed.
    fn inputs(&self) -> Result<Inputs> {
        let typed = |texts: &[String]| {
            texts
                .iter()
                .map(|text| Ok(validate::site(text)?.0))
                .collect::<Result<Vec<_>>>()
        };
        let mut lists = self
            .lists
            .iter()
            .map(|list| validate::list(list))
            .collect::<Result<Vec<_>>>()?;
        if lists.is_empty() && self.sitemaps.is_empty() && self.page.is_empty() {
            ensure!(
                !io::stdin().is_terminal(),
                "no list given; name a file, pipe one in, or use --sitemaps or --page"
            );
            lists.push(ListSource::Local(Input::Stdin));
        }
        validate::stdin_once(
            lists
                .iter()
                .map(ListSource::is_stdin)
                .chain([self.draft.input() == Some(Input::Stdin)]),
        )?;
        Ok(Inputs {
            sites: typed(&self.sitemaps)?,
            lists,
            pages: typed(&self.page)?,
        })
    }
}

//! `robotest batch [LIST]...`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum, ValueHint};

use super::args::{AgentArgs, DraftArg, FetchArgs, JobsArg};
use super::rows::{self, Volume};
use super::vet;
use crate::batch::{RowFormat, Run, Settings, Sites, Work};
use crate::crawlers::Crawler;
use crate::exit::Exit;
use crate::input::Input;
use crate::lists::{ListSource, Lists, NO_URL};
use crate::render::console::Console;
use crate::render::rows::{CsvRows, JsonRows, TextRows};
use crate::render::summary;
use crate::render::theme::Theme;
use crate::robots::Verdict;

pub const EXAMPLES: &str = "\
Each row is VERDICT, LINE, AGENT and URL, with tabs between. The summary goes to standard error.

Examples:
  robotest batch urls.txt -a Googlebot --only blocked
  robotest batch export.csv -a Googlebot --format csv > checked.csv
  robotest batch --sitemaps example.com -a @search --file robots.txt
  robotest batch --page example.com/shop -a Googlebot";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

impl Format {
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

#[derive(Args, Debug)]
pub struct BatchArgs {
    /// A list, CSV or TSV export, sitemap or feed: a file, a URL, or - for standard input (the default)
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

    /// The column of a table that holds the URLs, by name or by number from 1
    #[arg(long, value_name = "NAME|NUMBER")]
    column: Option<String>,

    /// The site that bare paths such as /shop belong to
    #[arg(long, value_name = "URL")]
    base: Option<String>,

    /// Print only the rows with this verdict
    #[arg(long, value_name = "VERDICT")]
    only: Option<Only>,

    /// How to print the rows; csv keeps a table's own columns
    #[arg(long, default_value = "text")]
    format: Format,

    /// Print JSON Lines
    #[arg(long, conflicts_with = "format")]
    json: bool,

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
        let work = self.work()?;
        let base = self.base.as_deref().map(vet::site).transpose()?.map(|(base, _)| base);
        let fetcher =
            Arc::new(self.fetch.fetcher(&crawlers, work.iter().filter_map(Work::typed).chain(&base))?);
        let format = if self.json { Format::Json } else { self.format }.rows(console.theme, &crawlers);
        let jobs = self.jobs.get();
        let sites = Arc::new(Sites::new(crawlers, Arc::clone(&fetcher), jobs, self.draft.read()?.as_ref()));
        let only = self.only.map(|only| match only {
            Only::Allowed => Verdict::Allowed,
            Only::Blocked => Verdict::Blocked,
            Only::Undetermined => Verdict::Undetermined,
        });
        let settings =
            Settings { sites: Arc::clone(&sites), base: base.map(|base| base.url().clone()), only, format };
        let run = Run::start(settings, move |feed| {
            let mut lists = Lists::new(feed, Arc::clone(&fetcher), jobs, self.column);
            work.iter().for_each(|work| work.read(&mut lists, &sites, &fetcher));
        });
        let (exit, summary) = rows::print(run, Volume::quiet_if(self.quiet), console)?;
        match summary {
            Some(summary) if summary.counts.urls == 0 && exit == Exit::Pass => {
                bail!(NO_URL)
            }
            Some(summary) if summary.counts.urls > 0 && !self.quiet => {
                console.messages.render(|out, theme| summary::text(out, theme, &summary))?;
            }
            _ => {}
        }
        Ok(exit)
    }

    /// Everything to read. A path that is wrong is refused before any row is printed.
    fn work(&self) -> Result<Vec<Work>> {
        let mut work = Vec::new();
        for site in &self.sitemaps {
            let (typed, origin) = vet::site(site)?;
            work.push(Work::Declared(typed, origin));
        }
        for list in &self.lists {
            work.push(Work::List(vet::list(list)?));
        }
        for page in &self.page {
            work.push(Work::Page(vet::site(page)?.0));
        }
        if work.is_empty() {
            ensure!(
                !io::stdin().is_terminal(),
                "no list given; name a file, pipe one in, or use --sitemaps or --page"
            );
            work.push(Work::List(ListSource::Local(Input::Stdin)));
        }
        let on_stdin = work.iter().map(|work| matches!(work, Work::List(source) if source.is_stdin()));
        vet::stdin_once(on_stdin.chain([self.draft.input() == Some(Input::Stdin)]))?;
        Ok(work)
    }
}

//! `robotest diff OLD NEW`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueHint};

use super::shared::args::TableArgs;
use super::shared::args::{AgentArgs, FetchArgs};
use super::shared::compare::{DiffFormat, DiffOptions, compare};
use super::shared::log_args::LogArgs;
use super::shared::validate;
use crate::cli::exit::Exit;
use crate::cli::render::console::Console;
use crate::io::lists::{self, DeclaredSitemaps, ListSource};
use crate::io::source::{Retrieval, Source};

pub const EXAMPLES: &str = "\
Exit code 0 is a proof: no verdict changes, for any path. 1 is a change, and 3 is no answer.

Examples:
  robotest diff example.com robots.txt                   What would this deploy change?
  robotest diff old.txt new.txt -a '@search' --text      With the lines that differ
  robotest diff old.txt new.txt --urls export.csv        Which real URLs would flip?
  git show HEAD:robots.txt | robotest diff - robots.txt --format markdown";

#[derive(Args, Debug)]
#[command(mut_group("TableArgs", |group| group.requires("urls")))]
#[command(mut_group("LogArgs", |group| group.requires("logs")))]
pub struct DiffArgs {
    /// The robots.txt before: a file, a site, a URL, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    old: PathBuf,

    /// The robots.txt after, given the same way
    #[arg(value_hint = ValueHint::FilePath)]
    new: PathBuf,

    #[command(flatten)]
    agents: AgentArgs,

    /// Also find the URLs of this list, export or sitemap whose verdict changes (repeatable)
    #[arg(long, value_name = "LIST", value_hint = ValueHint::FilePath)]
    urls: Vec<PathBuf>,

    /// The same, for every sitemap that this site's robots.txt declares (repeatable)
    #[arg(long, value_name = "SITE")]
    sitemaps: Vec<String>,

    #[command(flatten)]
    table: TableArgs,

    /// Also count the crawlers' requests in this access log whose verdict changes (repeatable)
    #[arg(long, value_name = "LOG", value_hint = ValueHint::FilePath)]
    logs: Vec<PathBuf>,

    #[command(flatten)]
    reading: LogArgs,

    /// Fold nothing away
    #[arg(long)]
    all: bool,

    /// Also show the lines that differ
    #[arg(long)]
    text: bool,

    /// How to print it; csv has a row for each URL and crawler that flips
    #[arg(long, default_value = "text", default_value_if("json", "true", "json"))]
    format: DiffFormat,

    /// Print JSON
    #[arg(id = "json", long, conflicts_with = "format")]
    _json: bool,

    #[command(flatten)]
    fetch: FetchArgs,
}

impl DiffArgs {
    pub fn run(self, console: &mut Console) -> Result<Exit> {
        let [old, new] = [Source::parse(&self.old)?, Source::parse(&self.new)?];
        let lists = self
            .urls
            .iter()
            .map(|list| validate::list(list))
            .collect::<Result<Vec<_>>>()?;
        let sites = self
            .sitemaps
            .iter()
            .map(|site| validate::site(site))
            .collect::<Result<Vec<_>>>()?;
        validate::stdin_once(
            lists
                .iter()
                .map(ListSource::is_stdin)
                .chain([old.is_stdin(), new.is_stdin()])
                .chain(self.logs.iter().map(|log| log.as_os_str() == "-")),
        )?;
        let typed = lists
            .iter()
            .filter_map(ListSource::typed)
            .chain(old.typed())
            .chain(new.typed());
        let fetcher = self.fetch.fetcher(
            &self.agents.optional()?,
            typed.chain(sites.iter().map(|(typed, _)| typed)),
        )?;
        let (old, new) = (old.retrieve(&fetcher)?, new.retrieve(&fetcher)?);

        let format = self.format;
        ensure!(
            format != DiffFormat::Csv
                || !self.text && (self.logs.is_empty() || lists.is_empty() && sites.is_empty()),
            "CSV has one kind of row; leave out --text, and give either URLs or --logs"
        );
        let mut options = DiffOptions {
            format,
            shows_all: self.all,
            shows_lines: self.text,
            ..DiffOptions::default()
        };
        if !self.logs.is_empty() {
            let logs = options
                .logs
                .insert(self.reading.logs(&self.logs, &self.agents)?);
            logs.keep_to(&[old.origins(), new.origins()].concat());
        }
        let mut declared = Vec::new();
        for (_, origin) in &sites {
            let live = Retrieval::fetch(&fetcher, origin.robots_url())?;
            options.origins.extend(live.origins());
            declared.push(DeclaredSitemaps::of(&live));
        }
        if !lists.is_empty() || !declared.is_empty() {
            let how = self.table.options();
            options.urls = Some(lists::chunks(
                fetcher,
                how,
                format == DiffFormat::Csv,
                move |reader| {
                    lists.iter().for_each(|list| reader.read_source(list));
                    declared
                        .iter()
                        .for_each(|sitemaps| reader.read_declared(sitemaps, &mut |_, _| {}));
                },
            ));
        }
        compare([&old, &new], &self.agents, options, console)
    }
}

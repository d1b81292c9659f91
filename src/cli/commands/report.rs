//! `robotest report SITE...`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use clap::{Args, ValueHint, value_parser};
use jiff::Timestamp;

use super::shared::args::{DialectArg, FetchArgs, JobsArg, StoreArg};
use super::shared::validate;
use crate::analysis::report::{Report, ReportOptions, Site};
use crate::cli::exit::Exit;
use crate::cli::render::advice::Advice;
use crate::cli::render::console::Console;
use crate::cli::render::csv::Cells;
use crate::cli::render::progress::Progress;
use crate::cli::render::report::{self as render, ReportView};
use crate::io::http::Fetcher;
use crate::io::input::Input;
use crate::io::store::{Channel, Store};

pub const EXAMPLES: &str = "\
Exit code 1 says that something changed since the last run, and 3 that an origin stopped answering.

Examples:
  robotest report example.com              Its hosts, over http and https
  robotest report https://example.com      That one origin
  robotest report --from sites.txt --alerts
  robotest report --from sites.txt --format html > report.html
  robotest report --offline                All that is stored, with no request";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum ReportFormat {
    Text,
    Json,
    Csv,
    Html,
}

#[derive(Args, Debug)]
pub struct ReportArgs {
    /// A bare domain, for its hosts over http and https; or a URL, for that one origin
    #[arg(value_name = "SITE", required_unless_present_any = ["from", "offline"])]
    sites: Vec<String>,

    /// Read more sites from this file, one a line
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    from: Option<PathBuf>,

    /// Show what is stored, and make no request
    #[arg(long)]
    offline: bool,

    /// Also show the origins that have answered 404 for 30 days
    #[arg(long)]
    all: bool,

    /// The most hosts to check for one domain
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..))]
    max_hosts: u16,

    #[command(flatten)]
    jobs: JobsArg,

    /// Print only what is new and matters, for cron; exit code 1 if there is any
    #[arg(long)]
    alerts: bool,

    /// How to print it; html is one page that can be mailed
    #[arg(long, default_value = "text", default_value_if("json", "true", "json"))]
    format: ReportFormat,

    /// Print JSON
    #[arg(id = "json", long, conflicts_with = "format")]
    _json: bool,

    #[command(flatten)]
    store: StoreArg,

    #[command(flatten)]
    dialect: DialectArg,

    #[command(flatten)]
    fetch: FetchArgs,
}

impl ReportArgs {
    pub fn run(self, console: &mut Console) -> Result<Exit> {
        ensure!(
            !self.alerts || matches!(self.format, ReportFormat::Text | ReportFormat::Json),
            "--alerts prints text or JSON; leave it out for a whole report"
        );
        let options = ReportOptions {
            most_hosts: self.max_hosts.into(),
            channel: if self.alerts {
                Channel::Alerts
            } else {
                Channel::Report
            },
            clock: &Timestamp::now,
            dialect: self.dialect.forced(),
        };
        let typed = self
            .sites
            .iter()
            .map(|site| Ok(validate::site(site)?.0))
            .collect::<Result<Vec<_>>>()?;
        let fetcher = self.fetch.fetcher_with(self.jobs.get(), &[], &typed)?;
        let mut sites = self
            .sites
            .iter()
            .map(|site| Site::parse(site, options.most_hosts))
            .collect::<Result<Vec<_>, _>>()?;
        if let Some(path) = &self.from {
            sites.extend(Site::listed(
                Input::new(path),
                fetcher.clone(),
                options.most_hosts,
            )?);
        }
        if self.offline {
            let store = self.store.open()?;
            return self.print(&stored(&store, sites, options)?, &store, options, console);
        }
        let mut store = Store::open_or_create(&self.store.path()?)?;
        let report = recheck(&mut store, sites, options, &fetcher)?;
        let exit = self.print(&report, &store, options, console)?;
        // A change counts as told only once it is safely out.
        if !console.out.is_closed() {
            report.mark_told(&mut store, options.channel)?;
        }
        Ok(exit)
    }

    fn print(
        &self,
        report: &Report,
        store: &Store,
        options: ReportOptions,
        console: &mut Console,
    ) -> Result<Exit> {
        let rows = report
            .rows
            .iter()
            .filter(|row| self.all || !row.is_long_gone())
            .collect();
        let (view, out) = (
            &ReportView {
                report,
                rows,
                alerts: render::alerts::of(report, options.channel),
            },
            &mut console.out,
        );
        match self.format {
            ReportFormat::Text if self.alerts => render::alerts::write(out, console.theme, view)?,
            ReportFormat::Text if report.rows.is_empty() => {}
            ReportFormat::Text => render::text::write(out, console.theme, view)?,
            ReportFormat::Json => render::json::write(out, view)?,
            ReportFormat::Csv => render::csv::write(out, Cells::for_stdout(), view)?,
            ReportFormat::Html => {
                render::html::write(out, view, store, options.dialect, (options.clock)())?
            }
        }
        out.flush()?;
        let mut by_fault = BTreeMap::<_, Vec<_>>::new();
        for (origin, fault) in &report.faults {
            by_fault.entry(fault.advised()).or_default().push(origin);
        }
        for (fault, origins) in &by_fault {
            console.messages.error(format_args!(
                "{}: not checked, as {fault}",
                crate::cli::render::layout::some_of(origins, 2)
            ));
        }
        Ok(if self.alerts && by_fault.is_empty() {
            Exit::fail_if(!view.alerts.is_empty())
        } else {
            report.into()
        })
    }
}

fn stored(store: &Store, mut sites: Vec<Site>, options: ReportOptions) -> Result<Report> {
    if sites.is_empty() {
        sites = store.origins()?.into_iter().map(Site::of).collect();
    }
    let report = Report::stored(store, sites, options)?;
    ensure!(
        !report.rows.is_empty(),
        "nothing is stored about these sites; run it without --offline first"
    );
    Ok(report)
}

fn recheck(
    store: &mut Store,
    sites: Vec<Site>,
    options: ReportOptions,
    fetcher: &Fetcher,
) -> Result<Report> {
    for origin in sites.iter().flat_map(Site::origins) {
        fetcher.allow(origin.clone());
    }
    let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let shown = Arc::clone(&counts);
    let _progress = Progress::start("origins", move || {
        shown
            .each_ref()
            .map(|count| count.load(Ordering::Relaxed))
            .into()
    });
    Ok(Report::recheck(
        store,
        sites,
        options,
        fetcher,
        |done, known| {
            counts[0].store(done, Ordering::Relaxed);
            counts[1].store(known, Ordering::Relaxed);
        },
    )?)
}

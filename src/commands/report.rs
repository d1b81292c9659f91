//! `robotest report SITE...`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use clap::{Args, ValueHint, value_parser};
use jiff::Timestamp;

use super::args::{DialectArg, FetchArgs, StoreArg};
use super::vet;
use crate::exit::Exit;
use crate::fetch::Fetcher;
use crate::input::Input;
use crate::render::console::Console;
use crate::render::progress::Progress;
use crate::render::report as render;
use crate::report::{Network, Options, Report, Site};
use crate::source::Retrieval;
use crate::store::Store;

pub const EXAMPLES: &str = "\
Exit code 1 says that something changed since the last run, and 3 that an origin stopped answering.

Examples:
  robotest report example.com              Its hosts, over http and https
  robotest report https://example.com      That one origin
  robotest report --from sites.txt --json
  robotest report --offline                All that is stored, with no request";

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

    /// How many files to fetch at a time
    #[arg(short, long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u8).range(1..))]
    jobs: u8,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    store: StoreArg,

    #[command(flatten)]
    dialect: DialectArg,

    #[command(flatten)]
    fetch: FetchArgs,
}

impl ReportArgs {
    pub fn run(self, console: &mut Console) -> Result<Exit> {
        let options = Options {
            most_hosts: self.max_hosts.into(),
            jobs: self.jobs.into(),
            dialect: self.dialect.forced(),
        };
        let typed = self.sites.iter().map(|site| Ok(vet::site(site)?.0)).collect::<Result<Vec<_>>>()?;
        let fetcher = Arc::new(self.fetch.fetcher(&[], &typed)?);
        let mut sites = self
            .sites
            .iter()
            .map(|site| Site::parse(site, options.most_hosts))
            .collect::<Result<Vec<_>, _>>()?;
        if let Some(path) = &self.from {
            sites.extend(Site::listed(Input::new(path), Arc::clone(&fetcher), options.most_hosts)?);
        }
        let report =
            if self.offline { self.stored(sites, options)? } else { self.recheck(sites, options, fetcher)? };
        let rows: Vec<_> = report.rows.iter().filter(|row| self.all || !row.is_long_gone()).collect();
        if self.json {
            render::json(&mut console.out, &report, &rows)?;
        } else {
            render::text(&mut console.out, console.theme, &report, &rows)?;
        }
        Ok(report.exit())
    }

    fn recheck(&self, sites: Vec<Site>, options: Options, fetcher: Arc<Fetcher>) -> Result<Report> {
        let mut store = Store::open_or_create(&self.store.path()?)?;
        let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
        let (gauge, planned) = (Arc::clone(&counts), sites.iter().map(Site::origin_count).sum());
        let _progress = Progress::start("origins", move || {
            (gauge[1].load(Ordering::Relaxed), gauge[0].load(Ordering::Relaxed).max(planned))
        });
        let network: Network = Arc::new(move |origin| {
            let [started, finished] = &*counts;
            started.fetch_add(1, Ordering::Relaxed);
            let retrieval = Retrieval::fetch(&fetcher, origin.robots_url());
            finished.fetch_add(1, Ordering::Relaxed);
            retrieval
        });
        Report::recheck(&mut store, sites, options, &network, Timestamp::now())
    }

    fn stored(&self, mut sites: Vec<Site>, options: Options) -> Result<Report> {
        let store = self.store.open()?;
        if sites.is_empty() {
            sites = store.origins()?.into_iter().map(Site::of).collect();
        }
        let report = Report::stored(&store, sites, options)?;
        ensure!(
            !report.rows.is_empty(),
            "nothing is stored about these sites; run it without --offline first"
        );
        Ok(report)
    }
}

//! The flags that say how to fetch.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueHint};

use crate::io::http::{FetchOptions, Fetcher, Header, MOST_JOBS, USUAL_JOBS};
use crate::io::input::{self, Input};
use crate::io::source::{Retrieval, Source};
use crate::model::crawlers::Crawler;
use crate::model::limits;
use crate::model::urls::Target;

const LONGEST_TIMEOUT: Duration = Duration::from_secs(86_400);

#[derive(Args, Debug)]
pub struct JobsArg {
    /// How many files to fetch at a time
    #[arg(short, long, value_name = "N", default_value_t = USUAL_JOBS as u16, value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS as i64))]
    jobs: u16,
}

impl JobsArg {
    pub fn get(&self) -> usize {
        self.jobs.into()
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Fetching")]
pub struct FetchArgs {
    /// The time allowed for one whole fetch, redirects included
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = seconds)]
    timeout: Duration,

    /// Send 'Name: value' to the origins typed on the command line, and to no other (repeatable)
    #[arg(short = 'H', long, value_name = "HEADER")]
    header: Vec<String>,

    /// Also trust the certificates in this PEM file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    cacert: Option<PathBuf>,

    /// Accept any TLS certificate
    #[arg(long)]
    insecure: bool,

    /// Send the crawler's own User-Agent header, to see what a firewall serves it
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true)]
    as_crawler: Option<Option<String>>,
}

impl FetchArgs {
    /// Reads or fetches a SOURCE argument.
    pub fn retrieve(&self, source: &Path, crawlers: &[Crawler]) -> Result<Retrieval> {
        let source = Source::parse(source)?;
        Ok(source.retrieve(&self.fetcher(crawlers, source.typed())?)?)
    }

    /// A fetcher that gives secrets to the origins of the `typed` URLs only.
    pub fn fetcher<'a>(
        &self,
        crawlers: &[Crawler],
        typed: impl IntoIterator<Item = &'a Target>,
    ) -> Result<Fetcher> {
        self.fetcher_with(USUAL_JOBS, crawlers, typed)
    }

    pub fn fetcher_with<'a>(
        &self,
        jobs: usize,
        crawlers: &[Crawler],
        typed: impl IntoIterator<Item = &'a Target>,
    ) -> Result<Fetcher> {
        let posing_as = match (&self.as_crawler, crawlers) {
            (None, _) => None,
            (Some(Some(name)), _) => Some(Crawler::parse(name, None)),
            (Some(None), [crawler]) if crawler.name() != "*" => Some(crawler.clone()),
            (Some(None), _) => {
                bail!(
                    "--as-crawler can send one crawler's header; name it, as in --as-crawler=Googlebot"
                )
            }
        };
        let mut ca_pem = Vec::new();
        if let Some(path) = &self.cacert {
            let (file, limit) = (Input::new(path), limits::describe(limits::ROBOTS_KEPT));
            let too_large = || {
                format!(
                    "{file} is larger than the limit of {limit}; give --cacert only the certificates that you need"
                )
            };
            ca_pem =
                input::read_within(file.open()?, limits::ROBOTS_KEPT)?.with_context(too_large)?;
        }
        let user_agent = posing_as.as_ref().map(|crawler| {
            crawler.header().with_context(|| {
                format!(
                    "the header that {} sends is not known; give a whole one, as in --as-crawler='Name/1.0'",
                    crawler.name()
                )
            })
        });
        let header = |(text, number): (&String, usize)| {
            Header::parse(text).with_context(|| {
                format!(
                    "--header number {number} is not valid; {}",
                    super::usage::HEADER_SHAPE
                )
            })
        };
        let headers = self
            .header
            .iter()
            .zip(1..)
            .map(header)
            .collect::<Result<Vec<_>>>()?;
        Ok(Fetcher::new(&FetchOptions {
            timeout: self.timeout,
            jobs,
            typed: typed.into_iter().collect(),
            headers: &headers,
            ca_pem: self.cacert.is_some().then_some(&ca_pem),
            insecure: self.insecure,
            user_agent: user_agent.transpose()?,
        })?)
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero() && *duration <= LONGEST_TIMEOUT)
        .ok_or("give a number of seconds above 0 and up to 86400")
}

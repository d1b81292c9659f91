//! The flags that several commands share. Each has one name and one meaning everywhere.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum, ValueHint};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

pub use super::fetch_args::{FetchArgs, JobsArg};
use super::validate::unusable;
use crate::io::http::Fetcher;
use crate::io::input::Input;
use crate::io::lists::ListOptions;
use crate::io::source::{self, Retrieval};
use crate::io::store::Store;
use crate::model::crawlers::Crawler;
use crate::model::robots::Dialect;
use crate::model::urls::{Target, UrlError};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DialectChoice {
    Auto,
    Rfc,
    Google,
}

#[derive(Args, Debug)]
pub struct DialectArg {
    /// How to read the file; auto is google for Google's crawlers and rfc for all others
    #[arg(long, value_name = "DIALECT", default_value = "auto")]
    dialect: DialectChoice,
}

impl DialectArg {
    /// None leaves the choice to each crawler.
    pub fn forced(&self) -> Option<Dialect> {
        match self.dialect {
            DialectChoice::Auto => None,
            DialectChoice::Rfc => Some(Dialect::Rfc),
            DialectChoice::Google => Some(Dialect::Google),
        }
    }
}

#[derive(Args, Debug)]
pub struct AgentArgs {
    /// A crawler: a name, '*', a whole User-Agent header, or a set such as '@search' or '@ai' (repeatable)
    #[arg(short, long, value_name = "NAME")]
    agent: Vec<String>,

    #[command(flatten)]
    pub dialect: DialectArg,
}

impl AgentArgs {
    /// The crawlers named, which may be none.
    pub fn optional(&self) -> Result<Vec<Crawler>> {
        Ok(Crawler::expand(&self.agent, self.dialect.forced())?)
    }

    pub fn required(&self) -> Result<Vec<Crawler>> {
        if self.agent.is_empty() {
            bail!(
                "which crawler? Add --agent Googlebot, or --agent '*' for any crawler that the file does not name"
            );
        }
        self.optional()
    }

    pub fn names_all(&self) -> bool {
        self.agent
            .iter()
            .flat_map(|agent| agent.split(','))
            .any(|name| name.trim().eq_ignore_ascii_case("@all"))
    }

    /// Whether the flags ask about one crawler by name, rather than several or a set.
    pub fn is_single(&self, crawlers: &[Crawler]) -> bool {
        crawlers.len() == 1 && matches!(&self.agent[..], [agent] if !agent.starts_with('@'))
    }
}

#[derive(Args, Debug)]
pub struct DraftArg {
    /// Test this robots.txt instead of fetching one; - is standard input
    #[arg(short, long, value_name = "DRAFT", value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
}

impl DraftArg {
    pub fn input(&self) -> Option<Input> {
        self.file.as_deref().map(Input::new)
    }

    pub fn read(&self) -> Result<Option<Retrieval>> {
        if self
            .file
            .as_deref()
            .is_some_and(|path| path.to_string_lossy().contains("://"))
        {
            bail!(
                "--file takes a local file, not a URL; try `robotest show URL --raw | robotest ... --file -`"
            );
        }
        Ok(self.input().as_ref().map(source::read_draft).transpose()?)
    }

    /// The draft if there is one, or else the robots.txt of the target's origin.
    pub fn read_or_fetch(&self, target: &Target, fetcher: &Fetcher) -> Result<Retrieval> {
        if let Some(draft) = self.read()? {
            return Ok(draft);
        }
        let origin = target
            .origin()
            .ok_or(UrlError::BarePath)
            .with_context(|| unusable(target.shown()))?;
        Ok(Retrieval::fetch(fetcher, origin.robots_url())?)
    }
}

#[derive(Args, Debug)]
pub struct SourceArg {
    /// The robots.txt: a file, a site, a URL, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    source: PathBuf,
}

impl SourceArg {
    pub fn is_stdin(&self) -> bool {
        Input::new(&self.source) == Input::Stdin
    }

    pub fn retrieve(&self, fetch: &FetchArgs, crawlers: &[Crawler]) -> Result<Retrieval> {
        fetch.retrieve(&self.source, crawlers)
    }
}

#[derive(Args, Debug)]
pub struct StoreArg {
    /// The file that holds the history [default: robotest/history.sqlite in the user's data folder]
    #[arg(long, value_name = "FILE", env = "ROBOTEST_STORE", hide_env_values = true, value_hint = ValueHint::FilePath)]
    store: Option<PathBuf>,
}

impl StoreArg {
    pub fn path(&self) -> Result<PathBuf> {
        if let Some(path) = &self.store {
            return Ok(path.clone());
        }
        let folders = choose_native_strategy()
            .context("there is no home folder for the store; give --store FILE")?;
        Ok(folders.data_dir().join("robotest").join("history.sqlite"))
    }

    /// Opens the store for reading.
    pub fn open(&self) -> Result<Store> {
        let path = self.path()?;
        Store::open_existing(&path)?.with_context(|| {
            format!(
                "nothing is stored in {} yet; `robotest report SITE` records a site",
                path.display()
            )
        })
    }
}

#[derive(Args, Debug)]
pub struct TableArgs {
    /// The column of a table that holds the URLs, by name or by number from 1
    #[arg(long, value_name = "NAME|NUMBER")]
    column: Option<String>,

    /// The sheet of an Excel workbook, by name or by number from 1
    #[arg(long, value_name = "NAME|NUMBER")]
    sheet: Option<String>,
}

impl TableArgs {
    pub fn options(self) -> ListOptions {
        ListOptions {
            column: self.column,
            sheet: self.sheet,
            ..ListOptions::default()
        }
    }
}

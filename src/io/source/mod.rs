//! Where a robots.txt comes from, and what came of asking for it.

mod no_rules;
mod retrieval;
mod save;

use std::io::Read;
use std::path::Path;

use url::Url;

pub use no_rules::{Explanation, NoRules, Unreadable};
pub use retrieval::{Contents, Location, Outcome, Retrieval};

use crate::io::http::{Fetcher, LocalFault};
use crate::io::input::{Input, InputError};
use crate::model::limits;
use crate::model::urls::{self, Target, UrlError, excerpt};

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("'{0}' is no usable URL")]
    Url(String, #[source] UrlError),
    #[error("'{0}' is neither a file nor a site; give a path, a URL or a host")]
    Neither(String),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("the file was not fetched")]
    Local(#[from] LocalFault),
}

/// A SOURCE argument.
#[derive(Debug)]
pub enum Source {
    Local(Input),
    Remote { typed: Box<Target>, url: Url },
}

impl Source {
    /// The first that fits: `-`, a URL, an existing file, a host.
    pub fn parse(path: &Path) -> Result<Self, SourceError> {
        let text = path.to_string_lossy();
        let is_url = text.contains("://");
        let only_a_file = text == "-" || text.ends_with(".txt") || text.starts_with(['.', '/']);
        if !is_url && (only_a_file || path.exists() && !path.is_dir()) {
            return Ok(Self::Local(Input::new(path)));
        }
        let (typed, origin) = match Target::parse_absolute(&text) {
            Ok(parsed) => parsed,
            Err(_) if path.is_dir() => return Ok(Self::Local(Input::new(path))),
            Err(error) if is_url => return Err(SourceError::Url(excerpt(&text), error)),
            Err(_) => return Err(SourceError::Neither(excerpt(&text))),
        };
        let as_it_is = urls::after_scheme(&text).is_some() && typed.url().path().ends_with(".txt");
        let url = if as_it_is {
            typed.url()
        } else {
            origin.robots_url()
        }
        .clone();
        Ok(Self::Remote {
            typed: Box::new(typed),
            url,
        })
    }

    /// The URL that the user typed, if any.
    pub fn typed(&self) -> Option<&Target> {
        match self {
            Self::Local(_) => None,
            Self::Remote { typed, .. } => Some(typed),
        }
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self, Self::Local(Input::Stdin))
    }

    pub fn retrieve(&self, fetcher: &Fetcher) -> Result<Retrieval, SourceError> {
        match self {
            Self::Local(input) => Ok(read_draft(input)?),
            Self::Remote { url, .. } => Ok(Retrieval::fetch(fetcher, url)?),
        }
    }
}

/// Reads a robots.txt from a file or standard input.
pub fn read_draft(input: &Input) -> Result<Retrieval, InputError> {
    let mut bytes = Vec::with_capacity(4096);
    let read = input
        .open()?
        .take(limits::ROBOTS_KEPT as u64 + 1)
        .read_to_end(&mut bytes);
    read.map_err(|error| InputError::Unreadable(input.clone(), error))?;
    Ok(Retrieval::local(input.clone(), bytes))
}

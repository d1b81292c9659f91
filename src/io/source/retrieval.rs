//! What asking for a robots.txt came to (RFC 9309 §2.3.1).

use std::fmt;
use std::sync::LazyLock;

use serde::{Serialize, Serializer};
use url::Url;

use super::{Explanation, NoRules, Unreadable};
use crate::io::http::{
    Body, Ending, Exchange, Failure, Fetcher, FinalResponse, LocalFault, Redirect, Request, Scope,
    Supplier,
};
use crate::io::input::Input;
use crate::model::limits;
use crate::model::robots::{ForeignContent, Robots};
use crate::model::urls::Origin;

/// Where a robots.txt came from. It is shown without any password.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Local(Input),
    /// The URL first asked.
    Fetched(Url),
    Stored {
        url: Url,
        version: u32,
    },
}

impl Location {
    pub fn url(&self) -> Option<&Url> {
        match self {
            Self::Local(_) => None,
            Self::Fetched(url) | Self::Stored { url, .. } => Some(url),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(input) => input.fmt(f),
            Self::Fetched(url) => url.fmt(f),
            Self::Stored { url, version } => write!(f, "{url}, version {version}"),
        }
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A robots.txt, or the reason that there is none, with where it came from.
#[derive(Debug)]
pub struct Retrieval {
    pub source: Location,
    pub status: Option<u16>,
    pub redirects: Vec<Redirect>,
    pub content_type: Option<String>,
    /// Who supplied the URLs that it holds.
    pub supplier: Supplier,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub enum Outcome {
    Body(Box<Contents>),
    NoFile,
    TooManyRedirects,
    Challenge,
    Unreachable(Failure),
}

/// The bytes that were read.
#[derive(Debug)]
pub struct Contents {
    pub robots: Robots,
    pub foreign_content: Option<ForeignContent>,
    /// False if the body went on, past both what crawlers read and what was kept.
    pub complete: bool,
}

impl Outcome {
    pub fn body(bytes: Vec<u8>, complete: bool) -> Self {
        let robots = Robots::new(bytes);
        Self::Body(Box::new(Contents {
            foreign_content: robots.foreign_content(),
            robots,
            complete,
        }))
    }

    fn of_answer(answer: FinalResponse) -> Self {
        let is_challenge = answer.is_challenge();
        match (answer.body.map(Self::of_body), answer.status) {
            (Some(Self::Body(contents)), _) if is_challenge && !contents.robots.has_rules() => {
                Self::Challenge
            }
            (Some(outcome), _) => outcome,
            (None, 400..500) if is_challenge => Self::Challenge,
            // These three are about the way to the server or its load, and say nothing of the file.
            (None, status @ 400..500) if !matches!(status, 407 | 421 | 429) => Self::NoFile,
            (None, status) => Self::Unreachable(Failure::Status(status)),
        }
    }

    fn of_body(body: Body) -> Self {
        match body.bytes(limits::ROBOTS_KEPT) {
            (bytes, Ending::Complete) => Self::body(bytes, true),
            // What goes wrong past the cut changes no verdict.
            (bytes, _) if bytes.len() > limits::ROBOTS_MATCHED => Self::body(bytes, false),
            (_, Ending::OverLimit) => Self::Unreachable(Failure::CutShort),
            (_, Ending::Broken(failure)) => Self::Unreachable(failure),
        }
    }
}

impl Retrieval {
    /// Fetches the robots.txt at a URL that the user gave.
    pub fn fetch(fetcher: &Fetcher, url: &Url) -> Result<Self, LocalFault> {
        Ok(Self::of_exchange(
            url.clone(),
            fetcher.get(request(url, Supplier::User)).wait()?,
        ))
    }

    /// Queues the fetch of a robots.txt. `read` is called as [`Fetcher::start`] describes.
    pub fn start(
        fetcher: &Fetcher,
        url: &Url,
        supplier: Supplier,
        read: impl FnOnce(Result<Self, LocalFault>) + Send + 'static,
    ) {
        let first_url = url.clone();
        fetcher.start(request(url, supplier), move |result| {
            read(result.map(|exchange| Self::of_exchange(first_url, exchange)));
        });
    }

    fn of_exchange(first_url: Url, exchange: Exchange) -> Self {
        Self {
            source: Location::Fetched(first_url),
            status: exchange.status,
            redirects: exchange.redirects,
            content_type: exchange
                .result
                .as_ref()
                .ok()
                .and_then(FinalResponse::content_type),
            supplier: exchange.server,
            outcome: match exchange.result {
                Ok(answer) => Outcome::of_answer(answer),
                Err(Failure::TooManyRedirects) => Outcome::TooManyRedirects,
                Err(failure) => Outcome::Unreachable(failure),
            },
        }
    }

    /// A file that was not fetched. Bytes past the limit are dropped.
    pub fn local(input: Input, bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        let complete = bytes.len() <= limits::ROBOTS_KEPT;
        bytes.truncate(limits::ROBOTS_KEPT);
        Self {
            source: Location::Local(input),
            status: None,
            redirects: Vec::new(),
            content_type: None,
            // A draft is often a copy of somebody else's file.
            supplier: Supplier::Server(Scope::Public),
            outcome: Outcome::body(bytes, complete),
        }
    }

    /// The same source, with other bytes.
    pub fn with_bytes(&self, bytes: &[u8]) -> Self {
        Self {
            source: self.source.clone(),
            content_type: self.content_type.clone(),
            ..Self::of_bytes(bytes)
        }
    }

    /// Bytes that are at hand, as if they were piped in.
    pub fn of_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self::local(Input::Stdin, bytes)
    }

    /// The origins whose robots.txt this is: the one asked, and those that it redirects to.
    pub fn origins(&self) -> Vec<Origin> {
        let hops = self.redirects.iter().filter_map(|hop| hop.to.parse().ok());
        let urls = self.source.url().cloned().into_iter().chain(hops);
        urls.filter_map(|url| Some(Origin::of(&url)).filter(|origin| *origin.robots_url() == url))
            .collect()
    }

    /// The rules, or why every path gets the same verdict without any.
    pub fn rules(&self) -> Result<&Robots, NoRules> {
        match &self.outcome {
            Outcome::Body(contents) => contents
                .foreign_content
                .map_or(Ok(&contents.robots), |kind| Err(NoRules::Content(kind))),
            Outcome::NoFile => Err(NoRules::NoFile),
            Outcome::TooManyRedirects => Err(NoRules::TooManyRedirects),
            Outcome::Challenge => Err(NoRules::Challenge),
            Outcome::Unreachable(_) => Err(NoRules::Unreachable),
        }
    }

    /// The rules for a proof, which never rests on a guess. No file is an empty one.
    pub fn certain_rules(&self) -> Result<&Robots, Unreadable> {
        static EMPTY: LazyLock<Robots> = LazyLock::new(|| Robots::new(""));
        let denied = self.status.filter(|_| self.is_access_denied());
        match denied
            .map(|status| self.because(Explanation::AccessDenied(status)))
            .or_else(|| self.unreadable())
        {
            Some(unreadable) => Err(unreadable),
            None => Ok(self.rules().unwrap_or(&EMPTY)),
        }
    }

    /// Why every verdict is undetermined, if it is.
    pub fn unreadable(&self) -> Option<Unreadable> {
        Some(self.because(self.explanation().filter(|_| self.is_undetermined())?))
    }

    fn because(&self, explanation: Explanation) -> Unreadable {
        Unreadable {
            location: self.source.clone().into(),
            explanation,
        }
    }

    /// The body, whether or not it is rules.
    pub fn contents(&self) -> Option<&Contents> {
        match &self.outcome {
            Outcome::Body(contents) => Some(contents),
            _ => None,
        }
    }

    /// The size of the body, as far as it was read.
    pub fn size(&self) -> usize {
        self.bytes().len()
    }

    /// Those that were kept, or none.
    pub fn bytes(&self) -> &[u8] {
        self.contents()
            .map_or(&[], |contents| contents.robots.bytes())
    }

    /// Whether the file was longer than what is kept of it.
    pub fn is_cut(&self) -> bool {
        self.contents().is_some_and(|contents| !contents.complete)
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.outcome {
            Outcome::Unreachable(failure) => Some(failure),
            _ => None,
        }
    }

    /// Why there are no rules, if there are none.
    pub fn explanation(&self) -> Option<Explanation> {
        self.failure()
            .cloned()
            .map(Explanation::Failed)
            .or(self.rules().err().map(Explanation::Other))
    }

    pub fn is_undetermined(&self) -> bool {
        self.rules().is_err_and(NoRules::is_undetermined)
    }

    pub fn is_web_page(&self) -> bool {
        self.rules().err() == Some(NoRules::Content(ForeignContent::Html))
    }

    /// A 401 or 403: no file by the standard, though a real crawler may be served one.
    pub fn is_access_denied(&self) -> bool {
        matches!(
            (&self.outcome, self.status),
            (Outcome::NoFile, Some(401 | 403))
        )
    }
}

fn request(url: &Url, supplier: Supplier) -> Request {
    Request::new(url.clone(), supplier, limits::ROBOTS_KEPT)
}

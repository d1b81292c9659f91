//! What asking for a robots.txt came to (RFC 9309 §2.3.1).

use std::sync::LazyLock;

use url::Url;

use super::reason::Reason;
use crate::fetch::{Answer, Body, Ending, Failure, Fetcher, Redirect, SetupError};
use crate::limits;
use crate::robots::{NotRules, Robots};

/// A robots.txt, or the reason that there is none, with where it came from.
#[derive(Debug)]
pub struct Retrieval {
    /// The URL first asked, a path, or `standard input`.
    pub source: String,
    /// The URL first asked, if the file was fetched.
    pub url: Option<Url>,
    pub status: Option<u16>,
    pub redirects: Vec<Redirect>,
    pub content_type: Option<String>,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub enum Outcome {
    Body(Box<Contents>),
    NoFile,
    TooManyRedirects,
    Challenge,
    /// With the cause.
    Unreachable(String),
}

/// The bytes that were read.
#[derive(Debug)]
pub struct Contents {
    pub robots: Robots,
    pub not_rules: Option<NotRules>,
    /// False if the body went on, past both what crawlers read and what was kept.
    pub complete: bool,
}

impl Outcome {
    pub fn body(bytes: Vec<u8>, complete: bool) -> Self {
        let robots = Robots::new(bytes);
        Self::Body(Box::new(Contents { not_rules: robots.not_rules(), robots, complete }))
    }

    fn of_answer(answer: Answer) -> Self {
        match answer.body {
            Some(body) => match Self::of_body(body) {
                Self::Body(contents) if answer.is_challenge && !contents.robots.has_rules() => {
                    Self::Challenge
                }
                outcome => outcome,
            },
            None => match answer.status {
                400..500 if answer.is_challenge => Self::Challenge,
                400..500 if answer.status != 429 => Self::NoFile,
                status => Self::of_failure(&Failure::Status(status)),
            },
        }
    }

    fn of_body(Body { bytes, ending }: Body) -> Self {
        match ending {
            Ending::Complete => Self::body(bytes, true),
            // What goes wrong past the cut changes no verdict.
            _ if bytes.len() > limits::ROBOTS_MATCHED => Self::body(bytes, false),
            Ending::OverLimit => Self::of_failure(&Failure::CutShort),
            Ending::Broken(failure) => Self::of_failure(&failure),
        }
    }

    fn of_failure(failure: &Failure) -> Self {
        match failure {
            Failure::TooManyRedirects => Self::TooManyRedirects,
            _ => Self::Unreachable(failure.to_string()),
        }
    }
}

impl Retrieval {
    /// Fetches the robots.txt at `url`.
    pub fn fetch(fetcher: &Fetcher, url: &Url) -> Result<Self, SetupError> {
        let exchange = fetcher.get(url, limits::ROBOTS_KEPT)?;
        Ok(Self {
            source: url.to_string(),
            url: Some(url.clone()),
            status: exchange.status,
            redirects: exchange.redirects,
            content_type: exchange.result.as_ref().ok().and_then(|answer| answer.content_type.clone()),
            outcome: exchange.result.map_or_else(|failure| Outcome::of_failure(&failure), Outcome::of_answer),
        })
    }

    /// A file that was not fetched. Bytes past the limit are dropped.
    pub fn local(source: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        let complete = bytes.len() <= limits::ROBOTS_KEPT;
        bytes.truncate(limits::ROBOTS_KEPT);
        let outcome = Outcome::body(bytes, complete);
        Self {
            source: source.into(),
            url: None,
            status: None,
            redirects: Vec::new(),
            content_type: None,
            outcome,
        }
    }

    /// The rules, or why every path gets the same verdict without any.
    pub fn rules(&self) -> Result<&Robots, Reason> {
        match &self.outcome {
            Outcome::Body(contents) => {
                contents.not_rules.map_or(Ok(&contents.robots), |kind| Err(Reason::NotRules(kind)))
            }
            Outcome::NoFile => Err(Reason::NoFile),
            Outcome::TooManyRedirects => Err(Reason::TooManyRedirects),
            Outcome::Challenge => Err(Reason::Challenge),
            Outcome::Unreachable(_) => Err(Reason::Unreachable),
        }
    }

    /// The rules for a gate, which never passes on a guess. No file is an empty one.
    pub fn for_gate(&self) -> Result<&Robots, String> {
        static EMPTY: LazyLock<Robots> = LazyLock::new(|| Robots::new(""));
        match (self.rules(), self.status) {
            (Ok(robots), _) => Ok(robots),
            (_, Some(status)) if self.is_access_denied() => Err(format!(
                "{} answered {status}, and a real crawler may be served a file; give credentials, or try --as-crawler",
                self.source
            )),
            _ if self.is_undetermined() => {
                Err(format!("{}: {}", self.source, self.explanation().unwrap_or_default()))
            }
            _ => Ok(&EMPTY),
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
        self.contents().map_or(0, |contents| contents.robots.bytes().len())
    }

    /// The cause, if the fetch failed.
    pub fn error(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Unreachable(cause) => Some(cause),
            _ => None,
        }
    }

    /// Why there are no rules, as a clause.
    pub fn explanation(&self) -> Option<&str> {
        self.error().or(self.rules().err().map(Reason::explanation))
    }

    pub fn is_undetermined(&self) -> bool {
        self.rules().is_err_and(Reason::is_undetermined)
    }

    /// A 401 or 403: no file by the standard, though a real crawler may be served one.
    pub fn is_access_denied(&self) -> bool {
        matches!((&self.outcome, self.status), (Outcome::NoFile, Some(401 | 403)))
    }
}

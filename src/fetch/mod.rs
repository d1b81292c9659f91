//! HTTP: one GET, with its redirects followed by hand under one deadline. All of reqwest is here.

mod body;
mod client;
mod failure;

use std::time::Instant;

use reqwest::StatusCode;
use reqwest::blocking::Response;
use reqwest::header::{CONTENT_TYPE, LOCATION};
use serde::{Deserialize, Serialize};
use url::Url;

pub use body::{Body, Ending};
pub use client::{Fetcher, Settings, SetupError};
pub use failure::Failure;

use crate::{limits, target};

/// Headers by which a firewall says that it answered in the site's place.
const CHALLENGE_HEADERS: [&str; 2] = ["cf-mitigated", "x-amzn-waf-action"];

/// One hop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Redirect {
    pub status: u16,
    pub from: String,
    pub to: String,
}

/// A request and all that came of it.
#[derive(Debug)]
pub struct Exchange {
    pub redirects: Vec<Redirect>,
    /// The URL asked last, and the status that it gave.
    pub url: Url,
    pub status: Option<u16>,
    pub result: Result<Answer, Failure>,
}

/// A response that is no redirect.
#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub content_type: Option<String>,
    pub is_challenge: bool,
    /// The values of X-Robots-Tag.
    pub robots_tags: Vec<String>,
    /// Read only for a 2xx status.
    pub body: Option<Body>,
}

impl Fetcher {
    /// Fetches `url`, keeping at most `limit` bytes of its body.
    pub fn get(&self, url: &Url, limit: usize) -> Result<Exchange, SetupError> {
        let deadline = Instant::now() + self.timeout();
        let (mut url, mut redirects) = (url.clone(), Vec::new());
        let (status, result) = loop {
            let response = match self.request(&url, deadline)?.send() {
                Ok(response) => response,
                Err(error) => break (None, Err(Failure::of(&error))),
            };
            let status = response.status().as_u16();
            if !matches!(status, 301 | 302 | 303 | 307 | 308) {
                break (Some(status), Ok(Answer::read(response, limit)));
            }
            let Some(next) = location(&url, &response) else {
                break (Some(status), Err(Failure::BadRedirect));
            };
            redirects.push(Redirect { status, from: url.to_string(), to: next.to_string() });
            if redirects.len() > limits::REDIRECTS || redirects.iter().any(|hop| hop.from == next.as_str()) {
                break (Some(status), Err(Failure::TooManyRedirects));
            }
            url = next;
        };
        Ok(Exchange { redirects, url, status, result })
    }
}

fn location(from: &Url, response: &Response) -> Option<Url> {
    // Browsers escape the raw bytes of a Location, whatever their encoding.
    let raw = response.headers().get(LOCATION).filter(|value| !value.is_empty())?.as_bytes();
    target::follow(from, &percent_encoding::percent_encode(raw, percent_encoding::CONTROLS).to_string()).ok()
}

impl Answer {
    fn read(response: Response, limit: usize) -> Self {
        let headers = response.headers();
        let texts = |name| {
            headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
        };
        Self {
            status: response.status().as_u16(),
            content_type: texts(CONTENT_TYPE.as_str()).next(),
            is_challenge: CHALLENGE_HEADERS.into_iter().any(|name| headers.contains_key(name)),
            robots_tags: texts("x-robots-tag").collect(),
            body: response.status().is_success().then(|| Body::read(response, limit)),
        }
    }
}

/// Such as `404 Not Found`.
pub fn describe_status(status: u16) -> String {
    match StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason()) {
        Some(reason) => format!("{status} {reason}"),
        None => status.to_string(),
    }
}

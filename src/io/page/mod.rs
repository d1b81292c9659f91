//! Follows a URL to its page, and reads what the page says and loads. It runs no script.

mod contents;
mod css;
mod html;

use std::time::{Duration, Instant};

use url::Url;

pub use contents::{PageContents, Resource, ResourceKind};

use super::http::{Failure, Fetcher, FinalResponse, LocalFault, Request, Supplier};
use crate::model::limits;

/// One request on the way.
#[derive(Debug)]
pub struct Hop {
    pub url: Url,
    pub supplier: Supplier,
    pub status: Option<u16>,
}

/// Why a walk reached no page, or not all of one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Shortfall {
    /// A 4xx that is about the page itself.
    #[error("{}", Failure::Status(*.0))]
    Gone(u16),
    #[error("the redirects go round in a loop")]
    Loop,
    #[error("there are more than {} redirects", limits::PAGE_HOPS)]
    TooManyHops,
    #[error("a firewall answered with a challenge")]
    Challenge,
    #[error(transparent)]
    Failed(Failure),
    #[error(
        "the page is larger than the limit of {}",
        limits::describe(limits::DOCUMENT)
    )]
    TooLarge,
    #[error("the page has more resources, or a larger tag, than robotest can hold")]
    TooIntricate,
    #[error(
        "the page is XHTML with a tag such as <script/>, which robotest cannot read past; write <script></script>"
    )]
    SelfClosedTag,
}

#[derive(Debug)]
pub struct Walk {
    /// There is at least one.
    pub hops: Vec<Hop>,
    /// Those of the last hop, as far as they were read.
    pub contents: PageContents,
    /// Who supplied the URLs in the contents.
    pub supplier: Supplier,
    pub shortfall: Option<Shortfall>,
}

impl Walk {
    /// `visit` hears of each URL before it is asked for. One timeout covers all the hops.
    pub fn new(
        fetcher: &Fetcher,
        start: &Url,
        mut visit: impl FnMut(&Url, Supplier),
    ) -> Result<Self, LocalFault> {
        let (mut hops, mut spent) = (Vec::<Hop>::new(), Duration::ZERO);
        let (mut url, mut supplier) = (start.clone(), Supplier::User);
        loop {
            visit(&url, supplier);
            let request = Request::new(url.clone(), supplier, limits::DOCUMENT);
            let request = Request {
                follows_redirects: false,
                wants_body: may_be_html,
                spent,
                ..request
            };
            let started = Instant::now();
            let exchange = fetcher.get(request).wait()?;
            spent += started.elapsed();
            hops.push(Hop {
                url: url.clone(),
                supplier,
                status: exchange.status,
            });
            supplier = exchange.server;
            let mut contents = PageContents::default();
            let shortfall = match exchange
                .result
                .map_err(Shortfall::Failed)
                .and_then(|response| read(&url, response, &mut contents))
            {
                Ok(Some(next)) if hops.iter().any(|hop| hop.url == next) => Some(Shortfall::Loop),
                Ok(Some(_)) if hops.len() > limits::PAGE_HOPS => Some(Shortfall::TooManyHops),
                Ok(Some(next)) => {
                    url = next;
                    continue;
                }
                result => result.err(),
            };
            return Ok(Self {
                hops,
                contents,
                supplier,
                shortfall,
            });
        }
    }

    pub fn last(&self) -> &Hop {
        &self.hops[self.hops.len() - 1]
    }
}

/// Browsers take a response with no type for HTML too, and servers send some pages as plain text.
fn may_be_html(response: &FinalResponse) -> bool {
    response
        .content_type()
        .map(|kind| kind.to_ascii_lowercase())
        .is_none_or(|kind| kind.contains("html") || kind.starts_with("text/plain"))
}

/// Fills in `contents`, and returns the URL that the response sends a crawler on to.
fn read(
    url: &Url,
    response: FinalResponse,
    contents: &mut PageContents,
) -> Result<Option<Url>, Shortfall> {
    match response.status {
        _ if response.is_redirect() => response
            .location(url)
            .map(Some)
            .ok_or(Shortfall::Failed(Failure::BadRedirect)),
        _ if response.is_challenge() => Err(Shortfall::Challenge),
        200..300 => {
            let read = contents.read(url, response);
            contents
                .refresh
                .take()
                .filter(|next| next != url)
                .map_or(read.map(|()| None), |next| Ok(Some(next)))
        }
        status @ 400..500 if !matches!(status, 407 | 408 | 421 | 429) => {
            Err(Shortfall::Gone(status))
        }
        status => Err(Shortfall::Failed(Failure::Status(status))),
    }
}

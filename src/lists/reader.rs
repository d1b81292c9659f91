//! Reads whole lists, from this machine or the network, and follows sitemap indexes.

use std::collections::{HashSet, VecDeque};
use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use url::Url;

use super::layout::Hints;
use super::page::Page;
use super::tap::too_large;
use super::{CHUNK_ROWS, Chunk, Feed, ListError};
use crate::exit::Exit;
use crate::fetch::{Answer, Ending, Failure, Fetcher};
use crate::input::{self, Input};
use crate::limits;
use crate::pool::Pool;
use crate::target::{Target, quote};

/// Sitemaps that are downloaded while another is read. Each waits in memory, so they are few.
const DOWNLOADS_AHEAD: usize = 4;

/// A whole document. It is downloaded before it is read, as a reader that waits for the output
/// would otherwise run down the fetch's deadline.
struct Download {
    /// Where the redirects led.
    url: Url,
    bytes: Vec<u8>,
    robots_tags: Vec<String>,
}

/// A LIST argument.
pub enum ListSource {
    Local(Input),
    Sitemap(Box<Target>),
}

impl ListSource {
    /// The URL that the user typed, if any.
    pub fn typed(&self) -> Option<&Target> {
        match self {
            Self::Local(_) => None,
            Self::Sitemap(typed) => Some(typed),
        }
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self, Self::Local(Input::Stdin))
    }
}

/// Reads one list on a thread of its own, a little ahead of whoever takes the chunks.
pub fn chunks(source: ListSource, fetcher: Arc<Fetcher>, column: Option<String>) -> Receiver<Chunk> {
    let (sender, receiver) = sync_channel(2);
    let mut feed = Feed::new(CHUNK_ROWS, false, move |chunk| {
        sender.send(chunk).err().map(|unsent| unsent.0).unwrap_or_default()
    });
    thread::spawn(move || Lists::new(&mut feed, fetcher, DOWNLOADS_AHEAD, column).read_source(&source));
    receiver
}

pub struct Lists<'a> {
    pub feed: &'a mut Feed,
    fetcher: Arc<Fetcher>,
    column: Option<String>,
    pool: Pool,
    sitemaps_seen: HashSet<Url>,
}

impl<'a> Lists<'a> {
    pub fn new(feed: &'a mut Feed, fetcher: Arc<Fetcher>, jobs: usize, column: Option<String>) -> Self {
        Self {
            feed,
            fetcher,
            column,
            pool: Pool::new(jobs.min(DOWNLOADS_AHEAD)),
            sitemaps_seen: HashSet::new(),
        }
    }

    pub fn read_source(&mut self, source: &ListSource) {
        match source {
            ListSource::Sitemap(typed) => self.read_sitemaps(&[typed.url().to_string()], "command line"),
            ListSource::Local(input) => match input.open() {
                Ok(reader) => self.read(reader, &input.to_string(), 0, false),
                Err(error) => self.feed.report(Exit::Misuse, format!("{error:#}")),
            },
        }
        self.feed.flush();
    }

    /// Fetches and reads sitemaps. `named_by` is whatever listed them.
    pub fn read_sitemaps(&mut self, urls: &[String], named_by: &str) {
        self.read_children(urls, named_by, 0);
    }

    /// Feeds a page, the URL that it redirects to, and its resources. Returns where it was found.
    pub fn read_page(&mut self, typed: &Target) -> Option<(Url, Page)> {
        let name = typed.shown();
        self.feed.push_all(name, "URL", &[name.to_owned()]);
        self.feed.flush();
        let download = download(&self.fetcher, typed.url()).map_err(|error| self.fail(name, &error)).ok()?;
        let mut html = Vec::new();
        input::decoded(&download.bytes[..])
            .read_to_end(&mut html)
            .map_err(|error| self.fail(name, &error.into()))
            .ok()?;
        let page = Page::parse(&download.url, &html, &download.robots_tags)
            .map_err(|error| self.fail(name, &error))
            .ok()?;
        if download.url != *typed.url() {
            self.feed.push_all(name, "URL", &[download.url.to_string()]);
        }
        self.feed.push_all(name, "resource", &page.resources);
        Some((download.url, page))
    }

    /// `level` counts the indexes above this list.
    fn read(&mut self, reader: impl Read, name: &str, level: usize, is_fetched: bool) {
        let hints = Hints { name, column: self.column.as_deref().filter(|_| !is_fetched), is_fetched };
        let mut children = Vec::new();
        if let Err(error) = super::read(reader, &hints, self.feed, &mut children) {
            self.fail(name, &error);
        }
        if level < limits::INDEX_LEVELS {
            self.read_children(&children, name, level + 1);
        } else if !children.is_empty() {
            let cause =
                format!("sitemap indexes nest deeper here than the limit of {}", limits::INDEX_LEVELS);
            self.fail(name, &ListError::Broken(cause));
        }
    }

    fn read_children(&mut self, texts: &[String], named_by: &str, level: usize) {
        let mut urls = VecDeque::new();
        for text in texts {
            match Target::parse_absolute(text) {
                Ok((target, _)) if self.sitemaps_seen.insert(target.url().clone()) => {
                    urls.push_back(target.url().clone())
                }
                Ok(_) => {}
                Err(error) => self.fail(
                    named_by,
                    &ListError::Broken(format!("the sitemap '{}' is no usable URL: {error}", quote(text))),
                ),
            }
        }
        self.feed.flush();
        let mut started = VecDeque::new();
        loop {
            while started.len() < DOWNLOADS_AHEAD
                && let Some(url) = urls.pop_front()
            {
                let fetcher = Arc::clone(&self.fetcher);
                started.push_back((url.to_string(), self.pool.submit(move || download(&fetcher, &url))));
            }
            let Some((name, wait)) = started.pop_front() else { return };
            match wait() {
                Ok(download) if download.bytes.trim_ascii().is_empty() => {
                    self.fail(&name, &ListError::Broken("it is empty".to_owned()))
                }
                Ok(download) => self.read(&download.bytes[..], &name, level, true),
                Err(error) => self.fail(&name, &error),
            }
            self.feed.flush();
        }
    }

    fn fail(&mut self, name: &str, error: &ListError) {
        self.feed.report(error.exit(), format!("{name}: {error}"));
    }
}

fn download(fetcher: &Fetcher, url: &Url) -> Result<Download, ListError> {
    let unreadable = |failure: Failure| ListError::Broken(format!("it could not be fetched: {failure}"));
    let exchange =
        fetcher.get(url, limits::DOCUMENT).map_err(|fault| ListError::Unusable(fault.to_string()))?;
    let Answer { status, body, robots_tags, .. } = exchange.result.map_err(unreadable)?;
    let body = body.ok_or_else(|| unreadable(Failure::Status(status)))?;
    match body.ending {
        Ending::Complete => Ok(Download { url: exchange.url, bytes: body.bytes, robots_tags }),
        Ending::OverLimit => Err(too_large()),
        Ending::Broken(failure) => Err(unreadable(failure)),
    }
}

//! What a page says about itself, in its headers and its HTML, and what it loads.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;
use url::Url;

use super::{Shortfall, html};
use crate::io::http::{Ending, Failure, FinalResponse};
use crate::model::crawlers::Crawler;
use crate::model::indexing::{self, Carrier, EVERYONE, PageDirective};
use crate::model::{limits, urls};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ResourceKind {
    Stylesheet,
    Script,
    Image,
    Font,
}

impl ResourceKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Stylesheet => "stylesheet",
            Self::Script => "script",
            Self::Image => "image",
            Self::Font => "font",
        }
    }
}

#[derive(Debug)]
pub struct Resource {
    pub url: Url,
    pub kind: ResourceKind,
}

#[derive(Debug, Default)]
pub struct PageContents {
    pub is_html: bool,
    /// For every crawler, without repeats.
    pub directives: Vec<PageDirective>,
    pub canonical: Option<Url>,
    /// In order, without repeats.
    pub resources: Vec<Resource>,
    /// The value of its Content-Usage header.
    pub content_usage: Option<String>,
    /// Where an instant refresh leads.
    pub(super) refresh: Option<Url>,
    /// Where a refresh after a delay leads. It is no hop, as a visitor sees the page first.
    pub delayed_refresh: Option<Url>,
}

/// Gathers the contents within a limit on memory.
pub(super) struct Collector<'a> {
    contents: &'a mut PageContents,
    page: &'a Url,
    base: Option<Url>,
    seen_urls: HashSet<Url>,
    seen_directives: HashSet<PageDirective>,
    bytes: usize,
}

impl PageContents {
    /// A directive that keeps the page out of a crawler's index. It is garbled only if all of them are.
    pub fn forbidding(&self, crawler: &Crawler, now: Timestamp) -> Option<&PageDirective> {
        self.directives
            .iter()
            .filter(|directive| directive.addresses(crawler) && directive.forbids_indexing(now))
            .min_by_key(|directive| directive.garbled.is_some())
    }

    pub(super) fn read(&mut self, url: &Url, response: FinalResponse) -> Result<(), Shortfall> {
        self.content_usage = Some(Vec::from_iter(response.header("content-usage")).join(", "))
            .filter(|value| !value.is_empty());

        let (seen_urls, seen_directives) = (HashSet::from([url.clone()]), HashSet::new());
        let mut collector = Collector {
            contents: self,
            page: url,
            base: None,
            seen_urls,
            seen_directives,
            bytes: 0,
        };
        response
            .header("x-robots-tag")
            .for_each(|line| collector.robots_header(&line));
        response
            .header("refresh")
            .for_each(|value| collector.refresh(&value));
        response
            .header("link")
            .for_each(|line| canonical_links(&line).for_each(|link| collector.canonical(link)));
        let (content_type, is_partial) = (
            response.content_type().unwrap_or_default(),
            response.status == 206,
        );
        let Some(body) = response.body else {
            return Ok(());
        };
        let ending = body.ending.clone();
        let parsed = html::read(
            body.decoded().map_err(Shortfall::Failed)?,
            &content_type,
            &mut collector,
        );
        match ending {
            Ending::Complete if collector.is_full() => Err(Shortfall::TooIntricate),
            Ending::Complete if is_partial => Err(Shortfall::Failed(Failure::CutShort)),
            Ending::Complete => parsed,
            Ending::OverLimit => Err(Shortfall::TooLarge),
            Ending::Broken(failure) => Err(Shortfall::Failed(failure)),
        }
    }
}

/// The targets of a Link header whose `rel` is canonical.
fn canonical_links(line: &str) -> impl Iterator<Item = &str> {
    let is_canonical = |(name, value): (&str, &str)| {
        name.trim().eq_ignore_ascii_case("rel")
            && value
                .split(['"', '\'', ' ', ','])
                .any(|word| word.eq_ignore_ascii_case("canonical"))
    };
    line.split('<')
        .filter_map(|link| link.split_once('>'))
        .filter(move |(_, parameters)| {
            parameters
                .split(';')
                .filter_map(|parameter| parameter.split_once('='))
                .any(is_canonical)
        })
        .map(|(target, _)| target)
}

impl Collector<'_> {
    fn is_full(&self) -> bool {
        self.bytes > limits::PAGE_FACTS
    }

    /// What is not on the web, such as a `data:` URL, has no robots.txt.
    fn resolve(&self, link: &str) -> Option<Url> {
        let link =
            Some(link.trim()).filter(|link| !link.is_empty() && link.len() <= limits::URL)?;
        urls::follow(self.base.as_ref().unwrap_or(self.page), link).ok()
    }

    pub fn start_html(&mut self) {
        self.contents.is_html = true;
    }

    pub fn base(&mut self, link: &str) {
        self.base = self.base.take().or_else(|| self.resolve(link));
    }

    pub fn canonical(&mut self, link: &str) {
        self.contents.canonical = self
            .contents
            .canonical
            .take()
            .or_else(|| self.resolve(link));
    }

    pub fn resource(&mut self, link: &str, kind: ResourceKind) {
        let is_in_page = link.trim_start().starts_with('#');
        if !self.is_full()
            && !is_in_page
            && let Some(url) = self.resolve(link)
            && self.seen_urls.insert(url.clone())
        {
            self.bytes += url.as_str().len().max(100);
            self.contents.resources.push(Resource { url, kind });
        }
    }

    fn robots_header(&mut self, line: &str) {
        let mut add = |directive| self.directive(directive);
        indexing::parse(line, Carrier::Header, EVERYONE, &mut add);
        indexing::garbled_noindex(
            line,
            Carrier::Header,
            EVERYONE,
            || format!("X-Robots-Tag: {}", urls::excerpt(line)),
            add,
        );
    }

    /// `strays` are the tag's attributes with no value, which is what wrong quotes make of the words after a space.
    pub fn meta(&mut self, name: &str, content: &str, strays: &str) {
        let (mut add, meant) = (
            |directive| self.directive(directive),
            format!("{content} {strays}"),
        );
        indexing::parse(content, Carrier::Meta, name, &mut add);
        let written = || {
            format!(
                "the meta tag named [{}] with [{}]",
                urls::excerpt(name),
                urls::excerpt(meant.trim())
            )
        };
        indexing::garbled_noindex(&meant, Carrier::Meta, name, written, add);
    }

    fn directive(&mut self, directive: PageDirective) {
        if !self.is_full() && self.seen_directives.insert(directive.clone()) {
            let texts = directive
                .value
                .iter()
                .chain(&directive.garbled)
                .chain([&directive.addressee]);
            self.bytes += 100 + texts.map(String::len).sum::<usize>();
            self.contents.directives.push(directive);
        }
    }

    /// Reads `0; url=/next`.
    pub fn refresh(&mut self, value: &str) {
        let Some((delay, rest)) = value.trim().split_once([';', ',', ' ']) else {
            return;
        };
        let rest = rest.trim_start_matches([';', ',', ' ']);
        let link = rest
            .split_once('=')
            .filter(|(key, _)| key.trim().eq_ignore_ascii_case("url"))
            .map_or(rest, |(_, link)| link);
        let next = self.resolve(link.trim().trim_matches(['"', '\'']));
        let first = match delay.parse::<f64>() {
            Ok(0.0..1.0) => &mut self.contents.refresh,
            Ok(1.0..) if next.as_ref() != Some(self.page) => &mut self.contents.delayed_refresh,
            _ => return,
        };
        *first = first.take().or(next);
    }
}

//! The sitemaps that a robots.txt declares.

use url::Url;

use super::{Incomplete, Invalid, List, Lists, Problem};
use crate::io::http::Supplier;
use crate::io::source::{Explanation, Retrieval};
use crate::model::urls;

pub struct DeclaredSitemaps {
    /// The robots.txt.
    named_by: List,
    urls: Result<Vec<String>, Explanation>,
}

impl DeclaredSitemaps {
    pub fn of(retrieval: &Retrieval) -> Self {
        let url = retrieval.source.url();
        // Crawlers may skip a relative Sitemap line, but its author's meaning is plain.
        let absolute = |text: String| match url.map(|base| urls::follow(base, &text)) {
            Some(Ok(resolved)) if text.starts_with('/') => resolved.into(),
            _ => text,
        };
        let urls = match retrieval.unreadable() {
            Some(unreadable) => Err(unreadable.explanation),
            None => Ok(retrieval
                .rules()
                .iter()
                .flat_map(|robots| robots.sitemaps())
                .map(absolute)
                .collect()),
        };
        let (name, supplier) = (retrieval.source.to_string(), retrieval.supplier);
        Self {
            named_by: List {
                name,
                url: url.cloned(),
                supplier,
                ..List::default()
            },
            urls,
        }
    }
}

impl Lists<'_> {
    /// `visit` hears of each URL that a crawler must fetch to read the sitemaps, and of who supplied it.
    pub fn read_declared(
        &mut self,
        declared: &DeclaredSitemaps,
        visit: &mut dyn FnMut(&Url, Supplier),
    ) {
        let DeclaredSitemaps { named_by, urls } = declared;
        match urls {
            Ok(urls) if urls.is_empty() => self
                .sink
                .report(Problem::new(&named_by.name, Invalid::NoSitemap)),
            Ok(urls) => self.read_sitemaps(urls, named_by, visit),
            Err(why) => self.sink.report(Problem::new(
                &named_by.name,
                Incomplete::NoRobots(why.clone()),
            )),
        }
    }
}

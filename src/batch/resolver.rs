//! Turns the text of a row into a path, and the site whose rules apply to it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use url::Url;

use super::sites::{Site, Sites};
use crate::target::{self, Origin, Split, Target, UrlError};

/// A usable URL.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    /// The URL to show, in two pieces.
    pub shown: [&'a [u8]; 2],
    pub path: &'a [u8],
    /// Whether the text is known to need no escaping, for a terminal or in JSON.
    pub is_plain: bool,
    pub(super) is_spelt: bool,
    pub(super) site: &'a Arc<Site>,
}

/// An origin, as a list writes it.
struct Known {
    written: Box<[u8]>,
    shown: Box<[u8]>,
    site: Arc<Site>,
}

/// Each thread has its own, so that a row whose origin it has seen takes no lock.
pub(super) struct Resolver {
    sites: Arc<Sites>,
    base: Option<Url>,
    known: Vec<Known>,
    by_text: FxHashMap<Box<[u8]>, usize>,
    latest: usize,
    /// Owns the last URL that needed the parser.
    parsed: Option<(Target, Arc<Site>)>,
}

impl Resolver {
    pub fn new(sites: Arc<Sites>, base: Option<Url>) -> Self {
        Self { sites, base, known: Vec::new(), by_text: FxHashMap::default(), latest: 0, parsed: None }
    }

    #[inline]
    pub fn resolve<'a>(&'a mut self, text: &'a [u8]) -> Result<Page<'a>, UrlError> {
        if let Some(split) = Split::new(text)
            && let Some(index) = self.find(&split)
        {
            let Known { shown, site, .. } = &self.known[index];
            let Split { path, is_spelt, .. } = split;
            return Ok(Page { shown: [shown, path], path, is_plain: true, is_spelt, site });
        }
        let parsed = self.locate(Target::parse(target::as_text(text)?)?)?;
        let (target, site) = self.parsed.insert(parsed);
        let (shown, path) = ([target.shown().as_bytes(), b""], target.path().as_bytes());
        Ok(Page { shown, path, is_plain: false, is_spelt: false, site })
    }

    #[inline]
    fn find(&mut self, split: &Split) -> Option<usize> {
        if self.known.get(self.latest).is_none_or(|known| *known.written != *split.origin) {
            self.latest = self.by_text.get(split.origin).copied().or_else(|| self.learn(split))?;
        }
        Some(self.latest)
    }

    fn learn(&mut self, split: &Split) -> Option<usize> {
        let (home, site) = self.locate(split.parse_origin()?).ok()?;
        let shown = home.shown().strip_suffix('/')?.as_bytes().into();
        self.by_text.insert(split.origin.into(), self.known.len());
        self.known.push(Known { written: split.origin.into(), shown, site });
        Some(self.known.len() - 1)
    }

    /// Puts a bare path on the base, and finds the site.
    fn locate(&self, target: Target) -> Result<(Target, Arc<Site>), UrlError> {
        let target = match &self.base {
            Some(base) if target.shown().starts_with("//") => {
                Target::parse(target::follow(base, target.shown())?.as_str())?
            }
            Some(base) if target.shown().starts_with('/') => {
                Target::parse(&format!("{}{}", Origin::of(base), target.shown()))?
            }
            _ => target,
        };
        let site = self.sites.get(target.origin()).ok_or(UrlError::BarePath)?;
        Ok((target, site))
    }
}

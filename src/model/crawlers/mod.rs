//! Crawlers: the known ones, and whatever name or header a user gives.

mod catalogue;
mod header;
mod kinds;
mod near_miss;

pub use catalogue::{KnownCrawler, SETS};
pub use header::{bot_in, name_in};
pub use kinds::{Evidence, Obeys, Purpose};

use crate::model::robots::{Dialect, Matches, Robots, Selection, Token, Usage, Verdict};

/// The search crawlers that matter to nearly every site. Both render pages.
pub const MAJOR_CRAWLERS: [&str; 2] = ["Googlebot", "Bingbot"];

/// Text with one of these is a whole User-Agent header, or a name with its version.
const HEADER_SIGNS: [char; 3] = ['/', '(', ';'];

/// Why some text names no crawler.
#[derive(Debug, thiserror::Error)]
pub enum CrawlerError {
    #[error("the crawler's name is empty; give one such as Googlebot, or '*'")]
    Empty,
    #[error("there is no set {0}; the sets are @{sets}", sets = SETS.join(", @"))]
    UnknownSet(String),
}

/// A crawler, with all that decides how it reads a file.
#[derive(Clone, Debug)]
pub struct Crawler {
    name: String,
    /// The tokens to try, in order, ending with `*` unless it skips that group.
    tokens: Vec<Token>,
    dialect: Dialect,
    known: Option<&'static KnownCrawler>,
    /// The header that the name was read from.
    typed_header: Option<String>,
}

impl Crawler {
    /// The crawler with exactly this name. Without a `dialect`, Google's crawlers get Google's.
    pub fn named(name: &str, dialect: Option<Dialect>) -> Self {
        let known = KnownCrawler::named(name);
        let mut tokens: Vec<_> = match known {
            Some(known) => known.tokens().map(Token::new).collect(),
            // Yandex adds crawlers often, and `Yandex` addresses all but those that it lists.
            None if name.to_ascii_lowercase().starts_with("yandex") => {
                vec![Token::new(name), Token::new("Yandex")]
            }
            None => vec![Token::new(name)],
        };
        if name != "*" && !known.is_some_and(|known| known.skips_wildcard) {
            tokens.push(Token::wildcard());
        }
        let own_dialect = known.map(|known| known.dialect).unwrap_or_default();
        let name = known.map_or(name, |known| known.name).to_owned();
        Self {
            name,
            tokens,
            dialect: dialect.unwrap_or(own_dialect),
            known,
            typed_header: None,
        }
    }

    /// The crawler that a name, a name with a version, or a whole header stands for.
    pub fn parse(text: &str, dialect: Option<Dialect>) -> Self {
        let text = match text.split_once(':') {
            Some((field, value)) if field.eq_ignore_ascii_case("user-agent") => value.trim(),
            _ => text,
        };
        if !text.contains(HEADER_SIGNS) {
            return Self::named(
                KnownCrawler::called(text).map_or(text, |known| known.name),
                dialect,
            );
        }
        let mut crawler = Self::named(header::name_in(text), dialect);
        if !text.contains('/') {
            // A file can hold this very text as a name, brackets and all.
            crawler.tokens.insert(0, Token::new(text));
        }
        Self {
            typed_header: Some(text.to_owned()),
            ..crawler
        }
    }

    /// The crawler that a name in a file addresses, under that same name.
    pub fn as_written(name: &str, dialect: Option<Dialect>) -> Self {
        let read = if name.contains(HEADER_SIGNS) {
            Self::parse
        } else {
            Self::named
        };
        Self {
            name: name.to_owned(),
            ..read(name, dialect)
        }
    }

    /// The crawlers that names, headers and `@sets` stand for. A set adds only those not yet there.
    pub fn expand(
        texts: &[impl AsRef<str>],
        dialect: Option<Dialect>,
    ) -> Result<Vec<Self>, CrawlerError> {
        let mut crawlers: Vec<Self> = Vec::new();
        for text in texts
            .iter()
            .flat_map(|text| split_list(text.as_ref().trim()))
        {
            if let Some(set) = text.strip_prefix('@').map(str::to_ascii_lowercase) {
                let members: Vec<_> = KnownCrawler::all()
                    .filter(|known| known.is_in(&set))
                    .collect();
                if members.is_empty() {
                    return Err(CrawlerError::UnknownSet(text.to_owned()));
                }
                for known in members {
                    if !crawlers.iter().any(|crawler| crawler.name == known.name) {
                        crawlers.push(Self::named(known.name, dialect));
                    }
                }
            } else {
                let crawler = Self::parse(text, dialect);
                if crawler.name.is_empty() {
                    return Err(CrawlerError::Empty);
                }
                crawlers.push(crawler);
            }
        }
        Ok(crawlers)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn known(&self) -> Option<&'static KnownCrawler> {
        self.known
    }

    /// The same crawler, reading files another way.
    pub fn in_dialect(&self, dialect: Dialect) -> Self {
        Self {
            dialect,
            ..self.clone()
        }
    }

    pub fn may_ignore_robots(&self) -> bool {
        self.known.is_some_and(KnownCrawler::may_ignore_robots)
    }

    /// The purpose that it is counted under.
    pub fn heading(&self) -> Purpose {
        self.known.map_or(Purpose::Other, KnownCrawler::heading)
    }

    pub fn operator(&self) -> Option<&'static str> {
        self.known?.operator
    }

    /// The User-Agent header that it sends. None for a known crawler whose header is not known.
    pub fn header(&self) -> Option<&str> {
        match (&self.typed_header, self.known) {
            (Some(typed), _) => Some(typed),
            (None, Some(known)) => known
                .header
                .or_else(|| KnownCrawler::named(known.carrier?)?.header),
            (None, None) => Some(&self.name),
        }
    }

    /// What it does while a robots.txt is unreachable, as far as its operator says.
    pub fn when_unreachable(&self) -> &'static str {
        match self.operator() {
            Some("Google") => {
                "Google treats an unreachable robots.txt as a block on the whole site, for about 12 hours."
            }
            Some("Amazon") => {
                "Amazon goes by its cached copy of an unreachable robots.txt, and without one it crawls."
            }
            Some("Yandex") => "Yandex treats a site whose robots.txt is unreachable as open.",
            _ => "By the standard, an unreachable robots.txt blocks the whole site.",
        }
    }

    /// Its rules in `robots` that match the path and query of a URL.
    pub fn matches(&self, robots: &Robots, path: &str) -> Matches {
        self.select(robots)
            .map(|selection| selection.matches(path))
            .unwrap_or_default()
    }

    /// The groups of `robots` that it follows.
    pub fn select<'a>(&self, robots: &'a Robots) -> Option<Selection<'a>> {
        robots.groups(self.dialect).select(&self.tokens)
    }

    /// What a file's usage records say of a path that has this verdict. Only an allowed one has preferences.
    pub fn usage(&self, robots: Option<&Robots>, path: &str, verdict: Verdict) -> Usage {
        let path = Some(path).filter(|_| verdict == Verdict::Allowed);
        robots
            .map(|robots| Usage::new(robots, self.select(robots), self.dialect, path))
            .unwrap_or_default()
    }
}

/// Whether `text` is a set, `*`, or the name of a known crawler.
pub fn is_recognised(text: &str) -> bool {
    text.starts_with('@') || text == "*" || KnownCrawler::called(text).is_some()
}

/// Splits `Googlebot,Bingbot`, which as one name would silently get the `*` group. Headers hold
/// commas too, and stay whole.
fn split_list(text: &str) -> Vec<&str> {
    if text.contains(['/', '(']) {
        vec![text]
    } else {
        text.split(',').map(str::trim).collect()
    }
}

//! The known crawlers. Adding one is one entry in `catalogue.json`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

static CATALOGUE: LazyLock<Vec<Known>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("catalogue.json")).expect("the built-in catalogue is valid")
});

/// What is known about a crawler.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    /// Also its first product token.
    pub name: &'static str,
    pub operator: &'static str,
    pub purpose: Purpose,
    pub obeys: Obeys,
    /// The tokens that it tries, in order, when no group has its name.
    #[serde(default, borrow)]
    pub fallbacks: Vec<&'static str>,
    /// It ignores the `*` group.
    #[serde(default)]
    pub skips_wildcard: bool,
    /// The name states a usage preference; nothing crawls under it.
    #[serde(default)]
    pub control_token: bool,
    /// A user-triggered fetcher that works for an AI product.
    #[serde(default)]
    pub serves_ai: bool,
    /// Whether it honours Crawl-delay, if that is known.
    pub crawl_delay: Option<bool>,
    /// The User-Agent header that it sends.
    #[serde(borrow)]
    pub header: Option<&'static str>,
    #[serde(borrow)]
    pub docs: Option<&'static str>,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Search,
    AiTraining,
    AiSearch,
    UserFetch,
    Ads,
    Social,
    Seo,
    Archive,
    Other,
}

/// Whether a crawler obeys robots.txt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Obeys {
    Yes,
    Partly,
    No,
    Unknown,
}

/// Where an entry's facts come from.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The operator's own page.
    Vendor,
    Secondary,
}

impl Purpose {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::AiTraining => "ai-training",
            Self::AiSearch => "ai-search",
            Self::UserFetch => "user-fetch",
            Self::Ads => "ads",
            Self::Social => "social",
            Self::Seo => "seo",
            Self::Archive => "archive",
            Self::Other => "other",
        }
    }
}

impl Obeys {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Yes => "yes",
            Self::Partly => "partly",
            Self::No => "no",
            Self::Unknown => "unknown",
        }
    }
}

impl Known {
    pub fn all() -> &'static [Self] {
        &CATALOGUE
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|known| known.name.eq_ignore_ascii_case(name))
    }

    /// Its name, then its fallbacks.
    pub fn tokens(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.fallbacks.iter().copied())
    }

    /// Whether Google operates it, so that it reads files with Google's parser.
    pub fn is_googles(&self) -> bool {
        self.operator == "Google"
    }

    pub fn may_ignore_robots(&self) -> bool {
        matches!(self.obeys, Obeys::No | Obeys::Partly)
    }

    /// Whether it belongs to `@set`.
    pub fn is_in(&self, set: &str) -> bool {
        match set {
            "all" => true,
            "ai" => self.serves_ai || matches!(self.purpose, Purpose::AiTraining | Purpose::AiSearch),
            _ => self.purpose.as_str() == set,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crawlers::header::name_in;

    #[test]
    fn names_are_unique_and_headers_lead_back_to_them() {
        for known in Known::all() {
            assert!(std::ptr::eq(Known::named(known.name).unwrap(), known), "{}", known.name);
            if let Some(header) = known.header {
                assert_eq!(name_in(header), known.name);
            }
        }
    }
}

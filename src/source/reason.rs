//! Why a verdict is what it is.

use serde::{Serialize, Serializer};

use crate::robots::NotRules;

/// The `reason` of the JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Rule,
    NoMatchingRule,
    NoGroup,
    RobotsTxt,
    NoFile,
    TooManyRedirects,
    Challenge,
    Unreachable,
    NotRules(NotRules),
}

impl Reason {
    pub fn is_undetermined(self) -> bool {
        matches!(self, Self::Challenge | Self::Unreachable | Self::NotRules(_))
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::NoMatchingRule => "no-matching-rule",
            Self::NoGroup => "no-group",
            Self::RobotsTxt => "robots-txt",
            Self::NoFile => "no-file",
            Self::TooManyRedirects => "too-many-redirects",
            Self::Challenge => "challenge",
            Self::Unreachable => "unreachable",
            Self::NotRules(NotRules::Html) => "html",
            Self::NotRules(NotRules::Utf16) => "utf-16",
            Self::NotRules(NotRules::NotText) => "not-text",
        }
    }

    /// The reason as a clause, with the remedy where there is one.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Rule => "a rule matches",
            Self::NoMatchingRule => "no rule matches",
            Self::NoGroup => "no group applies to this crawler",
            Self::RobotsTxt => "no rule can block /robots.txt itself",
            Self::NoFile => "there is no robots.txt, so nothing is forbidden",
            Self::TooManyRedirects => {
                "the redirects loop or pass five, so crawlers act as if there were no robots.txt"
            }
            Self::Challenge => {
                "a firewall answered with a challenge; real crawlers may be served the file, \
                 so exempt /robots.txt from the firewall or test a copy with --file"
            }
            Self::Unreachable => "the robots.txt could not be fetched",
            Self::NotRules(NotRules::Html) => {
                "this is a web page, not a robots.txt; serve plain text here, or status 404"
            }
            Self::NotRules(NotRules::Utf16) => {
                "the file is UTF-16, in which Google finds no rule and some crawlers do; save it as UTF-8"
            }
            Self::NotRules(NotRules::NotText) => "the file is RTF or binary; save it as plain text",
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

//! Rules, and which of two takes precedence (RFC 9309 §2.2.2).

use std::cmp::Reverse;
use std::fmt;

use bytes::Bytes;
use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::dialect::Dialect;
use super::normalise::query_alternatives;
use super::pattern::Pattern;

/// Whether a crawler may fetch a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allowed,
    Blocked,
    Undetermined,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Allowed, Self::Blocked, Self::Undetermined];

    /// The verdict when `rule` decides, or when no rule matches.
    pub fn of(rule: Option<&Rule>) -> Self {
        match rule.map(|rule| rule.directive) {
            Some(Directive::Disallow) => Self::Blocked,
            Some(Directive::Allow) | None => Self::Allowed,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Blocked => "blocked",
            Self::Undetermined => "undetermined",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Allow comes first, as it wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Directive {
    Allow,
    Disallow,
}

impl Directive {
    pub fn opposite(self) -> Self {
        match self {
            Self::Allow => Self::Disallow,
            Self::Disallow => Self::Allow,
        }
    }

    /// As a file spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "Allow",
            Self::Disallow => "Disallow",
        }
    }
}

/// An Allow or Disallow line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Rule {
    pub line: u32,
    pub directive: Directive,
    /// As written in the file.
    #[serde(serialize_with = "as_text")]
    pub pattern: Bytes,
}

fn as_text<S: Serializer>(bytes: &Bytes, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(bytes))
}

impl Rule {
    /// The pieces of a plain line that holds it.
    #[inline]
    pub fn written(&self) -> [&[u8]; 3] {
        [self.directive.as_str().as_bytes(), b": ", &self.pattern]
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written()
            .iter()
            .try_for_each(|piece| f.write_str(&String::from_utf8_lossy(piece)))
    }
}

/// The one definition of precedence. The least value wins: the longest pattern, then Allow, then
/// the first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precedence(Reverse<u32>, Directive, u32);

/// One pattern by which a rule matches. Most rules have exactly one.
#[derive(Clone, Debug)]
pub struct Entry {
    pub pattern: Pattern,
    /// The length that counts. An alternative spelling keeps the length of the rule as written.
    pub octets: u32,
    pub rule: Rule,
}

impl Entry {
    pub fn precedence(&self) -> Precedence {
        Precedence(Reverse(self.octets), self.rule.directive, self.rule.line)
    }

    /// All that bears on a verdict. Entries that are equal in this can stand in for each other.
    pub fn effect(&self) -> (Reverse<u32>, Directive, &Pattern) {
        (Reverse(self.octets), self.rule.directive, &self.pattern)
    }
}

impl Rule {
    /// The patterns by which this rule matches in `dialect`: none if it never can.
    pub fn entries(&self, dialect: Dialect) -> impl Iterator<Item = Entry> {
        let pattern = Pattern::new(&self.pattern, dialect);
        let octets = pattern.octets();
        let entry = |pattern, octets| Entry {
            pattern,
            octets,
            rule: self.clone(),
        };
        let extra: SmallVec<[Entry; 2]> = match dialect {
            Dialect::Rfc => query_alternatives(pattern.text())
                .map(|text| {
                    entry(
                        Pattern::normalised(text.into_boxed_slice(), pattern.is_anchored()),
                        octets,
                    )
                })
                .collect(),
            Dialect::Google => index_folder(pattern.text())
                .filter(|_| self.directive == Directive::Allow)
                .map(|folder| entry(folder.clone(), folder.octets()))
                .into_iter()
                .collect(),
        };
        std::iter::once(entry(pattern, octets))
            .chain(extra)
            .filter(|entry| entry.pattern.can_match())
    }
}

/// Google takes `Allow: /d/index.html` to allow `/d/$` too. Where both match, the rule as written
/// is the longer, so the two can simply stand side by side.
fn index_folder(pattern: &[u8]) -> Option<Pattern> {
    let slash = memchr::memrchr(b'/', pattern)?;
    pattern[slash..]
        .starts_with(b"/index.htm")
        .then(|| Pattern::normalised(pattern[..=slash].to_vec(), true))
}

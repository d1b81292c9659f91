//! The directives of a robots meta tag or an X-Robots-Tag header. One parser reads both.

use std::cell::LazyCell;

use jiff::Timestamp;
use jiff::tz::Offset;
use serde::Serialize;

use super::crawlers::{Crawler, KnownCrawler};

const PLAIN: [&str; 10] = [
    "noindex",
    "nofollow",
    "none",
    "nosnippet",
    "noarchive",
    "nocache",
    "noimageindex",
    "notranslate",
    "indexifembedded",
    "all",
];
const EXPIRY: &str = "unavailable_after";
const WITH_VALUE: [&str; 4] = [
    "max-snippet",
    "max-image-preview",
    "max-video-preview",
    EXPIRY,
];
/// No crawler's token is near this long.
const LONGEST_ADDRESSEE: usize = 256;
/// The addressee that stands for every crawler.
pub const EVERYONE: &str = "robots";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Carrier {
    Header,
    Meta,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct PageDirective {
    pub name: &'static str,
    pub value: Option<String>,
    pub source: Carrier,
    /// A crawler's token in lower case, or [`EVERYONE`].
    #[serde(skip)]
    pub addressee: String,
    /// For one that only [`garbled_noindex`] finds: what the page has.
    #[serde(skip)]
    pub garbled: Option<String>,
}

fn known<const N: usize>(names: [&'static str; N], word: &str) -> Option<&'static str> {
    names
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(word.trim()))
}

fn token(name: &str) -> String {
    name[..name.floor_char_boundary(LONGEST_ADDRESSEE)]
        .trim()
        .to_lowercase()
}

/// Reads one header line, or the content of the meta tag for `addressee`.
pub fn parse(text: &str, source: Carrier, addressee: &str, mut found: impl FnMut(PageDirective)) {
    let mut addressee = token(addressee);
    let mut pieces = text.split([',', ';']).peekable();
    while let Some(mut piece) = pieces.next() {
        loop {
            let (words, rest) = piece
                .split_once(':')
                .map_or((piece, None), |(words, rest)| (words, Some(rest)));
            let mut directive = |name, value| {
                found(PageDirective {
                    name,
                    value,
                    source,
                    addressee: addressee.clone(),
                    garbled: None,
                })
            };
            let mut words = words.split_whitespace();
            let label = rest.and_then(|_| words.next_back());
            words
                .filter_map(|word| known(PLAIN, word))
                .for_each(|name| directive(name, None));
            let (Some(label), Some(rest)) = (label, rest) else {
                break;
            };
            match known(WITH_VALUE, label) {
                Some(EXPIRY) => {
                    // A date may hold a comma, and then goes on with a day or a year.
                    let goes_on =
                        |next: &&str| next.trim_start().starts_with(|c: char| c.is_ascii_digit());
                    let more = pieces
                        .next_if(goes_on)
                        .map(|more| format!(",{more}"))
                        .unwrap_or_default();
                    directive(EXPIRY, Some(format!("{rest}{more}").trim().to_owned()));
                    break;
                }
                Some(name) => {
                    let rest = rest.trim_start();
                    let (value, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                    directive(name, Some(value.to_lowercase()));
                    piece = after;
                }
                None if source == Carrier::Header => (addressee, piece) = (token(label), rest),
                None => break,
            }
        }
    }
}

/// Reads only the words of what [`parse`] reads, and gives a `noindex` for each name that one may be meant for.
///
/// This finds those in stray quotes or for a list of names, which no operator says that it reads.
pub fn garbled_noindex(
    text: &str,
    source: Carrier,
    addressee: &str,
    written: impl FnOnce() -> String,
    mut found: impl FnMut(PageDirective),
) {
    let is_joint = |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | ':');
    let mut names = Vec::from_iter(addressee.split(is_joint));
    let heeds_labels = names.iter().any(|name| name.eq_ignore_ascii_case(EVERYONE));
    let mut words = text
        .split(is_joint)
        .flat_map(|word| word.split_inclusive(':'))
        .filter(|word| !word.is_empty());
    let (written, mut unknown) = (LazyCell::new(written), Vec::new());
    while let Some(written_word) = words.next() {
        let word = written_word.trim_end_matches(':');
        if let Some(name) = known(PLAIN, word) {
            let meant = if matches!(name, "noindex" | "none") {
                std::mem::take(&mut names)
            } else {
                Vec::new()
            };
            for addressee in meant.into_iter().filter(|name| !name.is_empty()).map(token) {
                found(PageDirective {
                    name,
                    value: None,
                    source,
                    addressee,
                    garbled: Some(String::clone(&written)),
                });
            }
            unknown.clear();
        } else if known(WITH_VALUE, word).is_some() {
            words.find(|value| *value != ":");
        } else if heeds_labels && !word.starts_with(|c: char| c.is_ascii_digit()) {
            unknown.push(word);
            if written_word.ends_with(':') {
                names = std::mem::take(&mut unknown);
            }
        }
    }
}

impl PageDirective {
    /// A crawler that falls back to another operator's group, as Applebot does, takes no tags meant for that one.
    pub fn addresses(&self, crawler: &Crawler) -> bool {
        let is_own = |token: &str| {
            KnownCrawler::named(token).is_none_or(|known| known.operator == crawler.operator())
        };
        self.addressee == EVERYONE
            || crawler
                .tokens()
                .iter()
                .any(|token| token.as_str() == self.addressee && is_own(token.as_str()))
    }

    pub fn forbids_indexing(&self, now: Timestamp) -> bool {
        matches!(self.name, "noindex" | "none") || self.expiry().is_some_and(|expiry| expiry < now)
    }

    /// Of several with one name, the least applies.
    pub fn leniency(&self) -> i64 {
        match self.value.as_deref() {
            _ if self.name == EXPIRY => self.expiry().map_or(i64::MAX, Timestamp::as_second),
            Some("none") => 0,
            Some("standard") => 1,
            value => value
                .and_then(|value| value.parse::<u32>().ok())
                .map_or(i64::MAX, i64::from),
        }
    }

    pub fn has_unreadable_date(&self) -> bool {
        self.name == EXPIRY && self.expiry().is_none()
    }

    /// The date of an `unavailable_after`, in ISO 8601, RFC 822 or RFC 850.
    fn expiry(&self) -> Option<Timestamp> {
        let text = self.value.as_deref().filter(|_| self.name == EXPIRY)?;
        let civil = || Offset::UTC.to_timestamp(text.parse().ok()?).ok();
        let mail = || {
            // The day's name is often wrong, and says nothing more.
            let date = text.trim_start_matches(|c: char| !c.is_ascii_digit());
            let (day, time) = date.split_once(' ').unwrap_or((date, ""));
            let date = format!("{} {time}", day.replace('-', " "));
            ["", " GMT", " 00:00 GMT"]
                .iter()
                .find_map(|rest| jiff::fmt::rfc2822::parse(&format!("{}{rest}", date.trim())).ok())
        };
        text.parse()
            .ok()
            .or_else(|| civil().or_else(|| Some(mail()?.timestamp())))
    }
}

#[cfg(test)]
mod tests {
    use super::Carrier::{Header, Meta};
    use super::*;

    fn read(text: &str, source: Carrier) -> Vec<PageDirective> {
        let mut all = Vec::new();
        parse(text, source, EVERYONE, |directive| all.push(directive));
        all
    }

    #[test]
    fn each_form_that_google_documents_is_read() {
        #[rustfmt::skip]
        let cases = [
            (Meta, "noindex", "noindex"),
            (Meta, "NoIndex,NOFOLLOW", "noindex nofollow"),
            (Meta, "index, follow, noimageindex notranslate", "noimageindex notranslate"),
            (Meta, "all, none, nosnippet, indexifembedded", "all none nosnippet indexifembedded"),
            (Meta, "max-snippet:0", "max-snippet=0"),
            (Meta, "max-snippet:20, max-image-preview:large", "max-snippet=20 max-image-preview=large"),
            (Meta, "max-snippet:-1, max-video-preview:-1", "max-snippet=-1 max-video-preview=-1"),
            (Meta, "max-image-preview:standard noarchive", "max-image-preview=standard noarchive"),
            (Meta, "max-image-preview: none", "max-image-preview=none"),
            (Meta, "unavailable_after: 2020-09-21", "unavailable_after=2020-09-21"),
            (Meta, "otherbot: noindex", ""),
            (Header, "noindex, nofollow", "noindex nofollow"),
            (Header, "noimageindex", "noimageindex"),
            (Header, "unavailable_after: 25 Jun 2010 15:00:00 PST", "unavailable_after=25 Jun 2010 15:00:00 PST"),
            (Header, "unavailable_after: Fri, 25 Jun 2030 15:00:00 GMT, noindex", "unavailable_after=Fri, 25 Jun 2030 15:00:00 GMT noindex"),
            (Header, "googlebot: nofollow", "googlebot>nofollow"),
            (Header, "otherbot: noindex, nofollow", "otherbot>noindex otherbot>nofollow"),
            (Header, "nocache, Googlebot: max-snippet: 5, bingbot:none", "nocache googlebot>max-snippet=5 bingbot>none"),
        ];
        for (source, text, expected) in cases {
            let brief = read(text, source).into_iter().map(
                |PageDirective {
                     name,
                     value,
                     addressee,
                     ..
                 }| {
                    format!(
                        "{addressee}>{name}{}",
                        value.map(|value| format!("={value}")).unwrap_or_default()
                    )
                    .replace("robots>", "")
                },
            );
            assert_eq!(Vec::from_iter(brief).join(" "), expected);
        }
    }

    #[test]
    fn a_date_that_has_passed_forbids_indexing() {
        let [before, after] =
            ["2010-06-24T00:00Z", "2010-06-27T00:00Z"].map(|time| time.parse().unwrap());
        for date in [
            "2010-06-25",
            "2010-06-25T15:00:00+02:00",
            "25 Jun 2010 15:00:00 PST",
            "Monday, 25-Jun-10 15:00:00 GMT",
            "25-Jun-2010",
        ] {
            let directive = read(&format!("unavailable_after: {date}"), Header).remove(0);
            assert_eq!(
                [before, after].map(|now| directive.forbids_indexing(now)),
                [false, true],
                "{date}"
            );
        }
    }
}

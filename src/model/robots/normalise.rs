//! Brings a rule and a path into one spelling, so that they can be compared octet by octet
//! (RFC 9309 §2.2.2, Figures 4 and 6). Normalised text is always ASCII.

use std::borrow::Cow;

use percent_encoding::percent_encode_byte;

use super::dialect::Dialect;
use crate::model::scan;

/// The path and query of a URL, in the form that rules are matched against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NormalisedPath<'a>(Cow<'a, [u8]>);

impl<'a> NormalisedPath<'a> {
    /// For bytes that normalising is known to leave as they are.
    #[inline(always)]
    pub fn unchanged(path: &'a [u8]) -> Self {
        Self(path.into())
    }
}

impl std::ops::Deref for NormalisedPath<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Dialect {
    pub fn normalise_path(self, path: &[u8]) -> NormalisedPath<'_> {
        NormalisedPath(self.normalise(path, false))
    }

    /// Normalises a pattern that has lost its final `$`. Every `*` in it stays a wildcard.
    pub(super) fn normalise_pattern(self, pattern: &[u8]) -> Cow<'_, [u8]> {
        self.normalise(pattern, true)
    }

    fn normalise(self, text: &[u8], keep_stars: bool) -> Cow<'_, [u8]> {
        let escapes = |byte: u8| self.escapes(byte) && !(keep_stars && byte == b'*');
        let may_change = |byte: u8| (byte == b'%') | Self::Rfc.escapes(byte);
        // `normalised` stands for the text up to `done`.
        let (mut normalised, mut done) = (Vec::new(), 0);
        scan::each(text, may_change, |at| {
            let escape = unescape(&text[at..]).filter(|_| !is_normalised_escape(&text[at..]));
            if escape.is_some() || escapes(text[at]) {
                normalised.reserve(text.len() - done + 8);
                normalised.extend_from_slice(&text[done..at]);
                // Unescaped after a stray `%`, a hex digit would start an escape that was never written.
                let makes_escape =
                    |byte: u8| byte.is_ascii_hexdigit() && ends_in_open_escape(&normalised);
                match escape {
                    Some(byte)
                        if self == Self::Rfc && is_unreserved(byte) && !makes_escape(byte) =>
                    {
                        normalised.push(byte)
                    }
                    _ => normalised.extend_from_slice(
                        percent_encode_byte(escape.unwrap_or(text[at])).as_bytes(),
                    ),
                }
                done = at + if escape.is_some() { 3 } else { 1 };
            }
            Some(())
        });
        if done == 0 {
            return text.into();
        }
        normalised.extend_from_slice(&text[done..]);
        normalised.into()
    }

    /// Whether a raw `byte` is compared in its escaped form. It has no branch on the byte.
    #[inline(always)]
    fn escapes(self, byte: u8) -> bool {
        match self {
            Self::Google => !byte.is_ascii(),
            Self::Rfc => b"\"'<>\\^`{|}*$\x7F"
                .iter()
                .fold(!byte.is_ascii() | (byte <= b' '), |found, &other| {
                    found | (byte == other)
                }),
        }
    }
}

/// Whether `text` starts with an escape that every dialect leaves as it stands.
#[inline]
pub fn is_normalised_escape(text: &[u8]) -> bool {
    unescape(text)
        .is_some_and(|byte| !is_unreserved(byte) && !text[1..3].iter().any(u8::is_ascii_lowercase))
}

/// The byte that a leading `%XX` stands for.
#[inline]
fn unescape(text: &[u8]) -> Option<u8> {
    let &[b'%', high, low, ..] = text else {
        return None;
    };
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}

fn ends_in_open_escape(text: &[u8]) -> bool {
    match text {
        [.., b'%'] => true,
        [.., b'%', digit] => digit.is_ascii_hexdigit(),
        _ => false,
    }
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}

/// The other spellings of a normalised pattern that Figure 4 calls equal: with the `:` and `/` of its
/// query all raw, and all escaped.
pub(super) fn query_alternatives(pattern: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let (path, query) = pattern.split_at(memchr::memchr(b'?', pattern).unwrap_or(pattern.len()));
    let respell = move |escape: bool| {
        let (mut other, mut rest) = (Vec::with_capacity(pattern.len() + 8), query);
        other.extend_from_slice(path);
        while let Some(first) = rest.first() {
            let (written, length): (&[u8], _) = match rest {
                [b':', ..] if escape => (b"%3A", 1),
                [b'/', ..] if escape => (b"%2F", 1),
                [b'%', b'3', b'A', ..] if !escape => (b":", 3),
                [b'%', b'2', b'F', ..] if !escape => (b"/", 3),
                _ => (std::slice::from_ref(first), 1),
            };
            other.extend_from_slice(written);
            rest = &rest[length..];
        }
        (other.len() != pattern.len()).then_some(other)
    };
    [false, true]
        .into_iter()
        .filter(|_| !query.is_empty())
        .filter_map(respell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_in_both_dialects() {
        for (path, rfc, google) in [
            ("/ツ%e3", "/%E3%83%84%E3", "/%E3%83%84%E3"),
            ("/%7e%2f", "/~%2F", "/%7E%2F"),
            ("/a b|'*$", "/a%20b%7C%27%2A%24", "/a b|'*$"),
            ("/100%/%g1%4", "/100%/%g1%4", "/100%/%g1%4"),
        ] {
            assert_eq!(
                &*Dialect::Rfc.normalise_path(path.as_bytes()),
                rfc.as_bytes()
            );
            assert_eq!(
                &*Dialect::Google.normalise_path(path.as_bytes()),
                google.as_bytes()
            );
        }
    }

    #[test]
    fn a_second_pass_changes_nothing() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let path: Vec<u8> = (0..rng.usize(..10))
                .map(|_| b"%%%%6613aF/ "[rng.usize(..12)])
                .collect();
            for dialect in Dialect::ALL {
                let once = dialect.normalise_path(&path);
                assert_eq!(
                    dialect.normalise_path(&once),
                    once,
                    "{}",
                    path.escape_ascii()
                );
            }
        }
    }

    #[test]
    fn only_the_query_has_alternatives() {
        assert_eq!(
            Vec::from_iter(query_alternatives(b"/a:/?b:%2F")),
            [b"/a:/?b:/".to_vec(), b"/a:/?b%3A%2F".to_vec()]
        );
        assert_eq!(query_alternatives(b"/a:/?b").next(), None);
    }
}

//! Brings a rule and a path into one spelling, so that they can be compared octet by octet
//! (RFC 9309 §2.2.2, Figures 4 and 6). Spelt text is always ASCII.

use std::borrow::Cow;

use percent_encoding::{percent_decode, percent_encode_byte};

use super::dialect::Dialect;

impl Dialect {
    /// Spells the path and query of a URL.
    pub fn spell_path(self, path: &[u8]) -> Cow<'_, [u8]> {
        self.spell(path, false)
    }

    /// Spells a pattern that has lost its final `$`. Every `*` in it stays a wildcard.
    pub(super) fn spell_pattern(self, pattern: &[u8]) -> Cow<'_, [u8]> {
        self.spell(pattern, true)
    }

    fn spell(self, text: &[u8], keep_stars: bool) -> Cow<'_, [u8]> {
        let escapes = |byte: u8| self.escapes(byte) && !(keep_stars && byte == b'*');
        let Some(first) = text.iter().position(|&byte| byte == b'%' || escapes(byte)) else {
            return text.into();
        };
        let mut spelt = Vec::with_capacity(text.len() + 8);
        spelt.extend_from_slice(&text[..first]);
        let mut at = first;
        while let Some(&written) = text.get(at) {
            let (byte, escaped) = match unescape(&text[at..]) {
                Some(byte) => {
                    at += 2;
                    (byte, self == Self::Google || !is_unreserved(byte))
                }
                None => (written, escapes(written)),
            };
            if escaped {
                spelt.extend_from_slice(percent_encode_byte(byte).as_bytes());
            } else {
                spelt.push(byte);
            }
            at += 1;
        }
        spelt.into()
    }

    /// Whether a raw `byte` is compared in its escaped form.
    fn escapes(self, byte: u8) -> bool {
        match self {
            Self::Google => !byte.is_ascii(),
            Self::Rfc => matches!(
                byte,
                0..=b' ' | 0x7F.. | b'"' | b'\'' | b'<' | b'>' | b'\\' | b'^' | b'`' | b'{' | b'|' | b'}' | b'*' | b'$'
            ),
        }
    }
}

/// The byte that a leading `%XX` stands for.
fn unescape(text: &[u8]) -> Option<u8> {
    match text {
        [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
            percent_decode(text).next()
        }
        _ => None,
    }
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}

/// The other spellings of a spelt pattern that Figure 4 calls equal: with the `:` and `/` of its
/// query all raw, and all escaped.
pub(super) fn query_alternatives(pattern: &[u8]) -> Vec<Vec<u8>> {
    let Some((path, query)) = str::from_utf8(pattern).ok().and_then(|text| text.split_once('?')) else {
        return Vec::new();
    };
    let raw = query.replace("%3A", ":").replace("%2F", "/");
    let escaped = raw.replace(':', "%3A").replace('/', "%2F");
    let others = [raw, escaped].into_iter().filter(|other| other != query);
    others.map(|other| format!("{path}?{other}").into_bytes()).collect()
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
            assert_eq!(Dialect::Rfc.spell_path(path.as_bytes()), rfc.as_bytes());
            assert_eq!(Dialect::Google.spell_path(path.as_bytes()), google.as_bytes());
        }
    }

    #[test]
    fn only_the_query_has_alternatives() {
        assert_eq!(query_alternatives(b"/a:/?b:%2F"), [b"/a:/?b:/".to_vec(), b"/a:/?b%3A%2F".to_vec()]);
        assert!(query_alternatives(b"/a:/?b").is_empty());
    }
}

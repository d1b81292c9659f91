//! Splits a URL without parsing it, where the parser would change nothing.
//!
//! Parsing costs several times as much as matching. A list repeats its origins, so each is parsed
//! once, and a path of plain bytes is taken as it stands.

use memchr::{memchr, memchr_iter};

use super::Target;
use crate::{limits, scan};

/// How close a path is to the form that is matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The parser and every dialect would leave it as it stands.
    Spelt,
    /// The parser would.
    Parsed,
    /// The parser would only escape what is not ASCII.
    Unescaped,
}

/// A URL cut in two where its path starts.
#[derive(Clone, Copy, Debug)]
pub struct Split<'a> {
    /// The text before the path. It means something only if [`Split::parse_origin`] accepts it.
    pub origin: &'a [u8],
    pub rest: &'a [u8],
    /// The rest without its fragment.
    pub path: &'a [u8],
    pub form: Form,
}

impl<'a> Split<'a> {
    #[inline(always)]
    pub fn new(url: &'a [u8]) -> Option<Self> {
        let host = match url {
            [b'h', b't', b't', b'p', b's', b':', b'/', b'/', ..] => 8,
            [b'h', b't', b't', b'p', b':', b'/', b'/', ..] => 7,
            _ => 0,
        };
        let (origin, rest) = url.split_at(host + memchr(b'/', &url[host..])?);
        // `HTTP://host` and `ftp://host` split too early, and `//host` needs a base.
        if url.len() > limits::URL || host == 0 && rest.starts_with(b"//") {
            return None;
        }
        if !scan::any_pair(rest, |a, b| needs_parser(b) | needs_care(b) | (a == b'/') & (b == b'.')) {
            return Some(Self { origin, rest, path: rest, form: Form::Spelt });
        }
        if scan::any(rest, needs_parser) || may_hold_dot_segment(rest) {
            return None;
        }
        let form = if rest.is_ascii() { Form::Parsed } else { Form::Unescaped };
        let is_clean = form == Form::Parsed
            || str::from_utf8(rest).is_ok_and(|text| super::trim(text).len() == text.len());
        is_clean.then(|| Self { origin, rest, path: &rest[..memchr(b'#', rest).unwrap_or(rest.len())], form })
    }

    /// The home page of the origin, if the text before the path is an origin and nothing else.
    pub fn parse_origin(&self) -> Option<Target> {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b":/.-_[]".contains(byte);
        let origin = str::from_utf8(self.origin).ok().filter(|_| self.origin.iter().all(is_plain))?;
        Target::parse(&format!("{origin}/")).ok()
    }
}

/// Whether a byte is ASCII that the URL parser may escape, drop or replace.
#[inline(always)]
fn needs_parser(b: u8) -> bool {
    let is_either = |one: u8, other: u8| (b == one) | (b == other);
    (b <= b' ')
        | is_either(b'"', 0x7F)
        | is_either(b'<', b'>')
        | is_either(b'\\', b'^')
        | is_either(b'\'', b'`')
        | is_either(b'{', b'}')
}

/// Whether a byte is not ASCII, starts a fragment, or may be spelt otherwise by a dialect.
#[inline(always)]
fn needs_care(b: u8) -> bool {
    (b >= 0x80) | (b.wrapping_sub(b'#') <= b'%' - b'#') | (b == b'*') | (b == b'|')
}

fn may_hold_dot_segment(path: &[u8]) -> bool {
    memchr_iter(b'/', path).any(|at| matches!(path[at + 1..], [b'.', ..] | [b'%', b'2', b'e' | b'E', ..]))
}

//! Splits a URL without parsing it, where the parser would change nothing.
//!
//! Parsing costs several times as much as matching. A list repeats its origins, so each is parsed
//! once, and a path of plain bytes is taken as it stands.

use memchr::memchr;

use crate::model::limits;
use crate::model::robots::is_normalised_escape;
use crate::model::scan;

/// A URL cut in two where its path starts.
#[derive(Clone, Copy, Debug)]
pub struct Split<'a> {
    /// The text before the path. It means something only if [`Split::home_page`] accepts it.
    pub origin: &'a [u8],
    /// Whether it is the origin that was expected.
    pub is_likely: bool,
    pub rest: &'a [u8],
    /// The rest without its fragment.
    pub path: &'a [u8],
    /// Whether the parser would escape what is not ASCII in it. It would change nothing else.
    pub needs_escapes: bool,
    /// Whether every dialect would then leave it as it stands.
    pub is_normalised: bool,
}

impl<'a> Split<'a> {
    #[inline(always)]
    pub fn new(url: &'a [u8], likely_origin: Option<&[u8]>) -> Option<Self> {
        let likely = likely_origin.filter(|origin| {
            url.get(origin.len()) == Some(&b'/') && scan::same(&url[..origin.len()], origin)
        });
        let (origin, rest) = url.split_at(likely.map(<[u8]>::len).or_else(|| path_start(url))?);
        let is_likely = likely.is_some();
        // Before `//` stands an unusual scheme, or nothing; both are for the parser.
        if url.len() > limits::URL || rest.starts_with(b"//") && !origin.contains(&b'/') {
            return None;
        }
        let mut split = Self {
            origin,
            is_likely,
            rest,
            path: rest,
            needs_escapes: false,
            is_normalised: true,
        };
        let may_end_dot_segment = |a: u8, b: u8| (a == b'.') & ((b == b'/') | (b == b'?'));
        if scan::any_pair(rest, |a, b| is_unusual(b) | may_end_dot_segment(a, b))
            || rest.ends_with(b".")
        {
            Inspection {
                path: split.path,
                needs_escapes: split.needs_escapes,
                is_normalised: split.is_normalised,
            } = inspect(rest)?;
        }
        Some(split)
    }

    /// The home page of the origin, if the text before the path is an origin and nothing else.
    pub fn home_page(&self) -> Option<String> {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b":/.-_[]".contains(byte);
        let origin = str::from_utf8(self.origin)
            .ok()
            .filter(|_| self.origin.iter().all(is_plain))?;
        Some(format!("{origin}/"))
    }
}

#[inline]
fn path_start(url: &[u8]) -> Option<usize> {
    let host = match url {
        [b'h', b't', b't', b'p', b's', b':', b'/', b'/', ..] => 8,
        [b'h', b't', b't', b'p', b':', b'/', b'/', ..] => 7,
        _ => 0,
    };
    Some(host + memchr(b'/', &url[host..])?)
}

/// The fields of a [`Split`] that depend on its unusual bytes.
struct Inspection<'a> {
    path: &'a [u8],
    needs_escapes: bool,
    is_normalised: bool,
}

/// None if `rest` is for the parser.
#[inline(never)]
fn inspect(rest: &[u8]) -> Option<Inspection<'_>> {
    let mut query = None;
    let (mut length, mut needs_escapes, mut is_normalised) = (rest.len(), false, true);
    scan::each(
        rest,
        |b| is_unusual(b) | (b == b'.'),
        |at| {
            match rest[at..] {
                [b'.'] | [b'.', b'/' | b'?' | b'#', ..]
                    if matches!(rest[..at], [.., b'/'] | [.., b'/', b'.']) =>
                {
                    return None;
                }
                [b'%', b'2', b'e' | b'E', ..] if matches!(rest[..at], [.., b'/' | b'.']) => {
                    return None;
                }
                [b'%', ..] => is_normalised &= is_normalised_escape(&rest[at..]),
                [0x80..=0xFF, ..] => needs_escapes = true,
                [b'#', ..] => length = length.min(at),
                [b'*' | b'$' | b'|', ..] => is_normalised = false,
                [b'\'', ..]
                    if at
                        < *query
                            .get_or_insert_with(|| memchr(b'?', rest).unwrap_or(rest.len())) =>
                {
                    is_normalised = false
                }
                [b'.' | b'!' | b'~', ..] => {}
                _ => return None,
            }
            Some(())
        },
    )?;
    let is_clean = !needs_escapes
        || str::from_utf8(rest).is_ok_and(|text| super::trim(text).len() == text.len());
    is_clean.then_some(Inspection {
        path: &rest[..length],
        needs_escapes,
        is_normalised,
    })
}

/// Holds for all that the parser or a dialect might change, and for `!` and `~` too, as ranges
/// take fewer instructions.
#[inline(always)]
fn is_unusual(b: u8) -> bool {
    (b.cast_signed() <= b'%'.cast_signed())
        | (b.cast_signed() > b'z'.cast_signed())
        | (b == b'\'')
        | (b == b'*')
        | (b == b'`')
        | (b | 2 == b'>')
        | (b | 2 == b'^')
}

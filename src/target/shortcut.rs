//! Splits a URL without parsing it, where the parser would change nothing.
//!
//! Parsing costs several times as much as matching. A list repeats its origins, so each is parsed
//! once, and a path of plain bytes is taken as it stands.

use memchr::{memchr, memchr_iter};

use super::Target;
use crate::{limits, scan};

/// A URL cut in two where its path starts.
#[derive(Clone, Copy, Debug)]
pub struct Split<'a> {
    /// The text before the path. It means something only if [`Split::parse_origin`] accepts it.
    pub origin: &'a [u8],
    /// The path and query, exactly as the parser would give them. They need no escaping in JSON
    /// or for a terminal.
    pub path: &'a [u8],
    /// Whether every dialect spells the path as it stands.
    pub is_spelt: bool,
}

impl<'a> Split<'a> {
    #[inline]
    pub fn new(url: &'a [u8]) -> Option<Self> {
        let host = match url {
            [b'h', b't', b't', b'p', b's', b':', b'/', b'/', ..] => 8,
            [b'h', b't', b't', b'p', b':', b'/', b'/', ..] => 7,
            _ => 0,
        };
        let (origin, path) = url.split_at(host + memchr(b'/', &url[host..])?);
        // `HTTP://host` and `ftp://host` split too early, and `//host` needs a base.
        if url.len() > limits::URL || host == 0 && path.starts_with(b"//") {
            return None;
        }
        let is_spelt =
            !scan::any_pair(path, |a, b| needs_parser(b) | is_respelt(b) | (a == b'/') & (b == b'.'));
        (is_spelt || !scan::any(path, needs_parser) && !may_hold_dot_segment(path)).then_some(Self {
            origin,
            path,
            is_spelt,
        })
    }

    /// The home page of the origin, if the text before the path is an origin and nothing else.
    pub fn parse_origin(&self) -> Option<Target> {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b":/.-_[]".contains(byte);
        let origin = str::from_utf8(self.origin).ok().filter(|_| self.origin.iter().all(is_plain))?;
        Target::parse(&format!("{origin}/")).ok()
    }
}

/// Whether the URL parser would escape, drop or replace a byte of a path or query.
#[inline(always)]
fn needs_parser(b: u8) -> bool {
    let is_either = |one: u8, other: u8| (b == one) | (b == other);
    scan::is_unprintable(b)
        | (b == b' ')
        | is_either(b'"', b'#')
        | is_either(b'<', b'>')
        | is_either(b'\\', b'^')
        | is_either(b'\'', b'`')
        | is_either(b'{', b'}')
}

/// Whether a dialect might spell a byte otherwise, though the parser keeps it.
#[inline(always)]
fn is_respelt(b: u8) -> bool {
    (b == b'$') | (b == b'%') | (b == b'*') | (b == b'|')
}

fn may_hold_dot_segment(path: &[u8]) -> bool {
    memchr_iter(b'/', path).any(|at| matches!(path[at + 1..], [b'.', ..] | [b'%', b'2', b'e' | b'E', ..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robots::Dialect;

    #[test]
    fn the_shortcut_always_agrees_with_the_parser() {
        const STARTS: [&str; 12] = [
            "https://example.com",
            "http://EXAMPLE.com:80",
            "https://[::1]:8",
            "example.com",
            "localhost:3",
            "",
            "HTTP://a.example",
            "ftp://a.example",
            "https://jo:pw@a.example",
            "https://",
            "0x7f.1",
            "a.example?",
        ];
        const PIECES: [&str; 14] =
            ["/", "/", "/", "a", "b", ".", "..", "%2e", "%2E", "%7e", "?", "@", ":", "é"];
        let mut rng = fastrand::Rng::with_seed(2);
        let mut taken = 0;
        for _ in 0..60_000 {
            let mut url = STARTS[rng.usize(..STARTS.len())].to_owned();
            for _ in 0..rng.usize(..7) {
                match rng.choice(PIECES).filter(|_| rng.u8(..4) > 0) {
                    Some(piece) => url.push_str(piece),
                    None => url.push(rng.char('\0'..='\x7f')),
                }
            }
            let Some(split) = Split::new(url.as_bytes()) else { continue };
            let Some(home) = split.parse_origin() else { continue };
            let target = Target::parse(&url).unwrap();
            assert_eq!((home.origin(), split.path), (target.origin(), target.path().as_bytes()), "{url}");
            assert_eq!([home.shown().as_bytes(), &split.path[1..]].concat(), target.shown().as_bytes());
            for dialect in Dialect::ALL {
                assert!(!split.is_spelt || dialect.spell_path(split.path) == split.path, "{url}");
            }
            taken += 1;
        }
        assert!(taken > 2000, "only {taken} URLs took the shortcut");
    }
}

//! Splits a URL without parsing it, where the parser would change nothing.
//!
//! Parsing costs several times as much as matching. A list repeats its origins, so each is parsed
//! once, and a path of plain bytes is taken as it stands.

use memchr::memchr;

use super::Target;
use crate::limits;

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

const RESPELT: u8 = 1;
const NEEDS_PARSER: u8 = 2;

const CLASSES: [u8; 256] = {
    let mut classes = [NEEDS_PARSER; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        classes[byte as usize] = match byte {
            b'"' | b'#' | b'\'' | b'<' | b'>' | b'\\' | b'^' | b'`' | b'{' | b'}' => NEEDS_PARSER,
            b'%' | b'*' | b'$' | b'|' => RESPELT,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

impl<'a> Split<'a> {
    pub fn new(url: &'a [u8]) -> Option<Self> {
        let host = [&b"https://"[..], b"http://"]
            .iter()
            .find(|scheme| url.starts_with(scheme))
            .map_or(0, |s| s.len());
        let (origin, path) = url.split_at(host + memchr(b'/', &url[host..])?);
        let class = path.iter().fold(0, |class, &byte| class | CLASSES[usize::from(byte)]);
        let is_plain = class & NEEDS_PARSER == 0
            && url.len() <= limits::URL
            && !may_hold_dot_segment(path)
            // `HTTP://host` and `ftp://host` split here too early; `//host` needs a base.
            && !(host == 0 && path.starts_with(b"//"));
        is_plain.then_some(Self { origin, path, is_spelt: class == 0 })
    }

    /// The home page of the origin, if the text before the path is an origin and nothing else.
    pub fn parse_origin(&self) -> Option<Target> {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b":/.-_[]".contains(byte);
        let origin = str::from_utf8(self.origin).ok().filter(|_| self.origin.iter().all(is_plain))?;
        Target::parse(&format!("{origin}/")).ok()
    }
}

fn may_hold_dot_segment(path: &[u8]) -> bool {
    let pairs = path.iter().zip(&path[1..]);
    let suspect = pairs.fold(false, |found, (&a, &b)| found | (a == b'/') & ((b == b'.') | (b == b'%')));
    suspect
        && path
            .split(|&byte| byte == b'/')
            .any(|part| matches!(part, [b'.', ..] | [b'%', b'2', b'e' | b'E', ..]))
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

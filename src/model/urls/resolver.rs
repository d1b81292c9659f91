//! Turns each row of a list into a path, and whatever its origin stands for.

use percent_encoding::{CONTROLS, percent_encode};
use rustc_hash::FxHashMap;
use url::Position;

use super::shortcut::Split;
use super::{Target, UrlError, as_text};
use crate::model::robots::{Dialect, NormalisedPath};

/// Origins that a resolver keeps. Past that it starts afresh, and asks its locator again.
const MOST_REMEMBERED: usize = 1 << 14;

/// A usable URL.
#[derive(Clone, Copy)]
pub struct ResolvedUrl<'a> {
    /// The URL to show, in two pieces, of which the first is usually empty.
    pub shown: [&'a [u8]; 2],
    pub path: &'a [u8],
    /// Whether `shown` is known to need no escaping, for a terminal or in JSON.
    pub is_plain: bool,
    /// Whether every dialect is known to leave `path` as it stands.
    pub is_normalised: bool,
}

impl<'a> ResolvedUrl<'a> {
    #[inline(always)]
    pub fn path_in(&self, dialect: Dialect) -> NormalisedPath<'a> {
        if self.is_normalised {
            NormalisedPath::unchanged(self.path)
        } else {
            dialect.normalise_path(self.path)
        }
    }
}

/// Says what the origins of a list stand for.
pub trait Locator {
    type Place;

    /// Reads a row's text, and completes a bare path if there is a way to.
    fn parse(&self, text: &str) -> Result<Target, UrlError>;

    fn locate(&self, target: &Target) -> Result<Self::Place, UrlError>;
}

/// An origin, as a list writes it.
struct SeenOrigin<T> {
    written: Box<[u8]>,
    /// What to show instead, if that differs.
    shown: Option<Box<[u8]>>,
    place: T,
}

/// Asks its locator once for each origin. Each thread has its own, so that rows take no lock.
pub struct Resolver<L: Locator> {
    locator: L,
    known: Vec<SeenOrigin<L::Place>>,
    by_text: FxHashMap<Box<[u8]>, usize>,
    latest: Option<usize>,
    /// These own the last path that needed escaping, and the last URL that needed the parser.
    escaped: Vec<u8>,
    parsed: Option<Target>,
}

impl<L: Locator> Resolver<L> {
    pub fn new(locator: L) -> Self {
        Self {
            locator,
            known: Vec::new(),
            by_text: FxHashMap::default(),
            latest: None,
            escaped: Vec::new(),
            parsed: None,
        }
    }

    pub fn locator(&self) -> &L {
        &self.locator
    }

    #[inline(always)]
    pub fn resolve<'a>(
        &'a mut self,
        text: &'a [u8],
    ) -> Result<(ResolvedUrl<'a>, &'a L::Place), UrlError> {
        let likely = self.latest.map(|index| &*self.known[index].written);
        let Some(split) = Split::new(text, likely) else {
            return self.parse(text);
        };
        let Some(index) = self.find(&split) else {
            return self.parse(text);
        };
        let SeenOrigin { shown, place, .. } = &self.known[index];
        let (shown, mut path) = (
            shown
                .as_deref()
                .map_or([b"", text], |shown| [shown, split.rest]),
            split.path,
        );
        if split.needs_escapes {
            self.escaped.clear();
            percent_encode(path, CONTROLS)
                .for_each(|piece| self.escaped.extend_from_slice(piece.as_bytes()));
            path = &self.escaped;
        }
        Ok((
            ResolvedUrl {
                shown,
                path,
                is_plain: !split.needs_escapes,
                is_normalised: split.is_normalised,
            },
            place,
        ))
    }

    fn parse(&mut self, text: &[u8]) -> Result<(ResolvedUrl<'_>, &L::Place), UrlError> {
        let target = self.locator.parse(as_text(text)?)?;
        // The slash keeps this key apart from those of the shortcut, which vouch for their text.
        let origin = if target.is_bare() {
            "/"
        } else {
            &target.url().as_str()[..=target.url()[..Position::BeforePath].len()]
        };
        let index = match self.by_text.get(origin.as_bytes()) {
            Some(&index) => index,
            None => self.learn(origin.as_bytes(), origin, &target)?,
        };
        let target = self.parsed.insert(target);
        let page = ResolvedUrl {
            shown: [b"", target.shown().as_bytes()],
            path: target.path().as_bytes(),
            is_plain: false,
            is_normalised: false,
        };
        Ok((page, &self.known[index].place))
    }

    #[inline(always)]
    fn find(&mut self, split: &Split) -> Option<usize> {
        if !split.is_likely {
            self.latest = self.look_up(*split);
        }
        self.latest
    }

    fn look_up(&mut self, split: Split) -> Option<usize> {
        self.by_text.get(split.origin).copied().or_else(|| {
            let home = self.locator.parse(&split.home_page()?).ok()?;
            self.learn(split.origin, home.shown().strip_suffix('/')?, &home)
                .ok()
        })
    }

    fn learn(&mut self, written: &[u8], shown: &str, target: &Target) -> Result<usize, UrlError> {
        let place = self.locator.locate(target)?;
        if self.known.len() == MOST_REMEMBERED {
            self.known.clear();
            self.by_text.clear();
            self.latest = None;
        }
        self.by_text.insert(written.into(), self.known.len());
        self.known.push(SeenOrigin {
            written: written.into(),
            shown: (shown.as_bytes() != written).then(|| shown.as_bytes().into()),
            place,
        });
        Ok(self.known.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::robots::Dialect;
    use crate::model::urls::Origin;

    struct Origins;

    impl Locator for Origins {
        type Place = Option<Origin>;

        fn parse(&self, text: &str) -> Result<Target, UrlError> {
            Target::parse(text)
        }

        fn locate(&self, target: &Target) -> Result<Self::Place, UrlError> {
            Ok(target.origin())
        }
    }

    #[test]
    fn the_shortcuts_always_agree_with_the_parser() {
        const STARTS: &str = "https://example.com|http://EXAMPLE.com:80|https://[::1]:8|example.com|localhost:3||\
                              HTTP://a.example|ftp://a.example|https://jo:pw@a.example|https://|0x7f.1|a.example?|https://a\"b.example";
        const PIECES: &str =
            "/|/|/|a|b|.|..|%2e|%2E|%7e|%7E|%|%2F|%C3|%c3|4|~|!|'|?|@|:|#|é|\u{a0}|\u{202e}";
        let [starts, pieces] = [STARTS, PIECES].map(|all| all.split('|').collect::<Vec<_>>());
        let (mut rng, mut resolver, mut taken) =
            (fastrand::Rng::with_seed(2), Resolver::new(Origins), 0);
        for _ in 0..60_000 {
            let mut url = starts[rng.usize(..starts.len())].to_owned() + ["/", ""][rng.usize(..2)];
            for _ in 0..rng.usize(..7) {
                match rng.u8(..9) {
                    0 => url.push(rng.char('\0'..='\x7f')),
                    1 => url.push_str("long-enough-for-a-vector"),
                    _ => url.push_str(pieces[rng.usize(..pieces.len())]),
                }
            }
            let expected = Target::parse(&url);
            let Ok((page, origin)) = resolver
                .resolve(url.as_bytes())
                .inspect_err(|error| assert_eq!(Some(error), expected.as_ref().err()))
            else {
                continue;
            };
            let (target, shown) = (expected.unwrap(), page.shown.concat());
            assert_eq!(
                (origin, page.path, &shown[..]),
                (
                    &target.origin(),
                    target.path().as_bytes(),
                    target.shown().as_bytes()
                ),
                "{url}"
            );
            assert!(
                !page.is_normalised
                    || Dialect::ALL
                        .iter()
                        .all(|dialect| *dialect.normalise_path(page.path) == *page.path),
                "{url}"
            );
            assert!(
                !page.is_plain
                    || shown
                        .iter()
                        .all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(byte)),
                "{url}"
            );
            taken += usize::from(page.is_plain);
        }
        assert!(taken > 4000, "only {taken} URLs took a shortcut");
    }
}

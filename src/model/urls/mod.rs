//! The page being asked about: its origin, and the path that rules are matched against.

mod origin;
mod redact;
mod resolver;
mod scope;
mod shortcut;

use url::{Host, Position, Url};

pub use origin::{Credentials, Origin};
pub use redact::{excerpt, redact, redact_urls};
pub use resolver::{Locator, ResolvedUrl, Resolver};
pub use scope::{Scope, Supplier};

use crate::model::limits;

/// Endings that make a name without a scheme a file rather than a host.
const FILE_ENDINGS: [&str; 18] = [
    "txt", "csv", "tsv", "xlsx", "xml", "gz", "json", "html", "htm", "php", "asp", "aspx", "pdf",
    "js", "css", "jpg", "png", "bak",
];

/// Why some text is no usable URL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UrlError {
    #[error("it is empty")]
    Empty,
    #[error("it is longer than the limit of {}", limits::describe(limits::URL))]
    TooLong,
    #[error("it is not UTF-8; save the file as UTF-8")]
    NotUtf8,
    #[error("it holds a tab, a line break or another control character")]
    Control,
    #[error("it holds more than one URL; give them one at a time")]
    Several,
    #[error("only http and https URLs have a robots.txt")]
    NotWeb,
    #[error("it has no host; write it like https://example.com/page")]
    NoHost,
    #[error("it looks like a file name; write a page like https://example.com/page")]
    FileName,
    #[error("it is a path with no site")]
    BarePath,
    #[error("{0}; write it like https://example.com/page")]
    Malformed(#[from] url::ParseError),
}

/// A page URL, or a bare path.
#[derive(Clone, Debug)]
pub struct Target {
    /// Without credentials or fragment. A bare path sits on a placeholder host.
    url: Url,
    shown: String,
    credentials: Option<Credentials>,
}

impl Target {
    /// Reads a URL, a host with or without a path, or a path that starts with `/`.
    pub fn parse(text: &str) -> Result<Self, UrlError> {
        let text = trim(text);
        check_shape(text)?;
        let (mut url, shown) = if text.starts_with('/') {
            (
                Url::parse(&format!("http://path.invalid{text}"))?,
                text.to_owned(),
            )
        } else {
            let full = match after_scheme(text) {
                Some(rest) if rest.starts_with(['/', '\\']) => return Err(UrlError::NoHost),
                Some(_) => text.to_owned(),
                None => format!("{}://{text}", implied_scheme(text)?),
            };
            (Url::parse(&full)?, redact::without_userinfo(full))
        };
        let credentials = Credentials::take(&mut url);
        url.set_fragment(None);
        Ok(Self {
            url,
            shown,
            credentials,
        })
    }

    /// Like [`Target::parse`], for text that must name a site.
    pub fn parse_absolute(text: &str) -> Result<(Self, Origin), UrlError> {
        let target = Self::parse(text)?;
        let origin = target.origin().ok_or(UrlError::NoHost)?;
        Ok((target, origin))
    }

    /// Reads the value of a record, which must have its scheme.
    pub fn parse_whole_url(value: &[u8]) -> Option<(Self, Origin)> {
        let text = String::from_utf8_lossy(value);
        after_scheme(&text).and_then(|_| Self::parse_absolute(&text).ok())
    }

    /// The origin whose robots.txt applies, or none for a bare path.
    pub fn origin(&self) -> Option<Origin> {
        (!self.is_bare()).then(|| Origin::of(&self.url))
    }

    /// Whether it is a path with no site.
    pub fn is_bare(&self) -> bool {
        self.shown.starts_with('/')
    }

    /// The path and query, as a browser would send them.
    pub fn path(&self) -> &str {
        &self.url[Position::BeforePath..]
    }

    /// The URL to request. It means nothing for a bare path.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The text as it was given, with its scheme and without its credentials.
    pub fn shown(&self) -> &str {
        &self.shown
    }

    pub fn credentials(&self) -> Option<&Credentials> {
        self.credentials.as_ref()
    }
}

/// The row of a list, as text.
pub fn as_text(bytes: &[u8]) -> Result<&str, UrlError> {
    str::from_utf8(bytes).map_err(|_| UrlError::NotUtf8)
}

/// Drops the blanks and invisible characters that copying and pasting leave around a URL.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    })
}

/// What follows `http://` or `https://`, if the text starts with either.
pub fn after_scheme(text: &str) -> Option<&str> {
    ["https://", "http://"].into_iter().find_map(|scheme| {
        let (head, rest) = text.split_at_checked(scheme.len())?;
        head.eq_ignore_ascii_case(scheme).then_some(rest)
    })
}

/// In a list, `//host/path` is a URL without its scheme. It takes that of `base`, or the implied one.
pub fn with_scheme<'a>(text: &'a str, base: Option<&Url>) -> std::borrow::Cow<'a, str> {
    match trim(text).strip_prefix("//") {
        Some(rest) => format!(
            "{}://{rest}",
            base.map_or_else(|| implied_scheme(rest).unwrap_or("https"), Url::scheme)
        )
        .into(),
        None => text.into(),
    }
}

/// Resolves a link found at `base`, dropping any credentials that came with it.
pub fn follow(base: &Url, link: &str) -> Result<Url, UrlError> {
    let mut url = base.join(link)?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(UrlError::NotWeb);
    }
    Credentials::take(&mut url);
    url.set_fragment(None);
    Ok(url)
}

/// Rejects what the URL parser would silently repair into some other URL.
fn check_shape(text: &str) -> Result<(), UrlError> {
    if text.is_empty() {
        Err(UrlError::Empty)
    } else if text.len() > limits::URL {
        Err(UrlError::TooLong)
    } else if text.bytes().any(|byte| byte.is_ascii_control()) {
        Err(UrlError::Control)
    } else if text
        .split(' ')
        .skip(1)
        .any(|word| after_scheme(word).is_some())
    {
        Err(UrlError::Several)
    } else {
        Ok(())
    }
}

/// The scheme that text without one stands for: http on this machine, https elsewhere.
fn implied_scheme(text: &str) -> Result<&'static str, UrlError> {
    let authority = text.split(['/', '?', '#']).next().unwrap_or(text);
    if authority.ends_with(':') && text[authority.len()..].starts_with("//") {
        return Err(UrlError::NotWeb);
    }
    let (name, has_port) = match authority.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => (name, true),
        _ => (authority, false),
    };
    let host = Host::parse(name).map_err(|_| UrlError::NoHost)?;
    let is_local = Scope::of_name(&host) == Scope::Loopback;
    match host {
        // The parser reads `3.2` and `12` as addresses too; in a list they are numbers.
        Host::Ipv4(address) if address.to_string() != name => return Err(UrlError::NoHost),
        Host::Domain(domain) if !is_local => match domain.trim_end_matches('.').rsplit_once('.') {
            Some((_, ending)) if FILE_ENDINGS.contains(&ending) => return Err(UrlError::FileName),
            Some((head, _)) if !head.is_empty() && !head.starts_with('.') => {}
            None if has_port => {}
            _ => return Err(UrlError::NoHost),
        },
        _ => {}
    }
    Ok(if is_local { "http" } else { "https" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_splits_into_origin_and_path() {
        for (text, origin, path) in [
            ("https://Example.com:443", "https://example.com", "/"),
            ("example.com/a?#top", "https://example.com", "/a?"),
            ("localhost:3000/x", "http://localhost:3000", "/x"),
            ("127.0.0.1/x", "http://127.0.0.1", "/x"),
            ("0.0.0.0:8000", "http://0.0.0.0:8000", "/"),
            ("[::1]:81", "http://[::1]:81", "/"),
            ("intranet:8443/a/../b", "https://intranet:8443", "/b"),
            (
                "\u{feff}HTTP://bücher.example/é\u{a0}",
                "http://xn--bcher-kva.example",
                "/%C3%A9",
            ),
            (
                "example.com/go?to=https://a.example",
                "https://example.com",
                "/go?to=https://a.example",
            ),
        ] {
            let (target, found) = Target::parse_absolute(text).unwrap();
            assert_eq!(
                (found.to_string().as_str(), target.path()),
                (origin, path),
                "{text}"
            );
        }
    }

    #[test]
    fn a_bare_path_has_no_origin() {
        let target = Target::parse("//a/b c").unwrap();
        assert_eq!((target.origin(), target.path()), (None, "//a/b%20c"));
    }

    #[test]
    fn other_text_is_never_taken_for_a_host() {
        for (text, error) in [
            ("shop/cart", UrlError::NoHost),
            ("N/A", UrlError::NoHost),
            ("3.2", UrlError::NoHost),
            ("12:30", UrlError::NoHost),
            ("../a", UrlError::NoHost),
            ("jo@example.com", UrlError::NoHost),
            ("https:///a", UrlError::NoHost),
            ("robots.txt", UrlError::FileName),
            ("ftp://example.com/", UrlError::NotWeb),
            ("https://example.com/a\tb", UrlError::Control),
            (
                "https://example.com/a https://example.com/b",
                UrlError::Several,
            ),
        ] {
            assert_eq!(Target::parse(text).unwrap_err(), error, "{text}");
        }
    }

    #[test]
    fn credentials_are_kept_apart() {
        let target = Target::parse("https://jo:p%40ss@example.com/a@b").unwrap();
        assert_eq!(target.shown(), "https://example.com/a@b");
        assert_eq!(target.url().as_str(), "https://example.com/a@b");
        assert_eq!(target.credentials().unwrap().expose(), ("jo", "p@ss"));
        assert!(!format!("{target:?}").contains("p@ss"));
    }
}

//! Keeps the password of a URL, usable or not, out of the output.

use std::borrow::Cow;
use std::ops::Range;

const QUOTED_CHARS: usize = 80;

/// Replaces the credentials of text that is, or was meant to be, a URL with `***`.
pub fn redact(text: &str) -> Cow<'_, str> {
    match userinfo(text) {
        Some(span) => format!("{}***@{}", &text[..span.start], &text[span.end..]).into(),
        None => text.into(),
    }
}

/// The start of such text, redacted, to quote in a message.
pub fn quote(text: &str) -> String {
    let text = redact(text);
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

pub(super) fn without_userinfo(mut url: String) -> String {
    if let Some(span) = userinfo(&url) {
        url.replace_range(span, "");
    }
    url
}

/// Where `user:password@` is.
fn userinfo(text: &str) -> Option<Range<usize>> {
    let last_at = text.rfind('@')?;
    let start = match text.find('/') {
        Some(slash) if text[..slash].ends_with(':') && text[slash..].starts_with("//") => slash + 2,
        _ => 0,
    };
    let authority = text[start..].split(['/', '\\', '?', '#']).next()?;
    let (at, before) = match authority.rfind('@') {
        Some(at) => (start + at, &authority[..at]),
        // An unescaped `/`, `?` or `#` in a password ends the authority early, in a bad port.
        None => {
            let (_, port) = authority.rsplit_once(':')?;
            let is_port = port.bytes().all(|byte| byte.is_ascii_digit()) || port.ends_with(']');
            (!is_port && last_at > start).then_some((last_at, authority))?
        }
    };
    (start > 0 || before.contains(':')).then_some(start..at + 1)
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn passwords_go_and_the_rest_stays() {
        for (text, expected) in [
            ("ftp://jo:pw@example.com/a", "ftp://***@example.com/a"),
            ("jo:pw@example.com", "***@example.com"),
            ("https://jo:p/w#d@example.com/", "https://***@example.com/"),
            ("https://example.com:81/@jo", "https://example.com:81/@jo"),
            ("https://[::1]/@jo", "https://[::1]/@jo"),
            ("/a?next=https://b@c", "/a?next=https://b@c"),
            ("jo@example.com", "jo@example.com"),
        ] {
            assert_eq!(redact(text), expected);
        }
    }
}

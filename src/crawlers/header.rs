//! Finds the crawler's name in a whole User-Agent header.

use std::cmp::Reverse;

use super::catalogue::Known;

/// Products and words that browsers send, and that crawlers copy.
const BOILERPLATE: [&str; 27] = [
    "Mozilla",
    "AppleWebKit",
    "KHTML",
    "like",
    "Gecko",
    "compatible",
    "Chrome",
    "Chromium",
    "HeadlessChrome",
    "CriOS",
    "Safari",
    "Version",
    "Mobile",
    "Build",
    "Firefox",
    "FxiOS",
    "Edg",
    "Edge",
    "EdgA",
    "EdgiOS",
    "OPR",
    "Opera",
    "Presto",
    "Trident",
    "MSIE",
    "SamsungBrowser",
    "Ubuntu",
];

/// The longest known crawler in `header`, else its first product that is no browser's, else `*`.
pub(super) fn name_in(header: &str) -> &str {
    longest_known(header).or_else(|| versioned_name(header)).or_else(|| first_product(header)).unwrap_or("*")
}

fn longest_known(header: &str) -> Option<&'static str> {
    let header = header.to_ascii_lowercase();
    let in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let position = |name: &str| {
        let name = name.to_ascii_lowercase();
        let mut starts = header.match_indices(&name).map(|(at, _)| at);
        starts.find(|&at| !header[..at].ends_with(in_word) && !header[at + name.len()..].starts_with(in_word))
    };
    let found = Known::all().iter().filter_map(|known| Some((known.name, position(known.name)?)));
    found.min_by_key(|&(name, at)| (Reverse(name.len()), at)).map(|(name, _)| name)
}

/// `Wombat Reader/1.0`: a header that starts with a name, which may have spaces, and its version.
fn versioned_name(header: &str) -> Option<&str> {
    let name = header.split_once('/')?.0.trim();
    (!name.contains(['(', ';', ':', '+']) && name.split(' ').all(is_product)).then_some(name)
}

/// Brackets mostly describe the platform, so a word in them counts only if it has a version or
/// follows `compatible`.
fn first_product(header: &str) -> Option<&str> {
    let mut depth = 0_usize;
    let mut previous = "";
    for piece in header.split_inclusive([' ', ';', ',', '(', ')']) {
        let word = piece.trim_end_matches([' ', ';', ',', '(', ')']);
        let name = word.split('/').next().unwrap_or(word);
        let counts = depth == 0 || name != word || previous.eq_ignore_ascii_case("compatible");
        if counts && is_product(name) {
            return Some(name);
        }
        depth = (depth + usize::from(piece.ends_with('('))).saturating_sub(usize::from(piece.ends_with(')')));
        previous = if word.is_empty() { previous } else { word };
    }
    None
}

fn is_product(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.contains(char::is_alphabetic)
        && !name.contains([':', '@'])
        && !BOILERPLATE.iter().any(|word| word.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::name_in;

    #[test]
    fn the_name_in_a_header() {
        for (header, name) in [
            ("ExampleBot/3.2", "ExampleBot"),
            ("Wombat Reader/1.0", "Wombat Reader"),
            ("ExampleBot (+https://example.com/bot)", "ExampleBot"),
            ("Screaming Frog SEO Spider/21.0", "Screaming Frog SEO Spider"),
            ("Mozilla/5.0 (compatible; googlebot-image/1.0)", "Googlebot-Image"),
            ("Mozilla/5.0 (compatible; NotGooglebot/1.0)", "NotGooglebot"),
            ("Mozilla/5.0 (compatible; ExampleBot; +https://example.com/)", "ExampleBot"),
            ("Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) Chrome/1 ExampleBot/2", "ExampleBot"),
            (
                "Mozilla/5.0 (Windows NT 10.0; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/1 Safari/5",
                "*",
            ),
        ] {
            assert_eq!(name_in(header), name, "{header}");
        }
    }
}

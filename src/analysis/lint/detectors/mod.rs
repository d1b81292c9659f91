//! Every lint, by what it looks at.

mod access;
mod assets;
mod dead;
mod file;
mod groups;
mod keys;
mod names;
mod paths;
mod sitemaps;
mod text;

pub(super) use dead::DeadRules;

use super::Lint;
use crate::model::robots::is_invisible;
use crate::model::urls::excerpt;

/// In the order of the documentation.
pub const LINTS: &[&Lint] = &[
    &file::HTML_PAGE,
    &file::UTF_16,
    &file::NOT_TEXT,
    &file::OVERSIZE,
    &text::UNPARSED_LINE,
    &keys::MISSPELT_KEY,
    &groups::RULE_OUTSIDE_GROUP,
    &groups::EMPTY_USER_AGENT,
    &paths::PATH_NOT_ABSOLUTE,
    &text::TWO_DIRECTIVES,
    &sitemaps::SITEMAP_NOT_ABSOLUTE,
    &groups::GROUPS_JOINED,
    &access::GROUP_DROPS_WILDCARD_RULES,
    &access::BLOCKS_EVERYTHING,
    &assets::BLOCKS_CSS_JS,
    &names::RETIRED_CRAWLER,
    &names::HEADER_AS_NAME,
    &names::MISSPELT_CRAWLER,
    &sitemaps::LOCAL_SITEMAP,
    &sitemaps::BLOCKS_SITEMAP,
    &dead::OVERRIDDEN_RULE,
    &keys::LENIENT_SYNTAX,
    &groups::AGENT_NAME_CUT,
    &paths::SPACE_IN_PATH,
    &paths::REGEX_SYNTAX,
    &paths::COMMENT_IN_PATH,
    &paths::HTML_ESCAPE_IN_PATH,
    &keys::INVALID_VALUE,
    &text::INVALID_UTF8,
    &text::INVISIBLE_CHARACTER,
    &keys::UNSUPPORTED_DIRECTIVE,
    &keys::UNKNOWN_DIRECTIVE,
    &file::WRONG_CONTENT_TYPE,
    &super::ignore::UNKNOWN_IGNORE,
    &paths::EMPTY_DISALLOW,
    &dead::REDUNDANT_RULE,
    &keys::NON_STANDARD_DIRECTIVE,
    &sitemaps::DUPLICATE_SITEMAP,
    &file::NO_RULES,
];

/// Text from the file, short enough for a message.
fn quoted(bytes: &[u8]) -> String {
    let visible = |c| {
        if is_invisible(c) {
            c.escape_unicode().to_string()
        } else {
            c.to_string()
        }
    };
    format!(
        "\"{}\"",
        excerpt(&String::from_utf8_lossy(bytes))
            .chars()
            .map(visible)
            .collect::<String>()
    )
}

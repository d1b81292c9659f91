//! Rules that keep a page's stylesheets and scripts from the crawlers that render it.

use std::collections::BTreeMap;

use super::access::disallows;
use super::quoted;
use crate::analysis::lint::Severity::Warning;
use crate::analysis::lint::{Detector, Example, Hit, Lint, Subject};
use crate::model::crawlers::MAJOR_CRAWLERS;
use crate::model::robots::Pattern;
use crate::model::urls::Target;

/// Parts of the paths of tracking, consent and paywall scripts, which a page renders without.
const NOT_FOR_RENDERING: &str = "track analytic pixel /wpm/ gtm gtag beacon statist matomo piwik metrics omniture \
    s_code tealium utag adserv /ads consent cookie cmp sourcepoint paywall piano tinypass worker sw.js captcha";

pub const BLOCKS_CSS_JS: Lint = Lint {
    code: "blocks-css-js",
    severity: Warning,
    summary: "a rule that keeps stylesheets or scripts from Googlebot or Bingbot",
    explanation: "These crawlers render a page as a browser does. Without its stylesheets and scripts they \
                  may miss its content, or judge it unfit for phones.",
    fix: "delete the rule, or allow the files that pages need",
    detector: Detector::Thorough(blocks_css_js),
};

/// Folders of stylesheets or scripts, and a file that each might hold. `/scripts` is left out,
/// as it more often holds programs for the server.
const ASSET_FOLDERS: [(&str, &str); 14] = [
    ("css", "site.css"),
    ("styles", "site.css"),
    ("stylesheets", "site.css"),
    ("js", "app.js"),
    ("javascript", "app.js"),
    ("javascripts", "app.js"),
    ("_next", "static/app.js"),
    ("_next/static", "app.js"),
    ("_nuxt", "app.js"),
    ("wp-includes", "js/app.js"),
    ("wp-content", "themes/site/style.css"),
    ("wp-content/themes", "site/style.css"),
    ("wp-content/plugins", "site/app.js"),
    ("_astro", "app.js"),
];

fn blocks_css_js(subject: &Subject) -> Vec<Hit> {
    let mut examples = BTreeMap::new();
    for name in MAJOR_CRAWLERS {
        subject.search(|budget| {
            let searchable = subject.searchable(&subject.crawler(name), budget)?;
            for (rank, entry) in disallows(&searchable) {
                let Some(asset) = asset_path(&entry.pattern) else {
                    continue;
                };
                if searchable.winner(
                    &searchable
                        .rules()
                        .dialect()
                        .normalise_path(asset.path().as_bytes()),
                    budget,
                )? == Some(rank)
                {
                    let example = || Example::new(asset.path().to_owned(), name, &searchable);
                    examples.entry(entry.rule.line).or_insert_with(example);
                }
            }
            Ok(())
        });
    }
    let hit = |(line, example): (u32, Example)| {
        let kind = if example.path.to_ascii_lowercase().contains(".css") {
            "stylesheets"
        } else {
            "scripts"
        };
        let message = format!(
            "this rule keeps {kind} such as {} from {}",
            quoted(example.path.as_bytes()),
            example.agent
        );
        Hit::new(line, message).showing(example)
    };
    examples.into_iter().map(hit).collect()
}

/// A stylesheet or script that a pattern seems aimed at.
fn asset_path(pattern: &Pattern) -> Option<Target> {
    let text = str::from_utf8(pattern.text()).ok()?.trim_end_matches('*');
    let lower = text.to_ascii_lowercase();
    if NOT_FOR_RENDERING
        .split(' ')
        .any(|part| lower.contains(part))
    {
        return None;
    }
    let is_folder = |name: &str| {
        lower
            .trim_end_matches('/')
            .strip_suffix(name)
            .is_some_and(|above| above.ends_with('/'))
    };
    let path = if [".css", ".js"]
        .iter()
        .any(|ending| lower.trim_end_matches('?').ends_with(ending))
    {
        text.to_owned()
    } else {
        let (_, file) = ASSET_FOLDERS.iter().find(|(name, _)| is_folder(name))?;
        format!("{}/{file}", text.trim_end_matches('/'))
    };
    let lead = if path.starts_with('/') { "" } else { "/" };
    Target::parse(&format!("{lead}{}", path.replace('*', "x"))).ok()
}

//! The real URLs that flip, ranked by the rule that flips them.

use super::review::{Quote, why};
use crate::analysis::diff::{RuleFlips, UrlScan};
use crate::analysis::logs::{LogFlip, LogFlips};
use crate::cli::render::layout::{count, number, some_of};
use crate::model::robots::Verdict;

const RULES: usize = 5;
const EXAMPLES: usize = 2;

pub struct RankedRule {
    pub urls: usize,
    pub verdict: Verdict,
    pub why: String,
    pub examples: Vec<String>,
}

pub struct Traffic {
    pub headline: String,
    pub rules: Vec<RankedRule>,
    pub remarks: Vec<String>,
}

impl Traffic {
    /// Reads the lists to their end.
    pub fn of_urls(scan: &UrlScan, quote: Quote, shows_all: bool) -> Self {
        let worded = |rule: RuleFlips| RankedRule {
            urls: rule.urls,
            verdict: rule.flip.cause().verdict,
            why: why(rule.flip.old, rule.flip.new, quote),
            examples: rule.examples.iter().map(|url| quote(url)).collect(),
        };
        let rules = scan.by_rule(if shows_all { usize::MAX } else { EXAMPLES });
        let total = scan.count();
        let headline = format!(
            "{} of {} would get another verdict",
            number(total.flipped),
            count(total.checked, "URL")
        );
        let mut traffic =
            Self::ranked(headline, rules.into_iter().map(worded).collect(), shows_all);
        let (urls, origins) = (
            total.left_out.iter().map(|(_, urls)| urls).sum(),
            total
                .left_out
                .iter()
                .map(|(origin, _)| quote(origin.as_str())),
        );
        traffic.remarks.extend((urls > 0).then(|| {
            format!(
                "left out {} with another robots.txt: {}",
                count(urls, "URL"),
                some_of(origins, 5)
            )
        }));
        traffic
    }

    pub fn of_logs(logs: &LogFlips, quote: Quote, shows_all: bool) -> Self {
        let rules = logs.flips.iter().map(
            |LogFlip {
                 agent,
                 verdict,
                 is_by_removal,
                 count,
             }| {
                let why = if *is_by_removal {
                    why(Some(&count.rule), None, quote)
                } else {
                    why(None, Some(&count.rule), quote)
                };
                RankedRule {
                    urls: count.requests,
                    verdict: *verdict,
                    why: format!("for {}, {why}", quote(agent)),
                    examples: vec![quote(&count.example())],
                }
            },
        );
        let headline = format!(
            "{} of {} would get another verdict",
            number(logs.flipped()),
            count(logs.checked, "crawler request")
        );
        let mut traffic = Self::ranked(headline, rules.collect(), shows_all);
        traffic.remarks.extend(
            crate::cli::render::logs::text::other_lines(&logs.counts)
                .map(|lines| format!("lines: {lines}")),
        );
        traffic
    }

    fn ranked(headline: String, mut rules: Vec<RankedRule>, shows_all: bool) -> Self {
        let hidden = rules.split_off(if shows_all {
            rules.len()
        } else {
            RULES.min(rules.len())
        });
        let flips = number(hidden.iter().map(|rule| rule.urls).sum());
        let more = (!hidden.is_empty()).then(|| {
            format!(
                "and {flips} by {}; --all shows them",
                count(hidden.len(), "other rule")
            )
        });
        Self {
            headline,
            rules,
            remarks: Vec::from_iter(more),
        }
    }
}

//! Explains why RFC 9309 and Google's parser give different verdicts.

use super::{Check, Decision};
use crate::model::robots::{Dialect, Directive, Robots, Rule};

/// The message of the `dialects-differ` note, if they do.
pub(super) fn disagreement(ours: &Check, decision: Decision, robots: &Robots) -> Option<String> {
    let crawler = ours.crawler.in_dialect(ours.crawler.dialect().other());
    let theirs = Check::new(ours.target, &crawler, ours.retrieval);
    let other = theirs.decision();
    if other.verdict == decision.verdict {
        return None;
    }
    let one_sided = (decision
        .rule
        .filter(|rule| !theirs.is_matched_by(rule.line)))
    .or(other.rule.filter(|rule| !ours.is_matched_by(rule.line)));
    let why = match one_sided {
        Some(rule) => read_differently(robots, rule.line)
            .or_else(|| grouped_differently(robots, rule, [ours, &theirs]))
            .unwrap_or_else(|| escaped_differently(rule)),
        None => "the two count the length of an escaped character differently".to_owned(),
    };
    let by = other
        .line
        .map(|line| format!(" by line {line}"))
        .unwrap_or_default();
    Some(format!(
        "Under {}, this path would be {}{by}: {why}.",
        crawler.dialect(),
        other.verdict
    ))
}

fn read_differently(robots: &Robots, number: u32) -> Option<String> {
    let line = robots.lines().nth(number as usize - 1)?;
    let [rfc, google] = Dialect::ALL.map(|dialect| {
        line.record(dialect)
            .map(|record| (record.key, record.value))
    });
    if rfc.map(|(key, _)| key) != google.map(|(key, _)| key) {
        Some(format!(
            "only Google accepts the way that line {number} is written"
        ))
    } else {
        (rfc != google)
            .then(|| format!("Google cuts line {number} short, at a NUL or for its length"))
    }
}

fn grouped_differently(robots: &Robots, rule: &Rule, checks: [&Check; 2]) -> Option<String> {
    if checks.iter().all(|check| {
        check
            .selection()
            .is_some_and(|selection| selection.covers(rule.line))
    }) {
        return None;
    }
    let [ours, theirs] = checks.map(|check| {
        check
            .selection()
            .map(|selection| selection.first_agent().line)
    });
    let is_named = |check: &Check| {
        check
            .selection()
            .is_some_and(|selection| selection.is_by_name())
    };
    let agent_line = if is_named(checks[1]) && !is_named(checks[0]) {
        theirs
    } else {
        ours.or(theirs)
    }?;
    Some(if ours == theirs {
        format!(
            "a misspelt line that only Google accepts puts line {} in another group",
            rule.line
        )
    } else {
        read_differently(robots, agent_line).unwrap_or_else(|| {
            format!(
                "Google cuts the name on line {agent_line} at the first character that is no letter, - or _"
            )
        })
    })
}

fn escaped_differently(rule: &Rule) -> String {
    let (line, pattern) = (rule.line, String::from_utf8_lossy(&rule.pattern));
    if rule.directive == Directive::Allow && pattern.contains("/index.htm") {
        format!("only Google takes the index page on line {line} to allow its folder too")
    } else if pattern.contains(' ') {
        format!("Google never matches the raw space on line {line}; write %20")
    } else {
        format!(
            "Google compares line {line} as written, while the RFC equates some characters with their % escapes"
        )
    }
}

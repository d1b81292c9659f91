//! Whose access to what changes between two files.

mod classes;
mod flips;
mod gravity;
mod records;

use std::collections::{HashMap, HashSet};

use serde::Serialize;

pub use flips::{Flip, FlipCause, RuleFlips, UrlScan};
pub use gravity::{Gravity, Reach};
pub use records::{RecordChange, changed as changed_records};

use self::classes::Class;
use crate::analysis::access::SiteAccess;
use crate::model::crawlers::{Crawler, KnownCrawler};
use crate::model::robots::{Dialect, Robots, Rule, Token, Verdict};
use crate::model::witness::{self, Budget, Exhausted, Proof, SearchableRules};

/// The price of naming one crawler beside one change, which bounds the size of the output.
const COST_OF_A_NAME: usize = 20;
/// Whether a site is now wholly open or closed may take one part in so many of the budget.
const SHARE_FOR_SITE: usize = 8;

/// One file's answer for a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Side {
    pub verdict: Verdict,
    pub rule: Option<Rule>,
}

impl Side {
    pub fn of(rule: Option<&Rule>) -> Self {
        Self {
            verdict: Verdict::of(rule),
            rule: rule.cloned(),
        }
    }

    pub fn line(&self) -> Option<u32> {
        self.rule.as_ref().map(|rule| rule.line)
    }
}

/// An example of the paths that one pair of lines decides differently.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub path: String,
    pub old: Side,
    pub new: Side,
}

/// Crawlers that change alike.
#[derive(Debug)]
pub struct Audience {
    pub agents: Vec<String>,
    pub changes: Vec<Change>,
    /// Whether the search stopped early, so that there may be more.
    pub is_partial: bool,
    /// The access that they have now, if the change opens or closes the whole site.
    pub whole_site: Option<Verdict>,
}

#[derive(Debug, Default)]
pub struct Diff {
    pub audiences: Vec<Audience>,
    /// Crawlers for which neither a change nor a proof was found.
    pub undecided: Vec<String>,
    pub sitemaps: Sitemaps,
    pub records: Vec<RecordChange>,
    /// If every crawler was compared, their names, less those that skip the `*` group and have none of their own.
    pub everyone: Option<Vec<String>>,
}

#[derive(Debug, Default, Serialize)]
pub struct Sitemaps {
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

/// `*`, every known crawler, and every name in either file.
pub fn everyone(files: [&Robots; 2], dialect: Option<Dialect>) -> Vec<Crawler> {
    let groups = files
        .into_iter()
        .flat_map(|robots| robots.groups(dialect.unwrap_or(Dialect::Rfc)).all());
    let in_files = groups
        .flat_map(|group| &group.agents)
        .map(|agent| &*agent.name)
        .filter(|name| !name.is_empty());
    let names = std::iter::once("*")
        .chain(KnownCrawler::names().map(|name| name as &str))
        .chain(in_files);
    let mut seen = HashSet::new();
    names
        .filter(|name| seen.insert(Token::new(name)))
        .map(|name| Crawler::as_written(name, dialect))
        .collect()
}

impl Diff {
    pub fn new(files: [&Robots; 2], crawlers: &[Crawler], budget: &mut Budget) -> Self {
        let mut alike = HashMap::<ClassChanges, Vec<usize>>::new();
        let mut undecided = Vec::new();
        let classes = classes::changed(files, crawlers);
        for (turn, class) in classes.iter().enumerate() {
            match budget.share((classes.len() - turn).min(2), |budget| {
                changes(class, budget)
            }) {
                Ok(found) if found.changes.is_empty() && !found.is_partial => {}
                Ok(found) if !found.changes.is_empty() => {
                    alike.entry(found).or_default().extend(&class.members)
                }
                _ => undecided.extend(&class.members),
            }
        }
        let mut alike: Vec<_> = alike.into_iter().collect();
        alike.sort_by_key(|(_, members)| members[0]);
        let audiences = alike.into_iter().map(
            |(
                ClassChanges {
                    changes,
                    is_partial,
                    whole_site,
                },
                members,
            )| Audience {
                agents: names(crawlers, members),
                changes,
                is_partial,
                whole_site,
            },
        );
        let [old, new] = files.map(Robots::sitemaps);
        Self {
            audiences: audiences.collect(),
            records: records::changed(files, crawlers),
            everyone: None,
            undecided: names(crawlers, undecided),
            sitemaps: Sitemaps {
                added: missing_from(&old, &new),
                removed: missing_from(&new, &old),
            },
        }
    }

    /// For everyone, within the standard budget.
    pub fn of_all(files: [&Robots; 2], dialect: Option<Dialect>) -> Self {
        Self::for_everyone(files, &everyone(files, dialect), &mut Budget::standard())
    }

    /// For the `crawlers` that [`everyone`] gives.
    pub fn for_everyone(files: [&Robots; 2], crawlers: &[Crawler], budget: &mut Budget) -> Self {
        let is_addressed = |crawler: &&Crawler| {
            crawler.tokens().contains(&Token::wildcard())
                || files.iter().any(|robots| crawler.select(robots).is_some())
        };
        let everyone = crawlers
            .iter()
            .filter(is_addressed)
            .map(|crawler| crawler.name().to_owned());
        Self {
            everyone: Some(everyone.collect()),
            ..Self::new(files, crawlers, budget)
        }
    }

    /// Whether no verdict changes.
    pub fn equivalence(&self) -> Proof {
        match (&self.audiences[..], &self.undecided[..]) {
            ([], []) => Proof::Proven,
            ([], _) => Proof::Undecided,
            _ => Proof::Refuted,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct ClassChanges {
    /// Those that block come first.
    changes: Vec<Change>,
    is_partial: bool,
    whole_site: Option<Verdict>,
}

fn changes(class: &Class, budget: &mut Budget) -> Result<ClassChanges, Exhausted> {
    let [old, new] = class
        .selections
        .map(|selection| SearchableRules::new(selection, class.dialect, budget));
    let (old, new) = (old?, new?);
    let site = budget.share(SHARE_FOR_SITE, |budget| SiteAccess::under(&new, budget));
    let found = witness::differences(&old, &new, &[], budget);
    let (mut changes, mut is_partial) = (Vec::new(), found.is_partial);
    for path in found.paths {
        if budget.spend(COST_OF_A_NAME * class.members.len()).is_err() && !changes.is_empty() {
            is_partial = true;
            break;
        }
        changes.push(Change {
            old: Side::of(old.rules().decide(&path)),
            new: Side::of(new.rules().decide(&path)),
            path,
        });
    }
    changes.sort_by_key(|change| {
        (
            change.old.verdict,
            change.new.line(),
            change.old.line(),
            change.path.len(),
        )
    });
    changes.dedup_by_key(|change| (change.new.line(), change.old.line()));
    let whole_site = match site {
        SiteAccess::Blocked => Some(Verdict::Blocked),
        SiteAccess::Open => Some(Verdict::Allowed),
        _ => None,
    };
    Ok(ClassChanges {
        changes,
        is_partial,
        whole_site,
    })
}

fn names(crawlers: &[Crawler], mut members: Vec<usize>) -> Vec<String> {
    members.sort_unstable();
    members
        .into_iter()
        .map(|member| crawlers[member].name().to_owned())
        .collect()
}

fn missing_from(these: &[String], those: &[String]) -> Vec<String> {
    let these: HashSet<_> = these.iter().collect();
    those
        .iter()
        .filter(|url| !these.contains(url))
        .cloned()
        .collect()
}

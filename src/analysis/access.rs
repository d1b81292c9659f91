//! How much of a whole site a crawler may fetch, by proof.

use std::collections::HashMap;

use serde::{Serialize, Serializer};

use crate::model::crawlers::Crawler;
use crate::model::robots::{Dialect, Directive, Pattern, Robots, Selection, Verdict};
use crate::model::witness::{self, Budget, SearchableRules, Witness};

/// One set of rules may spend one part in so many of what is left.
const SHARES: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SiteAccess {
    Open,
    /// With a path of each kind.
    PartlyBlocked {
        allowed: String,
        blocked: String,
    },
    Blocked,
    /// The file is unreadable, or the search ran out.
    Unknown,
}

impl SiteAccess {
    pub fn of(selection: Option<Selection>, dialect: Dialect, budget: &mut Budget) -> Self {
        let mut rules = selection.iter().flat_map(|own| own.rules());
        if !rules.any(|rule| rule.directive == Directive::Disallow) {
            return Self::Open;
        }
        SearchableRules::new(selection, dialect, budget)
            .map_or(Self::Unknown, |rules| Self::under(&rules, budget))
    }

    pub fn under(rules: &SearchableRules, budget: &mut Budget) -> Self {
        let every_path = Pattern::normalised("/", false);
        let mut other_than = |verdict| {
            budget.share(SHARES, |budget| {
                witness::counter_example(rules, &every_path, &[], verdict, budget)
            })
        };
        match (other_than(Verdict::Blocked), other_than(Verdict::Allowed)) {
            (_, Witness::None) => Self::Open,
            (Witness::None, _) => Self::Blocked,
            (Witness::Found(allowed), Witness::Found(blocked)) => {
                Self::PartlyBlocked { allowed, blocked }
            }
            _ => Self::Unknown,
        }
    }

    /// Each crawler's. Those that follow the same groups share one search.
    pub fn of_each(
        robots: Option<&Robots>,
        crawlers: &[Crawler],
        budget: &mut Budget,
    ) -> Vec<Self> {
        let Some(robots) = robots else {
            return vec![Self::Unknown; crawlers.len()];
        };
        let mut known = HashMap::new();
        let access = |crawler: &Crawler| {
            let selection = crawler.select(robots);
            let search = || Self::of(selection, crawler.dialect(), budget);
            known
                .entry(selection.map(|selection| selection.key()))
                .or_insert_with(search)
                .clone()
        };
        crawlers.iter().map(access).collect()
    }

    /// The `site` of the JSON output.
    pub fn code(&self) -> Option<&'static str> {
        match self {
            Self::Open => Some("open"),
            Self::PartlyBlocked { .. } => Some("partly-blocked"),
            Self::Blocked => Some("blocked"),
            Self::Unknown => None,
        }
    }
}

impl Serialize for SiteAccess {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.code().serialize(serializer)
    }
}

//! The access that every report shows, so that a closed site never looks fine.

use serde::Serialize;

use crate::analysis::access::SiteAccess;
use crate::io::source::Retrieval;
use crate::model::crawlers::{Crawler, KnownCrawler, MAJOR_CRAWLERS};
use crate::model::robots::Dialect;
use crate::model::witness::Budget;

#[derive(Debug, Serialize)]
pub struct Standing {
    pub googlebot: SiteAccess,
    pub bingbot: SiteAccess,
    pub ai_training: Share,
}

/// How many crawlers of a set are blocked everywhere.
#[derive(Debug, Serialize)]
pub struct Share {
    /// None if the file is unreadable.
    pub blocked: Option<usize>,
    pub of: usize,
}

impl Standing {
    pub fn of(retrieval: &Retrieval, dialect: Option<Dialect>) -> Self {
        let training = KnownCrawler::all()
            .filter(|known| known.is_in("ai-training"))
            .map(|known| known.name);
        let crawlers: Vec<_> = MAJOR_CRAWLERS
            .into_iter()
            .chain(training)
            .map(|name| Crawler::named(name, dialect))
            .collect();
        let robots = retrieval.certain_rules().ok();
        let all = SiteAccess::of_each(robots, &crawlers, &mut Budget::standard());
        let training = &all[MAJOR_CRAWLERS.len()..];
        let blocked = robots.map(|_| {
            training
                .iter()
                .filter(|access| **access == SiteAccess::Blocked)
                .count()
        });
        Self {
            googlebot: all[0].clone(),
            bingbot: all[1].clone(),
            ai_training: Share {
                blocked,
                of: training.len(),
            },
        }
    }

    /// The search crawlers that are blocked everywhere.
    pub fn closed_to(&self) -> Vec<&'static str> {
        let each = MAJOR_CRAWLERS
            .into_iter()
            .zip([&self.googlebot, &self.bingbot]);
        each.filter(|(_, access)| **access == SiteAccess::Blocked)
            .map(|(name, _)| name)
            .collect()
    }
}

//! Many crawlers' access to one page, and to the whole site.

use std::collections::HashMap;
use std::rc::Rc;

use super::{OwnedDecision, PackedRules};
use crate::analysis::access::SiteAccess;
use crate::io::source::Retrieval;
use crate::model::crawlers::Crawler;
use crate::model::robots::{Selection, Usage};
use crate::model::urls::Target;
use crate::model::witness::Budget;

pub struct Survey<'a> {
    pub target: &'a Target,
    pub retrieval: &'a Retrieval,
    pub answers: Vec<CrawlerAnswer<'a>>,
}

pub struct CrawlerAnswer<'a> {
    pub crawler: &'a Crawler,
    /// The groups that it follows.
    pub selection: Option<Selection<'a>>,
    pub decision: OwnedDecision,
    pub site: SiteAccess,
    pub usage: Rc<Usage>,
}

impl<'a> Survey<'a> {
    pub fn new(target: &'a Target, crawlers: &'a [Crawler], retrieval: &'a Retrieval) -> Self {
        let decisions =
            PackedRules::new(retrieval.rules(), crawlers).decide(target.path().as_bytes());
        let sites = SiteAccess::of_each(
            retrieval.certain_rules().ok(),
            crawlers,
            &mut Budget::standard(),
        );
        let (robots, mut usages) = (retrieval.rules().ok(), HashMap::new());
        let answer = |((crawler, decision), site): ((&'a Crawler, OwnedDecision), _)| {
            let selection = robots.and_then(|robots| crawler.select(robots));
            let usage = || Rc::new(crawler.usage(robots, target.path(), decision.verdict));
            let usage = Rc::clone(
                usages
                    .entry(selection.map(|selection| selection.key()))
                    .or_insert_with(usage),
            );
            CrawlerAnswer {
                crawler,
                selection,
                decision,
                site,
                usage,
            }
        };
        Self {
            target,
            retrieval,
            answers: crawlers
                .iter()
                .zip(decisions)
                .zip(sites)
                .map(answer)
                .collect(),
        }
    }
}

//! The rules of one file, for crawlers that turn up one by one.

use std::sync::Mutex;

use crate::io::sync::lock;
use crate::model::crawlers::Crawler;
use crate::model::robots::{CrawlerRules, Robots, SharedSets};

/// A file, with the rule sets that crawlers have needed so far.
pub(super) struct SharedFile {
    robots: Robots,
    sets: Mutex<SharedSets>,
}

impl SharedFile {
    pub fn new(robots: &Robots) -> Self {
        Self {
            robots: Robots::new(&robots.text()[..]),
            sets: Mutex::default(),
        }
    }

    pub fn rules_for(&self, crawler: &Crawler) -> CrawlerRules {
        lock(&self.sets).rules_for(crawler.select(&self.robots), crawler.dialect())
    }
}

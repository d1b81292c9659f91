//! Which real URLs get another verdict.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{Side, classes};
use crate::crawlers::Crawler;
use crate::robots::{Robots, RuleSet, Verdict};
use crate::target::Page;

/// All the rule sets are in memory at once, so their rules are limited in all.
const MOST_RULES: usize = 500_000;

/// A URL whose verdict changes alike for some crawlers.
#[derive(Debug, Serialize)]
pub struct Flip<'a> {
    pub url: String,
    pub agents: Vec<&'a str>,
    pub old: Side,
    pub new: Side,
}

/// The old and new rules of each class of crawlers whose rules differ.
pub struct Flips<'a>(Vec<([RuleSet; 2], Vec<&'a str>)>);

impl<'a> Flips<'a> {
    pub fn new(files: [&Robots; 2], crawlers: &'a [Crawler]) -> Result<Self> {
        let classes = classes::changed(files, crawlers);
        let selections = classes.iter().flat_map(|class| class.selections).flatten();
        let mut total = 0;
        for selection in selections {
            total += selection.rule_count();
            ensure!(
                total <= MOST_RULES,
                "--urls would hold over {MOST_RULES} rules for these crawlers; name fewer with --agent"
            );
        }
        let prepare = |class: classes::Class| {
            let rules = class.selections.map(|selection| RuleSet::of(selection, class.dialect));
            (rules, class.members.iter().map(|&member| crawlers[member].name()).collect())
        };
        Ok(Self(classes.into_iter().map(prepare).collect()))
    }

    pub fn of(&self, page: Page) -> Vec<Flip<'a>> {
        let mut flips = Vec::<Flip>::new();
        for ([old, new], agents) in &self.0 {
            let path = if page.is_spelt { page.path.into() } else { old.dialect().spell_path(page.path) };
            let [old, new] = [old, new].map(|rules| rules.ruling(&path).map(|ruling| ruling.rule));
            if Verdict::of(old) == Verdict::of(new) {
                continue;
            }
            let (old, new, url) =
                (Side::of(old), Side::of(new), String::from_utf8_lossy(&page.shown.concat()).into_owned());
            match flips.iter_mut().find(|flip| flip.old == old && flip.new == new) {
                Some(alike) => alike.agents.extend(agents),
                None => flips.push(Flip { url, agents: agents.clone(), old, new }),
            }
        }
        flips
    }
}

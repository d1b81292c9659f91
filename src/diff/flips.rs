//! Which real URLs get another verdict.

use std::io;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{Side, classes};
use crate::crawlers::Crawler;
use crate::exit::Exit;
use crate::limits::FLIP_RULES;
use crate::lists::{Chunk, NO_URL, Problem};
use crate::robots::{Robots, RuleSet, Verdict};
use crate::target::{Page, Resolver};

/// What came of a list.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlipCount {
    pub checked: usize,
    pub flipped: usize,
    /// The least exit code that the list's problems call for.
    pub exit: Exit,
}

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
                total <= FLIP_RULES,
                "--urls would hold over {FLIP_RULES} rules for these crawlers; name fewer with --agent"
            );
        }
        let prepare = |class: classes::Class| {
            let rules = class.selections.map(|selection| RuleSet::of(selection, class.dialect));
            (rules, class.members.iter().map(|&member| crawlers[member].name()).collect())
        };
        Ok(Self(classes.into_iter().map(prepare).collect()))
    }

    /// Hands over each flip and each problem of a list as it is met, so that none need be kept.
    pub fn scan(
        &self,
        chunks: impl IntoIterator<Item = Chunk>,
        mut on_flip: impl FnMut(&Flip) -> io::Result<()>,
        on_problem: impl Fn(&Problem),
    ) -> io::Result<FlipCount> {
        let (mut resolver, mut count) = (Resolver::new(()), FlipCount::default());
        let report = |problem: &Problem, count: &mut FlipCount| {
            count.exit = count.exit.max(problem.exit);
            on_problem(problem);
        };
        for chunk in chunks {
            for item in chunk.items() {
                match resolver.resolve(item.url).map(|(page, ())| self.of(page)) {
                    Ok(flips) => {
                        count.checked += 1;
                        count.flipped += usize::from(!flips.is_empty());
                        flips.iter().try_for_each(&mut on_flip)?;
                    }
                    Err(error) => report(&Problem::bad_row(&chunk.list, item, &error), &mut count),
                }
            }
            chunk.problems.iter().for_each(|problem| report(problem, &mut count));
        }
        if count.checked == 0 && count.exit == Exit::Pass {
            report(&Problem { exit: Exit::Misuse, message: NO_URL.to_owned() }, &mut count);
        }
        Ok(count)
    }

    fn of(&self, page: Page) -> Vec<Flip<'a>> {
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

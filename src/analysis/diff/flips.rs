//! Which real URLs get another verdict.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::mpsc::Receiver;

use super::classes;
use crate::io::lists::{Chunk, Item, List, ListContext, Problem};
use crate::model::crawlers::Crawler;
use crate::model::robots::{
    CrawlerRules, Dialect, KnownRanks, Robots, Rule, Ruling, SharedSets, Verdict,
};
use crate::model::urls::{Locator, Origin, ResolvedUrl, Resolver, Target, UrlError};

/// What came of the lists.
#[derive(Clone, Debug, Default)]
pub struct FlipCount {
    pub checked: usize,
    pub flipped: usize,
    /// Other sites in the lists, each with its number of URLs, the most first.
    pub left_out: Vec<(Origin, usize)>,
}

/// The rules that decide a URL whose verdict changes, before and after.
#[derive(Clone, Copy, Debug)]
pub struct Flip<'a> {
    pub old: Option<&'a Rule>,
    pub new: Option<&'a Rule>,
}

/// Equal for the flips that one rule accounts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FlipCause {
    /// The new one.
    pub verdict: Verdict,
    /// Whether the rule is the old file's, as none of the new one matches.
    pub is_by_removal: bool,
    line: u32,
}

impl<'a> Flip<'a> {
    /// None if the verdict stays.
    #[inline]
    pub fn between(rulings: [Option<Ruling<'a>>; 2]) -> Option<Self> {
        let [old, new] = rulings.map(|ruling| ruling.map(|ruling| ruling.rule));
        (Verdict::of(old) != Verdict::of(new)).then_some(Self { old, new })
    }

    /// The rule that decides now, or else the one that is gone.
    pub fn rule(&self) -> &'a Rule {
        self.new.or(self.old).expect("a rule blocks on one side")
    }

    pub fn cause(&self) -> FlipCause {
        FlipCause {
            verdict: Verdict::of(self.new),
            is_by_removal: self.new.is_none(),
            line: self.rule().line,
        }
    }
}

/// The URLs that one rule flips, for any crawler.
pub struct RuleFlips<'a> {
    pub flip: Flip<'a>,
    pub urls: usize,
    pub examples: Vec<String>,
}

/// A row of a list whose verdict changes.
pub struct FlippedUrl<'row, 'a> {
    pub list: &'row List,
    pub item: Item<'row>,
    pub url: ResolvedUrl<'row>,
    /// Each with the crawlers that it is for.
    pub flips: &'row [(Flip<'a>, &'a [&'a str])],
}

/// Lists that are about to be held to two files.
pub struct UrlScan<'a> {
    /// The distinct rules that crawlers follow, each with its file: 0 for the old, 1 for the new.
    rules: Vec<(usize, CrawlerRules)>,
    /// For each class of crawlers whose rules differ, the indexes of its old and new rules.
    classes: Vec<([usize; 2], Vec<&'a str>)>,
    chunks: Receiver<Chunk>,
    /// The origins that the files stand for. With none, they stand for any.
    origins: Vec<Origin>,
    on_problem: &'a dyn Fn(&Problem),
    left_out: RefCell<BTreeMap<Origin, Rc<Cell<usize>>>>,
    checked: Cell<usize>,
    flipped: Cell<usize>,
}

/// Tells the URLs that the two files stand for from those of other sites.
struct SiteFilter<'a>(&'a UrlScan<'a>, ListContext);

impl Locator for SiteFilter<'_> {
    /// For another site, the count of its URLs.
    type Place = Option<Rc<Cell<usize>>>;

    fn parse(&self, text: &str) -> Result<Target, UrlError> {
        self.1.parse(text)
    }

    fn locate(&self, target: &Target) -> Result<Self::Place, UrlError> {
        let UrlScan {
            origins, left_out, ..
        } = self.0;
        let other = target
            .origin()
            .filter(|origin| !origins.is_empty() && !origins.contains(origin));
        Ok(other.map(|origin| Rc::clone(left_out.borrow_mut().entry(origin).or_default())))
    }
}

impl<'a> UrlScan<'a> {
    pub fn new<'f>(
        files: [&'f Robots; 2],
        crawlers: &'a [Crawler],
        chunks: Receiver<Chunk>,
        origins: Vec<Origin>,
        on_problem: &'a dyn Fn(&Problem),
    ) -> Self {
        let (mut sets, mut rules, mut by_token) =
            (<[SharedSets; 2]>::default(), Vec::new(), HashMap::new());
        let prepare = |class: classes::Class<'f>| {
            let places = [0, 1].map(|side| {
                let selection = class.selections[side];
                *by_token
                    .entry((side, class.dialect, selection.map(|own| own.token())))
                    .or_insert_with(|| {
                        rules.push((side, sets[side].rules_for(selection, class.dialect)));
                        rules.len() - 1
                    })
            });
            (
                places,
                class
                    .members
                    .iter()
                    .map(|&member| crawlers[member].name())
                    .collect(),
            )
        };
        let classes = classes::changed(files, crawlers)
            .into_iter()
            .map(prepare)
            .collect();
        let (left_out, checked, flipped) = Default::default();
        Self {
            rules,
            classes,
            chunks,
            origins,
            on_problem,
            left_out,
            checked,
            flipped,
        }
    }

    /// Hands over each URL that flips as it is met, so that none need be kept.
    pub fn run<'s, E>(
        &'s self,
        mut on_flip: impl FnMut(&FlippedUrl<'_, 's>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut resolver = Resolver::new(SiteFilter(self, ListContext::default()));
        let (mut known, mut rulings, mut flips) =
            (<[KnownRanks; 2]>::default(), Vec::new(), Vec::new());
        for chunk in &self.chunks {
            let (list, context) = (&*chunk.list, ListContext::new(&chunk.list, None));
            if context != resolver.locator().1 {
                resolver = Resolver::new(SiteFilter(self, context));
            }
            for item in chunk.items() {
                match resolver.resolve(item.url) {
                    Ok((_, Some(urls))) => urls.update(|urls| urls + 1),
                    Ok((url, None)) => {
                        self.checked.update(|checked| checked + 1);
                        flips.clear();
                        known.iter_mut().for_each(KnownRanks::forget);
                        let paths = Dialect::ALL.map(|dialect| url.path_in(dialect));
                        rulings.clear();
                        rulings.extend(self.rules.iter().map(|(side, rules)| {
                            rules.shared_ruling(&paths[rules.dialect() as usize], &mut known[*side])
                        }));
                        flips.extend(self.classes.iter().filter_map(|(places, agents)| {
                            Some((
                                Flip::between(places.map(|place| rulings[place]))?,
                                &agents[..],
                            ))
                        }));
                        if !flips.is_empty() {
                            self.flipped.update(|flipped| flipped + 1);
                            on_flip(&FlippedUrl {
                                list,
                                item,
                                url,
                                flips: &flips,
                            })?;
                        }
                    }
                    Err(error) => (self.on_problem)(&Problem::bad_row(list, item, error)),
                }
            }
            chunk.problems.iter().for_each(self.on_problem);
        }
        Ok(())
    }

    /// Reads the lists to their end. The rule that flips the most comes first.
    pub fn by_rule(&self, most_examples: usize) -> Vec<RuleFlips<'_>> {
        let mut by_cause = HashMap::new();
        let Ok(()) = self.run(|flipped| {
            let turn = self.flipped.get();
            for &(flip, _) in flipped.flips {
                let fresh = || {
                    (
                        0,
                        RuleFlips {
                            flip,
                            urls: 0,
                            examples: Vec::new(),
                        },
                    )
                };
                let (last_turn, rule) = by_cause.entry(flip.cause()).or_insert_with(fresh);
                if std::mem::replace(last_turn, turn) != turn {
                    rule.urls += 1;
                    if rule.examples.len() < most_examples {
                        rule.examples
                            .push(String::from_utf8_lossy(&flipped.url.shown.concat()).into());
                    }
                }
            }
            Ok::<_, Infallible>(())
        });
        let mut ranked: Vec<_> = by_cause.into_values().map(|(_, rule)| rule).collect();
        ranked.sort_by_key(|rule| (Reverse(rule.urls), rule.flip.cause()));
        ranked
    }

    /// The counts so far.
    pub fn count(&self) -> FlipCount {
        let mut left_out: Vec<_> = self
            .left_out
            .borrow()
            .iter()
            .map(|(origin, urls)| (origin.clone(), urls.get()))
            .collect();
        left_out.sort_by_key(|&(_, urls)| Reverse(urls));
        FlipCount {
            checked: self.checked.get(),
            flipped: self.flipped.get(),
            left_out,
        }
    }
}

//! The state of one origin's file.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::SignedDuration;

use super::course::InEffect;
use crate::diff::{self, Diff};
use crate::lint::{Findings, Tally};
use crate::robots::{Dialect, Robots};
use crate::source::{Reason, Retrieval};
use crate::store::{Status, Store, StoreError, Version, Which};
use crate::target::{self, Origin, Target};
use crate::witness::Budget;

/// An origin that has had no file for this long is hidden.
const LONG_GONE: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Debug)]
pub struct Row {
    pub origin: Origin,
    pub version: Version,
    /// Why there are no rules, as a code and as a clause.
    pub reason: Option<Reason>,
    pub cause: Option<String>,
    pub lints: Tally,
    pub change: Option<Change>,
    pub in_effect: InEffect,
    /// It is not fetched now, though it once answered.
    pub has_broken: bool,
    /// Equal for files with the same rules. None if the rules are not known.
    pub(super) rules: Option<u64>,
    /// The origins that its redirects and Sitemap lines lead to.
    pub(super) leads: Vec<Origin>,
}

/// What is new since the last run.
#[derive(Debug)]
pub struct Change {
    pub previous: Version,
    /// The last good version, and how access differs from it. None unless both are good.
    pub access: Option<(u32, Diff)>,
}

/// The part of a row that needs no store, and so can be worked out beside the fetch.
pub struct Reading {
    pub retrieval: Retrieval,
    lints: Tally,
}

impl Reading {
    pub fn new(retrieval: Retrieval, dialect: Option<Dialect>) -> Self {
        Self { lints: Findings::of(&retrieval, dialect).tally(), retrieval }
    }
}

impl Row {
    /// `reading` is what `version` holds. `is_new` says that this run recorded it.
    pub(super) fn new(
        store: &Store,
        origin: Origin,
        version: Version,
        Reading { retrieval, lints }: Reading,
        is_new: bool,
        dialect: Option<Dialect>,
    ) -> Result<Self, StoreError> {
        let previous = if is_new { store.version(&origin, Which::Number(version.number - 1))? } else { None };
        let needs_last_good = previous.is_some() || !version.good;
        let last_good =
            if needs_last_good { store.version(&origin, Which::GoodBefore(version.number))? } else { None };
        let last_good =
            last_good.map(|good| Ok((good.number, store.retrieval(&origin, &good)?))).transpose()?;
        let access = || {
            let (number, old) = last_good.as_ref()?;
            let files = [old.for_gate().ok()?, retrieval.for_gate().ok()?];
            Some((*number, Diff::new(files, &diff::everyone(files, dialect), &mut Budget::standard())))
        };
        // While a file is unreadable, the hosts that it led to are still watched.
        let fallback = last_good.as_ref().filter(|_| !version.good).map(|(_, old)| old);
        Ok(Self {
            reason: retrieval.rules().err(),
            cause: retrieval.explanation().map(str::to_owned),
            lints,
            change: previous.map(|previous| Change { previous, access: access() }),
            in_effect: InEffect::infer(store, &origin, &version)?,
            has_broken: version.status == Status::NotFetched
                && store.version(&origin, Which::AnsweredBefore(version.number))?.is_some(),
            rules: retrieval.for_gate().ok().map(fingerprint),
            leads: std::iter::once(&retrieval).chain(fallback).flat_map(leads).collect(),
            origin,
            version,
        })
    }

    pub fn is_long_gone(&self) -> bool {
        let Version { first_seen, last_seen, http_status, .. } = self.version;
        matches!(http_status, Some(404 | 410)) && last_seen.duration_since(first_seen) >= LONG_GONE
    }
}

fn leads(retrieval: &Retrieval) -> Vec<Origin> {
    let redirects = retrieval.redirects.iter().map(|hop| hop.to.clone());
    let urls = redirects.chain(retrieval.rules().map(Robots::sitemaps).unwrap_or_default());
    let mut origins: Vec<_> = urls
        .filter(|url| target::after_scheme(url).is_some())
        .filter_map(|url| Target::parse(&url).ok()?.origin())
        .collect();
    origins.dedup();
    origins
}

/// Ignores comments, order and sitemaps.
fn fingerprint(robots: &Robots) -> u64 {
    let groups = robots.groups(Dialect::Rfc);
    let of_group: Vec<_> = (groups.all().iter())
        .map(|group| {
            group
                .rules
                .iter()
                .filter(|rule| !rule.pattern.is_empty())
                .map(|rule| (rule.directive, &rule.pattern))
        })
        .map(|rules| Some(rules.collect::<BTreeSet<_>>()).filter(|rules| !rules.is_empty()).map(hash))
        .collect();
    let by_token = groups.selections().into_iter().map(|selection| {
        (
            selection.token(),
            selection.group_indexes().filter_map(|index| of_group[index]).collect::<BTreeSet<_>>(),
        )
    });
    // A `*` group without rules is as good as none.
    hash(
        by_token
            .filter(|(token, groups)| !(token.is_wildcard() && groups.is_empty()))
            .collect::<BTreeMap<_, _>>(),
    )
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

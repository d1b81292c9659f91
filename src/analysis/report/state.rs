//! The state of one origin's file.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::SignedDuration;

use super::outage::InEffect;
use super::{ReportOptions, Standing, VersionChange};
use crate::analysis::lint::{Findings, Tally};
use crate::io::http::Supplier;
use crate::io::source::{Explanation, NoRules, Retrieval};
use crate::io::store::LastTold;
use crate::io::store::{Status, Store, StoreError, Version, VersionQuery};
use crate::model::robots::{Dialect, Robots};
use crate::model::urls::{self, Origin, Target};

/// An origin that has had no file for this long is hidden.
const LONG_GONE: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Debug)]
pub struct OriginState {
    pub origin: Origin,
    /// The site that it is listed under.
    pub domain: String,
    pub standing: Standing,
    pub(super) told: LastTold,
    pub version: Version,
    /// Why there are no rules, as a code and as a clause.
    pub reason: Option<NoRules>,
    pub cause: Option<Explanation>,
    pub lints: Tally,
    /// The changes that have not been told, oldest first.
    pub changes: Vec<VersionChange>,
    pub in_effect: InEffect,
    /// It is not fetched now, though it once answered.
    pub has_broken: bool,
    /// Equal for files with the same rules. None if the rules are not known.
    pub(super) rules: Option<u64>,
    /// The origins that its redirects and Sitemap lines lead to.
    pub(super) leads: Vec<Origin>,
    pub(super) supplier: Supplier,
}

/// The part of a row that needs no store, and so can be worked out beside the fetch.
pub struct LintedFile {
    pub retrieval: Retrieval,
    lints: Tally,
    standing: Standing,
}

impl LintedFile {
    pub fn new(retrieval: Retrieval, dialect: Option<Dialect>) -> Self {
        Self {
            lints: Findings::of(&retrieval, dialect).tally(),
            standing: Standing::of(&retrieval, dialect),
            retrieval,
        }
    }

    /// About how many bytes it holds, with its parsed rules.
    pub fn memory(&self) -> usize {
        let size = self.retrieval.size();
        size + 20 * size.min(crate::model::limits::ROBOTS_MATCHED)
    }
}

impl OriginState {
    /// The row as of one version, if there is one. `linted` is what that holds, if it is at hand.
    pub(super) fn new(
        store: &Store,
        origin: Origin,
        query: VersionQuery,
        linted: Option<LintedFile>,
        options: ReportOptions,
    ) -> Result<Option<Self>, StoreError> {
        let Some(version) = store.version(&origin, query)? else {
            return Ok(None);
        };
        let version = version.as_of((options.clock)());
        let LintedFile {
            retrieval,
            lints,
            standing,
        } = match linted {
            Some(linted) => linted,
            None => LintedFile::new(store.retrieval(&origin, &version)?, options.dialect),
        };
        let told = store.last_told(&origin, options.channel)?;
        // A first sighting is no change.
        let untold = told.version.max(1) + 1..=version.number;
        let changes = untold.filter_map(|number| {
            VersionChange::new(store, &origin, number, options.dialect).transpose()
        });
        // While a file is unreadable, the hosts that it led to are still watched.
        let last_good = if version.good {
            None
        } else {
            store.version(&origin, VersionQuery::GoodBefore(version.number))?
        };
        let fallback = last_good
            .map(|good| store.retrieval(&origin, &good))
            .transpose()?;
        Ok(Some(Self {
            reason: retrieval.rules().err(),
            cause: retrieval.explanation(),
            lints,
            changes: changes.collect::<Result<_, _>>()?,
            in_effect: InEffect::infer(store, &origin, &version)?,
            has_broken: version.status == Status::NotFetched
                && store
                    .version(&origin, VersionQuery::AnsweredBefore(version.number))?
                    .is_some(),
            rules: retrieval.certain_rules().ok().map(fingerprint),
            leads: std::iter::once(&retrieval)
                .chain(&fallback)
                .flat_map(leads)
                .collect(),
            supplier: retrieval.supplier,
            domain: origin.domain().to_owned(),
            standing,
            told,
            origin,
            version,
        }))
    }

    pub fn has_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn is_down(&self) -> bool {
        self.version.status == Status::NotFetched
    }

    /// Whether a search crawler is blocked everywhere.
    pub fn is_closed(&self) -> bool {
        !self.standing.closed_to().is_empty()
    }

    pub fn is_long_gone(&self) -> bool {
        let Version {
            first_seen,
            last_seen,
            http_status,
            ..
        } = self.version;
        self.changes.is_empty()
            && matches!(http_status, Some(404 | 410))
            && last_seen.duration_since(first_seen) >= LONG_GONE
    }
}

fn leads(retrieval: &Retrieval) -> Vec<Origin> {
    let redirects = retrieval.redirects.iter().map(|hop| hop.to.clone());
    let urls = redirects.chain(retrieval.rules().map(Robots::sitemaps).unwrap_or_default());
    let mut origins: Vec<_> = urls
        .filter(|url| urls::after_scheme(url).is_some())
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
        .map(|rules| {
            Some(rules.collect::<BTreeSet<_>>())
                .filter(|rules| !rules.is_empty())
                .map(hash)
        })
        .collect();
    let by_token = groups.selections().into_iter().map(|selection| {
        (
            selection.token(),
            selection
                .group_indexes()
                .filter_map(|index| of_group[index])
                .collect::<BTreeSet<_>>(),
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

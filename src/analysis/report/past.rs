//! An origin's recent versions, each with its findings and what it changed.

use std::thread;

use jiff::Timestamp;

use super::{OriginState, VersionChange};
use crate::analysis::lint::Findings;
use crate::io::source::Retrieval;
use crate::io::store::{RECENT, Store, StoreError, Version, VersionQuery};
use crate::model::robots::Dialect;

/// The versions that are taken, besides the last good one.
const MOST_VERSIONS: usize = 100;

pub struct RecentVersions {
    /// Newest first.
    pub versions: Vec<Version>,
    /// Recent versions that are left out.
    pub older: usize,
    pub last_good: Option<u32>,
}

pub struct VersionReview<'a> {
    pub retrieval: &'a Retrieval,
    pub findings: Findings<'a>,
    /// None for the first version.
    pub change: Option<&'a VersionChange>,
}

impl OriginState {
    pub fn recent_versions(
        &self,
        store: &Store,
        now: Timestamp,
    ) -> Result<RecentVersions, StoreError> {
        let (origin, latest) = (&self.origin, self.version.number);
        let mut versions = store.versions_since(origin, now - RECENT)?;
        versions.retain(|version| version.number < latest);
        versions.push(self.version.clone());
        versions.reverse();
        let older = versions.drain(MOST_VERSIONS.min(versions.len())..).count();
        let good = store.version(origin, VersionQuery::GoodBefore(latest + 1))?;
        let (last_good, oldest) = (
            good.as_ref().map(|good| good.number),
            versions[versions.len() - 1].number,
        );
        versions.extend(good.filter(|good| good.number < oldest));
        Ok(RecentVersions {
            versions,
            older,
            last_good,
        })
    }

    /// Lends a version's review to `read`, so that only one is in memory at a time.
    pub fn review<T>(
        &self,
        store: &Store,
        version: &Version,
        dialect: Option<Dialect>,
        read: impl FnOnce(VersionReview) -> T,
    ) -> Result<T, StoreError> {
        let retrieval = &store.retrieval(&self.origin, version)?;
        let untold = self
            .changes
            .iter()
            .find(|change| change.version.number == version.number);
        // On an intricate file, each of these two searches can take half a second.
        let (told, findings) = thread::scope(|scope| {
            let linting = scope.spawn(|| Findings::of(retrieval, dialect));
            let told = match untold {
                Some(_) => Ok(None),
                None => VersionChange::new(store, &self.origin, version.number, dialect),
            };
            (told, linting.join().expect("linting ends"))
        });
        let told = told?;
        Ok(read(VersionReview {
            retrieval,
            findings,
            change: untold.or(told.as_ref()),
        }))
    }
}

//! The state of each origin's robots.txt, recorded. Time and the network are arguments.

mod change;
mod events;
mod outage;
mod past;
mod recheck;
mod site;
mod standing;
mod state;
mod watchlist;

use jiff::Timestamp;

pub use change::VersionChange;
pub use events::{Event, Urgency};
pub use outage::{InEffect, Stage};
pub use past::{RecentVersions, VersionReview};
pub use recheck::{Network, OnFetched};
pub use site::Site;
pub use standing::Standing;
pub use state::OriginState;

use self::recheck::{Checked, Recheck};
use self::watchlist::Watchlist;
use crate::io::http::LocalFault;
use crate::io::store::{Channel, Status, Store, StoreError, VersionQuery};
use crate::model::robots::Dialect;
use crate::model::urls::Origin;

#[derive(Clone, Copy)]
pub struct ReportOptions<'a> {
    pub most_hosts: usize,
    pub dialect: Option<Dialect>,
    /// Whose mark says which changes are new.
    pub channel: Channel,
    pub clock: &'a dyn Fn() -> Timestamp,
}

/// Origins of one site that do not all serve the same rules.
#[derive(Debug)]
pub struct Disagreement {
    pub domain: String,
    /// Each holds the origins that agree with one another.
    pub agreeing: Vec<Vec<Origin>>,
}

#[derive(Debug)]
pub struct Report {
    /// Site by site.
    pub rows: Vec<OriginState>,
    pub disagreements: Vec<Disagreement>,
    /// The domains that have more hosts than the cap.
    pub capped: Vec<String>,
    /// The origins that a fault on this machine kept from being checked.
    pub faults: Vec<(Origin, LocalFault)>,
}

impl Report {
    /// Fetches every origin of `sites`, and records what it finds. `progress` hears how many origins
    /// are done, and how many are known.
    pub fn recheck(
        store: &mut Store,
        sites: Vec<Site>,
        options: ReportOptions,
        network: &dyn Network,
        progress: impl Fn(usize, usize),
    ) -> Result<Self, StoreError> {
        let (mut list, mut faults) = (Watchlist::new(sites, options.most_hosts), Vec::new());
        let mut recheck = Recheck::new(store, network, options);
        for done in 0.. {
            progress(done, list.origin_count());
            for (origin, supplier) in list.take_unasked() {
                recheck.start(origin, supplier, 1)?;
            }
            match recheck.next()? {
                Some(Checked::OriginState(row)) => list.add(*row),
                Some(Checked::Fault(origin, fault)) => faults.push((origin, fault)),
                None => break,
            }
        }
        Self::with_untold(store, list, options, faults)
    }

    /// What is stored about `sites`. Origins that were never checked are left out.
    pub fn stored(
        store: &Store,
        sites: Vec<Site>,
        options: ReportOptions,
    ) -> Result<Self, StoreError> {
        let mut list = Watchlist::new(sites, options.most_hosts);
        while let unasked @ [_, ..] = &list.take_unasked()[..] {
            for (origin, _) in unasked {
                if let Some(row) =
                    OriginState::new(store, origin.clone(), VersionQuery::Latest, None, options)?
                {
                    list.add(row);
                }
            }
        }
        Self::with_untold(store, list, options, Vec::new())
    }

    /// Adds the origins that this run did not reach, but whose changes were never told.
    fn with_untold(
        store: &Store,
        mut list: Watchlist,
        options: ReportOptions,
        faults: Vec<(Origin, LocalFault)>,
    ) -> Result<Self, StoreError> {
        for origin in store.untold(options.channel)? {
            if list.adopt(&origin)
                && let Some(row) =
                    OriginState::new(store, origin, VersionQuery::Latest, None, options)?
            {
                list.add(row);
            }
        }
        Ok(list.into_report(faults))
    }

    /// Notes in the store that all of it has been told.
    pub fn mark_told(&self, store: &mut Store, channel: Channel) -> Result<(), StoreError> {
        store.mark_told(
            self.rows.iter().map(|row| (&row.origin, &row.version)),
            channel,
        )
    }

    /// Whether an origin that once answered does not now, or none does.
    pub fn has_outage(&self) -> bool {
        self.rows
            .iter()
            .all(|row| row.version.status == Status::NotFetched)
            || self.rows.iter().any(|row| row.has_broken)
    }

    pub fn has_changes(&self) -> bool {
        self.rows.iter().any(OriginState::has_changed)
    }
}
